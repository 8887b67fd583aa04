"""The median pairwise distance, exactly and without listing the pairs. O(n) a pass, about five passes."""

import numpy as np

from lc_core.base import WIDTH, Floats, Ints, count_at_most, kernel, load, spread, summing_kernel
from lc_core.dependence.pairs import Pairs

# What R's dHSIC uses when most pairs are tied, as they are under a floor effect.
TIED_BANDWIDTH = float(np.sqrt(2e-6))
_NORMAL_RATIO = 0.7
_SECANT_STEPS = 6  # smooth data need no more; after that every other step halves the bracket


@kernel
def median_bandwidths(pairs: Pairs) -> Floats:
    """d in exp(−(u − v)²/d²), for each variable of each pair."""
    bandwidths = np.empty(pairs.n_levels.shape)
    # Forward and reverse pairs alternate. Each variable's last median, over its spread, guides the next search.
    ratios = np.full((2, 2), _NORMAL_RATIO)
    for pair in range(len(bandwidths)):
        for side in range(2):
            mass = pairs.mass[pair, side, : pairs.n_levels[pair, side]]
            median, ratios[pair % 2, side] = _median_distance(pairs.values[pair, side], mass, ratios[pair % 2, side])
            bandwidths[pair, side] = median if median > 0 else TIED_BANDWIDTH
    return bandwidths


@kernel
def _median_distance(values: Floats, mass: Floats, ratio: float) -> tuple[float, float]:
    """With its ratio to the interquartile range, at which `ratio` is a guess."""
    levels = len(mass)
    below = np.empty(levels + 1)
    ends = np.empty((3, levels), np.int64)
    n, tied = 0.0, 0.0
    for level in range(levels):
        below[level], ends[0, level], ends[1, level] = n, level + 1, levels
        n += mass[level]
        tied += mass[level] * (mass[level] - 1) / 2
    below[levels] = n
    wanted = n * (n - 1) / 2 // 2 + 1
    if tied >= wanted:
        return 0.0, ratio

    # The median lies in (low, high]. For each level, its ends are the first levels beyond those distances.
    low, low_count, low_listed, low_ends = 0.0, tied, levels * (levels + 1) // 2, ends[0]
    high, high_listed, high_ends = values[levels - 1] - values[0], levels**2, ends[1]
    quartiles = _interquartile_range(values, below)
    trial, trial_ends = ratio * quartiles, ends[2]
    last, last_count, steps = 0.0, tied + (wanted - tied) / 5, 0
    # Evenly spaced answers can put a pair for every level at exactly the median.
    while high_listed - low_listed > (levels // 8 if steps < _SECANT_STEPS else levels):
        if not low < trial < high or (steps >= _SECANT_STEPS and steps % 2 == 0):
            trial = min((low + high) / 2, 4 * low) if low else high / 2
            if not low < trial < high:
                return high, ratio
        count, listed = _pairs_within(values, mass, below, trial, low_ends, trial_ends)
        count += tied
        if count >= wanted:
            high, high_listed, high_ends, trial_ends = trial, listed, trial_ends, high_ends
        else:
            low, low_count, low_listed, low_ends, trial_ends = trial, count, listed, trial_ends, low_ends
        # Aim a little past the median, so that the bracket closes from both sides.
        aim = wanted + (n * n if count < wanted else -n * n) / (48 * levels)
        last, last_count, trial = trial, count, trial + (aim - count) * (trial - last) / (count - last_count)
        steps += 1
    median = _select(values, mass, low_ends, high_ends, high_listed - low_listed, wanted - low_count)
    return median, (ratio + median / quartiles) / 2 if quartiles else ratio


@kernel
def _interquartile_range(values: Floats, below: Floats) -> float:
    lower, upper = 0, len(below) - 2
    while below[lower + 1] < below[-1] / 4:
        lower += 1
    while below[upper] > below[-1] * 3 / 4:
        upper -= 1
    return values[upper] - values[lower]


@kernel
def _pairs_within(
    values: Floats, mass: Floats, below: Floats, distance: float, starts: Ints, ends: Ints
) -> tuple[float, int]:
    """Count the untied pairs of respondents within the distance. Also fill in `ends`, and sum them."""
    limit = spread(distance)
    count, listed, previous = 0.0, 0, 0
    for level in range(len(mass)):
        own, end = spread(values[level]), starts[level]
        near = count_at_most(load(values, end) - own, limit)
        while near == WIDTH:
            end = max(end + WIDTH, previous)
            near = count_at_most(load(values, end) - own, limit)
        ends[level] = previous = end + near
        count += mass[level] * (below[np.uintp(previous)] - below[level + 1])
        listed += previous
    return count, listed


@summing_kernel
def _select(values: Floats, mass: Floats, starts: Ints, ends: Ints, size: int, wanted: float) -> float:
    """List the distances left in the bracket, and find the one at the wanted position."""
    distances, weights = np.empty(size), np.empty(size)
    size = 0
    for level in range(len(mass)):
        for other in range(starts[level], ends[level]):
            distances[size], weights[size] = values[other] - values[level], mass[level] * mass[other]
            size += 1
    while True:
        pivot, smaller, equal = distances[size // 2], 0.0, 0.0
        for index in range(size):
            smaller += weights[index] * (distances[index] < pivot)
            equal += weights[index] * (distances[index] == pivot)
        if smaller < wanted <= smaller + equal:
            return pivot
        side, kept = (-1.0 if wanted <= smaller else 1.0), 0
        wanted -= (smaller + equal) * (side > 0)
        for index in range(size):
            distance = distances[index]
            distances[np.uintp(kept)], weights[np.uintp(kept)] = distance, weights[index]
            kept += side * (distance - pivot) > 0
        if not (size := kept):  # fractional weights can miss the position by a rounding error
            return pivot
