"""Ask what a column is that stands for a construct by itself."""

from functools import partial

import streamlit as st

from lc_app.analyse.work import Work
from lc_app.widgets.common import kept
from lc_core.base import shorten
from lc_core.scores import LOWEST_RELIABILITY

_KINDS = frozendict(
    rating="A rating, or the total of a scale or test",
    quantity="A quantity in real units, such as age or hours",
    condition="A condition or dose, assigned at random",
)


def about_single_column(work: Work, items: tuple[str, ...], place: str) -> None:
    if len(items) != 1 or items[0] not in work.survey.data:
        return
    (name,), said = items, work.choices.settings
    key, shown, reliability = f"single-{work.key}-{place}-{name}", shorten(name, 30), said.reliability.get(name)
    if len(work.survey.categories.get(name, ())) == 2:
        save = partial(_say, work, name, reliability=None)
        label = f"{shown} was assigned at random"
        kept(st.checkbox, label, f"{key}-random", name in said.randomised, lambda is_so: save("condition" * is_so))
        return
    # A rating is known by its reliability, so until that is typed the choice lives only on the page.
    kind = "condition" if name in said.randomised else "quantity" if name in said.quantities else None
    kind = kind or ("rating" if reliability is not None or st.session_state.get(key) == "rating" else None)
    save_kind = partial(_say, work, name, reliability=None)
    kept(st.radio, f"What is {shown}?", key, kind, save_kind, options=list(_KINDS), index=None, format_func=_KINDS.get)
    if kind in ("rating", "quantity"):
        kept(
            st.number_input,
            "Its reliability",
            f"{key}-reliability",
            reliability,
            partial(_say, work, name, kind),
            min_value=LOWEST_RELIABILITY,
            max_value=1.0,
            value=None,
            step=0.01,
            placeholder="Not known" if kind == "rating" else "Exact",
            width=200,
            help="Cronbach's α or a retest correlation, from your own sample if you can.",
        )


def _say(work: Work, name: str, kind: str | None, reliability: float | None) -> None:
    said = work.choices.settings
    others = said.with_single_columns([each for each in said.described_columns if each != name])
    work.choose(
        reliability=others.reliability | ({} if reliability is None else {name: reliability}),
        quantities=others.quantities + (name,) * (kind == "quantity"),
        randomised=others.randomised + (name,) * (kind == "condition"),
    )
