"""Permutation p-value of distance correlation. O(R·n log n).

A permutation pairs the i-th lowest x with the π(i)-th lowest y, so the walk through the tree (see dcor.py)
depends on π alone. Eight resamples therefore share a walk, one in each vector lane. Each p-value is an
ordinary permutation p-value, and the two directions of one resample never share permutations.
"""

import numpy as np

from lc_core.dependence.dcor import distance_terms, tree_depth
from lc_core.dependence.lanes import WIDTH, aligned_zeros, load, spread, store
from lc_core.dependence.pairs import Pairs
from lc_core.numeric import Floats, Ints, kernel

PERMUTATIONS_WITHIN_LC = 300
_SHARING = 2 * WIDTH  # resamples that use the same permutations


def dcor_p(pairs: Pairs, rng: np.random.Generator) -> Floats:
    return (1 + count_as_large(pairs, rng, PERMUTATIONS_WITHIN_LC)) / (1 + PERMUTATIONS_WITHIN_LC)


def count_as_large(pairs: Pairs, rng: np.random.Generator, permutations: int) -> Floats:
    """How many permutations reach each pair's own distance correlation. Pairs come as forward, reverse."""
    correlation, cross, row_sums = distance_terms(pairs)
    n = round(pairs.weight[0, : pairs.n_rows[0]].sum())
    # The data, not the labels ξ and η, decide which direction goes first, so that a swap mirrors the result.
    turns = np.argsort(correlation.reshape(-1, 2), axis=1) + np.arange(0, len(cross), 2)[:, None]
    counts = np.empty(len(cross))
    for start in range(0, len(turns), _SHARING):
        for chosen in np.ascontiguousarray(turns[start : start + _SHARING].T):
            # Tied data repeat the observed value exactly, but for rounding.
            reached = cross[chosen] - 1e-11 * n**2
            counts[chosen] = _count(_expand(pairs, chosen, row_sums, n), reached, rng, permutations)
    return counts


@kernel
def _expand(pairs: Pairs, chosen: Ints, row_sums: Floats, n: int) -> Floats:
    """Sorted values and row sums, a row for each respondent: (group, variable, rank, value or sum, lane)."""
    groups = -(-len(chosen) // WIDTH)
    table = aligned_zeros(groups * 4 * n * WIDTH).reshape(groups, 2, n, 2, WIDTH)
    for position, pair in enumerate(chosen):
        group, lane = divmod(position, WIDTH)
        for side in range(2):
            levels = pairs.n_levels[pair, side]
            values, mass = pairs.values[pair, side], pairs.mass[pair, side]
            skew = 0.0
            for level in range(levels):
                skew += mass[level] * values[level] ** 3
            # Always skewed to the right, so that the sign of a score does not change the draw.
            sign, rank = (1, 0) if skew >= 0 else (-1, n - 1)
            for level in range(levels):
                for _ in range(int(mass[level])):
                    table[group, side, rank, 0, lane] = sign * values[level]
                    table[group, side, rank, 1, lane] = row_sums[pair, side, level]
                    rank += sign
    return table


@kernel
def _count(table: Floats, reached: Floats, rng: np.random.Generator, permutations: int) -> Floats:
    groups, _, n, _, _ = table.shape
    depth = tree_depth(n)
    partner, lower_counts, cross = np.arange(n), np.empty(n), np.empty(groups * WIDTH)
    count_tree, sum_tree = np.empty(2 << depth, np.int32), aligned_zeros((2 << depth) * WIDTH)
    counts = np.zeros(len(reached))
    for _ in range(permutations):
        count_tree[:] = 0
        for rank in range(n):
            other = np.uintp(rank + int(rng.random() * (n - rank)))
            drawn = partner[other]
            partner[other], partner[rank] = partner[rank], drawn
            node, lower = drawn + (1 << depth), 0
            for _ in range(depth):
                lower += count_tree[np.uintp((node - 1) & -(node & 1))]
                count_tree[np.uintp(node)] += 1
                node >>= 1
            lower_counts[rank] = lower
        for group in range(groups):
            _cross_terms(table[group], partner, lower_counts, sum_tree, depth, cross[group * WIDTH :])
        for position in range(len(reached)):
            counts[position] += cross[position] >= reached[position]
    return counts


@kernel
def _cross_terms(table: Floats, partner: Ints, lower_counts: Floats, tree: Floats, depth: int, result: Floats) -> None:
    n = len(partner)
    tree[:] = 0.0
    earlier_sum, cross = spread(0.0), spread(0.0)
    for rank in range(n):
        x_at, y_at = 2 * WIDTH * rank, 2 * WIDTH * (n + partner[rank])
        x, y = load(table, x_at), load(table, y_at)
        lower_sum = spread(0.0)
        node = partner[rank] + (1 << depth)
        for _ in range(depth):
            lower_sum += load(tree, ((node - 1) & -(node & 1)) * WIDTH)
            store(tree, node * WIDTH, load(tree, node * WIDTH) + y)
            node >>= 1
        lower, earlier = y * spread(lower_counts[rank]) - lower_sum, y * spread(rank) - earlier_sum
        row_terms = load(table, y_at + WIDTH) * (x + load(table, x_at + WIDTH) * spread(1 / n))
        cross += x * (spread(8.0) * lower - spread(4.0) * earlier) - spread(2.0) * row_terms
        earlier_sum += y
    store(result, 0, cross)
