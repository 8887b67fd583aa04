"""Group columns of words into blocks that share one response scale."""

from dataclasses import dataclass
from itertools import groupby

from lc_core.survey.answers.code_rules import is_far_code
from lc_core.survey.columns import Column, Words
from lc_core.survey.words.numerals import as_number
from lc_core.survey.words.scales import recognise
from lc_core.survey.words.vocabulary import is_no_answer, normalise

MAX_ANSWERS = 15
#: Among this many answers, an option in the middle of a scale does not go unchosen by chance.
MANY_ANSWERS = 100
_RECENT_BLOCKS = 20


@dataclass
class WordColumn:
    column: Column
    words: Words
    #: Normalised, and without "don't know" and its like.
    answers: frozenset[str]
    #: The numbers that the user gave to the answers of this column or its block.
    chosen: dict[str, float | None] | None = None

    @classmethod
    def of(cls, column: Column, words: Words) -> WordColumn:
        answers = [answer for answer in words.answers if not is_no_answer(answer)]
        numbers = {answer: number for answer in answers if (number := as_number(answer)) is not None}
        # Qualtrics writes −99 among the words. Such codes stay numbers, for the search for missing codes.
        codes = {a for a, number in numbers.items() if is_far_code(number) or (number == -1 and len(numbers) < 3)}
        return cls(column, words, frozenset(normalise(a) for a in answers if a not in codes))


def answers_of(block: list[WordColumn]) -> frozenset[str]:
    return frozenset().union(*(member.answers for member in block))


def answer_count(block: list[WordColumn]) -> int:
    return sum(int(member.words.counts.sum()) for member in block)


def find_blocks(members: list[WordColumn], families: dict[str, str]) -> list[list[WordColumn]]:
    """Columns join the latest block of their family of names whose answers fit theirs."""
    blocks: list[list[WordColumn]] = []
    by_family: dict[str | None, list[tuple[list[WordColumn], set[str]]]] = {}
    for member in members:
        candidates = by_family.setdefault(families.get(member.column.name), [])
        for block, answers in reversed(candidates[-_RECENT_BLOCKS:]):
            if _share_a_scale(frozenset(answers), member.answers):
                block.append(member)
                answers |= member.answers
                break
        else:
            blocks.append([member])
            candidates.append((blocks[-1], set(member.answers)))
    return [part for block in blocks for part in _split_shorter_scales(block)]


def _share_a_scale(first: frozenset[str], second: frozenset[str]) -> bool:
    together = first | second
    if len(together) > MAX_ANSWERS:
        return False
    if first == second:
        return True
    scale, parts = recognise(together), [recognise(first), recognise(second)]
    if scale:
        # Two complete scales with different words, such as "somewhat agree" and "agree", stay apart.
        return first <= second or second <= first or min(len(first), len(second)) < 5
    if any(part and len(part.codes) > 2 for part in parts) and all(parts):
        return False
    return 2 * len(first & second) > min(len(first), len(second)) and not any(parts)


def _split_shorter_scales(block: list[WordColumn]) -> list[list[WordColumn]]:
    """Set apart a run of items on, say, five points that the words alone would merge with seven."""
    scale = recognise(answers_of(block))
    if scale is None:
        return [block]

    def skipped(member: WordColumn) -> set[float]:
        used = {scale.codes[answer] for answer in member.answers}
        return {code for code in scale.codes.values() if used and min(used) < code < max(used)} - used

    rest: list[WordColumn] = []
    parts = []
    for gaps, members in groupby(block, key=skipped):
        run = list(members)
        if gaps and len(run) >= 3 and answer_count(run) >= MANY_ANSWERS:
            parts.append(run)
        else:
            rest += run
    return [part for part in (rest, *parts) if part]
