"""How long a study will take on this machine, from a short trial of each method."""

from functools import cache
from time import thread_time

from lc_core import Model, Study, simulate
from lc_core.analysis import Methods, apply_methods
from lc_core.base import POOL_SIZE, Runner, Settings
from lc_core.dda import replicates_for
from lc_core.scores import prepare_items

_TRIAL_N, _TRIAL_ITEMS, _TRIAL_RESAMPLES = 200, 6, 64
_LEAST_TRIAL_SECONDS = 0.03  # two ticks of that clock on Windows
_COST_OF_STYLES = 1.5


def expected_seconds(study: Study) -> float:
    """A rough figure for an idle machine."""
    per_resample = sum(_seconds_per_row(Methods((name,))) for name in study.statistics) / _TRIAL_RESAMPLES
    once = sum(_seconds_per_row(Methods(dda_tests=(test,))) for test in study.dda_tests)
    seconds = 0.0
    for cell in study.cells:
        n, items = cell.conditions.n, sum(map(len, cell.conditions.model.columns))
        seconds += n * (
            once * replicates_for(min(study.alphas)) / replicates_for(Settings.alpha)
            + per_resample * cell.conditions.n_boot
        )
        if study.verdicts or study.rulings:
            # Much of a small fit's time grows neither with the rows nor with the items.
            fit = _seconds_per_row(Methods(verdict=True)) * (_TRIAL_N + n / 4) * (1 + items / _TRIAL_ITEMS) / 2
            seconds += fit * (_COST_OF_STYLES if cell.conditions.model.extremity else 1)
    return seconds * study.replications / POOL_SIZE


@cache
def _seconds_per_row(methods: Methods) -> float:
    xi, eta = map(tuple, Model().columns)
    settings = Settings(xi, eta, n_boot=_TRIAL_RESAMPLES)
    trial = prepare_items(simulate("model1", _TRIAL_N), settings), methods, settings, Runner(workers=1)
    apply_methods(*trial)  # may have to compile
    # The thread's own time: the figure is kept, so a busy moment would bar studies until the dashboard is restarted.
    start, trials = thread_time(), 0
    while (spent := thread_time() - start) < _LEAST_TRIAL_SECONDS:
        apply_methods(*trial)
        trials += 1
    return spent / trials / _TRIAL_N
