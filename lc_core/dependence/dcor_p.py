"""Permutation p-value of distance correlation. O(R·n log n).

A permutation pairs the i-th lowest x with the π(i)-th lowest y, so the order of the sums (see dcor.py) depends
on π alone. Sixteen resamples therefore share a permutation, one in each vector lane. Each p-value is an
ordinary permutation p-value, and the two directions of one resample never share permutations.
"""

import numpy as np

from lc_core.base import WIDTH, Floats, Ints, aligned_zeros, kernel, load, prefetch, spread, store
from lc_core.dependence.dcor import distance_terms, tree_depth
from lc_core.dependence.pairs import Pairs

PERMUTATIONS_WITHIN_LC = 300
SHARING = 2 * WIDTH  # resamples that use the same permutations
_BLOCK_BITS = 9  # so many ranks of y stay in the processor's cache
_AHEAD = 8  # rows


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
    partner, owner, by_block = np.arange(n), np.empty(n, np.int64), np.empty(n, np.int64)
    cross, counts, block = np.zeros(SHARING), np.zeros(len(reached)), aligned_zeros(2 * SHARING << _BLOCK_BITS)
    for _ in range(permutations):
        for rank in range(n):
            other = np.uintp(rank + int(rng.random() * (n - rank)))
            partner[other], partner[rank] = partner[rank], partner[other]
        filled = np.arange(0, n, 1 << _BLOCK_BITS)
        for rank in range(n):
            own = np.uintp(partner[rank] >> _BLOCK_BITS)
            owner[partner[rank]], by_block[filled[own]] = rank, partner[rank] & ((1 << _BLOCK_BITS) - 1)
            filled[own] += 1
        for group in range(len(table)):
            _terms_between_blocks(table[group], partner, cross[group * WIDTH :])
        for start in range(0, n, 1 << _BLOCK_BITS):
            _gather(table[0], table[-1], owner, start, block)
            _add_terms_within_block(block, by_block[start : start + (1 << _BLOCK_BITS)], cross)
        for position in range(len(reached)):
            counts[position] += cross[position] >= reached[position]
    return counts


@kernel
def _terms_between_blocks(table: Floats, partner: Ints, terms: Floats) -> None:
    """All of the cross term but the part of lowerᵢ that comes from the same block of y."""
    n, lanes = len(partner), table.shape[-1]
    depth = tree_depth(-(-n >> _BLOCK_BITS))
    sums, counts = aligned_zeros(WIDTH << depth), np.zeros(1 << depth)  # of each node's lower half
    earlier_sum, cross = spread(0.0), spread(0.0)
    for rank in range(n):
        ahead = 2 * lanes * (n + partner[min(rank + _AHEAD, n - 1)])
        prefetch(table, ahead)
        prefetch(table, ahead + lanes)
        x_at, y_at = 2 * lanes * rank, 2 * lanes * (n + partner[rank])
        x, y, lower = load(table, x_at), load(table, y_at), spread(0.0)
        node = (partner[rank] >> _BLOCK_BITS) + (1 << depth)
        for _ in range(depth if n >> _BLOCK_BITS else 0):
            is_high, node = node & 1, node >> 1
            below, count = load(sums, node * WIDTH), counts[np.uintp(node)]
            lower += spread(is_high) * (spread(count) * y - below)
            store(sums, node * WIDTH, below + spread(1 - is_high) * y)
            counts[np.uintp(node)] = count + (1 - is_high)
        row_terms = load(table, y_at + lanes) * (x + load(table, x_at + lanes) * spread(1 / n))
        cross += x * (spread(8.0) * lower - spread(4.0) * (y * spread(rank) - earlier_sum)) - spread(2.0) * row_terms
        earlier_sum += y
    store(terms, 0, cross)


@kernel
def _gather(first: Floats, second: Floats, owner: Ints, start: int, block: Floats) -> None:
    """For each rank of y in the block: its x and its y, for two groups of lanes."""
    n, stride = len(owner), 2 * first.shape[-1]
    for rank in range(start, min(start + (1 << _BLOCK_BITS), n)):
        ahead, at = stride * owner[min(rank + _AHEAD, n - 1)], 2 * SHARING * (rank - start)
        for table in (first, second):
            prefetch(table, ahead)
            store(block, at, load(table, stride * owner[rank]))
            store(block, at + WIDTH, load(table, stride * (n + rank)))
            at += SHARING


@kernel
def _add_terms_within_block(block: Floats, ranks: Ints, cross: Floats) -> None:
    """The `ranks` of y, in order of x, are split by their highest bit, each half by the next bit, and so on.

    Every pair of rows parts exactly once. Unlike a tree, this keeps the running sums in registers.
    """
    n, next_ranks = len(ranks), np.empty_like(ranks)
    first_total, second_total = spread(0.0), spread(0.0)
    for bit in range(tree_depth(n) - 1, -1, -1):
        for start in range(0, n, 2 << bit):
            lows, first_sum, second_sum = 0, spread(0.0), spread(0.0)
            for position in range(start, min(start + (2 << bit), n)):
                rank = ranks[np.uintp(position)]
                is_high, at = (rank >> bit) & 1, 2 * SHARING * rank
                high, low, count = spread(is_high), spread(1 - is_high), spread(lows)
                first_y, second_y = load(block, at + WIDTH), load(block, at + SHARING + WIDTH)
                first_total += high * load(block, at) * (count * first_y - first_sum)
                second_total += high * load(block, at + SHARING) * (count * second_y - second_sum)
                first_sum += low * first_y
                second_sum += low * second_y
                next_ranks[np.uintp(start + lows + is_high * (position - start + (1 << bit) - 2 * lows))] = rank
                lows += 1 - is_high
        ranks, next_ranks = next_ranks, ranks
    store(cross, 0, load(cross, 0) + spread(8.0) * first_total)
    store(cross, WIDTH, load(cross, WIDTH) + spread(8.0) * second_total)
