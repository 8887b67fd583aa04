"""Fit both directions and every rival, each starting from its neighbour."""

from collections import deque
from itertools import islice

from lc_core.base import Runner
from lc_core.item_model.explanation import Fit
from lc_core.item_model.fitting import Fitter
from lc_core.item_model.rivals import RIVALS
from lc_core.item_model.rivals.rival import Attempt, Fits
from lc_core.item_model.rivals.straight import STRAIGHT_EFFECT


def fit_explanations(fitter: Fitter, normal: Fit, runner: Runner) -> Fits:
    """An account is fitted as soon as the others have given it a start, and may then ask for more."""
    fits, done = {normal.explanation.name: [normal]}, 0.0
    waiting: deque[Attempt] = deque()
    under_way: dict[str, int] = {}  # the number of attempts, in the order of the stream
    found = runner.stream(lambda attempt: fitter.fit(attempt[0], runner, attempt[1]), waiting)
    while True:
        for account in (STRAIGHT_EFFECT, *RIVALS.values()):
            if account.name not in under_way and (attempts := account.attempts(fits)):
                under_way[account.name] = len(attempts)
                waiting.extend(attempts)
        if not under_way:
            return fits
        name = next(iter(under_way))
        fits.setdefault(name, []).extend(islice(found, under_way.pop(name)))
        runner.report(done := done + (1 - done) / 4)
