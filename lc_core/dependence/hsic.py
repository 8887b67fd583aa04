"""n × biased HSIC with Gaussian kernels, trace(KHLH)/n (Gretton et al. 2008). O(n) after sorting."""

from typing import Any

import numpy as np

from lc_core.base import WIDTH, Floats, Ints, aligned_zeros, kernel, load, prefetch, spread, store, total
from lc_core.dependence.bandwidth import median_bandwidths
from lc_core.dependence.gaussian import REACH, STRIDE, aligned_start, feature_space, fill_features
from lc_core.dependence.pairs import Pairs

_RING = 32  # the first power of two above REACH
_AHEAD = 4  # couples of rows; in large samples y's features lie far out in memory, in random order


def hsic(pairs: Pairs, rng: np.random.Generator) -> Floats:
    return hsic_terms(pairs, median_bandwidths(pairs))[0]


@kernel
def hsic_terms(pairs: Pairs, bandwidths: Floats) -> tuple[Floats, Floats, Floats]:
    """Each pair's HSIC and, for each of its kernel matrices, the mean and the mean squared row mean."""
    count = len(pairs.n_rows)
    result, means, row_squares = np.empty(count), np.zeros((count, 2)), np.zeros((count, 2))
    x_features, y_features = feature_space(pairs.mass.shape[2]), feature_space(pairs.mass.shape[2])
    for pair in range(count):
        x_mass, y_mass = (
            pairs.mass[pair, 0, : pairs.n_levels[pair, 0]],
            pairs.mass[pair, 1, : pairs.n_levels[pair, 1]],
        )
        x_cells, x_sums = fill_features(pairs.values[pair, 0], x_mass, bandwidths[pair, 0], x_features)
        y_cells, y_sums = fill_features(pairs.values[pair, 1], y_mass, bandwidths[pair, 1], y_features)
        n, row_products, x_total, y_total, x_squares, y_squares = 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
        for row in range(pairs.n_rows[pair]):
            weight = pairs.weight[pair, row]
            x_sum, y_sum = x_sums[pairs.level[pair, 0, row]], y_sums[pairs.level[pair, 1, row]]
            n += weight
            row_products += weight * x_sum * y_sum
            x_total, x_squares = x_total + weight * x_sum, x_squares + weight * x_sum**2
            y_total, y_squares = y_total + weight * y_sum, y_squares + weight * y_sum**2
        products = _kernel_products(pairs, pair, x_cells, x_features, y_cells, y_features)
        result[pair] = (products - 2 * row_products / n + x_total * y_total / n**2) / n
        means[pair, 0], means[pair, 1] = x_total / n**2, y_total / n**2
        row_squares[pair, 0], row_squares[pair, 1] = x_squares / n**3, y_squares / n**3
    return result, means, row_squares


@kernel
def _kernel_products(
    pairs: Pairs, pair: int, x_cells: Ints, x_features: Floats, y_cells: Ints, y_features: Floats
) -> float:
    """ΣKL: the squared norm of the features' cross-product.

    Rows arrive in order of x, so only REACH lines of the cross-product are open at a time. They live in a
    ring, and a finished line is squared and cleared. Writing to the ring is what takes the time, so a row waits for
    another that writes to the same place.
    """
    rows = pairs.n_rows[pair]
    width = (y_cells[-1] & -WIDTH) + STRIDE
    ring = aligned_zeros(_RING * width)
    row_lines, row_columns = np.empty(rows, np.int64), np.empty(rows, np.int64)
    # Of each rank: where its features start, and its weight. The last stands for no row.
    x_starts, y_starts, weights = np.zeros(rows + 1, np.int64), np.zeros(rows + 1, np.int64), np.zeros(rows + 1)
    for rank in range(rows):
        row = np.uintp(pairs.order[pair, 0, rank])
        x_level, y_level = pairs.level[pair, 0, row], pairs.level[pair, 1, row]
        row_lines[rank], x_starts[rank], weights[rank] = (
            x_cells[x_level],
            x_level * STRIDE + WIDTH,
            pairs.weight[pair, row],
        )
        row_columns[rank], y_starts[rank] = aligned_start(y_cells[y_level], y_level)
    waiting, couples = np.full(width // WIDTH, rows), np.empty((rows + 1, 2), np.int64)
    squares = spread(0.0)
    oldest = first_rank = 0
    while first_rank < rows:
        line, rank, count = row_lines[first_rank], first_rank, 0
        while rank < rows and row_lines[rank] == line:
            place = np.uintp(row_columns[rank] // WIDTH)
            is_new = waiting[place] == rows
            couples[count, 0], couples[count, 1] = rank, rows
            couples[np.uintp(count if is_new else waiting[place]), 1] = rows if is_new else rank
            waiting[place], count, rank = (count if is_new else rows), count + is_new, rank + 1
        for at in range(count):
            one, other, column = couples[at, 0], couples[at, 1], row_columns[couples[at, 0]]
            waiting[np.uintp(column // WIDTH)] = rows
            for coming in couples[min(at + _AHEAD, count - 1)]:
                for part in range(0, STRIDE + WIDTH, WIDTH):
                    prefetch(y_features, y_starts[coming] + part)
            x_one, x_other = x_starts[one], x_starts[other]
            for half in range(0, STRIDE, 2 * WIDTH):  # all of a row's features would not fit in the registers
                a1, a2 = _weighted(y_features, y_starts[one] + half, weights[one])
                b1, b2 = _weighted(y_features, y_starts[other] + half, weights[other])
                for step in range(REACH):
                    a, b = spread(x_features[np.uintp(x_one + step)]), spread(x_features[np.uintp(x_other + step)])
                    to = ((line + step) & (_RING - 1)) * width + column + half
                    store(ring, to, load(ring, to) + a * a1 + b * b1)
                    store(ring, to + WIDTH, load(ring, to + WIDTH) + a * a2 + b * b2)
        for finished in range(line, min(row_lines[rank], line + REACH) if rank < rows else line + REACH):
            while row_lines[oldest] + REACH <= finished:
                oldest += 1
            # Sweep the whole line or only where its rows wrote, whichever is shorter.
            sparse = (rank - oldest) * STRIDE < width
            for stretch in range(oldest, rank if sparse else oldest + 1):
                start = (finished & (_RING - 1)) * width + (row_columns[stretch] if sparse else 0)
                for to in range(start, start + (STRIDE if sparse else width), WIDTH):
                    squares += load(ring, to) * load(ring, to)
                    store(ring, to, spread(0.0))
        first_rank = rank
    return total(squares)


@kernel
def _weighted(features: Floats, start: int, weight: float) -> Any:
    lanes = spread(weight)
    return lanes * load(features, start), lanes * load(features, start + WIDTH)
