"""A batch of weighted two-variable samples, sorted once for every statistic."""

from typing import NamedTuple

import numpy as np

from lc_core.base import WIDTH, Floats, Ints, kernel

# Scores have about unit variance. Closer values differ by rounding alone: 1 + 3 against 2 + 2 in a mean score.
TIE_TOLERANCE = 1e-12
_WIDEST_RANGE = 1e150


class Pairs(NamedTuple):
    """Axis 0 is the pair and axis 1 the variable: predictor, then residual. A level is a distinct value."""

    weight: Floats  # (pair, row): how many respondents the row stands for
    n_rows: Ints  # (pair,): rows in use; the rest is padding
    order: Ints  # (pair, variable, rank): rows from low to high
    level: Ints  # (pair, variable, row): index into values
    values: Floats  # (pair, variable, level): ascending, then at least WIDTH infinities
    mass: Floats  # (pair, variable, level): respondents at that value
    n_levels: Ints  # (pair, variable)


def sort_pairs(variables: Floats, weight: Floats, n_rows: Ints) -> Pairs:
    """Sort `variables` (pair, 2, row), whose padding is +inf."""
    order = np.argsort(variables, axis=-1)
    return Pairs(weight, n_rows, order, *_merge_ties(variables, weight, n_rows, order))


def unweighted_pairs(variables: Floats) -> Pairs:
    count, _, rows = variables.shape
    return sort_pairs(np.ascontiguousarray(variables), np.ones((count, rows)), np.full(count, rows))


@kernel
def _merge_ties(variables: Floats, weight: Floats, n_rows: Ints, order: Ints) -> tuple[Ints, Floats, Floats, Ints]:
    count, _, rows = variables.shape
    level = np.empty((count, 2, rows), np.uint32)
    values = np.empty((count, 2, rows + WIDTH))
    mass = np.empty((count, 2, rows))
    n_levels = np.empty((count, 2), np.int64)
    for pair in range(count):
        for side in range(2):
            top, previous, held = -1, -np.inf, 0.0
            # A variable with a value that is not finite counts as constant, and so as undefined: the searches that
            # follow would never end on it. Such values sort to the ends, or NaN behind the padding.
            lowest, highest = order[pair, side, 0], order[pair, side, n_rows[pair] - 1]
            is_finite = variables[pair, side, highest] - variables[pair, side, lowest] < _WIDEST_RANGE
            for rank in range(0 if is_finite else n_rows[pair]):
                order[pair, side, rank] = rank
            for rank in range(n_rows[pair]):
                row = np.uintp(order[pair, side, rank])
                value = variables[pair, side, row] if is_finite else 0.0
                is_new = value - previous > TIE_TOLERANCE
                top += is_new
                held = weight[pair, row] + (0.0 if is_new else held)
                values[pair, side, np.uintp(top)] = previous = value
                mass[pair, side, np.uintp(top)] = held
                level[pair, side, row] = top
            n_levels[pair, side] = top + 1
            values[pair, side, top + 1 : top + 1 + WIDTH] = np.inf
    return level, values, mass, n_levels
