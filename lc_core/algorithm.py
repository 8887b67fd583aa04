"""The Latent Causation algorithm, as published (Pollaris & Bontempi 2020)."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Unpack

import numpy as np
import pandas as pd

from lc_core.base import (
    DEFAULT_NAMES,
    KNOWN_ORDERS,
    BootstrapOptions,
    Direction,
    Floats,
    InputError,
    Names,
    Runner,
    Settings,
    check_bootstrap,
    check_choice,
    check_names,
    check_number,
    check_seed,
    check_whole_number,
    confidence,
    counted,
    for_stdout,
    from_keywords,
    number,
    random_stream,
    resamples_needed,
)
from lc_core.dependence import SHARING, STATISTICS, Pairs, sort_pairs
from lc_core.scores import (
    Items,
    bootstrap,
    check_item_options,
    interval_reach,
    percentile_interval,
    prepare_items,
    regress,
    regress_sample,
    whole_counts,
)

_MOST_PAIRS = 10_000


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

    @property
    def ci_errors(self) -> tuple[float, float]:
        """The Monte Carlo standard errors of the interval's ends."""
        low, high = interval_reach(self.differences, self.alpha)[1].tolist()
        return low, high

    @property
    def depends_on_seed(self) -> bool:
        """Another seed could well move an end across zero."""
        lower, upper = interval_reach(self.differences, self.alpha)[0]
        return bool(lower[0] <= 0 < lower[1] or upper[0] < 0 <= upper[1])

    def at(self, alpha: float) -> LCResult:
        """The same bootstrap, read at another α."""
        check_bootstrap(alpha, self.n_boot)
        return replace(self, alpha=alpha)

    def __str__(self) -> str:
        return for_stdout(self.summary(DEFAULT_NAMES))

    def summary(self, names: Names) -> str:
        low, high = self.ci
        undefined = f", undefined in {counted(self.n_undefined, 'resample')}" if self.n_undefined else ""
        return (
            f"Published LC ({self.statistic}): {self.direction.describe(names)}; difference {number(self.difference)}, "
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
    **options: Unpack[BootstrapOptions],
) -> LCResult:
    """Run the algorithm as published, without the verdict that `analyse` adds.

    Parameters
    ----------
    data, xi, eta, statistic, alpha, n_boot, seed, **options
        As in `analyse`.

    Returns
    -------
    LCResult
        `direction`; the sample's `forward`, `reverse` and `difference`; the resamples' `differences` and `ci`.

    Examples
    --------
    >>> data = lc.simulate("skewed", n=1000)
    >>> print(lc.latent_causation(data, ["x1", "x2", "x3"], ["y1", "y2", "y3"]).direction)
    xi->eta
    """
    settings, runner = from_keywords(
        "latent_causation",
        options,
        BootstrapOptions,
        xi=xi,
        eta=eta,
        statistic=statistic,
        alpha=alpha,
        n_boot=n_boot,
        seed=seed,
    )
    check_settings(settings)
    items = prepare_items(data, settings)
    regress_sample(items)  # refuses scores that leave nothing to test
    return bootstrap_differences(items, [statistic], settings, runner)[statistic]


def check_settings(settings: Settings) -> None:
    """Refuse whatever cannot work on any data."""
    check_choice("statistic", settings.statistic, STATISTICS)
    check_bootstrap(settings.alpha, settings.n_boot)
    check_seed(settings.seed)
    check_number("The threshold for differences of p-values", settings.p_threshold, 0, 1)
    check_names(settings.names)
    check_item_options(settings)
    check_whole_number("The number of pairs", settings.n_pairs, 1, _MOST_PAIRS)
    if settings.known_order is not None:
        check_choice("known order", settings.known_order, KNOWN_ORDERS)


def bootstrap_differences(
    items: Items, statistics: Sequence[str], settings: Settings, runner: Runner
) -> dict[str, LCResult]:
    """LC with each of the statistics, on one set of resamples and scores."""
    if not statistics:
        return {}

    def dependence_both_ways(values: Floats, counts: Floats, rng: np.random.Generator) -> Floats:
        @cache
        def pairs(is_rounded: bool) -> Pairs:
            return sort_pairs(*regress(items, values, whole_counts(counts) if is_rounded else counts))

        chosen = [STATISTICS[name] for name in statistics]
        return np.stack([each.both_ways(pairs(each.permutes and has_fractions), rng) for each in chosen], axis=1)

    has_fractions, weights = items.sampling.has_fractions, items.sampling.weights
    sample = dependence_both_ways(items.values[None], weights[None], random_stream(settings.seed, "sample"))
    together = SHARING if any(STATISTICS[name].permutes for name in statistics) else 1
    resamples = bootstrap(items, dependence_both_ways, settings, runner, together)
    measured = np.concatenate([sample, resamples]).swapaxes(0, 1)
    return {name: _result(items, name, each, settings) for name, each in zip(statistics, measured, strict=True)}


def _result(items: Items, name: str, both_ways: Floats, settings: Settings) -> LCResult:
    """Row 0 of `both_ways` is the sample; the rest are the resamples."""
    differences = STATISTICS[name].difference(both_ways)
    if STATISTICS[name].p_value_of:
        differences[np.abs(differences) < settings.p_threshold] = 0
    defined = differences[1:][~np.isnan(differences[1:])]
    undefined = settings.n_boot - len(defined)
    if len(defined) < resamples_needed(settings.alpha):
        raise InputError(
            f"In {undefined} of {settings.n_boot} resamples a score did not vary, which leaves too few. "
            "Look for nearly constant items or a huge value; add items or respondents, or raise B."
        )
    (forward, reverse), difference = both_ways[0].tolist(), float(differences[0])
    return LCResult(name, settings.alpha, forward, reverse, difference, defined, undefined, items.n, items.n_dropped)
