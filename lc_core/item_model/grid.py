"""The grid of construct values on which all probabilities are held, and the way onto it."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from lc_core.base import Floats, kernel

REACH = 4.8  # standard deviations on each side
SIZES = (32, 48, 64)  # multiples of the vector width
_PAD = 2  # cells beyond each end, which count as the end itself

Taps = tuple[float, float, float]


@cache
def _blur(size: int, passages: int) -> Floats:
    """(cell, cell): adds as much variance as so many passages through `spline`, a quarter of a squared cell each."""
    spilt = (np.eye(size, k=1) + np.eye(size, k=-1)) * passages / 8
    return spilt + np.diag(1 - spilt.sum(axis=1))


def sharpened(joint: Floats, passages: int) -> tuple[Floats, Callable[[Floats], Floats]]:
    """The distribution without the grid's blur, which would act as an own part of each construct; and the way back.

    joint² / blurred joint undoes it to the first order and, unlike a subtraction, stays positive.
    """
    blur = _blur(len(joint), passages)
    ratios = joint / (blur @ joint @ blur + 1e-200)
    mass = np.vdot(joint, ratios)
    sharp = joint * ratios / mass

    def back(pull: Floats) -> Floats:
        scaled = (pull - np.vdot(pull, sharp)) / mass * ratios
        return 2 * scaled - blur @ (scaled * ratios) @ blur

    return sharp, back


@kernel
def grid_points(size: int) -> Floats:
    return (np.arange(size) - (size - 1) / 2) * (2 * REACH / size)


@kernel
def spline(position: float) -> tuple[int, Taps, Taps]:
    """The first of three cells that share a position, their quadratic B-spline weights, and those weights' slopes."""
    cell = math.floor(position + 0.5)
    off = position - cell
    return cell - 1, ((0.5 - off) ** 2 / 2, 0.75 - off * off, (0.5 + off) ** 2 / 2), (off - 0.5, -2 * off, off + 0.5)


@kernel
def _padded_spline(value: float, size: int) -> tuple[int, Taps, Taps]:
    position = value * (size / (2 * REACH)) + (size - 1) / 2
    # In this order the comparisons also turn NaN into a valid cell.
    return spline((min(position, size) if position > -1 else -1.0) + _PAD)


@kernel
def lay(centres: Floats, spreads: Floats, own: Floats, weights: Floats, size: int) -> Floats:
    """(node, cell): the distribution of centre + spread × own, where `own` takes its values with `weights`."""
    mass = np.zeros((len(centres), size + 2 * _PAD))
    for node in range(len(centres)):
        for part in range(len(own)):
            cell, taps, _ = _padded_spline(centres[node] + spreads[node] * own[part], size)
            for tap in range(3):
                mass[node, np.uintp(cell + tap)] += weights[part] * taps[tap]
        for beyond in range(_PAD):
            mass[node, _PAD] += mass[node, beyond]
            mass[node, size + _PAD - 1] += mass[node, size + _PAD + beyond]
    return mass[:, _PAD:-_PAD].copy()


@kernel
def lay_gradient(
    centres: Floats, spreads: Floats, own: Floats, weights: Floats, pull: Floats
) -> tuple[Floats, Floats, Floats]:
    """From the gradient `pull` on the result of `lay`, those on its centres, spreads and own values."""
    size = pull.shape[1]
    on_centres, on_spreads, on_own = np.zeros(len(centres)), np.zeros(len(centres)), np.zeros(len(own))
    padded = np.empty(size + 2 * _PAD)
    for node in range(len(centres)):
        for cell in range(len(padded)):
            padded[cell] = pull[node, min(max(cell - _PAD, 0), size - 1)]
        for part in range(len(own)):
            cell, _, slopes = _padded_spline(centres[node] + spreads[node] * own[part], size)
            change = 0.0
            for tap in range(3):
                change += slopes[tap] * padded[np.uintp(cell + tap)]
            change *= weights[part] * size / (2 * REACH)
            on_centres[node] += change
            on_spreads[node] += change * own[part]
            on_own[part] += change * spreads[node]
    return on_centres, on_spreads, on_own
