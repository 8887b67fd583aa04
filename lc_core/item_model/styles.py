"""Extreme responding (after Jin & Wang 2014): some people draw an item's thresholds together, and others spread them.

A style s is normal, and is held at Gauss–Hermite nodes. It turns a threshold t into p + (t − p)·eˢ. The pivot p lies
between the item's mean threshold, which is the middle of its scale, and 0, which is the average respondent.
"""

import math

import numpy as np

from lc_core.base import Floats, Ints, kernel

NODES, SHARES = np.sqrt(3) * np.array([0.0, -1.0, 1.0]), np.array([4, 1, 1]) / 6
_PIVOTS, _BEYOND = (-0.5, 1.5), 0.5


def on_the_scale(style: Floats) -> tuple[Floats, Floats]:
    """With its pivot held near the answers, and the slopes of that.

    A stretch around a distant pivot would shift all items alike, and so pass for a second dimension.
    """
    inside = min(max(style[1], _PIVOTS[0]), _PIVOTS[1])
    excess = math.tanh((style[1] - inside) / _BEYOND)
    return np.array([style[0], inside + _BEYOND * excess]), np.array([1, 1 - excess**2])


@kernel
def styled_lines(lines: Floats, starts: Ints, styled: Ints, nodes: Floats, style: Floats) -> Floats:
    """(style, line). `style` is the deviation of s, and the pivot's share of the way to 0."""
    found = np.empty((len(nodes), len(lines)))
    for kind, node in enumerate(nodes):
        stretch = math.exp(node * style[0])
        for line in range(len(lines)):
            found[kind, line] = lines[line]
        for item in styled:
            pivot = (1 - style[1]) * lines[starts[item] + 1 : starts[item + 1]].mean()
            for line in range(starts[item] + 1, starts[item + 1]):
                found[kind, line] = pivot + (lines[line] - pivot) * stretch
    return found


@kernel
def style_gradients(
    lines: Floats, starts: Ints, styled: Ints, nodes: Floats, style: Floats, on_styled: Floats
) -> tuple[Floats, Floats]:
    """From gradients on (any, style, line) to those on (any, line) and on (any, `style`)."""
    on_lines, on_style = np.zeros((len(on_styled), len(lines))), np.zeros((len(on_styled), len(style)))
    for row in range(len(on_styled)):
        for kind, node in enumerate(nodes):
            pulls, stretch = on_styled[row, kind], math.exp(node * style[0])
            for line in range(len(lines)):
                on_lines[row, line] += pulls[line]
            for item in styled:
                first, end = starts[item] + 1, starts[item + 1]
                middle, on_pivot = lines[first:end].mean(), (1 - stretch) * pulls[first:end].sum()
                on_style[row, 1] -= on_pivot * middle
                for line in range(first, end):
                    on_lines[row, line] += (stretch - 1) * pulls[line] + (1 - style[1]) * on_pivot / (end - first)
                    on_style[row, 0] += pulls[line] * (lines[line] - (1 - style[1]) * middle) * stretch * node
    return on_lines, on_style
