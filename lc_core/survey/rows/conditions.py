"""Which rows meet a condition. It names answers as the file holds them, so that no numbering can move it."""

import operator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from lc_core.base import InputError, number_text, quoted
from lc_core.survey.answers.blocks import MAX_ANSWERS
from lc_core.survey.options import Condition
from lc_core.survey.words.numerals import as_number
from lc_core.survey.words.vocabulary import normalise

Answer = str | float
ORDERED_COMPARISONS = frozendict({"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge})


@dataclass
class Answers:
    """One column, as the file holds it and as it is analysed."""

    stored: pd.Series
    cells: pd.Series
    labels: dict[float, str]

    @cached_property
    def coding(self) -> dict[Answer, float]:
        """Each answer's number: NaN if it is missing, or has none yet."""
        first = self.stored.dropna().drop_duplicates()
        numbers = self.cells[first.index].tolist() if self._is_numeric else [np.nan] * len(first)
        return dict(zip(first.tolist(), numbers, strict=True))

    @property
    def numbers(self) -> pd.Series:
        if not self._is_numeric:
            words = quoted((each for each in self.coding if _number(each) is None), 3)
            raise InputError(
                f"“{self.cells.name}” holds text, such as {words}, which cannot be compared as numbers. "
                "Give its answers their numbers first."
            )
        return self.cells

    @property
    def _is_numeric(self) -> bool:
        return self.cells.dtype.kind in "if"

    def table(self) -> pd.DataFrame:
        counts = self.stored.value_counts()
        rows = [(_text(each), self._label(each), counts[each], number) for each, number in self.coding.items()]
        return pd.DataFrame(rows, columns=["answer", "label", "count", "number"])

    def meet(self, condition: Condition) -> tuple[np.ndarray, list[str]]:
        """Which rows do, and its values as text. A missing answer meets it only if it is asked for."""
        name, values, texts = condition.column, condition.values, list(map(_text, condition.values))
        found = [self._called(value) for value in values]
        shown = [self._shown(own[0]) if own else text for own, text in zip(found, texts, strict=True)]
        if condition.comparison in ORDERED_COMPARISONS:
            numbers, limit = self.numbers, self._limit(values[0])
            if len(values) > 1 or limit is None:
                raise InputError(f"Compare “{name}” with one number or one of its answers, not with {quoted(texts)}.")
            meets = ORDERED_COMPARISONS[condition.comparison](numbers, limit)
            return meets.to_numpy(), shown if len(self.coding) <= MAX_ANSWERS else texts
        is_listed = self.stored.isin([answer for own in found for answer in own])
        may_be_absent = condition.comparison == "!=" and self._is_numeric and None not in map(self._limit, values)
        if not (is_listed.any() or may_be_absent):
            raise InputError(f"No row has {quoted(texts)} in “{name}”. Choose other values, or remove the filter.")
        return (is_listed if condition.comparison == "=" else ~is_listed & self.cells.notna()).to_numpy(), shown

    def named(self, condition: Condition) -> Condition:
        if len(self.coding) > MAX_ANSWERS and condition.comparison in ORDERED_COMPARISONS:  # an amount
            return condition
        most = 1 if condition.comparison in ORDERED_COMPARISONS else None
        found = (self._called(value)[:most] or [self._unchosen(value)] for value in condition.values)
        return replace(condition, values=tuple(dict.fromkeys(answer for own in found for answer in own)))

    def carried(self, condition: Condition, new: Answers) -> Condition:
        """If "at least often" would mean other answers under the new numbers, those that it has meant so far."""
        if condition.comparison not in ORDERED_COMPARISONS or not condition.values or not self._is_numeric:
            return condition
        if len(self.coding) > MAX_ANSWERS or self.coding.keys() != new.coding.keys():
            return condition
        limits = [each._limit(condition.values[0]) for each in (self, new)]
        compare = ORDERED_COMPARISONS[condition.comparison]
        before, after = (
            {answer for answer, number in each.coding.items() if limit is not None and compare(number, limit)}
            for each, limit in zip((self, new), limits, strict=True)
        )
        # An answer that has just been declared missing, or real, is meant to change sides.
        moved = [each for each in before ^ after if not np.isnan(self.coding[each] + new.coding[each])]
        if before and (moved or limits[1] is None or not new._is_numeric):
            return Condition(condition.column, "=", tuple(sorted(before, key=self.coding.__getitem__)))
        return condition

    def _label(self, answer: Answer) -> str:
        return "" if isinstance(answer, str) else self.labels.get(answer, "")

    def _shown(self, answer: Answer) -> str:
        code, number = _number(answer), self.coding[answer]
        is_renumbered = code not in {None, number} and not np.isnan(number)
        return self._label(answer) or (f"{number_text(number)}, coded " if is_renumbered else "") + _text(answer)

    def _unchosen(self, value: Answer) -> Answer:
        """The words for a step that only other items of the block show."""
        number = _number(value)
        return value if number is None or self.stored.dtype.kind in "if" else self.labels.get(number, value)

    def _called(self, value: Answer) -> list[Answer]:
        """The answers that a value names. Words also go by their number."""
        if not self._is_numeric:
            return [_text(value)] if _text(value) in self.coding else []
        number, words = _number(value), normalise(_text(value))
        if self.stored.dtype.kind in "if":
            codes = [code for code, label in self.labels.items() if normalise(label) == words]
            return [code for code in (codes if number is None else [number]) if code in self.coding]
        own = {answer: _number(answer) for answer in self.coding}
        return [
            answer
            for answer, its in own.items()
            if normalise(_text(answer)) == words or number == (self.coding[answer] if its is None else its)
        ]

    def _limit(self, value: Answer) -> float | None:
        """The number of the answer that is named, or else the plain number."""
        numbers = [self.coding[answer] for answer in self._called(value)]
        numbers += [code for code, label in self.labels.items() if normalise(label) == normalise(_text(value))]
        return next((number for number in numbers if not np.isnan(number)), _number(value))


def _text(value: Answer) -> str:
    return value if isinstance(value, str) else number_text(value)


def _number(value: Answer) -> float | None:
    return as_number(value) if isinstance(value, str) else value
