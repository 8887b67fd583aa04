"""The map: constructs on a circle, with a line or an arrow for each pair."""

from string import ascii_uppercase

import numpy as np
import plotly.graph_objects as go

from lc_app.charts.names import is_plain, wrapped
from lc_app.charts.style import BLUE, GREY, Spec, coloured, faded, figure, note
from lc_app.text.markup import chart_text
from lc_core import PairMap
from lc_core.base import Floats, fraction

_NODE = 22  # pixels
_MOST_LABELLED = 6  # constructs; with more, only decided pairs show their r
_LABEL_PLACES = (0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74)  # along a line, in order of preference
_ROOM = 0.1  # that a label wants on each side
_NAME_WIDTH, _LONGEST_NAME = 14, 36


def map_chart(found: PairMap) -> go.Figure:
    """The last trace has a point to click for each link, in their order."""
    count, order = len(found.constructs), list(found.constructs)
    angles = np.pi / 2 - 2 * np.pi * np.arange(count) / count
    places = dict(zip(order, np.column_stack([np.cos(angles), np.sin(angles)]), strict=True))
    lines: list[Spec] = []
    key = (
        {} if all(is_plain(name, _LONGEST_NAME) for name in order) else dict(zip(ascii_uppercase, order, strict=False))
    )
    notes = [_name(name, *place) for name, place in zip(key or order, places.values(), strict=True)]
    handles: Spec = {"x": [], "y": [], "text": [], "hovertext": []}
    for pair, link in found.links.items():
        analysis, r = link.analysis, link.analysis.latent_correlation
        start, end = (places[name] for name in analysis.direction.cause_and_effect(pair))
        width = 0.5 + 6 * abs(r)
        if link.is_direct:
            ends = {"ax": start[0], "ay": start[1], "axref": "x", "ayref": "y", "x": end[0], "y": end[1], "text": ""}
            head = {"arrowhead": 2, "arrowwidth": width, "arrowsize": min(3.2 / width, 2), "arrowcolor": BLUE}
            notes.append(ends | head | {"standoff": _NODE / 2 + 2, "startstandoff": _NODE / 2})
        else:
            is_decided = bool(analysis.direction.sign)
            colour = faded(BLUE, 0.7) if is_decided else faded(GREY, 0.5)
            line = {"color": colour, "width": width, "dash": "dot" if is_decided else "solid"}
            lines.append(
                {"x": [start[0], end[0]], "y": [start[1], end[1]], "mode": "lines", "line": line, "hoverinfo": "skip"}
            )
        others = [(places[first], places[second]) for first, second in found.links if (first, second) != pair]
        x, y = _clearest_place(start, end, others, np.column_stack([handles["x"], handles["y"]]))
        hover = f"{chart_text(pair[0])} and {chart_text(pair[1])}<br>latent r = {fraction(r)}"
        is_labelled = count <= _MOST_LABELLED or analysis.direction.sign
        for part, value in zip(handles, (x, y, fraction(r) if is_labelled else "", hover), strict=True):
            handles[part].append(value)
        if is_labelled:
            label = note(coloured(fraction(r), "#1F2630"), x=x, y=y, bgcolor="#F4F5F2", bordercolor=GREY, borderpad=2)
            notes.append(label)
    nodes = {"x": np.cos(angles), "y": np.sin(angles), "mode": "markers", "hoverinfo": "skip"}
    unchanged = {"marker": {"opacity": 1}}
    sizes = [24 if text else 8 for text in handles["text"]]
    handles |= {
        "mode": "markers",
        "hoverinfo": "text",
        "marker": {"size": sizes, "color": [faded(GREY, 0 if text else 0.9) for text in handles["text"]]},
    }
    return figure(
        [*lines, nodes | {"marker": {"size": _NODE, "color": GREY, "opacity": 1}, "unselected": unchanged}, handles],
        430 if count <= _MOST_LABELLED else 580,
        key,
        # Labels come last, so that no arrow crosses one.
        annotations=sorted(notes, key=lambda each: bool(each["text"])),
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        hovermode="closest",
        xaxis={"visible": False, "range": [-1.45, 1.45], "fixedrange": True},
        yaxis={"visible": False, "range": [float(np.sin(angles).min()) - 0.5, 1.5], "fixedrange": True},
    )


def _clearest_place(start: Floats, end: Floats, lines: list[tuple[Floats, Floats]], labels: Floats) -> Floats:
    """On the line from start to end, away from the other lines and from the labels so far."""
    places = start + np.outer(_LABEL_PLACES, end - start)
    room = [np.full(len(places), _ROOM), *(np.hypot(*(places - label).T) / 3 for label in labels)]
    for first, second in lines:
        along = (second - first) / np.hypot(*(second - first))
        room.append(np.abs((places - first) @ [along[1], -along[0]]))
    return places[np.min(room, axis=0).round(3).argmax()]


def _name(name: str, x: float, y: float) -> Spec:
    """Above or below its node, where a narrow page still has room."""
    text = wrapped(name, _NAME_WIDTH)
    side = 1 if y > -1e-9 else -1
    where: Spec = {
        "x": x,
        "y": y,
        "xshift": 14 * x,
        "yshift": side * (_NODE / 2 + 2),
        "yanchor": "bottom" if side > 0 else "top",
    }
    return note(f"<b>{text}</b>", **where)
