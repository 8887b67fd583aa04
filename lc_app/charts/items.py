"""Histograms of scores and items."""

import numpy as np
import plotly.graph_objects as go

from lc_app.charts.style import GREY, Spec, axis, faded, figure, in_panel, note
from lc_app.text import chart_text
from lc_core.numeric import Floats

_MOST_OPTIONS = 12
_COLUMNS = 3


def score_chart(score: Floats) -> go.Figure:
    bars = _bars(score, 24)
    x = np.linspace(min(score.min(), -3), max(score.max(), 3), 100)
    spacing = np.median(np.diff(bars["x"]))
    normal = {
        "x": x,
        "y": spacing * np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi),
        "line": {"color": GREY, "dash": "dot"},
    }
    return figure(
        [bars, normal | {"hoverinfo": "skip"}],
        130,
        margin={"l": 0, "r": 0, "t": 4, "b": 0},
        bargap=0.06,
        xaxis=axis("The score, beside a normal curve"),
        yaxis={"visible": False},
    )


def items_chart(answers: Floats, names: list[str]) -> go.Figure:
    rows = -(-len(names) // _COLUMNS)
    traces = [_bars(item[~np.isnan(item)], 16) | in_panel(index) for index, item in enumerate(answers)]
    titles, axes = [], {}
    for index, name in enumerate(names):
        x, y = in_panel(index).values()
        titles.append(note(chart_text(name, 22), xref=f"{x} domain", x=0.5, yref=f"{y} domain", y=1, yanchor="bottom"))
        axes[f"yaxis{y[1:]}"] = {"visible": False}
    grid = {"rows": rows, "columns": _COLUMNS, "pattern": "independent", "ygap": 0.5, "xgap": 0.12}
    return figure(traces, 115 * rows + 20, grid=grid, annotations=titles, bargap=0.1, **axes)


def _bars(values: Floats, bins: int) -> Spec:
    x, counts = np.unique(values, return_counts=True)
    if len(x) > _MOST_OPTIONS:
        counts, edges = np.histogram(values, bins)
        x = (edges[:-1] + edges[1:]) / 2
    hover = "%{y:.0%} at %{x:.3g}<extra></extra>"
    return {
        "type": "bar",
        "x": x,
        "y": counts / len(values),
        "marker": {"color": faded(GREY, 0.75)},
        "hovertemplate": hover,
    }
