"""Answers as ordered classes, and the correlations of the normal variables behind them (Olsson 1979)."""

import math

import numpy as np
from scipy.special import ndtri

from lc_core.base import Floats, Ints, kernel

OUTERMOST_CUT = 2.0  # as a normal score
_MOST_CLASSES = 11
_LARGEST_ANGLE, _SETTLED, _MOST_STEPS = math.asin(0.995), 1e-6, 30
_NODES, _NODE_WEIGHTS = np.polynomial.legendre.leggauss(12)


def ordered_classes(item: Floats, most: int) -> Floats:
    """0, 1, … in the order of the answers, and NaN for a gap."""
    is_given, options = ~np.isnan(item), np.full(len(item), np.nan)
    _, ranks, counts = np.unique(item[is_given], return_inverse=True, return_counts=True)
    if len(counts) > most:
        # Even steps of normal scores keep the tails apart. With an odd `most`, no cut falls on the median.
        scores = ndtri((counts.cumsum() - counts / 2) / counts.sum())
        classes = np.searchsorted(np.linspace(-OUTERMOST_CUT, OUTERMOST_CUT, most - 1), scores)
        ranks = np.unique(classes, return_inverse=True)[1][ranks]
    options[is_given] = ranks
    return options


def polychoric(items: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The correlations, and their standard errors were they 0. NaN for items that nobody answered together."""
    classes = np.array(
        [np.nan_to_num(ordered_classes(item, _MOST_CLASSES), nan=_MOST_CLASSES) for item in items], np.uint8
    )
    shares = np.array([np.bincount(item, weights, _MOST_CLASSES + 1)[:-1] for item in classes])
    shares /= shares.sum(axis=1, keepdims=True)
    sizes = (shares > 0).sum(axis=1)
    cuts = ndtri(np.c_[np.zeros(len(items)), shares.cumsum(axis=1)].clip(1e-15, 1 - 1e-15))
    correlations, together = _correlations(classes, weights, shares, cuts, sizes)
    # The share of a normal variable's variance that its classes keep.
    kept = np.sum(np.diff(np.exp(-(cuts**2) / 2)) ** 2 / (2 * np.pi) / shares.clip(1e-12), axis=1)
    return correlations, (together * np.outer(kept, kept)) ** -0.5


@kernel
def _correlations(classes: Ints, weights: Floats, shares: Floats, cuts: Floats, sizes: Ints) -> tuple[Floats, Floats]:
    """And the number of equal respondents that each pair's are worth."""
    found, together = np.eye(len(classes)), np.ones((len(classes), len(classes)))
    for first in range(len(classes)):
        for second in range(first):
            table, squares = np.zeros((_MOST_CLASSES + 1, _MOST_CLASSES + 1)), 0.0
            for row, weight in enumerate(weights):
                one, other = classes[first, row], classes[second, row]
                table[one, other] += weight
                squares += weight * weight * (max(one, other) < _MOST_CLASSES)
            rows, columns = sizes[first], sizes[second]
            worth = table[:rows, :columns].sum() ** 2 / squares if squares else np.nan
            best = _best_correlation(table[:rows, :columns], shares[first], shares[second], cuts[first], cuts[second])
            found[first, second] = found[second, first] = best if squares else np.nan
            together[first, second] = together[second, first] = worth
    return found, together


@kernel
def _best_correlation(table: Floats, row_shares: Floats, column_shares: Floats, rows: Floats, columns: Floats) -> float:
    """By scoring, on the correlation's arcsine. What it adds to the distribution is an integral over that angle."""
    height, width = table.shape
    added, slopes, angle = np.zeros((height + 1, width + 1)), np.zeros((height + 1, width + 1)), 0.0
    for _ in range(_MOST_STEPS):
        added[:] = 0.0
        for node in range(len(_NODES) + 1):
            sine = math.sin(angle * (_NODES[node] + 1) / 2 if node < len(_NODES) else angle)
            for i in range(1, height):
                for j in range(1, width):
                    square = rows[i] ** 2 + columns[j] ** 2 - 2 * rows[i] * columns[j] * sine
                    slopes[i, j] = math.exp(-square / (2 * (1 - sine * sine))) / (2 * math.pi)
                    added[i, j] += slopes[i, j] * angle * _NODE_WEIGHTS[node] / 2 if node < len(_NODES) else 0.0
        score = observed = expected = 0.0
        for i in range(height):
            for j in range(width):
                chance = row_shares[i] * column_shares[j] + added[i + 1, j + 1] - added[i + 1, j] - added[i, j + 1]
                chance = max(chance + added[i, j], 1e-12)
                slope = slopes[i + 1, j + 1] - slopes[i + 1, j] - slopes[i, j + 1] + slopes[i, j]
                score += table[i, j] * slope / chance
                observed += table[i, j] * (slope / chance) ** 2
                expected += slope * slope / chance
        # Either information alone can be far too small: with odd answers, or with empty cells.
        step = score / max(observed, expected * table.sum(), 1e-300)
        before, angle = angle, min(max(angle + min(max(step, -0.5), 0.5), -_LARGEST_ANGLE), _LARGEST_ANGLE)
        if abs(angle - before) < _SETTLED:
            break
    return math.sin(angle)
