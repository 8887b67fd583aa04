"""Colours and layout that all charts share. Text and grid colours are left to the light or dark theme."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from lc_app.charts.names import Key, key_lines, stacked_arrow
from lc_app.text.markup import chart_text
from lc_core import Direction
from lc_core.base import Names

# After Okabe and Ito, at a lightness that shows on white and on near-black. Colour is never the only cue.
BLUE, ORANGE, PURPLE, GREEN, GREY = "#2F86C9", "#DD7E0E", "#BE6BA0", "#139C78", "#8A9099"
RED = "#C1442A"
SERIES = (BLUE, "#56B4E9", ORANGE, PURPLE, GREY, "#C9B400", RED)  # green is kept for the verdict
COLOURS = {
    Direction.XI_TO_ETA: BLUE,
    Direction.ETA_TO_XI: ORANGE,
    Direction.CONFOUNDER: PURPLE,
    Direction.UNDECIDED: GREY,
}
SYMBOLS = {
    Direction.XI_TO_ETA: "triangle-right",
    Direction.ETA_TO_XI: "triangle-left",
    Direction.CONFOUNDER: "diamond",
    Direction.UNDECIDED: "circle",
}
Spec = dict[str, Any]
LINE = 17  # pixels


def figure(traces: Sequence[Spec], height: int, key: Key | None = None, **layout: Any) -> go.Figure:
    """`key` is written above the chart, and kept in the figure's `meta`."""
    base: Spec = {
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 52, "b": 10},
        "showlegend": False,
        "legend": {"orientation": "h", "x": 0, "y": 1.0, "yref": "container", "yanchor": "top"},
        "dragmode": False,
        "font": {"size": 13},
    } | layout
    if lines := key_lines(key or {}):
        room = LINE * len(lines) + 8
        title = {
            "text": "<br>".join(lines),
            "x": 0,
            "xanchor": "left",
            "y": 1,
            "yanchor": "top",
            "pad": {"t": 15, "l": 2},
        }
        base |= {
            "title": title | {"font": {"size": 13}},
            "meta": {
                "key": {letter: chart_text(name, len(name)) for letter, name in (key or {}).items()},
                "room": room,
            },
            "height": height + room,
            "margin": base["margin"] | {"t": base["margin"]["t"] + room},
            "legend": base["legend"] | {"y": base["legend"]["y"] * height / (height + room)},
        }
    return go.Figure(list(traces), base)


def toolbar(name: str) -> Spec:
    return {
        "displaylogo": False,
        "showSendToCloud": False,
        "modeBarButtons": [["toImage"]],
        "toImageButtonOptions": {"format": "svg", "filename": name},
    }


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def axis(title: str = "", **settings: Any) -> Spec:
    return {"title": {"text": title, "standoff": 8}, "automargin": True, "zeroline": False} | settings


def panels(x_axes: Sequence[Spec], y_axes: Sequence[Spec], columns: int | None = None, **gaps: float) -> Spec:
    """Layout for a grid of panels, by default in one row. Traces choose theirs with `in_panel`."""
    columns = columns or len(x_axes)
    layout: Spec = {"grid": {"rows": -(-len(x_axes) // columns), "columns": columns, "pattern": "independent"} | gaps}
    for number, (x_axis, y_axis) in enumerate(zip(x_axes, y_axes, strict=True), 1):
        layout |= {f"xaxis{number}": x_axis, f"yaxis{number}": y_axis}
    return layout


def in_panel(index: int) -> dict[str, str]:
    number = str(index + 1) if index else ""
    return {"xaxis": f"x{number}", "yaxis": f"y{number}"}


def panel_title(index: int, text: str) -> Spec:
    x, y = in_panel(index).values()
    return note(text, xref=f"{x} domain", x=0.5, yref=f"{y} domain", y=1, yanchor="bottom")


def note(text: str, **position: Any) -> Spec:
    """In the theme's own colour: no other is readable both on white and on near-black."""
    return {"text": text, "showarrow": False, "font": {"size": 13}} | position


def coloured(mark: str, colour: str) -> str:
    return f'<span style="color:{colour}">{mark}</span>'


def upright(x: float, colour: str = GREY, dash: str = "solid", width: float = 1.5, panel: int = 0) -> Spec:
    line = {"color": colour, "dash": dash, "width": width}
    return {
        "type": "line",
        "xref": in_panel(panel)["xaxis"],
        "x0": x,
        "x1": x,
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "line": line,
    }


def side_labels(names: Names, panel: int = 0) -> list[Spec]:
    """Which direction each side of zero favours."""
    top = {"xref": f"{in_panel(panel)['xaxis']} domain", "yref": "paper", "y": 1, "yanchor": "bottom"}
    return [
        note(f"{coloured('◀', ORANGE)} {stacked_arrow(Direction.ETA_TO_XI, names)}", x=0, xanchor="left", **top),
        note(f"{stacked_arrow(Direction.XI_TO_ETA, names)} {coloured('▶', BLUE)}", x=1, xanchor="right", **top),
    ]


def intervals(middle: Sequence[float], low: Sequence[float], high: Sequence[float], colour: str) -> Spec:
    above, below = (
        [h - m for h, m in zip(high, middle, strict=True)],
        [m - w for m, w in zip(middle, low, strict=True)],
    )
    return {"array": above, "arrayminus": below, "color": colour, "thickness": 1.5, "width": 0}
