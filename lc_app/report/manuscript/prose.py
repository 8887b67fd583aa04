"""Small pieces of an author's English."""

import re
from collections.abc import Iterable, Mapping
from typing import Self

from lc_core import Analysis
from lc_core.base import Estimate, listed
from lc_core.survey import own_part
from lc_core.verdict import estimate_text

_SYMBOLS = re.compile(r"(\b[NnrpB]\b(?= [=<>]))")
_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_LONGEST_QUOTE = 160


class Citing(str):
    """A paragraph with the tables and figures that it discusses, each by what it shows. Only Word numbers them."""

    exhibits: Mapping[str, object]

    def __new__(cls, text: str, exhibits: Mapping[str, object]) -> Self:
        paragraph = super().__new__(cls, text)
        paragraph.exhibits = {subject: each for subject, each in exhibits.items() if each}
        return paragraph


def with_italics(text: str) -> list[tuple[str, bool]]:
    """The text in pieces, with True for the statistical symbols that APA sets in italics."""
    return [(piece, index % 2 == 1) for index, piece in enumerate(_SYMBOLS.split(text))]


def joined(*sentences: object) -> str:
    """Those that apply: write one that may not as `condition and "…"`."""
    return " ".join(each for each in sentences if each and isinstance(each, str))


def series(parts: Iterable[str], joint: str = "and") -> str:
    """All of them, with APA's comma before the last."""
    texts = list(parts)
    return f"{', '.join(texts[:-1])}, {joint} {texts[-1]}" if len(texts) > 2 else listed(texts, joint=joint)


def spelled(count: int, noun: str = "") -> str:
    """APA writes numbers below ten as words."""
    word = _WORDS[count] if count < len(_WORDS) else f"{count:,}"
    return f"{word} {noun}{'' if count == 1 else 's'}" if noun else word


def variable(name: str, labels: Mapping[str, str]) -> str:
    """A column by its question, if it has one."""
    text = own_part(labels.get(name, name))
    text = text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE].rpartition(' ')[0]} …"
    return f"“{text}”" if " " in text else text


def with_interval(estimate: Estimate, analysis: Analysis) -> str:
    return estimate_text(estimate, analysis.lc.alpha, "CI")
