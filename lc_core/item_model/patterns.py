"""The fixed patterns that straight-liners and their like give, whatever their place on the constructs."""

import numpy as np
from scipy.special import gammainc

from lc_core.base import Floats, Ints

_MOST_LINES, _MOST_REPEATED = 15, 20
_EXCESS, _CHANCE = 10, 0.001  # the first keeps a large sample's ordinary misfit from counting


def straight_lines(options: Floats, raw: Floats) -> Ints:
    """A class for each answer that rows give throughout, and −1 for other rows. Both tables are (item, respondent).

    The same answer is the same place on the scale, with the items keyed alike or as typed; or the same code.
    """
    lowest, highest = np.nanmin(raw, axis=1, keepdims=True), np.nanmax(raw, axis=1, keepdims=True)
    pattern = np.full(raw.shape[1], -1)
    for answers in (options / np.nanmax(options, axis=1, keepdims=True), raw, (raw - lowest) / (highest - lowest)):
        first = np.fmin.reduce(answers)
        is_line = (first == np.fmax.reduce(answers)) & (pattern < 0)
        kinds, classes = np.unique(first[is_line], return_inverse=True)
        if len(kinds) <= _MOST_LINES:
            pattern[is_line] = pattern.max() + 1 + classes
    return pattern


def with_repeated(pattern: Ints, options: Ints, weights: Floats, chances: Floats) -> Ints:
    """Add a class for any row of `options` that is given far more often than its `chances` allow.

    That finds a straight line whose reversed items were rescored, or that runs down two scales at different places.
    """
    _, same = np.unique(options.view(f"V{options.strides[0]}").ravel(), return_inverse=True)
    counts = np.bincount(same, weights * (pattern < 0))
    expected = weights.sum() * np.bincount(same, chances) / np.bincount(same)
    # The chance of so many repeats, where the first two could be a row that was entered twice.
    is_repeated = (counts > np.maximum(2, _EXCESS * expected)) & (gammainc(counts - 1, expected) < _CHANCE)
    found = np.flatnonzero(is_repeated)
    found = found[np.argsort(-counts[found], kind="stable")[:_MOST_REPEATED]]
    classes = np.full(len(counts), -1)
    classes[found] = pattern.max() + 1 + np.arange(len(found))
    return np.where(pattern < 0, classes[same], pattern)
