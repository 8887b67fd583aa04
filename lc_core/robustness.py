"""Published LC under every other choice of scoring, statistic and covariates, on the same rows."""

from dataclasses import dataclass, replace
from itertools import product

from lc_core.algorithm import LCResult, bootstrap_differences
from lc_core.base import InputError, Runner, Settings
from lc_core.dependence import STATISTICS
from lc_core.scores import SCORINGS, Items

SLOW_STATISTIC, MOST_ROWS_FOR_IT = "dcor_p", 1000  # beyond which it would take many times as long as all the others


@dataclass(frozen=True, eq=False)
class Variant:
    scoring: str
    has_covariates: bool
    lc: LCResult
    is_chosen: bool


def vary_choices(items: Items, chosen: LCResult, settings: Settings, runner: Runner) -> list[Variant]:
    """The chosen scoring and covariates come first."""
    statistics = [name for name in STATISTICS if name != SLOW_STATISTIC or items.n <= MOST_ROWS_FOR_IT]
    bases = [items, items.without_covariates()] if items.covariates else [items]
    choices = list(product(bases, dict.fromkeys([items.scoring, *SCORINGS])))
    variants = []
    for (base, scoring), stage in zip(choices, runner.split(len(choices)), strict=True):
        is_own = base is items and scoring == items.scoring
        others = [name for name in statistics if not (is_own and name == chosen.statistic)]
        try:
            found = bootstrap_differences(replace(base, scoring=scoring), others, settings, stage)
        except InputError:  # another scoring can leave a score that hardly varies
            found = {}
        found |= {chosen.statistic: chosen} if is_own else {}
        variants += [
            Variant(scoring, bool(base.covariates), found[name], found[name] is chosen)
            for name in STATISTICS
            if name in found
        ]
    return variants
