"""Charts of a study's tidy table."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from lc_app.charts.names import arrow_text, key_of, wrapped
from lc_app.charts.style import (
    BLUE,
    COLOURS,
    GREEN,
    GREY,
    SERIES,
    SYMBOLS,
    Spec,
    axis,
    faded,
    figure,
    in_panel,
    intervals,
    note,
    panel_title,
    panels,
    upright,
)
from lc_core import Direction, Plan
from lc_core.dda import TESTS
from lc_core.dependence import STATISTICS
from lc_core.simulation import PUBLISHED_DATA_SETS, TARGET_POWER, Value, value_label, wilson_interval
from lc_core.verdict import DIRECTIONS

_FAMILIES = {
    "dda": ("DDA", "dot", "square"),
    "lc": ("LC", "dash", "circle"),
    "verdict": ("Verdict", "solid", "diamond"),
}
_SHARE = {"tickformat": ".0%", "range": [-0.03, 1.03]}
_SHARE_TICKS = _SHARE | {"tickvals": [0, 0.25, 0.5, 0.75, 1], "tickangle": 0}
_MOST_LEVEL_LABELS = 5
_LEGEND_BELOW = {"orientation": "h", "x": 0, "y": 0, "yref": "container", "yanchor": "bottom"}


def method_label(family: str, name: str) -> str:
    if family == "verdict":
        return _FAMILIES[family][0]
    label = TESTS[name][0] if family == "dda" else STATISTICS[name].label
    return f"{_FAMILIES[family][0]}: {label}".replace("Distance correlation", "dCor")


def shares_chart(table: pd.DataFrame) -> go.Figure:
    """A row for each method, a panel for each model, and a mark for each outcome."""
    methods = [method_label(*key) for key in table[["method", "statistic"]].drop_duplicates().itertuples(index=False)]
    traces, titles = [], []
    for panel, (model, own) in enumerate(table.groupby("model", sort=False)):
        titles.append(panel_title(panel, wrapped(str(model), 30)))
        for shift, direction in enumerate(Direction):
            rows = own[own["outcome"] == direction]
            labels = map(method_label, rows["method"], rows["statistic"], strict=False)
            y = [methods.index(label) + 0.17 * (shift - 1.5) for label in labels]
            marker = {"color": COLOURS[direction], "symbol": SYMBOLS[direction], "size": 11}
            mark = {
                "x": rows["share"],
                "y": y,
                "mode": "markers",
                "marker": marker,
                "error_x": _errors(rows, COLOURS[direction]),
            }
            legend = {"name": direction.describe(), "showlegend": panel == 0, "hovertemplate": "%{x:.1%}"}
            traces.append(mark | legend | in_panel(panel))
            if "published" in rows:
                ring = {"color": COLOURS[direction], "symbol": "line-ns-open", "size": 15, "line": {"width": 2}}
                published = {
                    "x": rows["published"] / PUBLISHED_DATA_SETS,
                    "y": y,
                    "mode": "markers",
                    "marker": ring,
                    "name": "published",
                }
                traces.append(legend | published | {"showlegend": panel == shift == 0} | in_panel(panel))
    y_axes = [
        axis(
            range=[len(methods) - 0.5, -0.5],
            tickvals=list(range(len(methods))),
            ticktext=[wrapped(label, 16) for label in methods],
            showgrid=False,
        )
    ] * len(titles)
    stripes = [
        {
            "type": "rect",
            "xref": "paper",
            "x0": 0,
            "x1": 1,
            "yref": in_panel(panel)["yaxis"],
            "y0": y - 0.5,
            "y1": y + 0.5,
            "fillcolor": faded(GREY, 0.1),
            "line": {"width": 0},
        }
        for panel in range(len(titles))
        for y in range(0, len(methods), 2)
    ]
    x_axes = [
        axis("Share of data sets" * (at == len(titles)), showgrid=True, **_SHARE_TICKS)
        for at in range(1, len(titles) + 1)
    ]
    return figure(
        traces,
        110 + (50 + 46 * len(methods)) * len(titles),
        annotations=titles,
        shapes=stripes,
        showlegend=True,
        legend=_LEGEND_BELOW,
        **panels(x_axes, y_axes, 1, ygap=0.16),
    )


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
    return _line_panels(
        {"True positives, Model 1": _true_positives(table), "False positives, Model 0": _false_positives(table)},
        "alpha",
        "α",
    )


def roc_chart(table: pd.DataFrame) -> go.Figure:
    both = _true_positives(table).merge(
        _false_positives(table), on=["method", "statistic", "alpha"], suffixes=("", "_false")
    )
    traces = [
        {
            "x": rows["share_false"],
            "y": rows["share"],
            "customdata": rows["alpha"],
            "hovertemplate": "α = %{customdata}: %{y:.0%} against %{x:.0%}",
        }
        | style
        for rows, style in _by_method(both)
    ]
    chance = {"type": "line", "x0": 0, "y0": 0, "x1": 1, "y1": 1, "line": {"color": GREY, "width": 1}}
    x_axis, y_axis = axis("False positives, Model 0", **_SHARE), axis("True positives, Model 1", **_SHARE)
    return figure(traces, 520, shapes=[chance], showlegend=True, legend=_LEGEND_BELOW, xaxis=x_axis, yaxis=y_axis)


def cells_chart(table: pd.DataFrame) -> go.Figure:
    """False directions in each confounder cell: a grid of methods and cells for each direction."""
    cells = table["model"].str.replace(r"Model (\w+): (\S+).*", r"\1<br>\2", regex=True).str.replace("uniform", "unif.")
    table = table.assign(cell=cells, label=list(map(method_label, table["method"], table["statistic"], strict=False)))
    traces, x_axes, y_axes, titles = [], [], [], []
    for panel, direction in enumerate(DIRECTIONS):
        rows = table[table["outcome"] == direction]
        share, low, high = (
            rows.pivot_table(name, "label", "cell", sort=False) for name in ("share", "ci_low", "ci_high")
        )
        grid = {"type": "heatmap", "z": share, "x": share.columns, "y": share.index, "zmin": 0, "zmax": 1}
        look = {
            "colorscale": [faded(COLOURS[direction], 0.06), faded(COLOURS[direction], 0.55)],
            "showscale": False,
            "xgap": 2,
            "ygap": 2,
        }
        hover = {
            "customdata": np.dstack([low, high]),
            "hovertemplate": "%{z:.1%} [%{customdata[0]:.0%}, %{customdata[1]:.0%}]<extra></extra>",
        }
        labels = {
            "x": np.tile(share.columns, len(share)),
            "y": share.index.repeat(share.shape[1]),
            "mode": "text",
            "hoverinfo": "skip",
        }
        own = in_panel(panel)
        traces += [
            grid | look | hover | own,
            labels | own | {"text": [f"{each:.0%}" for each in share.to_numpy().ravel()]},
        ]
        y_axes.append(axis(range=[len(share) - 0.5, -0.5], showgrid=False))
        x_axes.append(axis(range=[-0.5, share.shape[1] - 0.5], showgrid=False, tickangle=0))
        titles.append(panel_title(panel, f"False {direction.describe()}"))
    return figure(traces, 700, annotations=titles, **panels(x_axes, y_axes, 1, ygap=0.25))


def plan_chart(plan: Plan) -> go.Figure:
    claim, lines = plan.model.truth, []
    for method, label, style in (
        ("ruling", f"{arrow_text(claim.reversed, plan.names)} is ruled out", {"color": GREY, "dash": "dash"}),
        ("verdict", f"The verdict is {arrow_text(claim, plan.names)}", {"color": BLUE, "width": 3}),
    ):
        curve = plan.curve(method)
        line = {"x": curve["n"], "y": curve["share"], "line": style, "error_y": _errors(curve, str(style["color"]))}
        lines.append(
            line | {"name": label, "mode": "lines+markers", "hovertemplate": "%{y:.0%} at n = %{x}<extra></extra>"}
        )
    target = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": TARGET_POWER, "y1": TARGET_POWER}
    shapes = [
        target | {"line": {"color": GREY, "dash": "dot"}},
        *([upright(plan.n_needed, dash="dot")] if plan.n_needed else []),
    ]
    return figure(
        lines,
        380,
        key_of(plan.names),
        showlegend=True,
        shapes=shapes,
        annotations=[note(f"{TARGET_POWER:.0%} power", xref="paper", x=0, xanchor="left", y=TARGET_POWER, yshift=11)],
        xaxis=axis("Respondents (n)", type="log", tickvals=[100, 200, 500, 1000, 2000, 5000]),
        yaxis=axis("Share of studies", **_SHARE),
    )


def _line_panels(tables: dict[str, pd.DataFrame], x: str, title: str) -> go.Figure:
    traces = []
    is_category = not all(isinstance(value, int | float) for table in tables.values() for value in table[x].tolist())
    for panel, table in enumerate(tables.values()):
        for rows, style in _by_method(table if is_category else table.sort_values(x, kind="stable")):
            values = rows[x].map(_tick) if is_category else rows[x]
            line = {"x": values, "y": rows["share"], "error_y": _errors(rows, faded(style["line"]["color"], 0.45))}
            own = {"showlegend": panel == 0, "hovertemplate": "%{y:.1%} at %{x}"} | (
                {"mode": "markers"} if is_category else {}
            )
            traces.append(line | style | own | in_panel(panel))
    y_axes = [axis("Share of data sets", **_SHARE_TICKS)] * len(tables)
    titles = [panel_title(panel, name) for panel, name in enumerate(tables)]
    scale = {"type": "log", "tickvals": [0.01, 0.02, 0.05, 0.1, 0.2, 0.5]} if x == "alpha" else {}
    is_crowded = is_category and next(iter(tables.values()))[x].nunique() > _MOST_LEVEL_LABELS
    x_axes = [
        axis(wrapped(title, 36) * (at == len(tables)), tickangle=-30 if is_crowded else 0, **scale)
        for at in range(1, len(tables) + 1)
    ]
    layout = panels(x_axes, y_axes, 1, ygap=0.44 if is_crowded else 0.34)
    return figure(
        traces,
        190 + 200 * len(tables),
        annotations=titles,
        showlegend=True,
        legend=_LEGEND_BELOW,
        scattermode="group" if is_category else "overlay",
        **layout,
    )


def _tick(value: Value) -> str:
    return value_label(value).removeprefix("Likert, ").replace(" ", "<br>").replace("<br>→<br>", " → ")


def _by_method(table: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, Spec]]:
    for (family, name), rows in table.groupby(["method", "statistic"], sort=False):
        _, dash, symbol = _FAMILIES[str(family)]
        colour = SERIES[list(dict.fromkeys([*STATISTICS, *TESTS])).index(str(name)) % len(SERIES)]
        if family == "verdict":
            colour = GREEN
        label, width = method_label(str(family), str(name)), 4 if family == "verdict" else 2
        line, marker = (
            {"color": colour, "dash": dash, "width": width},
            {"symbol": symbol, "size": 4 + 2 * width, "color": colour},
        )
        yield (rows, {"name": label, "legendgroup": label, "mode": "lines+markers", "line": line, "marker": marker})


def _errors(rows: pd.DataFrame, colour: str) -> Spec:
    return intervals(rows["share"].tolist(), rows["ci_low"].tolist(), rows["ci_high"].tolist(), colour)


def _true_positives(table: pd.DataFrame) -> pd.DataFrame:
    return table[(table["outcome"] == table["truth"]) & (table["truth"] != Direction.UNDECIDED)]


def _false_positives(table: pd.DataFrame) -> pd.DataFrame:
    named = table[(table["truth"] == Direction.UNDECIDED) & table["outcome"].isin(DIRECTIONS)]
    summed = named.groupby(["method", "statistic", "alpha"], sort=False).agg({"share": "sum", "data_sets": "first"})
    low, high = wilson_interval(summed["share"].to_numpy().clip(0, 1), summed["data_sets"].to_numpy())
    return summed.assign(ci_low=low, ci_high=high).reset_index()
