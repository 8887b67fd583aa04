"""Path diagrams: of a result, and of a simulated model."""

from string.templatelib import Template

import numpy as np
import plotly.graph_objects as go

from lc_app.charts import draw
from lc_app.charts.names import Key, is_plain, key_of, most_lines, wrapped
from lc_app.charts.style import COLOURS, GREY, LINE, PURPLE, Spec, faded, figure
from lc_app.text.markup import Text, joined
from lc_core import Analysis, Direction, Model
from lc_core.base import DEFAULT_NAMES, Names, counted, decimal, fraction
from lc_core.simulation import construct_facts, style_facts

Point = tuple[float, float]
_XI, _ETA, _ABOVE = (-0.55, 0.0), (0.55, 0.0), 1.25
_DIAMETER, _UNIT = 50, 92  # pixels
_LONGEST_NAME = 90
_MOST_ITEMS_DRAWN = 5


def result_diagram(analysis: Analysis) -> go.Figure:
    counts = len(analysis.items.xi), len(analysis.items.eta)
    titles, key = _titles(analysis.names)
    captions = [t"{title}{counted(count, 'item')}" for title, count in zip(titles, counts, strict=True)]
    traces, notes = _constructs(counts, captions)
    link, arrows = _link(analysis.direction, t"latent<br>r = {fraction(analysis.latent_correlation)}")
    if not analysis.direction.sign:
        notes.append({**draw.note(t"<b>?</b>", x=0, y=0, yshift=-16), "font": {"size": 20}})
    return _canvas(traces + link, notes + arrows, (-0.4, 0.55), captions, key)


def model_diagram(model: Model, names: Names = DEFAULT_NAMES) -> go.Figure:
    sides, (titles, key) = (model.xi, model.eta), _titles(names)
    captions = [t"{title}{_listed(construct_facts(side))}" for title, side in zip(titles, sides, strict=True)]
    traces, notes = _constructs((len(model.xi.loadings), len(model.eta.loadings)), captions)
    if model.path:
        notes += _link(model.truth, fraction(model.path))[1]
    # Each with its letter and caption, and what it does to ξ and to η.
    causes: list[tuple[str, str, list[str]]] = []
    if any(paths := (model.confounder_to_xi, model.confounder_to_eta)):
        causes.append(("U", str(model.confounder), [fraction(path) if path else "" for path in paths]))
    if model.second_group:
        shifts = [decimal(shift) if shift else "" for shift in (model.shift_xi, model.shift_eta)]
        causes.append(("G", f"second group, {model.second_group:.0%}; shifts in SD", shifts))
    for x, (letter, caption, labels) in zip((_XI[0], _ETA[0]) if causes[1:] else (0.0,), causes, strict=False):
        traces.append(_nodes([(x, _ABOVE)], [letter], PURPLE))
        notes.append(draw.note(wrapped(caption, 17), x=x, y=_ABOVE, yshift=_DIAMETER / 2 + 2, yanchor="bottom"))
        for end, label in zip((_XI, _ETA), labels, strict=True):
            if label:
                # Arrows that cross have their labels on the side of their start.
                along, side = (0.3, x) if x == -end[0] else (0.5, end[0])
                place = {
                    "x": x + along * (end[0] - x),
                    "y": _ABOVE * (1 - along),
                    "xshift": 9 * side,
                    "yshift": -3 if side != end[0] else 3,
                }
                note = draw.note(label, xanchor="left" if side > 0 else "right", **place)
                notes += [_arrow((x, _ABOVE), end, PURPLE), note]
    footer = [f"path curved by {decimal(model.curve, 2)}"] * bool(model.curve) + style_facts(model)
    notes += [draw.note(_listed(footer, 50), x=0, yref="paper", y=0, yanchor="bottom")] if footer else []
    bottom = -0.4 - LINE * len(footer) / _UNIT
    return _canvas(traces, notes, (bottom, _ABOVE + 0.7 if causes else 0.55), captions, key)


def _listed(facts: list[str], width: int = 19) -> Template:
    return joined(t"<br>", [wrapped(fact, width) for fact in facts])


def _titles(names: Names) -> tuple[list[Text], Key]:
    """To go under the circles, or else a key."""
    if all(is_plain(name, _LONGEST_NAME) for name in names):
        return ["" if name in DEFAULT_NAMES else t"<b>{wrapped(name, 16)}</b><br>" for name in names], {}
    return ["", ""], key_of(names)


def _constructs(counts: tuple[int, int], captions: list[Template]) -> tuple[list[Spec], list[Spec]]:
    traces, notes = [_nodes([_XI, _ETA], ["ξ", "η"], GREY)], []
    for centre, count, caption in zip((_XI, _ETA), counts, captions, strict=True):
        drawn = min(count, _MOST_ITEMS_DRAWN)
        boxes = [(float(np.sign(centre[0]) * 0.95), 0.17 * (index - (drawn - 1) / 2)) for index in range(drawn)]
        traces.append(draw.dots([x for x, _ in boxes], [y for _, y in boxes], GREY, symbol="square", size=9))
        notes += [_arrow(centre, box, GREY) | {"arrowwidth": 1, "standoff": 6, "arrowhead": 0} for box in boxes]
        notes.append(draw.note(caption, x=centre[0], y=0, yshift=-_DIAMETER / 2 - 4, yanchor="top"))
    return traces, notes


def _link(direction: Direction, label: Text) -> tuple[list[Spec], list[Spec]]:
    caption = draw.note(label, x=0, y=0, yshift=4, yanchor="bottom")
    if not direction.sign:
        return [draw.line([-0.3, 0.3], [0, 0], GREY, dash="dot")], [caption]
    start, end = (_XI, _ETA)[:: direction.sign]
    return [], [_arrow(start, end, COLOURS[direction]) | {"arrowwidth": 3}, caption]


def _nodes(centres: list[Point], letters: list[str], colour: str) -> Spec:
    x, y = zip(*centres, strict=True)
    circles = draw.dots(x, y, faded(colour, 0.15), size=_DIAMETER, line={"color": colour, "width": 2})
    return circles | {"text": letters, "mode": "markers+text", "textfont": {"size": 20}}


def _arrow(start: Point, end: Point, colour: str) -> Spec:
    return draw.arrow(start, end, colour, arrowwidth=2, standoff=_DIAMETER / 2 + 3, startstandoff=_DIAMETER / 2 + 1)


def _canvas(traces: list[Spec], notes: list[Spec], y_range: Point, captions: list[Template], key: Key) -> go.Figure:
    y_range = y_range[0] - LINE * most_lines(captions) / _UNIT, y_range[1]
    height = round(_UNIT * (y_range[1] - y_range[0]))
    axes: Spec = {"xaxis": {"visible": False, "range": [-1.02, 1.02]}, "yaxis": {"visible": False, "range": y_range}}
    return figure(traces, height, key, top=0, edge=0, annotations=notes, hovermode=False, **axes)
