"""Small pieces of English that messages share."""

import math
import sys
from collections.abc import Iterable

_SPELLED_OUT = str.maketrans({"ξ": "xi", "η": "eta", "α": "alpha", "ω": "omega", "χ": "chi", "→": "->", "−": "-"})


def shorten(text: object, width: int = 50) -> str:
    """Cut the middle out of a long text: questions of one block share a start and differ at the end."""
    one_line = " ".join(str(text).split())
    if len(one_line) <= width:
        return one_line
    head = width // 3
    return f"{one_line[:head].rstrip()}…{one_line[head + 1 - width :].lstrip()}"


def listed(words: Iterable[object], most: int = 8, joint: str = "and") -> str:
    """“a, b and c”, cut short after `most`."""
    texts = [str(word) for word in words]
    if len(texts) > most:
        texts[most - 1 :] = [f"{len(texts) - most + 1} more"]
    return f" {joint} ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def listing(names: Iterable[object], most: int = 6) -> str:
    return listed(map(shorten, names), most)


def quoted(names: Iterable[object], most: int = 6) -> str:
    return listed((f"“{shorten(name)}”" for name in names), most)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def number(value: float) -> str:
    """Three significant digits, but at most six decimals and no exponent; with a true minus sign."""
    if not value or not math.isfinite(value):
        return f"{value + 0.0:.0f}"
    if abs(value) < 1e-6:
        return "< 0.000001" if value > 0 else "> −0.000001"
    return decimal(value, min(max(2 - int(f"{value:.2e}".partition("e")[2]), 0), 6))


def decimal(value: float, digits: int = 1) -> str:
    return f"{round(value, digits) + 0.0:,.{digits}f}".replace("-", "−")


def number_text(value: float) -> str:
    """A code or an answer, exactly."""
    return f"{value:z.15g}"


def fraction(value: float, digits: int = 2) -> str:
    """APA style for what cannot exceed 1: no leading zero."""
    return f"{round(value, digits) + 0.0:.{digits}f}".replace("0.", ".", 1).replace("-", "−")


def p_value(p: float) -> str:
    return "< .001" if p < 0.001 else "> .999" if p > 0.999 else fraction(p, 3)


def p_statement(p: float) -> str:
    text = p_value(p)
    return f"p {text}" if text[0] in "<>" else f"p = {text}"


def alpha_text(alpha: float) -> str:
    return fraction(alpha, 5).rstrip("0").ljust(3, "0")


def confidence(alpha: float) -> str:
    return f"{100 * (1 - alpha):.4g}%"


def for_stdout(text: str) -> str:
    """As it is, unless output goes to a file in an encoding without Greek, as it does on Windows."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    if text.encode(encoding, "replace").decode(encoding) == text:
        return text
    return text.translate(_SPELLED_OUT).encode(encoding, "replace").decode(encoding)
