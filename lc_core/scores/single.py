"""A column that is a construct by itself. Its error cannot be estimated, so the user says what it is."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from lc_core.base import Floats, InputError, Settings, check_number, quoted

LOWEST_RELIABILITY = 0.3
_FENCE = 3  # times the distance from the median to the outer decile; about 5 deviations, normal or lognormal


@dataclass(frozen=True)
class SingleColumn:
    # A rating has only an order; a quantity has units too. A condition was assigned, and so has no cause.
    kind: Literal["unstated", "rating", "quantity", "yes or no", "condition"]
    reliability: float = 1.0
    outliers: int = 0  # of a quantity

    @property
    def has_shape(self) -> bool:
        """One that could show a direction."""
        return self.kind not in ("yes or no", "condition")

    def stated(self, reliability: float) -> SingleColumn:
        return replace(self, kind="rating" if self.kind == "unstated" else self.kind, reliability=reliability)


def single_column(names: tuple[str, ...], answers: Floats, settings: Settings) -> SingleColumn | None:
    if len(names) > 1:
        return None
    name, reliability = names[0], float(settings.reliability.get(names[0], 1))
    if len(np.unique(answers[~np.isnan(answers)])) == 2:
        return SingleColumn("yes or no", reliability)
    if name in settings.randomised or names == settings.assigned:
        return SingleColumn("condition", reliability)
    if name in settings.quantities:
        return SingleColumn("quantity", reliability, int(is_far_out(answers).sum()))
    return SingleColumn("rating" if name in settings.reliability else "unstated", reliability)


def is_far_out(column: Floats) -> np.ndarray:
    """A few typing errors would otherwise decide a quantity's shape. A column that is nearly constant has none."""
    lower, median, upper = np.nanquantile(column, [0.1, 0.5, 0.9])
    reach = _FENCE * max(median - lower, upper - median) or np.inf
    return (column < lower - reach) | (column > upper + reach)


def check_single_columns(settings: Settings) -> None:
    singles = [
        each[0] for each in (settings.xi, settings.eta, *settings.construct_covariates.values()) if len(each) == 1
    ]
    if stray := [name for name in settings.described_columns if name not in singles]:
        raise InputError(
            f"Only a column that is a construct by itself can have a stated reliability, be a quantity or be "
            f"randomised, and {quoted(stray)} is not one."
        )
    for name, reliability in settings.reliability.items():
        check_number(f"The reliability of “{name}”", reliability, LOWEST_RELIABILITY, 1)
