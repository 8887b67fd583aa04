"""Absolute rank correlation, with average ranks for ties. O(n) after sorting."""

import numpy as np

from lc_core.base import Floats, kernel
from lc_core.dependence.pairs import Pairs


def spearman(pairs: Pairs, rng: np.random.Generator) -> Floats:
    return _rank_correlations(pairs)


@kernel
def _rank_correlations(pairs: Pairs) -> Floats:
    result = np.empty(len(pairs.n_rows))
    ranks = np.empty(pairs.mass.shape[1:])
    for pair in range(len(result)):
        n = pairs.weight[pair, : pairs.n_rows[pair]].sum()
        spreads = 1.0
        for side in range(2):
            below, squares = 0.0, 0.0
            for level in range(pairs.n_levels[pair, side]):
                mass = pairs.mass[pair, side, level]
                ranks[side, level] = centred = below + (mass - n) / 2
                squares += mass * centred * centred
                below += mass
            spreads *= squares
        products = 0.0
        for row in range(pairs.n_rows[pair]):
            first, second = pairs.level[pair, 0, row], pairs.level[pair, 1, row]
            products += pairs.weight[pair, row] * ranks[0, first] * ranks[1, second]
        result[pair] = abs(products) / np.sqrt(spreads)
    return result
