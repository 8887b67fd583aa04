"""Does LC's result rest on a handful of respondents?"""

from dataclasses import dataclass

import numpy as np

from lc_core.base import Floats, Ints
from lc_core.dependence import sort_pairs
from lc_core.scores import regress
from lc_core.verdict.bends import standard
from lc_core.verdict.case import Case, Parties, differences

SMALLEST_SHARE = 0.5
_STEPS = 6


@dataclass(frozen=True, eq=False)
class InfluenceEvidence:
    removed: Ints  # numbers of respondents, from 0 to the handful
    shares: Floats  # of HSIC's difference that is left without them

    def passes(self, alpha: float) -> bool:
        return bool(self.shares[-1] > SMALLEST_SHARE)

    def explain(self, alpha: float, parties: Parties) -> tuple[str, str]:
        share = self.shares[-1]
        left = "all" if share >= 1 else f"{share:.0%}" if share > 0 else "none"
        seen = f"without the {self.removed[-1]:,} most unusual respondents {left} of the difference remains"
        advice = "Look at those respondents for typing errors, missing-value codes or careless answers."
        return seen, "" if self.passes(alpha) else advice


def gather(case: Case) -> InfluenceEvidence:
    items = case.items
    mahalanobis = (standard(case.fitted[0]) ** 2).sum(axis=0)  # predictor and residual are uncorrelated
    unusual_first = np.argsort(-mahalanobis.round(9), kind="stable")
    removed = np.linspace(0, max(5, items.n // 100), _STEPS).round().astype(int)
    counts = np.ones((_STEPS, items.n))
    for kept, handful in zip(counts, removed, strict=True):
        kept[unusual_first[:handful]] = 0
    left = case.claim.sign * differences("hsic", sort_pairs(*regress(items, items.values[None], counts)))
    return InfluenceEvidence(removed, np.nan_to_num(left / left[0]) if left[0] > 0 else np.zeros(_STEPS))
