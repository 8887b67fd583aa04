"""Distributions of the independent sources in a model, each with mean 0 and variance 1."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from lc_core.base import Floats, InputError, added_in, check_choice, check_number, decimal
from lc_core.item_model import shaped

_LOG_VARIANCE = 0.25
_EVEN_SHARES: Floats = np.linspace(0, 1, 50_001)[1:-1]
FITTED = "fitted"


@dataclass(frozen=True)
class Distribution:
    label: str
    draw: Callable[[np.random.Generator, float, int], Floats]
    min_df: float | None = None  # None where there are no degrees of freedom


DISTRIBUTIONS = frozendict(
    {
        "normal": Distribution("Normal", lambda rng, df, n: rng.standard_normal(n)),
        "uniform": Distribution("Uniform", lambda rng, df, n: rng.uniform(-1, 1, n) * np.sqrt(3)),
        "chi2": Distribution("χ²", lambda rng, df, n: (rng.chisquare(df, n) - df) / np.sqrt(2 * df), 0.1),
        "t": Distribution("t", lambda rng, df, n: rng.standard_t(df, n) * np.sqrt(1 - 2 / df), 3),
        "laplace": Distribution("Laplace", lambda rng, df, n: rng.laplace(0, np.sqrt(0.5), n)),
        "logistic": Distribution("Logistic", lambda rng, df, n: rng.logistic(0, np.sqrt(3) / np.pi, n)),
        "lognormal": Distribution(
            "Lognormal",
            lambda rng, df, n: (
                (rng.lognormal(-_LOG_VARIANCE / 2, np.sqrt(_LOG_VARIANCE), n) - 1) / np.sqrt(np.expm1(_LOG_VARIANCE))
            ),
        ),
        FITTED: Distribution("As fitted", lambda rng, df, n: rng.standard_normal(n)),
    }
)
MAX_DF = 1000


@dataclass(frozen=True)
class Source:
    distribution: str = "normal"
    df: float = 4.0  # for χ² and t
    mirrored: bool = False  # skewed to the left
    shape: tuple[float, float] = added_in(2, (0.0, 0.0))  # for "fitted": the item model's skew and tails

    def __post_init__(self) -> None:
        check_choice("distribution", self.distribution, DISTRIBUTIONS)
        shape = DISTRIBUTIONS[self.distribution]
        check_number(f"The degrees of freedom of {shape.label}", self.df, shape.min_df or 0, MAX_DF)
        for value in self.shape:
            check_number("A fitted shape's skew and tails", value, -20, 20)
        if not isinstance(self.mirrored, bool):
            raise InputError(f"“mirrored” must be true or false, not {self.mirrored}.")

    def draw(self, rng: np.random.Generator, n: int) -> Floats:
        values = DISTRIBUTIONS[self.distribution].draw(rng, self.df, n)
        return (shaped(values, *self.shape) if self.distribution == FITTED else values) * (-1 if self.mirrored else 1)

    def __str__(self) -> str:
        shape = DISTRIBUTIONS[self.distribution]
        if self.distribution == FITTED:
            values = shaped(ndtri(_EVEN_SHARES), *self.shape) * (-1 if self.mirrored else 1)
            return f"skewness {decimal(np.mean(values**3))}, excess kurtosis {decimal(np.mean(values**4) - 3)}"
        return "mirrored " * self.mirrored + shape.label + (f"({self.df:g})" if shape.min_df else "")
