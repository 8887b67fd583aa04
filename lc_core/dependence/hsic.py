"""n × biased HSIC with Gaussian kernels, trace(KHLH)/n (Gretton et al. 2008). O(n) after sorting."""

import numpy as np

from lc_core.base import WIDTH, Floats, Ints, aligned_zeros, kernel, load, prefetch, spread, store, total
from lc_core.dependence.bandwidth import median_bandwidths
from lc_core.dependence.gaussian import REACH, STRIDE, aligned_start, feature_space, fill_features
from lc_core.dependence.pairs import Pairs

_RING = 32  # the first power of two above REACH
_AHEAD = 6  # rows; in large samples y's features lie far out in memory, in random order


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
    ring, and a finished line is squared and cleared.
    """
    rows = pairs.n_rows[pair]
    width = (y_cells[-1] & -WIDTH) + STRIDE
    ring = aligned_zeros(_RING * width)
    row_lines, row_columns = np.empty(rows, np.int64), np.empty(rows, np.int64)
    squares = spread(0.0)
    line, oldest = 0, 0
    for rank in range(rows + 1):
        row = np.uintp(pairs.order[pair, 0, min(rank, rows - 1)])
        x_level, y_level = pairs.level[pair, 0, row], pairs.level[pair, 1, row]
        while line < x_cells[x_level] + REACH * (rank == rows):
            while row_lines[oldest] + REACH <= line:
                oldest += 1
            # Sweep the whole line or only where its rows wrote, whichever is shorter.
            sparse = (rank - oldest) * STRIDE < width
            for stretch in range(oldest, rank if sparse else oldest + 1):
                start = (line & (_RING - 1)) * width + (row_columns[stretch] if sparse else 0)
                for at in range(start, start + (STRIDE if sparse else width), WIDTH):
                    squares += load(ring, at) * load(ring, at)
                    store(ring, at, spread(0.0))
            line += 1
        if rank == rows:
            break
        coming = pairs.level[pair, 1, np.uintp(pairs.order[pair, 0, min(rank + _AHEAD, rows - 1)])]
        for part in range(0, STRIDE + WIDTH, WIDTH):
            prefetch(y_features, coming * STRIDE + part)
        column, start = aligned_start(y_cells[y_level], y_level)
        row_lines[rank], row_columns[rank] = line, column
        weight = spread(pairs.weight[pair, row])
        first, second = weight * load(y_features, start), weight * load(y_features, start + WIDTH)
        third, fourth = (weight * load(y_features, start + 2 * WIDTH), weight * load(y_features, start + 3 * WIDTH))
        for step in range(REACH):
            x = spread(x_features[np.uintp(x_level * STRIDE + WIDTH + step)])
            at = ((line + step) & (_RING - 1)) * width + column
            store(ring, at, load(ring, at) + x * first)
            store(ring, at + WIDTH, load(ring, at + WIDTH) + x * second)
            store(ring, at + 2 * WIDTH, load(ring, at + 2 * WIDTH) + x * third)
            store(ring, at + 3 * WIDTH, load(ring, at + 3 * WIDTH) + x * fourth)
    return total(squares)
