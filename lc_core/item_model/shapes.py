"""A variable of free shape: an increasing transform of a normal one, held at evenly spaced normal nodes."""

import math
from functools import cache

import numpy as np

from lc_core.base import Floats, kernel

_REACH = 4.0  # standard deviations on each side
_DEEP_VALLEY = 1 / 3  # as a share of the lower of the peaks beside it
_INNER = 2.05  # as a normal score: a peak holds at least 2% of respondents


@cache
def normal_nodes(count: int) -> tuple[Floats, Floats]:
    """The nodes, and their weights."""
    nodes = np.linspace(-_REACH, _REACH, count)
    weights = np.exp(-nodes * nodes / 2)
    return nodes, weights / weights.sum()


@kernel
def shape(parameters: Floats, nodes: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The standardised q with log q′ = skew·t + tails·t²/2, and its derivatives by (skew, tails)."""
    table = np.zeros((3, len(nodes)))  # q, then its two derivatives
    for node in range(1, len(nodes)):
        middle = (nodes[node] + nodes[node - 1]) / 2
        t = middle / math.sqrt(1 + (middle / _REACH) ** 2)
        step = math.exp(parameters[0] * t + parameters[1] * t * t / 2)
        for row, factor in enumerate((1.0, t, t * t / 2)):
            table[row, node] = table[row, node - 1] + step * factor
    means = table @ weights
    for row in range(3):
        for node in range(len(nodes)):
            table[row, node] -= means[row]
    products = table @ (table[0] * weights)
    for row in (2, 1, 0):
        for node in range(len(nodes)):
            along = table[0, node] * products[row] / products[0] if row else 0.0
            table[row, node] = (table[row, node] - along) / math.sqrt(products[0])
    return table[0], table[1:]


def shaped(normal: Floats, skew: float, tails: float) -> Floats:
    """Normal values, brought into that shape."""
    nodes, weights = normal_nodes(201)
    return np.interp(normal, nodes, shape(np.array([skew, tails], float), nodes, weights)[0])


def has_two_peaks(skew: float, tails: float) -> bool:
    """The density of a shape is the normal one over q′."""
    normal = np.linspace(-_INNER, _INNER, 81)
    t = normal / np.hypot(1, normal / _REACH)
    density = np.exp(-(normal**2) / 2 - skew * t - tails * t * t / 2)
    peaks = np.minimum(np.maximum.accumulate(density), np.maximum.accumulate(density[::-1])[::-1])
    return bool((density < _DEEP_VALLEY * peaks).any())
