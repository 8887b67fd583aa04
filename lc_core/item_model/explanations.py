"""The explanations, as the parameters of `structure` that each sets free, with their normal priors.

docs/formulas.md gives the reasons for the priors.
"""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from lc_core.base import Floats
from lc_core.item_model.structure import BENDS, COUNT, ENDS, FAR, LINK, NEAR, SOURCE, SPREAD


class Kind(StrEnum):
    NORMAL = "normal"
    CAUSE = "cause"
    PLAIN_SOURCE = "plain source"  # a common cause, which gives the near construct all of its skew
    FREE_SOURCE = "free source"  # a common cause, beside which both constructs have a shape of their own
    CURVED = "curved"
    COPULA = "copula"


# Standard deviations of (skew, tails). χ²(4) is about (.5, −.1), χ²(1) is (1.1, −.5), and uniform is (0, −1).
_ANY_SOURCE, _ANY_OWN_PART = (1.2, 2.0), (1.2, 1.2)
_UNSKEWED = (0.0, 0.4)
_BENT_SCALE = (1.0, 0.3)  # scales stretch one end far more often than they squeeze both
_LINK, _CURVE = (3.0,), (0.3,)
# Logits of the share of respondents at a construct's end: where there are none, and where there may be some.
_NONE_AT_THE_END, _FEW_AT_THE_END, _END_SHARES = -40.0, -6.0, (2.0, 2.0)

_CAUSE = {LINK: _LINK, SOURCE: _ANY_SOURCE, FAR: _ANY_OWN_PART}
_PRIORS: dict[Kind, dict[int, tuple[float, ...]]] = {
    Kind.NORMAL: {LINK: _LINK},
    Kind.CAUSE: _CAUSE,
    Kind.PLAIN_SOURCE: _CAUSE | {NEAR: _UNSKEWED},
    Kind.FREE_SOURCE: _CAUSE | {NEAR: _ANY_OWN_PART},
    Kind.CURVED: _CAUSE | {BENDS: _CURVE * 2, SPREAD: _CURVE},
    Kind.COPULA: {LINK: _LINK, SOURCE: _BENT_SCALE, FAR: _BENT_SCALE, ENDS: _END_SHARES},
}


@dataclass(frozen=True)
class Explanation:
    kind: Kind
    near: int = 0  # the construct that is the cause, or that is nearer to the source
    path: float = 1.0  # from the source to that construct
    place: float = 1.0  # of the source: 1 at that construct, 0 half-way to the other

    @property
    def surcharge(self) -> float:
        """In deviance: Akaike's price for the two free shape parameters that a cause does not have."""
        return 4.0 if self.kind is Kind.FREE_SOURCE else 0.0

    @property
    def prior_deviations(self) -> Floats:
        """0 for a parameter that stays at its prior mean."""
        deviations = np.zeros(COUNT)
        for place, values in _PRIORS[self.kind].items():
            deviations[place : place + len(values)] = values
        return deviations

    @property
    def prior_means(self) -> Floats:
        means = np.zeros(COUNT)
        means[ENDS:] = _FEW_AT_THE_END if ENDS in _PRIORS[self.kind] else _NONE_AT_THE_END
        return means


NORMAL = Explanation(Kind.NORMAL)
