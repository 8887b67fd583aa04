"""The log-likelihood of the answers, and its gradient. Linear in rows and in items.

A row is a mixture over kinds of respondent. A kind either answers in some *style*, or gives one fixed pattern. In a
style, the row's items of each construct give a likelihood over the grid, L and M; with the joint distribution W, the
row's likelihood is LᵀWM. Covariates slide L and M along the grid. Without them the rows come sorted, and a run of rows
with the same L shares the products with W, which take most of the time.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from lc_core.base import TILE, WIDTH, Floats, Ints, aligned_zeros, kernel, load, matrix_product, spread, store, total
from lc_core.item_model.curves import line_gradient
from lc_core.item_model.grid import REACH, Taps, spline

_BLOCK = 24  # rows; few enough to stay in the processor's cache
_ITEMS_BEFORE_RESCALING = 12  # whose product cannot underflow
_TINY = 1e-100  # keeps products clear of the slow subnormal numbers


class Rows(NamedTuple):
    """Distinct rows."""

    options: Ints  # (row, item): the answer's place in the tables of `item_curves`
    split: int  # the number of items of the first construct
    weights: Floats  # respondents
    pattern: Ints  # the fixed pattern that the row is, or −1
    beside: Floats  # the log-chance of those of its answers that are no part of that pattern
    covariates: Floats  # (row, column)

    def take(self, rows: Ints) -> Rows:
        return Rows(
            self.options[rows],
            self.split,
            self.weights[rows],
            self.pattern[rows],
            self.beside[rows],
            self.covariates[rows],
        )


class Mixture(NamedTuple):
    starts: Ints  # each item's first option in the tables, then their end
    chances: Floats  # (style, option, cell)
    densities: Floats
    shares: Floats  # of the styles, then of the patterns


class Gradients(NamedTuple):
    """The first axis is the row, or has one entry for the weighted sum of all rows."""

    lines: Floats  # (…, style, line)
    kinds: Floats  # (…, kind): on the log of its share, which is its expected number of respondents
    joint: Floats  # (…, cell, cell)
    shifts: Floats  # (construct, row) in either case


@kernel
def _aligned(first: int, second: int, third: int) -> Floats:
    return aligned_zeros(first * second * third).reshape((first, second, third))


@kernel
def _runs(rows: Rows, block: Ints, leaders: Ints, owners: Ints) -> int:
    """Count the runs of rows with the same L. Each run gets its first row as a leader, and each row its run."""
    count, slides = 0, rows.covariates.shape[1] > 0
    for at, row in enumerate(block):
        differences = int(slides or at == 0)
        for item in range(rows.split if at else 0):
            differences |= rows.options[row, item] ^ rows.options[row - 1, item]
        leaders[count] = row
        count += differences != 0
        owners[at] = count - 1
    return count


@kernel
def _multiply(rows: Rows, side: int, chosen: Ints, chances: Floats, products: Floats, logs: Floats) -> None:
    """products[row and style] = the product of its options' curves, rescaled; `logs` gets the scale."""
    (styles, options, size), places = chances.shape, rows.options
    begin, end = (rows.split, places.shape[1]) if side else (0, rows.split)
    logs[:] = 0.0
    for low in range(begin, end, _ITEMS_BEFORE_RESCALING):
        high = min(low + _ITEMS_BEFORE_RESCALING, end)
        for at in range(len(chosen)):
            row, start, factor = np.uintp(chosen[at]), at * styles * size, 1.0
            if low > begin:
                held = spread(0.0)
                for cell in range(0, styles * size, WIDTH):
                    held += load(products, start + cell)
                factor = 1 / total(held)
                logs[at] -= math.log(factor)
            for style in range(styles):
                for cell in range(0, size, 2 * WIDTH):
                    out, table = start + style * size + cell, style * options * size + cell
                    left = right = spread(1.0)
                    if low > begin:
                        left = load(products, out) * spread(factor) + spread(_TINY)
                        right = load(products, out + WIDTH) * spread(factor) + spread(_TINY)
                    for item in range(low, high):
                        place = table + places[row, np.uintp(item)] * size
                        left, right = left * load(chances, place), right * load(chances, place + WIDTH)
                    store(products, out, left)
                    store(products, out + WIDTH, right)


@kernel
def _count(rows: Rows, side: int, chosen: Ints, products: Floats, pulls: Floats, counts: Floats) -> None:
    """Add each row's posterior over the cells, which is products × pulls, to the options that it chose."""
    (styles, options, size), places = counts.shape, rows.options
    begin, end = (rows.split, places.shape[1]) if side else (0, rows.split)
    for style in range(styles):
        for at in range(len(chosen)):
            row, start = np.uintp(chosen[at]), (at * styles + style) * size
            for cell in range(0, size, 2 * WIDTH):
                left = load(products, start + cell) * load(pulls, start + cell)
                right = load(products, start + cell + WIDTH) * load(pulls, start + cell + WIDTH)
                for item in range(begin, end):
                    place = (style * options + places[row, np.uintp(item)]) * size + cell
                    store(counts, place, load(counts, place) + left)
                    store(counts, place + WIDTH, load(counts, place + WIDTH) + right)


@kernel
def _slide(curves: Floats, shifts: Floats, styles: int, out: Floats, pulls: Floats, on_shifts: Floats) -> None:
    """out[…, cell] = the curve at cell + its row's shift.

    Given gradients `pulls` on that, `out` gets those on the curves instead, and `on_shifts` those on the shifts.
    """
    size = curves.shape[2]
    per_unit, padded = size / (2 * REACH), np.zeros(3 * size + 2)
    for side in range(2):
        for at in range(shifts.shape[1] * styles):
            cells = shifts[side, at // styles] * per_unit
            offset, taps, slopes = spline((min(cells, size) if cells > -size else -1.0 * size) + size + 1)
            own, first = curves[side, at], (side * curves.shape[1] + at) * size
            padded[: size + 1], padded[2 * size + 1 :] = own[0], own[-1]
            for cell in range(0, size, WIDTH):
                store(padded, size + 1 + cell, load(own, cell))
            if not len(pulls):
                for cell in range(0, size, WIDTH):
                    store(out, first + cell, _blend(padded, offset + cell, taps))
                continue
            on_shift = spread(0.0)
            for cell in range(0, size, WIDTH):
                on_shift += load(pulls, first + cell) * _blend(padded, offset + cell, slopes)
            on_shifts[side, at // styles] += total(on_shift) * per_unit
            padded[:] = 0.0
            for tap in range(3):
                for cell in range(0, size, WIDTH):
                    place = offset + tap + cell
                    store(padded, place, load(padded, place) + spread(taps[tap]) * load(pulls, first + cell))
            for cell in range(0, size, WIDTH):
                store(out, first + cell, load(padded, size + 1 + cell))
            for cell in range(offset, size + 1):
                out[side, at, 0] += padded[cell]
            for cell in range(2 * size + 1, offset + size + 2):
                out[side, at, size - 1] += padded[cell]


@kernel
def _blend(values: Floats, start: int, taps: Taps) -> Any:
    blended = spread(taps[0]) * load(values, start) + spread(taps[1]) * load(values, start + 1)
    return blended + spread(taps[2]) * load(values, start + 2)


@kernel
def _mix(
    rows: Rows, block: Ints, owners: Ints, first: Floats, second: Floats, mixture: Mixture, logs: Floats, kinds: Floats
) -> Floats:
    """From LᵀW and M, finish these rows' `logs` and add their posteriors to `kinds`. Returns the gradient on LᵀWM."""
    (styles, _, size), shares = mixture.chances.shape, mixture.shares
    factors = np.empty((len(block), styles))
    for at, row in enumerate(block):
        answered = _TINY**2
        for style in range(styles):
            run, own, summed = (owners[at] * styles + style) * size, (at * styles + style) * size, spread(0.0)
            for cell in range(0, size, WIDTH):
                summed += load(first, run + cell) * load(second, own + cell)
            factors[at, style] = shares[style] * total(summed)
            answered += factors[at, style]
        weight, pattern = rows.weights[row], rows.pattern[row]
        logs[row] += math.log(answered)
        if pattern >= 0:
            as_pattern = math.log(shares[styles + pattern]) + rows.beside[row]
            with_pattern = np.logaddexp(logs[row], as_pattern)
            kinds[styles + pattern] += weight * math.exp(as_pattern - with_pattern)
            weight, logs[row] = weight * math.exp(logs[row] - with_pattern), with_pattern
        for style in range(styles):
            kinds[style] += weight / answered * factors[at, style]
            factors[at, style] = weight / answered * shares[style]
    return factors


@kernel
def _pull(factors: Floats, owners: Ints, first: Floats, second: Floats, on_first: Floats, on_second: Floats) -> None:
    """From the gradients on each row's LᵀWM to those on each run's LᵀW and on each row's M."""
    (count, styles), size = factors.shape, first.shape[1]
    on_first[:] = 0.0
    for at in range(count):
        for style in range(styles):
            run, own = (owners[at] * styles + style) * size, (at * styles + style) * size
            factor = spread(factors[at, style])
            for cell in range(0, size, WIDTH):
                store(on_first, run + cell, load(on_first, run + cell) + factor * load(second, own + cell))
                store(on_second, own + cell, factor * load(first, run + cell))


@kernel
def _sweep(rows: Rows, mixture: Mixture, joint: Floats, shifts: Floats, out: Gradients, at: int) -> Floats:
    (styles, options, size), n = mixture.chances.shape, len(rows.weights)
    height, slides = -(-min(_BLOCK, n) * styles // TILE) * TILE, rows.covariates.shape[1] > 0
    logs, transposed, counts = np.empty(n), joint.T.copy(), _aligned(styles, options, size)
    products, pulls, joined = _aligned(2, height, size), _aligned(2, height, size), _aligned(2, height, size)
    curves = _aligned(2, height, size) if slides else products
    leaders, owners, scales = np.empty(_BLOCK, np.int64), np.empty(_BLOCK, np.int64), np.empty((2, _BLOCK))
    for first in range(0, n, _BLOCK):
        end = min(first + _BLOCK, n)
        block, own_shifts, on_shifts = np.arange(first, end), shifts[:, first:end], out.shifts[:, first:end]
        chosen = leaders[: _runs(rows, block, leaders, owners)], block
        for side in range(2):
            _multiply(rows, side, chosen[side], mixture.chances, products[side], scales[side])
        for place, row in enumerate(block):
            logs[row] = scales[0, owners[place]] + scales[1, place]
        if slides:
            _slide(products, own_shifts, styles, curves, pulls[:0], on_shifts)
        used = -(-len(chosen[0]) * styles // TILE) * TILE
        left, through, on_through = curves[0, :used], joined[0, :used], joined[1, :used]
        matrix_product(left, joint, through, False)
        factors = _mix(rows, block, owners, through, curves[1], mixture, logs, out.kinds[at])
        _pull(factors, owners, through, curves[1], on_through, pulls[1])
        matrix_product(on_through, transposed, pulls[0, :used], False)
        matrix_product(left.T, on_through, out.joint[at], True)
        if slides:
            _slide(products, own_shifts, styles, curves, pulls, on_shifts)
        for side in range(2):
            _count(rows, side, chosen[side], products[side], (curves if slides else pulls)[side], counts)
    line_gradient(mixture.starts, mixture.chances, mixture.densities, counts, out.lines[at])
    return logs


@kernel
def _sweep_each(rows: Rows, mixture: Mixture, joint: Floats, shifts: Floats, out: Gradients) -> Floats:
    logs = np.empty(len(rows.weights))
    for row in range(len(logs)):
        at = slice(row, row + 1)
        one = Rows(rows.options[at], rows.split, np.ones(1), rows.pattern[at], rows.beside[at], rows.covariates[at])
        own = Gradients(out.lines, out.kinds, out.joint, np.zeros((2, 1)))
        logs[row] = _sweep(one, mixture, joint, shifts[:, at].copy(), own, row)[0]
        out.shifts[0, row], out.shifts[1, row] = own.shifts[0, 0], own.shifts[1, 0]
    return logs


def sweep(
    rows: Rows, mixture: Mixture, joint: Floats, shifts: Floats, by_row: bool = False
) -> tuple[Floats, Gradients]:
    """Each row's log-likelihood, and the gradients of their weighted sum, or of one respondent of each row."""
    count, (styles, options, size) = len(rows.weights) if by_row else 1, mixture.chances.shape
    shapes = (styles, options - 1), mixture.shares.shape, (size, size)
    out = Gradients(*(np.zeros((count, *each)) for each in shapes), np.zeros(shifts.shape))  # type: ignore[call-arg]
    return _sweep_each(rows, mixture, joint, shifts, out) if by_row else _sweep(
        rows, mixture, joint, shifts, out, 0
    ), out
