"""Permutation p-value of distance correlation. O(R·n log n).

A permutation pairs the i-th lowest x with the π(i)-th lowest y, so the order of the sums (see dcor.py) depends
on π alone. Sixteen resamples therefore share a permutation, one in each vector lane. Each p-value is an
ordinary permutation p-value, and the two directions of one resample never share permutations.
"""

import numpy as np

from lc_core.base import WIDTH, Floats, Ints, aligned_zeros, kernel, load, spread, store
from lc_core.dependence.dcor import distance_terms, tree_depth
from lc_core.dependence.pairs import Pairs

PERMUTATIONS_WITHIN_LC = 300
SHARING = 2 * WIDTH  # resamples that use the same permutations


def dcor_p(pairs: Pairs, rng: np.random.Generator) -> Floats:
    return (1 + count_as_large(pairs, rng, PERMUTATIONS_WITHIN_LC)) / (1 + PERMUTATIONS_WITHIN_LC)


def count_as_large(pairs: Pairs, rng: np.random.Generator, permutations: int, discounts: Floats | float = 1) -> Floats:
    """How many permutations reach each pair's squared distance covariance over its discount.

    Pairs come as forward, reverse.
    """
    correlation, cross, row_sums, covariance = distance_terms(pairs)
    cross -= covariance * (1 - 1 / discounts)
    n = round(pairs.weight[0, : pairs.n_rows[0]].sum())
    # The data, not the labels ξ and η, decide which direction goes first, so that a swap mirrors the result.
    turns = np.argsort(correlation.reshape(-1, 2), axis=1) + np.arange(0, len(cross), 2)[:, None]
    counts = np.empty(len(cross))
    for start in range(0, len(turns), SHARING):
        for chosen in np.ascontiguousarray(turns[start : start + SHARING].T):
            # Tied data repeat the observed value exactly, but for rounding.
            reached = cross[chosen] - 1e-11 * n**2
            counts[chosen] = _count(_expand(pairs, chosen, row_sums, n), reached, rng, permutations)
    return counts


@kernel
def _expand(pairs: Pairs, chosen: Ints, row_sums: Floats, n: int) -> Floats:
    """Sorted values and row sums, a row for each respondent: (group, variable, rank, value or sum, lane).

    Fewer pairs than lanes are packed, so that a large sample stays in the cache. A load then runs on into the next
    rows, or into the spare numbers at the end, and those lanes are ignored.
    """
    groups, lanes = -(-len(chosen) // WIDTH), min(len(chosen), WIDTH)
    table = aligned_zeros(groups * 4 * n * lanes + WIDTH)[:-WIDTH].reshape(groups, 2, n, 2, lanes)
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
    n = table.shape[2]
    partner, cross, counts = np.arange(n), np.empty(SHARING), np.zeros(len(reached))
    for _ in range(permutations):
        for rank in range(n):
            other = np.uintp(rank + int(rng.random() * (n - rank)))
            partner[other], partner[rank] = partner[rank], partner[other]
        _lower_terms(table[0], table[-1], partner, cross)
        for group in range(len(table)):
            _finish_cross_terms(table[group], partner, cross[group * WIDTH :])
        for position in range(len(reached)):
            counts[position] += cross[position] >= reached[position]
    return counts


@kernel
def _lower_terms(first: Floats, second: Floats, partner: Ints, result: Floats) -> None:
    """Σ xᵢ·lowerᵢ for two groups of lanes.

    The rows, in order of x, are split by the highest bit of y's rank, each half by the next bit, and so on.
    Every pair of rows parts exactly once. Unlike a tree, this keeps the running sums in registers.
    """
    n, stride = len(partner), 2 * first.shape[-1]
    rows, next_rows = (np.arange(n) << 32) | partner, np.empty(n, np.int64)
    first_total, second_total = spread(0.0), spread(0.0)
    for bit in range(tree_depth(n) - 1, -1, -1):
        for start in range(0, n, 2 << bit):
            lows, first_sum, second_sum = 0, spread(0.0), spread(0.0)
            for position in range(start, min(start + (2 << bit), n)):
                row = rows[np.uintp(position)]
                is_high = (row >> bit) & 1
                x_at, y_at = stride * (row >> 32), stride * (n + (row & 0xFFFFFFFF))
                high, low, count = spread(is_high), spread(1 - is_high), spread(lows)
                first_y, second_y = load(first, y_at), load(second, y_at)
                first_total += high * load(first, x_at) * (count * first_y - first_sum)
                second_total += high * load(second, x_at) * (count * second_y - second_sum)
                first_sum += low * first_y
                second_sum += low * second_y
                next_rows[np.uintp(start + lows + is_high * (position - start + (1 << bit) - 2 * lows))] = row
                lows += 1 - is_high
        rows, next_rows = next_rows, rows
    store(result, 0, first_total)
    store(result, WIDTH, second_total)


@kernel
def _finish_cross_terms(table: Floats, partner: Ints, terms: Floats) -> None:
    n, lanes = len(partner), table.shape[-1]
    earlier_sum, cross = spread(0.0), spread(8.0) * load(terms, 0)
    for rank in range(n):
        x_at, y_at = 2 * lanes * rank, 2 * lanes * (n + partner[rank])
        x, y = load(table, x_at), load(table, y_at)
        row_terms = load(table, y_at + lanes) * (x + load(table, x_at + lanes) * spread(1 / n))
        cross = cross - (spread(4.0) * x * (y * spread(rank) - earlier_sum) + spread(2.0) * row_terms)
        earlier_sum += y
    store(terms, 0, cross)
