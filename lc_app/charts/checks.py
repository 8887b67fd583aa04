"""One chart for each check, with the sentence that says how to read it."""

from collections.abc import Callable
from typing import cast

import numpy as np
import plotly.graph_objects as go

from lc_app.charts.result import difference_title, histogram, observed_marker, scatter_chart, span_with_zero
from lc_app.charts.style import (
    BLUE,
    COLOURS,
    GREY,
    ORANGE,
    PURPLE,
    Spec,
    arrow_text,
    axis,
    faded,
    figure,
    note,
    side_labels,
    upright,
)
from lc_app.text import chart_text
from lc_core import Analysis, Direction
from lc_core.base import confidence, fraction
from lc_core.verdict import (
    SMALLEST_SHARE,
    CommonCauseEvidence,
    InfluenceEvidence,
    LinearityEvidence,
    ResponseScaleEvidence,
    leaning,
)


def response_scale_chart(analysis: Analysis) -> go.Figure:
    evidence = cast(ResponseScaleEvidence, analysis.evidence["response_scale"])
    null, bar = evidence.from_scales, evidence.bar(analysis.lc.alpha)
    span = span_with_zero(null.min(), null.max(), evidence.observed, bar)
    bars, tallest = histogram(null, span, faded(GREY, 0.7))
    line, label = observed_marker(evidence.observed, 1.08 * tallest, COLOURS[leaning(analysis.lc)])
    beyond: Spec = {"x": bar, "y": 0, "yshift": -12, "xanchor": "right" if evidence.sign > 0 else "left"}
    return figure(
        [bars, line],
        280,
        annotations=[*side_labels(analysis.names), label, note(" needed to pass ", **beyond)],
        shapes=[upright(0, dash="dash"), upright(bar, dash="dot", width=2)],
        xaxis=axis(difference_title(evidence.statistic), range=span),
        yaxis=axis(visible=False, range=[-0.16 * tallest, 1.28 * tallest]),
    )


def source_chart(analysis: Analysis) -> go.Figure:
    evidence, alpha = cast(CommonCauseEvidence, analysis.evidence["common_cause"]), analysis.lc.alpha
    xi, eta = (chart_text(name) for name in analysis.names)
    positions = np.linspace(-1, 1, 41)
    hover = [
        f"A source with paths of {fraction(to_xi)} to {xi} and {fraction(to_eta)} to {eta}"
        for to_xi, to_eta in zip(*evidence.paths(positions), strict=True)
    ]
    road = {"x": positions, "y": 0 * positions, "mode": "lines", "line": {"color": GREY, "width": 2}}
    marks = {"x": [-1, 0, 1], "y": [0] * 3, "mode": "markers", "marker": {"color": [ORANGE, PURPLE, BLUE], "size": 12}}
    traces: list[Spec] = [road | {"hovertext": hover, "hoverinfo": "text"}, marks | {"hoverinfo": "skip"}]
    estimate = evidence.position(evidence.source.excess)
    span = evidence.interval(alpha)
    text = f"{confidence(alpha)} interval" if span else "at this end, or beyond it"
    if span:
        band = {"x": span, "y": [0.45] * 2, "mode": "lines", "line": {"color": faded(PURPLE, 0.55), "width": 14}}
        traces.append(band | {"hoverinfo": "skip"})
    if np.isfinite(evidence.source.excess):
        dot = {"symbol": "diamond", "size": 15, "color": PURPLE}
        traces.append({"x": [estimate], "y": [0.45], "mode": "markers", "marker": dot, "hoverinfo": "skip"})
    rival = evidence.position(evidence.rival)
    ticks = [
        arrow_text(Direction.ETA_TO_XI, analysis.names),
        "common cause",
        arrow_text(Direction.XI_TO_ETA, analysis.names),
    ]
    return figure(
        traces,
        200,
        annotations=[
            note(text, x=float(np.clip(sum(span) / 2 if span else estimate, -0.75, 0.75)), y=0.45, yshift=22),
            note(
                "confounder to rule out",
                x=rival,
                xanchor="right" if rival > 0 else "left",
                yref="paper",
                y=1,
                yanchor="bottom",
            ),
        ],
        shapes=[upright(rival, dash="dot")],
        xaxis=axis(
            "Where is the source?",
            range=[-1.3, 1.3],
            tickvals=[-1, 0, 1],
            ticktext=[tick.replace(" →", "<br>→") for tick in ticks],
            tickangle=0,
        ),
        yaxis=axis(visible=False, range=[-0.2, 1.1]),
    )


def linearity_chart(analysis: Analysis) -> go.Figure:
    evidence, measurement = cast(LinearityEvidence, analysis.evidence["linearity"]), analysis.measurement
    outcome_units = measurement.fitted[::-1, 0].std(axis=1, keepdims=True)
    return scatter_chart(measurement.scores, analysis.names, evidence.curves / outcome_units)


def influence_chart(analysis: Analysis) -> go.Figure:
    evidence = cast(InfluenceEvidence, analysis.evidence["influence"])
    line = {"x": evidence.removed, "y": evidence.shares, "line": {"color": COLOURS[leaning(analysis.lc)], "width": 3}}
    needed = {"y0": SMALLEST_SHARE, "y1": SMALLEST_SHARE, "line": {"color": GREY, "dash": "dot"}}
    return figure(
        [line | {"hovertemplate": "%{y:.0%} left without %{x}<extra></extra>"}],
        260,
        shapes=[{"type": "line", "xref": "paper", "x0": 0, "x1": 1} | needed],
        annotations=[note("needed to pass", xref="paper", x=0, xanchor="left", y=SMALLEST_SHARE, yshift=-11)],
        xaxis=axis("Most unusual respondents removed", tickvals=evidence.removed),
        yaxis=axis("Difference left", tickformat=".0%", rangemode="tozero"),
    )


CHECK_CHARTS: dict[str, tuple[Callable[[Analysis], go.Figure], str]] = {
    "response_scale": (
        response_scale_chart,
        "Grey: simulated surveys with the items' own answer distributions and correlations, but no direction. "
        "A real direction stands well clear of them.",
    ),
    "common_cause": (
        source_chart,
        "Each point on the line is a possible source of the correlation; those under the interval could have "
        "produced these data. To pass, the estimate must sit at one end, well beyond the dotted line.",
    ),
    "linearity": (linearity_chart, "Each direction's straight line (dotted), and the same fit when it may bend."),
    "influence": (influence_chart, "A sound result hardly changes when the most unusual respondents are left out."),
}
