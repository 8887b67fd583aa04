"""The rest of DDA: distributions of variables and residuals, and the classical tests of independence."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Unpack

import numpy as np
import pandas as pd
from scipy.special import chdtrc, stdtr

from lc_core.base import Direction, Floats, Runner, RunOptions, Settings, check_bootstrap, check_seed, from_keywords
from lc_core.dda.independence import DDAResult
from lc_core.dda.moments import KEYS, LABELS, moment_differences
from lc_core.scores import (
    Items,
    Shape,
    bootstrap,
    percentile_interval,
    prepare_items,
    regress_independent_rows,
    shape_of,
)

SHAPES = ("xi", "forward residual", "eta", "reverse residual")


@dataclass(frozen=True, eq=False)
class Indicator:
    label: str
    value: float  # positive favours ξ → η
    replicates: Floats = field(repr=False)
    alpha: float

    @property
    def ci(self) -> tuple[float, float]:
        return percentile_interval(self.replicates, self.alpha)

    @property
    def direction(self) -> Direction:
        return Direction.from_interval(*self.ci)


@dataclass(frozen=True)
class ClassicalTest(DDAResult):
    forward: float  # χ² for Breusch–Pagan, r for a correlation
    reverse: float


@dataclass(frozen=True, eq=False)
class FullDDA:
    indicators: dict[tuple[str, str], Indicator]  # by component and key, such as ("variables", "skewdiff")
    tests: dict[str, ClassicalTest]
    shapes: dict[str, Shape]  # by the names in SHAPES

    def at(self, alpha: float) -> FullDDA:
        indicators = {key: replace(each, alpha=alpha) for key, each in self.indicators.items()}
        return FullDDA(indicators, {key: replace(each, alpha=alpha) for key, each in self.tests.items()}, self.shapes)


def dda_indicators(
    data: pd.DataFrame,
    xi: Sequence[str],
    eta: Sequence[str],
    *,
    alpha: float = 0.05,
    n_boot: int = 1000,
    seed: int = 0,
    **options: Unpack[RunOptions],
) -> FullDDA:
    """Everything in DDA but the three tests of `dda_independence`.

    Parameters
    ----------
    data, xi, eta, alpha, n_boot, seed, **options
        As in `analyse`.

    Returns
    -------
    FullDDA
        `indicators` with their intervals, the classical `tests`, and the `shapes` of scores and residuals.

    Examples
    --------
    >>> found = lc.dda_indicators(lc.simulate("skewed", n=1000), ["x1", "x2", "x3"], ["y1", "y2", "y3"])
    >>> print(found.indicators["variables", "skewdiff"].direction)
    xi->eta
    """
    settings, runner = from_keywords(
        "dda_indicators", options, RunOptions, xi=xi, eta=eta, alpha=alpha, n_boot=n_boot, seed=seed
    )
    check_bootstrap(alpha, n_boot)
    check_seed(seed)
    return full_dda(prepare_items(data, settings), settings, runner)


def full_dda(items: Items, settings: Settings, runner: Runner) -> FullDDA:
    fitted, alpha = regress_independent_rows(items, settings.seed), settings.alpha
    sample = moment_differences(items, items.values[None], np.ones((1, items.n)))[0]
    resamples = bootstrap(items, lambda values, counts, _: moment_differences(items, values, counts), settings, runner)
    indicators = {
        (component, key): Indicator(LABELS[component][key], float(value), replicates[~np.isnan(replicates)], alpha)
        for (component, key), value, replicates in zip(KEYS, sample, resamples.T, strict=True)
    }
    shapes = dict(zip(SHAPES, map(shape_of, fitted.reshape(4, -1)), strict=True))
    return FullDDA(indicators, _classical_tests(fitted, alpha), shapes)


def _classical_tests(fitted: Floats, alpha: float) -> dict[str, ClassicalTest]:
    n = fitted.shape[-1]
    predictor, residual = (fitted / fitted.std(axis=-1, keepdims=True)).swapaxes(0, 1)
    spread = _correlation(predictor, residual**2)
    chi_squares = {
        "breusch_pagan": ("Breusch–Pagan", n * np.mean(predictor * residual**2, axis=-1) ** 2 / 2),
        "breusch_pagan_studentized": ("Breusch–Pagan, studentised", n * spread**2),
    }
    correlations = {
        "squared_predictor": ("Predictor² with residual", _correlation(predictor**2, residual)),
        "squared_residual": ("Predictor with residual²", spread),
        "both_squared": ("Predictor² with residual²", _correlation(predictor**2, residual**2)),
    }
    tests = {}
    for key, (label, statistic) in (chi_squares | correlations).items():
        if key in chi_squares:
            p = chdtrc(1, statistic)
        else:
            p = 2 * stdtr(n - 2, -np.abs(statistic) * np.sqrt((n - 2) / (1 - statistic**2).clip(1e-15)))
        tests[key] = ClassicalTest(key, label, alpha, *p.tolist(), *statistic.tolist())
    return tests


def _correlation(first: Floats, second: Floats) -> Floats:
    """0 where one side is constant, as is the square of an evenly split yes/no item."""
    first, second = (each - each.mean(axis=-1, keepdims=True) for each in (first, second))
    return np.vecdot(first, second) / np.sqrt((np.vecdot(first, first) * np.vecdot(second, second)).clip(1e-12))
