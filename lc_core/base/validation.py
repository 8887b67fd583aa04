"""Refuse settings that cannot work, before any work starts."""

import math
from collections.abc import Collection
from numbers import Integral, Real

from lc_core.base.errors import InputError

LARGEST_VALUE = 1e300  # larger ones are some program's code for a missing value, and their sums overflow
MAX_ROWS = 500_000
MAX_RESAMPLES = 100_000
MAX_SEED = 2**53 - 1  # the largest that a browser holds exactly


def check_choice(what: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"There is no {what} called “{value}”. Choose one of: {', '.join(choices)}.")


def check_whole_number(what: str, value: object, low: int, high: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{what} must be a whole number from {low:,} to {high:,}, not {value}.")


def check_number(what: str, value: object, low: float, high: float) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        raise InputError(f"{what} must be a number from {low:g} to {high:g}, not {value}.")


def check_seed(seed: int) -> None:
    check_whole_number("The seed", seed, 0, MAX_SEED)


def check_names(names: object) -> None:
    is_pair = isinstance(names, tuple | list) and len(names) == 2 and names[0] != names[1]
    if not is_pair or not all(isinstance(name, str) and name.strip() for name in names):  # type: ignore[attr-defined]
        raise InputError("The constructs need two different names, such as Stress and Insomnia.")


def check_alpha(alpha: float) -> None:
    if not isinstance(alpha, Real) or not 0 < alpha < 1:
        raise InputError(f"α (alpha) must lie between 0 and 1, not {alpha}. The usual value is 0.05.")
    if alpha < 2 / MAX_RESAMPLES:
        raise InputError(f"α (alpha) must be at least {2 / MAX_RESAMPLES:.5f}, the least that resampling can resolve.")


def resamples_needed(alpha: float) -> int:
    """Each tail of the interval needs at least one resample in it."""
    return math.ceil(2 / alpha - 1e-9)


def check_bootstrap(alpha: float, n_boot: int) -> None:
    check_alpha(alpha)
    check_whole_number("The number of resamples B", n_boot, 1, MAX_RESAMPLES)
    if n_boot < resamples_needed(alpha):
        raise InputError(
            f"B = {n_boot} resamples are too few for α = {alpha:g}. "
            f"Use at least {resamples_needed(alpha):,}, or a larger α."
        )
