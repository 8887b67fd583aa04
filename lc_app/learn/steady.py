"""Charts whose axes stay put while a lesson's controls change the data."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from lc_app.report import sections
from lc_app.widgets.common import captioned
from lc_core import Analysis

Span = tuple[float, float]
_SCORES, _RESIDUALS = (-3.6, 6.0), (-4.0, 5.5)  # standard deviations; room for all but the odd far point
_HIGHEST_DENSITY = 1.5


def held(build: Callable[[], go.Figure], x: Span | None = None, y: Span | None = None) -> Callable[[], go.Figure]:
    """An axis without a span keeps its own."""
    return lambda: build().update_xaxes({"range": x} if x else {}).update_yaxes({"range": y} if y else {})


def show(content: sections.Chart, analysis: Analysis, x: Span | None = None, y: Span | None = None) -> None:
    captioned(replace(content, build=held(content.build, x, y)), "learn", analysis)


def residuals(analysis: Analysis) -> None:
    show(sections.residuals(analysis), analysis, _SCORES, _RESIDUALS)


def shapes(analysis: Analysis) -> None:
    content = sections.shapes(analysis)

    def as_densities() -> go.Figure:
        """A floor narrows the bins, which would lower the same line."""
        figure = content.build()
        for bars, line in zip(figure.data[::2], figure.data[1::2], strict=True):
            width = np.median(np.diff(bars.x))
            bars.update(y=bars.y / width, customdata=bars.y, hovertemplate="%{customdata:.0%}<extra></extra>")
            line.update(y=line.y / width)
        return figure

    show(replace(content, build=as_densities), analysis, y=(0, _HIGHEST_DENSITY))
