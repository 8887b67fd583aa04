"""What to ask before a run: only about the columns in use, and once for each scale."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from lc_core.survey.answers.code_rules import SCALE_TOP, is_rating
from lc_core.survey.answers.scale_doubts import ScaleCodes
from lc_core.survey.decisions import AnswerBlock, Decision, MissingCode
from lc_core.survey.words.vocabulary import no_answers

_SHARED_ANSWERS = 0.75  # of those that either of two columns has


@dataclass
class Questions:
    data: pd.DataFrame
    decisions: list[Decision]
    named_scales: list[list[str]]
    categories: dict[str, dict[str | float, int]]
    value_labels: dict[str, dict[float, str]]
    _found: dict[object, list[Decision]] = field(default_factory=dict)

    def about(self, columns: Iterable[str], scales: Iterable[Sequence[str]]) -> list[Decision]:
        chosen, questions = dict.fromkeys(columns), dict[object, Decision]()
        for each in self.decisions:
            if each.is_open and not isinstance(each, MissingCode) and chosen.keys() & each.columns:
                key = (frozenset(each.codes.items()), each.has_numbers) if isinstance(each, AnswerBlock) else id(each)
                first = questions.get(key)
                questions[key] = replace(first, columns=[*first.columns, *each.columns]) if first else each
        found = list(questions.values())
        for names, is_scale in self._groups(list(chosen), scales):
            asked = {name for each in found for name in each.columns}
            if chosen.keys() & (names := [name for name in names if name not in asked]):
                if (group := (*names, is_scale)) not in self._found:
                    self._found[group] = self._doubts(names, is_scale)
                found += [each for each in self._found[group] if chosen.keys() & each.columns]
        return found

    def _groups(self, chosen: list[str], scales: Iterable[Sequence[str]]) -> Iterator[tuple[list[str], bool]]:
        """A column on its own is no scale: it may hold categories, about whose order there is nothing to doubt."""
        covered: set[str] = set()
        for own in (*scales, *([name] for name in chosen if len(self.categories.get(name, ())) > 0)):
            if not covered.issuperset(own) and len(names := self._with_relatives(own)) > 1:
                covered.update(names)
                yield names, True
        yield from (([name], False) for name in chosen)

    def _with_relatives(self, own: Sequence[str]) -> list[str]:
        """Q1 to Q170 are related by name, but only those with much the same answers can speak for each other."""
        answers = {answer for name in own for answer in self.categories.get(name, ())}
        relatives = [
            name
            for scale in self.named_scales
            if not set(own).isdisjoint(scale)
            for name in scale
            if name in own
            or len(answers & (its := self.categories.get(name, {}).keys())) >= _SHARED_ANSWERS * len(answers | its) > 0
        ]
        return list(dict.fromkeys([*relatives, *own]))

    def _doubts(self, names: list[str], is_scale: bool) -> list[Decision]:
        """One code can hide another, so each suspect is set aside and the rest is looked at again."""
        states = {name: each.state for each in self.decisions if isinstance(each, AnswerBlock) for name in each.columns}
        known = [each for each in self.decisions if isinstance(each, MissingCode) and set(names) & set(each.columns)]
        missing = {each.codes[0] for each in known if each.is_missing}
        kept = {each.codes[0] for each in known if each.state == "kept"}
        new: list[Decision] = [
            replace(each, columns=[name for name in each.columns if name in names]) for each in known if each.is_open
        ]
        cells = {name: self.data[name] for name in names if name in self.data and self.data[name].dtype.kind in "if"}
        suspects: list[MissingCode] = []
        while True:
            for each in new:
                if not isinstance(each, MissingCode):
                    return self._as_one(suspects, names) or [each]
                suspects.append(each)
                cells |= {name: cells[name].mask(cells[name].round().isin(each.codes)) for name in each.columns}
            ratings = [
                name
                for name in cells
                if states.get(name, "recognised") == "recognised"
                and name in self.categories
                and is_rating(cells[name].dropna().unique())
            ]
            if not ratings:
                break
            set_aside = missing.union(*(each.codes for each in suspects))
            scale = ScaleCodes(
                pd.DataFrame({name: cells[name] for name in ratings}), self._labels(ratings, set_aside), kept
            )
            are_words = ratings[0] in states
            new = scale.doubts(missing, set_aside, are_words=are_words) if is_scale else [*scale.from_labels()]
            if not new or (are_words and not is_scale):
                break
        return self._as_one(suspects, names)

    def _labels(self, names: list[str], missing: set[float]) -> dict[float, str]:
        """Where an item has no labels, those of the others say nothing about its codes."""
        if not self.value_labels.keys() >= set(names):
            return {}
        labels = {code: label for name in names for code, label in self.value_labels[name].items()}
        unanswered = no_answers(labels.values())
        return {
            code: label
            for code, label in labels.items()
            if abs(code) <= SCALE_TOP and code not in missing and label not in unanswered
        }

    def _as_one(self, suspects: list[MissingCode], names: list[str]) -> list[Decision]:
        """Unless a suspect in one item is above suspicion in another."""

        def cells(columns: list[str], codes: Iterable[float]) -> int:
            return int(np.count_nonzero(self.data[columns].isin(list(codes))))

        suspects = [replace(each, cells=cells(each.columns, each.codes)) for each in suspects]
        codes = tuple(sorted({code for each in suspects for code in each.codes}))
        columns = [name for name in names if any(name in each.columns for each in suspects)]
        if len(suspects) < 2 or cells(columns, codes) > sum(each.cells for each in suspects):
            return [*suspects]
        return [MissingCode(columns, codes, cells(columns, codes), "open", suspects[0].doubt)]
