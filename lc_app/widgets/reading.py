"""How the file was read, the questions that it left open, and the choice of rows."""

from collections.abc import Iterable
from dataclasses import replace

import streamlit as st

from lc_app.text import markdown
from lc_app.widgets.reading_controls import (
    answer_form,
    code_choice,
    controlled,
    decimal_choice,
    layout_choices,
    own_code_form,
)
from lc_core.survey import ReadOptions, RowFilter, Survey
from lc_core.survey.findings import AnswerBlock, MissingCode
from lc_core.survey.wording import number_text
from lc_core.wording import counted, listing, shorten

_NOTES_WITHOUT_SCROLLING = 8
_QUESTIONS_AT_ONCE = 4


def reading_panel(survey: Survey, options: ReadOptions, key: str) -> ReadOptions:
    """List what was done to the file, offer to correct it, and return the options as corrected."""
    with st.container(height=280 if len(survey.notes) > _NOTES_WITHOUT_SCROLLING else "content", border=False):
        st.markdown("\n".join(f"- {markdown(note)}" for note in survey.notes))
    codes, words, layout = st.tabs(["Missing codes", "Answers in words", "File layout"])
    with codes:
        options = _missing_codes_tab(survey, options, f"{key}-codes")
    with words:
        options = _answers_tab(survey, options, f"{key}-answers")
    with layout:
        options = layout_choices(survey.source, options, f"{key}-layout")
    if options != ReadOptions() and st.button("Undo all my corrections", key=f"{key}-undo"):
        return ReadOptions()
    return options


def question_panel(survey: Survey, options: ReadOptions, columns: Iterable[str], key: str) -> ReadOptions:
    """Ask what is open about these columns, and return the options with the answers."""
    questions = survey.open_findings(columns)
    for question in questions[:_QUESTIONS_AT_ONCE]:
        own_key = f"{key}-question-{question.columns[0]}"
        with st.container(border=True):
            st.warning(markdown(question.sentence))
            if isinstance(question, AnswerBlock):
                options = answer_form(question, options, own_key)
            elif isinstance(question, MissingCode):
                options = code_choice(question, options, own_key)
            else:
                options = decimal_choice(None, options, own_key)
    if waiting := questions[_QUESTIONS_AT_ONCE:]:
        st.caption(f"{counted(len(waiting), 'more question')} will follow.")
    return options


def row_filter_panel(survey: Survey, current: RowFilter, key: str) -> RowFilter:
    """Offer the choices of rows that make sense for this file, and return the filter as chosen."""
    wanted = _value_filter(survey, current, f"{key}-rows")
    people = survey.respondents
    for setting, is_relevant, label in (
        ("keep_previews", people.is_preview.any(), "Keep preview and test responses"),
        ("drop_unfinished", people.is_unfinished.any(), "Leave out unfinished responses"),
        ("drop_repeats", people.id_column, f"Keep only the first row of each {shorten(people.id_column)}"),
    ):
        if is_relevant:
            ticked = controlled(st.checkbox, markdown(label), f"{key}-{setting}", getattr(current, setting))
            wanted = replace(wanted, **{setting: ticked})
    return wanted


def _missing_codes_tab(survey: Survey, options: ReadOptions, key: str) -> ReadOptions:
    if survey.missing_codes:
        found = {f"{number_text(code.code)} in {listing(code.columns, 3)}": code for code in survey.missing_codes}
        name = st.selectbox("Codes found", list(found), key=f"{key}-found")
        options = code_choice(found[name], options, key)
    else:
        st.caption("No number in this file looks like a code for a missing answer.")
    return own_code_form(survey, options, f"{key}-own")


def _answers_tab(survey: Survey, options: ReadOptions, key: str) -> ReadOptions:
    if not survey.answer_blocks:
        st.caption("No column in this file has a response scale in words.")
        return options
    blocks = {block.columns[0]: block for block in survey.answer_blocks}
    first = st.selectbox(
        "Items", list(blocks), format_func=lambda name: listing(blocks[name].columns, 3), key=f"{key}-block"
    )
    return answer_form(blocks[first], options, key)


def _value_filter(survey: Survey, current: RowFilter, key: str) -> RowFilter:
    names = [name for name, values in survey.categories.items() if len(values) > 1]
    if current.column is not None and current.column not in names:
        names.append(current.column)
    column = controlled(
        st.selectbox,
        "Keep rows by their value in",
        f"{key}-column",
        current.column,
        options=names,
        index=None,
        format_func=lambda name: shorten(f"{name}: {survey.labels[name]}" if name in survey.labels else name, 80),
        placeholder="All rows",
    )
    if column != current.column:
        current = replace(current, column=column, values=())
    if column is None:
        return current
    rows, labels = survey.categories.get(column, {}), survey.value_labels.get(column, {})

    def describe(value: str | float) -> str:
        text = value if isinstance(value, str) else f"{number_text(value)} {labels.get(value, '')}"
        return f"{shorten(text, 60)} ({counted(rows.get(value, 0), 'row')})"

    values = controlled(
        st.multiselect,
        "Values to keep",
        f"{key}-values-{column}",
        list(current.values),
        options=list(dict.fromkeys([*rows, *current.values])),
        format_func=describe,
        placeholder="All values",
    )
    return replace(current, values=tuple(values))
