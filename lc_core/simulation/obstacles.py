"""What can keep a true direction from showing, how to take each out of a model, and what to tell the planner."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from lc_core.base import Direction, Names
from lc_core.simulation.model import Construct, Model
from lc_core.simulation.sources import Source

_GOOD_ITEMS, _COPY, _MIDDLING_PATH = (0.8,) * 8, 0.98, 0.55
_CLEARLY_SKEWED = Source("chi2", 3)


@dataclass(frozen=True)
class Obstacle:
    removed: Callable[[Model], Model]  # the model unchanged if it is not there
    sentence: Callable[[Model, str, str], str]  # given the names of the cause and the effect

    def worded(self, model: Model, names: Names) -> str:
        return self.sentence(model, *model.truth.cause_and_effect(names))


def _on_both(change: Callable[[Construct], Construct]) -> Callable[[Model], Model]:
    return lambda model: replace(model, xi=change(model.xi), eta=change(model.eta))


def _with_good_items(side: Construct) -> Construct:
    def information(loadings: tuple[float, ...]) -> float:
        return float(np.sum(np.square(loadings) / (1 - np.square(loadings)).clip(1e-3)))

    is_weak = len(side.loadings) < 2 or information(side.loadings) < information(_GOOD_ITEMS)
    return replace(side, loadings=_GOOD_ITEMS) if is_weak else side


def _without_copies(side: Construct) -> Construct:
    loadings = tuple(0.9 if abs(each) >= _COPY else each for each in side.loadings)
    return replace(side, loadings=loadings) if len(loadings) > 1 else side


def _with_skewed_cause(model: Model) -> Model:
    side = "xi" if model.truth is Direction.XI_TO_ETA else "eta"
    source = getattr(model, side).source
    is_skewed = source.distribution == "chi2" and source.df <= _CLEARLY_SKEWED.df
    return model if is_skewed else replace(model, **{side: replace(getattr(model, side), source=_CLEARLY_SKEWED)})


def _about_the_shape(model: Model, cause: str, effect: str) -> str:
    are_normal = {model.xi.source.distribution, model.eta.source.distribution} == {"normal"}
    problem = (
        "Both constructs are normal, so the direction leaves no trace, whatever the items and the sample size."
        if are_normal
        else f"The shapes of {cause} and {effect} are too near to normal, or to what a response scale can produce."
    )
    return (
        f"{problem} It takes a population in which {cause} is clearly skewed, or else an experiment or a second wave."
    )


def _about_the_items(model: Model, cause: str, effect: str) -> str:
    problem = (
        "A claim on a single item must hold at every plausible reliability, and here it seldom does."
        if min(len(model.xi.loadings), len(model.eta.loadings)) < 2
        else "The items are too few or too weak."
    )
    return f"{problem} Use about eight for each construct, with loadings near .80."


# The search puts them back in this order, so that it names what a planner can change rather than what they cannot.
OBSTACLES = (
    Obstacle(_with_skewed_cause, _about_the_shape),
    Obstacle(
        lambda model: (
            replace(model, path=float(np.copysign(_MIDDLING_PATH, model.path)))
            if not 0.4 <= abs(model.path) <= 0.7 and not (model.confounder_to_xi or model.confounder_to_eta)
            else model
        ),
        lambda model, cause, effect: (
            f"The effect is too weak to leave a trace. Study a population or a facet in which {cause} matters more "
            f"for {effect}."
            if abs(model.path) < _MIDDLING_PATH
            else (
                f"{cause} and {effect} are so closely related that they are almost one thing. Measure them "
                "more distinctly."
            )
        ),
    ),
    Obstacle(_on_both(_with_good_items), _about_the_items),
    Obstacle(
        _on_both(lambda side: replace(side, responses="even", shares=(), options=None) if side.is_rated else side),
        lambda *_: (
            "Floors, ceilings or too few options hide the shapes. Use items whose answers spread over five or "
            "more options."
        ),
    ),
    Obstacle(
        lambda model: replace(
            _on_both(lambda side: replace(side, errors=Source(), bend=0.0, growing_errors=0.0, zeros=0.0))(model),
            straight_liners=0.0,
            extremity=0.0,
        ),
        lambda *_: (
            "Response styles or distorted items bend the answers. Screen out careless responding, or change the items."
        ),
    ),
    Obstacle(
        _on_both(_without_copies),
        lambda *_: (
            "Items without error are copies of each other, and the item model cannot be fitted to them. Try "
            "loadings of .90."
        ),
    ),
    Obstacle(
        lambda model: replace(model, curve=0.0),
        lambda *_: (
            "The effect is curved, and the verdict names only straight ones. An experiment or a second wave "
            "would show it."
        ),
    ),
    Obstacle(
        lambda model: replace(model, confounder_to_xi=0.0, confounder_to_eta=0.0, second_group=0.0),
        lambda *_: (
            "A common cause, or a second group, acts beside the effect. Measure it, and hold it constant as "
            "a covariate."
        ),
    ),
)
