"""Charts of what the item model estimates: the constructs' shapes, their regressions and the items' curves."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
import plotly.graph_objects as go

from lc_app.charts import draw
from lc_app.charts.items import histogram_bars
from lc_app.charts.names import key_of, short_names, told_apart, wrapped
from lc_app.charts.style import BLUE, ORANGE, SERIES, Spec, axis, figure, in_panel, panels
from lc_core.base import Floats, Names
from lc_core.item_model import Curve, Description
from lc_core.survey import own_part

_SHOWN = [-3.5, 3.5]  # standard deviations
_BINS = 20


def shapes_chart(description: Description, scores: Floats, names: Names) -> go.Figure:
    traces = []
    for side, (construct, score) in enumerate(zip(description.constructs, scores, strict=True)):
        bars, points = histogram_bars(score, _BINS), construct.shares.index.to_numpy()
        heights = construct.shares.to_numpy() * np.median(np.diff(bars["x"])) / (points[1] - points[0])
        curve = draw.line(points, heights, BLUE, width=3, shape="spline")
        named = zip((bars, curve), ("The score", "The construct behind it"), strict=True)
        traces += [each | in_panel(side) | {"name": name, "showlegend": not side} for each, name in named]
    titles = [draw.panel_title(side, name) for side, name in enumerate(short_names(names))]
    grid = panels([axis("Standard deviations", range=_SHOWN)] * 2, [axis(visible=False)] * 2, xgap=0.12)
    return figure(traces, 290, key_of(names), top=58, showlegend=True, bargap=0.06, annotations=titles, **grid)


def curves_chart(description: Description, names: Names) -> go.Figure:
    looks, traces = [(colour, dash) for dash in ("solid", "dot") for colour in SERIES], []
    listed = max(len(each.loadings) * (len(each.loadings) <= len(looks)) for each in description.constructs)
    for side, construct in enumerate(description.constructs):
        labels = told_apart([own_part(str(item)) for item in construct.curves], 18)
        for (item, curve), label, (colour, dash) in zip(construct.curves.items(), labels, cycle(looks)):
            entry = {"name": label, "legend": ("legend", "legend2")[side], "showlegend": len(labels) <= len(looks)}
            line = draw.line(curve.index, curve, colour, dash=dash) | draw.hover_text(wrapped(str(item), 50))
            traces.append(line | in_panel(side) | entry)
    ends: Spec = {"range": [-0.03, 1.03], "tickvals": [0, 1], "ticktext": ["lowest", "highest"]}
    x_axes = [axis(name, range=_SHOWN) for name in short_names(names)]
    grid = panels(x_axes, [axis("Expected answer", **ends), axis(showticklabels=False, **ends)], xgap=0.12)
    below = {"legend": {"x": 0, "y": -0.3, "yanchor": "top"}, "legend2": {"x": 0.53, "y": -0.3, "yanchor": "top"}}
    room = 60 + 21 * listed
    return figure(traces, 215 + room, key_of(names), top=10, margin={"b": room}, showlegend=True, **grid).update_layout(
        {name: place | {"yref": "paper", "orientation": "v"} for name, place in below.items()}
    )


def regression_chart(curves: Mapping[int, Curve], alpha: float, names: Names) -> go.Figure:
    """A panel for each curve, by the side of its predictor."""
    traces, shown = [], short_names(names)
    for at, (side, curve) in enumerate(curves.items()):
        colour = (BLUE, ORANGE)[side]
        mean = draw.line(curve.predictor, curve.mean, colour, width=3) | draw.hover_values("%{y:.2f}<extra></extra>")
        traces += [each | in_panel(at) for each in (draw.band(curve.predictor, *curve.band(alpha), colour), mean)]
    reach = 1.1 * max(1, *(np.abs(curve.band(alpha)).max() for curve in curves.values()))
    y_axes = [axis(shown[1 - side], range=[-reach, reach]) for side in curves]
    return figure(
        traces, 320, key_of(names), top=10, **panels([axis(shown[side]) for side in curves], y_axes, xgap=0.22)
    )
