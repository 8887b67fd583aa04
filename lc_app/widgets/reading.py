"""How the file was read, the questions that it left open, and the choice of rows."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

import streamlit as st

from lc_app.text import markdown
from lc_app.widgets.common import kept
from lc_app.widgets.reading_controls import (
    Reread,
    answer_form,
    code_choice,
    decimal_choice,
    layout_choices,
    own_code_form,
)
from lc_core import ReadOptions, RowFilter, Survey
from lc_core.base import counted, listing, number_text, shorten
from lc_core.survey import READING_NOTES, AnswerBlock, MissingCode

_NOTES_WITHOUT_SCROLLING = 8
_QUESTIONS_AT_ONCE = 4


def reading_panel(survey: Survey, options: ReadOptions, reread: Reread, key: str) -> None:
    """List what was done to the file, and offer to correct it."""
    with st.container(height=280 if len(survey.notes) > _NOTES_WITHOUT_SCROLLING else "content", border=False):
        st.markdown("\n".join(f"- {markdown(note)}" for note in survey.notes))
    codes, words, layout = st.tabs(["Missing codes", "Answers in words", "File layout"])
    with codes:
        _missing_codes_tab(survey, options, reread, f"{key}-codes")
    with words:
        _answers_tab(survey, options, reread, f"{key}-answers")
    with layout:
        layout_choices(survey.layout, options, reread, f"{key}-layout")
    if options != ReadOptions():
        st.button("Undo all my corrections", key=f"{key}-undo", on_click=reread, args=(ReadOptions(),))


def question_panel(survey: Survey, options: ReadOptions, reread: Reread, columns: Iterable[str], key: str) -> None:
    """Ask what is open about these columns."""
    questions = survey.open_decisions(columns)
    for question in questions[:_QUESTIONS_AT_ONCE]:
        own_key = f"{key}-question-{question.columns[0]}"
        with st.container(border=True):
            st.warning(markdown(question.note.worded(READING_NOTES)))
            if isinstance(question, AnswerBlock):
                answer_form(question, options, reread, own_key)
            elif isinstance(question, MissingCode):
                code_choice(question, options, reread, own_key)
            else:
                decimal_choice(None, options, reread, own_key)
    if waiting := questions[_QUESTIONS_AT_ONCE:]:
        st.caption(f"{counted(len(waiting), 'more question')} will follow.")


def row_filter_panel(survey: Survey, current: RowFilter, save: Callable[[RowFilter], object], key: str) -> None:
    """Offer the choices of rows that make sense for this file."""
    _value_filter(survey, current, save, f"{key}-rows")
    people = survey.respondents
    for setting, is_relevant, label in (
        ("keep_previews", people.is_preview.any(), "Keep preview and test responses"),
        ("drop_unfinished", people.is_unfinished.any(), "Leave out unfinished responses"),
        ("drop_repeats", people.id_column, f"Keep only the first row of each {shorten(people.id_column)}"),
    ):
        if is_relevant:
            tick = partial(lambda name, is_ticked: save(replace(current, **{name: is_ticked})), setting)
            kept(st.checkbox, markdown(label), f"{key}-{setting}", getattr(current, setting), tick)


def _missing_codes_tab(survey: Survey, options: ReadOptions, reread: Reread, key: str) -> None:
    if survey.missing_codes:
        found = {f"{number_text(code.code)} in {listing(code.columns, 3)}": code for code in survey.missing_codes}
        name = st.selectbox("Codes found", list(found), key=f"{key}-found")
        code_choice(found[name], options, reread, key)
    else:
        st.caption("No number in this file looks like a code for a missing answer.")
    own_code_form(survey, options, reread, f"{key}-own")


def _answers_tab(survey: Survey, options: ReadOptions, reread: Reread, key: str) -> None:
    if not survey.answer_blocks:
        st.caption("No column in this file has a response scale in words.")
        return
    blocks = {block.columns[0]: block for block in survey.answer_blocks}
    first = st.selectbox(
        "Items", list(blocks), format_func=lambda name: listing(blocks[name].columns, 3), key=f"{key}-block"
    )
    answer_form(blocks[first], options, reread, key)


def _value_filter(survey: Survey, current: RowFilter, save: Callable[[RowFilter], object], key: str) -> None:
    names = [name for name, values in survey.categories.items() if len(values) > 1]
    if current.column is not None and current.column not in names:
        names.append(current.column)
    column = kept(
        st.selectbox,
        "Keep rows by their value in",
        f"{key}-column",
        current.column,
        lambda chosen: save(replace(current, column=chosen, values=())),
        options=names,
        index=None,
        format_func=lambda name: shorten(f"{name}: {survey.labels[name]}" if name in survey.labels else name, 80),
        placeholder="All rows",
    )
    if column is None:
        return
    rows, labels = survey.categories.get(column, {}), survey.value_labels.get(column, {})

    def describe(value: str | float) -> str:
        text = value if isinstance(value, str) else f"{number_text(value)} {labels.get(value, '')}"
        return f"{shorten(text, 60)} ({counted(rows.get(value, 0), 'row')})"

    kept(
        st.multiselect,
        "Values to keep",
        f"{key}-values-{column}",
        list(current.values),
        lambda chosen: save(replace(current, values=chosen)),
        options=list(dict.fromkeys([*rows, *current.values])),
        format_func=describe,
        placeholder="All values",
    )
