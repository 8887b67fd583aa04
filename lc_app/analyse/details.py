"""The tabs under the answer."""

from functools import partial

import streamlit as st

from lc_app.analyse.work import TAB_JOBS
from lc_app.report import tables
from lc_app.report.sections import Chart, Section
from lc_app.runs.pair import Run
from lc_app.widgets import say
from lc_app.widgets.common import captioned, table
from lc_app.widgets.progress import in_background
from lc_core.dependence import dcor_cross_check


def section(content: Section, run: Run) -> None:
    analysis = run.analysis
    if content.slow_part:
        work = partial(content.slow_part, analysis)
        if not in_background(f"{TAB_JOBS} {content.title}", analysis.items, work, "Resampling"):
            return
    for block in content.blocks(run):
        if isinstance(block, Chart):
            say.text(t"**{block.title}**")
            captioned(block, "lc", run)
        elif isinstance(block, str):
            say.text(block)
        else:
            table(block)


def technical(run: Run) -> None:
    analysis = run.analysis
    table(tables.lc_table([analysis.lc], analysis.names))
    table(tables.settings_table(run))
    if st.button("Recompute with the dcor package", help="An independent implementation. Loading it takes a while."):
        st.session_state["cross_checked"] = id(analysis.items)
    if st.session_state.get("cross_checked") == id(analysis.items):
        fitted = analysis.measurement.fitted
        both = in_background(
            f"{TAB_JOBS} dcor", analysis.items, lambda _: dcor_cross_check(fitted), "Loading the dcor package"
        )
        if both is not None:
            st.table(both.rename(columns={"ours": "This dashboard", "dcor": "dcor package"}).map("{:.10f}".format))
            say.caption(f"The distance correlations differ by at most {(both['ours'] - both['dcor']).abs().max():.0e}.")
