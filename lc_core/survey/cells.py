"""Turn columns of text into numbers where they hold numbers, and into tidy words where they do not."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lc_core.base import Note
from lc_core.survey.decisions import UnclearDecimal
from lc_core.survey.numerals import BLANK_SPELLINGS, evident_mark, readings
from lc_core.survey.table import Numbers, RawTable, Words
from lc_core.survey.vocabulary import is_no_answer

_SAMPLE = 200
_FIRST_ANSWERS = 20  # words are found out on these, before the work is spent on all
_MOST_EXAMPLES = 2000
# Beyond this a float cannot tell two identifiers apart.
_LARGEST_EXACT, _EXACT_DIGITS = 2.0**53, 15
_BLANKS = pa.array(sorted(BLANK_SPELLINGS))


def parse_cells(table: RawTable, decimal: str | None) -> list[UnclearDecimal]:
    """Replace every column of raw text by Numbers or Words."""
    raw = [(column, column.cells) for column in table.columns if isinstance(column.cells, pa.ChunkedArray)]
    if not raw:
        return []
    mark = decimal or _file_mark([cells for _, cells in raw], table.layout.separator)
    parser = _Parser(mark, is_chosen=decimal is not None)
    for column, cells in raw:
        column.cells = parser.parse(column.name, cells.combine_chunks())
    table.layout.decimal = mark or "."
    table.notes += parser.notes()
    return [UnclearDecimal(parser.unclear)] if parser.unclear else []


def _file_mark(columns: list[pa.ChunkedArray], separator: str | None) -> str | None:
    sample = pa.concat_arrays([cells[:_SAMPLE].combine_chunks() for cells in columns])
    marked = sample.filter(pc.match_substring_regex(sample, r"^\W*[\d.,]*[.,]\d+\W*$"))
    found = [readings(text) for text in marked[:: len(marked) // _MOST_EXAMPLES + 1].to_pylist()]
    # Programs separate by semicolons because the comma is taken.
    by_convention = separator == ";" and pc.any(pc.match_substring(marked, ",")).as_py()
    return evident_mark(found) or ("," if by_convention else None)


@dataclass
class _Parser:
    mark: str | None
    is_chosen: bool
    blanks: set[str] = field(default_factory=set)
    with_commas: list[str] = field(default_factory=list)
    with_thousands: list[str] = field(default_factory=list)
    with_symbols: list[str] = field(default_factory=list)
    unclear: list[str] = field(default_factory=list)
    trimmed: bool = False

    def parse(self, name: str, cells: pa.Array) -> Numbers | Words:
        words = self._words(cells)
        return self._bare_numbers(name, words) or self._spelled_numbers(name, words) or words

    def _bare_numbers(self, name: str, words: Words) -> Numbers | None:
        """The usual column, read by Arrow with no Python for each answer."""
        texts = words.distinct
        if self.mark == ",":
            if pc.any(pc.match_substring(texts, ".")).as_py():
                return None
            texts = pc.replace_substring(texts, ",", ".")
        try:
            numbers = pc.cast(texts, pa.float64()).to_numpy()
        except pa.ArrowInvalid:
            return None
        if not np.abs(numbers).max(initial=0) <= _LARGEST_EXACT:
            return None
        self.with_commas += [] if texts.equals(words.distinct) else [name]
        return words.recode(numbers)

    def _words(self, cells: pa.Array) -> Words:
        encoded = cells.dictionary_encode()
        tidy = pc.utf8_trim(pc.utf8_trim_whitespace(encoded.dictionary), "\u200b\ufeff")
        self.trimmed |= not tidy.equals(encoded.dictionary)
        blank = pc.is_in(pc.utf8_lower(tidy), _BLANKS)
        self.blanks.update(tidy.filter(blank).to_pylist())
        merged = pc.if_else(blank, None, tidy).dictionary_encode()
        positions = encoded.indices.to_numpy()
        if len(merged.dictionary) < len(tidy):
            positions = merged.indices.fill_null(-1).to_numpy().take(positions)
        return Words(positions, merged.dictionary)

    def _spelled_numbers(self, name: str, words: Words) -> Numbers | None:
        if not all(readings(text) or is_no_answer(text) for text in words.distinct[:_FIRST_ANSWERS].to_pylist()):
            return None
        found = [readings(text) for text in words.answers]
        unread = [text for text, reading in zip(words.answers, found, strict=True) if not reading]
        too_long = any(text.isdigit() and len(text) > _EXACT_DIGITS for text in words.answers)
        if too_long or not all(map(is_no_answer, unread)) or (unread and not any(found)):
            return None
        mark = self.mark if self.is_chosen else evident_mark(found) or self.mark
        if self.is_chosen and mark == "." and any(list(reading) == [","] for reading in found):
            return None
        self.blanks.update(unread)
        joined = "".join(text for text, reading in zip(words.answers, found, strict=True) if reading)
        if any(len(set(reading.values())) > 1 for reading in found):
            if mark is None and "," in joined:
                self.unclear.append(name)
            elif ("." if mark == "," else ",") in joined:
                self.with_thousands.append(name)
        if any("," in reading and (mark == "," or len(reading) == 1) for reading in found) and "," in joined:
            self.with_commas.append(name)
        if not set(joined).isdisjoint("%$€£"):
            self.with_symbols.append(name)
        return words.recode([one.get(mark or ".", next(iter(one.values()), None)) for one in found])

    def notes(self) -> list[Note]:
        blanks = sorted(text for text in self.blanks if text.strip())
        columns = {"decimal commas": self.with_commas, "thousands": self.with_thousands, "symbols": self.with_symbols}
        return [
            *[Note("trimmed")] * self.trimmed,
            *([Note("blanks", spellings=blanks)] if blanks else []),
            *(Note(kind, columns=names) for kind, names in columns.items() if names),
        ]
