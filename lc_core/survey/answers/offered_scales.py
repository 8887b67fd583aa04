"""Which items to offer as a scale: those of one family of names, one wave and one kind of answer, and no total."""

import re
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from lc_core.base import rating_pattern, shorten
from lc_core.survey.answers.code_rules import SCALE_TOP, without_far_codes
from lc_core.survey.answers.families import own_part
from lc_core.survey.columns import Column, Numbers
from lc_core.survey.decisions import AnswerBlock

_TOTAL = re.compile(
    r"(?<![a-z])(total|tot|sum|summe|mean|avg|average|score|index|gesamt|mittelwert)(?![a-z])", re.IGNORECASE
)
_FINER = 1.5  # a total has this many times the distinct values of the usual item
_UNEXPLAINED = 0.01  # of a total's variance, by rounding
_ROWS_TRIED, _MOST_PARTS = 2000, 100
_SHORT_NAME = 30


def find_copies(items: list[Column]) -> dict[str, list[str]]:
    """For each rating that is in the file more than once, under whatever codes, all of its columns."""
    alike = defaultdict(list)
    for column in items:
        if isinstance(column.cells, Numbers) and (pattern := rating_pattern(column.cells.values[:_ROWS_TRIED])):
            alike[pattern].append(column.name)
    return {name: names for names in alike.values() if len(names) > 1 for name in names}


def offer_scales(
    items: list[Column], families: dict[str, str], blocks: list[AnswerBlock], copies: dict[str, list[str]]
) -> tuple[dict[str, list[str]], dict[str, list[str]], list[str]]:
    """The scales by title, each total with its parts, and the copies that were left out."""
    related: dict[tuple[str, str], list[Column]] = defaultdict(list)
    again = []
    for column in items:
        if column.name in families:
            family = related[families[column.name], column.wave.label.casefold() if column.wave else ""]
            if column.name in copies and any(each.name in copies[column.name] for each in family):
                again.append(column.name)
            else:
                family.append(column)
    # Words that carry no number of their own show which question they answer.
    wording = {
        name: at
        for at, block in enumerate(blocks)
        if not re.search(r"\d", "".join(block.codes))
        for name in block.columns
    }
    scales: list[list[str]] = []
    totals: dict[str, list[str]] = {}
    for family in related.values():
        totals |= _totals(family)
        by_answers = defaultdict(list)
        for column in family:
            if column.name not in totals:
                by_answers[wording.get(column.name, _kind_of_answer(column))].append(column.name)
        scales += by_answers.values()
    return titled(scales), totals, again


def titled(scales: Iterable[list[str]]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for names in scales:
        if len(names) > 1 and names not in found.values():
            title = "…".join(shorten(own_part(name), 2 * _SHORT_NAME) for name in (names[0], names[-1]))
            found[f"{names[0]}…{names[-1]}" if title in found else title] = names
    return found


def _kind_of_answer(column: Column) -> str:
    if len(column.value_labels) == 2 and isinstance(column.cells, Numbers) and len(column.cells.tally[0]) <= 2:
        return "yes or no"
    values = without_far_codes(column.cells.tally[0]) if isinstance(column.cells, Numbers) else np.zeros(1)
    return "amount" if len(values) and np.median(np.abs(values)) > SCALE_TOP else "rating"


def _totals(family: list[Column]) -> dict[str, list[str]]:
    numbers = {column.name: column.cells for column in family if isinstance(column.cells, Numbers)}
    if not 2 < len(numbers) <= _MOST_PARTS:
        return {}
    usual = np.median([len(cells.tally[0]) for cells in numbers.values()])
    named = [name for name in numbers if _TOTAL.search(name) and len(name) <= _SHORT_NAME]
    named = named if 2 * len(named) < len(numbers) else []
    suspects = {*named, *(name for name, cells in numbers.items() if len(cells.tally[0]) > _FINER * usual)}
    parts = [name for name in numbers if name not in suspects]
    return {
        name: parts
        for name in numbers
        if name in suspects and len(parts) > 1 and _adds_up(numbers[name], [numbers[part] for part in parts])
    }


def _adds_up(total: Numbers, parts: list[Numbers]) -> bool:
    table = np.column_stack([each.values[:_ROWS_TRIED] for each in (total, *parts)])
    table = table[np.isfinite(table).all(axis=1)]
    if len(table) <= 2 * table.shape[1]:
        return False
    table -= table.mean(axis=0)
    residuals = table[:, 0] - table[:, 1:] @ np.linalg.lstsq(table[:, 1:], table[:, 0])[0]
    return bool(residuals.var() < _UNEXPLAINED * table[:, 0].var())
