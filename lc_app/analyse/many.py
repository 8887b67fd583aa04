"""Define the constructs of a map."""

from functools import partial

import streamlit as st

from lc_app.analyse.constructs import meaning_and_facts, scoring_options
from lc_app.analyse.controls import column_label
from lc_app.analyse.data import reread
from lc_app.analyse.picker import answers_of, likely_name, offered_items, offered_scales, scale_label
from lc_app.analyse.work import Work
from lc_app.runs.recipe import Recipe
from lc_app.server import visit
from lc_app.widgets.common import kept, panel, refusal
from lc_app.widgets.reading import question_panel
from lc_core import InputError, Survey
from lc_core.pairs import FEWEST_CONSTRUCTS, MOST_CONSTRUCTS, check_constructs
from lc_core.scores import Scale, describe_scale


def section(work: Work) -> bool:
    """True once the map can be run."""
    recipe = work.map_recipe
    questions = recipe.open_decisions(work.survey)
    found = (
        None
        if questions
        else visit.current().remember("scales", (work.identity, recipe), partial(_scales, work.survey, recipe))
    )
    for at, name in enumerate(work.constructs):
        if at % 2 == 0:
            row = st.columns(2)
        with row[at % 2].container(border=True, height="stretch"):
            _card(work, at, name)
            if isinstance(found, dict) and name in found:
                meaning_and_facts(work, found[name], name)
    _adding(work)
    if options := panel("Missing answers and scoring", "item_options"):
        scoring_options(work, options)
    if questions:
        question_panel(work.survey, work.options, reread, questions, work.key)
    elif isinstance(found, str):
        refusal(found)
    elif len(work.constructs) < FEWEST_CONSTRUCTS or not all(work.constructs.values()):
        st.info(
            f"Define {FEWEST_CONSTRUCTS} to {MOST_CONSTRUCTS} constructs, each with its items. Analyse can then use "
            "any two of them."
        )
    else:
        return True
    return False


def _scales(survey: Survey, recipe: Recipe) -> dict[str, Scale] | str:
    try:
        if len(recipe.constructs) >= FEWEST_CONSTRUCTS and all(recipe.constructs.values()):
            check_constructs(recipe.constructs, recipe.times)
        rows = recipe.select(survey)[0]
        return {
            name: describe_scale(rows, items, recipe.settings) for name, items in recipe.constructs.items() if items
        }
    except InputError as error:
        return str(error)


def _card(work: Work, at: int, name: str) -> None:
    key, items = f"construct-{work.key}-{at}", work.constructs[name]
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        kept(st.text_input, f"Name of construct {at + 1}", f"{key}-name", name, partial(_rename, work, name))
        kept(
            st.number_input,
            "Time",
            f"{key}-time",
            work.times.get(name),
            partial(_set_time, work, name),
            value=None,
            step=1.0,
            format="%g",
            width=90,
            help="Optional: its wave. No arrow then runs back in time.",
        )
        st.button("Remove", key=f"{key}-remove", type="tertiary", on_click=_remove, args=(work, name))
    kept(
        st.multiselect,
        f"Items of construct {at + 1}",
        f"{key}-items",
        list(items),
        lambda chosen: setattr(work, "constructs", work.constructs | {name: tuple(chosen)}),
        options=list(dict.fromkeys([*offered_items(work), *items])),
        format_func=partial(column_label, work.survey),
        placeholder="Search by name or question",
        filter_mode="contains",
        wrap=True,
    )
    answers_of(work, list(items), f"construct-{at}", name)


def _adding(work: Work) -> None:
    room = MOST_CONSTRUCTS - len(work.constructs)
    scales = {title: items for title, items in offered_scales(work).items() if set(items).isdisjoint(work.mapped_items)}

    def add(*titles: str) -> None:
        for title in filter(scales.__contains__, titles):
            _add(work, likely_name(work, scales[title]) or title, scales[title])

    with st.container(horizontal=True, vertical_alignment="bottom"):
        kept(
            st.selectbox,
            "Add a whole scale",
            f"add_scale-{work.key}",
            None,
            add,
            options=list(scales),
            index=None,
            format_func=partial(scale_label, work),
            placeholder="Choose a scale" if scales else "None left" if work.survey.scales else "None found",
            disabled=not (scales and room),
        )
        if 1 < len(scales) <= room:
            st.button(f"Add all {len(scales)} scales", on_click=add, args=tuple(scales))
        blank = f"Construct {len(work.constructs) + 1}"
        st.button("Add a construct by its items", disabled=not room, on_click=_add, args=(work, blank, ()))


def _unused(work: Work, wanted: str) -> str:
    names = (wanted, *(f"{wanted} ({number})" for number in range(2, MOST_CONSTRUCTS + 2)))
    return next(name for name in names if name not in work.constructs)


# These build new dictionaries, because earlier results hold the old ones.
def _add(work: Work, wanted: str, items: tuple[str, ...]) -> None:
    name, wave = _unused(work, wanted), work.survey.wave_of(items)
    work.constructs = work.constructs | {name: items}
    _set_time(work, name, wave.time if wave else None)


def _remove(work: Work, name: str) -> None:
    work.constructs = {other: items for other, items in work.constructs.items() if other != name}
    _set_time(work, name, None)


def _rename(work: Work, old: str, typed: str) -> None:
    if typed.strip() not in ("", old):
        new = {old: _unused(work, typed.strip())}
        work.constructs = {new.get(name, name): items for name, items in work.constructs.items()}
        work.times = {new.get(name, name): time for name, time in work.times.items()}


def _set_time(work: Work, name: str, time: float | None) -> None:
    others = {other: each for other, each in work.times.items() if other != name}
    work.times = others if time is None else others | {name: float(time)}
