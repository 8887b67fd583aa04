"""What can be said about the items before any run, and whether they can answer the question."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

import numpy as np
import pandas as pd
from scipy.special import stdtr

from lc_core.algorithm import check_scores
from lc_core.direction import DEFAULT_NAMES, Names
from lc_core.items import ItemOptions, Items, prepare_items
from lc_core.numeric import Floats
from lc_core.scoring import factor_loadings
from lc_core.shape import Shape, shape_of
from lc_core.wording import counted, fraction, p_statement, quoted

SMALL_SAMPLE = 200  # the smallest n in the paper
WEAK_LOADING = 0.5
LOW_RELIABILITY = 0.7
CROWDED_END = 0.2  # more than an even spread over the options would put there
WILD_DEVIATIONS = 8
LARGEST_MISFIT = 0.08  # the usual limit for the SRMR


@dataclass(frozen=True, eq=False)
class Scale:
    """One construct's items. Floors and ceilings are read after reversing."""

    items: pd.DataFrame  # a row for each item: loading, reversed, mean, sd, floor, ceiling, missing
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
    def is_crowded(self) -> bool:
        return max(self.floor, self.ceiling) > 1 / self.options + CROWDED_END

    def crowding(self, name: str) -> str:
        end = "lowest" if self.floor >= self.ceiling else "highest"
        return f"{max(self.floor, self.ceiling):.0%} of answers on {name} are at the {end} option"


@dataclass(frozen=True, eq=False)
class Measurement:
    scales: tuple[Scale, Scale]
    fitted: Floats  # (forward or reverse, predictor or residual, respondent)
    correlation: float
    correlation_p: float

    @property
    def scores(self) -> Floats:
        """(ξ or η, respondent), standardised; high means high on most items."""
        return self.fitted[:, 0] / self.fitted[:, 0].std(axis=1, ddof=1, keepdims=True)

    @property
    def looks_normal(self) -> bool:
        return min(scale.shape.normality_p for scale in self.scales) > 0.05

    def cautions(self, names: Names = DEFAULT_NAMES) -> list[str]:
        """The obstacles, then weaknesses of each construct's items."""
        weaknesses = map(_scale_cautions, self.scales, names)
        return self.obstacles(names) + [caution for found in weaknesses for caution in found]

    def obstacles(self, names: Names = DEFAULT_NAMES) -> list[str]:
        """Why these data can hardly answer the question, the gravest reason first."""
        found = []
        for name, score in zip(names, self.scores, strict=True):
            if wild := int((np.abs(score) > WILD_DEVIATIONS).sum()):
                found.append(
                    f"{counted(wild, 'respondent')} {'lies' if wild == 1 else 'lie'} more than {WILD_DEVIATIONS} "
                    f"standard deviations out on {name}. Look for typing errors or missing-value codes."
                )
        if self.correlation_p > 0.05:
            found.append(
                f"{names[0]} and {names[1]} are not detectably correlated (r = {fraction(self.correlation)}, "
                f"{p_statement(self.correlation_p)}). Without a relation there is no direction to find."
            )
        if self.looks_normal:
            found.append("Both scores look normally distributed, and a direction leaves no trace in normal data.")
        if (n := self.fitted.shape[-1]) < SMALL_SAMPLE:
            found.append(f"With {n} respondents a direction is rarely detectable; it usually takes 500 or more.")
        return found


def describe_items(
    data: pd.DataFrame, xi: Sequence[str], eta: Sequence[str], **options: Unpack[ItemOptions]
) -> Measurement:
    """Loadings, reliability, floors and the shape of the scores."""
    return measure(prepare_items(data, xi, eta, **options))


def measure(items: Items) -> Measurement:
    fitted = check_scores(items)
    r = float(np.asarray(np.corrcoef(fitted[:, 0]))[0, 1])
    df = max(items.n - 2 - (len(items.values) - len(items.answers)), 1)
    p = 2 * stdtr(df, -abs(r) * np.sqrt(df / (1 - r**2)))
    return Measurement((_scale(items, 0, fitted[0, 0]), _scale(items, 1, fitted[1, 0])), fitted, r, float(p))


def _scale(items: Items, side: int, score: Floats) -> Scale:
    own, names = items.sides[side], (items.xi, items.eta)[side]
    answers, count = items.answers[own], len(names)
    is_reversed = np.array([name in items.reversed for name in names])
    # Gaps filled from a person's other answers would inflate reliability, so only real pairs of answers count.
    correlation = _pairwise_correlations(np.where(np.isnan(answers), np.nan, items.values[own]))
    loadings = factor_loadings(correlation)
    options = float(np.mean([len(pd.unique(item[~np.isnan(item)][:2000])) for item in answers]))
    answered = (~np.isnan(answers)).sum(axis=1)
    lowest, highest = ((answers == end.reduce(answers, axis=1)[:, None]).sum(axis=1) for end in (np.fmin, np.fmax))
    table = pd.DataFrame(
        {
            "loading": loadings,
            "reversed": is_reversed,
            "mean": np.nanmean(answers, axis=1),
            "sd": items.units[own] * np.sqrt(answered / (answered - 1)),
            "floor": np.where(is_reversed, highest, lowest) / answered,
            "ceiling": np.where(is_reversed, lowest, highest) / answered,
            "missing": [items.missing.get(name, 0) for name in names],
        },
        index=list(names),
    )
    if count == 1:
        return Scale(table, np.nan, np.nan, np.nan, True, shape_of(score), options)
    units = items.units[own] / items.units[own].max()
    covariance = correlation * np.outer(units, units)
    alpha = count / (count - 1) * (1 - covariance.trace() / covariance.sum())
    omega = loadings.sum() ** 2 / (loadings.sum() ** 2 + (1 - loadings**2).sum())
    unexplained = (correlation - np.outer(loadings, loadings))[np.triu_indices(count, 1)]
    misfit = float(np.sqrt(np.mean(unexplained**2)))
    fits = misfit**2 <= LARGEST_MISFIT**2 + 1 / items.n  # chance alone leaves up to about 1/n
    return Scale(table, float(alpha), float(omega), misfit, fits, shape_of(score), options)


def _pairwise_correlations(items: Floats) -> Floats:
    answered = 1.0 - np.isnan(items)
    centred = np.nan_to_num(items - np.nanmean(items, axis=1, keepdims=True))
    squares = centred**2 @ answered.T
    return centred @ centred.T / np.sqrt(squares * squares.T).clip(1e-300)


def _scale_cautions(scale: Scale, name: str) -> list[str]:
    found = []
    if len(scale.items) == 1:
        found.append(
            f"{name} has one item, so its measurement error is unknown and a skewed construct is hard to tell "
            "from a skewed response scale. The checks will be stricter."
        )
    if scale.is_crowded:
        found.append(f"{scale.crowding(name)}. That can fake a direction, which the response-scale check tests.")
    if not scale.is_one_dimensional:
        found.append(
            f"The items of {name} seem to measure more than one thing (one factor leaves "
            f"correlations of about {fraction(scale.misfit)} unexplained). Consider splitting them."
        )
    if len(against := scale.items.index[scale.items["reversed"] & (scale.items["loading"] < -0.2)]):
        found.append(f"Reversed as you asked, {quoted(against)} now runs against the other items of {name}.")
    elif len(weak := scale.items.index[scale.items["loading"] < WEAK_LOADING]):
        found.append(
            f"Weak items in {name}: {quoted(weak)} (loadings under {fraction(WEAK_LOADING)}). "
            "The method assumes about .70 or more."
        )
    elif scale.omega < LOW_RELIABILITY:
        found.append(f"{name} is measured unreliably (ω = {fraction(scale.omega)}), which hides a direction.")
    return found
