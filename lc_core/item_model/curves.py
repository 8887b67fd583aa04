"""Graded probit items (Samejima 1969): P(answer ≥ k) = Φ(slope × construct − threshold k).

An item with K options has K rows in every table here, and K parameters in the same places: its slope, its first
threshold, and the logarithms of the steps to the others.
"""

import math

import numpy as np

from lc_core.base import Floats, Ints, kernel, summing_kernel
from lc_core.item_model.grid import grid_points

_LEAST_CHANCE = 1e-10  # of any answer; it also covers the rounding in a difference of two Φs


@kernel
def item_curves(parameters: Floats, starts: Ints, size: int) -> tuple[Floats, Floats]:
    """(option, cell): its probability, and the density at its lower threshold. The last row is a missing answer."""
    points = grid_points(size)
    chances, densities = np.ones((starts[-1] + 1, size)), np.zeros((starts[-1] + 1, size))
    for item in range(len(starts) - 1):
        first, threshold = starts[item], 0.0
        for option in range(first + 1, starts[item + 1]):
            threshold = parameters[option] if option == first + 1 else threshold + math.exp(parameters[option])
            for cell in range(size):
                above = parameters[first] * points[cell] - threshold
                at_least = math.erfc(-above / math.sqrt(2)) / 2
                chances[option - 1, cell] -= at_least
                chances[option, cell] = at_least + _LEAST_CHANCE
                densities[option, cell] = math.exp(-above * above / 2) / math.sqrt(2 * math.pi)
        for cell in range(size):
            chances[first, cell] += _LEAST_CHANCE
    return chances, densities


@summing_kernel
def item_gradient(parameters: Floats, starts: Ints, chances: Floats, densities: Floats, counts: Floats) -> Floats:
    """Of the log-likelihood, from the expected number of respondents in each cell who chose each option."""
    points, gradient = grid_points(chances.shape[1]), np.zeros(starts[-1])
    for item in range(len(starts) - 1):
        first, on_slope, on_later_thresholds = starts[item], 0.0, 0.0
        for option in range(starts[item + 1] - 1, first, -1):
            for cell in range(len(points)):
                upper, lower = (
                    counts[option, cell] / chances[option, cell],
                    counts[option - 1, cell] / chances[option - 1, cell],
                )
                pull = densities[option, cell] * (upper - lower)
                on_slope += pull * points[cell]
                on_later_thresholds -= pull
            gradient[option] = on_later_thresholds * (1.0 if option == first + 1 else math.exp(parameters[option]))
        gradient[first] = on_slope
    return gradient
