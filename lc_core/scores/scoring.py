"""Item weights that turn one construct's items into its score, for a batch of resamples at once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lc_core.base import Floats, summing_kernel

# Without a cap, an item whose estimated error reaches zero would become the whole score.
_LARGEST_LOADING = 0.98
_MOST_ITERATIONS, _SETTLED = 60, 1e-14


def standardise(covariance: Floats) -> tuple[Floats, Floats]:
    """Correlations, and one over each deviation. Both are zero for a constant item, which then drops out."""
    variance = np.einsum("...ii->...i", covariance)
    inverse = np.divide(1, np.sqrt(variance), out=np.zeros(variance.shape), where=variance > 0)
    return covariance * inverse[..., None] * inverse[..., None, :], inverse


def first_component(correlation: Floats) -> Floats:
    """The leading unit eigenvector, signed so that its weights sum to a positive number."""
    matrices = np.ascontiguousarray(correlation).reshape(-1, *correlation.shape[-2:])
    vectors, is_found = _dominant_vectors(matrices)
    if not is_found.all():
        vectors[~is_found] = np.linalg.eigh(matrices[~is_found])[1][..., -1]
    vector = vectors.reshape(correlation.shape[:-1])
    return np.where(vector.sum(axis=-1, keepdims=True) < 0, -vector, vector)


@summing_kernel
def _dominant_vectors(matrices: Floats) -> tuple[Floats, np.ndarray]:
    """By power iteration, which is far quicker than a whole decomposition where one factor dominates, as in a scale."""
    count, size = matrices.shape[:2]
    vectors, is_found, product = np.ones((count, size)), np.zeros(count, np.bool_), np.empty(size)
    for at in range(count):
        for _ in range(_MOST_ITERATIONS):
            length = change = squares = 0.0
            for row in range(size):
                total = 0.0
                for column in range(size):
                    total += matrices[at, row, column] * vectors[at, column]
                    squares += matrices[at, row, column] ** 2
                product[row], length = total, length + total * total
            for row in range(size):
                change += (product[row] / np.sqrt(length) - vectors[at, row]) ** 2
                vectors[at, row] = product[row] / np.sqrt(length)
            if change < _SETTLED**2:
                is_found[at] = length > 0.51 * squares  # then no other eigenvalue can be larger
                break
    return vectors, is_found


def factor_loadings(correlation: Floats) -> Floats:
    """Loadings of a one-factor model by least squares (minres). Two items get equal loadings."""
    loadings, size = first_component(correlation), correlation.shape[-1]
    if size == 1:
        return loadings
    matrices = np.ascontiguousarray(correlation).reshape(-1, size, size)
    return _refined(matrices, loadings.reshape(-1, size)).reshape(loadings.shape)


@summing_kernel
def _refined(matrices: Floats, loadings: Floats) -> Floats:
    count, size = loadings.shape
    fitted = np.empty(size)
    for at in range(count):
        for _ in range(100):
            for row in range(size):
                total = others = 0.0
                for column in range(size):
                    other = loadings[at, column] * (column != row)
                    total, others = total + matrices[at, row, column] * other, others + other * other
                fitted[row] = min(max(total / max(others, 1e-12), -_LARGEST_LOADING), _LARGEST_LOADING)
            for row in range(size):  # half steps, because whole ones can swing between two solutions
                loadings[at, row] = (loadings[at, row] + fitted[row]) / 2
    return loadings


def completed(correlation: Floats) -> Floats:
    """Items that nobody answered together, as on two forms of a test, get the correlation that one factor implies."""
    is_gap = np.isnan(correlation)
    whole = np.where(is_gap, 0, correlation)
    for _ in range(20 * is_gap.any()):
        loadings = factor_loadings(whole)
        whole = np.where(is_gap, np.outer(loadings, loadings), correlation)
    return whole


def omega(loadings: Floats) -> float:
    """McDonald's reliability of the sum of the standardised items."""
    return float(loadings.sum() ** 2 / (loadings.sum() ** 2 + (1 - loadings**2).sum()))


def _pca_weights(covariance: Floats, units: Floats) -> Floats:
    correlation, inverse = standardise(covariance)
    return first_component(correlation) * inverse


def _mean_weights(covariance: Floats, units: Floats) -> Floats:
    return np.broadcast_to(units / units.sum(), covariance.shape[:-1])


def _factor_weights(covariance: Floats, units: Floats) -> Floats:
    correlation, inverse = standardise(covariance)
    loadings = factor_loadings(correlation).clip(-_LARGEST_LOADING, _LARGEST_LOADING)
    weights = loadings / (1 - loadings**2)
    return weights / np.linalg.norm(weights, axis=-1, keepdims=True) * inverse


@dataclass(frozen=True)
class Scoring:
    """`weights` takes the standardised items' covariances and the items' original deviations."""

    weights: Callable[[Floats, Floats], Floats]
    label: str
    description: str


SCORINGS = frozendict(
    {
        "pca": Scoring(_pca_weights, "Principal component", "the first principal component of its standardised items"),
        "mean": Scoring(_mean_weights, "Mean score", "the mean of its items"),
        "factor": Scoring(_factor_weights, "One-factor model", "the factor score of a one-factor model of its items"),
    }
)
