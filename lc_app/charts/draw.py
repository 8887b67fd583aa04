"""The things in a chart: traces, what they show on hover, shapes and notes."""

from string.templatelib import Template
from typing import Any, LiteralString

from lc_app.charts.names import stacked_arrow
from lc_app.charts.style import BLUE, GREY, ORANGE, Spec, faded, in_panel
from lc_app.text.markup import Text
from lc_core import Direction
from lc_core.base import Names


def line(x: Any, y: Any, colour: str, **look: Any) -> Spec:
    return {"x": x, "y": y, "mode": "lines", "line": {"color": colour} | look, "hoverinfo": "skip"}


def band(x: Any, low: Any, high: Any, colour: str) -> Spec:
    return line([*x, *x[::-1]], [*high, *low[::-1]], colour, width=0) | {
        "fill": "toself",
        "fillcolor": faded(colour, 0.22),
    }


def dots(x: Any, y: Any, colour: str | list[str], **look: Any) -> Spec:
    return {"x": x, "y": y, "mode": "markers", "marker": {"color": colour} | look, "hoverinfo": "skip"}


def hover_text(text: object) -> Spec:
    return {"hovertext": text, "hoverinfo": "text"}


def hover_values(template: LiteralString) -> Spec:
    return {"hovertemplate": template, "hoverinfo": None}


def arrow(start: Any, end: Any, colour: str, **look: Any) -> Spec:
    ends = {"ax": start[0], "ay": start[1], "axref": "x", "ayref": "y", "x": end[0], "y": end[1]}
    return ends | {"text": "", "arrowhead": 2, "arrowcolor": colour} | look


def shade(x0: float, x1: float, colour: str, **place: Any) -> Spec:
    whole_height = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1}
    return whole_height | {"x0": x0, "x1": x1, "fillcolor": colour, "line": {"width": 0}} | place


def note(text: Text, **position: Any) -> Spec:
    """In the theme's own colour: no other is readable both on white and on near-black."""
    return {"text": text, "showarrow": False, "font": {"size": 13}} | position


def heading(text: Text, **position: Any) -> Spec:
    return note(text, yref="paper", y=1, yanchor="bottom", **position)


def coloured(mark: str, colour: str) -> Template:
    return t'<span style="color:{colour}">{mark}</span>'


def upright(x: float, colour: str = GREY, dash: str = "solid", width: float = 1.5) -> Spec:
    whole_height = {"type": "line", "xref": "x", "yref": "paper", "y0": 0, "y1": 1}
    return whole_height | {"x0": x, "x1": x, "line": {"color": colour, "dash": dash, "width": width}}


def side_labels(names: Names) -> list[Spec]:
    """Which direction each side of zero favours."""
    left, right = (stacked_arrow(each, names) for each in (Direction.ETA_TO_XI, Direction.XI_TO_ETA))
    return [
        heading(t"{coloured('◀', ORANGE)} {left}", xref="x domain", x=0, xanchor="left"),
        heading(t"{right} {coloured('▶', BLUE)}", xref="x domain", x=1, xanchor="right"),
    ]


def panel_title(index: int, text: Text) -> Spec:
    x, y = in_panel(index).values()
    return note(text, xref=f"{x} domain", x=0.5, yref=f"{y} domain", y=1, yanchor="bottom")
