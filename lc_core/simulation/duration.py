"""How long a study will take on this machine, from a short trial of each method."""

from dataclasses import replace
from functools import cache
from time import perf_counter

from lc_core.algorithm import bootstrap_differences, check_scores
from lc_core.checks import gather_evidence
from lc_core.dda.independence import independence_test
from lc_core.items import prepare_items
from lc_core.parallel import POOL_SIZE, Runner
from lc_core.simulation.presets import PRESETS, simulate
from lc_core.simulation.study import Study

_TRIAL_N, _TRIAL_RESAMPLES = 200, 64


def expected_seconds(study: Study) -> float:
    """A rough figure for an idle machine, as if every data set needed the checks."""
    per_resample = sum(_seconds_per_row("lc", name) for name in study.bootstrapped) / _TRIAL_RESAMPLES
    once = sum(_seconds_per_row(family, name) for family, name in study.methods if family != "lc")
    cells = sum(cell.conditions.n * (once + per_resample * cell.conditions.n_boot) for cell in study.cells)
    return cells * study.replications / POOL_SIZE


@cache
def _seconds_per_row(family: str, name: str) -> float:
    items = prepare_items(simulate("model1", _TRIAL_N), *PRESETS["model1"].model.columns)
    fitted, alone = check_scores(items), Runner(workers=1)
    lc = bootstrap_differences(items, ["spearman"], 0.05, _TRIAL_RESAMPLES, 0, 0, alone)["spearman"]
    trial = {
        "dda": lambda: independence_test(fitted, name, 0.05, 0, alone),
        "lc": lambda: bootstrap_differences(items, [name], 0.05, _TRIAL_RESAMPLES, 0, 0, alone),
        "verdict": lambda: gather_evidence(items, fitted, replace(lc, statistic=name), 0, alone),
    }[family]
    trial()  # may have to compile
    start = perf_counter()
    trial()
    return (perf_counter() - start) / _TRIAL_N
