"""Score both constructs and regress each on the other, for a batch of resamples."""

from dataclasses import replace

import numpy as np

from lc_core.base import Floats, InputError, Ints, kernel, summing_kernel
from lc_core.scores.items import Items
from lc_core.scores.scoring import SCORINGS

# A variance this small beside the mean square is rounding error.
_NEGLIGIBLE = 1e-13
_VANISHING_SCORE, _VANISHING_RESIDUAL = 1e-6, 1e-5  # standard deviations
_ROWS_IN_CACHE = 512
_CELLS_AT_ONCE = 500_000  # of covariance matrices
_RIDGE = 1e-11


def regress_sample(items: Items) -> Floats:
    """The sample's own pairs, in row order: (forward or reverse, predictor or residual, respondent)."""
    fitted = regress(items, items.values[None], items.sampling.weights[None])[0]
    (xi_score, eta_residual), (eta_score, _) = fitted.std(axis=-1)
    if min(xi_score, eta_score) < _VANISHING_SCORE:
        raise InputError("The covariates explain one of the scores completely. Remove a covariate.")
    if eta_residual < _VANISHING_RESIDUAL * eta_score:
        first, second = ", ".join(map(str, items.xi)), ", ".join(map(str, items.eta))
        raise InputError(
            f"The scores from “{first}” and from “{second}” are perfectly correlated, so nothing is left to test. "
            "Check that one side is not a copy or a total of the other, and that no row holds a huge missing code."
        )
    return fitted


def unweighted(items: Items) -> Items:
    """For the tests that cannot use weights."""
    return replace(items, sampling=items.sampling.clusters_only())


def regress(items: Items, values: Floats, counts: Floats) -> tuple[Floats, Floats, Ints]:
    """Two pairs for each resample: ξ with the residual of η, then η with the residual of ξ.

    `counts` is (resample, row); `values` is (1 or resample, column, row), with the columns of `items`.
    """
    size = max(_CELLS_AT_ONCE // values.shape[1] ** 2, 1)
    parts = [
        _score_weights(items, values[start % len(values) :][:size], counts[start : start + size])
        for start in range(0, len(counts), size)
    ]
    return _regress(values, counts, *map(np.concatenate, zip(*parts, strict=True)))


def _score_weights(items: Items, values: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """Each column's mean, and its weight in each of the two partialled scores."""
    # Without covariates, nothing needs the covariances between the two constructs' items.
    split = 0 if items.covariates else len(items.xi)
    means, covariance = _moments(values, counts, split)
    weights = np.zeros((len(counts), 2, values.shape[1]))
    for side, own in enumerate(items.sides):
        found = SCORINGS[items.scoring].weights(covariance[:, own, own], items.units[own])
        # A negative weight would undo the user's keying.
        weights[:, side, own] = np.abs(found) if items.is_opposed[side] else found
    if items.covariates:
        held = items.covariate_columns
        # The ridge is for a category that a resample lacks, and for covariates that are sums of others.
        among = covariance[:, held, held] + _RIDGE * np.eye(len(items.values) - len(items.answers))
        weights[:, :, held] = -np.linalg.solve(among, (weights @ covariance[:, :, held]).mT).mT
    return means, weights


@summing_kernel
def _moments(values: Floats, counts: Floats, split: int) -> tuple[Floats, Floats]:
    """Covariances are found among the columns before `split`, and among the others."""
    resamples, rows = counts.shape
    columns = values.shape[1]
    means, covariance = np.zeros((resamples, columns)), np.zeros((resamples, columns, columns))
    weighted = np.empty(_ROWS_IN_CACHE)
    for start in range(0, rows, _ROWS_IN_CACHE):
        stop = min(start + _ROWS_IN_CACHE, rows)
        for resample in range(resamples):
            data, count = values[resample % len(values)], counts[resample, start:stop]
            for first in range(columns):
                column, total = data[first, start:stop], 0.0
                for row in range(stop - start):
                    weighted[row] = count[row] * column[row]
                    total += weighted[row]
                means[resample, first] += total
                for second in range(split if first >= split else 0, first + 1):
                    column, total = data[second, start:stop], 0.0
                    for row in range(stop - start):
                        total += weighted[row] * column[row]
                    covariance[resample, first, second] += total
    for resample in range(resamples):
        n = counts[resample].sum()
        for first in range(columns):
            means[resample, first] /= n
            for second in range(split if first >= split else 0, first + 1):
                product = covariance[resample, first, second] / n
                centred = product - means[resample, first] * means[resample, second]
                if abs(centred) <= _NEGLIGIBLE * abs(product):
                    centred = 0.0
                covariance[resample, first, second] = covariance[resample, second, first] = centred
    return means, covariance


@kernel
def _regress(values: Floats, counts: Floats, means: Floats, weights: Floats) -> tuple[Floats, Floats, Ints]:
    """Plain arithmetic in a fixed order, unlike BLAS, gives identical rows identical scores."""
    resamples, rows = counts.shape
    n_rows = np.zeros(2 * resamples, np.int64)
    for resample in range(resamples):
        drawn = 0
        for row in range(rows):
            drawn += counts[resample, row] > 0
        n_rows[2 * resample] = n_rows[2 * resample + 1] = drawn
    variables, weight = np.empty((2 * resamples, 2, n_rows.max())), np.empty((2 * resamples, n_rows.max()))
    scores, kept = np.empty((2, rows)), np.empty(rows + 1, np.uintp)
    for resample in range(resamples):
        scores[:] = 0.0
        for side in range(2):
            for column in range(values.shape[1]):
                slope, mean = weights[resample, side, column], means[resample, column]
                if slope != 0:
                    score, item = scores[side], values[resample % len(values), column]
                    for row in range(rows):
                        score[row] += slope * (item[row] - mean)
        drawn, xx, xy, yy = 0, 0.0, 0.0, 0.0
        for row in range(rows):
            x, y, count = scores[0, row], scores[1, row], counts[resample, row]
            xx, xy, yy = xx + count * x * x, xy + count * (x * y), yy + count * y * y
            kept[np.uintp(drawn)] = row
            drawn += count > 0
        is_defined = xx * yy - xy * xy > _NEGLIGIBLE * xx * yy
        for side in range(2):
            pair, slope = 2 * resample + side, xy / (yy if side else xx)
            for position in range(drawn):
                row = kept[position]
                variables[pair, 0, position] = predictor = scores[side, row]
                variables[pair, 1, position] = scores[1 - side, row] - slope * predictor if is_defined else 0.0
                weight[pair, position] = counts[resample, row]
            variables[pair, :, drawn:], weight[pair, drawn:] = np.inf, 0.0
    return variables, weight, n_rows
