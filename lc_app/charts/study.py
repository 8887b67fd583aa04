"""Charts of simulations, most of them of a study's tidy table."""

import re
from collections.abc import Iterator
from string.templatelib import Template
from typing import Any, Final

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lc_app.charts import draw
from lc_app.charts.names import arrow_text, key_of, wrapped
from lc_app.charts.style import (
    BLUE,
    COLOURS,
    GREEN,
    GREY,
    RED,
    SERIES,
    SYMBOLS,
    Spec,
    axis,
    faded,
    figure,
    in_panel,
    panels,
    rows_axis,
)
from lc_app.text.markup import joined
from lc_core import Direction, Plan
from lc_core.base import fraction
from lc_core.dda import TESTS
from lc_core.dependence import STATISTICS
from lc_core.simulation import PUBLISHED_DATA_SETS, SAMPLE_SIZES, TARGET_POWER, Value, value_label, wrong_claims
from lc_core.verdict import DIRECTIONS

_FAMILIES = frozendict(
    dda=("DDA", "dot", "square"),
    lc=("LC", "dash", "circle"),
    verdict=("Verdict", "solid", "diamond"),
    ruling=("One-sided claim", "dashdot", "diamond-open"),
)
_OF_THE_VERDICT = ("verdict", "ruling")
_INTERVAL: Final = " [%{customdata[0]:.0%}, %{customdata[1]:.0%}]"
_SHARE = frozendict(tickformat=".0%", range=[-0.03, 1.03])
_SHARE_TICKS = _SHARE | {"tickvals": [0, 0.25, 0.5, 0.75, 1], "tickangle": 0}
_MOST_LEVEL_LABELS = 5
_BELOW = frozendict(orientation="h", x=0, y=0, yref="container", yanchor="bottom")
_LEGEND: frozendict[str, Any] = frozendict(showlegend=True, legend=_BELOW)


def method_label(family: str, name: str) -> str:
    if family in _OF_THE_VERDICT:
        return _FAMILIES[family][0]
    label = TESTS[name][0] if family == "dda" else STATISTICS[name].label
    return f"{_FAMILIES[family][0]}: {label}".replace("Distance correlation", "dCor")


def shares_chart(table: pd.DataFrame) -> go.Figure:
    """A row for each method, a panel for each model, and a mark for each outcome."""
    methods = [method_label(*key) for key in table[["method", "statistic"]].drop_duplicates().itertuples(index=False)]
    traces, titles = [], []
    for panel, (model, own) in enumerate(table.groupby("model", sort=False)):
        titles.append(draw.panel_title(panel, wrapped(str(model), 30)))
        for shift, direction in enumerate(Direction):
            rows = own[own["outcome"] == direction]
            labels = map(method_label, rows["method"], rows["statistic"], strict=False)
            y = [methods.index(label) + 0.17 * (shift - 1.5) for label in labels]
            colour, shared = COLOURS[direction], draw.hover_values("%{x:.1%}") | in_panel(panel)
            ours = draw.dots(rows["share"], y, colour, symbol=SYMBOLS[direction], size=11) | shared
            traces.append(ours | _errors(rows, colour, "x") | {"name": direction.describe(), "showlegend": not panel})
            if "published" in rows:
                ring: Spec = {"symbol": "line-ns-open", "size": 15, "line": {"width": 2}}
                theirs = draw.dots(rows["published"] / PUBLISHED_DATA_SETS, y, colour, **ring) | shared
                traces.append(theirs | {"name": "published", "showlegend": panel == shift == 0})
    y_axes = [rows_axis([wrapped(label, 16) for label in methods])] * len(titles)
    stripes = [
        draw.shade(0, 1, faded(GREY, 0.1), xref="paper", yref=in_panel(panel)["yaxis"], y0=y - 0.5, y1=y + 0.5)
        for panel in range(len(titles))
        for y in range(0, len(methods), 2)
    ]
    x_axes = _stacked_axes("Share of data sets", len(titles), showgrid=True, **_SHARE_TICKS)
    height = 110 + (50 + 46 * len(methods)) * len(titles)
    return figure(traces, height, annotations=titles, shapes=stripes, **_LEGEND, **panels(x_axes, y_axes, 1, ygap=0.16))


def sweep_chart(table: pd.DataFrame, x: str, title: str) -> go.Figure:
    """A line for each method, in a panel for each outcome."""
    outcomes = [direction for direction in Direction if (table["outcome"] == direction).any()]
    marks = dict.fromkeys(set(table["truth"]), " (true)") if table["truth"].nunique() == 1 else {}
    return _line_panels(
        {each.describe() + marks.get(each, ""): table[table["outcome"] == each] for each in outcomes}, x, title
    )


def power_chart(table: pd.DataFrame) -> go.Figure:
    return _line_panels({"True direction found": _true_positives(table)}, "value", "Respondents (n)")


def errors_chart(table: pd.DataFrame) -> go.Figure:
    rates = {"True positives, Model 1": _true_positives(table), "False positives, Model 0": _false_positives(table)}
    return _line_panels(rates, "alpha", "α")


def roc_chart(table: pd.DataFrame) -> go.Figure:
    both = _true_positives(table).merge(
        _false_positives(table), on=["method", "statistic", "alpha"], suffixes=("", "_false")
    )
    hover = draw.hover_values(
        "α = %{customdata[4]}: %{y:.0%}" + _INTERVAL + " against %{x:.0%} [%{customdata[2]:.0%}, %{customdata[3]:.0%}]"
    )
    extras = ["ci_low", "ci_high", "ci_low_false", "ci_high_false", "alpha"]
    traces = [
        {"x": rows["share_false"], "y": rows["share"], "customdata": rows[extras].to_numpy()} | hover | style
        for rows, style in _by_method(both)
    ]
    chance = {"type": "line", "x0": 0, "y0": 0, "x1": 1, "y1": 1, "line": {"color": GREY, "width": 1}}
    x_axis, y_axis = axis("False positives, Model 0", **_SHARE), axis("True positives, Model 1", **_SHARE)
    return figure(traces, 520, shapes=[chance], xaxis=x_axis, yaxis=y_axis, **_LEGEND)


def cells_chart(table: pd.DataFrame) -> go.Figure:
    """False directions in each confounder cell: a grid of methods and cells for each direction."""
    cells = table["model"].str.replace(r"Model (\w+): (\S+).*", r"\1<br>\2", regex=True).str.replace("uniform", "unif.")
    table = table.assign(cell=cells, label=list(map(method_label, table["method"], table["statistic"], strict=False)))
    traces, x_axes, y_axes, titles = [], [], [], []
    for panel, direction in enumerate(DIRECTIONS):
        rows = table[table["outcome"] == direction]
        share, low, high, done = (
            rows.pivot_table(name, "label", "cell", sort=False) for name in ("share", "ci_low", "ci_high", "data_sets")
        )
        grid = {"type": "heatmap", "z": share, "x": share.columns, "y": share.index, "zmin": 0, "zmax": 1}
        look: Spec = {"colorscale": [faded(COLOURS[direction], each) for each in (0.06, 0.55)], "showscale": False}
        look |= {"xgap": 2, "ygap": 2, "customdata": np.dstack([low, high])}
        hover = draw.hover_values("%{z:.1%}" + _INTERVAL + "<extra></extra>")
        places = {"x": np.tile(share.columns, len(share)), "y": share.index.repeat(share.shape[1])}
        # A cell has no room for an interval, so a share of a few is written as a count.
        shares = zip(share.to_numpy().flat, done.to_numpy().flat, strict=True)
        texts = [f"{each * n:.0f}/{n:.0f}" if n < 100 else f"{each:.0%}" for each, n in shares]
        labels = {"text": texts, "mode": "text", "hoverinfo": "skip"}
        traces += [grid | look | hover | in_panel(panel), places | labels | in_panel(panel)]
        y_axes.append(axis(range=[len(share) - 0.5, -0.5], showgrid=False))
        x_axes.append(axis(range=[-0.5, share.shape[1] - 0.5], showgrid=False, tickangle=0))
        titles.append(draw.panel_title(panel, f"False {direction.describe()}"))
    return figure(traces, 700, annotations=titles, **panels(x_axes, y_axes, 1, ygap=0.25))


def plan_chart(plan: Plan) -> go.Figure:
    claim, lines = plan.model.truth, []
    for curve, label, style in (
        (
            plan.curve("ruling"),
            f"{arrow_text(claim.reversed, plan.names)} is ruled out",
            {"color": GREY, "dash": "dash"},
        ),
        (plan.curve(), f"The verdict is {arrow_text(claim, plan.names)}", {"color": BLUE, "width": 3}),
        (plan.errors(), "Wrong claim", {"color": RED, "dash": "dot"}),
    ):
        own = {"x": curve["n"], "y": curve["share"], "line": style, "name": label, "mode": "lines+markers"}
        lines.append(own | _errors(curve, str(style["color"])))
    target = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": TARGET_POWER, "y1": TARGET_POWER}
    shapes = [target | {"line": {"color": GREY, "dash": "dot"}}]
    low, high = plan.n_range()
    if plan.is_complete and plan.n_needed and low:
        shapes += [
            draw.shade(low, high or SAMPLE_SIZES[-1], faded(BLUE, 0.12)),
            draw.upright(plan.n_needed, dash="dot"),
        ]
    return figure(
        lines,
        380,
        key_of(plan.names),
        showlegend=True,
        shapes=shapes,
        annotations=[
            draw.note(f"{TARGET_POWER:.0%} power", xref="paper", x=0, xanchor="left", y=TARGET_POWER, yshift=11)
        ],
        xaxis=axis("Respondents (n)", type="log", tickvals=[100, 200, 500, 1000, 2000, 5000]),
        yaxis=axis("Share of studies", **_SHARE),
    )


def correlations_chart(estimates: dict[str, float], truth: float) -> go.Figure:
    values = list(estimates.values())
    bars = {"type": "bar", "orientation": "h", "x": values, "marker": {"color": [faded(GREY, 0.5), faded(BLUE, 0.5)]}}
    labels = [draw.note(fraction(value), x=0, y=row, xanchor="left", xshift=6) for row, value in enumerate(values)]
    return figure(
        [bars | {"hoverinfo": "skip"}],
        260,
        top=30,
        shapes=[draw.upright(truth, dash="dash")],
        annotations=[*labels, draw.heading(f"truth: {fraction(truth)}", x=truth)],
        xaxis=axis("Latent correlation", range=[0, 0.7]),
        yaxis=rows_axis([wrapped(name, 12) for name in estimates]),
    )


def _line_panels(tables: dict[str, pd.DataFrame], x: str, title: str) -> go.Figure:
    traces = []
    is_category = not all(isinstance(value, int | float) for table in tables.values() for value in table[x].tolist())
    for panel, table in enumerate(tables.values()):
        for rows, style in _by_method(table if is_category else table.sort_values(x, kind="stable")):
            values = list(map(_tick, rows[x])) if is_category else rows[x]
            line = {"x": values, "y": rows["share"]} | _errors(rows, faded(style["line"]["color"], 0.45))
            own = {"showlegend": panel == 0, "mode": "markers" if is_category else "lines+markers"}
            traces.append(line | style | own | in_panel(panel))
    y_axes = [axis("Share of data sets", **_SHARE_TICKS)] * len(tables)
    titles = [draw.panel_title(panel, name) for panel, name in enumerate(tables)]
    scale = {"type": "log", "tickvals": [0.01, 0.02, 0.05, 0.1, 0.2, 0.5]} if x == "alpha" else {}
    is_crowded = is_category and next(iter(tables.values()))[x].nunique() > _MOST_LEVEL_LABELS
    x_axes = _stacked_axes(title, len(tables), tickangle=-30 if is_crowded else 0, **scale)
    layout = panels(x_axes, y_axes, 1, ygap=0.44 if is_crowded else 0.34) | _LEGEND
    mode = "group" if is_category else "overlay"
    return figure(traces, 190 + 200 * len(tables), annotations=titles, scattermode=mode, **layout)


def _stacked_axes(title: str, count: int, **settings: Any) -> list[Spec]:
    return [axis(wrapped(title, 36) if number == count else "", **settings) for number in range(1, count + 1)]


def _tick(value: Value) -> Template:
    return joined(t"<br>", re.split(r"(?<!→) (?!→)", value_label(value).removeprefix("Likert, ")))


def _by_method(table: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, Spec]]:
    for (family, name), rows in table.groupby(["method", "statistic"], sort=False):
        _, dash, symbol = _FAMILIES[str(family)]
        names = list(dict.fromkeys([*STATISTICS, *TESTS]))
        colour = GREEN if family in _OF_THE_VERDICT else SERIES[names.index(str(name)) % len(SERIES)]
        label, width = method_label(str(family), str(name)), 4 if family == "verdict" else 2
        line = {"color": colour, "dash": dash, "width": width}
        marker = {"symbol": symbol, "size": 4 + 2 * width, "color": colour}
        yield rows, {"name": label, "legendgroup": label, "mode": "lines+markers", "line": line, "marker": marker}


def _errors(rows: pd.DataFrame, colour: str, along: str = "y") -> Spec:
    """The shares' intervals, as bars and on hover."""
    above, below = rows["ci_high"] - rows["share"], rows["share"] - rows["ci_low"]
    bars = {"array": above.tolist(), "arrayminus": below.tolist(), "color": colour, "thickness": 1.5, "width": 0}
    hover = draw.hover_values("%{x:.1%}" + _INTERVAL if along == "x" else "%{y:.1%}" + _INTERVAL + " at %{x}")
    return {f"error_{along}": bars, "customdata": rows[["ci_low", "ci_high"]].to_numpy()} | hover


def _true_positives(table: pd.DataFrame) -> pd.DataFrame:
    return table[(table["outcome"] == table["truth"]) & (table["truth"] != Direction.UNDECIDED)]


def _false_positives(table: pd.DataFrame) -> pd.DataFrame:
    return wrong_claims(table[table["truth"] == Direction.UNDECIDED])
