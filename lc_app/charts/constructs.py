"""Charts of what the item model estimates: the constructs' shapes, their regressions and the items' curves."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
import plotly.graph_objects as go

from lc_app.charts import draw
from lc_app.charts.items import histogram_bars
from lc_app.charts.names import key_of, short_names, wrapped
from lc_app.charts.style import BLUE, ORANGE, SERIES, Spec, axis, figure, in_panel, panels
from lc_core.base import Floats, Names
from lc_core.item_model import Curve, Description

_SHOWN = [-3.5, 3.5]  # standard deviations
_BINS = 20


def shapes_chart(description: Description, scores: Floats, names: Names) -> go.Figure:
    traces = []
    for side, (construct, score) in enumerate(zip(description.constructs, scores, strict=True)):
        bars, points = histogram_bars(score, _BINS), construct.shares.index.to_numpy()
        heights = construct.shares.to_numpy() * np.median(np.diff(bars["x"])) / (points[1] - points[0])
        curve = draw.line(points, heights, (BLUE, ORANGE)[side], width=3, shape="spline")
        traces += [bars | in_panel(side), curve | in_panel(side)]
    titles = [draw.panel_title(side, name) for side, name in enumerate(short_names(names))]
    grid = panels([axis("Standard deviations", range=_SHOWN)] * 2, [axis(visible=False)] * 2, xgap=0.12)
    return figure(traces, 260, key_of(names), top=28, bargap=0.06, annotations=titles, **grid)


def curves_chart(description: Description, names: Names) -> go.Figure:
    traces = [
        draw.line(curve.index, curve, colour) | draw.hover_text(wrapped(str(item), 50)) | in_panel(side)
        for side, construct in enumerate(description.constructs)
        for (item, curve), colour in zip(construct.curves.items(), cycle(SERIES))
    ]
    ends: Spec = {"range": [-0.03, 1.03], "tickvals": [0, 1], "ticktext": ["lowest", "highest"]}
    x_axes = [axis(name, range=_SHOWN) for name in short_names(names)]
    grid = panels(x_axes, [axis("Expected answer", **ends), axis(showticklabels=False, **ends)], xgap=0.12)
    return figure(traces, 260, key_of(names), top=10, **grid)


def regression_chart(curves: Sequence[Curve], alpha: float, names: Names) -> go.Figure:
    traces = []
    for side, (curve, colour) in enumerate(zip(curves, (BLUE, ORANGE), strict=True)):
        mean = draw.line(curve.predictor, curve.mean, colour, width=3) | draw.hover_values("%{y:.2f}<extra></extra>")
        traces += [each | in_panel(side) for each in (draw.band(curve.predictor, *curve.band(alpha), colour), mean)]
    x_axes, y_axes = ([axis(name) for name in short_names(names)[::order]] for order in (1, -1))
    reach = 1.1 * max(1, *(np.abs(curve.band(alpha)).max() for curve in curves))
    grid = panels(x_axes, [each | {"range": [-reach, reach]} for each in y_axes], xgap=0.22)
    return figure(traces, 320, key_of(names), top=10, **grid)
