"""Fit both directions and every rival, each starting from its neighbour."""

from lc_core.base import Runner
from lc_core.item_model.explanation import Fit
from lc_core.item_model.fitting import Fitter
from lc_core.item_model.rivals import RIVALS
from lc_core.item_model.rivals.rival import Fits
from lc_core.item_model.rivals.straight import STRAIGHT_EFFECT


def fit_explanations(fitter: Fitter, normal: Fit, runner: Runner) -> Fits:
    """In rounds, each of which fits all that the earlier ones have given a start."""
    fits, done = {normal.explanation.name: [normal]}, 0.0
    accounts = STRAIGHT_EFFECT, *RIVALS.values()
    while attempts := [*account.attempts(fits) for account in accounts]:
        stage = runner.part(done, done := (done + 1) / 2)
        for fit in stage.map(lambda attempt: fitter.fit(attempt[0], runner, attempt[1]), attempts):
            fits.setdefault(fit.explanation.name, []).append(fit)
    return fits
