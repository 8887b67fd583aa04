"""How far one variable is from normal."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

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
    moments = float(sampling.mean(z**3)), float(sampling.mean(z**4) - 3)
    tests = np.array([_skewness_z(moments[0], len(z)), _kurtosis_z(moments[1], len(z))])
    if sampling.is_weighted:  # those two tests take no weights, so their large-sample forms stand in
        tests = np.array(moments) * np.sqrt(len(z) / np.array([6, 24]))
    # Each row's part in the two statistics, if the variable is normal.
    tests /= np.sqrt([sampling.design_effect(each) for each in (z**3 - 3 * z, z**4 - 6 * z**2)])
    return Shape(*np.c_[moments, tests, 2 * ndtr(-np.abs(tests))].ravel().tolist())


# scipy.stats has both tests, but importing it takes longer than a small analysis.
def _skewness_z(skewness: float, n: int) -> float:
    """D'Agostino (1970): Johnson's SU curve with the statistic's variance and kurtosis."""
    variance = 6 * (n - 2) / ((n + 1) * (n + 3))
    kurtosis = 3 * (n**2 + 27 * n - 70) * (n + 1) * (n + 3) / ((n - 2) * (n + 5) * (n + 7) * (n + 9))
    w_squared = np.sqrt(2 * (kurtosis - 1)) - 1
    return np.arcsinh(skewness * np.sqrt((w_squared - 1) / (2 * variance))) / np.sqrt(np.log(w_squared) / 2)


def _kurtosis_z(excess: float, n: int) -> float:
    """Anscombe & Glynn (1983): the reciprocal of a χ² with the statistic's first three moments, by its cube root."""
    standard = (excess + 6 / (n + 1)) / np.sqrt(24 * n * (n - 2) * (n - 3) / ((n + 1) ** 2 * (n + 3) * (n + 5)))
    skew = 6 * (n**2 - 5 * n + 2) / ((n + 7) * (n + 9)) * np.sqrt(6 * (n + 3) * (n + 5) / (n * (n - 2) * (n - 3)))
    df = 6 + 8 / skew * (2 / skew + np.sqrt(1 + 4 / skew**2))
    reciprocal = 1 + standard * np.sqrt(2 / (df - 4))
    z = (1 - 2 / (9 * df) - np.cbrt((1 - 2 / df) / reciprocal)) * np.sqrt(4.5 * df)
    return z if reciprocal > 0 else -z  # flatter than that curve can be, as two values are; SciPy's z is then positive
