"""Simulated questionnaires with known truth, including the ways in which real answers break the item model."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import ndtri

from lc_core import Source
from lc_core.base import Floats
from lc_core.simulation import LIKERT_SHARES

DESIGNS = {"short": (500, (0.7, 0.8, 0.9)), "long": (1000, (0.7, 0.75, 0.8, 0.8, 0.85, 0.7, 0.75))}
NORMAL, UNIFORM, SKEWED, VERY_SKEWED = Source(), Source("uniform"), Source("chi2", 4), Source("chi2", 2)
_EXTREME = Source("chi2", 1)
_LOGISTIC = None  # as an item error; the product's models have no such source


@dataclass(frozen=True)
class World:
    """ξ drives η, a confounder drives both, or both at once. Every construct has variance about 1."""

    xi: Source = NORMAL
    eta: Source = NORMAL
    path: float = 0.49
    curve: float = 0.0  # the path carries exp(curve · ξ)
    confounder: tuple[Source, float, float] = (NORMAL, 0.0, 0.0)  # and its paths to ξ and η
    patients: tuple[float, float, float] = (0.0, 0.0, 0.0)  # their share, and how much higher they are on ξ and η
    scales: tuple[str, str] = ("even", "even")
    errors: tuple[Source | None, Source | None] = (NORMAL, NORMAL)
    bend: float = 0.0  # η's items measure exp(bend · η)
    growing_errors: float = 0.0  # of η's items, with η
    extremity: float = 0.0  # the deviation of the log of each person's stretch of all answers
    liners: float = 0.0  # the share who give one answer throughout
    zeros: float = 0.0  # the share who give η's lowest answers whatever they are like
    repeats: int = 1  # rows in a row that come from one person, whose constructs and styles stay the same

    def draw(self, n: int, loadings: tuple[float, ...], rng: np.random.Generator) -> pd.DataFrame:
        def of_people(values: Floats) -> Floats:
            return values[np.arange(n) // self.repeats]

        stretch = of_people(rng.lognormal(0, self.extremity, (n, 1)))
        blocks = []
        for side, construct in enumerate(map(of_people, self._constructs(n, rng))):
            shape, count = self.errors[side], n * len(loadings)
            errors = shape.draw(rng, count) if shape else rng.logistic(0, np.sqrt(3) / np.pi, count)
            growth = np.exp(self.growing_errors * (construct - self.growing_errors)) if side else np.ones(n)
            noise = errors.reshape(n, -1) * np.outer(growth, np.sqrt(1 - np.square(loadings)))
            cuts = ndtri(LIKERT_SHARES[self.scales[side]])
            blocks.append(1 + np.digitize(stretch * (np.outer(construct, loadings) + noise), cuts))
        answers, is_liner = np.hstack(blocks), of_people(rng.random(n)) < self.liners
        answers[is_liner] = rng.integers(1, 5, (is_liner.sum(), 1))
        answers[of_people(rng.random(n)) < self.zeros, len(loadings) :] = 1
        return pd.DataFrame(answers, columns=[f"{side}{at}" for side in "xy" for at in range(1, len(loadings) + 1)])

    def _constructs(self, n: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        source, to_xi, to_eta = self.confounder
        shared = source.draw(rng, n)
        xi = to_xi * shared + np.sqrt(1 - to_xi**2) * self.xi.draw(rng, n)
        own = np.sqrt(1 - self.path**2 - to_eta**2 - 2 * self.path * to_xi * to_eta)
        eta = self.path * _bent(xi, self.curve) + to_eta * shared + own * self.eta.draw(rng, n)
        share, higher_xi, higher_eta = self.patients
        if share:
            is_patient = rng.random(n) < share
            xi, eta = xi + higher_xi * is_patient, eta + (higher_eta + self.path * higher_xi) * is_patient
            xi, eta = _standard(xi), _standard(eta)
        return xi, _bent(eta, self.bend)


def _standard(values: Floats) -> Floats:
    return (values - values.mean()) / values.std()


def _bent(values: Floats, rate: float) -> Floats:
    return _standard(np.exp(rate * values)) if rate else values


_MILD, _FLOOR = World(scales=("even", "mild")), World(scales=("even", "floor"))


def _confounded(source: Source, to_xi: float = 0.56, to_eta: float = 0.875, base: World | None = None) -> World:
    return replace(base or World(UNIFORM), path=0.0, confounder=(source, to_xi, to_eta))


CAUSAL = {
    "uniform": World(UNIFORM),
    "skewed": World(SKEWED),
    "skewed, mild floor on the effect": replace(_MILD, xi=SKEWED),
    "skewed, floor on the effect": replace(_FLOOR, xi=SKEWED),
    "uniform, floor on the effect": replace(_FLOOR, xi=UNIFORM),
    "skewed, floor on the effect, logistic errors": replace(_FLOOR, xi=SKEWED, errors=(_LOGISTIC, _LOGISTIC)),
    "skewed, floors on both": World(SKEWED, scales=("floor", "floor")),
    "very skewed, floors on both": World(VERY_SKEWED, path=0.6, scales=("floor", "floor")),
    "skewed disturbance": World(eta=VERY_SKEWED),
    "both skewed, mild floors": World(SKEWED, SKEWED, scales=("mild", "mild")),
}
# Any direction is unfounded.
TRAPS = {
    "floor": _FLOOR,
    "floor, logistic errors": replace(_FLOOR, errors=(_LOGISTIC, _LOGISTIC)),
    "skewed item errors": World(errors=(NORMAL, SKEWED)),
    "errors grow with the construct": replace(_FLOOR, growing_errors=0.25),
    "bent scale": replace(_FLOOR, bend=0.4),
    "curve": replace(_MILD, path=0.7, curve=0.7),
    "gentle curve": World(path=0.55, curve=0.35),
    "straight-liners": replace(_FLOOR, liners=0.05),
    "extreme responding": replace(_FLOOR, extremity=0.35),
    "extra zeros": replace(_MILD, zeros=0.2),
    "confounder 0d, χ²(1)": _confounded(_EXTREME, base=World()),
    "confounder 0d, χ²(4)": _confounded(SKEWED),
    "confounder 0d, uniform": _confounded(UNIFORM),
    "confounder 0d, χ²(1), floor": _confounded(_EXTREME, base=replace(_FLOOR, xi=UNIFORM)),
    "confounder 0, χ²(1), floor": _confounded(_EXTREME, 0.7, 0.7, replace(_FLOOR, xi=UNIFORM)),
}
# ξ causes η, but the constructs are distributed almost as if η caused ξ.
MIMICS = {
    "patients pooled with controls": World(path=0.3, patients=(0.25, 0.5, 2.5)),
    "weak effect, skewed confounder": World(path=0.2, confounder=(_EXTREME, 0.3, 0.8)),
}
# Only a confounder, but one that leaves almost the trace of a direction.
WEAK_SPOTS = {
    "χ²(4) confounder 0a, and the rest of ξ is χ²(4) too": _confounded(SKEWED, 0.875, 0.56, World(SKEWED)),
    "normal confounder 0a, and the rest of η is χ²(2)": _confounded(NORMAL, 0.875, 0.56, World(eta=VERY_SKEWED)),
    "χ²(1) confounder with paths .95 and .52": _confounded(_EXTREME, 0.95, 0.52, World()),
}
