"""Charts of LC's own result: the bootstrap, the residuals, and DDA's tests beside them."""

from collections.abc import Iterable

import numpy as np
import plotly.graph_objects as go

from lc_app.charts import draw
from lc_app.charts.names import arrow_text, key_of, short_names, stacked_arrow, wrapped
from lc_app.charts.style import BLUE, COLOURS, GREY, ORANGE, Spec, axis, faded, figure, in_panel, panels, rows_axis
from lc_core import DDAResult, LCResult
from lc_core.base import Floats, Names, alpha_text, confidence, number, p_value
from lc_core.dependence import STATISTICS
from lc_core.verdict import DIRECTIONS

MOST_POINTS = 800
_BINS = 44
_SMALLEST_P_SHOWN = 1e-4


def difference_title(statistic: str) -> str:
    chosen = STATISTICS[statistic]
    return f"{chosen.label}: {'forward − reverse' if chosen.p_value_of else 'reverse − forward'}"


def span_with_zero(*values: float) -> tuple[float, float]:
    """An axis range that leaves some room on both sides of zero."""
    low, high = min(0, *values), max(0, *values)
    width = (high - low) or 1
    return min(low - 0.08 * width, -0.15 * width), max(high + 0.08 * width, 0.15 * width)


def histogram(values: Floats, span: tuple[float, float]) -> tuple[Spec, int]:
    """Bars with an edge at zero, coloured by the side they favour; and the tallest bar's height."""
    width = (span[1] - span[0]) / _BINS
    bins, counts = np.unique(np.floor(values / width), return_counts=True)
    centres = (bins + 0.5) * width
    colours = [faded(BLUE if centre > 0 else ORANGE, 0.75) for centre in centres]
    hover = "%{y} near %{x:.3g}<extra></extra>"
    bars = {"type": "bar", "x": centres, "y": counts, "width": 0.92 * width, "hovertemplate": hover}
    return bars | {"marker": {"color": colours}}, int(counts.max())


def bootstrap_chart(lc: LCResult, names: Names, shown: int | None = None) -> go.Figure:
    """With `shown`, only the first so many resamples, and the interval once there are enough for one."""
    span = span_with_zero(lc.differences.min(), lc.differences.max(), lc.difference)
    bars, tallest = histogram(lc.differences[:shown], span)
    traces = [bars]
    if zeros := int((lc.differences[:shown] == 0).sum()):  # ties of p-values favour neither side
        others = lc.differences[:shown][lc.differences[:shown] != 0]
        tie = {"type": "bar", "x": [0], "y": [zeros], "width": bars["width"] / 2, "marker": {"color": GREY}}
        traces = [histogram(others, span)[0]] if len(others) else []
        traces.append(tie | draw.hover_values("%{y} at 0<extra></extra>"))
    tallest, colour = max(tallest, 4), COLOURS[lc.direction]
    pin = {"mode": "lines+markers", "marker": {"symbol": "diamond", "size": [0, 11], "opacity": 1}}
    observed = draw.line([lc.difference] * 2, [0, 1.08 * tallest], colour, width=2.5) | pin
    label = draw.note(f"observed {number(lc.difference)}", x=lc.difference, y=1.08 * tallest, yshift=14)
    notes = [*draw.side_labels(names), label]
    if shown is None or shown >= len(lc.differences):
        level = -0.07 * tallest
        traces.append(draw.line(lc.ci, [level] * 2, colour, width=6) | draw.hover_values("%{x:.3g}<extra></extra>"))
        notes.append(draw.note(f"{confidence(lc.alpha)} interval", x=sum(lc.ci) / 2, y=level, yshift=-13))
    return figure(
        [*traces, observed],
        300,
        key_of(names),
        barmode="overlay",
        annotations=notes,
        shapes=[draw.upright(0, dash="dash") | {"yref": "y", "y0": 0, "y1": 1.08 * tallest}],  # clear of the labels
        xaxis=axis(difference_title(lc.statistic), range=span),
        yaxis=axis(visible=False, range=[-0.24 * tallest, 1.28 * tallest]),
    )


def residual_chart(fitted: Floats, names: Names, *, points: bool = True) -> go.Figure:
    """Each direction's residuals against its predictor. Without `points` it shows no single respondent."""
    traces, titles = [], []
    for index, (direction, pair) in enumerate(zip(DIRECTIONS, fitted, strict=True)):
        predictor, residual = pair / pair.std(axis=1, keepdims=True)
        cloud = [_points(predictor, residual)] if points else []
        traces += [trace | in_panel(index) for trace in cloud + _band(predictor, residual, COLOURS[direction])]
        titles.append(draw.panel_title(index, t"If {stacked_arrow(direction, names)}"))
    x_axes = [axis(name) for name in short_names(names)]
    y_axes = [axis(f"Residual of {name}") for name in short_names(names)[::-1]]
    y_axes[1]["matches"] = "y"
    return figure(traces, 340, key_of(names), annotations=titles, **panels(x_axes, y_axes, xgap=0.22))


def scatter_chart(scores: Floats, names: Names) -> go.Figure:
    """The two scores with each direction's line."""
    traces = [_points(*scores) | {"showlegend": False}]
    r = scores[0] @ scores[1] / (scores.shape[1] - 1)
    for direction, score in zip(DIRECTIONS, scores, strict=True):
        along = np.array([score.min(), score.max()])
        x, y = (along, r * along)[:: direction.sign]
        traces.append(draw.line(x, y, COLOURS[direction], width=2.5) | {"name": f"If {arrow_text(direction, names)}"})
    x_axis, y_axis = (axis(f"{name} score") for name in short_names(names))
    return figure(traces, 340, key_of(names), showlegend=True, xaxis=x_axis, yaxis=y_axis)


def p_value_chart(tests: Iterable[DDAResult], names: Names) -> go.Figure:
    tests = list(tests)
    traces = []
    for direction, symbol, shift in zip(DIRECTIONS, ("circle", "square"), (-0.13, 0.13), strict=True):
        p_values = [test.p_forward if direction.sign > 0 else test.p_reverse for test in tests]
        x, y = np.maximum(p_values, _SMALLEST_P_SHOWN), np.arange(len(tests)) + shift
        words = draw.hover_text([f"p: {p_value(p)}" for p in p_values]) | {"name": f"If {arrow_text(direction, names)}"}
        traces.append(draw.dots(x, y, COLOURS[direction], symbol=symbol, size=12) | words)
    alpha, left = tests[0].alpha, _SMALLEST_P_SHOWN / 1.6
    ticks = {"tickvals": [1e-4, 1e-3, 1e-2, 0.1, 1], "ticktext": ["≤ .0001", ".001", ".01", ".1", "1"], "tickangle": 0}
    return figure(
        traces,
        260,
        key_of(names),
        showlegend=True,
        top=76,
        shapes=[draw.shade(left, alpha, faded(GREY, 0.13)), draw.upright(alpha, dash="dash")],
        annotations=[draw.heading(f"shaded: dependent at α = {alpha_text(alpha)}", xref="paper", x=0, xanchor="left")],
        xaxis=axis("p-value", type="log", range=[np.log10(left), 0.15], **ticks),
        yaxis=rows_axis([wrapped(test.label, 12) for test in tests]),
    )


def _points(x: Floats, y: Floats) -> Spec:
    rows = np.arange(len(x))
    if len(x) > MOST_POINTS:
        extremes = [x.argmin(), x.argmax(), y.argmin(), y.argmax()]
        rows = np.union1d(np.random.default_rng(0).choice(len(x), MOST_POINTS, replace=False), extremes)
    return draw.dots(x[rows].astype("f4"), y[rows].astype("f4"), faded(GREY, 0.45), size=5)


def _band(predictor: Floats, residual: Floats, colour: str) -> list[Spec]:
    """The residuals' running mean and deviation: level and even under independence."""
    n, in_order = len(predictor), np.sort(predictor)
    beyond = max(4, n // 100)
    x = np.linspace(in_order[beyond], in_order[-1 - beyond], 40)
    nearness = np.exp(-(((predictor - x[:, None]) / (2 * n**-0.2)) ** 2)) + 1e-12
    mean, squares = np.array([residual, residual**2]) @ nearness.T / nearness.sum(axis=1)
    spread = np.sqrt((squares - mean**2).clip(0))
    middle = draw.line(x, mean, colour, width=3) | draw.hover_values("mean %{y:.2f}<extra></extra>")
    return [draw.band(x, mean - spread, mean + spread, colour), middle]
