"""DDA's independence component: test each direction's residual against its predictor, once."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Unpack

import numpy as np
import pandas as pd

from lc_core.base import (
    Direction,
    Floats,
    Runner,
    RunOptions,
    Settings,
    check_alpha,
    check_choice,
    check_seed,
    from_keywords,
    random_stream,
)
from lc_core.dependence import count_as_large, hsic_p, hsic_terms, median_bandwidths, unweighted_pairs
from lc_core.scores import Items, Sampling, prepare_items, regress_sample, replicate, unweighted

_FEWEST_REPLICATES, _REPLICATES_BEYOND_ALPHA = 500, 5
_PERMUTATIONS_IN_A_TASK = 50


@dataclass(frozen=True)
class DDAResult:
    test: str
    label: str
    alpha: float
    p_forward: float  # ξ against the residual of η
    p_reverse: float

    @property
    def direction(self) -> Direction:
        """Independence should hold in the true direction and fail in the other."""
        if self.p_forward < self.alpha:
            return Direction.CONFOUNDER if self.p_reverse < self.alpha else Direction.ETA_TO_XI
        return Direction.XI_TO_ETA if self.p_reverse < self.alpha else Direction.UNDECIDED

    def at(self, alpha: float) -> DDAResult:
        return replace(self, alpha=alpha)


def replicates_for(alpha: float) -> int:
    """A p-value cannot be smaller than one over the number of replicates, so a small α takes more."""
    tasks = math.ceil(_REPLICATES_BEYOND_ALPHA / alpha / _PERMUTATIONS_IN_A_TASK - 1e-9)
    return max(_FEWEST_REPLICATES, tasks * _PERMUTATIONS_IN_A_TASK)


def _dcor(fitted: Floats, discounts: Floats, replicates: int, seed: int, runner: Runner) -> Floats:
    pairs = unweighted_pairs(fitted)

    def count(task: int) -> Floats:
        return count_as_large(pairs, random_stream(seed, "dda dcor", task), _PERMUTATIONS_IN_A_TASK, discounts)

    counts = runner.map(count, range(replicates // _PERMUTATIONS_IN_A_TASK))
    return (1 + np.sum(counts, axis=0)) / (1 + replicates)


def _hsic_gamma(fitted: Floats, discounts: Floats, replicates: int, seed: int, runner: Runner) -> Floats:
    return hsic_p(unweighted_pairs(fitted), random_stream(seed, "dda gamma"), discounts)


def _hsic_bootstrap(fitted: Floats, discounts: Floats, replicates: int, seed: int, runner: Runner) -> Floats:
    """Sen & Sen (2014): draw predictors and residuals apart, refit, and keep the sample's bandwidths."""
    n = fitted.shape[-1]
    pairs = unweighted_pairs(fitted)
    bandwidths = median_bandwidths(pairs)

    def under_independence(rng: np.random.Generator, size: int) -> Floats:
        rows = rng.integers(n, size=(2, size, n))
        drawn = np.empty((2, size, 2, n))
        predictor, error = drawn[:, :, 0], drawn[:, :, 1]
        predictor[:], error[:] = fitted[:, 0].take(rows[0], axis=1), fitted[:, 1].take(rows[1], axis=1)
        predictor -= predictor.mean(axis=-1, keepdims=True)
        # The fitted line drops out of the new residual, which is the error less its own regression.
        error -= predictor * (np.vecdot(predictor, error) / np.vecdot(predictor, predictor).clip(1e-12))[..., None]
        statistics = hsic_terms(unweighted_pairs(drawn.reshape(-1, 2, n)), bandwidths.repeat(size, axis=0))[0]
        return statistics.reshape(2, size).T

    null = replicate(under_independence, replicates, n, seed, "dda bootstrap", runner)
    return (1 + (null >= hsic_terms(pairs, bandwidths)[0] / discounts).sum(axis=0)) / (1 + replicates)


TESTS: frozendict[str, tuple[str, Callable[[Floats, Floats, int, int, Runner], Floats]]] = frozendict(
    {
        "dcor": ("Distance correlation", _dcor),
        "hsic_gamma": ("HSIC, gamma", _hsic_gamma),
        "hsic_bootstrap": ("HSIC, bootstrap", _hsic_bootstrap),
    }
)


def independence_test(items: Items, test: str, settings: Settings, runner: Runner) -> DDAResult:
    (label, p_values), plain = TESTS[test], unweighted(items)
    fitted = regress_sample(plain)
    discounts = np.array([_design_effect(each, plain.sampling) for each in fitted])
    found = p_values(fitted, discounts, replicates_for(settings.alpha), settings.seed, runner)
    return DDAResult(test, label, settings.alpha, *found.tolist())


def _design_effect(pair: Floats, sampling: Sampling) -> float:
    """Clusters inflate a statistic by the mean design effect of its components (Rao & Scott 1981).

    The largest components are the smoothest: products of the low-order functions of predictor and residual.
    """
    if sampling.is_simple:
        return 1.0
    (x, xx), (y, yy) = (sampling.centred(np.array([np.tanh(z), np.tanh(z) ** 2])) for z in sampling.standardised(pair))
    return float(np.mean([sampling.design_effect(each) for each in (x * yy, xx * y, xx * yy)]))


def dda_independence(
    data: pd.DataFrame,
    xi: Sequence[str],
    eta: Sequence[str],
    *,
    test: str = "hsic_gamma",
    alpha: float = 0.05,
    seed: int = 0,
    **options: Unpack[RunOptions],
) -> DDAResult:
    """Run one of DDA's three tests of independence, in both directions.

    Parameters
    ----------
    test : {"hsic_gamma", "hsic_bootstrap", "dcor"}
    data, xi, eta, alpha, seed, **options
        As in `analyse`.

    Returns
    -------
    DDAResult
        `p_forward`, `p_reverse`, and a `direction` that can also be "confounder".

    Examples
    --------
    >>> lc.dda_independence(lc.simulate("skewed", n=1000), ["x1", "x2", "x3"], ["y1", "y2", "y3"]).p_reverse < 0.05
    True
    """
    settings, runner = from_keywords("dda_independence", options, RunOptions, xi=xi, eta=eta, alpha=alpha, seed=seed)
    check_choice("DDA test", test, TESTS)
    check_alpha(alpha)
    check_seed(seed)
    return independence_test(prepare_items(data, settings), test, settings, runner)
