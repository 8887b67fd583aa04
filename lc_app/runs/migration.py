"""Bring the choices in a saved analysis of an earlier version to today's meaning."""

import operator
from dataclasses import replace

from lc_app.runs.recipe import Recipe
from lc_core import Condition
from lc_core.base import number_text
from lc_core.survey import ORDERED_COMPARISONS, as_number


def from_version_2[Kind: Recipe](recipe: Kind) -> Kind:
    """Until then a condition named answers by the numbers that they had been given, and pasted and long rows stayed.

    Words that were numbered unasked need the file: `Survey.in_answers` names them once it is open.
    """
    reading = recipe.reading
    conditions = (
        _in_answers(each, reading.answer_codes.get(each.column, {}), reading.missing_codes.get(each.column, ()))
        for each in recipe.rows.all_conditions
    )
    rows = replace(recipe.rows.with_conditions(conditions), keep_copies=True)
    return replace(recipe, rows=rows, reading=replace(reading, keep_long=True))


def _in_answers(condition: Condition, codes: dict[str, float | None], missing: tuple[float, ...]) -> Condition:
    numbered = {answer: number for answer, number in codes.items() if number is not None and number not in missing}
    texts = [value if isinstance(value, str) else number_text(value) for value in condition.values]
    numbers = [codes.get(text) if as_number(text) is None else as_number(text) for text in texts]
    is_ordered = condition.comparison in ORDERED_COMPARISONS
    answers: list[str | float] = []
    for value, text, number in zip(condition.values, texts, numbers, strict=True):
        own = [answer for answer, its in numbered.items() if its == number]
        answers += own or ([] if text in codes or (number in missing and not is_ordered) else [value])
    if answers or not texts:
        return replace(condition, values=tuple(answers[:1] if is_ordered else answers))
    # No answer had that number, but in the file one has it as its code.
    compare = ORDERED_COMPARISONS.get(condition.comparison, operator.ne)
    met = tuple(answer for answer, its in numbered.items() if numbers[0] is not None and compare(its, numbers[0]))
    return Condition(condition.column, "=", met) if met else condition
