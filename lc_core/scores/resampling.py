"""Seeded batches of random replicates, and bootstrap resamples as counts over the distinct rows."""

from collections.abc import Callable

import numpy as np

from lc_core.base import Floats, Ints, Runner, Settings, kernel, random_stream, single_blas_thread
from lc_core.scores.items import Items

_ROWS_IN_A_BATCH, _MOST_ROWS_TOGETHER = 200_000, 1_600_000
_LARGEST_BATCH = 64


def _batch_size(n: int) -> int:
    """It depends on n alone, never on the workers."""
    return min(max(_ROWS_IN_A_BATCH // n, 1), _LARGEST_BATCH)


@single_blas_thread()
def replicate(
    work: Callable[[np.random.Generator, int], Floats], count: int, n: int, seed: int, purpose: str, runner: Runner
) -> Floats:
    """Join `count` replicates from work(rng, size)."""
    size = _batch_size(n)

    def batch(start: int) -> Floats:
        return work(random_stream(seed, purpose, start), min(size, count - start))

    return np.concatenate(runner.map(batch, range(0, count, size)))


@single_blas_thread()
def bootstrap(
    items: Items,
    work: Callable[[Floats, Floats, np.random.Generator], Floats],
    settings: Settings,
    runner: Runner,
    together: int = 1,
) -> Floats:
    """Apply work(values, counts, rng) to batches of resamples. One seed gives every caller the same ones.

    Small batches are joined, up to `together` resamples.
    """
    (values, pattern), size, count = items.distinct_rows, _batch_size(items.n), settings.n_boot
    step = size * max(min(together, _MOST_ROWS_TOGETHER // items.n) // size, 1)

    def counts(rng: np.random.Generator, size: int) -> Floats:
        if not items.sampling.is_simple:
            return items.sampling.resamples(rng, size, pattern, values.shape[1])
        return _tally(rng.integers(items.n, size=(size, items.n), dtype=np.uint32), pattern, values.shape[1])

    def task(start: int) -> Floats:
        streams = {
            at: random_stream(settings.seed, "bootstrap", at) for at in range(count)[start : start + step : size]
        }
        drawn = [counts(rng, min(size, count - at)) for at, rng in streams.items()]
        return work(values[None], np.vstack(drawn) if len(drawn) > 1 else drawn[0], streams[start])

    return np.concatenate(runner.map(task, range(0, count, step)))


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
