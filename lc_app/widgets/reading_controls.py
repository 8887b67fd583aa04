"""One control for each correction to how a file is read. Each passes the corrected options to `reread`."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import cycle
from typing import Any

import pandas as pd
import streamlit as st

from lc_app.server import visit
from lc_app.text.markup import markdown
from lc_app.widgets import say
from lc_app.widgets.common import kept
from lc_core import ReadOptions, Survey
from lc_core.base import listed, number_text, quoted, shorten
from lc_core.survey import (
    DECIMAL_MARKS,
    ENCODINGS,
    MAX_HEADER_LINES,
    MAX_HEADER_ROWS,
    SEPARATORS,
    FileLayout,
    MissingCode,
    OwnSetting,
    as_number,
    is_no_answer,
)

Reread = Callable[[ReadOptions], None]
_ANSWERS_IN_A_ROW = 3


def code_choice(found: MissingCode, options: ReadOptions, reread: Reread, key: str) -> None:
    def ask(*codes: float) -> None:
        shown, are_many = listed(map(number_text, codes), len(codes)), len(codes) > 1
        meanings = ("Missing answers", "Real answers") if are_many else ("A missing answer", "A real answer")
        kept(
            st.radio,
            f"What {'do' if are_many else 'does'} {shown} mean here?",
            f"{key}-meaning-{shown}",
            None if found.is_open else found.is_missing,
            lambda is_missing: reread(options.with_code(found.columns, *codes, missing=is_missing)),
            options=[True, False],
            index=None,
            format_func=lambda is_missing: meanings[not is_missing],
            horizontal=True,
        )

    ask(*found.codes)
    if len(found.codes) > 1:
        with st.expander("Some of each", type="compact"):
            for code in found.codes:
                ask(code)


def own_filter_choice(found: OwnSetting, options: ReadOptions, reread: Reread, key: str) -> None:
    kept(
        st.radio,
        "Rows that the file itself filters out or hides",
        f"{key}-own_filter",
        found.choice,
        lambda chosen: reread(replace(options, own_filter=chosen)),
        options=[True, False],
        index=None,
        format_func=lambda is_used: "Leave them out" if is_used else "Keep them",
        horizontal=True,
    )


def own_code_form(survey: Survey, options: ReadOptions, reread: Reread, key: str) -> None:
    with st.form(key, clear_on_submit=True):
        left, right = st.columns([1, 3])
        code = left.number_input("Another missing code", value=None, step=1.0, format="%g", key=f"{key}-code")
        columns = right.multiselect(
            "In these columns", list(survey.data.columns), placeholder="All items", key=f"{key}-columns"
        )
        is_sent = st.form_submit_button("Treat as missing")
        if is_sent and code is None:
            st.warning("Type the number that stands for a missing answer.")
    if is_sent and code is not None:
        reread(options.with_code(columns or survey.items, code, missing=True))
        st.rerun()


def answer_text(row: Any) -> str:
    """A row of `Survey.answers`, as in “4 = Agree (120)”."""
    number = None if pd.isna(row.number) else number_text(row.number)
    is_code = row.label or (number and as_number(row.answer) is not None)
    words = shorten(row.label if is_code else row.answer, 40)
    code = f", coded {row.answer}" if is_code and row.answer != number else ""
    return f"{' = '.join(filter(None, [number, '' if words == number else words]))}{code} ({row.count:,})"


def answer_form(
    survey: Survey, columns: list[str], codes: dict[str, float | None], options: ReadOptions, reread: Reread, key: str
) -> None:
    found = visit.current().remember(
        f"counts {columns[0]}",
        (survey, columns),
        lambda: survey.answers(columns).groupby("answer").agg({"label": "max", "count": "sum"}),
    )
    is_numbered = all(survey.is_numeric(name) for name in columns)
    # The boxes start afresh whenever the columns or their numbers change.
    key = f"{key}-{hash((*columns, *codes.items()))}"
    # Enter would send the form while it is half filled.
    with st.form(key, border=False, enter_to_submit=False):
        st.caption("Number the answers from lowest to highest. In brackets: how often each was given.")
        typed: dict[str, float | None] = {}
        for place, (answer, code) in zip(cycle(range(_ANSWERS_IN_A_ROW)), codes.items()):
            if place == 0:
                row = st.columns(_ANSWERS_IN_A_ROW, vertical_alignment="bottom")
            label, count = found.loc[answer] if answer in found.index else ("", 0)
            # Through the session, since a box that has a default cannot be left blank.
            st.session_state.setdefault(f"{key}-{answer}", None if code is None else float(code))
            typed[answer] = row[place].number_input(
                markdown(f"{shorten(f'{answer} {label}', 70)} ({count:,})"),
                value=None,
                step=1.0,
                format="%g",
                placeholder="missing" if is_numbered or is_no_answer(answer) else "",
                key=f"{key}-{answer}",
            )
        are_blanks_meant = st.checkbox("Treat the answers that I left blank as missing", key=f"{key}-blanks")
        is_sent = st.form_submit_button("Use these numbers")
    was_missing = {answer for answer, code in codes.items() if code is None and (is_numbered or is_no_answer(answer))}
    blank = [answer for answer, code in typed.items() if code is None and answer not in was_missing]
    if is_sent and blank and not are_blanks_meant:
        say.warning(f"No number yet for {quoted(blank)}. Give each one, or tick the box to treat it as missing.")
    elif is_sent:
        reread(options.with_answers(columns, typed))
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
    menus: dict[str, tuple[str, Mapping[Any, str]]] = {
        "sheet": ("Sheet or table", {name: name for name in layout.sheets} if len(layout.sheets) > 1 else {}),
        "separator": ("Cells are separated by", SEPARATORS),
        "encoding": ("Encoding (change it if letters look wrong)", {layout.encoding: str(layout.encoding)} | ENCODINGS),
        "header_row": ("The header starts in row", {n: str(n) for n in range(1, MAX_HEADER_LINES + 1)}),
        "header_rows": ("Number of header rows", {n: str(n) for n in range(MAX_HEADER_ROWS + 1)}),
    }
    offered = {name: menu for name, menu in menus.items() if getattr(layout, name) is not None and menu[1]}
    if not offered:
        say.caption(f"{layout.format} files record their own layout, so there is nothing to correct.")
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
