"""What can be said about the items before any run, and whether they can answer the question."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
import pandas as pd
from scipy.special import stdtr

from lc_core.base import DEFAULT_NAMES, Floats, ItemOptions, Names, Note, Settings, from_keywords
from lc_core.scores.cautions import CAUTIONS
from lc_core.scores.clusters import design_effect, number_clusters
from lc_core.scores.columns import check_varies, numeric_column
from lc_core.scores.items import Items, keyed_items, mean_filled, prepare_items
from lc_core.scores.missing import usable_rows
from lc_core.scores.regression import regress_sample
from lc_core.scores.scoring import factor_loadings, omega
from lc_core.scores.shape import Shape, shape_of

SMALL_SAMPLE = 200  # the smallest n in the paper
SIGNIFICANT = 0.05
WEAK_LOADING = 0.5
OPPOSED_LOADING = -0.2
LOW_RELIABILITY = 0.7
CROWDED_END = 0.2  # more than an even spread over the options would put there
WILD_DEVIATIONS = 8
LARGEST_MISFIT = 0.08  # the usual limit for the SRMR
_ANSWERS_THAT_SHOW_THE_OPTIONS = 2000
_LARGEST_CORRELATION, _LEAST_TRUE_SHARE = 0.999, 0.1


@dataclass(frozen=True, eq=False)
class Scale:
    """One construct's items. Floors and ceilings are read after reversing."""

    items: pd.DataFrame  # a row for each item: loading, reversed, mean, sd, floor, ceiling, missing, mean filled
    cronbach_alpha: float  # NaN for a single item, like omega and misfit
    omega: float
    misfit: float  # root mean square of the correlations that one factor leaves unexplained
    is_one_dimensional: bool
    shape: Shape
    options: float  # distinct answers, on average over the items

    @property
    def floor(self) -> float:
        return float(self.items["floor"].mean())

    @property
    def ceiling(self) -> float:
        return float(self.items["ceiling"].mean())

    @property
    def looks_normal(self) -> bool:
        return self.shape.normality_p > SIGNIFICANT

    @property
    def is_crowded(self) -> bool:
        return max(self.floor, self.ceiling) > 1 / self.options + CROWDED_END

    @property
    def crowding(self) -> dict[str, Any]:
        return {"share": max(self.floor, self.ceiling), "end": "lowest" if self.floor >= self.ceiling else "highest"}


@dataclass(frozen=True, eq=False)
class Measurement:
    scales: tuple[Scale, Scale]
    fitted: Floats  # (forward or reverse, predictor or residual, respondent)
    correlation: float
    correlation_p: float
    corrected_correlation: float  # for the unreliability of the scores and of the held constructs
    design_effect: float  # of the correlation

    @property
    def n(self) -> int:
        return self.fitted.shape[-1]

    @property
    def scores(self) -> Floats:
        """(ξ or η, respondent), standardised; high means high on most items."""
        return self.fitted[:, 0] / self.fitted[:, 0].std(axis=1, ddof=1, keepdims=True)

    def cautions(self, names: Names = DEFAULT_NAMES) -> list[str]:
        """The obstacles, then the weaknesses of each construct's items, as sentences."""
        return [caution.worded(CAUTIONS, names) for caution in (*self.obstacles, *self.weaknesses)]

    @property
    def obstacles(self) -> list[Note]:
        """Why these data can hardly answer the question, the gravest reason first."""
        wild = (np.abs(self.scores) > WILD_DEVIATIONS).sum(axis=1).tolist()
        found = [
            Note("wild", side=side, count=count, beyond=WILD_DEVIATIONS) for side, count in enumerate(wild) if count
        ]
        if self.correlation_p > SIGNIFICANT:
            found.append(Note("uncorrelated", r=self.correlation, p=self.correlation_p))
        if all(scale.looks_normal for scale in self.scales):
            found.append(Note("normal scores"))
        if self.n < SMALL_SAMPLE:
            found.append(Note("small sample", n=self.n))
        return found

    @property
    def weaknesses(self) -> list[Note]:
        return [note for side, scale in enumerate(self.scales) for note in _weaknesses(scale, side)]


def describe_items(
    data: pd.DataFrame, xi: Sequence[str], eta: Sequence[str], **options: Unpack[ItemOptions]
) -> Measurement:
    """Describe the items and scores of two constructs, without looking for a direction.

    Parameters
    ----------
    data, xi, eta, **options
        As in `analyse`.

    Returns
    -------
    Measurement
        `scales` (loadings, reliability, floors, shape), `scores`, their `correlation`, and `cautions()`.

    Examples
    --------
    >>> found = lc.describe_items(lc.simulate(n=5000), ["x1", "x2", "x3"], ["y1", "y2", "y3"])
    >>> found.scales[0].items["loading"].round(1).tolist()
    [0.7, 0.8, 0.9]
    """
    return measure(prepare_items(data, from_keywords("describe_items", options, ItemOptions, xi=xi, eta=eta)[0]))


def describe_scale(data: pd.DataFrame, names: tuple[str, ...], settings: Settings) -> Scale:
    """One construct on its own, in the rows that have enough of its items."""
    answers = np.array([numeric_column(data[name]) for name in names])
    keep = usable_rows([(~np.isnan(answers), settings.min_answered)], names)[0]
    clusters = None
    if settings.cluster is not None:
        keep &= data[settings.cluster].notna().to_numpy()
        clusters = number_clusters(data[settings.cluster][keep])
    answers = answers[:, keep]
    check_varies(names, answers[:, None])
    values, units, keys = keyed_items(answers, names, settings)
    return _scale(names, answers, values, units, keys < 0, shape_of(values.mean(axis=0), clusters), {})


def measure(items: Items) -> Measurement:
    fitted = regress_sample(items)
    r = float(np.asarray(np.corrcoef(fitted[:, 0]))[0, 1])
    x, y = fitted[:, 0] / fitted[:, 0].std(axis=1, keepdims=True)
    inflation = design_effect(x * y - r * (x * x + y * y) / 2, items.clusters)
    df = max(items.n / inflation - 2 - (len(items.values) - len(items.answers)), 1)
    p = 2 * stdtr(df, -abs(r) * np.sqrt(df / (1 - r**2)))
    first, second = (
        _scale(
            names,
            items.answers[own],
            items.values[own],
            items.units[own],
            np.array([name in items.reversed for name in names]),
            shape_of(score, items.clusters),
            items.missing,
        )
        for names, own, score in zip((items.xi, items.eta), items.sides, fitted[:, 0], strict=True)
    )
    scales = first, second
    return Measurement(scales, fitted, r, float(p), _corrected_correlation(items, scales), inflation)


def _corrected_correlation(items: Items, scales: tuple[Scale, Scale]) -> float:
    """The partial correlation, once each score's error variance is taken off the diagonal."""
    scores = regress_sample(items.without_covariates())[:, 0]
    true = np.asarray(np.corrcoef(np.vstack([scores, items.values[items.covariate_columns]])))
    shares = np.ones(len(true))
    shares[:2] = np.nan_to_num([scale.omega for scale in scales], nan=1)
    shares[len(true) - len(items.held) :] = [each.reliability for each in items.held]
    np.fill_diagonal(true, shares.clip(_LEAST_TRUE_SHARE, 1))
    left = true[:2, :2] - true[:2, 2:] @ np.linalg.pinv(true[2:, 2:], 1e-10, hermitian=True) @ true[2:, :2]
    corrected = left[0, 1] / np.sqrt(left.diagonal().clip(_LEAST_TRUE_SHARE**2).prod())
    return float(np.clip(corrected, -_LARGEST_CORRELATION, _LARGEST_CORRELATION))


def _scale(
    names: tuple[str, ...],
    answers: Floats,
    values: Floats,
    deviations: Floats,
    is_reversed: np.ndarray,
    shape: Shape,
    missing: dict[str, int],
) -> Scale:
    count = len(names)
    # Gaps filled from a person's other answers would inflate reliability, so only real pairs of answers count.
    correlation = _pairwise_correlations(np.where(np.isnan(answers), np.nan, values))
    loadings = factor_loadings(correlation)
    options = float(
        np.mean([len(pd.unique(item[~np.isnan(item)][:_ANSWERS_THAT_SHOW_THE_OPTIONS])) for item in answers])
    )
    answered = (~np.isnan(answers)).sum(axis=1)
    lowest, highest = ((answers == end.reduce(answers, axis=1)[:, None]).sum(axis=1) for end in (np.fmin, np.fmax))
    table = pd.DataFrame(
        {
            "loading": loadings,
            "reversed": is_reversed,
            "mean": np.nanmean(answers, axis=1),
            "sd": deviations * np.sqrt(answered / (answered - 1)),
            "floor": np.where(is_reversed, highest, lowest) / answered,
            "ceiling": np.where(is_reversed, lowest, highest) / answered,
            "missing": [missing.get(name, 0) for name in names],
            "mean filled": [mean_filled(item).any() for item in answers],
        },
        index=list(names),
    )
    if count == 1:
        return Scale(table, np.nan, np.nan, np.nan, True, shape, options)
    units = deviations / deviations.max()
    covariance = correlation * np.outer(units, units)
    alpha = count / (count - 1) * (1 - covariance.trace() / covariance.sum())
    unexplained = (correlation - np.outer(loadings, loadings))[np.triu_indices(count, 1)]
    misfit = float(np.sqrt(np.mean(unexplained**2)))
    fits = misfit**2 <= LARGEST_MISFIT**2 + 1 / answers.shape[1]  # chance alone leaves up to about 1/n
    return Scale(table, float(alpha), omega(loadings), misfit, fits, shape, options)


def _pairwise_correlations(items: Floats) -> Floats:
    answered = 1.0 - np.isnan(items)
    centred = np.nan_to_num(items - np.nanmean(items, axis=1, keepdims=True))
    squares = centred**2 @ answered.T
    return centred @ centred.T / np.sqrt(squares * squares.T).clip(1e-300)


def _weaknesses(scale: Scale, side: int) -> Iterator[Note]:
    items = scale.items
    if len(items) == 1:
        yield Note("single item", side=side)
    elif scale.is_crowded:
        yield Note("crowded", side=side, **scale.crowding)
    if len(filled := items.index[items["mean filled"]]):
        yield Note("mean filled", items=list(filled))
    if not scale.is_one_dimensional:
        yield Note("dimensions", side=side, misfit=scale.misfit)
    if len(against := items.index[items["loading"] < OPPOSED_LOADING]):
        yield Note("opposed items", side=side, items=list(against))
    elif len(weak := items.index[items["loading"] < WEAK_LOADING]):
        yield Note("weak items", side=side, items=list(weak), below=WEAK_LOADING)
    elif scale.omega < LOW_RELIABILITY:
        yield Note("unreliable", side=side, omega=scale.omega)
