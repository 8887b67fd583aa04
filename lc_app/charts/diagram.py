"""Path diagrams: of a result, and of a simulated model."""

import numpy as np
import plotly.graph_objects as go

from lc_app.charts.names import Key, is_plain, key_of, most_lines, wrapped
from lc_app.charts.style import COLOURS, GREY, LINE, PURPLE, Spec, faded, figure, note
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
    captions = [f"{title}{counted(count, 'item')}" for title, count in zip(titles, counts, strict=True)]
    traces, notes = _constructs(counts, captions)
    link, arrows = _link(analysis.direction, f"latent<br>r = {fraction(analysis.latent_correlation)}")
    if not analysis.direction.sign:
        notes.append({**note("<b>?</b>", x=0, y=0, yshift=-16), "font": {"size": 20}})
    return _canvas(traces + link, notes + arrows, (-0.4, 0.55), captions, key)


def model_diagram(model: Model, names: Names = DEFAULT_NAMES) -> go.Figure:
    sides, (titles, key) = (model.xi, model.eta), _titles(names)
    captions = [
        f"{title}{side.source}<br>{counted(len(side.loadings), 'item')}<br>{_scale_name(side.responses)}"
        for title, side in zip(titles, sides, strict=True)
    ]
    traces, notes = _constructs((len(model.xi.loadings), len(model.eta.loadings)), captions)
    if model.path:
        notes += _link(model.truth, fraction(model.path) + (", curved" if model.curve else ""))[1]
    paths = {_XI: model.confounder_to_xi, _ETA: model.confounder_to_eta}
    if any(paths.values()):
        traces.append(_nodes([_CONFOUNDER], ["U"], PURPLE))
        notes.append(note(str(model.confounder), x=0, y=1, xshift=32, xanchor="left"))
        for end, path in paths.items():
            if path:
                notes += [
                    _arrow(_CONFOUNDER, end, PURPLE),
                    note(fraction(path), x=end[0] / 2, y=0.5, xshift=40 * end[0], yshift=8),
                ]
    return _canvas(traces, notes, (-0.4, 1.4 if any(paths.values()) else 0.55), captions, key)


def _scale_name(responses: str) -> str:
    return RESPONSES[responses].split(", ")[-1].lower()


def _titles(names: Names) -> tuple[list[str], Key]:
    """To go under the circles, or else a key."""
    if all(is_plain(name, _LONGEST_NAME) for name in names):
        return [f"<b>{wrapped(name, 18)}</b><br>" * (name not in DEFAULT_NAMES) for name in names], {}
    return ["", ""], key_of(names)


def _constructs(counts: tuple[int, int], captions: list[str]) -> tuple[list[Spec], list[Spec]]:
    traces, notes = [_nodes([_XI, _ETA], ["ξ", "η"], GREY)], []
    for centre, count, caption in zip((_XI, _ETA), counts, captions, strict=True):
        drawn = min(count, _MOST_ITEMS_DRAWN)
        boxes = [(float(np.sign(centre[0]) * 0.95), 0.17 * (index - (drawn - 1) / 2)) for index in range(drawn)]
        marker = {"symbol": "square", "size": 9, "color": GREY}
        traces.append({"x": [x for x, _ in boxes], "y": [y for _, y in boxes], "mode": "markers", "marker": marker})
        notes += [_arrow(centre, box, GREY) | {"arrowwidth": 1, "standoff": 6, "arrowhead": 0} for box in boxes]
        notes.append(note(caption, x=centre[0], y=0, yshift=-_DIAMETER / 2 - 4, yanchor="top"))
    return traces, notes


def _link(direction: Direction, label: str) -> tuple[list[Spec], list[Spec]]:
    caption = note(label, x=0, y=0, yshift=4, yanchor="bottom")
    if not direction.sign:
        return [{"x": [-0.3, 0.3], "y": [0, 0], "mode": "lines", "line": {"color": GREY, "dash": "dot"}}], [caption]
    start, end = (_XI, _ETA)[:: direction.sign]
    return [], [_arrow(start, end, COLOURS[direction]) | {"arrowwidth": 3}, caption]


def _nodes(centres: list[Point], letters: list[str], colour: str) -> Spec:
    marker = {"size": _DIAMETER, "color": faded(colour, 0.15), "line": {"color": colour, "width": 2}}
    x, y = zip(*centres, strict=True)
    return {"x": x, "y": y, "text": letters, "mode": "markers+text", "marker": marker, "textfont": {"size": 20}}


def _arrow(start: Point, end: Point, colour: str) -> Spec:
    ends = {"ax": start[0], "ay": start[1], "axref": "x", "ayref": "y", "x": end[0], "y": end[1]}
    gaps = {"standoff": _DIAMETER / 2 + 3, "startstandoff": _DIAMETER / 2 + 1}
    return ends | gaps | {"text": "", "arrowhead": 2, "arrowwidth": 2, "arrowcolor": colour}


def _canvas(traces: list[Spec], notes: list[Spec], y_range: Point, captions: list[str], key: Key) -> go.Figure:
    y_range = y_range[0] - LINE * most_lines(captions) / _UNIT, y_range[1]
    return figure(
        traces,
        round(_UNIT * (y_range[1] - y_range[0])),
        key,
        annotations=notes,
        hovermode=False,
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        xaxis={"visible": False, "range": [-1.02, 1.02]},
        yaxis={"visible": False, "range": y_range},
    )
