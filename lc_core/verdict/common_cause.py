"""Do the data contradict "this one causes that one, and nothing else"?

The check must both find no contradiction and be able to rule out a nearby common cause: weak data
contradict nothing. docs/method.md gives the reasons for the levels.
"""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from scipy.special import ndtri

from lc_core.base import Floats, confidence, fraction
from lc_core.verdict.case import Case, Parties
from lc_core.verdict.source import SourceEstimate, estimate_source

# LC picks up ever fainter confounding as the data improve, so the demands grow with n × reliability²:
# from the paper's design (n = 500, three items a side) to three times that.
_INFORMATION = (290, 870)
# For the estimate from skew, then from tails: the path from the rival common cause to the supposed cause
# (0.875 is the paper's most lopsided confounder), and the confidence with which it must be ruled out.
_RIVAL_PATHS = ((0.875, 0.875), (0.875, 0.92))
_CONFIDENCE = ((0.5, 0.9), (0.75, 0.9))
# Coarse items bend a true effect a little, so a contradiction must be sizeable as well as significant.
_PAPER_RIVAL = 0.875**-2 - 1
_TOLERANCE_IF_COARSE, _TOLERANCE_IF_FINE = _PAPER_RIVAL / 2, _PAPER_RIVAL / 4
_MOST_COARSE_VALUES = 20
_TOWARDS_RIVAL, _AWAY_FROM_RIVAL = ndtri(0.95), ndtri(0.005)
_USABLE_STRENGTH = 3.0  # at which the paper's rival is one standard error away


class Finding(Enum):
    AT_CAUSE = auto()
    BETWEEN = auto()
    BEYOND = auto()
    UNCLEAR = auto()


@dataclass(frozen=True, eq=False)
class CommonCauseEvidence:
    sign: int
    source: SourceEstimate
    rival: float  # as an excess, 1/a² − 1
    margin: float  # standard errors by which the data must fall short of the rival
    tolerance: float

    @property
    def finding(self) -> Finding:
        source = self.source
        if source.strength < _USABLE_STRENGTH:
            return Finding.UNCLEAR
        if _suggests_common_cause(source, self.tolerance):
            return Finding.BETWEEN
        if source.excess < -self.tolerance and source.z(0) < _AWAY_FROM_RIVAL:
            return Finding.BEYOND
        return Finding.AT_CAUSE if source.z(self.rival) < -self.margin else Finding.UNCLEAR

    def passes(self, alpha: float) -> bool:
        return self.finding is Finding.AT_CAUSE

    def position(self, excess: float) -> float:
        """On the axis from −1 (η is the source) through 0 (an even common cause) to 1 (ξ is the source)."""
        towards_cause = 1 + np.log1p(max(excess, 0)) / np.log(self.source.correlation)
        return self.sign * float(max(towards_cause, -1))

    def paths(self, position: Floats) -> tuple[Floats, Floats]:
        """The source's standardised paths to ξ and η at a position."""
        return self.source.correlation ** ((1 - position) / 2), self.source.correlation ** ((1 + position) / 2)

    def interval(self, alpha: float) -> tuple[float, float] | None:
        """The span of positions that the data do not reject; None if they reject all."""
        positions = np.linspace(-1, 1, 801)
        excess = self.source.correlation ** (self.sign * positions - 1) - 1
        fitting = positions[np.abs(self.source.z(excess)) <= ndtri(1 - alpha / 2)]
        return (float(fitting[0]), float(fitting[-1])) if len(fitting) else None

    def explain(self, alpha: float, parties: Parties) -> tuple[str, str]:
        cause, effect = parties.cause, parties.effect
        measure_it = "If you measured a likely common cause, add it as a covariate."
        if len(parties.cause_scale.items) == 1:
            measure_it = f"Error in a single item looks the same; measure {cause} with three or more."
        match self.finding:
            case Finding.AT_CAUSE:
                span = self.interval(alpha) or (self.position(self.source.excess),) * 2
                weakest, strongest = self.paths(np.sort(self.sign * np.array(span)))[0].tolist()
                if weakest > 0.995:
                    return f"the data fit {cause} as the source of the correlation", ""
                if strongest < 0.995:
                    return (
                        f"the source of the correlation is very close to {cause}, though not exactly it "
                        f"(they correlate {fraction(weakest)} to {fraction(strongest)})",
                        "",
                    )
                return (
                    f"the data fit {cause} as the source of the correlation; any common cause would have to "
                    f"correlate {fraction(weakest)} or more with {cause} ({confidence(alpha)} interval)",
                    "",
                )
            case Finding.BETWEEN:
                return (
                    f"a third variable behind both fits the data better than {cause} alone causing {effect}",
                    measure_it,
                )
            case Finding.BEYOND:
                return (f"{cause} and {effect} share more than a straight effect of {cause} would explain", measure_it)
            case Finding.UNCLEAR:
                return (
                    f"the data cannot tell an effect of {cause} from a third variable behind both",
                    f"That takes a clearly non-normal {cause}, several items for it, and enough respondents.",
                )


def _suggests_common_cause(source: SourceEstimate, tolerance: float) -> bool:
    is_sizeable = source.strength >= _USABLE_STRENGTH and source.excess > tolerance
    return bool(is_sizeable and source.z(0) > _TOWARDS_RIVAL)


def gather(case: Case) -> CommonCauseEvidence:
    items, sign = case.items, case.claim.sign
    estimates = estimate_source(*(items.adjusted[own] for own in items.sides[::sign]))
    # The higher the correlation, the shorter the axis: keep the rival in its outer quarter.
    shrink = min(1, (estimates[0].correlation ** -0.5 - 1) / _PAPER_RIVAL)
    is_coarse = any(len(np.unique(item)) <= _MOST_COARSE_VALUES for item in items.answers[:, :1000])
    tolerance = shrink * (_TOLERANCE_IF_COARSE if is_coarse else _TOLERANCE_IF_FINE)
    # The ends of a Likert scale fake light tails, so an objection from skew counts even if it is the weaker sign.
    skew_objects = _suggests_common_cause(estimates[0], tolerance)
    chosen = 0 if skew_objects else int(np.argmax([each.strength for each in estimates]))
    source = estimates[chosen]
    information = np.log(items.n * source.reliability**2)
    path, certainty = (
        float(np.interp(information, np.log(_INFORMATION), ends[chosen])) for ends in (_RIVAL_PATHS, _CONFIDENCE)
    )
    return CommonCauseEvidence(sign, source, shrink * (path**-2 - 1), float(ndtri(certainty)), tolerance)
