"""Is a scale one thing, and do two scales share more than their constructs? Judged on polychoric correlations."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from lc_core.base import Floats, random_stream
from lc_core.scores.scoring import completed, factor_loadings

LARGEST_SRMR = 0.08  # Hu & Bentler (1999)
_NOTABLE_RESIDUAL = 0.1  # the usual mark in SEM
_SHARED_ERROR = 0.25  # a correlation of two items' errors
_CHANCE = 0.01  # that any pair is singled out for nothing
_RANDOM_MATRICES, _WORST_PAIRS, _FEWEST_TO_TEST = 100, 3, 4


class Residual(NamedTuple):
    """What two items' correlation has beyond the factors'."""

    first: str
    second: str
    size: float


@dataclass(frozen=True, eq=False)
class Dimensions:
    factors: int  # by parallel analysis
    eigenvalues: Floats
    chance_eigenvalues: Floats  # the 95th percentiles for unrelated items
    srmr: float  # of one factor; NaN for up to three items, which it always fits
    is_one: bool
    worst_pairs: tuple[Residual, ...]
    facets: tuple[tuple[str, ...], ...]  # none if it is one thing


def dimensions_of(names: tuple[str, ...], correlations: Floats, errors: Floats) -> Dimensions:
    count, whole = len(names), completed(correlations)
    loadings, upper = factor_loadings(whole), np.triu_indices(len(names), 1)
    residuals = correlations - np.outer(loadings, loadings)
    is_known = ~np.isnan(residuals[upper])
    # As in lavaan, the mean counts the diagonal's zeros.
    srmr, by_chance = (np.sqrt(np.nansum(each[upper] ** 2) / (is_known.sum() + count)) for each in (residuals, errors))
    values, vectors = (each[..., ::-1] for each in np.linalg.eigh(whole))
    chance = _chance_eigenvalues(errors)
    factors = max(int(np.cumprod(values > chance).sum()), 1)
    if count < _FEWEST_TO_TEST:
        return Dimensions(1, values, chance, np.nan, True, (), ())
    is_one = factors == 1 and bool(srmr <= np.hypot(LARGEST_SRMR, by_chance))
    worst = _largest(names, names, np.triu(np.nan_to_num(residuals), 1), 0)
    facets = () if is_one else _facets(names, (vectors * np.sqrt(values.clip(0)))[:, : max(factors, 2)])
    return Dimensions(factors, values, chance, float(srmr), is_one, worst, facets)


def overlaps(xi: tuple[str, ...], eta: tuple[str, ...], correlations: Floats, errors: Floats) -> tuple[Residual, ...]:
    """Pairs of an item from each scale that go together far more than the two constructs explain."""
    first, second = slice(len(xi)), slice(len(xi), None)
    if min(len(xi), len(eta)) < 2 or np.isnan(between := correlations[first, second]).all():
        return ()
    loadings = [factor_loadings(completed(correlations[own, own])) for own in (first, second)]
    paths, unique = np.outer(*loadings), np.sqrt(np.outer(*(1 - each**2 for each in loadings)))
    residuals = np.nan_to_num(between - paths * np.nansum(paths * between) / np.sum(paths[~np.isnan(between)] ** 2))
    # Items with the same content pull the way of the constructs' own relation only by luck, so either sign counts.
    least = np.fmax(_SHARED_ERROR * unique, -ndtri(_CHANCE / 2 / paths.size) * errors[first, second] * unique**0.5)
    return _largest(xi, eta, residuals, np.fmax(least, _NOTABLE_RESIDUAL))


def _largest(
    rows: tuple[str, ...], columns: tuple[str, ...], table: Floats, least: Floats | float
) -> tuple[Residual, ...]:
    places = np.argwhere(np.abs(table) > least)
    places = places[np.argsort(-np.abs(table[*places.T]), kind="stable")[:_WORST_PAIRS]]
    return tuple(Residual(rows[row], columns[column], float(table[row, column])) for row, column in places)


def _chance_eigenvalues(errors: Floats) -> Floats:
    """Between unrelated items, the correlations are independent and normal, so no answers need to be simulated."""
    drawn = random_stream(0, "parallel analysis").standard_normal((_RANDOM_MATRICES, *errors.shape))
    matrices = drawn * np.tril(np.nan_to_num(errors), -1) + np.eye(len(errors))
    return np.quantile(np.linalg.eigvalsh(matrices, "L")[:, ::-1], 0.95, axis=0)


def _facets(names: tuple[str, ...], loadings: Floats) -> tuple[tuple[str, ...], ...]:
    """Each item goes to the component on which it loads most after a varimax rotation."""
    rotated = loadings = loadings / np.linalg.norm(loadings, axis=1, keepdims=True).clip(1e-12)
    for _ in range(100):
        left, _, right = np.linalg.svd(loadings.T @ (rotated**3 - rotated * np.mean(rotated**2, axis=0)))
        rotated = loadings @ left @ right
    own = np.abs(rotated).argmax(axis=1)
    found = [
        tuple(name for name, each in zip(names, own, strict=True) if each == facet) for facet in dict.fromkeys(own)
    ]
    return tuple(facet for facet in found if 1 < len(facet) < len(names))
