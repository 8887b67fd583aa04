"""The log-likelihood of the answers, and its gradient. Linear in rows and in items.

A row's items of each construct give a likelihood over the grid, L and M; with the joint distribution W, the row's
likelihood is LᵀWM. Covariates slide L and M along the grid. Rows with one answer throughout can also come from a
class of straight-liners.
"""

import math
from typing import NamedTuple

import numpy as np

from lc_core.base import WIDTH, Floats, Ints, kernel, load, spread, store, total
from lc_core.item_model.curves import item_gradient
from lc_core.item_model.grid import REACH, spline

_BLOCK = 48  # rows; few enough that BLAS multiplies them on the calling thread
_ITEMS_BEFORE_RESCALING = 12  # whose product cannot underflow
_TINY = 1e-100  # keeps products clear of the slow subnormal numbers


class Rows(NamedTuple):
    """Distinct rows."""

    options: Ints  # (row, item): the answer's row in the tables of `item_curves`
    split: int  # the number of items of the first construct
    weights: Floats  # respondents
    liner: Ints  # the class of straight-liners that the row could come from, or −1
    covariates: Floats  # (row, column)


class Gradients(NamedTuple):
    counts: Floats  # (option, cell): expected respondents, for `item_gradient`
    joint: Floats
    liners: Floats  # on their shares
    shifts: Floats  # (construct, row)


@kernel
def _multiply_items(options: Ints, chances: Floats, out: Floats, start: int) -> float:
    """Write the product of these options' curves, rescaled, to `out` from `start`; return the log of the scale."""
    size, log_scale = chances.shape[1], 0.0
    for first in range(0, len(options), _ITEMS_BEFORE_RESCALING):
        factor, held = 1.0, spread(0.0)
        if first:
            for cell in range(0, size, WIDTH):
                held += load(out, start + cell)
            factor = 1 / total(held)
            log_scale -= math.log(factor)
        for cell in range(0, size, WIDTH):
            product = load(out, start + cell) * spread(factor) + spread(_TINY) if first else spread(1.0)
            for item in range(first, min(first + _ITEMS_BEFORE_RESCALING, len(options))):
                product = product * load(chances, options[item] * size + cell)
            store(out, start + cell, product)
    return log_scale


@kernel
def _slide(curve: Floats, shift: float, out: Floats, pull: Floats) -> float:
    """out[cell] = curve at cell + shift. With a gradient `pull` on that, `out` gets the one on the curve instead,
    and the one on the shift is returned."""
    size, on_shift = len(curve), 0.0
    cells = shift * size / (2 * REACH)
    offset, taps, slopes = spline(min(cells, size) if cells > -size else -1.0 * size)
    out[:] = 0.0
    for tap in range(3):
        for cell in range(size):
            source = np.uintp(min(max(cell + offset + tap, 0), size - 1))
            if len(pull):
                out[source] += taps[tap] * pull[cell]
                on_shift += slopes[tap] * pull[cell] * curve[source]
            else:
                out[cell] += taps[tap] * curve[source]
    return on_shift * size / (2 * REACH)


@kernel
def sweep(rows: Rows, chances: Floats, joint: Floats, liners: Floats, shifts: Floats) -> tuple[Floats, Gradients]:
    """Each row's log-likelihood, and the gradients of their weighted sum."""
    (n, items), size = rows.options.shape, len(joint)
    block, slides, ordinary = min(_BLOCK, n), rows.covariates.shape[1] > 0, 1 - liners.sum()
    found = Gradients(np.zeros(chances.shape), np.zeros(joint.shape), np.zeros(len(liners)), np.zeros((2, n)))
    logs, transposed, scratch, bounds = np.zeros(n), joint.T.copy(), np.empty(size), (0, rows.split, items)
    products, others, weighted = np.zeros((2, block, size)), np.zeros((2, block, size)), np.zeros((block, size))
    curves = np.zeros((2, block, size)) if slides else products
    for first in range(0, n, block):
        count = min(block, n - first)
        for side in range(2):
            for at in range(count):
                own = rows.options[first + at, bounds[side] : bounds[side + 1]]
                logs[first + at] += _multiply_items(own, chances, products, (side * block + at) * size)
                if slides:
                    _slide(products[side, at], shifts[side, first + at], curves[side, at], scratch[:0])
        np.dot(curves[1], transposed, others[0])
        np.dot(curves[0], joint, others[1])
        weighted[count:] = 0.0
        for at in range(count):
            row, summed = first + at, spread(0.0)
            for cell in range(at * size, (at + 1) * size, WIDTH):
                summed += load(curves, cell) * load(others, cell)
            from_model, weight, liner = max(total(summed), _TINY**2), rows.weights[row], rows.liner[row]
            logs[row] += math.log(ordinary * from_model)
            if liner >= 0:
                with_liners = np.logaddexp(logs[row], math.log(liners[liner]))
                found.liners[liner] += weight * math.exp(-with_liners)
                weight, logs[row] = weight * math.exp(logs[row] - with_liners), with_liners
            for each in range(len(liners)):
                found.liners[each] -= weight / ordinary
            share = spread(weight / from_model)
            for cell in range(at * size, (at + 1) * size, WIDTH):
                store(weighted, cell, share * load(curves, cell))
            for side in range(2):
                start = (side * block + at) * size
                if slides:
                    on_shift = _slide(products[side, at], shifts[side, row], scratch, others[side, at])
                    found.shifts[side, row] = on_shift * weight / from_model
                for cell in range(0, size, WIDTH):
                    other = load(scratch, cell) if slides else load(others, start + cell)
                    posterior = share * other * load(products, start + cell)
                    for item in range(bounds[side], bounds[side + 1]):
                        place = rows.options[row, item] * size + cell
                        store(found.counts, place, load(found.counts, place) + posterior)
        update = weighted.T @ curves[1]
        for cell in range(0, size * size, WIDTH):
            store(found.joint, cell, load(found.joint, cell) + load(update, cell))
    return logs, found


@kernel
def row_gradients(
    rows: Rows,
    items: Floats,
    starts: Ints,
    tables: tuple[Floats, Floats],
    joint: Floats,
    liners: Floats,
    shifts: Floats,
) -> tuple[Floats, Floats, Floats, Floats]:
    """For one respondent of each row, the gradient on the items, the joint distribution, the liners and the shifts."""
    n = len(rows.options)
    on_items, on_joint = np.empty((n, starts[-1])), np.empty((n, joint.size))
    on_liners, on_shifts = np.empty((n, len(liners))), np.empty((2, n))
    for row in range(n):
        at = slice(row, row + 1)
        one = Rows(rows.options[at], rows.split, np.ones(1), rows.liner[at], rows.covariates[at])
        found = sweep(one, tables[0], joint, liners, shifts[:, at].copy())[1]
        _copy(item_gradient(items, starts, tables[0], tables[1], found.counts), on_items[row])
        _copy(found.joint.ravel(), on_joint[row])
        _copy(found.liners, on_liners[row])
        on_shifts[0, row], on_shifts[1, row] = found.shifts[0, 0], found.shifts[1, 0]
    return on_items, on_joint, on_liners, on_shifts


@kernel
def _copy(source: Floats, target: Floats) -> None:
    """Numba takes seconds to compile target[:] = source."""
    for at in range(len(source)):
        target[at] = source[at]
