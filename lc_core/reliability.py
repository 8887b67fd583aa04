"""What a verdict with a single column owes to that column's reliability: the item model again, at other values."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from lc_core.base import Runner
from lc_core.item_model import ItemModel, fit_item_model
from lc_core.scores import Items, measure
from lc_core.verdict import DIRECTIONS, EXPLANATIONS, LOOSEST_ALPHA, Findings, Verdict

PLAUSIBLE = (0.5, 0.75)  # beside 1, for a column of which nothing was said
MISSTATEMENT = 0.1
_SHOWN = (0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
_LARGEST_CORRELATION = 0.95  # a reliability so low that the constructs would correlate more is not plausible


@dataclass(frozen=True, eq=False)
class Reading:
    side: int
    reliability: float
    is_stated: bool
    findings: Findings


def plausible_models(items: Items, verdict: Verdict, runner: Runner) -> list[ItemModel | None]:
    """At the other reliabilities at which `verdict` has to hold. What it leaves open needs no second look."""
    if verdict.model is None or not any(map(verdict.misfits, EXPLANATIONS)):
        return []
    options: dict[int, tuple[float, ...]] = {}
    for side, each in enumerate(items.singles):
        if each and each.kind == "unstated":
            options[side] = 1.0, *PLAUSIBLE[: 1 + verdict.rules_out_one]
        # With too much of it put down to error, a column that is close to a common cause passes for that cause.
        elif each and each.reliability < 1 and verdict.best is DIRECTIONS[side]:
            options[side] = each.reliability, min(each.reliability + MISSTATEMENT, 1)
    others = [
        items.with_reliabilities(dict(zip(options, values, strict=True)))
        for values in list(product(*options.values()))[1:]
        if verdict.model.strength
        < _LARGEST_CORRELATION * np.sqrt(np.prod(values) / np.prod([each[0] for each in options.values()]))
    ]
    return [fit_item_model(each, runner, with_description=False) for each in others]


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
        verdict = replace(verdict, doubts=plausible_models(own, Verdict(model, LOOSEST_ALPHA), runner.quiet()))
        return Reading(*case, replace(findings, verdict=verdict, measurement=measure(own)))

    return runner.map(reading, cases)
