"""How the file was read, and the questions that it left open."""

from dataclasses import replace

import streamlit as st

from lc_app.text.markup import bullets
from lc_app.widgets import say
from lc_app.widgets.common import kept
from lc_app.widgets.reading_controls import (
    Reread,
    answer_form,
    code_choice,
    decimal_choice,
    layout_choices,
    own_code_form,
    own_filter_choice,
)
from lc_core import ReadOptions, Survey
from lc_core.base import counted, listing, number_text, shorten
from lc_core.survey import ENCODINGS, READING_NOTES, AnswerBlock, Decision, FileLayout, MissingCode, OwnSetting

_NOTES_WITHOUT_SCROLLING = 8
_QUESTIONS_AT_ONCE = 4


def reading_panel(survey: Survey, options: ReadOptions, reread: Reread, questions: list[Decision], key: str) -> None:
    """List what was done to the file, and offer to correct it. `questions` have their own forms elsewhere."""
    with st.container(height=280 if len(survey.notes) > _NOTES_WITHOUT_SCROLLING else "content", border=False):
        say.text(bullets(survey.notes))
    for found in () if survey.sources else survey.decisions:
        if isinstance(found, OwnSetting) and found.option == "own_filter":
            own_filter_choice(found, options, reread, key)
    codes, words, layout, waves = st.tabs(["Missing codes", "Answers in words", "File layout", "Several rows a person"])
    with codes:
        _missing_codes_tab(survey, options, reread, f"{key}-codes")
    with words:
        _answers_tab(survey, options, reread, questions, f"{key}-answers")
    if survey.sources:
        for tab in (layout, waves):
            tab.caption("To change this for one of the files, first take it out under **Join or stack files**.")
        return
    with layout:
        layout_choices(survey.layout, options, reread, f"{key}-layout")
    with waves:
        _answer_rows(survey, options, reread, f"{key}-answer-rows")
        _waves_tab(survey, options, reread, f"{key}-waves")
    if options != ReadOptions():
        st.button("Undo all my corrections", key=f"{key}-undo", on_click=reread, args=(ReadOptions(),))


def question_panel(survey: Survey, options: ReadOptions, reread: Reread, questions: list[Decision], key: str) -> None:
    for question in questions[:_QUESTIONS_AT_ONCE]:
        own_key = f"{key}-question-{question.columns[0]}"
        with st.container(border=True):
            say.warning(question.note.worded(READING_NOTES))
            if isinstance(question, AnswerBlock):
                answer_form(survey, question.columns, question.codes, options, reread, own_key)
            elif isinstance(question, MissingCode):
                code_choice(question, options, reread, own_key)
            elif isinstance(question, OwnSetting):
                own_filter_choice(question, options, reread, own_key)
            else:
                decimal_choice(None, options, reread, own_key)
    if waiting := questions[_QUESTIONS_AT_ONCE:]:
        say.caption(f"{counted(len(waiting), 'more question')} will follow.")


def is_asked(columns: list[str], questions: list[Decision]) -> bool:
    """Whether a question already has the form for numbering these columns."""
    return any(isinstance(each, AnswerBlock) and set(columns) & set(each.columns) for each in questions)


def encoding_offer(layout: FileLayout, options: ReadOptions, reread: Reread, key: str) -> None:
    """For a file that is not Unicode: each encoding, with some of the file's text as it reads in it."""
    if sample := layout.sample:
        names = {str(layout.encoding): str(layout.encoding)} | {
            name: label for name, label in ENCODINGS.items() if not name.startswith("utf")
        }
        kept(
            st.selectbox,
            "This file does not name its alphabet. If the letters look wrong, choose the line that reads right",
            f"{key}-alphabet",
            layout.encoding,
            lambda chosen: reread(options.with_layout("encoding", chosen)),
            options=list(names),
            format_func=lambda name: f"{shorten(sample.decode(name, 'ignore'), 40)} · {names[name]}",
        )


def _missing_codes_tab(survey: Survey, options: ReadOptions, reread: Reread, key: str) -> None:
    if survey.missing_codes:
        found = {f"{number_text(*code.codes)} in {listing(code.columns, 3)}": code for code in survey.missing_codes}
        name = st.selectbox("Codes found", list(found), key=f"{key}-found")
        code_choice(found[name], options, reread, key)
    else:
        st.caption("No number in this file looks like a code for a missing answer.")
    own_code_form(survey, options, reread, f"{key}-own")


def _answer_rows(survey: Survey, options: ReadOptions, reread: Reread, key: str) -> None:
    if any(note.kind in ("answers gathered", "instances gathered") for note in survey.handling):
        as_in_file = replace(options, answer_rows=None, long_format=None, keep_long=True)
        st.button("Go back to the file's own rows", key=f"{key}-undo", on_click=reread, args=(as_in_file,))
    elif not options.long_format:
        st.caption("If each person has a row for each question, give each question a column.")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            chosen = [
                st.selectbox(f"Column with the {part}", list(survey.data.columns), None, key=f"{key}-{part}")
                for part in ("person", "question", "answer")
            ]
            wide = replace(options, answer_rows=tuple(chosen)) if all(chosen) else None  # type: ignore[arg-type]
            st.button("Make the columns", key=f"{key}-go", disabled=wide is None, on_click=reread, args=(wide,))


def _waves_tab(survey: Survey, options: ReadOptions, reread: Reread, key: str) -> None:
    if options.long_format:
        st.button(
            "Go back to a row for each wave",
            key=f"{key}-undo",
            on_click=reread,
            args=(replace(options, long_format=None),),
        )
        return
    st.caption("If each person has a row for each wave, put the waves side by side to compare one with another.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        person = st.selectbox("The person is named by", list(survey.data.columns), None, key=f"{key}-person")
        time = st.selectbox("The wave is named by", list(survey.categories), None, key=f"{key}-time")
        wide = replace(options, long_format=(person, time)) if person and time else None
        st.button("Put them side by side", key=f"{key}-go", disabled=wide is None, on_click=reread, args=(wide,))


def _answers_tab(survey: Survey, options: ReadOptions, reread: Reread, questions: list[Decision], key: str) -> None:
    if not survey.answer_blocks:
        st.caption("No column in this file has a response scale in words.")
        return
    blocks = {block.columns[0]: block for block in survey.answer_blocks}
    first = st.selectbox(
        "Items", list(blocks), format_func=lambda name: listing(blocks[name].columns, 3), key=f"{key}-block"
    )
    block = blocks[first]
    if is_asked(block.columns, questions):
        st.caption("There is a question about these answers below the constructs.")
        return
    answer_form(survey, block.columns, block.codes, options, reread, key)
    if not block.is_open and not block.has_numbers:
        as_text = options.with_answers(block.columns, None)
        st.button("Keep as text", key=f"{key}-text", on_click=reread, args=(as_text,), disabled=block.state == "text")
