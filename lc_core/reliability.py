"""What a verdict with a single column owes to that column's reliability: the item model again, at other values."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from lc_core.base import Runner
from lc_core.item_model import ItemModel, fit_item_model
from lc_core.scores import Items, measure
from lc_core.verdict import EXPLANATIONS, Findings, Verdict

PLAUSIBLE = (0.5, 0.75, 1.0)
_SHOWN = (0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
_LARGEST_CORRELATION = 0.95  # a reliability so low that the constructs would correlate more is not plausible


@dataclass(frozen=True, eq=False)
class Reading:
    side: int
    reliability: float
    is_stated: bool
    findings: Findings


def plausible_models(items: Items, verdict: Verdict, runner: Runner) -> list[ItemModel | None]:
    """For columns of which nothing was said. `verdict` takes them as exact; what it leaves open needs no second look."""
    sides = [side for side, each in enumerate(items.singles) if each and each.kind == "unstated"]
    if not (sides and any(map(verdict.misfits, EXPLANATIONS))):
        return []
    assert verdict.model is not None
    others = [
        items.with_reliabilities(dict(zip(sides, values, strict=True)))
        for values in product(PLAUSIBLE, repeat=len(sides))
        if min(values) < 1 and verdict.model.strength < _LARGEST_CORRELATION * np.sqrt(np.prod(values))
    ]
    return runner.map(lambda each: fit_item_model(each, runner.quiet(), with_description=False), others)


def vary_reliability(items: Items, findings: Findings, runner: Runner) -> list[Reading]:
    """Each single column in turn, as if that value had been stated. Other columns of the file are not tried."""
    cases = [
        (side, value, value == each.reliability and each.kind != "unstated")
        for side, each in enumerate(items.singles)
        if each
        for value in sorted({*_SHOWN, each.reliability})
        if value == each.reliability
        or abs(findings.correlation.value) * (each.reliability / value) ** 0.5 < _LARGEST_CORRELATION
    ]

    def reading(case: tuple[int, float, bool]) -> Reading:
        own = items.with_reliabilities({case[0]: case[1]})
        model = fit_item_model(own, runner.quiet(), with_description=True)
        verdict = replace(findings.verdict, model=model, trials={}, doubts=())
        return Reading(*case, replace(findings, verdict=verdict, measurement=measure(own)))

    return runner.map(reading, cases)
