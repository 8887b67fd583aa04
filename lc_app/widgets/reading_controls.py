"""One control for each correction to how a file is read. Each passes the corrected options to `reread`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import cycle
from typing import Any

import streamlit as st

from lc_app.text import markdown
from lc_app.widgets.common import kept
from lc_core import ReadOptions, Survey
from lc_core.base import number_text, shorten
from lc_core.survey import (
    DECIMAL_MARKS,
    ENCODINGS,
    MAX_HEADER_LINES,
    MAX_HEADER_ROWS,
    SEPARATORS,
    AnswerBlock,
    FileLayout,
    MissingCode,
)

Reread = Callable[[ReadOptions], None]
_ANSWERS_IN_A_ROW = 3


def code_choice(found: MissingCode, options: ReadOptions, reread: Reread, key: str) -> None:
    kept(
        st.radio,
        f"What does {markdown(number_text(found.code))} mean here?",
        f"{key}-meaning-{found.code}",
        None if found.is_open else found.is_missing,
        lambda is_missing: reread(options.with_code(found.columns, found.code, missing=is_missing)),
        options=[True, False],
        index=None,
        format_func=lambda missing: "A missing answer" if missing else "A real answer",
        horizontal=True,
    )


def own_code_form(survey: Survey, options: ReadOptions, reread: Reread, key: str) -> None:
    with st.form(key, clear_on_submit=True):
        left, right = st.columns([1, 3])
        code = left.number_input("Another missing code", value=None, step=1.0, format="%g", key=f"{key}-code")
        columns = right.multiselect("In these columns", survey.items, placeholder="All items", key=f"{key}-columns")
        is_sent = st.form_submit_button("Treat as missing")
        if is_sent and code is None:
            st.warning("Type the number that stands for a missing answer.")
    if is_sent and code is not None:
        reread(options.with_code(columns or survey.items, code, missing=True))
        st.rerun()


def answer_form(block: AnswerBlock, options: ReadOptions, reread: Reread, key: str) -> None:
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
        reread(options.with_answers(block.columns, codes if use_numbers else None))
        st.rerun()


def decimal_choice(current: str | None, options: ReadOptions, reread: Reread, key: str) -> None:
    kept(
        st.radio,
        "Decimal mark",
        f"{key}-decimal",
        current,
        lambda mark: reread(replace(options, decimal=mark)),
        options=list(DECIMAL_MARKS),
        index=None,
        format_func=lambda mark: f"{DECIMAL_MARKS[mark].capitalize()} (1{mark}5)",
        horizontal=True,
    )


def layout_choices(layout: FileLayout, options: ReadOptions, reread: Reread, key: str) -> None:
    menus: dict[str, tuple[str, dict[Any, str]]] = {
        "sheet": ("Sheet or table", {name: name for name in layout.sheets} if len(layout.sheets) > 1 else {}),
        "separator": ("Cells are separated by", SEPARATORS),
        "encoding": ("Encoding (change it if letters look wrong)", {layout.encoding: str(layout.encoding)} | ENCODINGS),
        "header_row": ("The header starts in row", {n: str(n) for n in range(1, MAX_HEADER_LINES + 1)}),
        "header_rows": ("Number of header rows", {n: str(n) for n in range(MAX_HEADER_ROWS + 1)}),
    }
    offered = {name: menu for name, menu in menus.items() if getattr(layout, name) is not None and menu[1]}
    if not offered:
        st.caption(f"{layout.format} files record their own layout, so there is nothing to correct.")
    for position, (name, (label, choices)) in enumerate(offered.items()):
        if position % 2 == 0:
            row = st.columns(2, vertical_alignment="bottom")
        kept(
            row[position % 2].selectbox,
            label,
            f"{key}-{name}",
            getattr(layout, name),
            partial(lambda setting, chosen: reread(options.with_layout(setting, chosen)), name),
            options=list(choices),
            format_func=choices.get,
        )
    if layout.header_row is not None:
        decimal_choice(layout.decimal, options, reread, key)
