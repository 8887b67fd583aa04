"""How far one variable is from normal."""

from dataclasses import dataclass

import numpy as np
lazy from scipy import stats  # half a second that the dashboard's start does not need

from lc_core.base import Floats
from lc_core.scores.sampling import Sampling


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


def shape_of(values: Floats, sampling: Sampling) -> Shape:
    z = sampling.standardised(values)
    moments = sampling.mean(z**3), sampling.mean(z**4) - 3
    tests = np.array([stats.skewtest(values).statistic, stats.kurtosistest(values).statistic])
    if sampling.is_weighted:  # those two tests take no weights, so their large-sample forms stand in
        tests = np.array(moments) * np.sqrt(len(z) / np.array([6, 24]))
    # Each row's part in the two statistics, if the variable is normal.
    tests /= np.sqrt([sampling.inflation(each).factor for each in (z**3 - 3 * z, z**4 - 6 * z**2)])
    return Shape(*np.c_[moments, tests, 2 * stats.norm.sf(np.abs(tests))].ravel().tolist())
