"""Pieces of the sentences in notes and questions."""

from collections.abc import Iterable, Mapping

from lc_core.wording import listed


def number_text(number: float) -> str:
    return f"{number:.15g}"


def clip(text: str, width: int = 50) -> str:
    """Keep both ends: questions of one block share a start and differ at the end."""
    return text if len(text) <= width else f"{text[: width // 2 - 1]}…{text[-(width // 2) :]}"


def listing(names: Iterable[str], limit: int = 6) -> str:
    return listed(map(clip, names), limit)


def quoted(words: Iterable[str], limit: int = 6) -> str:
    return listing((f"“{word}”" for word in words), limit)


def coding(codes: Mapping[str, float | None]) -> str:
    """Spell out a recoding, lowest answer first and missing answers last."""
    scored = sorted((code, word) for word, code in codes.items() if code is not None)
    parts = [f"{clip(word)} = {number_text(code)}" for code, word in scored]
    return ", ".join(parts + [f"{clip(word)} = missing" for word, code in codes.items() if code is None])
