"""Charts of the verdict's rule: the explanations side by side, and each check."""

from collections.abc import Iterable
from string.templatelib import Template

import numpy as np
import plotly.graph_objects as go

from lc_app.charts import draw
from lc_app.charts.names import key_of, short_names
from lc_app.charts.style import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, Spec, axis, faded, figure
from lc_core import Analysis, Direction
from lc_core.base import Floats, decimal
from lc_core.item_model import COMMON_CAUSE
from lc_core.verdict import COMPARED, Status, beside, leaning_phrase, shown_explanations

_COLOURS = frozendict({Direction.XI_TO_ETA: BLUE, Direction.ETA_TO_XI: ORANGE, COMMON_CAUSE: PURPLE})
_TICKS = (0, 10, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)
_MOST_TICKS = 7
_ROW = 52  # pixels


def explanations_chart(analysis: Analysis) -> go.Figure:
    verdict, names = analysis.verdict, short_names(analysis.names)
    rows = shown_explanations(verdict, names, COMPARED)
    gaps = [round(row.gap, 1) for row in rows]  # the axis would make a bar of what is printed as 0.0
    labels = [t"<b>{row.title}</b>: {row.standing} ({beside(row.gap, verdict.limit)})" for row in rows]
    hues = {name: hue for name, hue in _COLOURS.items() if name is not verdict.impossible}
    colours = [faded(hues.get(row.name, GREY), 0.35 if row.gap > verdict.limit else 0.9) for row in rows]
    anchor = "left" if verdict.limit < max(gaps) / 4 else "center"
    title = draw.heading(
        f"{'a poor fit' if verdict.is_set_aside else 'ruled out'} beyond {decimal(verdict.limit, 0)} ▶",
        x=float(_root(verdict.limit)),
        xanchor=anchor,
    )
    limits = [verdict.limit] * len(gaps)
    return _bars(labels, gaps, colours, limits, "Gap to the best fit", [title], analysis)


def checks_chart(analysis: Analysis) -> go.Figure:
    criteria = analysis.verdict.criteria.values()
    labels = [
        t"<b>{check.title}</b>: {beside(each.lead, each.threshold)} (mark: {beside(each.threshold, each.lead)})"
        for check, each in zip(analysis.checks, criteria, strict=True)
    ]
    colours = [faded({Status.PASS: GREEN, Status.FAIL: RED}.get(check.status, GREY), 0.85) for check in analysis.checks]
    title = f"Lead of {leaning_phrase(analysis.verdict, short_names(analysis.names))}"
    return _bars(
        labels, [each.lead for each in criteria], colours, [each.threshold for each in criteria], title, [], analysis
    )


def _bars(
    labels: list[Template],
    values: list[float],
    colours: list[str],
    marks: list[float],
    title: str,
    notes: list[Spec],
    analysis: Analysis,
) -> go.Figure:
    """A bar for each value, with its label above it and a mark at its threshold."""
    rows = list(range(len(values)))
    marker = {"color": colours, "line": {"color": colours, "width": 2}}  # so that a bar of length 0 shows
    bars = {"type": "bar", "orientation": "h", "x": _root(values), "y": rows, "width": 0.3, "marker": marker}
    ticks = [
        draw.upright(float(_root(mark)), width=3) | {"yref": "y", "y0": row - 0.27, "y1": row + 0.27}
        for row, mark in enumerate(marks)
    ]
    names = [draw.note(label, xref="paper", x=0, xanchor="left", y=row - 0.47) for row, label in enumerate(labels)]
    return figure(
        [bars],
        80 + _ROW * len(rows),
        key_of(analysis.names),
        top=24 if notes else 4,
        margin={"l": 0},
        hovermode=False,
        annotations=names + notes,
        shapes=ticks,
        xaxis=_root_axis(title, [0, *values, *marks, 2 * max(marks)], 0.03),
        yaxis=axis(visible=False, range=[len(rows) - 0.6, -0.75]),
    )


def _root(values: Iterable[float] | float) -> Floats:
    """Gaps run from 0 to thousands while the thresholds are small, so the axes are in signed square roots."""
    numbers = np.array(values, float)
    return np.sign(numbers) * np.sqrt(np.abs(numbers))


def _root_axis(title: str, values: list[float], padding: float) -> Spec:
    low, high = _root([min(values), max(values)]).tolist()
    ticks = [0]
    for tick in _TICKS:
        if _root(tick) - _root(ticks[-1]) >= (high - low) / _MOST_TICKS:
            ticks.append(tick)
    ticks = sorted({*ticks, *(-tick for tick in ticks)})
    room = padding * (high - low)
    texts = [decimal(tick, 0) for tick in ticks]
    return axis(title, range=[low - room, high + room], tickvals=_root(ticks), ticktext=texts, tickangle=0)
