"""Users' names in charts. Where they would not fit, letters stand for them, with a key above the chart."""

import textwrap
from collections.abc import Iterable, Sequence
from string.templatelib import Template

from lc_app.text.markup import Text, chart_text, joined
from lc_core import Direction
from lc_core.base import DEFAULT_NAMES, Names, shorten

Key = dict[str, str]  # letter: name
_LONGEST, _LONGEST_PAIR, _LONGEST_ON_ONE_LINE = 20, 30, 22
_OVERHANG = 6  # letters by which a line may be too long rather than break a word
_KEY_WIDTH, _LONGEST_IN_A_KEY = 46, 200
_LAST_NARROW_LETTER = "\u052f"  # the scripts after Latin, Greek and Cyrillic are wide, or missing from Word's figures


def is_plain(name: str, longest: int) -> bool:
    return (
        len(name) <= longest
        and name.isprintable()
        and all(letter <= _LAST_NARROW_LETTER or letter in "–—…’“”−" for letter in name)
    )


def key_of(names: Names, longest_pair: int = _LONGEST_PAIR) -> Key:
    if all(is_plain(name, _LONGEST) for name in names) and sum(map(len, names)) <= longest_pair:
        return {}
    return {letter: name for letter, name in zip(DEFAULT_NAMES, names, strict=True) if name != letter}


def short_names(names: Names, longest_pair: int = _LONGEST_PAIR) -> Names:
    return DEFAULT_NAMES if key_of(names, longest_pair) else names


def key_lines(key: Key) -> list[str]:
    entries = (f"{letter} = {shorten(name, _LONGEST_IN_A_KEY)}" for letter, name in key.items())
    return [line for entry in entries for line in _lines(entry, _KEY_WIDTH)]


def wrapped(text: str, width: int) -> Template:
    return joined(t"<br>", _lines(text, width))


def told_apart(texts: Sequence[str], longest: int) -> list[str]:
    """Cut at the end, and numbered if some would then read the same."""
    cut = [text if len(text) <= longest else f"{text[: longest - 1].rstrip()}…" for text in texts]
    return cut if len(set(cut)) == len(cut) else [f"{number}. {text}" for number, text in enumerate(cut, 1)]


def most_lines(texts: Iterable[Text]) -> int:
    return 1 + max(chart_text(text).count("<br>") for text in texts)


def arrow_text(direction: Direction, names: Names) -> str:
    return direction.describe(short_names(names))


def stacked_arrow(direction: Direction, names: Names, longest: int = _LONGEST_ON_ONE_LINE) -> Template:
    """On two lines if it is long, for labels that share a chart's width."""
    text = arrow_text(direction, names)
    return joined(t"<br>→ " if len(text) > longest else t" → ", text.split(" → "))


def _lines(text: str, width: int) -> list[str]:
    wide = sum(letter > "\u2e7f" for letter in text) > len(text) / 2  # East Asian letters take two places
    width = max([width, *(len(word) for word in text.split() if len(word) <= width + _OVERHANG)])
    return textwrap.wrap(" ".join(text.split()), width // (1 + wide))
