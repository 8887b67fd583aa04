"""Does anything in the file speak against taking a scale's codes as its answers, in the order of their numbers?

Three witnesses are heard: the labels, the counts, and how the people who gave a code answered the other items.
The last needs no language: whoever is at the top of one item tends to be high on the others, whereas "don't know"
comes from anywhere.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd

from lc_core.base import Note, number_text
from lc_core.survey.decisions import AnswerBlock, Decision, MissingCode
from lc_core.survey.words.scales import contradicts_labels, recognise, two_sided_run
from lc_core.survey.words.vocabulary import normalise
lazy from lc_core.base import Floats

_FEWEST_OPTIONS = 3
_CHANCE_OF_A_GAP = 0.005
_LOWEST_TOP_CODE = 7  # from here on, a value beyond a gap is more likely a missing code than an edited option
_HINT, _SURE, _VERY_SURE = 1.0, 2.5, 4.0  # standard errors
_PILE, _THIN = 3, 0.1  # an end this many times its neighbour, which is at most this share of the commonest answer
_ENOUGH_NEIGHBOURS = 30
_MOST_MISSING = 0.25
_LOWEST_OF_A_RUN = 6
_CLIFF = 5  # a tail thins out by less than this from one answer to the next
_LONGEST_RUN = 5  # 5 to 9 beside 1–4
_ALONE_FOR_EACH_MIXED = 20
_USUAL_ENDS = ((1, 4), (1, 5), (1, 7), (1, 10), (0, 3), (0, 4), (0, 10), (-2, 2), (-3, 3))


class ScaleCodes:
    def __init__(self, items: pd.DataFrame, labels: dict[float, str], confirmed: set[float]) -> None:
        """`items` hold small whole numbers; `confirmed` are codes that the user has called real answers."""
        self.items, self.labels, self.confirmed = items, labels, confirmed
        with np.errstate(invalid="ignore"):  # R's NA is a signalling NaN
            self.answers = items.to_numpy(float).round()
        values, counts = np.unique(self.answers[~np.isnan(self.answers)], return_counts=True)
        self.counts = dict(zip(values.tolist(), counts.tolist(), strict=True))

    def doubts(self, missing_elsewhere: set[float], set_aside: set[float], *, are_words: bool) -> list[Decision]:
        """The first kind that applies, since settling it changes what the others see."""
        witnesses = [self._codes(sorted(missing_elsewhere), "elsewhere"), *([] if are_words else [self.from_labels()])]
        if len(self.counts) > _FEWEST_OPTIONS and are_words:
            witnesses += [self._ends(set_aside)]
        elif len(self.counts) > _FEWEST_OPTIONS:
            witnesses += [self._label_gaps(), self._gaps(), self._not_asked(), self._ends(set_aside), self._order()]
        return next(filter(None, map(list, witnesses)), [])

    def from_labels(self) -> Iterator[Decision]:
        """What holds even if the codes should stand for categories."""
        labelled = sorted(self.labels)
        outside = [code for code in self.counts if len(labelled) > 1 and not labelled[0] <= code <= labelled[-1]]
        steps = two_sided_run([self.labels[code] for code in labelled])
        beside = [*labelled[: steps.start], *labelled[steps.stop :]] if steps else []
        if found := [*self._codes(outside, "unlabelled"), *self._codes(beside, "other label")]:
            yield from found
        elif contradicts_labels(self.labels) and (scale := recognise(frozenset(map(normalise, self.labels.values())))):
            in_order = sorted(self.labels, key=lambda code: scale.codes[normalise(self.labels[code])])
            yield self._renumbering(in_order, Note("labels out of order"))

    def _label_gaps(self) -> Iterator[Decision]:
        if len(self.labels) > _FEWEST_OPTIONS and self.counts.keys() <= self.labels.keys():
            yield from self._skipped(sorted(self.labels), _skipped_between(sorted(self.labels)))

    def _gaps(self) -> Iterator[Decision]:
        """An option is at least as likely as those beyond it, so it rarely goes unchosen while they are chosen."""
        codes = sorted({*self.counts, *self.labels})
        for low, high in pairwise(codes):
            outer = min(sum(n for code, n in self.counts.items() if (code <= low) == below) for below in (True, False))
            if (skipped := [code for code in _skipped_between(codes) if low < code < high]) and (
                len(skipped) + 1.0
            ) ** -outer < _CHANCE_OF_A_GAP:
                yield from self._skipped(codes, skipped)
                return

    def _skipped(self, codes: list[float], skipped: list[float]) -> Iterator[Decision]:
        if skipped:
            beyond = [code for code in codes if code > skipped[0]]
            if beyond[0] >= _LOWEST_TOP_CODE and len(beyond) < _FEWEST_OPTIONS:
                yield from self._codes(beyond, "apart")
            else:
                yield self._renumbering(codes, Note("skipped codes", codes=skipped))

    def _not_asked(self) -> Iterator[Decision]:
        """A real floor also turns up beside other answers."""
        codes = sorted(self.counts)
        alone, mixed = np.sum(self._rows_with([codes[len(codes) // 2]]), axis=1)
        for code in (min(codes[0], 0), codes[-1]) if mixed > max(alone, _ENOUGH_NEIGHBOURS) else ():
            alone, mixed = np.sum(self._rows_with([code]), axis=1)
            if alone >= _ALONE_FOR_EACH_MIXED * (mixed + 0.5):
                yield from self._codes([code], "throughout")

    def _rows_with(self, codes: list[float]) -> tuple[np.ndarray, np.ndarray]:
        """Those with these codes and nothing else, and those with other answers too."""
        found, given = np.isin(self.answers, codes).sum(axis=1), np.isfinite(self.answers).sum(axis=1)
        return (found == given) & (found > 1), (found < given) & (found > 0)

    def _ends(self, set_aside: set[float]) -> Iterator[Decision]:
        codes = sorted(self.counts)
        if codes[-1] in self.labels and recognise(frozenset(map(normalise, self.labels.values()))):
            return
        # Nobody marks a missing answer with 1, and a run of codes at the top reaches 6 at least.
        highest = [(1, size) for size in range(1, _LONGEST_RUN + 1) if size == 1 or codes[-1] >= _LOWEST_OF_A_RUN]
        run_ends = set() if 0 in codes and codes[0] == -codes[-1] else {-1, 0}  # half of −3 … +3 is no run of codes
        lowest = [(-1, size) for size, code in enumerate(codes, 1) if code in run_ends or (size == 1 and code < 0)]
        for sign, size in (*highest, *lowest):
            inwards = codes[::-sign]
            suspects, inner = inwards[:size], inwards[size:]
            if len(inner) < _FEWEST_OPTIONS + (size > 1):
                continue
            answered = self.answers[~self._rows_with(suspects)[0]]
            if suspects[-1] >= 0 and np.isin(answered, suspects).sum() > _MOST_MISSING * np.isfinite(answered).sum():
                continue
            goes_on = suspects[-1] >= _LOWEST_OF_A_RUN and suspects[0] + 1 in set_aside  # 6, where 7 to 9 are codes
            sure = _HINT if goes_on else _VERY_SURE if (codes[0], codes[-1]) in _USUAL_ENDS else _SURE
            rest = sign * self._standing_on_the_others(suspects)
            reach = int(np.searchsorted(np.cumsum([self.counts[code] for code in inner]), _ENOUGH_NEIGHBOURS))
            neighbours = inner[: min(reach + 1, len(inner) // 2)]
            # The thin tail of a skewed scale holds many who misread an item, but they still lean its way.
            count, beside = self.counts[suspects[-1]], self.counts[inner[0]]
            is_tail = size > 1 and self.counts[suspects[0]] < count < beside < _CLIFF * count
            leans = self._lead(rest, suspects, inner) > (_HINT if is_tail else _SURE)
            is_out_of_line = (
                self._lead(rest, neighbours, suspects) > sure
                and all(self._mean(rest, part) < self._mean(rest, neighbours) / 2 for part in (suspects, suspects[-1:]))
                and not (leans and (size > 1 or goes_on))
            )
            is_pile = count > _PILE * (beside + _SURE) and beside < _THIN * max(self.counts[code] for code in inner)
            if is_out_of_line or (is_pile and not leans):
                yield from self._codes(suspects, "out of line" if is_out_of_line else "apart")
                if not self.confirmed.issuperset(suspects):
                    return

    def _order(self) -> Iterator[Decision]:
        codes, rest = sorted(self.counts), self._standing_on_the_others([])
        for low, high in pairwise(codes):
            if self._lead(rest, [low], [high]) > _VERY_SURE and self.confirmed.isdisjoint((low, high)):
                by_standing = sorted(codes, key=lambda code: self._mean(rest, [code]))
                yield self._renumbering(by_standing, Note("codes out of order", low=low, high=high))
                return

    def places_ends(self) -> int:
        """1 if the respondents bear out that the lowest and highest codes belong there, −1 if they swap them."""
        low, *inner, high = sorted(self.counts)
        rest, middle = self._standing_on_the_others([low, high]), len(inner) // 2
        for sign, (bottom, top) in ((1, (low, high)), (-1, (high, low))):
            leads = self._lead(rest, [top], inner[: middle + 1]), self._lead(rest, inner[middle:], [bottom])
            if min(leads) > _VERY_SURE:
                return sign
        return 0

    def _standing_on_the_others(self, suspects: list[float]) -> Floats:
        """(row, item): the standardised mean of the row's other items, keyed like this one, without the suspects."""
        answers = np.ma.masked_invalid(np.where(np.isin(self.answers, suspects), np.nan, self.answers))
        standard = (answers - answers.mean(axis=0)) / answers.std(axis=0)
        given, standard = ~np.ma.getmaskarray(standard), standard.filled(0)
        loadings = np.linalg.eigh(standard.T @ standard)[1][:, -1]
        others = np.ma.masked_equal(given.sum(axis=1, keepdims=True) - given, 0)
        rest = ((standard @ loadings)[:, None] - standard * loadings) / others * np.sign(loadings)
        return ((rest - rest.mean(axis=0)) / rest.std(axis=0)).filled(np.nan)

    def _mean(self, rest: Floats, codes: list[float]) -> float:
        own = rest[np.isin(self.answers, codes) & ~np.isnan(rest)]
        return float(own.mean()) if len(own) else 0.0

    def _lead(self, rest: Floats, first: list[float], second: list[float]) -> float:
        """By how many standard errors those who gave the first codes stand above the second's, item by item."""
        groups = [np.isin(self.answers, codes) & ~np.isnan(rest) for codes in (first, second)]
        sizes = np.array([group.sum(axis=0) for group in groups])
        means = np.array([np.where(group, rest, 0).sum(axis=0) for group in groups]) / sizes.clip(1)
        weights = sizes.prod(axis=0) / sizes.sum(axis=0).clip(1)
        return float(weights @ (means[0] - means[1]) / np.sqrt(weights.sum())) if weights.any() else 0.0

    def _codes(self, codes: list[float], doubt: str) -> Iterator[Decision]:
        for code in codes:
            if code in self.counts and code not in self.confirmed:
                columns = self.items.columns[(self.answers == code).any(axis=0)].tolist()
                yield MissingCode(columns, (code,), self.counts[code], "open", doubt)

    def _renumbering(self, in_order: list[float], doubt: Note) -> AnswerBlock:
        codes: dict[str, float | None] = {number_text(code): min(in_order) + rank for rank, code in enumerate(in_order)}
        return AnswerBlock(self.items.columns.tolist(), codes, "open", doubt, has_numbers=True)


def _skipped_between(codes: list[float]) -> list[float]:
    """Nothing for even steps such as 0, 2, 4, or for a scale around zero that has no middle."""
    if len(set(np.diff(codes))) == 1:
        return []
    return [float(code) for code in range(int(codes[0]), int(codes[-1])) if code not in codes and code != 0]
