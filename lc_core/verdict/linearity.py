"""Does LC's result survive when the two regressions may bend?"""

from dataclasses import dataclass, field

import numpy as np

from lc_core.base import Floats
from lc_core.dependence import unweighted_pairs
from lc_core.verdict.bends import bends, standard
from lc_core.verdict.case import Case, Parties, differences
from lc_core.verdict.source import best_weights

# A true skewed cause bends the reverse regression too, so curves may take away much of a real difference.
SMALLEST_SHARE = 0.25
# Pearson's kurtosis − skewness² + 2 is 0 for a two-valued variable, 0.8 for a uniform and 2 for a normal one.
_TWO_STATES = 0.35


@dataclass(frozen=True, eq=False)
class LinearityEvidence:
    share: float  # of HSIC's difference that is left after fitting curves
    curves: Floats = field(repr=False)  # (forward or reverse, respondent): what the bends add to the line
    cause_has_two_states: bool  # a step in one direction is then a straight line in the other

    def passes(self, alpha: float) -> bool:
        return self.share > SMALLEST_SHARE and not self.cause_has_two_states

    def explain(self, alpha: float, parties: Parties) -> tuple[str, str]:
        if self.cause_has_two_states:
            return (
                f"respondents fall into two clusters on {parties.cause}, so a threshold effect of {parties.effect} "
                f"on {parties.cause} would look the same",
                "The method cannot direct a yes-or-no state; it needs a construct that varies by degrees.",
            )
        left = "all" if self.share >= 1 else f"{self.share:.0%}" if self.share > 0 else "none"
        if self.passes(alpha):
            return f"with curves in place of straight lines {left} of the difference remains", ""
        return (
            f"with curves in place of straight lines {left} of the difference remains, so a curved effect of "
            f"{parties.effect} on {parties.cause} could explain it too",
            "The method needs a straight-line relation; look at the scatter plot before relying on it.",
        )


def gather(case: Case) -> LinearityEvidence:
    bent = case.fitted.copy()
    for predictor, residual in bent:
        score = standard(predictor)
        terms = np.vstack([score, bends(score)[0]])
        residual -= residual @ terms.T @ np.linalg.pinv(terms @ terms.T, 1e-10) @ terms
    # Always HSIC: a rank correlation sees nothing but the bend, and would never survive.
    straight, curved = case.claim.sign * differences("hsic", unweighted_pairs(np.vstack([case.fitted, bent])))
    share = float(np.nan_to_num(curved / straight)) if straight > 0 else 0.0
    return LinearityEvidence(share, case.fitted[:, 1] - bent[:, 1], _has_two_states(case))


def _has_two_states(case: Case) -> bool:
    items = standard(case.items.adjusted[case.items.sides[case.cause]])
    weights, reliability = best_weights(items)
    score = standard(weights @ items)
    skewness, kurtosis = np.mean(score**3) / reliability**1.5, (np.mean(score**4) - 3) / reliability**2
    return bool(kurtosis - skewness**2 + 2 < _TWO_STATES)
