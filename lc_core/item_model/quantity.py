"""A column in real units. Its classes are cut where its values say, so its observed shape is its shape."""

from itertools import pairwise

import numpy as np
from scipy.special import ndtr, ndtri
lazy from scipy.optimize import least_squares

from lc_core.base import Floats, Ints
from lc_core.item_model.shapes import shaped
from lc_core.scores import OUTERMOST_CUT, is_far_out

_DEGREE, _LEAST_STEP = 4, 0.1
_PULL_TO_NORMAL = 0.02  # only settles the shape where there are too few cuts to


def with_open_ends(column: Floats) -> Floats:
    """Beyond the outer cuts, only the side counts. A value that is far out counts as a gap."""
    column = np.where(is_far_out(column), np.nan, column)
    low, high = np.nanquantile(column, ndtr([-OUTERMOST_CUT, OUTERMOST_CUT]))
    clipped = column.clip(low, high)
    return clipped if len(np.unique(clipped[~np.isnan(clipped)])) > 2 else column


def even_classes(column: Floats, most: int) -> Floats:
    """0, 1, … for classes of equal width, and NaN for a gap."""
    is_given, options = ~np.isnan(column), np.full(len(column), np.nan)
    given = column[is_given]
    # The small factor keeps whole numbers off the cuts, where rounding would decide their class.
    classes = np.round(((given - given.min()) / np.ptp(given) - 0.5) * (most - 1) * (1 - 1e-9))
    options[is_given] = np.unique(classes, return_inverse=True)[1]
    return options


def smooth_cuts(column: Floats, codes: Ints, weights: Floats) -> Floats:
    """The standardised values between the classes, smoothed: a low polynomial in the nearest of the model's shapes.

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

    nearest = shaped(normal, *least_squares(misses, np.zeros(2)).x)
    # That shape alone would flatter the explanations that can take it exactly.
    observed = nearest.mean() + between / between.std() * nearest.std()
    smooth = np.polynomial.Polynomial.fit(nearest, observed, min(_DEGREE, len(between) - 1))(nearest)
    return np.r_[smooth[0], np.maximum(np.diff(smooth), _LEAST_STEP * np.diff(nearest))].cumsum()
