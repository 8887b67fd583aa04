"""How the rows were sampled: with unequal chances, within strata, or in clusters such as schools or a diary's days."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import stdtrit

from lc_core.base import Floats, InputError, Ints, Settings, counted, kernel
from lc_core.scores.columns import numeric_column

MIN_CLUSTERS = 20  # fewer say too little about how clusters differ
_DOMINANT_SHARE = 2 / MIN_CLUSTERS


class Inflation(NamedTuple):
    factor: float  # of a variance, against as many independent rows of equal weight
    df: float  # of that estimate


@dataclass(frozen=True, eq=False)
class Sampling:
    weights: Floats  # with the mean 1
    clusters: Ints | None = None  # each row's, from 0
    strata: Ints | None = None

    @cached_property
    def is_weighted(self) -> bool:
        return bool(np.ptp(self.weights))

    @property
    def has_fractions(self) -> bool:
        """Of rows, in its resamples."""
        return self.is_weighted or self.strata is not None

    @property
    def is_simple(self) -> bool:
        return not self.has_fractions and self.clusters is None

    @property
    def n_clusters(self) -> int:
        return 0 if self.clusters is None else int(self.clusters.max()) + 1

    def clusters_only(self) -> Sampling:
        return Sampling(np.ones_like(self.weights), self.clusters)

    def mean(self, values: Floats) -> Floats:
        """Along the last axis, without the gaps."""
        is_given = ~np.isnan(values)
        return np.where(is_given, values, 0) @ self.weights / (is_given @ self.weights)

    def centred(self, values: Floats) -> Floats:
        return values - self.mean(values)[..., None]

    def standardised(self, values: Floats) -> Floats:
        centred = self.centred(values)
        return centred / np.sqrt(self.mean(centred**2))[..., None]

    def correlations(self, columns: Floats) -> Floats:
        """Each from the rows that have both columns; NaN where there are none."""
        centred = np.nan_to_num(self.centred(columns))
        squares = centred**2 * self.weights @ ~np.isnan(columns).T
        with np.errstate(invalid="ignore"):
            return centred * self.weights @ centred.T / np.sqrt(squares * squares.T)

    def inflation(self, contributions: Floats) -> Inflation:
        """Of the weighted sum of the rows' contributions, by linearisation. Clusters never make it more precise."""
        found = self._inflations(contributions)
        return max(found, key=lambda each: each.factor * stdtrit(each.df, 0.025) ** 2)  # the wider interval

    def design_effect(self, contributions: Floats) -> float:
        """For a test that has no use for degrees of freedom, and so must not gain from a low estimate."""
        return max(each.factor for each in self._inflations(contributions))

    def discount(self, contributions: Floats) -> float:
        """As `design_effect`, for evidence that a few rows can carry.

        The clusters' part is taken one standard error high, but fades out where chance alone could have given it.
        """
        if self.is_simple:
            return 1.0
        of_rows = float(self._unclustered._squares(contributions).sum())
        squares = self._squares(contributions) / max(of_rows, 1e-300)
        excess, by_chance = squares.sum() - 1, 2 * np.sqrt(2 / self._df)
        if excess <= by_chance:
            return max(of_rows, 1.0)
        sizes = np.bincount(self._units)
        raised = min(excess + squares.std() * np.sqrt(len(squares)), max(sizes @ sizes / sizes.sum() - 1, excess))
        return max(float(of_rows * (1 + raised * (1 - (by_chance / excess) ** 2))), 1.0)

    def resamples(self, rng: np.random.Generator, count: int, pattern: Ints, patterns: int) -> Floats:
        """(resample, pattern): the weight that each resample gives to the rows of each pattern, n in all."""
        # The whole sample moves with a cluster this large, so drawing it as one would hide its own chance variation.
        is_redrawn = (self._shares > _DOMINANT_SHARE) & (self.clusters is not None)
        grouping = self._stratum if self.has_fractions else self._units
        members, starts = np.argsort(grouping, kind="stable"), np.r_[0, np.bincount(grouping).cumsum()]
        if not self.has_fractions:
            return _whole_clusters(rng, count, pattern[members], starts, is_redrawn, patterns)
        return _rao_wu(rng, count, members, starts, self._units, self.weights, is_redrawn, pattern, patterns)

    @cached_property
    def _unclustered(self) -> Sampling:
        return self if self.clusters is None else replace(self, clusters=None)

    @cached_property
    def _units(self) -> Ints:
        """What was drawn: each row's cluster, or the row itself."""
        return np.arange(len(self.weights)) if self.clusters is None else self.clusters

    @cached_property
    def _stratum(self) -> Ints:
        """Of each unit."""
        found = np.zeros(self._units.max() + 1, np.int64)
        found[self._units] = 0 if self.strata is None else self.strata
        return found

    @cached_property
    def _shares(self) -> Floats:
        return np.bincount(self._units, self.weights) / len(self.weights)

    @cached_property
    def _freedom(self) -> Floats:
        """The share of each unit's variance that is left once the mean is taken off (Bell & McCaffrey 2002)."""
        return (1 - np.maximum(self._shares, 1 / np.bincount(self._stratum)[self._stratum])).clip(1e-9)

    @cached_property
    def _df(self) -> float:
        """Satterthwaite's. With equal units, it is their number less that of the strata."""
        variances = np.bincount(self._units, self.weights**2)
        return max(float(variances.sum() ** 2 / np.sum(variances**2 / self._freedom)), 1.0)

    def _inflations(self, contributions: Floats) -> list[Inflation]:
        """With the clusters, and without them."""
        if self.is_simple:
            return [Inflation(1.0, np.inf)]
        return [Inflation(float(each._squares(contributions).sum()), each._df) for each in (self, self._unclustered)]

    def _squares(self, contributions: Floats) -> Floats:
        """Each unit's part in the inflation."""
        centred = self.centred(contributions)
        totals = np.bincount(self._units, self.weights * centred)
        means = np.bincount(self._stratum, totals) / np.bincount(self._stratum)
        return (totals - means[self._stratum]) ** 2 / self._freedom / (self.weights @ centred**2 + 1e-300)


def known_rows(data: pd.DataFrame, settings: Settings) -> list[NDArray[np.bool_]]:
    """For each of the sampling columns, the rows that it lets in."""
    return [
        _weights(data[name]) > 0 if role == "weights" else data[name].notna().to_numpy()
        for role, name in settings.sampling.items()
    ]


def sampling_of(data: pd.DataFrame, settings: Settings, keep: NDArray[np.bool_]) -> Sampling:
    columns = {role: data[name][keep] for role, name in settings.sampling.items()}
    weights = _weights(columns["weights"]) if "weights" in columns else np.ones(keep.sum())
    strata = pd.factorize(columns["strata"])[0] if "strata" in columns else None
    clusters = _number_clusters(columns["cluster"], strata) if "cluster" in columns else None
    # Rounded, so that the weights' own scale leaves no trace.
    found = Sampling((weights / weights.mean()).round(12).clip(1e-12), clusters, strata)
    if (worth := len(weights) / float(np.mean(found.weights**2))) < min(MIN_CLUSTERS, keep.sum() / 2):
        raise InputError(
            f"A few rows carry nearly all of the weight in “{settings.weights}”, so that the sample is worth about "
            f"{counted(round(worth), 'respondent')}. Look for a missing-value code or a typing error in it."
        )
    return found if strata is None else replace(found, strata=_without_lone_units(found._stratum)[strata])


def _weights(column: pd.Series) -> Floats:
    weights = numeric_column(column)
    if count := int((weights < 0).sum()):
        raise InputError(
            f"“{column.name}” has {counted(count, 'negative weight')}, such as {np.nanmin(weights):g}. A survey weight "
            "cannot be negative: if that is a missing-value code, leave those cells empty."
        )
    if not (weights > 0).any():
        raise InputError(f"Every weight in “{column.name}” is zero. Choose another column.")
    return weights


def _number_clusters(column: pd.Series, strata: Ints | None) -> Ints:
    """In order of first appearance. Surveys often number their clusters anew in each stratum."""
    clusters, names = pd.factorize(column)
    if strata is not None:
        clusters = pd.factorize(strata * len(names) + clusters)[0]
    if (count := int(clusters.max()) + 1) < MIN_CLUSTERS:
        nested = " If they are numbered within strata, name the strata too." if strata is None else ""
        raise InputError(
            f"“{column.name}” has {counted(count, 'cluster')}, and resampling them takes at least {MIN_CLUSTERS}. "
            f"Hold it constant as a covariate with categories instead.{nested}"
        )
    return clusters


def _without_lone_units(of_units: Ints) -> Ints:
    """A new number for each stratum. One unit shows no variance, so such strata are pooled, which errs high."""
    sizes = np.bincount(of_units)
    pooled = np.argsort(sizes, kind="stable")[: max((sizes == 1).sum(), 2) if 1 in sizes else 0]
    numbers = np.arange(len(sizes))
    numbers[pooled] = -1
    return pd.factorize(numbers)[0]


def whole_counts(counts: Floats) -> Floats:
    """Rounded along each resample, so that its total stays."""
    return np.diff(counts.cumsum(axis=1).round(), axis=1, prepend=0)


@kernel
def _whole_clusters(
    rng: np.random.Generator, count: int, pattern: Ints, starts: Ints, is_redrawn: NDArray[np.bool_], patterns: int
) -> Floats:
    """Draw clusters until a resample has n rows; the last is cut short. `pattern` is in the order of the clusters."""
    found = np.zeros((count, patterns))
    for resample in range(count):
        wanted = len(pattern)
        while wanted:
            cluster = int(rng.random() * (len(starts) - 1))
            size = starts[cluster + 1] - starts[cluster]
            for at in range(min(size, wanted)):
                found[
                    resample, pattern[starts[cluster] + (int(rng.random() * size) if is_redrawn[cluster] else at)]
                ] += 1
            wanted -= min(size, wanted)
    return found


@kernel
def _rao_wu(
    rng: np.random.Generator,
    count: int,
    members: Ints,
    starts: Ints,
    units: Ints,
    weights: Floats,
    is_redrawn: NDArray[np.bool_],
    pattern: Ints,
    patterns: int,
) -> Floats:
    """Draw one unit fewer than each stratum has, and scale their weights up (Rao, Wu & Yue 1992)."""
    found, times = np.zeros((count, patterns)), np.zeros(len(members))
    for resample in range(count):
        total = times[:] = 0.0
        for stratum in range(len(starts) - 1):
            size = starts[stratum + 1] - starts[stratum]
            for _ in range(size - 1):
                times[members[starts[stratum] + int(rng.random() * size)]] += size / (size - 1)
        for row in range(len(units)):
            weight = times[units[row]] * weights[row] * (rng.standard_exponential() if is_redrawn[units[row]] else 1.0)
            found[resample, pattern[row]] += weight
            total += weight
        for each in range(patterns):
            found[resample, each] *= len(units) / total
    return found
