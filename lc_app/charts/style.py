"""Colours and layout that all charts share. Text and grid colours are left to the light or dark theme."""

from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from lc_app.charts.names import Key, key_lines
from lc_app.text.markup import Text, chart_text, joined
from lc_core import Direction

# After Okabe and Ito, at a lightness that shows on white and on near-black. Colour is never the only cue.
BLUE, ORANGE, PURPLE, GREEN, GREY = "#2F86C9", "#DD7E0E", "#BE6BA0", "#139C78", "#8A9099"
RED = "#C1442A"
SERIES = (BLUE, "#56B4E9", ORANGE, PURPLE, GREY, "#C9B400", RED)  # green is kept for the verdict
_OUTCOMES = Direction.XI_TO_ETA, Direction.ETA_TO_XI, Direction.CONFOUNDER, Direction.UNDECIDED
COLOURS = frozendict(zip(_OUTCOMES, (BLUE, ORANGE, PURPLE, GREY), strict=True))
SYMBOLS = frozendict(zip(_OUTCOMES, ("triangle-right", "triangle-left", "diamond", "circle"), strict=True))
Spec = dict[str, Any]
LINE = 17  # pixels


def figure(
    traces: Sequence[Spec], height: int, key: Key | None = None, top: int = 52, edge: int = 10, **layout: Any
) -> go.Figure:
    """`key` is written above the chart, and kept in the figure's `meta`. Only a t-string can hold markup."""
    lines = key_lines(key or {})
    room = LINE * len(lines) + 8 if lines else 0
    legend = layout.pop("legend", {"orientation": "h", "x": 0, "y": 1.0, "yref": "container", "yanchor": "top"})
    layout["legend"] = legend | {"y": legend["y"] * height / (height + room)}
    layout["margin"] = {"l": edge, "r": edge, "t": top + room, "b": edge} | layout.get("margin", {})
    if lines:
        place = {"x": 0, "xanchor": "left", "y": 1, "yanchor": "top", "pad": {"t": 15, "l": 2}, "font": {"size": 13}}
        layout |= {"title": place | {"text": joined(t"<br>", lines)}, "meta": {"key": key, "room": room}}
    base = {"height": height + room, "showlegend": False, "dragmode": False, "font": {"size": 13}}
    return go.Figure(_escaped(list(traces)), _escaped(base | layout))


def _escaped(part: Any) -> Any:
    if isinstance(part, Mapping):
        return {name: each if name == "hovertemplate" else _escaped(each) for name, each in part.items()}
    if isinstance(part, list | tuple):
        return list(map(_escaped, part))
    return chart_text(part) if isinstance(part, Text) else part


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


def axis(title: Text = "", **settings: Any) -> Spec:
    return {"title": {"text": title, "standoff": 8}, "automargin": True, "zeroline": False} | settings


def rows_axis(labels: Sequence[Text], room: float = 0.5) -> Spec:
    """From the top down."""
    rows = list(range(len(labels)))
    return axis(range=[rows[-1] + room, -room], tickvals=rows, ticktext=list(labels), showgrid=False)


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
