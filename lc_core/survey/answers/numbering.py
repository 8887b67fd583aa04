"""Turn answers in words into numbers, block by block."""

import math
from collections import Counter
from string import digits
from typing import cast

import numpy as np
import pandas as pd

from lc_core.base import InputError, Note, number_text
from lc_core.survey.answers.blocks import MANY_ANSWERS, MAX_ANSWERS, WordColumn, answer_count, answers_of, find_blocks
from lc_core.survey.answers.own_order import is_alphabetical, other_order
from lc_core.survey.answers.scale_doubts import ScaleCodes
from lc_core.survey.columns import Column, Numbers, Words
from lc_core.survey.decisions import AnswerBlock, BlockState
from lc_core.survey.options import ReadOptions
from lc_core.survey.words.numerals import as_number, spelled_number
from lc_core.survey.words.scales import ends_around, numbered, recognise
from lc_core.survey.words.vocabulary import is_no_answer, no_answers, normalise

Codes = dict[str, float | None]
_SWAPPED_ENDS_Z = 4
_USES_OF_A_CLOSED_ANSWER = 1.5


def code_answers(columns: list[Column], families: dict[str, str], options: ReadOptions) -> list[AnswerBlock]:
    """Recode the columns whose scale is certain or set by the user; report the others as open."""
    members = [
        WordColumn.of(column, column.cells)
        for column in columns
        if isinstance(column.cells, Words) and _may_be_an_item(column.cells, column.is_age)
    ]
    few = [member for member in members if 0 < len(member.answers) <= MAX_ANSWERS]
    blocks = find_blocks(few, families) + [[m] for m in members if len(m.answers) > MAX_ANSWERS]
    decided = (_decide(part, options) for block in blocks for part in _split_by_choice(block, options))
    return [block for block in decided if block]


def renumber_codes(columns: list[Column], options: ReadOptions) -> list[AnswerBlock]:
    """Give numeric columns the numbers that the user set for their codes. A code that is not listed is missing."""
    blocks: dict[object, AnswerBlock] = {}
    for column in columns:
        if isinstance(column.cells, Numbers) and (chosen := options.answer_codes.get(column.name)):
            numbers = {as_number(answer): number for answer, number in chosen.items()}
            if None in numbers:
                raise InputError(f"“{column.name}” holds numbers, so its order must list numbers, as in 1|2|6|3|4.")
            values, places = np.unique(column.cells.values, return_inverse=True)
            column.cells = Numbers(np.array([numbers.get(value) for value in values.tolist()], float)[places])
            labels = {new: label for old, label in column.value_labels.items() if (new := numbers.get(old)) is not None}
            column.value_labels = dict(sorted(labels.items()))
            block = blocks.setdefault(frozenset(chosen.items()), AnswerBlock([], dict(chosen), "set", has_numbers=True))
            block.columns.append(column.name)
            block.codes |= {
                number_text(value): None for value in values[~np.isnan(values)].tolist() if value not in numbers
            }
    return list(blocks.values())


def _may_be_an_item(words: Words, is_age: bool) -> bool:
    """Few answers, or mostly numbers with a few words among them."""

    def count_words(answers: list[str]) -> int:
        return sum(spelled_number(text, in_years=is_age) is None for text in answers)

    return len(words.distinct) <= 2 * MAX_ANSWERS or (
        count_words(words.distinct[: 2 * MAX_ANSWERS].to_pylist()) <= MAX_ANSWERS
        and count_words(words.answers) <= MAX_ANSWERS
    )


def _split_by_choice(block: list[WordColumn], options: ReadOptions) -> list[list[WordColumn]]:
    """Columns without a choice of their own follow the first that has one."""
    chosen = [options.answer_codes.get(member.column.name) for member in block]
    first = next(filter(None, chosen), {})
    parts: dict[object, list[WordColumn]] = {}
    for member, codes in zip(block, chosen, strict=True):
        key = None if member.column.name in options.text_columns else frozenset((codes or first).items())
        parts.setdefault(key, []).append(member)
    if first:
        for part in parts.values():
            for member in part:
                member.chosen = options.answer_codes.get(member.column.name) or first
    return list(parts.values())


def _decide(block: list[WordColumn], options: ReadOptions) -> AnswerBlock | None:
    names = [member.column.name for member in block]
    spellings = {normalise(a): a for member in reversed(block) for a in member.words.answers}
    known, doubt = _known_codes(block, spellings)
    shown = {key: answer for key, answer in spellings.items() if as_number(answer) is None}
    is_certain = not doubt and all(key in known for key in shown)

    has_numbers = not answers_of(block) <= shown.keys()

    def decision(codes: Codes, state: BlockState, doubt: Note | None = None) -> AnswerBlock:
        in_order = sorted(shown, key=lambda key: (codes.get(key) is None, codes.get(key) or 0))
        return AnswerBlock(names, {shown[key]: codes.get(key) for key in in_order}, state, doubt, has_numbers)

    if not shown:
        return None
    if names[0] in options.text_columns:
        return decision(known, "text")
    if block[0].chosen:
        chosen: Codes = {key: None for key in shown if is_no_answer(shown[key])}
        chosen |= {normalise(answer): code for answer, code in block[0].chosen.items()}
        if left := [shown[key] for key in shown if key not in chosen]:
            return decision(chosen, "open", Note("unnumbered", answers=left))
        _recode(block, chosen, shown)
        return decision(chosen, "set")
    if is_certain:
        _recode(block, known, shown)
        return decision(known, "recognised")
    for other in options.answer_codes.values():  # the same answers were numbered for another block
        if (
            not has_numbers
            and len(shown) > 2
            and answers_of(block) <= set(numbers := {normalise(a): code for a, code in other.items()})
        ):
            _recode(block, chosen := dict.fromkeys(shown) | numbers, shown)
            return decision(chosen, "set")
    if has_numbers:
        return decision(known, "open", doubt or Note("words among numbers", answers=list(shown.values())))
    return decision(known, "open", doubt) if doubt or _is_closed_question(block) else None


def _known_codes(block: list[WordColumn], spellings: dict[str, str]) -> tuple[Codes, Note | None]:
    """Codes for the answers that are understood, and a doubt if they are only a suggestion."""
    answers = answers_of(block)
    codes: Codes = dict.fromkeys(no_answers(spellings))
    in_years = all(m.column.is_age and "month" not in f"{m.column.name} {m.column.label}".lower() for m in block)
    spelled = {key: spelled_number(spellings[key], in_years=in_years) for key in answers}
    if None not in spelled.values():
        return codes | spelled, None
    if with_numbers := numbered(spellings[key] for key in answers):
        unanswered = no_answers([words for _, words in with_numbers.values()])
        for answer, (number, words) in with_numbers.items():
            codes[normalise(answer)] = None if words in unanswered else number
        return codes, None
    if scale := recognise(answers):
        if own := other_order([member.column for member in block], scale.codes):
            return codes | own, Note("own order")
        if _ends_look_swapped(block, scale.codes):
            return codes | scale.codes, Note("swapped ends")
        is_doubtful = scale.has_doubtful_gap and answer_count(block) >= MANY_ANSWERS
        return codes | scale.codes, Note("gap") if is_doubtful else None
    if ends := _ends_by_respondents(block):
        return codes | ends, None
    order = [key for key in map(normalise, block[0].column.declared_order) if not is_no_answer(key)]
    if answers <= set(order) and all(m.column.declared_order == block[0].column.declared_order for m in block):
        doubt = Note("alphabetical") if is_alphabetical(block[0].column.declared_order) else None
        return codes | {key: position + 1.0 for position, key in enumerate(order)}, doubt
    if len({key.rstrip(digits) for key in answers}) == 1 and all(key[-1] in digits for key in answers):
        endings = {key: float(key.removeprefix(key.rstrip(digits))) for key in answers}
        return codes | endings, Note("numbered endings")
    if 3 < len(answers) <= MAX_ANSWERS:
        for odd_one in sorted(answers):
            if scale := recognise(answers - {odd_one}):
                return codes | scale.codes, Note("odd answer", answer=spellings[odd_one])
    return codes | {key: number for key, number in spelled.items() if number is not None}, None


def _ends_by_respondents(block: list[WordColumn]) -> Codes:
    """Two words of any language around 1 … 9: those who chose each show by their other answers which end it is."""
    numbers = {key: as_number(key) for key in answers_of(block)}
    words, steps = [key for key in numbers if numbers[key] is None], {*numbers.values()} - {None}
    ends = ends_around(cast("set[float]", steps)) if len(words) == 2 and len(steps) > 2 and len(block) > 1 else None
    if ends is None or steps != set(np.arange(ends[0] + 1, ends[1])):
        return {}
    codes = numbers | dict(zip(words, ends, strict=True))
    items = {m.column.name: m.words.recode([codes.get(normalise(a)) for a in m.words.answers]).values for m in block}
    sign = ScaleCodes(pd.DataFrame(items), {}, set()).places_ends()
    return dict(zip(words, ends[::sign], strict=True)) if sign else {}


def _ends_look_swapped(block: list[WordColumn], codes: dict[str, float]) -> bool:
    """Words around 2, 3, 4 do not say which end is 1, but an item leans the same way in words as in numbers."""
    numbers = [code for answer, code in codes.items() if as_number(answer) is not None]
    if len(numbers) < 2:
        return False
    agreement = 0.0
    for member in block:
        chosen: Counter[float | None] = Counter()
        for answer, count in zip(member.words.answers, member.words.counts.tolist(), strict=True):
            chosen[codes.get(normalise(answer))] += count
        outer, inner = (
            (chosen[max(steps)] - chosen[min(steps)]) / math.sqrt(chosen[max(steps)] + chosen[min(steps)] or 1)
            for steps in (list(codes.values()), numbers)
        )
        agreement += outer * inner
    # By chance, each product has a standard deviation of 1.
    return agreement < -_SWAPPED_ENDS_Z * math.sqrt(len(block))


def _is_closed_question(block: list[WordColumn]) -> bool:
    """Free text seldom repeats, and a ticked box has one answer."""
    distinct = len(answers_of(block))
    return distinct >= 2 and answer_count(block) >= _USES_OF_A_CLOSED_ANSWER * distinct and distinct <= MAX_ANSWERS


def _recode(block: list[WordColumn], codes: Codes, shown: dict[str, str]) -> None:
    labels = {code: answer for key, answer in shown.items() if (code := codes[key]) is not None}
    for member in block:
        numbers = [codes.get(normalise(answer), as_number(answer)) for answer in member.words.answers]
        own = zip(numbers, member.words.answers, strict=True)
        spelled = labels | {code: answer for code, answer in own if code in labels and as_number(answer) is None}
        member.column.cells = member.words.recode(numbers)
        member.column.value_labels = dict(sorted(spelled.items()))
