"""Graded probit items (Samejima 1969): P(answer ≥ k) = Φ(slope × construct − threshold k).

An item with K options has K rows in every table here, and K `lines` in the same places: its slope, then its
thresholds. Its K parameters are the slope, the first threshold, and the logarithms of the steps to the others.
"""

import math

import numpy as np

from lc_core.base import Floats, Ints, aligned_zeros, kernel, summing_kernel
from lc_core.item_model.grid import grid_points

_LEAST_CHANCE = 1e-10  # of any answer; it also covers the rounding in a difference of two Φs


@kernel
def item_lines(parameters: Floats, starts: Ints) -> Floats:
    lines = parameters.copy()
    for item in range(len(starts) - 1):
        for option in range(starts[item] + 2, starts[item + 1]):
            lines[option] = lines[option - 1] + math.exp(parameters[option])
    return lines


@kernel
def parameter_gradients(parameters: Floats, starts: Ints, on_lines: Floats) -> Floats:
    """From (any, line) to (any, parameter)."""
    found = on_lines.copy()
    for row in range(len(found)):
        for item in range(len(starts) - 1):
            for option in range(starts[item + 1] - 1, starts[item] + 1, -1):
                found[row, option - 1] += found[row, option]
                found[row, option] *= math.exp(parameters[option])
    return found


@kernel
def item_curves(lines: Floats, starts: Ints, size: int) -> tuple[Floats, Floats]:
    """(style, option, cell): its probability, and the density at its lower threshold. The last option is a gap."""
    points, table = grid_points(size), (len(lines), starts[-1] + 1, size)
    chances, densities = aligned_zeros(table[0] * table[1] * size).reshape(table), np.zeros(table)
    for style in range(len(lines)):
        for item in range(len(starts)):
            first = starts[item]
            for cell in range(size):
                chances[style, first, cell] = 1 + _LEAST_CHANCE
            for option in range(first + 1, starts[min(item + 1, len(starts) - 1)]):
                for cell in range(size):
                    above = lines[style, first] * points[cell] - lines[style, option]
                    at_least = math.erfc(-above / math.sqrt(2)) / 2
                    chances[style, option - 1, cell] -= at_least
                    chances[style, option, cell] = at_least + _LEAST_CHANCE
                    densities[style, option, cell] = math.exp(-above * above / 2) / math.sqrt(2 * math.pi)
    return chances, densities


@summing_kernel
def line_gradient(starts: Ints, chances: Floats, densities: Floats, counts: Floats, out: Floats) -> None:
    """Add to (style, line) the gradient that follows from the expected respondents in each style, option and cell."""
    points = grid_points(chances.shape[2])
    for style in range(len(chances)):
        for item in range(len(starts) - 1):
            for option in range(starts[item] + 1, starts[item + 1]):
                on_slope = on_threshold = 0.0
                for cell in range(len(points)):
                    upper = counts[style, option, cell] / chances[style, option, cell]
                    lower = counts[style, option - 1, cell] / chances[style, option - 1, cell]
                    pull = densities[style, option, cell] * (upper - lower)
                    on_slope += pull * points[cell]
                    on_threshold -= pull
                out[style, starts[item]] += on_slope
                out[style, option] += on_threshold
