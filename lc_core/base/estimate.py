"""A number with its interval, and those that describe how two constructs go together."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtrit

from lc_core.base.direction import Direction


@dataclass(frozen=True)
class Estimate:
    """By default a correlation, with the standard error of its Fisher transform."""

    value: float
    error: float
    df: float = np.inf
    bound: float | None = 1.0  # the largest size that it could have; None for a plain standard error

    def interval(self, alpha: float) -> tuple[float, float]:
        reach = np.array([1, -1]) * stdtrit(self.df, alpha / 2) * self.error
        ends = self.bound * np.tanh(np.arctanh(self.value / self.bound) + reach) if self.bound else self.value + reach
        return float(ends[0]), float(ends[1])

    def is_clear(self, alpha: float) -> bool:
        low, high = self.interval(alpha)
        return not low <= 0 <= high

    def times(self, factor: float) -> Estimate:
        """Of a correlation."""
        return replace(self, value=self.value * factor, bound=factor)


@dataclass(frozen=True)
class Association:
    correlation: Estimate  # given the covariates
    unadjusted: Estimate  # without them, on the same rows
    unexplained: tuple[float, float]  # the share of each construct's variance that they leave

    def standardised(self, link: Estimate, direction: Direction) -> Estimate:
        """From a partial correlation to the slope in the constructs' whole deviations, which SEM programs report."""
        cause, effect = self.unexplained[:: direction.sign]
        return link.times((effect / cause) ** 0.5)
