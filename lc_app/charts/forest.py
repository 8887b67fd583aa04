"""Forest charts: many results on one axis, each with the direction that it favours."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import plotly.graph_objects as go

from lc_app.charts.names import Key, arrow_text, key_of, most_lines, told_apart, wrapped
from lc_app.charts.style import COLOURS, GREY, LINE, SYMBOLS, Spec, axis, faded, figure, note, side_labels, upright
from lc_core import Analysis, DDAResult, Direction
from lc_core.base import DEFAULT_NAMES, Floats, Names, number
from lc_core.dda import COMPONENTS, INDEPENDENCE
from lc_core.dependence import STATISTICS
from lc_core.groups import GroupAnalysis
from lc_core.robustness import Variant
from lc_core.scores import SCORINGS

_STANDARDISED = "Difference ÷ its standard error"
_ROOM_BESIDE_THE_LABELS = 14  # letters of both names
_FURTHEST = 25  # standard errors; beyond this the rest of the chart would be unreadable


@dataclass(frozen=True)
class Row:
    label: str
    direction: Direction | None = None  # None for a heading
    value: float | None = None  # None for a test, which has an outcome but no size
    ci: tuple[float, float] = (0.0, 0.0)
    hover: str = ""


def robustness_chart(variants: Sequence[Variant], names: Names) -> go.Figure:
    rows, both_ways = [], len({each.has_covariates for each in variants}) > 1
    for (scoring, is_held), own in groupby(variants, lambda each: (each.scoring, each.has_covariates)):
        rows.append(Row(f"<b>{SCORINGS[scoring].label}{', no covariates' * (both_ways and not is_held)}</b>"))
        for each in own:
            label = STATISTICS[each.lc.statistic].label + " (chosen)" * each.is_chosen
            rows.append(_standardised(label, each.lc.difference, each.lc.ci, each.lc.differences))
    return _forest(rows, names, _STANDARDISED, row_height=22)


def evidence_chart(analysis: Analysis) -> go.Figure:
    lc, dda, key = analysis.lc, analysis.full_dda(), key_of(analysis.names, _ROOM_BESIDE_THE_LABELS)
    names = DEFAULT_NAMES if key else analysis.names
    rows = [
        Row("<b>Latent Causation</b>"),
        _standardised(STATISTICS[lc.statistic].label, lc.difference, lc.ci, lc.differences),
    ]
    for component, title in COMPONENTS.items():
        rows.append(Row(f"<b>DDA: {title.lower()}</b>"))
        rows += [
            _standardised(each.label, each.value, each.ci, each.replicates)
            for (own, _), each in dda.indicators.items()
            if own == component
        ]
        if component == INDEPENDENCE:
            tests: list[DDAResult] = [*analysis.dda.values(), *dda.tests.values()]
            rows += [Row(test.label, test.direction) for test in tests]
    verdict = f"<b>These rows see only the scores.</b><br>The verdict is {arrow_text(analysis.direction, names)}."
    warning = verdict if analysis.comparison else ""
    return _forest(rows, names, _STANDARDISED, warning, key=key)


def groups_chart(groups: GroupAnalysis) -> go.Figure:
    """Coloured by the verdict, so an interval clear of zero can stay grey."""
    rows = []
    for name, each in zip(told_apart(list(groups.groups), 60), groups.groups.values(), strict=True):
        row = _standardised(
            wrapped(f"{name} (n = {each.n:,})", 24), each.lc.difference, each.lc.ci, each.lc.differences
        )
        verdict = f"<br><i>{arrow_text(each.direction, each.names)}</i>"
        rows.append(Row(row.label + verdict, each.direction, row.value, row.ci, row.hover))
    height = 8 + LINE * most_lines(row.label for row in rows)
    return _forest(rows, next(iter(groups.groups.values())).names, _STANDARDISED, row_height=height)


def _standardised(label: str, value: float, ci: tuple[float, float], replicates: Floats) -> Row:
    error = float(replicates.std()) or 1.0
    value_z, low, high = np.clip(np.array([value, *ci]) / error, -_FURTHEST, _FURTHEST).tolist()
    label += " (off the scale)" * (abs(value_z) == _FURTHEST)
    return Row(
        label, Direction.from_interval(*ci), value_z, (low, high), f"{number(value)} [{number(ci[0])}, {number(ci[1])}]"
    )


def _forest(
    rows: Sequence[Row], names: Names, title: str, warning: str = "", row_height: int = 25, key: Key | None = None
) -> go.Figure:
    reach = max(4.0, *(abs(end) for row in rows for end in (*row.ci, row.value or 0))) * 1.08
    traces: list[Spec] = []
    notes = side_labels(names)
    for direction, colour in COLOURS.items():
        own = {y: row for y, row in enumerate(rows) if row.direction is direction}
        sized = {y: row for y, row in own.items() if row.value is not None}
        spans = {
            "x": [x for row in sized.values() for x in (*row.ci, None)],
            "y": [each for y in sized for each in (y, y, None)],
        }
        traces.append(spans | {"mode": "lines", "line": {"color": colour, "width": 2.5}, "hoverinfo": "skip"})
        outcome = arrow_text(direction, names)
        traces.append(
            {
                "x": [row.value for row in sized.values()],
                "y": list(sized),
                "mode": "markers",
                "marker": {"color": colour, "symbol": SYMBOLS[direction], "size": 13 if direction.sign else 9},
                "hovertext": [f"{row.hover}: {outcome}" for row in sized.values()],
                "hoverinfo": "text",
            }
        )
        place = {"x": direction.sign * reach / 50, "xanchor": ("center", "left", "right")[direction.sign]}
        notes += [note(outcome, y=y, bgcolor=faded(colour, 0.14), **place) for y in own.keys() - sized.keys()]
    if warning:
        notes.append(
            note(
                warning,
                xref="paper",
                x=0.5,
                yref="paper",
                y=1,
                yanchor="bottom",
                yshift=40,
                bgcolor=faded(GREY, 0.2),
                borderpad=4,
            )
        )
    top = 104 if warning else 52
    zero = upright(0, dash="dash") | {
        "yref": "y",
        "y0": -0.6,
        "y1": max(y for y, row in enumerate(rows) if row.value is not None) + 0.5,
    }
    return figure(
        traces,
        top + 60 + row_height * len(rows),
        key or key_of(names),
        margin={"l": 10, "r": 10, "t": top, "b": 10},
        annotations=notes,
        shapes=[zero],
        xaxis=axis(title, range=[-reach, reach]),
        yaxis=axis(
            range=[len(rows) - 0.4, -0.6],
            tickvals=list(range(len(rows))),
            ticktext=[row.label for row in rows],
            showgrid=False,
        ),
    )
