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
    Sampling,
    Shape,
    bootstrap,
    percentile_interval,
    prepare_items,
    regress_sample,
    shape_of,
    unweighted,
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
    fitted, alpha = regress_sample(items), settings.alpha
    sample = moment_differences(items, items.values[None], items.sampling.weights[None])[0]
    resamples = bootstrap(items, lambda values, counts, _: moment_differences(items, values, counts), settings, runner)
    indicators = {
        (component, key): Indicator(LABELS[component][key], float(value), replicates[~np.isnan(replicates)], alpha)
        for (component, key), value, replicates in zip(KEYS, sample, resamples.T, strict=True)
    }
    shapes = {name: shape_of(each, items.sampling) for name, each in zip(SHAPES, fitted.reshape(4, -1), strict=True)}
    return FullDDA(indicators, _classical_tests(unweighted(items), alpha), shapes)


def _classical_tests(items: Items, alpha: float) -> dict[str, ClassicalTest]:
    x, e = items.sampling.standardised(regress_sample(items)).swapaxes(0, 1)
    spread, n = _correlation(x, e**2, items.sampling)
    chi_squares = {
        "breusch_pagan": ("Breusch–Pagan", n * np.mean(x * e**2, axis=-1) ** 2 / 2),
        "breusch_pagan_studentized": ("Breusch–Pagan, studentised", n * spread**2),
    }
    tests = {
        key: ClassicalTest(key, label, alpha, *chdtrc(1, statistic).tolist(), *statistic.tolist())
        for key, (label, statistic) in chi_squares.items()
    }
    for key, label, first, second in (
        ("squared_predictor", "Predictor² with residual", x**2, e),
        ("squared_residual", "Predictor with residual²", x, e**2),
        ("both_squared", "Predictor² with residual²", x**2, e**2),
    ):
        r, n = _correlation(first, second, items.sampling)
        p = 2 * stdtr(df := (n - 2).clip(1), -np.abs(r) * np.sqrt(df / (1 - r**2).clip(1e-15)))
        tests[key] = ClassicalTest(key, label, alpha, *p.tolist(), *r.tolist())
    return tests


def _correlation(first: Floats, second: Floats, sampling: Sampling) -> tuple[Floats, Floats]:
    """With the number of independent rows that it rests on.

    It is 0 where one side is constant, as is the square of an evenly split yes/no item.
    """
    first, second = sampling.centred(first), sampling.centred(second)
    r = np.vecdot(first, second) / np.sqrt((np.vecdot(first, first) * np.vecdot(second, second)).clip(1e-12))
    return r, first.shape[-1] / np.array([sampling.design_effect(each) for each in first * second])
