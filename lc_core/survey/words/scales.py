"""Find the numbers for a set of answers in words, or find that their order is not certain."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, pairwise

from lc_core.survey.words import vocabulary
from lc_core.survey.words.numerals import as_number
from lc_core.survey.words.vocabulary import Ladder, normalise

_LEADING_NUMBER = re.compile(r"[(\[]?([+\-−]?\d+)(\s*[-–—=:.)\]]\s*|\s*\(|\s+)([^\W\d].*?)\)?", re.DOTALL)
# Not the end of a longer number or of a range, as in "about 3.5" and "maybe 2-3".
_TRAILING_NUMBER = re.compile(
    r"[(\[]?([^\W\d].*?)(\s*[()\[\]=]\s*|\s+[-–]\s+|\s*)(?<!\d)(?<!\d[.,:/–-])([+\-−]?\d+)[)\]]?", re.DOTALL
)
_USUAL_TOPS = (4, 5, 6, 7, 9, 10, 11)


@dataclass(frozen=True)
class WordScale:
    codes: dict[str, float]
    #: The order is known, but not whether an option that nobody chose lies between two answers.
    has_doubtful_gap: bool = False


@lru_cache(maxsize=1024)
def recognise(answers: frozenset[str]) -> WordScale | None:
    """Codes for normalised answers, all of them real answers, if they form a scale that is known."""
    if not answers:
        return None
    numbers = {answer: number for answer in answers if (number := as_number(answer)) is not None}
    if numbers:
        return _labelled_ends(answers.difference(numbers), numbers)
    # Explanations in brackets: "Rarely or none of the time (less than 1 day)".
    short = {answer: re.sub(r" (less than )?\d[\d\-– ]* days?$", "", answer) for answer in answers}
    on_ladders = (_on_ladder(short, ladder) for ladder in vocabulary.LADDERS)
    readings = [*on_ladders, _two_sided(answers, both_poles=True), _around_a_word(answers), _two_sided(answers)]
    return min(filter(None, readings), key=lambda scale: scale.has_doubtful_gap, default=None)


def contradicts_labels(value_labels: dict[float, str]) -> bool:
    """Whether labelled codes are out of order or unevenly spaced, as after edits in Qualtrics."""
    codes = {normalise(words): code for code, words in value_labels.items() if not vocabulary.is_no_answer(words)}
    scale = recognise(frozenset(codes)) if 4 <= len(codes) <= 11 else None
    if scale is None or scale.has_doubtful_gap:
        return False
    in_order = [codes[answer] for answer in sorted(codes, key=scale.codes.__getitem__)]
    steps = {after - before for before, after in pairwise(in_order)}
    return min(steps) < 0 < max(steps) or (len(steps) > 1 and len(codes) >= 5)


def two_sided_run(labels: list[str]) -> range:
    """Where, among labels in the order of their codes, a whole scale such as "disagree … agree" lies between others."""
    steps = [normalise(label) for label in labels]
    if len(steps) > max(_USUAL_TOPS) + 1 or recognise(frozenset(steps)):
        return range(0)
    runs = [range(start, stop) for start, stop in combinations(range(len(steps) + 1), 2) if stop - start >= 4]
    for run in sorted(runs, key=len, reverse=True):
        scale = _two_sided(frozenset(steps[run.start : run.stop]), both_poles=True)
        if scale and {scale.codes[steps[run[0]]], scale.codes[steps[run[-1]]]} == {1, len(run)}:
            # "Agree … disagree" may lie between two ends in words that we do not know.
            is_whole = _strength_and_pole(steps[run[0]])[0] == _strength_and_pole(steps[run[-1]])[0]
            is_middle = run.start == len(steps) - run.stop
            return run if is_whole and not is_middle else range(0)
    return range(0)


def numbered(answers: Iterable[str]) -> dict[str, tuple[float, str]] | None:
    """Each answer's number and words, if the answers carry their numbers, as "5 - Very much" does."""
    found: dict[str, tuple[float, str]] = {}
    loose_before = loose_after = False
    for answer in answers:
        if (number := as_number(answer.strip("()[]"))) is not None:
            found[answer] = number, ""
        elif match := _LEADING_NUMBER.fullmatch(answer):
            found[answer] = float(match[1].replace("−", "-")), match[3]
            loose_before |= match[2].isspace()
        elif match := _TRAILING_NUMBER.fullmatch(answer):
            found[answer] = float(match[3].replace("−", "-")), match[1]
            loose_after |= not match[2].strip()
        else:
            return None
    labelled = {(number, normalise(words)) for number, words in found.values() if words}
    labels = {words for _, words in labelled}
    # "1 day" and "1 week" share a number; "Group 1" and "Group 2" share their words.
    if not len(labelled) == len(labels) == len({number for number, _ in labelled}):
        return None
    if not labelled and not all(answer[0] in "([" for answer in found):
        return None
    if loose_before or loose_after:
        numbers = {number for number, _ in found.values()}
        is_run = len(numbers) >= 3 and max(numbers) - min(numbers) < len(numbers)
        # Among many numbers only the ends have words; "2 years" among months is no step of a scale.
        is_run &= len(numbers) <= max(_USUAL_TOPS) or all(n in {min(numbers), max(numbers)} for n, _ in labelled)
        has_bare = any(not words for _, words in found.values())
        is_scale = recognise(frozenset(words for words in labels if not vocabulary.is_no_answer(words)))
        if not (is_scale or (is_run and (has_bare or not loose_after))):
            return None
    return found


def _on_ladder(steps: dict[str, str], ladder: Ladder) -> WordScale | None:
    if not all(step in ladder.ranks for step in steps.values()):
        return None
    ranks = {answer: ladder.ranks[step] for answer, step in steps.items()}
    used = sorted(set(ranks.values()))
    is_disputed = any(set(pair) <= set(steps.values()) for pair in ladder.disputed)
    if is_disputed or (ladder.usual and len(used) < len(ranks)):
        return None

    def gaps(offered: tuple[int, ...]) -> int:
        return offered.index(used[-1]) - offered.index(used[0]) + 1 - len(used)

    usual = ladder.usual or (tuple(sorted(set(ladder.ranks.values()))),)
    fitting = [offered for offered in usual if set(used) <= set(offered)]
    offered = min(fitting, key=lambda offered: gaps(offered) > 0, default=tuple(used))
    doubtful = bool(ladder.usual) and (gaps(offered) > 0 or (not fitting and len(used) < 5))
    codes = {answer: float(ladder.first_code + offered.index(rank)) for answer, rank in ranks.items()}
    return WordScale(codes, doubtful)


def _around_a_word(answers: frozenset[str]) -> WordScale | None:
    """Scales such as "not at all important … very important" and "never true … always true"."""
    shared = set.intersection(*(set(answer.split()) for answer in answers))
    if len(answers) < 2 or not shared or shared & {"agree", "disagree"}:
        return None
    for ladder in (vocabulary.INTENSITY, vocabulary.FREQUENCY):
        steps = {a: " ".join(word for word in a.split() if word not in shared) for a in answers}
        # With a negative word, as in "very unlikely", more of it is the low end of a two-sided scale.
        is_one_sided = "not at all" in steps.values() or not any(word.startswith(("un", "dis")) for word in shared)
        if is_one_sided and (scale := _on_ladder(steps, ladder)):
            return scale
    return None


def _strength_and_pole(answer: str) -> tuple[int, str]:
    for words in sorted(vocabulary.STRENGTHS, key=len, reverse=True):
        for pole in (answer.removeprefix(f"{words} "), answer.removesuffix(f" {words}")):
            if pole != answer:
                return vocabulary.STRENGTHS[words], pole
    return vocabulary.STRENGTHS[""], answer


def _is_opposite(low: str, high: str) -> bool:
    negated = any(low == f"{negation}{high}" for negation in vocabulary.NEGATIONS)
    return negated or (low, high) in vocabulary.OPPOSITES


def _two_sided(answers: frozenset[str], *, both_poles: bool = False) -> WordScale | None:
    middle = {answer for answer in answers if vocabulary.MIDPOINT.fullmatch(answer)}
    sides: dict[str, dict[int, str]] = {}
    for answer in answers - middle:
        strength, pole = _strength_and_pole(answer.removeprefix("i "))
        if sides.setdefault(pole, {}).setdefault(strength, answer) != answer:
            return None
    poles = _low_and_high(list(sides), has_middle=bool(middle))
    if poles is None or len(middle) > 1 or (both_poles and len(sides) < 2):
        return None
    low, high = (sides.get(pole, {}) for pole in poles)
    # "Not important, slightly important, …" has one side; it is no mirror image with options unchosen.
    if poles[0].startswith("not ") and low.keys() != high.keys():
        return None
    # The scale is symmetric, so an option that nobody chose on one side is known from the other.
    low_steps = high_steps = sorted({*low, *high})
    if len(low) == len(high):
        low_steps, high_steps = sorted(low), sorted(high)
    width = len(low_steps)
    above = width + (1 if middle or not (low and high) else 0)
    codes = {answer: float(width - low_steps.index(strength)) for strength, answer in low.items()}
    codes |= dict.fromkeys(middle, width + 1.0)
    codes |= {answer: above + 1.0 + high_steps.index(strength) for strength, answer in high.items()}
    is_lopsided = not (low.keys() <= high.keys() or high.keys() <= low.keys())
    return WordScale(codes, has_doubtful_gap=is_lopsided and (len(low) != len(high) or width == 1))


def _low_and_high(poles: list[str], *, has_middle: bool) -> tuple[str, str] | None:
    if len(poles) == 2:
        return next(((low, high) for low, high in (poles, poles[::-1]) if _is_opposite(low, high)), None)
    if len(poles) != 1:
        return None
    if poles[0] in {"disagree", "dissatisfied", "unsatisfied", "unlikely", "unimportant"}:
        return poles[0], ""
    if poles[0] == "agree" or (has_middle and poles[0] in {"satisfied", "likely", "important"}):
        return "", poles[0]
    return None


def ends_around(numbers: Collection[float]) -> tuple[float, float] | None:
    """The steps just outside these, if a usual scale ends there."""
    bottom, top = min(numbers) - 1, max(numbers) + 1
    return (bottom, top) if bottom == -top or (bottom in {0, 1} and top in _USUAL_TOPS) else None


def _none_and_much(words: frozenset[str]) -> list[str]:
    """As in "no trust at all" and "complete trust"."""
    none = [answer for answer in words if vocabulary.NONE.search(answer)]
    much = [answer for answer in words if vocabulary.MUCH.search(answer) and answer not in none]
    return [*none, *much] if len(none) == len(much) == 1 and len(words) == 2 else []


def _labelled_ends(words: frozenset[str], numbers: dict[str, float]) -> WordScale | None:
    """Exports that give words only where the scale had them: "Not at all", 2, 3, 4, "Very much"."""
    scale = recognise(words)
    in_order = sorted(words, key=scale.codes.__getitem__) if scale else _none_and_much(words)
    if len(in_order) < 2 or not (ends := ends_around(numbers.values())):
        return None
    (low, *middle, high), (bottom, top) = in_order, ends
    free = sorted(set(range(int(bottom) + 1, int(top))) - set(numbers.values()))
    if middle and free != [(bottom + top) / 2] * len(middle):
        return None
    return WordScale({**numbers, low: bottom, high: top} | dict.fromkeys(middle, (bottom + top) / 2))
