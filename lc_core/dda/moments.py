"""DDA's higher-moment differences, for a batch of resamples. Positive favours ξ → η."""

from functools import cache

import numpy as np

from lc_core.base import Floats
from lc_core.scores import Items, regress

VARIABLES, RESIDUALS, INDEPENDENCE = "variables", "residuals", "independence"
COMPONENTS = frozendict(
    {VARIABLES: "Variable distributions", RESIDUALS: "Residual distributions", INDEPENDENCE: "Independence"}
)
_SHARED = frozendict(
    {
        "skewdiff": "Skewness",
        "kurtdiff": "Kurtosis",
        "cor12diff": "Co-skewness",
        "cor13diff": "Co-kurtosis",
        "RCC": "Chen–Chan",
    }
)
LABELS = frozendict(
    {
        VARIABLES: _SHARED | {"RHS": "Hyvärinen–Smith skewness", "Rtanh": "Hyvärinen–Smith tanh"},
        RESIDUALS: _SHARED | {"RHS3": "Hyvärinen–Smith skewness", "RHS4": "Hyvärinen–Smith kurtosis"},
        INDEPENDENCE: {"mutual_information": "Mutual information"},
    }
)
KEYS = [(component, key) for component, labels in LABELS.items() for key in labels]


def moment_differences(items: Items, values: Floats, counts: Floats) -> Floats:
    """(resample, indicator), in the order of KEYS; NaN where a score or residual is constant."""
    variables, weight, _ = regress(items, values, counts)
    share = weight[::2] / items.n
    centred = np.where(weight[:, None] > 0, variables, 0).reshape(len(share), 4, -1)
    with np.errstate(divide="ignore", invalid="ignore"):
        standard = centred / np.sqrt(np.vecdot(centred**2, share[:, None]))[..., None]
        # DDA standardises with the n − 1 deviation, but averages with n.
        x, forward, y, reverse = standard.swapaxes(0, 1) * np.sqrt(1 - 1 / items.n)
        of_scores, of_residuals = _pair_differences(x, y, share), _pair_differences(forward, reverse, share)
    of_scores["RHS"] = of_scores["RHS3"]
    of_scores["Rtanh"] = of_scores["r"] * np.vecdot(x * np.tanh(y) - y * np.tanh(x), share)
    for key in ("skewdiff", "kurtdiff"):  # here the wrong direction is the less normal one
        of_residuals[key] = -of_residuals[key]
    information = sum(sign * _negentropy(u, share) for sign, u in ((1, x), (1, forward), (-1, y), (-1, reverse)))
    found = {VARIABLES: of_scores, RESIDUALS: of_residuals, INDEPENDENCE: {"mutual_information": information}}
    return np.column_stack([found[component][key] for component, key in KEYS])  # type: ignore[index]


def _pair_differences(x: Floats, y: Floats, share: Floats) -> dict[str, Floats]:
    x_powers, y_powers = [share], [np.ones_like(y)]
    for _ in range(4):
        x_powers.append(x_powers[-1] * x)
        y_powers.append(y_powers[-1] * y)

    @cache
    def mean(i: int, j: int) -> Floats:
        return np.vecdot(x_powers[i], y_powers[j])

    def standardised(i: int, j: int) -> Floats:
        return mean(i, j) / mean(2, 0) ** ((i + j) / 2)

    r, x_skew, y_skew = standardised(1, 1), standardised(3, 0), standardised(0, 3)
    x_kurtosis, y_kurtosis = standardised(4, 0) - 3, standardised(0, 4) - 3
    return {
        "r": r,
        "skewdiff": x_skew**2 - y_skew**2,
        "kurtdiff": x_kurtosis**2 - y_kurtosis**2,
        "cor12diff": standardised(2, 1) ** 2 - standardised(1, 2) ** 2,
        "cor13diff": (standardised(3, 1) ** 2 - standardised(1, 3) ** 2) * np.sign(x_kurtosis),
        "RCC": (mean(3, 1) - 3 * r) ** 2 - (mean(1, 3) - 3 * r) ** 2,
        # Each variable flipped to positive skew.
        "RHS3": r * (np.sign(x_skew) * mean(2, 1) - np.sign(y_skew) * mean(1, 2)),
        "RHS4": r * (mean(3, 1) - mean(1, 3)) * np.sign(x_kurtosis),
    }


def _negentropy(u: Floats, share: Floats) -> Floats:
    """The maximum-entropy approximation of Hyvärinen & Smith (2013), with its published constants."""
    log_cosh = np.abs(u) + np.log1p(np.exp(-2 * np.abs(u))) - np.log(2)
    return 79.047 * (np.vecdot(log_cosh, share) - 0.37457) ** 2 + 7.4129 * np.vecdot(u * np.exp(-u * u / 2), share) ** 2
