"""The Latent Causation algorithm, as published (Pollaris & Bontempi 2020)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import Event
from typing import Unpack

import numpy as np
import pandas as pd

from lc_core.dependence import STATISTICS
from lc_core.direction import DEFAULT_NAMES, Direction, Names
from lc_core.errors import InputError
from lc_core.items import ItemOptions, Items, prepare_items
from lc_core.numeric import Floats, random_stream
from lc_core.parallel import Runner
from lc_core.regression import fit_pairs, fit_sample
from lc_core.resampling import bootstrap, percentile_interval
from lc_core.validation import check_bootstrap, check_choice, check_number, check_seed, resamples_needed
from lc_core.wording import confidence, counted, number


@dataclass(frozen=True, eq=False)
class LCResult:
    statistic: str
    alpha: float
    forward: float  # dependence of η's residual on ξ in the sample; a p-value for the p-value statistics
    reverse: float
    difference: float  # positive favours ξ → η
    differences: Floats = field(repr=False)  # one for each resample in which the statistic is defined
    n_undefined: int
    n: int
    n_dropped: int

    @property
    def n_boot(self) -> int:
        return len(self.differences) + self.n_undefined

    @cached_property
    def ci(self) -> tuple[float, float]:
        return percentile_interval(self.differences, self.alpha)

    @property
    def direction(self) -> Direction:
        return Direction.from_interval(*self.ci)

    def at(self, alpha: float) -> "LCResult":
        """The same bootstrap, read at another α."""
        check_bootstrap(alpha, self.n_boot)
        return replace(self, alpha=alpha)

    def __str__(self) -> str:
        return self.summary(DEFAULT_NAMES)

    def summary(self, names: Names) -> str:
        low, high = self.ci
        undefined = f", undefined in {counted(self.n_undefined, 'resample')}" if self.n_undefined else ""
        return (
            f"Published LC ({self.statistic}): {self.direction.describe(names)}; "
            f"difference {number(self.difference)}, "
            f"{confidence(self.alpha)} interval [{number(low)}, {number(high)}], n = {self.n:,}{undefined}"
        )


def latent_causation(
    data: pd.DataFrame,
    xi: Sequence[str],
    eta: Sequence[str],
    *,
    statistic: str = "hsic",
    alpha: float = 0.05,
    n_boot: int = 1000,
    seed: int = 0,
    p_threshold: float = 0.0,
    progress: Callable[[float], None] | None = None,
    cancel: Event | None = None,
    workers: int | None = None,
    **options: Unpack[ItemOptions],
) -> LCResult:
    """Run the published algorithm, without the checks that `analyse` adds.

    Differences of p-values smaller than `p_threshold` count as 0. `progress` receives the share done; setting
    `cancel` raises `Cancelled`. The other options are those of `prepare_items`.
    """
    items = prepare_items(data, xi, eta, **options)
    runner = Runner(progress, cancel, workers)
    return bootstrap_differences(items, [statistic], alpha, n_boot, seed, p_threshold, runner)[statistic]


def bootstrap_differences(
    items: Items,
    statistics: Sequence[str],
    alpha: float,
    n_boot: int,
    seed: int,
    p_threshold: float,
    runner: Runner,
) -> dict[str, LCResult]:
    """LC with each of the statistics, on one set of resamples and scores."""
    check_settings(statistics, alpha, n_boot, seed, p_threshold)
    check_scores(items)
    if not statistics:
        return {}

    def dependence_both_ways(values: Floats, counts: Floats, rng: np.random.Generator) -> Floats:
        pairs = fit_pairs(items, values, counts)
        return np.stack([STATISTICS[name].both_ways(pairs, rng) for name in statistics], axis=1)

    sample = dependence_both_ways(items.values[None], np.ones((1, items.n)), random_stream(seed, "sample"))
    resamples = bootstrap(items, dependence_both_ways, n_boot, seed, runner)
    measured = np.concatenate([sample, resamples]).swapaxes(0, 1)
    return {
        name: _result(items, name, both_ways, alpha, p_threshold)
        for name, both_ways in zip(statistics, measured, strict=True)
    }


def check_settings(statistics: Sequence[str], alpha: float, n_boot: int, seed: int, p_threshold: float) -> None:
    for name in statistics:
        check_choice("statistic", name, STATISTICS)
    check_bootstrap(alpha, n_boot)
    check_seed(seed)
    check_number("The threshold for differences of p-values", p_threshold, 0, 1)


def check_scores(items: Items) -> Floats:
    """The sample's scores and residuals, as from `fit_sample`, if there is anything in them to test."""
    fitted = fit_sample(items)
    (xi_score, eta_residual), (eta_score, _) = fitted.std(axis=-1)
    if min(xi_score, eta_score) < 1e-6:
        raise InputError("The covariates explain one of the scores completely. Remove a covariate.")
    if eta_residual < 1e-5 * eta_score:
        first, second = ", ".join(map(str, items.xi)), ", ".join(map(str, items.eta))
        raise InputError(
            f"The scores from “{first}” and from “{second}” are perfectly correlated, so nothing is left to test. "
            "Check that one side is not a copy or a total of the other, and that no row holds a huge missing code."
        )
    return fitted


def _result(items: Items, name: str, both_ways: Floats, alpha: float, p_threshold: float) -> LCResult:
    """Row 0 of `both_ways` is the sample; the rest are the resamples."""
    differences = STATISTICS[name].difference(both_ways)
    if STATISTICS[name].p_value_of:
        differences[np.abs(differences) < p_threshold] = 0
    undefined = np.isnan(differences[1:])
    if (~undefined).sum() < resamples_needed(alpha):
        raise InputError(
            f"In {undefined.sum()} of {len(undefined)} resamples a score did not vary, which leaves too few. "
            "Look for nearly constant items or a huge value; add items or respondents, or raise B."
        )
    forward, reverse = both_ways[0].tolist()
    defined = differences[1:][~undefined]
    return LCResult(
        name,
        alpha,
        forward,
        reverse,
        float(differences[0]),
        defined,
        int(undefined.sum()),
        items.n,
        items.n_dropped,
    )
