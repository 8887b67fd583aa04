"""Forest charts: many results on one axis, each with the direction that it favours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
import plotly.graph_objects as go

from lc_app.charts import draw
from lc_app.charts.names import arrow_text, key_of, most_lines, short_names, told_apart, wrapped
from lc_app.charts.style import COLOURS, GREY, LINE, SYMBOLS, Spec, axis, faded, figure, rows_axis
from lc_app.text.markup import Text
from lc_core import Analysis, DDAResult, Direction, LCResult
from lc_core.base import Floats, Names, number
from lc_core.dda import COMPONENTS, INDEPENDENCE
from lc_core.dependence import STATISTICS
from lc_core.groups import GroupAnalysis
from lc_core.robustness import Variant
from lc_core.scores import SCORINGS

_ROOM_BESIDE_THE_LABELS = 14  # letters of both names
_FURTHEST = 25  # standard errors; beyond this the rest of the chart would be unreadable


@dataclass(frozen=True)
class Row:
    label: Text
    direction: Direction | None = None  # None for a heading
    value: float | None = None  # None for a test, which has an outcome but no size
    ci: tuple[float, float] = (0.0, 0.0)
    hover: str = ""


def variant_labels(variant: Variant, among: Sequence[Variant]) -> tuple[str, str]:
    """Of its scoring and its statistic."""
    bare = ", no covariates" if among[0].has_covariates and not variant.has_covariates else ""
    chosen = " (chosen)" if variant.is_chosen else ""
    return SCORINGS[variant.scoring].label + bare, STATISTICS[variant.lc.statistic].label + chosen


def robustness_chart(variants: Sequence[Variant], names: Names) -> go.Figure:
    rows = []
    for scoring, own in groupby(variants, lambda each: variant_labels(each, variants)[0]):
        rows.append(Row(t"<b>{scoring}</b>"))
        rows += [_of_lc(variant_labels(each, variants)[1], each.lc) for each in own]
    return _forest(rows, names, row_height=22)


def evidence_chart(analysis: Analysis) -> go.Figure:
    lc, dda = analysis.lc, analysis.full_dda()
    rows = [Row(t"<b>Latent Causation</b>"), _of_lc(STATISTICS[lc.statistic].label, lc)]
    for component, title in COMPONENTS.items():
        rows.append(Row(t"<b>DDA: {title.lower()}</b>"))
        rows += [
            _standardised(each.label, each.value, each.ci, each.replicates)
            for (own, _), each in dda.indicators.items()
            if own == component
        ]
        if component == INDEPENDENCE:
            tests: list[DDAResult] = [*analysis.dda.values(), *dda.tests.values()]
            rows += [Row(test.label, test.direction) for test in tests]
    verdict = arrow_text(analysis.direction, short_names(analysis.names, _ROOM_BESIDE_THE_LABELS))
    warning = t"<b>These see only scores.</b><br>Verdict: {verdict}"
    return _forest(rows, analysis.names, warning if analysis.comparison else "")


def groups_chart(groups: GroupAnalysis) -> go.Figure:
    rows = []
    for name, each in zip(told_apart(list(groups.groups), 60), groups.groups.values(), strict=True):
        row = _of_lc(wrapped(f"{name} (n = {each.n:,})", 24), each.lc)
        verdict = arrow_text(each.direction, short_names(each.names, _ROOM_BESIDE_THE_LABELS))
        rows.append(replace(row, label=t"{row.label}<br><i>verdict: {verdict}</i>"))
    height = 8 + LINE * most_lines(row.label for row in rows)
    return _forest(rows, next(iter(groups.groups.values())).names, row_height=height)


def _of_lc(label: Text, lc: LCResult) -> Row:
    return _standardised(label, lc.difference, lc.ci, lc.differences)


def _standardised(label: Text, value: float, ci: tuple[float, float], replicates: Floats) -> Row:
    error = float(replicates.std()) or 1.0
    value_z, low, high = np.clip(np.array([value, *ci]) / error, -_FURTHEST, _FURTHEST).tolist()
    label = t"{label} (off the scale)" if abs(value_z) == _FURTHEST else label
    hover = f"{number(value)} [{number(ci[0])}, {number(ci[1])}]"
    return Row(label, Direction.from_interval(*ci), value_z, (low, high), hover)


def _forest(rows: Sequence[Row], names: Names, warning: Text = "", row_height: int = 25) -> go.Figure:
    key, names = key_of(names, _ROOM_BESIDE_THE_LABELS), short_names(names, _ROOM_BESIDE_THE_LABELS)
    reach = max(4.0, *(abs(end) for row in rows for end in (*row.ci, row.value or 0))) * 1.08
    traces: list[Spec] = []
    notes = draw.side_labels(names)
    for direction, colour in COLOURS.items():
        own = {y: row for y, row in enumerate(rows) if row.direction is direction}
        sized = {y: row for y, row in own.items() if row.value is not None}
        ends, levels = [*(*row.ci, None) for row in sized.values()], [*(y, y, None) for y in sized]
        outcome, size = arrow_text(direction, names), 13 if direction.sign else 9
        marks = draw.dots(
            [row.value for row in sized.values()], list(sized), colour, symbol=SYMBOLS[direction], size=size
        )
        hover = draw.hover_text([f"{row.hover}: {outcome}" for row in sized.values()])
        traces += [draw.line(ends, levels, colour, width=2.5), marks | hover]
        place = {"x": direction.sign * reach / 50, "xanchor": ("center", "left", "right")[direction.sign]}
        notes += [draw.note(outcome, y=y, bgcolor=faded(colour, 0.14), **place) for y in own.keys() - sized.keys()]
    if warning:
        notes.append(draw.heading(warning, xref="paper", x=0.5, yshift=40, bgcolor=faded(GREY, 0.2), borderpad=4))
    top, last = 104 if warning else 52, max(y for y, row in enumerate(rows) if row.value is not None)
    return figure(
        traces,
        top + 60 + row_height * len(rows),
        key,
        top,
        annotations=notes,
        shapes=[draw.upright(0, dash="dash") | {"yref": "y", "y0": -0.6, "y1": last + 0.5}],
        xaxis=axis("Difference ÷ standard error", range=[-reach, reach]),
        yaxis=rows_axis([row.label for row in rows], 0.6),
    )
