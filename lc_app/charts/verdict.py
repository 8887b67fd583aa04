"""Charts of the verdict's rule: the explanations side by side, each check, and the place of a common source."""

from collections.abc import Iterable

import numpy as np
import plotly.graph_objects as go

from lc_app.charts.names import arrow_text, key_of, short_names
from lc_app.charts.style import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, Spec, axis, faded, figure, note, upright
from lc_app.text.markup import chart_text
from lc_core import Analysis, Direction
from lc_core.base import Floats, decimal, fraction
from lc_core.item_model import COMMON_CAUSE
from lc_core.verdict import COMPARED, Status, explanation_title

_COLOURS = {Direction.XI_TO_ETA: BLUE, Direction.ETA_TO_XI: ORANGE, COMMON_CAUSE: PURPLE}
_TICKS = (0, 10, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)
_MOST_TICKS = 7
_ROW = 52  # pixels


def explanations_chart(analysis: Analysis) -> go.Figure:
    verdict, names = analysis.verdict, short_names(analysis.names)
    standings = {name: verdict.standing(name) for name in COMPARED}
    gaps = [verdict.gaps[name] for name in standings]
    labels = [
        f"<b>{explanation_title(name, names)}</b>: {each} ({decimal(gap)})"
        for (name, each), gap in zip(standings.items(), gaps, strict=True)
    ]
    colours = [faded(_COLOURS.get(name, GREY), 0.35 if each.ruled_out else 0.9) for name, each in standings.items()]
    limit = float(_root(verdict.limit))
    title = note(
        f"ruled out beyond {decimal(verdict.limit, 0)} ▶",
        x=limit,
        xanchor="left" if verdict.limit < max(gaps) / 4 else "center",
        yref="paper",
        y=1,
        yanchor="bottom",
    )
    limits = [verdict.limit] * len(gaps)
    return _bars(labels, gaps, colours, limits, "Deviance behind the best fit", [title], analysis)


def checks_chart(analysis: Analysis) -> go.Figure:
    criteria = analysis.verdict.criteria.values()
    labels = [
        f"<b>{check.title}</b>: {decimal(each.lead)}, needs {decimal(each.threshold)}"
        for check, each in zip(analysis.checks, criteria, strict=True)
    ]
    colours = [faded(GREEN if check.status is Status.PASS else RED, 0.85) for check in analysis.checks]
    title = f"Lead of {arrow_text(analysis.verdict.leaning, analysis.names)}"
    return _bars(
        labels, [each.lead for each in criteria], colours, [each.threshold for each in criteria], title, [], analysis
    )


def source_chart(analysis: Analysis) -> go.Figure:
    verdict, model = analysis.verdict, analysis.model
    assert model is not None
    places, gaps = verdict.source_gaps()
    xi, eta = map(chart_text, analysis.names)
    hover = [
        f"Paths of {fraction(to_xi)} to {xi} and {fraction(to_eta)} to {eta}: {decimal(gap)}"
        for to_xi, to_eta, gap in zip(*model.path_to_xi(np.outer([1, -1], places)), gaps, strict=True)
    ]
    colours = [ORANGE, *[PURPLE] * (len(hover) - 2), BLUE]
    fits = {"x": places, "y": _root(gaps), "mode": "lines+markers", "line": {"color": GREY}}
    low, high = verdict.source_span
    span = {"type": "rect", "x0": low, "x1": high, "yref": "paper", "y0": 0, "y1": 1, "line": {"width": 0}}
    ends = [
        arrow_text(each, analysis.names).replace(" →", "<br>→") for each in (Direction.ETA_TO_XI, Direction.XI_TO_ETA)
    ]
    return figure(
        [fits | {"marker": {"color": colours, "size": 12}, "hovertext": hover, "hoverinfo": "text"}],
        280,
        key_of(analysis.names),
        margin={"l": 10, "r": 10, "t": 10, "b": 10},
        shapes=[span | {"fillcolor": faded(PURPLE, 0.2)}],
        xaxis=axis(
            range=[-1.25, 1.25],
            tickvals=[-1, 0, 1],
            ticktext=[ends[0], "an even<br>common cause", ends[1]],
            tickangle=0,
        ),
        yaxis=_root_axis("Deviance behind the best fit", [0, *gaps, verdict.limit], 0.08),
    )


def _bars(
    labels: list[str],
    values: list[float],
    colours: list[str],
    marks: list[float],
    title: str,
    notes: list[Spec],
    analysis: Analysis,
) -> go.Figure:
    """A bar for each value, with its label above it and a mark at its threshold."""
    rows = list(range(len(values)))
    bars: Spec = {
        "type": "bar",
        "orientation": "h",
        "x": _root(values),
        "y": rows,
        "width": 0.3,
        "marker": {"color": colours},
    }
    bars["marker"]["line"] = {"color": colours, "width": 2}  # so that a bar of length 0 shows
    ticks = [
        upright(float(_root(mark)), width=3) | {"yref": "y", "y0": row - 0.27, "y1": row + 0.27}
        for row, mark in enumerate(marks)
    ]
    names = [note(label, xref="paper", x=0, xanchor="left", y=row - 0.47) for row, label in enumerate(labels)]
    return figure(
        [bars],
        80 + _ROW * len(rows),
        key_of(analysis.names),
        margin={"l": 0, "r": 10, "t": 24 if notes else 4, "b": 10},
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
    return axis(
        title,
        range=[low - room, high + room],
        tickvals=_root(ticks),
        ticktext=[decimal(tick, 0) for tick in ticks],
        tickangle=0,
    )
