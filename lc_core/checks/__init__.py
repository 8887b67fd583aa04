"""The checks that a direction must survive. A new one is a file beside this and a line in the table."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from lc_core.algorithm import LCResult
from lc_core.checks import common_cause, influence, linearity, response_scale
from lc_core.checks.case import Case, Evidence
from lc_core.direction import Direction
from lc_core.items import Items
from lc_core.numeric import Floats
from lc_core.parallel import Runner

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


def gather_evidence(
    items: Items, fitted: Floats, lc: LCResult, seed: int, runner: Runner, *, until_failure: bool = False
) -> dict[str, Evidence]:
    """With `until_failure`, just enough for the verdict at this α and at any smaller one."""
    case = Case(items, fitted, leaning(lc), lc.statistic, seed, runner)
    evidence: dict[str, Evidence] = {}
    for key, (_, gather) in reversed(CHECKS.items()):  # the slowest stands first in the table
        if until_failure and not verdict(lc, evidence).sign:
            break
        evidence = {key: gather(case)} | evidence
    return evidence


def verdict(lc: LCResult, evidence: dict[str, Evidence]) -> Direction:
    survives = all(each.passes(lc.alpha) for each in evidence.values())
    return lc.direction if survives else Direction.UNDECIDED
