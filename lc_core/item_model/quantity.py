"""A column in real units. Its classes are cut where its values say, so its observed shape is its shape."""

from itertools import pairwise

import numpy as np
from scipy.special import ndtr, ndtri
lazy from scipy.optimize import least_squares

from lc_core.base import Floats, Ints
from lc_core.item_model.shapes import shaped
from lc_core.scores import OUTERMOST_CUT

_FENCE = 3  # times the distance from the median to the outer decile: a lognormal tail stays within it
_PULL_TO_NORMAL = 0.02  # only settles the shape where there are too few cuts to


def even_classes(column: Floats, most: int) -> Floats:
    """0, 1, … and NaN for a gap. They are equally wide; the two outer ones are open, and take in any outlier."""
    given = column[~np.isnan(column)]
    low, lower, median, upper, high = np.quantile(given, [ndtr(-OUTERMOST_CUT), 0.1, 0.5, 0.9, ndtr(OUTERMOST_CUT)])
    reach = _FENCE * max(median - lower, upper - median) or np.inf
    low, high = max(low, lower - reach), min(high, upper + reach)
    if low == high:
        low, high = given.min(), given.max()
    options = np.full(len(column), np.nan)
    # The small shift keeps whole numbers off the cuts, where rounding would decide their class.
    classes = np.round((given - (low + high) / 2) / (high - low) * (most - 1) * (1 - 1e-9)).clip(
        -(most // 2), most // 2
    )
    options[~np.isnan(column)] = np.unique(classes, return_inverse=True)[1]
    return options


def smooth_cuts(column: Floats, codes: Ints, weights: Floats) -> Floats:
    """The standardised values between the classes, on the nearest of the model's shapes.

    Heaps on round numbers make a distribution jagged. Left so, whichever explanation could bend most would win.
    """
    classes = [column[codes == code] for code in range(codes.max() + 1)]
    sign = np.sign(classes[-1][0] - classes[0][0])
    between = np.array([(sign * low).max() + (sign * high).min() for low, high in pairwise(classes)]) / 2
    counts = np.bincount(codes[codes >= 0], weights[codes >= 0])
    normal, between = ndtri(counts.cumsum()[:-1] / counts.sum()), between - between.mean()
    if len(between) < 3:
        return normal

    def misses(shape: Floats) -> Floats:
        fitted = shaped(normal, *shape)
        fitted -= fitted.mean()
        return np.r_[(fitted / fitted.std() - between / between.std()), _PULL_TO_NORMAL * shape]

    return shaped(normal, *least_squares(misses, np.zeros(2)).x)
