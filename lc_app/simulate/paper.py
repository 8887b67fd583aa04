"""The paper's experiments, one click each."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lc_app.charts.study import cells_chart, errors_chart, method_label, power_chart, roc_chart, shares_chart
from lc_app.simulate import studies
from lc_app.widgets import say
from lc_app.widgets.common import kept
from lc_core import Direction
from lc_core.simulation import EXPERIMENTS, PUBLISHED_DATA_SETS, beside_table_1


def _table_1_chart(table: pd.DataFrame) -> go.Figure:
    return shares_chart(beside_table_1(table))


_CELLS = (
    "**Key.** The confounder's paths to ξ and η: 0a .875 and .56; 0b .80 and .61; 0 .70 and .70; 0c .61 and .80; "
    "0d .56 and .875. It is uniform or χ²(1). Cells 0b and 0c are our own midpoints."
)
_CHARTS = frozendict(
    table1=_table_1_chart, power=power_chart, alpha=errors_chart, roc=roc_chart, confounders=cells_chart
)


def section() -> None:
    st.caption("The experiments of Pollaris & Bontempi (2020), on the paper's own models rather than yours.")
    name = kept(
        st.pills,
        "Experiment",
        "paper.experiment",
        "table1",
        options=list(EXPERIMENTS),
        format_func=lambda each: EXPERIMENTS[each].title,
        required=True,
    )
    experiment = EXPERIMENTS[name]
    say.text(experiment.description)
    if name != "table1":
        st.caption("The paper's own figures for this experiment are not available here, so the chart shows ours alone.")
    if name == "confounders":
        st.caption(_CELLS)
    sizes = {"Quick": experiment.quick, "Full": experiment.full}
    captions = [f"{study.replications:,} data sets a cell, B = {study.n_boot:,}" for study in sizes.values()]
    study = sizes[
        kept(st.radio, "Size", "paper.size", "Quick", options=list(sizes), captions=captions, horizontal=True)
    ]
    key = f"paper-{name}"
    studies.start_controls(key, study, _CHARTS[name])
    table = studies.results(key, study)
    if name == "table1" and table is not None and len(table):
        _counts(beside_table_1(table))


def _counts(both: pd.DataFrame) -> None:
    ours = (both["share"] * PUBLISHED_DATA_SETS).round().astype(int).astype(str)
    both = both.assign(
        Method=list(map(method_label, both["method"], both["statistic"], strict=False)),
        column=[Direction(outcome).describe().removesuffix(" suspected") for outcome in both["outcome"]],
        text=ours + " :gray[(" + both["published"].astype(str) + ")]",
    )
    for model, rows in both.groupby("model", sort=False):
        say.text(t"**{model}:** our counts per 1,000 data sets :gray[(published)]")
        st.table(
            rows.pivot_table("text", "Method", "column", aggfunc="first", sort=False).fillna(""), border="horizontal"
        )
    say.caption(f"The largest gap is {both['z'].abs().max():.1f} standard errors of the difference.")
