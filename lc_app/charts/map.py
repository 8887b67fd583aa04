"""The map: constructs on a circle, with a line or an arrow for each pair."""

from string import ascii_uppercase

import numpy as np
import plotly.graph_objects as go

from lc_app.charts import draw
from lc_app.charts.names import is_plain, wrapped
from lc_app.charts.style import BLUE, GREY, Spec, faded, figure
from lc_core import PairMap
from lc_core.base import Floats, fraction, shorten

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
    is_keyed = not all(is_plain(name, _LONGEST_NAME) for name in order)
    key = dict(zip(ascii_uppercase, order, strict=False)) if is_keyed else {}
    notes = [_name(name, *place) for name, place in zip(key or order, places.values(), strict=True)]
    handles: Spec = {"x": [], "y": [], "text": [], "hovertext": []}
    for pair, link in found.links.items():
        analysis, r = link.analysis, link.analysis.latent_correlation
        start, end = (places[name] for name in analysis.direction.cause_and_effect(pair))
        width = 0.5 + 6 * abs(r)
        if link.is_direct:
            look = {"arrowwidth": width, "arrowsize": min(3.2 / width, 2), "standoff": _NODE / 2 + 2}
            notes.append(draw.arrow(start, end, BLUE, startstandoff=_NODE / 2, **look))
        else:
            colour, dash = (faded(BLUE, 0.7), "dot") if analysis.direction.sign else (faded(GREY, 0.5), "solid")
            lines.append(draw.line([start[0], end[0]], [start[1], end[1]], colour, width=width, dash=dash))
        others = [(places[first], places[second]) for first, second in found.links if (first, second) != pair]
        x, y = _clearest_place(start, end, others, np.column_stack([handles["x"], handles["y"]]))
        hover = t"{shorten(pair[0])} and {shorten(pair[1])}<br>latent r = {fraction(r)}"
        is_labelled = count <= _MOST_LABELLED or analysis.direction.sign
        for part, value in zip(handles, (x, y, fraction(r) if is_labelled else "", hover), strict=True):
            handles[part].append(value)
        if is_labelled:
            label = draw.note(
                draw.coloured(fraction(r), "#1F2630"), x=x, y=y, bgcolor="#F4F5F2", bordercolor=GREY, borderpad=2
            )
            notes.append(label)
    nodes = draw.dots(np.cos(angles), np.sin(angles), GREY, size=_NODE, opacity=1) | {"unselected_marker_opacity": 1}
    colours = [faded(GREY, 0 if text else 0.9) for text in handles["text"]]
    marks = draw.dots(handles["x"], handles["y"], colours, size=[24 if text else 8 for text in handles["text"]])
    return figure(
        [*lines, nodes, marks | handles | draw.hover_text(handles["hovertext"])],
        430 if count <= _MOST_LABELLED else 580,
        key,
        # Labels come last, so that no arrow crosses one.
        annotations=sorted(notes, key=lambda each: bool(each["text"])),
        top=0,
        edge=0,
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
    side, anchor = (1, "bottom") if y > -1e-9 else (-1, "top")
    text = t"<b>{wrapped(name, _NAME_WIDTH)}</b>"
    return draw.note(text, x=x, y=y, xshift=14 * x, yshift=side * (_NODE / 2 + 2), yanchor=anchor)
