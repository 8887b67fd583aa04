"""Seeded batches of random replicates, and bootstrap resamples as counts over the distinct rows."""

from collections.abc import Callable

import numpy as np

from lc_core.base import Floats, Ints, Runner, Settings, kernel, random_stream, single_blas_thread
from lc_core.scores.items import Items

_ROWS_IN_A_BATCH = 200_000
_LARGEST_BATCH = 64


@single_blas_thread()
def replicate(
    work: Callable[[np.random.Generator, int], Floats], count: int, n: int, seed: int, purpose: str, runner: Runner
) -> Floats:
    """Join `count` replicates from work(rng, size). Batches depend on n alone, never on the workers."""
    size = min(max(_ROWS_IN_A_BATCH // n, 1), _LARGEST_BATCH)

    def batch(start: int) -> Floats:
        return work(random_stream(seed, purpose, start), min(size, count - start))

    return np.concatenate(runner.map(batch, range(0, count, size)))


def bootstrap(
    items: Items, work: Callable[[Floats, Floats, np.random.Generator], Floats], settings: Settings, runner: Runner
) -> Floats:
    """Apply work(values, counts, rng) to batches of resamples. One seed gives every caller the same ones."""
    values, pattern = items.distinct_rows

    def batch(rng: np.random.Generator, size: int) -> Floats:
        if not items.sampling.is_simple:
            return work(values[None], items.sampling.resamples(rng, size, pattern, values.shape[1]), rng)
        drawn = rng.integers(items.n, size=(size, items.n), dtype=np.uint32)
        return work(values[None], _tally(drawn, pattern, values.shape[1]), rng)

    return replicate(batch, settings.n_boot, items.n, settings.seed, "bootstrap", runner)


def percentile_interval(replicates: Floats, alpha: float) -> tuple[float, float]:
    low, high = np.quantile(replicates, [alpha / 2, 1 - alpha / 2])
    return float(low), float(high)


def interval_reach(replicates: Floats, alpha: float) -> tuple[Floats, Floats]:
    """Where another seed could put each end of the percentile interval, as (end, from and to); and the ends' Monte
    Carlo standard errors."""
    spread = np.sqrt(alpha / 2 * (1 - alpha / 2) / len(replicates))  # of the share of replicates beyond an end
    shares = (np.array([[alpha / 2], [1 - alpha / 2]]) + np.array([-2, 2]) * spread).clip(0, 1)
    reach = np.quantile(replicates, shares)
    return reach, (np.diff(reach) / np.diff(shares) * spread).ravel()


@kernel
def _tally(drawn: Ints, pattern: Ints, patterns: int) -> Floats:
    counts = np.zeros((len(drawn), patterns))
    for resample in range(len(drawn)):
        for row in drawn[resample]:
            counts[resample, pattern[row]] += 1
    return counts
