"""Fit every explanation, each starting from its neighbour."""

from functools import partial

import numpy as np

from lc_core.base import Runner
from lc_core.item_model.explanations import NORMAL, Explanation, Kind
from lc_core.item_model.fitting import Fit, Fitter

# The closest common cause that must be told from a direction: the most lopsided of Pollaris and Bontempi (2020).
# Constructs that correlate more than theirs leave less room, and then the rival keeps its relative place.
_RIVAL_PATH, _RIVAL_CORRELATION = 0.875, 0.49
_STRENGTHS = (0.1, 0.99)  # beyond these correlations a source has no place to speak of
_SAME_PLACE = 0.1


def strength_of(normal: Fit) -> float:
    """What a source's two paths must multiply to."""
    return float(np.clip(abs(normal.link), *_STRENGTHS))


def rival_path(strength: float) -> float:
    return float(max(_RIVAL_PATH, strength ** (np.log(_RIVAL_PATH) / np.log(_RIVAL_CORRELATION))))


def fit_explanations(fitter: Fitter, runner: Runner) -> list[Fit]:
    """The fit of normal constructs comes first."""
    normal = fitter.fit(NORMAL, runner)
    strength = strength_of(normal)

    def source(kind: Kind, start: Fit, path: float) -> Fit:
        # The grid's blur is one more own part, so the path that the items see is weaker than the one that is set.
        near = start.explanation.near
        unblurred = min(path * np.sqrt(1 + fitter.objective.blurs()[near]), np.sqrt(path))
        place = 1 - 2 * np.log(path) / np.log(strength)
        return fitter.fit(Explanation(kind, near, float(unblurred), float(place)), runner, start)

    def from_one_side(near: int) -> tuple[Fit, Fit, Fit]:
        cause = fitter.fit(Explanation(Kind.CAUSE, near), runner, normal)
        curved = fitter.fit(Explanation(Kind.CURVED, near), runner, cause)
        return source(Kind.PLAIN_SOURCE, cause, rival_path(strength)), cause, curved

    sides = sorted(runner.part(0, 0.7).map(from_one_side, (0, 1)), key=lambda fits: fits[0].deviance)
    (nearer, cause, _), (further, _, _) = sides
    last_three = (
        partial(source, Kind.FREE_SOURCE, nearer, np.sqrt(strength)),
        partial(source, Kind.FREE_SOURCE, nearer, rival_path(strength)),
        partial(fitter.fit, Explanation(Kind.COPULA), runner, normal),
    )
    even, free, copula = runner.part(0.7, 1).map(lambda work: work(), last_three)
    fits = [normal, *sides[0], *sides[1], even, free, copula]

    # In a large sample a common cause between two of these places could fit far better than both.
    if min(nearer.deviance, free.deviance, even.deviance) < cause.deviance:
        edge = nearer.explanation.place
        bend, slope, _ = np.polyfit([-edge, 0, edge], [further.deviance, even.deviance, free.deviance], 2)
        place = -slope / (2 * bend) if bend > 0 else edge / 2
        if _SAME_PLACE < place < edge - _SAME_PLACE:
            fits.append(source(Kind.FREE_SOURCE, even, strength ** ((1 - place) / 2)))
    return fits
