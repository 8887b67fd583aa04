"""Pieces of the sentences in notes and questions."""

from collections.abc import Mapping

from lc_core.wording import shorten


def number_text(number: float) -> str:
    return f"{number:.15g}"


def coding(codes: Mapping[str, float | None]) -> str:
    """Spell out a recoding, lowest answer first and missing answers last."""
    scored = sorted((code, word) for word, code in codes.items() if code is not None)
    parts = [f"{shorten(word)} = {number_text(code)}" for code, word in scored]
    return ", ".join(parts + [f"{shorten(word)} = missing" for word, code in codes.items() if code is None])
