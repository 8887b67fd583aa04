"""How two constructs go together, from their scores and reliabilities. It serves where no item model is fitted."""

import numpy as np

from lc_core.base import Association, Direction, Estimate, Floats
from lc_core.scores.items import Items
from lc_core.scores.regression import regress_sample
from lc_core.scores.sampling import Inflation

_LARGEST_CORRELATION, _LEAST_TRUE_SHARE = 0.999, 0.1


def corrected_association(items: Items, reliabilities: tuple[float, float], inflation: Inflation) -> Association:
    """Each score's error variance is taken off the diagonal."""
    scores = regress_sample(items.without_covariates())[:, 0]
    true = items.sampling.correlations(np.vstack([scores, items.values[items.covariate_columns]]))
    shares = np.ones(len(true))
    shares[:2] = reliabilities
    shares[len(true) - len(items.held) :] = [each.reliability for each in items.held]
    np.fill_diagonal(true, shares := shares.clip(_LEAST_TRUE_SHARE, 1))
    left = true[:2, :2] - true[:2, 2:] @ np.linalg.pinv(true[2:, 2:], 1e-10, hermitian=True) @ true[2:, :2]
    np.fill_diagonal(left, left.diagonal().clip(_LEAST_TRUE_SHARE**2))

    def correlation(covariance: Floats) -> Estimate:
        variances = covariance.diagonal()
        value = np.clip(covariance[0, 1] / np.sqrt(variances.prod()), -_LARGEST_CORRELATION, _LARGEST_CORRELATION)
        shrinkage = np.prod(variances / (variances + 1 - shares[:2]))
        return Estimate(float(value), float(np.sqrt(inflation.factor / (items.n - 3) / shrinkage)), inflation.df)

    first, second = (left.diagonal() / shares[:2]).tolist()
    return Association(correlation(left), correlation(true[:2, :2]), (first, second))


def group_difference(items: Items, found: Association) -> Estimate | None:
    """High less low, in the other construct's deviations within the groups. None unless just one side is yes or no."""
    sides = [side for side, each in enumerate(items.singles) if each and each.kind == "yes or no"]
    if len(sides) != 1:
        return None
    column, link = items.values[items.sides[sides[0]]][0], found.correlation
    share = float(items.sampling.mean(1.0 * (column > column.min())))
    slope = found.standardised(link, Direction.ETA_TO_XI if sides[0] else Direction.XI_TO_ETA)
    unit = (share * (1 - share) * (1 - found.unadjusted.value**2)) ** -0.5
    error = unit * (slope.bound or 1) * link.error * np.sqrt(1 - link.value**2)
    # The second part is the error of the deviation itself.
    return Estimate(unit * slope.value, float(np.hypot(error, unit * slope.value * link.error / 2**0.5)), link.df, None)
