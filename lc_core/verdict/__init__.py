"""The checks that a direction must survive. A new one is a file beside this and a line in the table."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from lc_core.algorithm import LCResult
from lc_core.base import Direction, Floats, Runner
from lc_core.scores import Items
from lc_core.verdict import common_cause, influence, linearity, response_scale
from lc_core.verdict.case import Case, Evidence, Parties
from lc_core.verdict.common_cause import CommonCauseEvidence
from lc_core.verdict.copula import latent_correlations
from lc_core.verdict.influence import SMALLEST_SHARE, InfluenceEvidence
from lc_core.verdict.linearity import SMALLEST_SHARE, LinearityEvidence
from lc_core.verdict.response_scale import ResponseScaleEvidence

CHECKS: dict[str, tuple[str, Callable[[Case], Evidence]]] = {
    "response_scale": ("Response scales", response_scale.gather),
    "common_cause": ("Common cause", common_cause.gather),
    "linearity": ("Linearity", linearity.gather),
    "influence": ("Influence", influence.gather),
}


class Status(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    NOT_APPLICABLE = "not applicable"


@dataclass(frozen=True, eq=False)
class Check:
    key: str
    title: str
    status: Status
    finding: str  # a clause, to build sentences with
    sentence: str
    advice: str
    evidence: Evidence = field(repr=False)


def leaning(lc: LCResult) -> Direction:
    """The only direction that this bootstrap can give at any α, since every interval holds the median."""
    lean = np.median(lc.differences) or lc.differences.mean()
    return Direction.XI_TO_ETA if lean >= 0 else Direction.ETA_TO_XI


def gather_evidence(items: Items, fitted: Floats, lc: LCResult, seed: int, runner: Runner) -> dict[str, Evidence]:
    case = Case(items, fitted, leaning(lc), lc.statistic, seed, runner)
    return {key: gather(case) for key, (_, gather) in CHECKS.items()}


def verdict(lc: LCResult, evidence: dict[str, Evidence]) -> Direction:
    survives = all(key in evidence and evidence[key].passes(lc.alpha) for key in CHECKS)
    return lc.direction if survives else Direction.UNDECIDED
