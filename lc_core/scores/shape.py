"""How far one variable is from normal."""

from dataclasses import dataclass

import numpy as np
lazy from scipy import stats  # half a second that the dashboard's start does not need

from lc_core.base import Floats, Ints
from lc_core.scores.clusters import design_effect


@dataclass(frozen=True)
class Shape:
    """Skewness with D'Agostino's test, and excess kurtosis with the Anscombe–Glynn test."""

    skewness: float
    skewness_z: float
    skewness_p: float
    kurtosis: float
    kurtosis_z: float
    kurtosis_p: float

    @property
    def normality_p(self) -> float:
        """D'Agostino–Pearson: the two squared z's are χ² with two degrees of freedom."""
        return float(np.exp(-(self.skewness_z**2 + self.kurtosis_z**2) / 2))


def shape_of(values: Floats, clusters: Ints | None = None) -> Shape:
    z = stats.zscore(values)
    # Each row's part in the two statistics, if the variable is normal.
    skewness_z = stats.skewtest(values).statistic / np.sqrt(design_effect(z**3 - 3 * z, clusters))
    kurtosis_z = stats.kurtosistest(values).statistic / np.sqrt(design_effect(z**4 - 6 * z**2, clusters))
    skewness_p, kurtosis_p = 2 * stats.norm.sf(np.abs([skewness_z, kurtosis_z]))
    numbers = stats.skew(values), skewness_z, skewness_p, stats.kurtosis(values), kurtosis_z, kurtosis_p
    return Shape(*map(float, numbers))
