"""What-if models: two constructs, a causal path, a confounder, and the items that measure them."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import ndtri

from lc_core.base import Direction, Floats, InputError, added_in, check_choice, check_number, check_whole_number
from lc_core.simulation.sources import Source

MAX_SIMULATED_ITEMS = 30
MAX_OPTIONS = 11
MOST_SHARE = 0.5
PIVOTS = (-1.0, 2.0)
_LEAST_OWN_VARIANCE = 0.005
_LOWEST = -4.0  # standard deviations; below every threshold

# Cumulative shares of answers that a normal construct would give.
LIKERT_SHARES = frozendict(
    {
        "even": (0.07, 0.31, 0.69, 0.93),
        "mild": (0.25, 0.55, 0.80, 0.93),
        "floor": (0.55, 0.80, 0.93),
        "ceiling": (0.03, 0.10, 0.25, 0.60),
    }
)
RESPONSES = frozendict(
    {
        "continuous": "Continuous",
        "stretched": "Continuous, skewed scale",
        "even": "Likert, even",
        "mild": "Likert, mild floor",
        "floor": "Likert, floor effect",
        "ceiling": "Likert, ceiling effect",
        "custom": "Likert, like yours",
    }
)


@dataclass(frozen=True)
class Construct:
    source: Source = field(default_factory=Source)  # of the part that nothing else explains
    loadings: tuple[float, ...] = (0.7, 0.8, 0.9)  # negative for a reverse-keyed item
    responses: str = "continuous"
    options: int | None = None  # of a Likert item; None keeps the number in LIKERT_SHARES
    shares: tuple[tuple[float, ...], ...] = ()  # for "custom": cumulative shares, item by item
    errors: Source = added_in(2, Source())  # of the items
    bend: float = added_in(2, 0.0)  # the items measure the standardised exp(bend · construct)
    growing_errors: float = added_in(2, 0.0)  # their errors grow as exp(this · construct)
    zeros: float = added_in(2, 0.0)  # the share who give the lowest answers whatever they are like

    def __post_init__(self) -> None:
        check_whole_number("The number of items", len(self.loadings), 1, MAX_SIMULATED_ITEMS)
        for loading in self.loadings:
            check_number("A loading", loading, -1, 1)
        check_number("The bend of a scale", self.bend, -1.5, 1.5)
        check_number("The growth of the items' errors", self.growing_errors, -1, 1)
        check_number("The share who give the lowest answers", self.zeros, 0, MOST_SHARE)
        check_choice("response scale", self.responses, RESPONSES)
        if self.options is not None:
            check_whole_number("The number of answer options", self.options, 2, MAX_OPTIONS)
        if self.responses == "custom" and not (self.shares and all(self.shares)):
            raise InputError("Custom response scales need the cumulative shares of each item's answers.")
        for share in (share for item in self.shares for share in item):
            check_number("A cumulative share of answers", share, 0, 1)

    @property
    def is_rated(self) -> bool:
        return self.responses not in ("continuous", "stretched")

    def draw_items(
        self, latent: Floats, rng: np.random.Generator, stretch: Floats | float = 1.0, pivot: float = 1.0
    ) -> list[Floats]:
        """`stretch` is each person's tendency to extreme answers, around the model's `pivot`."""
        items, latent = [], _bent(latent, self.bend)
        growth = np.exp(self.growing_errors * (latent - self.growing_errors))
        is_zero = rng.random(len(latent)) < self.zeros if self.zeros else False
        for index, loading in enumerate(self.loadings):
            item = abs(loading) * latent + np.sqrt(1 - loading**2) * growth * self.errors.draw(rng, len(latent))
            centre = (1 - pivot) * self._cuts(index, item).mean() if self.is_rated else 0.0
            item = np.where(is_zero, min(item.min(), _LOWEST), centre + (item - centre) * stretch)
            if not self.is_rated:
                item = np.exp(item / 2) if self.responses == "stretched" else item
                items.append(-item if loading < 0 else item)
            else:
                cuts = self._cuts(index, item)
                answer = np.searchsorted(cuts, item) + 1.0
                items.append(len(cuts) + 2 - answer if loading < 0 else answer)
        return items

    def _cuts(self, index: int, item: Floats) -> Floats:
        if self.responses == "custom":
            # Observed shares are to be reproduced whatever the construct's shape.
            return np.quantile(item, sorted(self.shares[index % len(self.shares)]))
        cuts = ndtri(LIKERT_SHARES[self.responses])
        if self.options is None:
            return cuts
        # The same stretch of the construct, cut into another number of options.
        edges = np.r_[2 * cuts[0] - cuts[1], cuts, 2 * cuts[-1] - cuts[-2]]
        return np.interp(np.arange(1, self.options) / self.options, np.linspace(0, 1, len(edges)), edges)


@dataclass(frozen=True)
class Model:
    """Standardised paths. Each construct's own part is scaled so that its variance stays 1."""

    path: float = 0.49
    direction: str = Direction.XI_TO_ETA.value
    curve: float = 0.0  # the path carries the standardised exp(curve · cause); 0 is a straight line
    confounder_to_xi: float = 0.0
    confounder_to_eta: float = 0.0
    confounder: Source = field(default_factory=Source)
    xi: Construct = field(default_factory=Construct)
    eta: Construct = field(default_factory=Construct)
    # A second group, such as patients, that is higher on the constructs by so many standard deviations.
    second_group: float = added_in(2, 0.0)
    shift_xi: float = added_in(2, 0.0)
    shift_eta: float = added_in(2, 0.0)
    straight_liners: float = added_in(2, 0.0)  # the share who give one answer throughout
    extremity: float = added_in(2, 0.0)  # the deviation of the log of each person's stretch of all answers
    pivot: float = added_in(
        3, 1.0
    )  # that stretch starts at the middle of a rating scale (0), or at the average person (1)

    def __post_init__(self) -> None:
        check_choice("causal direction", self.direction, (Direction.XI_TO_ETA, Direction.ETA_TO_XI))
        check_number("The causal path", self.path, -0.99, 0.99)
        check_number("The curve", self.curve, -1.5, 1.5)
        check_number("The confounder's path to ξ", self.confounder_to_xi, -0.99, 0.99)
        check_number("The confounder's path to η", self.confounder_to_eta, -0.99, 0.99)
        check_number("The share in the second group", self.second_group, 0, MOST_SHARE)
        for shift in (self.shift_xi, self.shift_eta):
            check_number("The second group's shift", shift, -5, 5)
        check_number("The share of straight-liners", self.straight_liners, 0, MOST_SHARE)
        check_number("Extreme responding", self.extremity, 0, 1)
        check_number("The pivot of extreme responding", self.pivot, *PIVOTS)
        to_cause, to_effect = self._confounder_paths
        explained = self.path**2 + to_effect**2 + 2 * self.path * to_cause * to_effect
        if explained > 1 - _LEAST_OWN_VARIANCE:
            effect = Direction(self.direction).cause_and_effect(("ξ", "η"))[1]
            raise InputError(
                f"These paths would explain {explained:.0%} of the variance of {effect}. "
                f"Lower the causal path or the confounder's path to {effect}."
            )

    @property
    def truth(self) -> Direction:
        """The direction that a method should find; undecided where neither causes the other."""
        return Direction(self.direction) if self.path else Direction.UNDECIDED

    @property
    def columns(self) -> tuple[list[str], list[str]]:
        xi, eta = (range(1, len(side.loadings) + 1) for side in (self.xi, self.eta))
        return [f"x{number}" for number in xi], [f"y{number}" for number in eta]

    @property
    def _confounder_paths(self) -> tuple[float, float]:
        paths = self.confounder_to_xi, self.confounder_to_eta
        return paths if self.direction == Direction.XI_TO_ETA else (paths[1], paths[0])

    def draw_constructs(self, n: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        is_forward = self.direction == Direction.XI_TO_ETA
        first, second = (self.xi, self.eta) if is_forward else (self.eta, self.xi)
        to_cause, to_effect = self._confounder_paths
        confounder = self.confounder.draw(rng, n)
        cause = carried = to_cause * confounder + np.sqrt(1 - to_cause**2) * first.source.draw(rng, n)
        shared = to_cause
        if self.curve:
            carried = _bent(cause, self.curve)
            shared = float(np.mean(carried * confounder))
        own = max(1 - self.path**2 - to_effect**2 - 2 * self.path * to_effect * shared, _LEAST_OWN_VARIANCE)
        effect = self.path * carried + to_effect * confounder + np.sqrt(own) * second.source.draw(rng, n)
        if self.second_group:
            is_second = rng.random(n) < self.second_group
            on_cause, on_effect = (self.shift_xi, self.shift_eta)[:: 1 if is_forward else -1]
            cause = _standard(cause + on_cause * is_second)
            effect = _standard(effect + (on_effect + self.path * on_cause) * is_second)
        return (cause, effect) if is_forward else (effect, cause)

    def draw(self, n: int, rng: np.random.Generator) -> pd.DataFrame:
        return self.draw_answers(*self.draw_constructs(n, rng), rng)

    def draw_answers(self, xi: Floats, eta: Floats, rng: np.random.Generator) -> pd.DataFrame:
        # Nothing is drawn for a feature that is off, so that a stored study keeps its random numbers.
        stretch = rng.lognormal(0, self.extremity, len(xi)) if self.extremity else 1.0
        style = rng, stretch, self.pivot
        answers = np.column_stack(self.xi.draw_items(xi, *style) + self.eta.draw_items(eta, *style))
        if self.straight_liners:
            is_liner = rng.random(len(xi)) < self.straight_liners
            on_every_scale = np.arange(np.ceil(answers.min(axis=0).max()), answers.max(axis=0).min() + 0.5)
            answers[is_liner] = rng.choice(on_every_scale if len(on_every_scale) else [1.0], (is_liner.sum(), 1))
        return pd.DataFrame(answers, columns=[name for side in self.columns for name in side])


def _standard(values: Floats) -> Floats:
    return (values - values.mean()) / values.std()


def _bent(values: Floats, rate: float) -> Floats:
    return _standard(np.sign(rate) * np.exp(rate * values - np.max(rate * values))) if rate else values
