"""Surveys with the user's own answer distributions and correlations, but no direction.

In a Gaussian copula every item is a rising function of a normal variable. Any asymmetry between ξ and η in
such data comes from the response scales alone.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from lc_core.base import Floats, Ints
from lc_core.scores import Items

_TERMS = 24


@dataclass(frozen=True, eq=False)
class Copula:
    sorted_items: Floats  # (item, rank), in the copula's own order and signs
    covariates: Floats  # (column, row); held fixed
    explained: Floats  # (item, row): the part of each normal variable that the covariates explain
    mixing: Floats  # turns independent normals into the rest
    columns: Ints  # where each item stands in Items.values
    signs: Floats

    def draw(self, rng: np.random.Generator, size: int) -> Floats:
        """(survey, column, row), laid out like Items.values. Each item keeps exactly its observed values."""
        count, n = self.sorted_items.shape
        order = np.argsort(self.mixing @ rng.standard_normal((size, count, n)) + self.explained, axis=-1)
        surveys = np.empty((size, count + len(self.covariates), n))
        surveys[:, count:] = self.covariates
        starts = (np.arange(size)[:, None] * surveys.shape[1] + self.columns) * n
        surveys.reshape(-1)[order + starts[..., None]] = self.sorted_items * self.signs[:, None]
        return surveys


def fit_copula(items: Items) -> Copula:
    values, covariates = items.values[: len(items.answers)], items.values[items.covariate_columns]
    columns, signs = _canonical_order(values)
    values = values[columns] * signs[:, None]
    scores, expansions = _normal_scores(values)
    correlation = _solve_correlations(scores, expansions)

    centred = covariates - covariates.mean(axis=1, keepdims=True)
    # Coarse answers shrink the slopes on the covariates by the share of variance that the scores keep.
    slopes = scores @ centred.T @ np.linalg.pinv(centred @ centred.T, 1e-10) / expansions[:, :1]
    explained = slopes @ centred
    variances, axes = np.linalg.eigh(correlation - explained @ explained.T / items.n)
    mixing = axes * np.sqrt(variances.clip(1e-6)) @ axes.T
    return Copula(np.sort(values), covariates, explained, mixing, columns, signs)


def _canonical_order(values: Floats) -> tuple[Ints, Floats]:
    """An order and signs that depend on the answers alone, so that relabelling the items changes no draw."""
    centred = np.round(values - values.mean(axis=1, keepdims=True), 9)
    signs = np.sign(centred[np.arange(len(centred)), np.argmax(centred != 0, axis=1)])
    columns = np.argsort(centred @ np.sin(np.arange(centred.shape[1])) * signs, kind="stable")
    return columns, signs[columns]


def latent_correlations(values: Floats) -> Floats:
    """Correlations of the normal variables behind (item, row): polychoric for Likert items."""
    return _solve_correlations(*_normal_scores(values))


def _normal_scores(values: Floats) -> tuple[Floats, Floats]:
    scores, expansions = zip(*map(_step_function, values), strict=True)
    return np.array(scores), np.array(expansions)


def _step_function(item: Floats) -> tuple[Floats, Floats]:
    """Each answer's expected normal value, and the Hermite coefficients of that step function."""
    _, level, counts = np.unique(item, return_inverse=True, return_counts=True)
    cuts = ndtri(np.cumsum(counts[:-1]) / len(item))
    density = np.exp(-(cuts**2) / 2) / np.sqrt(2 * np.pi)
    scores = -np.diff(density, prepend=0, append=0) * len(item) / counts
    degrees = np.arange(1, _TERMS + 1)
    hermite = np.polynomial.hermite_e.hermevander(cuts, _TERMS - 1)
    return scores[level], (np.diff(scores) * density) @ hermite / np.sqrt(np.cumprod(degrees, dtype=float))


def _solve_correlations(scores: Floats, expansions: Floats) -> Floats:
    """Polychoric correlations by moments: solve Mehler's series Σ aₖbₖρᵏ = observed, by bisection."""
    observed, coefficients = scores @ scores.T / scores.shape[1], expansions[:, None] * expansions
    correlation = np.zeros_like(observed)
    for step in 0.5 ** np.arange(1, 17):
        powers = np.cumprod(np.broadcast_to(correlation[..., None], coefficients.shape), axis=-1)
        correlation += step * np.sign(observed - np.vecdot(coefficients, powers))
    np.fill_diagonal(correlation, 1)
    return correlation
