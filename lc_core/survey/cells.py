"""Turn columns of text into numbers where they hold numbers, and into tidy words where they do not."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lc_core.survey.findings import UnclearDecimal
from lc_core.survey.numerals import BLANK_SPELLINGS, evident_mark, is_blank, readings
from lc_core.survey.table import Column, Numbers, Table, Words, text_cells
from lc_core.survey.vocabulary import is_no_answer
from lc_core.survey.wording import listing, quoted

_SAMPLE = 200
_BLANKS = text_cells(sorted(BLANK_SPELLINGS))
_USUAL_BLANKS = text_cells(["NA", "N/A", "NaN", "nan", ".", "#NULL!", " ", ""])
# Beyond this a float cannot tell two identifiers apart.
_LARGEST_EXACT = 2.0**53


def parse_cells(table: Table, decimal: str | None) -> list[UnclearDecimal]:
    """Replace every column of raw text by Numbers or Words."""
    raw = [column for column in table.columns if isinstance(column.cells, pa.Array)]
    if not raw:
        return []
    mark = decimal or _file_mark([column.cells for column in raw], table.source.separator)
    parser = _Parser(mark, is_chosen=decimal is not None)
    for column in raw:
        column.cells = parser.parse(column)
    table.source.decimal = mark or "."
    table.notes += parser.notes()
    return [UnclearDecimal(parser.unclear)] if parser.unclear else []


def _file_mark(columns: list[pa.Array], separator: str | None) -> str | None:
    sample = pa.concat_arrays([cells[:_SAMPLE] for cells in columns])
    marked = sample.filter(pc.match_substring_regex(sample, r"^\W*[\d.,]*[.,]\d+\W*$"))
    found = [readings(text) for text in marked[:: len(marked) // 2000 + 1].to_pylist()]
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

    def parse(self, column: Column) -> Numbers | Words:
        if numbers := self._plain_numbers(column.name, column.cells):
            return numbers
        words = self._words(column.cells)
        return self._spelled_numbers(column.name, words) or words

    def _plain_numbers(self, name: str, cells: pa.Array) -> Numbers | None:
        """The usual column, in a few passes of Arrow and with no Python for each cell."""
        # A cast that fails is slow, so words are found out on the first few cells.
        if len(cells) > _SAMPLE and not self._plain_numbers(name, cells[:20]):
            return None
        blank = pc.is_in(cells, _USUAL_BLANKS)
        filled = pc.if_else(blank, None, cells) if blank.true_count else cells
        characters = bytes(filled.buffers()[2] or b"")
        if self.mark == "," and b"," in characters:
            filled = pc.replace_substring(filled, ",", ".")
        if self.mark == "," and b"." in characters and pc.any(pc.match_substring(cells, ".")).as_py():
            return None
        try:
            numbers = pc.cast(filled, pa.float64())
        except pa.ArrowInvalid:
            return None
        values = numbers.to_numpy(zero_copy_only=False, writable=True)
        if (np.abs(values) > _LARGEST_EXACT).any():
            return None
        self.blanks.update(cells.filter(blank).unique().to_pylist())
        if self.mark == "," and b"," in characters:
            self.with_commas.append(name)
        return Numbers(values)

    def _words(self, cells: pa.Array) -> Words:
        encoded = cells.fill_null("").dictionary_encode()
        tidy = pc.utf8_trim(pc.utf8_trim_whitespace(encoded.dictionary), "\u200b\ufeff")
        self.trimmed |= not tidy.equals(encoded.dictionary)
        blank = pc.is_in(pc.utf8_lower(tidy), _BLANKS)
        self.blanks.update(tidy.filter(blank).to_pylist())
        merged = pc.if_else(blank, None, tidy).dictionary_encode()
        return Words(merged.indices.fill_null(-1).to_numpy()[encoded.indices.to_numpy()], merged.dictionary)

    def _spelled_numbers(self, name: str, words: Words) -> Numbers | None:
        if not all(readings(text) or is_no_answer(text) for text in words.distinct[:20].to_pylist()):
            return None
        found = [readings(text) for text in words.answers]
        unread = [text for text, reading in zip(words.answers, found, strict=True) if not reading]
        too_long = any(text.isdigit() and len(text) > 15 for text in words.answers)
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

    def notes(self) -> list[str]:
        blanks = sorted(
            text for text in self.blanks if text.strip() and (is_blank(text) or is_no_answer(text))
        )
        commas = list(dict.fromkeys(self.with_commas))
        said = [
            (self.trimmed, "Removed spaces around the text in cells."),
            (blanks, f"Treated {quoted(blanks, 12)} as missing."),
            (commas, f"Read the comma as the decimal mark in {listing(commas)}."),
            (self.with_thousands, f"Dropped the thousands separator in {listing(self.with_thousands)}."),
            (self.with_symbols, f"Dropped percent and currency signs in {listing(self.with_symbols)}."),
        ]
        return [sentence for happened, sentence in said if happened]
