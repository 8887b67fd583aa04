"""Rows that belong together, such as pupils of one school or the days of one diary."""

import numpy as np
import pandas as pd

from lc_core.base import Floats, InputError, Ints, counted, kernel

MIN_CLUSTERS = 20  # fewer say too little about how clusters differ


def number_clusters(column: pd.Series) -> Ints:
    """0, 1, … in order of first appearance."""
    clusters, names = pd.factorize(column)
    if len(names) < MIN_CLUSTERS:
        raise InputError(
            f"“{column.name}” has {counted(len(names), 'cluster')}, and resampling them takes at least {MIN_CLUSTERS}. "
            "Hold it constant as a covariate with categories instead."
        )
    return clusters


def design_effect(contributions: Floats, clusters: Ints | None, errors: float = 0) -> float:
    """By how much the clusters multiply the variance of the rows' summed contributions; at least 1.

    `errors` adds so many of the estimate's standard errors, up to what identical rows in each cluster would give.
    """
    if clusters is None:
        return 1.0
    centred, sizes = contributions - contributions.mean(), np.bincount(clusters)
    squares = (
        np.bincount(clusters, centred) ** 2 * len(sizes) / (len(sizes) - 1) / np.maximum(centred @ centred, 1e-300)
    )
    raised = min(squares.sum() + errors * squares.std() * np.sqrt(len(sizes)), sizes @ sizes / sizes.sum())
    return max(float(squares.sum()), float(raised), 1.0)


def one_row_each(clusters: Ints, rng: np.random.Generator) -> Ints:
    shuffled = rng.permutation(len(clusters))
    return np.sort(shuffled[np.unique(clusters[shuffled], return_index=True)[1]])


@kernel
def tally_clusters(rng: np.random.Generator, resamples: int, pattern: Ints, starts: Ints, patterns: int) -> Floats:
    """Draw whole clusters until a resample has as many rows as the sample; the last one is cut short.

    `pattern` is in the order of the clusters, which begin at `starts`.
    """
    counts = np.zeros((resamples, patterns))
    for resample in range(resamples):
        wanted = len(pattern)
        while wanted:
            cluster = int(rng.random() * (len(starts) - 1))
            size = min(starts[cluster + 1] - starts[cluster], wanted)
            for row in range(starts[cluster], starts[cluster] + size):
                counts[resample, pattern[row]] += 1
            wanted -= size
    return counts
