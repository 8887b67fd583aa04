"""What there is to say about a verdict, as notes: the answer, what would help, and how published LC compares."""

from dataclasses import dataclass, replace

import numpy as np

from lc_core.base import Association, Direction, Estimate, Note
from lc_core.item_model import COMMON_CAUSE, Curve
from lc_core.scores import WEAK_LOADING, Measurement
from lc_core.verdict.rule import DIRECTIONS, EXPLANATIONS, HURDLES, LARGEST_N, Verdict

ONE_THING = 0.85  # the usual limit for discriminant validity
USUAL_N = 500  # below it, even a clearly skewed construct often passes for normal
_ROOM_FOR_BETTER_ITEMS = 0.85  # ω
_SMALL_CORRELATION = 0.3
_VISIBLE_LEAD = 0.05
# The item model allows for floors, and the answer itself speaks of the others where they matter.
_SETTLED_BY_THE_ANSWER = ("crowded", "normal scores", "uncorrelated", "only curved", "single item", "small sample")


@dataclass(frozen=True, eq=False)
class Findings:
    verdict: Verdict
    measurement: Measurement
    published: Direction
    known_order: str | None = None
    is_randomised: bool = False  # the construct that was assigned
    dda: tuple[Direction, ...] = ()  # the outcomes of its tests

    def at(self, alpha: float) -> Findings:
        return replace(self, verdict=replace(self.verdict, alpha=alpha))

    @property
    def association(self) -> Association:
        """Of the constructs. Without the item model: that of the scores, corrected for their unreliability."""
        model = self.verdict.model
        return model.description.association if model and model.description else self.measurement.corrected

    @property
    def correlation(self) -> Estimate:
        return self.association.correlation

    def effect(self, direction: Direction) -> Estimate:
        """The standardised slope. A direction that is named has it from its own fit, which allows for the shapes."""
        model, link = self.verdict.model, self.correlation
        if model and model.description and direction is self.verdict.direction:
            link = model.description.effects[direction.sign < 0]
        return self.association.standardised(link, direction)

    @property
    def direction(self) -> Direction:
        """The verdict's; or the design's, where a randomised column has a clear effect."""
        verdict = self.verdict
        if verdict.model is None and verdict.impossible and self.is_randomised and self.answer.facts["is_clear"]:
            return verdict.impossible.reversed
        return verdict.direction

    @property
    def curves(self) -> tuple[Curve, ...]:
        model = self.verdict.model
        return model.description.curves if model and model.description else ()

    @property
    def shape(self) -> Note | None:
        """The regression that tells most, if the design allows it. A claim has said that it is straight."""
        if not self.curves or self.verdict.claim.sign or self.answer.kind == "unrelated":
            return None
        sides = [int(self.verdict.impossible.sign > 0)] if self.verdict.impossible else [0, 1]
        telling = [at for at in sides if not self.curves[at].is_plain]
        side = min(telling or sides[:1], key=lambda at: ("U" not in self.curves[at].form, self.curves[at].deviance))
        return Note("shape", side=side, curve=self.curves[side])

    @property
    def answer(self) -> Note:
        verdict = self.verdict
        if verdict.model is None:
            return self._effect_without_shapes()
        if not verdict.gaps:
            return Note("not converged")
        # A curve can imitate the others, so it comes last whatever its gap.
        ranked = sorted(HURDLES, key=lambda name: (name not in EXPLANATIONS, verdict.gaps[name]))
        fitting = [name for name in ranked if not verdict.misfits(name)]
        if verdict.hangs_on_reliability:
            unstated = self._single_sides("unstated")
            return Note("reliability", sides=unstated or [int(verdict.leaning.sign < 0)], is_stated=not unstated)
        if verdict.rules_out_one and verdict.leaning is verdict.impossible:
            return Note("against the order", claim=verdict.leaning, order=self.known_order)
        if verdict.removed_by:
            return Note(
                "withheld", claim=verdict.leaning, suspects=verdict.removed_by, is_named=bool(verdict.passing.sign)
            )
        low, high = self.correlation.interval(verdict.alpha)
        is_level = not (verdict.rules_out_one or any(not each.is_plain for each in self.curves))
        if is_level and -_SMALL_CORRELATION < low < 0 < high < _SMALL_CORRELATION:
            return Note("unrelated", low=low, high=high, alpha=verdict.alpha)
        if verdict.misfits(verdict.leaning):
            return Note("neither", better=fitting)
        if verdict.rules_out_one:
            kind = "favoured" if verdict.direction.sign else "one ruled out"
            left = [name for name in fitting if name != COMMON_CAUSE and (name in EXPLANATIONS or kind != "favoured")]
            return Note(kind, claim=verdict.leaning, path=verdict.weakest_path, left=left)
        leads = {each.rival: each.lead for each in verdict.criteria.values() if each.lead <= each.floor}
        rival = min(leads, key=leads.__getitem__)
        if verdict.criteria["reverse"].passes:
            how = "better" if leads[rival] < -verdict.margin else "worse" if leads[rival] > verdict.margin else "alike"
            return Note("rival fits", rival=rival, how=how)
        if verdict.looks_normal and verdict.model.n >= USUAL_N and not self._single_sides("rating", "unstated"):
            return Note("normal")
        if not verdict.looks_normal and leads[rival] < -verdict.margin:
            return Note("rival fits", rival=rival, how="better")
        return Note("too little", n=self.measurement.n, looks_normal=verdict.looks_normal and verdict.model.n < USUAL_N)

    @property
    def advice(self) -> list[Note]:
        verdict, kind = self.verdict, self.answer.kind
        is_open = kind in ("one ruled out", "rival fits", "too little") and verdict.leaning is not verdict.impossible
        found = self._sample_size() if is_open else []
        weak = [side for side, scale in enumerate(self.measurement.scales) if scale.omega < _ROOM_FOR_BETTER_ITEMS]
        if weak and any(note.kind != "large enough" for note in found):
            found.append(Note("better items", sides=weak))
        is_in_the_way = (
            kind in ("one ruled out", "rival fits", "neither") and not verdict.criteria["common_cause"].passes
        )
        if is_in_the_way and not verdict.standing(COMMON_CAUSE).ruled_out:
            found.append(Note("covariate"))
        if not verdict.direction.sign and replace(verdict, n_pairs=1).direction.sign:
            found.insert(0, Note("alone", claim=verdict.leaning, pairs=verdict.n_pairs))
        if (chance := verdict.chance_of_repeating) is not None:
            found.insert(0, Note("repeat", chance=chance, claim=verdict.claim, is_named=bool(verdict.direction.sign)))
        lead = min(verdict.gaps[name] for name in EXPLANATIONS) if verdict.gaps else 0
        if kind in ("favoured", "one ruled out", "rival fits", "neither") and _VISIBLE_LEAD < lead <= verdict.limit:
            found.insert(0, Note("curve leads", lead=lead, limit=verdict.limit))
        if (
            verdict.gaps
            and kind not in ("favoured", "unrelated")
            and (sides := self._single_sides("rating", "unstated"))
        ):
            found.append(Note("only totals", sides=sides))
        if kind == "favoured" and verdict.trials:
            found.append(Note("survived", suspects=list(verdict.trials)))
        if verdict.impossible and kind != "against the order" and not self.is_randomised:
            found.append(Note("known order", order=self.known_order))
        if verdict.model and verdict.model.n < self.measurement.n:
            found.insert(0, Note("sampling", rows=self.measurement.n, worth=verdict.model.n))
        return found

    @property
    def comparison(self) -> Note | None:
        """Why published LC says something else, if it does."""
        verdict, published = self.verdict, self.published
        if published is self.direction or not (published.sign or verdict.model):
            return None
        if not published.sign:
            return Note("lc misses")
        if published is verdict.impossible:
            return Note("lc impossible", published=published)
        if published is verdict.passing:
            return Note("lc withheld", published=published)
        scale = self.measurement.scales[side := int(published.sign < 0)]
        if not verdict.gaps:
            return Note("lc unchecked" if verdict.model else "lc shapeless", published=published)
        facts = {"published": published, "crowding": {"side": side, **scale.crowding} if scale.is_crowded else None}
        return Note("lc ruled out" if verdict.standing(published).ruled_out else "lc unconfirmed", **facts)

    @property
    def dda_comparison(self) -> Note | None:
        """Why DDA's tests say something else, if they do."""
        if others := [each for each in self.dda if each.sign and each is not self.direction]:
            pointed = max(others, key=others.count)
            return Note("dda points", pointed=pointed, count=others.count(pointed), is_as_lc=pointed is self.published)
        is_named, count = bool(self.verdict.direction.sign), self.dda.count(Direction.CONFOUNDER)
        if is_named and self.dda.count(self.direction) > len(self.dda) / 2:
            return None
        if count and self.verdict.gaps and not self._blames_a_common_cause():
            return Note("dda suspects", count=count)
        return Note("dda misses") if is_named and self.dda else None

    def _blames_a_common_cause(self) -> bool:
        facts = self.answer.facts
        return COMMON_CAUSE in (facts.get("rival"), *facts.get("better", ())[:1]) or "suspects" in facts

    @property
    def warnings(self) -> list[Note]:
        """The cautions that still bear on the result."""
        before = self.measurement.obstacles + self.measurement.weaknesses
        found = [note for note in before if note.kind not in _SETTLED_BY_THE_ANSWER]
        if description := self.verdict.model and self.verdict.model.description:
            # Floors shrink the linear loadings that were shown before the run.
            found = [note for note in found if note.kind != "weak items"]
            for side, construct in enumerate(description.constructs):
                if weak := list(construct.loadings.index[construct.loadings.abs() < WEAK_LOADING]):
                    found.append(Note("weak items", side=side, items=weak, below=WEAK_LOADING))
        if self.verdict.gaps and self.verdict.model and self.verdict.model.has_two_states:
            found.insert(0, Note("two states", claim=self.verdict.leaning))
        if abs(r := self.correlation.value) >= ONE_THING:
            found.insert(0, Note("one thing", r=r))
        return found

    def _single_sides(self, *kinds: str) -> list[int]:
        return [side for side, each in enumerate(self.measurement.scales) if each.single and each.single.kind in kinds]

    def _effect_without_shapes(self) -> Note:
        verdict, yes_no, order = self.verdict, self._single_sides("yes or no"), self.known_order or ""
        side = int(order.startswith("eta")) if order.endswith("assigned") or len(yes_no) != 1 else yes_no[0]
        effect = (yes_no == [side] and self.measurement.difference) or self.effect(DIRECTIONS[side])
        return Note(
            "effect",
            side=side,
            effect=effect,
            alpha=verdict.alpha,
            is_clear=effect.is_clear(verdict.alpha / verdict.n_pairs),
            is_random=self.is_randomised,
            is_yes_no=side in yes_no,
        )

    def _sample_size(self) -> list[Note]:
        verdict = self.verdict
        if verdict.looks_normal:
            return [Note("usual sample", n=USUAL_N)] * (verdict.model is not None and verdict.model.n < USUAL_N)
        if (needed := verdict.respondents_needed) > LARGEST_N:
            return [Note("no practical sample", most=LARGEST_N)]
        if verdict.model and needed <= verdict.model.n:
            # That speaks against a linear effect, which would be unfair to one that just fell short of its marks.
            is_beaten = any(each.lead < 0 and not each.passes for each in verdict.criteria.values())
            return [Note("large enough")] if is_beaten else []
        if needed < USUAL_N:  # from so few people, the fitted shapes are mostly chance
            return [Note("usual sample", n=USUAL_N)]
        assert verdict.model is not None
        needed *= self.measurement.n / verdict.model.n  # in rows that are sampled as these were
        step = 100 if needed < 2000 else 500
        return [Note("larger sample", n=int(np.ceil(needed / step)) * step)]
