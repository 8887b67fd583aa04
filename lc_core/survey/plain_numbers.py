"""Read the usual column of numbers straight from Arrow's buffers, with no Python for each cell."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lc_core.survey.numerals import is_blank
from lc_core.survey.table import Numbers

_FIRST_CELLS = 20
# Beyond this a float cannot tell two identifiers apart.
_LARGEST_EXACT = 2.0**53


@dataclass
class PlainColumn:
    numbers: Numbers
    #: How its missing cells were spelled.
    blanks: list[str]
    had_commas: bool = False


def read_plain(cells: pa.Array, *, has_decimal_comma: bool) -> PlainColumn | None:
    """None unless every cell is a bare number or blank."""
    _, offset_buffer, buffer = cells.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32, len(cells) + 1, 4 * cells.offset)
    characters = bytes(memoryview(buffer or b"")[offsets[0] : offsets[-1]])
    offsets = offsets - offsets[0]
    lengths = np.diff(offsets)
    if not characters:
        return PlainColumn(Numbers(np.full(len(cells), np.nan)), [])
    if lengths.max() == 1 and characters.isdigit():
        return PlainColumn(_single_digits(characters, lengths), [])

    # Words are found out on the first cells, before the work is spent on all of them.
    if len(cells) > _FIRST_CELLS and not read_plain(cells[:_FIRST_CELLS], has_decimal_comma=has_decimal_comma):
        return None
    last_characters = np.frombuffer(characters, np.uint8).take(offsets[1:] - 1)
    ends_in_digit = (last_characters - np.uint8(ord("0")) < 10) & (lengths > 0)
    blanks = cells.take(np.flatnonzero(~ends_in_digit)).unique().to_pylist()
    if not all(map(is_blank, blanks)):
        return None
    had_commas = has_decimal_comma and b"," in characters
    if has_decimal_comma and b"." in characters and pc.any(pc.match_substring_regex(cells, r"\.\d")).as_py():
        return None
    if had_commas:
        characters = characters.replace(b",", b".")
    buffers = [np.packbits(ends_in_digit, bitorder="little"), offsets, characters]
    filled = pa.Array.from_buffers(pa.string(), len(cells), [pa.py_buffer(part) for part in buffers])
    try:
        numbers = Numbers(pc.cast(filled, pa.float64()).to_numpy(zero_copy_only=False, writable=True))
    except pa.ArrowInvalid:
        return None
    is_exact = np.abs(numbers.tally[0]).max(initial=0) <= _LARGEST_EXACT
    return PlainColumn(numbers, blanks, had_commas) if is_exact else None


def _single_digits(characters: bytes, lengths: np.ndarray) -> Numbers:
    """Most rating items are one digit or nothing in each cell, and need no parsing."""
    digits = np.frombuffer(characters, np.uint8) - float(ord("0"))
    if len(digits) == len(lengths):
        return Numbers(digits)
    values = np.full(len(lengths), np.nan)
    values[lengths == 1] = digits
    return Numbers(values)
