"""Define the constructs of a map."""

from collections.abc import Iterable
from functools import partial

import streamlit as st

from lc_app.analyse.constructs import meaning_and_facts, scoring_options
from lc_app.analyse.data import reread
from lc_app.analyse.picker import answers_of, items_box, likely_name, offered_scales, scale_box
from lc_app.analyse.single_column import about_single_column
from lc_app.analyse.work import Work
from lc_app.runs.map import Map
from lc_app.runs.recipe import Recipe
from lc_app.server import visit
from lc_app.widgets import say
from lc_app.widgets.common import kept, panel
from lc_app.widgets.reading import question_panel
from lc_core import InputError, Survey
from lc_core.pairs import FEWEST_CONSTRUCTS, MOST_CONSTRUCTS, check_constructs
from lc_core.scores import Scale, describe_scale
from lc_core.survey import Decision


def section(work: Work, recipe: Map) -> bool:
    """True once the map can be run."""
    questions = recipe.open_decisions(work.survey)
    describe = partial(_scales, work.survey, recipe)
    found = None if questions else visit.current().remember("scales", (work.identity, recipe), describe)
    for at, name in enumerate(recipe.constructs):
        if at % 2 == 0:
            row = st.columns(2)
        with row[at % 2].container(border=True, height="stretch"):
            _card(work, at, name, questions)
            if isinstance(found, dict) and name in found:
                meaning_and_facts(work, found[name], name)
                facets = found[name].dimensions.facets
                if 1 < len(facets) <= MOST_CONSTRUCTS - len(recipe.constructs) + 1:
                    label = f"Split it into {len(facets)} facets"
                    say.button(label, key=f"split-{work.key}-{at}", on_click=_split, args=(work, name, facets))
    _adding(work)
    if options := panel("Missing answers and scoring", "item_options"):
        scoring_options(work, options)
    if questions:
        question_panel(work.survey, work.choices.reading, reread, questions, work.key)
    elif isinstance(found, str):
        say.error(found)
    elif len(recipe.constructs) < FEWEST_CONSTRUCTS or not all(recipe.scales):
        say.info(
            f"Define {FEWEST_CONSTRUCTS} to {MOST_CONSTRUCTS} constructs, each with its items. Analyse can then use "
            "any two of them."
        )
    else:
        return True
    return False


def _scales(survey: Survey, recipe: Recipe) -> dict[str, Scale] | str:
    try:
        if len(recipe.constructs) >= FEWEST_CONSTRUCTS and all(recipe.scales):
            check_constructs(recipe.constructs, recipe.times)
        rows = recipe.select(survey)[0]
        return {
            name: describe_scale(rows, items, recipe.settings) for name, items in recipe.constructs.items() if items
        }
    except InputError as error:
        return str(error)


def _card(work: Work, at: int, name: str, questions: list[Decision]) -> None:
    key, items = f"construct-{work.key}-{at}", work.choices.constructs[name]
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        kept(st.text_input, f"Name of construct {at + 1}", f"{key}-name", name, partial(_rename, work, name))
        kept(
            st.number_input,
            "Time",
            f"{key}-time",
            work.choices.times.get(name),
            partial(_set_time, work, name),
            value=None,
            step=1.0,
            format="%g",
            width=90,
            help="Optional: its wave. No arrow then runs back in time.",
        )
        st.button("Remove", key=f"{key}-remove", type="tertiary", on_click=_remove, args=(work, name))
    items_box(work, f"Items of construct {at + 1}", f"construct-{at}-items", items, partial(_set_items, work, name))
    answers_of(work, list(items), f"construct-{at}", name, questions)
    about_single_column(work, items, f"construct-{at}")


def _adding(work: Work) -> None:
    room = MOST_CONSTRUCTS - len(work.choices.constructs)
    scales = offered_scales(work, without=work.choices.mapped_items)

    def add(*titles: str) -> None:
        for title in filter(scales.__contains__, titles):
            _add(work, likely_name(work, scales[title]) or title, scales[title])

    with st.container(horizontal=True, vertical_alignment="bottom"):
        scale_box(work, "Add a whole scale", "add_scale", scales, add, has_room=room > 0)
        if 1 < len(scales) <= room:
            say.button(f"Add all {len(scales)} scales", on_click=add, args=tuple(scales))
        blank = f"Construct {len(work.choices.constructs) + 1}"
        st.button("Add a construct by its items", disabled=not room, on_click=_add, args=(work, blank, ()))


def _unused(work: Work, wanted: str) -> str:
    names = (wanted, *(f"{wanted} ({number})" for number in range(2, MOST_CONSTRUCTS + 2)))
    return next(name for name in names if name not in work.choices.constructs)


def _add(work: Work, wanted: str, items: tuple[str, ...]) -> None:
    _set_items(work, _unused(work, wanted), items)


def _split(work: Work, name: str, facets: tuple[tuple[str, ...], ...]) -> None:
    time = work.choices.times.get(name)
    _remove(work, name)
    names = [likely_name(work, facet) for facet in facets]
    if len(set(names) - {""}) < len(facets):
        names = [f"{name}, facet {number}" for number in range(1, len(facets) + 1)]
    for wanted, facet in zip(names, facets, strict=True):
        _set_items(work, own := _unused(work, wanted), facet)
        _set_time(work, own, time)


def _remove(work: Work, name: str) -> None:
    work.change(constructs={other: items for other, items in work.choices.constructs.items() if other != name})
    _set_time(work, name, None)


def _rename(work: Work, old: str, typed: str) -> None:
    if typed.strip() not in ("", old):
        new = {old: _unused(work, typed.strip())}
        work.change(
            constructs={new.get(name, name): items for name, items in work.choices.constructs.items()},
            times={new.get(name, name): time for name, time in work.choices.times.items()},
        )


def _set_items(work: Work, name: str, items: Iterable[str]) -> None:
    is_guessed = work.choices.times.get(name) == work.time_of(work.choices.constructs.get(name, ()))
    work.change(constructs=work.choices.constructs | {name: tuple(items)})
    if is_guessed:  # from the items, so it follows them
        _set_time(work, name, work.time_of(work.choices.constructs[name]))


def _set_time(work: Work, name: str, time: float | None) -> None:
    others = {other: each for other, each in work.choices.times.items() if other != name}
    work.change(times=others if time is None else others | {name: float(time)})
