"""Draw one of our single-panel Plotly figures with Matplotlib, for Word: no browser, and the data are prepared once."""

import html
import io
import re
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.transforms import Transform, blended_transform_factory
from plotly import graph_objects as go

WIDTH_INCHES = 6.5
_WIDTH, _DPI = 680, 300
_POINT = 72 * WIDTH_INCHES / _WIDTH  # one of Plotly's pixels
_FONT = 0.92 * _POINT  # Matplotlib's typeface runs wider
_INK = "#1F2630"
_AXIS_ROOM = 44
_DASHES = frozendict({None: "-", "solid": "-", "dash": (0, (5, 3)), "dot": (0, (1, 2))})
_SYMBOLS = frozendict({None: "o", "square": "s", "diamond": "D"})


def png(source: go.Figure) -> bytes:
    """Without the key to its letters, which belongs in the figure's note."""
    layout = source.layout
    room = layout.meta["room"] if layout.meta else 0
    height, margin, has_axis = layout.height - room, layout.margin, layout.xaxis.visible is not False
    figure = Figure((WIDTH_INCHES, WIDTH_INCHES * height / _WIDTH), facecolor="white")
    bottom, top = margin.b + (_AXIS_ROOM if has_axis else 0), margin.t - room
    axes = figure.add_axes(
        (margin.l / _WIDTH, bottom / height, 1 - (margin.l + margin.r) / _WIDTH, 1 - (bottom + top) / height)
    )
    for trace in source.data:
        (_bars if trace.type == "bar" else _scatter)(axes, trace)
    for shape in layout.shapes:
        axes.plot([shape.x0, shape.x1], [shape.y0, shape.y1], transform=_transform(axes, shape), **_line(shape.line))
    for annotation in layout.annotations:
        (_arrow if annotation.ax is not None else _text)(axes, annotation)
    _frame(axes, layout)
    content = io.BytesIO()
    figure.savefig(content, format="png", dpi=_DPI, bbox_inches="tight", pad_inches=0.03)
    return content.getvalue()


def _bars(axes: Axes, trace: Any) -> None:
    look = {"color": _colours(trace.marker.color), "edgecolor": _colours(trace.marker.line.color or "none")}
    if trace.orientation == "h":
        axes.barh(trace.y, trace.x, trace.width, **look)
    else:
        axes.bar(trace.x, trace.y, trace.width, **look)


def _scatter(axes: Axes, trace: Any) -> None:
    marker = trace.marker
    if trace.fill:
        axes.fill(trace.x, trace.y, color=_colours(trace.fillcolor), linewidth=0)
    elif "lines" in trace.mode:
        axes.plot(trace.x, trace.y, solid_capstyle="butt", **_line(trace.line))
    if "markers" in trace.mode:
        axes.scatter(
            trace.x,
            trace.y,
            (np.array(marker.size) * _POINT * (0.75 if marker.symbol == "diamond" else 1)) ** 2,
            marker=_SYMBOLS[marker.symbol],
            facecolors=_colours(marker.color or trace.line.color),
            edgecolors=_colours(marker.line.color or "none"),
            zorder=3,
        )
    if "text" in trace.mode:
        for x, y, text in zip(trace.x, trace.y, trace.text, strict=True):
            axes.text(x, y, text, ha="center", va="center", size=trace.textfont.size * _FONT, color=_INK)


def _text(axes: Axes, note: Any) -> None:
    axes.annotate(
        _plain(note.text),
        (note.x, note.y),
        ((note.xshift or 0) * _POINT, (note.yshift or 0) * _POINT),
        xycoords=_transform(axes, note),
        textcoords="offset points",
        ha=note.xanchor or "center",
        va=note.yanchor or "center",
        multialignment="center",
        size=note.font.size * _FONT,
        color=_INK,
        bbox=note.bgcolor
        and {"facecolor": _colours(note.bgcolor), "edgecolor": note.bordercolor, "pad": 2, "linewidth": 0.5},
        annotation_clip=False,
        parse_math=False,
        zorder=4,
    )


def _arrow(axes: Axes, note: Any) -> None:
    look = {
        "arrowstyle": "-|>" if note.arrowhead else "-",
        "color": _colours(note.arrowcolor),
        "linewidth": note.arrowwidth * _POINT,
        "shrinkA": note.startstandoff * _POINT,
        "shrinkB": note.standoff * _POINT,
        "joinstyle": "miter",
    }
    axes.annotate("", (note.x, note.y), (note.ax, note.ay), arrowprops=look)


def _frame(axes: Axes, layout: Any) -> None:
    axes.set(xlim=layout.xaxis.range, ylim=layout.yaxis.range)
    axes.spines[["top", "right"]].set_visible(False)
    if layout.yaxis.visible is False:
        axes.set_yticks([])
        axes.spines["left"].set_visible(False)
    axes.set_ylabel(_plain(layout.yaxis.title.text or ""), size=13 * _FONT, color=_INK, parse_math=False)
    if layout.xaxis.visible is False:
        axes.set_axis_off()
        return
    if layout.xaxis.tickvals is not None:
        ticks = zip(layout.xaxis.tickvals, layout.xaxis.ticktext, strict=True)
        axes.set_xticks(
            *zip(*(each for each in ticks if layout.xaxis.range[0] <= each[0] <= layout.xaxis.range[1]), strict=True)
        )
    axes.tick_params(labelsize=13 * _FONT, colors=_INK)
    axes.set_xlabel(_plain(layout.xaxis.title.text), size=13 * _FONT, color=_INK, parse_math=False)


def _transform(axes: Axes, item: Any) -> Transform:
    x, y = (
        axes.transAxes if ref and ref.endswith(("paper", "domain")) else axes.transData
        for ref in (item.xref, item.yref)
    )
    return blended_transform_factory(x, y)


def _line(line: Any) -> dict[str, Any]:
    return {"color": _colours(line.color), "linewidth": (line.width or 2) * _POINT, "linestyle": _DASHES[line.dash]}


def _colours(given: Any) -> Any:
    if not isinstance(given, str):
        return list(map(_colours, given))
    if given.startswith("rgba"):
        *channels, opacity = map(float, given[5:-1].split(","))
        return (*(channel / 255 for channel in channels), opacity)
    return to_rgba(given)


def _plain(text: str) -> str:
    return html.unescape(re.sub("<[^>]*>", "", text.replace("<br>", "\n")))
