"""Histograms of scores and items."""

import numpy as np
import plotly.graph_objects as go

from lc_app.charts import draw
from lc_app.charts.names import most_lines, told_apart, wrapped
from lc_app.charts.style import GREY, LINE, Spec, axis, faded, figure, in_panel, panels
from lc_core.base import Floats
from lc_core.survey import MOST_RATINGS, own_part

_COLUMNS = 3


def score_chart(score: Floats) -> go.Figure:
    bars = histogram_bars(score, 24)
    x = np.linspace(min(score.min(), -3), max(score.max(), 3), 100)
    spacing = np.median(np.diff(bars["x"]))
    normal = draw.line(x, spacing * np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi), GREY, dash="dot")
    x_axis = axis("The score, beside a normal curve")
    return figure([bars, normal], 130, top=4, edge=0, bargap=0.06, xaxis=x_axis, yaxis={"visible": False})


def items_chart(answers: Floats, names: list[str]) -> go.Figure:
    rows = -(-len(names) // _COLUMNS)
    traces = [histogram_bars(item[~np.isnan(item)], 16) | in_panel(index) for index, item in enumerate(answers)]
    texts = [wrapped(text, 16) for text in told_apart([own_part(name) for name in names], 45)]
    titles, room = [draw.panel_title(index, text) for index, text in enumerate(texts)], LINE * most_lines(texts)
    gap = (room + 40) / (room + 105)
    grid = panels([{}] * len(names), [{"visible": False}] * len(names), _COLUMNS, xgap=0.12, ygap=gap)
    return figure(traces, (room + 105) * rows, top=room + 10, margin={"b": 30}, annotations=titles, bargap=0.1, **grid)


def histogram_bars(values: Floats, bins: int) -> Spec:
    x, counts = np.unique(values, return_counts=True)
    if len(x) > MOST_RATINGS:
        counts, edges = np.histogram(values, bins)
        x = (edges[:-1] + edges[1:]) / 2
    bars = {"type": "bar", "x": x, "y": counts / len(values), "marker": {"color": faded(GREY, 0.75)}}
    return bars | draw.hover_values("%{y:.0%} at %{x:.3g}<extra></extra>")
