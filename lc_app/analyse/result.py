"""The result: the answer first, then the evidence one click deeper."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from time import monotonic

import streamlit as st

from lc_app.analyse import details, export
from lc_app.analyse.questions import about_suspects
from lc_app.analyse.work import Part, Work
from lc_app.charts.diagram import result_diagram
from lc_app.report.sections import SECTIONS
from lc_app.runs.pair import Pair, Run
from lc_app.widgets import say
from lc_app.widgets.common import chart, open_tab
from lc_app.widgets.verdict import checks, explanations, published_lc

# The comment makes each script differ from the last, so that the browser runs it again.
_SCROLL = """<script>/* {} */
setTimeout(() => document.getElementById("{}")?.scrollIntoView(), 150)</script>"""


def section(work: Work, run: Run, is_current: bool) -> None:
    with frame(is_current):
        answer_and_evidence(work, run, work.parts[Pair] if is_current else None)


@contextmanager
def frame(is_current: bool) -> Iterator[None]:
    st.header("4. Result", anchor="result")
    notice = st.empty()
    if not is_current:
        notice.container(key="out-of-date").warning(
            "**Out of date.** This result is for earlier choices. A new run replaces it."
        )
    with st.container(key="result-body"):
        yield
    if st.session_state.pop("is_result_new", False):
        scroll_to("result")


def scroll_to(anchor: str) -> None:
    st.html(_SCROLL.format(monotonic(), anchor), unsafe_allow_javascript=True)


def answer_and_evidence(work: Work, run: Run, asking: Part | None) -> None:
    """With `asking`, the user can answer for that part what a column is."""
    analysis = run.analysis
    with st.container(border=True, key="answer"):
        words, diagram = st.columns([3, 2], vertical_alignment="center", gap="medium")
        say.subheader(analysis.headline, words, anchor=False)
        texts = *analysis.answer_parts, run.directness, analysis.relation, analysis.comparison, run.disagreement
        say.paragraphs(list(filter(None, texts)), words)
        with diagram:
            chart("path-diagram", analysis, lambda: result_diagram(analysis), analysis.headline)
        if asking:
            about_suspects(work, run, asking)
        say.cautions(run.warnings)
    if analysis.description is None:
        published_lc(analysis, "lc")
    else:
        left, right = st.columns(2, gap="large")
        with left:
            explanations(analysis, "lc")
        with right:
            published_lc(analysis, "lc")
        checks(analysis, "lc")
    contents = {
        each.title: partial(details.section, each, run) for each in SECTIONS if each.is_tab and each.applies(run)
    } | {"Report and save": partial(export.section, run), "Technical details": partial(details.technical, run)}
    open_tab(contents, "result_tab")
