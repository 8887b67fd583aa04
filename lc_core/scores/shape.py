"""How far one variable is from normal."""

from dataclasses import dataclass

import numpy as np
lazy from scipy import stats  # half a second that the dashboard's start does not need

from lc_core.base import Floats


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


def shape_of(values: Floats) -> Shape:
    skewness_z, skewness_p = stats.skewtest(values)
    kurtosis_z, kurtosis_p = stats.kurtosistest(values)
    numbers = stats.skew(values), skewness_z, skewness_p, stats.kurtosis(values), kurtosis_z, kurtosis_p
    return Shape(*map(float, numbers))
