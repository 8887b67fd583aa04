"""Path diagrams: of a result, and of a simulated model."""

from string.templatelib import Template

import numpy as np
import plotly.graph_objects as go

from lc_app.charts import draw
from lc_app.charts.names import Key, is_plain, key_of, most_lines, wrapped
from lc_app.charts.style import COLOURS, GREY, LINE, PURPLE, Spec, faded, figure
from lc_app.text.markup import Text
from lc_core import Analysis, Direction, Model
from lc_core.base import DEFAULT_NAMES, Names, counted, fraction
from lc_core.simulation import RESPONSES

Point = tuple[float, float]
_XI, _ETA, _CONFOUNDER = (-0.55, 0.0), (0.55, 0.0), (0.0, 1.0)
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
    captions = [
        t"{title}{side.source}<br>{counted(len(side.loadings), 'item')}<br>{_scale_name(side.responses)}"
        for title, side in zip(titles, sides, strict=True)
    ]
    traces, notes = _constructs((len(model.xi.loadings), len(model.eta.loadings)), captions)
    if model.path:
        notes += _link(model.truth, fraction(model.path) + (", curved" if model.curve else ""))[1]
    paths = {_XI: model.confounder_to_xi, _ETA: model.confounder_to_eta}
    if any(paths.values()):
        traces.append(_nodes([_CONFOUNDER], ["U"], PURPLE))
        notes.append(draw.note(str(model.confounder), x=0, y=1, xshift=32, xanchor="left"))
        for end, path in paths.items():
            if path:
                notes += [
                    _arrow(_CONFOUNDER, end, PURPLE),
                    draw.note(fraction(path), x=end[0] / 2, y=0.5, xshift=40 * end[0], yshift=8),
                ]
    return _canvas(traces, notes, (-0.4, 1.4 if any(paths.values()) else 0.55), captions, key)


def _scale_name(responses: str) -> str:
    return RESPONSES[responses].split(", ")[-1].lower()


def _titles(names: Names) -> tuple[list[Text], Key]:
    """To go under the circles, or else a key."""
    if all(is_plain(name, _LONGEST_NAME) for name in names):
        return ["" if name in DEFAULT_NAMES else t"<b>{wrapped(name, 18)}</b><br>" for name in names], {}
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
