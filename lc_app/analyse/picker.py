"""One construct's name, its items, and their set of answers."""

import re
from functools import partial
from os.path import commonprefix

import pandas as pd
import streamlit as st

from lc_app import visit
from lc_app.analyse.controls import column_label, setting
from lc_app.analyse.data import reread
from lc_app.analyse.work import SIDES, Work
from lc_app.text import markdown
from lc_app.widgets.common import kept, panel
from lc_app.widgets.reading_controls import answer_form, answer_text
from lc_core import Survey
from lc_core.base import DEFAULT_NAMES, counted, shorten
from lc_core.survey import own_part

_MOST_ANSWERS_SHOWN = 25
_LONGEST_STEM = 24


def picker(work: Work, side: int) -> None:
    survey, role, letter = work.survey, SIDES[side], DEFAULT_NAMES[side]
    kept(
        st.text_input,
        f"Name of {letter}",
        f"{role}_name-{work.key}",
        work.typed_names[side],
        partial(work.name_side, side),
        placeholder=("such as Stress", "such as Insomnia")[side],
        max_chars=60,
    )
    kept(
        st.selectbox,
        f"A whole scale for {letter}",
        f"{role}_scale-{work.key}",
        None,
        partial(_take_scale, work, side),
        options=list(survey.scales),
        index=None,
        format_func=partial(_scale_label, survey),
        placeholder="Choose a scale" if survey.scales else "None found",
        disabled=not survey.scales,
    )
    offered = list(survey.data.columns) if st.session_state.get(f"all_columns-{work.key}") else survey.items
    setting(
        work,
        st.multiselect,
        f"Items of {letter}",
        role,
        options=list(dict.fromkeys([*offered, *getattr(work.settings, role)])),
        format_func=partial(column_label, survey),
        placeholder="Search by name or question",
        filter_mode="contains",
        wrap=True,
    )
    _answers(work, role, letter)


def _answers(work: Work, role: str, letter: str) -> None:
    survey, items = work.survey, list(getattr(work.settings, role))
    if not items or not all(
        0 < len(survey.categories.get(name, ())) <= _MOST_ANSWERS_SHOWN and survey.data[name].dtype.kind in "if"
        for name in items
    ):
        return
    answers = visit.current().remember(f"answers {role}", (work.identity, items), lambda: survey.answers(items))
    if len(answers) > _MOST_ANSWERS_SHOWN:
        return
    valid, missing = (
        " · ".join(map(answer_text, rows.itertuples()))
        for rows in (answers.dropna(), answers[answers["number"].isna()])
    )
    st.caption(f"**Answers:** {markdown(valid)}" + f"  \n**Missing:** {markdown(missing)}" * bool(missing))
    if editor := panel(f"Change the answers of {letter}", f"answers_{role}", type="compact"):
        with editor:
            codes = {
                answer: None if pd.isna(number) else number
                for answer, number in answers[["answer", "number"]].to_numpy()
            }
            answer_form(survey, items, codes, work.options, reread, f"{work.key}-{role}-answers")


def _scale_label(survey: Survey, title: str) -> str:
    columns = survey.scales[title]
    question = survey.labels.get(columns[0])
    return f"{title} ({counted(len(columns), 'item')})" + (f": {shorten(own_part(question), 120)}" if question else "")


def _take_scale(work: Work, side: int, title: str) -> None:
    if columns := work.survey.scales.get(title):
        if work.typed_names[side].casefold() in ("", _stem(getattr(work.settings, SIDES[side])).casefold()):
            work.name_side(side, _stem(columns))
        work.choose(**{SIDES[side]: columns})


def _stem(columns: list[str]) -> str:
    stem = re.sub(r"[\W\d_]+$", "", commonprefix(list(columns)))  # noqa: RUF071
    return stem if 1 < len(stem) <= _LONGEST_STEM else ""
