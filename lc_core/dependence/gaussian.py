"""The Gaussian kernel as a short dot product, so that no n × n matrix is needed.

exp(−(u − v)²/d²) is proportional to the integral over t of exp(−2(u − t)²/d²)·exp(−2(v − t)²/d²). On an even
grid of t the sum equals the integral to 10⁻¹⁰, and only 24 grid cells around each value matter. The cost
per value is the same however far floors or outliers stretch the range.
"""

from typing import Any

import numpy as np

from lc_core.base import WIDTH, Floats, Ints, aligned_zeros, kernel, load, spread, store, summing_kernel, total

REACH = 3 * WIDTH
# Zeros lie between one value's features and the next, so that they can be read shifted by up to 7 cells.
STRIDE = REACH + WIDTH
_STEP = 0.305  # in units of d; balances the error of the grid against that of cutting off at REACH
_DEGREE = 9


def _feature_polynomials() -> Floats:
    """Each of the 24 features as a polynomial in the value's offset from the middle of its cell."""
    offsets = np.polynomial.chebyshev.chebpts1(_DEGREE + 1) / 2
    distances = _STEP * (np.arange(REACH) - (REACH - 1) / 2 - offsets[:, None])
    features = np.sqrt(2 * _STEP / np.sqrt(np.pi)) * np.exp(-2 * distances**2)
    return np.polynomial.polynomial.polyfit(offsets, features, _DEGREE)[::-1].ravel()


_POLYNOMIALS = _feature_polynomials()


@kernel
def feature_space(levels: int) -> Floats:
    return aligned_zeros(levels * STRIDE + WIDTH)


@kernel
def _place_on_grid(values: Floats, levels: int, bandwidth: float) -> tuple[Ints, Floats]:
    """Each level's cell, and its offset from that cell's middle."""
    cells, offsets = np.empty(levels, np.int64), np.empty(levels)
    per_unit = 1 / (_STEP * bandwidth)
    origin, first_cell = values[0], 0
    for level in range(levels):
        if level and (values[level] - values[level - 1]) * per_unit > REACH:
            # The kernel is zero across a gap this wide, so the grid can skip it.
            origin, first_cell = values[level], cells[level - 1] + REACH
        position = (values[level] - origin) * per_unit
        cells[level], offsets[level] = first_cell + int(position), position - int(position) - 0.5
    return cells, offsets


@kernel
def _add_to(grid: Floats, cell: int, first: Any, second: Any, third: Any) -> None:
    store(grid, cell, load(grid, cell) + first)
    store(grid, cell + WIDTH, load(grid, cell + WIDTH) + second)
    store(grid, cell + 2 * WIDTH, load(grid, cell + 2 * WIDTH) + third)


@summing_kernel
def kernel_sum(values: Floats, mass: Floats, bandwidth: float) -> float:
    """The sum of the whole kernel matrix. It needs only each cell's sums of the powers of its offsets."""
    cells, offsets = _place_on_grid(values, len(mass), bandwidth)
    grid, sums = aligned_zeros(cells[-1] + STRIDE), np.zeros(_DEGREE + 1)
    for level in range(len(mass)):
        term = mass[level]
        for power in range(_DEGREE + 1):
            sums[power] += term
            term *= offsets[level]
        if level == len(mass) - 1 or cells[level + 1] != cells[level]:
            first = second = third = spread(0.0)
            for power in range(_DEGREE + 1):
                weight, start = spread(sums[power]), (_DEGREE - power) * REACH
                first, second = (
                    first + weight * load(_POLYNOMIALS, start),
                    second + weight * load(_POLYNOMIALS, start + WIDTH),
                )
                third += weight * load(_POLYNOMIALS, start + 2 * WIDTH)
                sums[power] = 0.0
            _add_to(grid, cells[level], first, second, third)
    squares = 0.0
    for cell in range(len(grid)):
        squares += grid[cell] * grid[cell]
    return squares


@kernel
def fill_features(values: Floats, mass: Floats, bandwidth: float, features: Floats) -> tuple[Ints, Floats]:
    """Write each level's features; return the grid cell where they start, and the kernel's row sums."""
    levels = len(mass)
    cells, offsets = _place_on_grid(values, levels, bandwidth)
    for level in range(levels):
        offset = spread(offsets[level])
        for part in range(0, REACH, WIDTH):
            feature = load(_POLYNOMIALS, part)
            for power in range(1, _DEGREE + 1):
                feature = feature * offset + load(_POLYNOMIALS, power * REACH + part)
            store(features, level * STRIDE + WIDTH + part, feature)

    grid = aligned_zeros(cells[-1] + STRIDE)
    first = second = third = spread(0.0)
    for level in range(levels):
        weight, start = spread(mass[level]), level * STRIDE + WIDTH
        first, second = first + weight * load(features, start), second + weight * load(features, start + WIDTH)
        third += weight * load(features, start + 2 * WIDTH)
        if level == levels - 1 or cells[level + 1] != cells[level]:
            _add_to(grid, cells[level], first, second, third)
            first = second = third = spread(0.0)
    row_sums = np.empty(levels)
    for level in range(levels):
        products = spread(0.0)
        for part in range(0, REACH, WIDTH):
            products += load(grid, cells[level] + part) * load(features, level * STRIDE + WIDTH + part)
        row_sums[level] = total(products)
    return cells, row_sums


@kernel
def aligned_start(cell: int, level: int) -> tuple[int, int]:
    """The multiple of 8 at or below a level's cell, and where to read its features to match."""
    shift = cell & (WIDTH - 1)
    return cell - shift, level * STRIDE + WIDTH - shift
