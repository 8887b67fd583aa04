"""The map, its table, and the full result of the pair that was clicked."""

from functools import partial
from itertools import combinations
from typing import Any

import streamlit as st

from lc_app.analyse import export, result
from lc_app.analyse.work import TAB_JOBS, Work
from lc_app.report import map_report
from lc_app.runs.map import Map, MapRun
from lc_app.server import visit
from lc_app.widgets import say
from lc_app.widgets.common import captioned, kept, panel, table
from lc_core.base import Names, fraction

_ROW_HEIGHT, _MOST_ROWS_SHOWN = 35, 15


def section(work: Work, run: MapRun, is_current: bool) -> None:
    with result.frame(is_current):
        _overview(work, run)
        _pair(work, run, is_current)


def _open(work: Work, pair: Names | None) -> None:
    work.open_pair, st.session_state["is_pair_new"] = pair, True
    visit.current().forget_all(TAB_JOBS)
    # Fresh keys clear the selections, so that the same pair can be clicked again.
    st.session_state["map_clicks"] = st.session_state.get("map_clicks", 0) + 1


def _overview(work: Work, run: MapRun) -> None:
    clicks, pairs = st.session_state.get("map_clicks", 0), list(combinations(run.found.constructs, 2))

    def on_line() -> None:
        for point in st.session_state[f"map-{clicks}"].selection.points[:1]:
            _open(work, list(run.runs)[point["point_index"]])

    def on_row() -> None:
        for row, _ in st.session_state[f"pairs-{clicks}"].selection.cells[:1]:
            _open(work, pairs[row])

    with st.container(border=True, key="map"):
        words, picture = st.columns([2, 3], vertical_alignment="center", gap="medium")
        say.subheader(run.found.headline, words, anchor=False)
        say.paragraphs(map_report.answer(run), words)
        with picture:
            captioned(
                map_report.diagram(run), "map", run, key=f"map-{clicks}", on_select=on_line, selection_mode="points"
            )
        say.cautions(run.warnings)
    content = visit.current().remember("pairs table", run, partial(map_report.pairs_table, run))
    formats: Any = {"n": "{:,.0f}", "Latent r": fraction}
    st.dataframe(
        content.numbers.style.format(formats, na_rep="—"),  # so that they sort as numbers
        hide_index=True,
        height=_ROW_HEIGHT * (min(len(pairs), _MOST_ROWS_SHOWN) + 1) + 3,
        key=f"pairs-{clicks}",
        on_select=on_row,
        selection_mode="single-cell",
    )
    say.caption(f"Click a row, or a number in the diagram, for that pair's full result. {content.note}")
    with st.container(gap="xxsmall"):
        if (held := map_report.held_table(run)) and (opened := panel("Is each link direct?", "direct")):
            with opened:
                table(held)
        if opened := panel("Report and save the map", "map_export"):
            with opened:
                export.section(run)


def _pair(work: Work, run: MapRun, is_current: bool) -> None:
    st.subheader("One pair in full", anchor="pair")
    pair = kept(
        st.selectbox,
        "Pair",
        f"open_pair-{work.key}-{hash(tuple(run.runs))}",
        work.open_pair if work.open_pair in run.runs else None,
        partial(_open, work),
        options=list(run.runs),
        index=None,
        format_func=" and ".join,
        placeholder="Choose a pair",
    )
    if pair is None:
        return
    result.answer_and_evidence(work, run.runs[pair], work.parts[Map] if is_current else None)
    if st.session_state.pop("is_pair_new", False):
        result.scroll_to("pair")
