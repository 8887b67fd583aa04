"""The rule that names a direction and rules explanations out. docs/formulas.md gives the reasons for its levels."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from lc_core.base import Direction, Floats, Suspect
from lc_core.item_model import ALL_NORMAL, RIVALS, ItemModel

RULED_OUT = 11.0  # deviance behind the best fit; χ²(1) at p = .001
LOOSEST_ALPHA = 0.05
# No model is exact. Beyond this many respondents a gap would come to measure that, so gaps are scaled down to it.
LARGEST_N = 10_000
_POWER = 0.8
_ROUNDING = 1e-9
DIRECTIONS = (Direction.XI_TO_ETA, Direction.ETA_TO_XI)
HURDLES = frozendict({name: rival.hurdle for name, rival in RIVALS.items() if rival.hurdle})
COMPARED = (*(direction.value for direction in DIRECTIONS), *HURDLES)
EXPLANATIONS = tuple(name for name in COMPARED if name not in RIVALS or RIVALS[name].is_listed)


@dataclass(frozen=True)
class Standing:
    gap: float | None  # deviance behind the best fit; None where nothing could be compared
    ruled_out: bool
    is_impossible: bool = False  # by the known order, which rules it out however well it fits

    def __str__(self) -> str:
        if self.is_impossible:
            return "impossible by design"
        return "ruled out" if self.ruled_out else "still possible"


@dataclass(frozen=True)
class Criterion:
    rival: str
    lead: float  # of the better direction over the rival, in deviance
    threshold: float

    @property
    def passes(self) -> bool:
        return self.lead >= self.threshold


@dataclass(frozen=True, eq=False)
class Verdict:
    model: ItemModel | None  # None with a single item
    alpha: float
    n_pairs: int = 1
    impossible: Direction | None = None
    # The model again, with each suspect held constant.
    trials: Mapping[Suspect, ItemModel | None] = field(default_factory=dict)

    @property
    def margin(self) -> float:
        return self._margin_at(1)

    def threshold(self, rival: str) -> float:
        """The lead over it that a direction needs to be named."""
        level = HURDLES[rival].level
        return self._margin_at(level) if level else -RULED_OUT

    @property
    def limit(self) -> float:
        return max(RULED_OUT, self.margin)

    @property
    def is_scaled(self) -> bool:
        return self._scaled(1) < 1

    @cached_property
    def gaps(self) -> dict[str, float]:
        """Empty without a converged model, so that nothing is then named or ruled out."""
        if self.model is None or not self.model.has_converged:
            return {}
        return {name: self._scaled(deviance) for name, deviance in self.model.deviances.items()}

    def standing(self, name: str) -> Standing:
        return Standing(self.gaps.get(name), self.misfits(name) or name == self.impossible, name == self.impossible)

    def misfits(self, name: str) -> bool:
        """The answers rule it out."""
        return self.gaps.get(name, 0) > self.limit

    @property
    def leaning(self) -> Direction:
        """The direction that fits better, however slightly."""
        return min(DIRECTIONS, key=self.gaps.__getitem__) if self.gaps else Direction.UNDECIDED

    @cached_property
    def criteria(self) -> dict[str, Criterion]:
        if not self.gaps:
            return {}
        needed = {"reverse": (self.leaning.reversed.value, self.limit)}
        needed |= {hurdle.key: (name, self.threshold(name)) for name, hurdle in HURDLES.items()}
        own = self.gaps[self.leaning]
        return {key: Criterion(rival, self.gaps[rival] - own, threshold) for key, (rival, threshold) in needed.items()}

    @property
    def passing(self) -> Direction:
        """The direction that meets every criterion, before the design and the suspects are heard."""
        return self.leaning if all(each.passes for each in self.criteria.values()) else Direction.UNDECIDED

    def given(self, suspect: Suspect) -> Verdict:
        return replace(self, model=self.trials[suspect], trials={})

    @cached_property
    def removed_by(self) -> list[Suspect]:
        """The suspects that undo what would be claimed: the passing direction, or else that one is ruled out."""
        if self.passing.sign:
            return [each for each in self.trials if self.given(each).passing is not self.passing]
        return [
            each for each in self.trials if self.rules_out_one and not self.given(each).misfits(self.leaning.reversed)
        ]

    @property
    def rules_out_one(self) -> bool:
        return sum(map(self.misfits, DIRECTIONS)) == 1

    @property
    def direction(self) -> Direction:
        return Direction.UNDECIDED if self.passing is self.impossible or self.removed_by else self.passing

    @property
    def looks_normal(self) -> bool:
        return bool(self.gaps) and not self.misfits(ALL_NORMAL)

    def source_gaps(self) -> tuple[Floats, Floats]:
        """The places at which a source was fitted, from η itself (−1) to ξ itself (1), and their gaps."""
        assert self.model is not None
        places, deviances = self.model.profile.T
        return places, self._scaled(1) * deviances

    @property
    def source_span(self) -> tuple[float, float]:
        """The nearest places on either side of the best that trail it by the margin, or else the ends."""
        places, gaps = self.source_gaps()
        fitting = np.flatnonzero(gaps < gaps.min() + self.margin)
        return float(places[max(fitting[0] - 1, 0)]), float(places[min(fitting[-1] + 1, len(places) - 1)])

    @property
    def weakest_path(self) -> float | None:
        """From a source in that span to the leaning direction's cause; None if the span reaches the effect's half."""
        assert self.model is not None
        furthest = min(self.leaning.sign * place for place in self.source_span)
        return float(self.model.path_to_xi(np.array(furthest))) if furthest > -_ROUNDING else None

    @property
    def respondents_needed(self) -> float:
        """To meet each criterion in 80% of samples, if the leaning direction is true just as it was fitted.

        A lead with mean m has a standard deviation of 2√m, and m grows with n.
        """
        assert self.model is not None
        z, expected = ndtri(_POWER), self.model.expected_leads[self.leaning]
        return self.model.n * max(
            (z + np.sqrt(z * z + each.threshold)) ** 2 / max(expected[each.rival], 1e-9)
            for each in self.criteria.values()
            if each.rival in expected
        )

    def _margin_at(self, multiple: float) -> float:
        """A true rival trails by z² or more in at most the share α of samples, however close the two are."""
        return float(ndtri(multiple * min(self.alpha, LOOSEST_ALPHA) / self.n_pairs) ** 2)

    def _scaled(self, deviance: float) -> float:
        return deviance * min(1, LARGEST_N / self.model.n) if self.model else deviance
