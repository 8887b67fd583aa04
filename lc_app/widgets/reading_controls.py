"""One control for each correction to how a file is read. Each returns the options as it left them."""

from collections.abc import Callable
from dataclasses import replace
from itertools import cycle
from typing import Any

import streamlit as st

from lc_app.text import markdown
from lc_core.survey import ReadOptions, Survey
from lc_core.survey.findings import AnswerBlock, MissingCode
from lc_core.survey.limits import MAX_HEADER_LINES
from lc_core.survey.options import DECIMAL_MARKS, ENCODINGS, MAX_HEADER_ROWS, SEPARATORS
from lc_core.survey.table import Source
from lc_core.survey.wording import number_text
from lc_core.wording import shorten

_ANSWERS_IN_A_ROW = 3


def controlled(widget: Callable[..., Any], label: str, key: str, current: Any, **settings: Any) -> Any:
    """Draw a widget that shows `current`, except in the one run in which the user has just changed it.

    A change that the caller turns down is thus undone, and one made elsewhere shows up here.
    """
    touched = f"{key}-touched"
    if not st.session_state.pop(touched, False):
        st.session_state[key] = current
    return widget(label, key=key, on_change=lambda: st.session_state.update({touched: True}), **settings)


def code_choice(found: MissingCode, options: ReadOptions, key: str) -> ReadOptions:
    current = None if found.is_open else found.is_missing
    is_missing = controlled(
        st.radio,
        f"What does {markdown(number_text(found.code))} mean here?",
        f"{key}-meaning-{found.code}",
        current,
        options=[True, False],
        index=None,
        format_func=lambda missing: "A missing answer" if missing else "A real answer",
        horizontal=True,
    )
    return options if is_missing == current else options.with_code(found.columns, found.code, missing=is_missing)


def own_code_form(survey: Survey, options: ReadOptions, key: str) -> ReadOptions:
    with st.form(key, clear_on_submit=True):
        left, right = st.columns([1, 3])
        code = left.number_input("Another missing code", value=None, step=1.0, format="%g", key=f"{key}-code")
        columns = right.multiselect("In these columns", survey.items, placeholder="All items", key=f"{key}-columns")
        if not st.form_submit_button("Treat as missing"):
            return options
        if code is None:
            st.warning("Type the number that stands for a missing answer.")
            return options
    return options.with_code(columns or survey.items, code, missing=True)


def answer_form(block: AnswerBlock, options: ReadOptions, key: str) -> ReadOptions:
    # The boxes start afresh whenever the block or its numbers change.
    key = f"{key}-{hash((block.columns[0], *block.codes.items()))}"
    with st.form(key, border=False):
        st.caption("Number the answers from lowest to highest. An answer left blank is missing.")
        codes: dict[str, float | None] = {}
        for place, (answer, code) in zip(cycle(range(_ANSWERS_IN_A_ROW)), block.codes.items()):
            if place == 0:
                row = st.columns(_ANSWERS_IN_A_ROW, vertical_alignment="bottom")
            codes[answer] = row[place].number_input(
                markdown(shorten(answer, 70)),
                value=None if code is None else float(code),
                step=1.0,
                format="%g",
                placeholder="missing",
                key=f"{key}-{answer}",
            )
        with st.container(horizontal=True):
            use_numbers = st.form_submit_button("Use these numbers")
            keep_text = not block.is_open and st.form_submit_button("Keep as text", disabled=block.state == "text")
    if use_numbers and not block.has_numbers and all(code is None for code in codes.values()):
        st.warning("Every box is blank. Type 1 for the lowest answer, 2 for the next, and so on.")
    elif use_numbers or keep_text:
        return options.with_answers(block.columns, codes if use_numbers else None)
    return options


def decimal_choice(current: str | None, options: ReadOptions, key: str) -> ReadOptions:
    mark = controlled(
        st.radio,
        "Decimal mark",
        f"{key}-decimal",
        current,
        options=list(DECIMAL_MARKS),
        index=None,
        format_func=lambda mark: f"{DECIMAL_MARKS[mark].capitalize()} (1{mark}5)",
        horizontal=True,
    )
    return options if mark == current else replace(options, decimal=mark)


def layout_choices(source: Source, options: ReadOptions, key: str) -> ReadOptions:
    menus: dict[str, tuple[str, dict[Any, str]]] = {
        "sheet": ("Sheet or table", {name: name for name in source.sheets} if len(source.sheets) > 1 else {}),
        "separator": ("Cells are separated by", SEPARATORS),
        "encoding": (
            "Encoding (change it if letters look wrong)",
            {source.encoding: str(source.encoding)} | ENCODINGS,
        ),
        "header_row": ("The header starts in row", {n: str(n) for n in range(1, MAX_HEADER_LINES + 1)}),
        "header_rows": ("Number of header rows", {n: str(n) for n in range(MAX_HEADER_ROWS + 1)}),
    }
    offered = {name: menu for name, menu in menus.items() if getattr(source, name) is not None and menu[1]}
    if not offered:
        st.caption(f"{source.format} files record their own layout, so there is nothing to correct.")
    for position, (name, (label, choices)) in enumerate(offered.items()):
        if position % 2 == 0:
            row = st.columns(2, vertical_alignment="bottom")
        current = getattr(source, name)
        chosen = controlled(
            row[position % 2].selectbox,
            label,
            f"{key}-{name}",
            current,
            options=list(choices),
            format_func=choices.get,
        )
        if chosen != current:
            options = options.with_layout(name, chosen)
    if source.header_row is not None:
        options = decimal_choice(source.decimal, options, key)
    return options
