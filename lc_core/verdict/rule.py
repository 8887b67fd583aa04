"""The rule that names a direction and rules explanations out. docs/formulas.md gives the reasons for its levels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from lc_core.base import Direction, Suspect
from lc_core.item_model import ALL_NORMAL, RIVALS, ItemModel

RULED_OUT = 11.0  # deviance behind the best fit; χ²(1) at p = .001
LOOSEST_ALPHA = 0.05
# No model is exact. Beyond this many respondents a gap would come to measure that, so gaps are scaled down to it.
LARGEST_N = 10_000
# Nor is a misfit of interest that is this small beside the gap between the two directions.
_SLIGHT_MISFIT = 1 / 20
_CLEARLY_BEST = 0.25  # as a share of the lead that a true direction would have
_POWER = 0.8
_IMAGINED_SAMPLES = 4000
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
    threshold: float  # for the direction to be named
    floor: float  # for it to count as the best account

    @property
    def passes(self) -> bool:
        return self.lead > self.threshold


@dataclass(frozen=True, eq=False)
class Verdict:
    model: ItemModel | None  # None where a construct has no shape
    alpha: float
    n_pairs: int = 1
    impossible: Direction | None = None
    # The model again, with each suspect held constant.
    trials: Mapping[Suspect, ItemModel | None] = field(default_factory=dict)
    # And again, at the other plausible reliabilities of a single column.
    doubts: Sequence[ItemModel | None] = ()

    @property
    def margin(self) -> float:
        """A true rival trails by z² or more in at most the share α of samples, however close the two are."""
        return float(ndtri(min(self.alpha, LOOSEST_ALPHA) / self.n_pairs) ** 2)

    @property
    def limit(self) -> float:
        first, second = (self.gaps.get(way, 0) for way in DIRECTIONS)
        return max(RULED_OUT, self.margin, _SLIGHT_MISFIT * abs(first - second))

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
        return Standing(self.gaps.get(name), self.rules_out(name) or name == self.impossible, name == self.impossible)

    def misfits(self, name: str) -> bool:
        return self.gaps.get(name, 0) > self.limit

    def rules_out(self, name: str) -> bool:
        """The answers do. A direction goes with the other one, or else only where that is claimed to be the best."""
        if name in DIRECTIONS:
            return (self.misfits(self.leaning) or name == self.claim.reversed) and not self.hangs_on_reliability
        return not self.is_set_aside and all(each.misfits(name) for each in self._readings)

    @cached_property
    def hangs_on_reliability(self) -> bool:
        """Something would be said of the directions, but not at every plausible reliability."""
        own, *others = ((each.passing, each.best, each.misfits(each.leaning)) for each in self._readings)
        return (self.rules_out_one or own[2]) and any(each != own for each in others)

    @cached_property
    def _readings(self) -> list[Verdict]:
        return [self, *(replace(self, model=each, doubts=()) for each in self.doubts)]

    @property
    def leaning(self) -> Direction:
        """The direction that fits better, however slightly."""
        return min(DIRECTIONS, key=self.gaps.__getitem__) if self.gaps else Direction.UNDECIDED

    @cached_property
    def criteria(self) -> dict[str, Criterion]:
        if not self.gaps:
            return {}
        rivals = {"reverse": self.leaning.reversed.value} | {hurdle.key: name for name, hurdle in HURDLES.items()}
        own = self.gaps[self.leaning]
        return {key: Criterion(rival, self.gaps[rival] - own, *self._marks(rival)) for key, rival in rivals.items()}

    @property
    def passing(self) -> Direction:
        """The direction that meets every criterion, before the design and the suspects are heard."""
        return self.leaning if all(each.passes for each in self.criteria.values()) else Direction.UNDECIDED

    def given(self, suspect: Suspect) -> Verdict:
        return replace(self, model=self.trials[suspect], trials={}, doubts=())

    @cached_property
    def removed_by(self) -> list[Suspect]:
        """The suspects that undo what would be claimed: the passing direction, or else that one is ruled out."""
        if self.passing.sign:
            return [each for each in self.trials if self.given(each).passing is not self.passing]
        return [each for each in self.trials if self.rules_out_one and self.given(each).best is not self.best]

    @property
    def best(self) -> Direction:
        """The direction that is the best account there is, and far better than its reverse."""
        return self.leaning if all(each.lead > each.floor for each in self.criteria.values()) else Direction.UNDECIDED

    @property
    def rules_out_one(self) -> bool:
        return bool(self.best.sign)

    @property
    def has_no_side(self) -> bool:
        """One direction may fit far worse than the other; but nothing is claimed from that."""
        return self.misfits(self.leaning.reversed) and not self.claim.sign

    @property
    def claim(self) -> Direction:
        """The direction whose reverse is ruled out, once the design and the suspects are heard."""
        return Direction.UNDECIDED if self.best is self.impossible or self.is_withheld else self.best

    @property
    def direction(self) -> Direction:
        return Direction.UNDECIDED if self.passing is self.impossible or self.is_withheld else self.passing

    @property
    def is_set_aside(self) -> bool:
        """The fits say something, but it cannot be trusted. Then nothing passes, and nothing is ruled out."""
        return self.is_withheld or (self.rules_out_one and self.leaning is self.impossible)

    @property
    def is_withheld(self) -> bool:
        return bool(self.removed_by) or self.hangs_on_reliability

    @property
    def looks_normal(self) -> bool:
        return bool(self.gaps) and not self.misfits(ALL_NORMAL)

    @property
    def weakest_path(self) -> float | None:
        """To the leaning direction's cause, from the nearest source that trails the best one by the margin.

        None if that lies in the effect's half.
        """
        assert self.model is not None
        places, deviances = self.model.profile[:: self.leaning.sign].T
        fitting = np.flatnonzero(self._scaled(1) * (deviances - deviances.min()) < self.margin)
        furthest = self.leaning.sign * places[max(fitting[0] - 1, 0)]
        return float(self.model.path_to_xi(furthest)) if furthest > -_ROUNDING else None

    @property
    def respondents_needed(self) -> float:
        """To meet each failed criterion in 80% of samples, if the leaning direction is true just as it was fitted.

        A lead with mean m has a standard deviation of 2√m, and m grows with n.
        """
        assert self.model is not None
        z, n = ndtri(_POWER), min(self.model.n, LARGEST_N)
        failed = [each for each in self.criteria.values() if not each.passes]
        return max(
            (
                n * (z + np.sqrt(z * z + max(each.threshold, 0))) ** 2 / max(self._expected_lead(each.rival), 1e-9)
                for each in failed
            ),
            default=n,
        )

    @cached_property
    def chance_of_repeating(self) -> float | None:
        """That a new sample of this size would name the direction again or, short of that, rule out its reverse again.

        The new leads differ from these by the errors of two samples.
        """
        if not self.claim.sign:
            return None
        criteria = self.criteria.values()
        spread = [[2 * self._covariance(one.rival, other.rival) for other in criteria] for one in criteria]
        leads = np.random.default_rng(0).multivariate_normal(
            [each.lead for each in criteria], spread, _IMAGINED_SAMPLES, check_valid="ignore", method="eigh"
        )
        marks = [each.threshold if self.direction.sign else each.floor for each in criteria]
        return float((leads > marks).all(axis=1).mean())

    def _marks(self, rival: str) -> tuple[float, float]:
        """The leads over it with which a direction is named, and with which it counts as the best account."""
        if rival not in HURDLES:
            return self.limit, self.limit
        match HURDLES[rival].demand:
            case "keep up":
                return -self.limit, -self.limit
            case "match":
                return 0.0, 0.0
        # Were the rival true, the lead would have the mean −m and the standard deviation 2√m.
        expected = self._expected_lead(rival)
        threshold = max(2 * (self.margin * expected) ** 0.5 - expected, HURDLES[rival].least_share * expected)
        return threshold, min(threshold, _CLEARLY_BEST * expected)

    def _expected_lead(self, rival: str) -> float:
        """Between close models, twice the Kullback–Leibler distance is the variance of the log-likelihood ratio."""
        return max(self._covariance(rival, rival), 0) / 4 / self._scaled(1)

    def _covariance(self, first: str, second: str) -> float:
        """Of the leaning direction's leads over two rivals, from sample to sample."""
        assert self.model is not None
        of, own = self.model.covariances, self.leaning.value
        return self._scaled(1) ** 2 * (of[first, second] - of[first, own] - of[own, second] + of[own, own])

    def _scaled(self, deviance: float) -> float:
        return deviance * min(1, LARGEST_N / self.model.n) if self.model else deviance
