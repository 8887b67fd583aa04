"""Distance correlation (Székely, Rizzo & Bakirov 2007): the V-statistic, not squared. O(n log n).

With a = |xᵢ − xⱼ|, b = |yᵢ − yⱼ| and row sums aᵢ, bᵢ,  n²·dCov² = Σab − (2/n)·Σaᵢbᵢ + Σaᵢ·Σbᵢ/n².
The first two terms depend on how x and y are paired, and are called the cross term here. Taking rows in
order of x,  Σab = Σᵢ xᵢ·(8·lowerᵢ − 4·earlierᵢ − 2·bᵢ),  where earlierᵢ sums yᵢ − yⱼ over the earlier rows
and lowerᵢ over those of them with a lower y. A binary tree over the ranks of y gives lowerᵢ.
"""

import numpy as np

from lc_core.base import Floats, kernel
from lc_core.dependence.pairs import Pairs


def dcor(pairs: Pairs, rng: np.random.Generator) -> Floats:
    return distance_terms(pairs)[0]


@kernel
def tree_depth(leaves: int) -> int:
    depth = 1
    while 1 << depth < leaves:
        depth += 1
    return depth


@kernel
def distance_terms(pairs: Pairs) -> tuple[Floats, Floats, Floats, Floats]:
    """Each pair's distance correlation, its cross term, the row sum at each level, and n²·dCov²."""
    count = len(pairs.n_rows)
    correlation, cross, row_sums = np.empty(count), np.empty(count), np.empty_like(pairs.mass)
    covariance = np.empty(count)
    for pair in range(count):
        totals, variances = 1.0, 1.0
        n = pairs.weight[pair, : pairs.n_rows[pair]].sum()
        for side in range(2):
            mass = pairs.mass[pair, side, : pairs.n_levels[pair, side]]
            total, variance = _margin(pairs.values[pair, side], mass, n, row_sums[pair, side])
            totals *= total
            variances *= variance
        cross[pair] = _cross_term(pairs, pair, n, row_sums[pair, 0], row_sums[pair, 1])
        covariance[pair] = max(cross[pair] + totals / n**2, 0.0)
        correlation[pair] = np.sqrt(covariance[pair] / np.sqrt(variances))
    return correlation, cross, row_sums, covariance


@kernel
def _margin(values: Floats, mass: Floats, n: float, row_sums: Floats) -> tuple[float, float]:
    """Fill in the row sums; return their total and n²·dVar²."""
    first, second = 0.0, 0.0
    for level in range(len(mass)):
        first += mass[level] * values[level]
        second += mass[level] * values[level] ** 2
    mass_below, sum_below, total, squares = 0.0, 0.0, 0.0, 0.0
    for level in range(len(mass)):
        row_sums[level] = row_sum = values[level] * (2 * mass_below - n) + first - 2 * sum_below
        mass_below += mass[level]
        sum_below += mass[level] * values[level]
        total += mass[level] * row_sum
        squares += mass[level] * row_sum**2
    return total, 2 * (n * second - first**2) - 2 * squares / n + (total / n) ** 2


@kernel
def _cross_term(pairs: Pairs, pair: int, n: float, x_sums: Floats, y_sums: Floats) -> float:
    depth = tree_depth(pairs.n_levels[pair, 1])
    tree = np.zeros((2 << depth, 2))
    earlier_mass, earlier_sum, cross = 0.0, 0.0, 0.0
    for rank in range(pairs.n_rows[pair]):
        row = np.uintp(pairs.order[pair, 0, rank])
        x_level, y_level = pairs.level[pair, 0, row], pairs.level[pair, 1, row]
        x, y, weight = pairs.values[pair, 0, x_level], pairs.values[pair, 1, y_level], pairs.weight[pair, row]
        lower_mass, lower_sum = 0.0, 0.0
        node = y_level + (1 << depth)
        # Always the full height: a Fenwick tree does half the steps but mispredicts their number.
        for _ in range(depth):
            # A left child looks at node 0, which stays empty.
            left, own = np.uintp((node - 1) & -(node & 1)), np.uintp(node)
            lower_mass += tree[left, 0]
            lower_sum += tree[left, 1]
            tree[own, 0] += weight
            tree[own, 1] += weight * y
            node >>= 1
        lower, earlier = y * lower_mass - lower_sum, y * earlier_mass - earlier_sum
        cross += weight * (x * (8 * lower - 4 * earlier) - 2 * y_sums[y_level] * (x + x_sums[x_level] / n))
        earlier_mass += weight
        earlier_sum += weight * y
    return cross
