"""One construct's name, its items, and their set of answers."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import takewhile

import pandas as pd
import streamlit as st

from lc_app.analyse.controls import columns_box
from lc_app.analyse.data import reread
from lc_app.analyse.single_column import about_single_column
from lc_app.analyse.work import SIDES, Work
from lc_app.server import visit
from lc_app.widgets import say
from lc_app.widgets.common import kept, panel
from lc_app.widgets.reading import is_asked
from lc_app.widgets.reading_controls import answer_form, answer_text
from lc_core import Survey
from lc_core.base import DEFAULT_NAMES, Constructs, counted, shorten
from lc_core.survey import Decision, own_part

_MOST_ANSWERS_SHOWN = 25
_LONGEST_STEM = 24


def picker(work: Work, side: int, questions: list[Decision]) -> None:
    role, letter, scales = SIDES[side], DEFAULT_NAMES[side], offered_scales(work)
    name, items = work.choices.settings.names[side], getattr(work.choices.settings, role)
    kept(
        st.text_input,
        f"Name of {letter}",
        f"{role}_name-{work.key}",
        "" if name == letter else name,
        partial(work.name_side, side),
        placeholder=("such as Stress", "such as Insomnia")[side],
    )
    scale_box(work, f"A whole scale for {letter}", f"{role}_scale", scales, partial(_take_scale, work, side))
    items_box(work, f"Items of {letter}", role, items, lambda chosen: work.choose(**{role: chosen}))
    answers_of(work, list(items), role, letter, questions)
    about_single_column(work, items, role)


def scale_box(
    work: Work, label: str, key: str, scales: Constructs, take: Callable[[str], object], has_room: bool = True
) -> None:
    kept(
        st.selectbox,
        label,
        f"{key}-{work.key}",
        None,
        take,
        options=list(scales),
        index=None,
        format_func=partial(scale_label, work),
        placeholder="Choose a scale" if scales else "None left" if work.survey.scales else "None found",
        disabled=not (scales and has_room),
    )


def items_box(work: Work, label: str, key: str, items: tuple[str, ...], save: Callable[[list[str]], object]) -> None:
    offered = work.survey.data.columns if st.session_state.get(f"all_columns-{work.key}") else work.survey.items
    look = {"placeholder": "Search by name or question", "filter_mode": "contains", "wrap": True}
    columns_box(work, label, key, items, save, offered, **look)


def offered_scales(work: Work, without: Collection[str] = ()) -> Constructs:
    """The constructs of the map, then the file's scales that are not among them; none with a column of `without`."""
    defined = {name: items for name, items in work.choices.constructs.items() if items}
    found = {title: tuple(items) for title, items in work.survey.scales.items() if title not in defined}
    every = defined | {title: items for title, items in found.items() if items not in defined.values()}
    return {title: items for title, items in every.items() if set(items).isdisjoint(without)}


def answers_of(work: Work, items: list[str], role: str, letter: str, questions: list[Decision]) -> None:
    survey = work.survey
    if not items or not all(
        0 < len(survey.categories.get(name, ())) <= _MOST_ANSWERS_SHOWN and survey.is_numeric(name) for name in items
    ):
        return
    answers = visit.current().remember(f"answers {role}", (work.identity, items), lambda: survey.answers(items))
    if len(answers) > _MOST_ANSWERS_SHOWN:
        return
    valid, missing = (
        " · ".join(map(answer_text, rows.itertuples()))
        for rows in (answers.dropna(), answers[answers["number"].isna()])
    )
    said = t"**Answers in the file:** {valid}"
    say.caption(t"{said}  \n**Missing:** {missing}" if missing else said)
    if is_asked(items, questions):
        return
    if editor := panel(f"Change the answers of {letter}", f"answers_{role}", type="compact"):
        with editor:
            codes = {
                answer: None if pd.isna(number) else number
                for answer, number in answers[["answer", "number"]].to_numpy()
            }
            answer_form(survey, items, codes, work.choices.reading, reread, f"{work.key}-{role}-answers")


def scale_label(work: Work, title: str) -> str:
    columns = offered_scales(work)[title]
    question = work.survey.labels.get(columns[0])
    return f"{title} ({counted(len(columns), 'item')})" + (f": {shorten(own_part(question), 120)}" if question else "")


def _take_scale(work: Work, side: int, title: str) -> None:
    if columns := offered_scales(work).get(title):
        earlier = likely_name(work, getattr(work.choices.settings, SIDES[side]))
        work.choose(**{SIDES[side]: columns})
        name = work.choices.settings.names[side].casefold()
        if title in work.choices.constructs or name in (DEFAULT_NAMES[side], earlier.casefold()):
            work.name_side(side, likely_name(work, columns))


def likely_name(work: Work, columns: tuple[str, ...]) -> str:
    """Its name on the map, or what the items' names share and no other scale's do. May be empty."""
    if mapped := next((name for name, items in work.choices.constructs.items() if items and items == columns), ""):
        return mapped
    others = [items for items in work.survey.scales.values() if set(items).isdisjoint(columns)]
    taken = {name for items in others for name in _names(work.survey, items)}
    return next((name for name in _names(work.survey, columns) if name not in taken), "")


def _names(survey: Survey, columns: Sequence[str]) -> list[str]:
    """For Q1_1 and Q1_2: “Q”, then “Q1”. With their wave, if they have one."""
    wave = survey.wave_of(columns)
    stems = [survey.waves[name].stem for name in columns] if wave else list(columns)
    parts = zip(*(re.findall(r"\d+|.", name) for name in stems), strict=False)  # a number is shared whole or not at all
    shared = "".join(part for (part,) in takewhile(lambda each: len(each) == 1, map(set, parts)))
    endings = {re.split(r"\d[\W_]*", name)[-1] for name in stems}  # as in dass1_S and dass6_S
    ending = endings.pop() if len(endings) == 1 and len(stems) > 1 else ""
    names = []
    for tail in (r"[\W\d_]+$", r"[\W_]+$"):
        stem = re.sub(tail, "", shared)
        stem = stem if len(stem) <= _LONGEST_STEM and (len(stem) > 1 or stem.isupper()) else ""
        if stem and 0 < len(ending) <= _LONGEST_STEM and not ending.startswith(stem):
            stem = f"{stem} {ending}"
        names.append(f"{stem or 'Wave'} {wave.label}" if wave else stem)
    return list(filter(None, names))
