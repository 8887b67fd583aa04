"""Turn columns of text into numbers where they hold numbers, and into tidy words where they do not.

Each column is read from its own cells. What other columns show can raise a question, but never changes a number.
"""

import re
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lc_core.base import Note
from lc_core.survey.columns import Numbers, RawTable, Words
from lc_core.survey.decisions import UnclearDecimal
from lc_core.survey.words.numerals import BLANK_SPELLINGS, SYSTEM_MISSING, evident_mark, readings
from lc_core.survey.words.vocabulary import is_no_answer

_FIRST_ANSWERS = 20  # words are found out on these, before the work is spent on all
# Beyond this a float cannot tell two identifiers apart.
_LARGEST_EXACT, _EXACT_DIGITS = 2.0**53, 15
_BLANKS = pa.array(sorted(BLANK_SPELLINGS))
_MAY_BE_THOUSANDS = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"
_FIRST_CELLS = 200
_TICKS = re.compile(r"\d\d?(, ?[1-9]\d?)*")


def parse_cells(table: RawTable, decimal: str | None) -> list[UnclearDecimal]:
    """Replace every column of raw text by Numbers or Words."""
    raw = [(column, column.cells) for column in table.columns if isinstance(column.cells, pa.ChunkedArray)]
    if not raw:
        return []
    parser = _Parser(decimal, table.layout.separator)
    for column, cells in raw:
        column.cells = parser.parse(column.name, cells.combine_chunks())
    table.layout.decimal = decimal or ("," if parser.with_commas else ".")
    table.notes += parser.notes()
    return parser.doubts()


@dataclass
class _Parser:
    chosen: str | None
    separator: str | None
    evident: set[str] = field(default_factory=set)  # marks that some column can only have meant as decimal
    assumed: dict[str, tuple[str, str]] = field(default_factory=dict)  # column → an ambiguous cell, the mark used
    blanks: set[str] = field(default_factory=set)
    with_commas: list[str] = field(default_factory=list)
    with_thousands: list[str] = field(default_factory=list)
    with_symbols: list[str] = field(default_factory=list)
    with_ticks: list[str] = field(default_factory=list)
    trimmed: bool = False

    def parse(self, name: str, cells: pa.Array) -> Numbers | Words:
        # Listing the distinct answers first pays only where they repeat.
        head = cells[:_FIRST_CELLS].unique().to_pylist()
        is_varied = 2 * len(head) > _FIRST_CELLS and not all(map(_TICKS.fullmatch, filter(None, head)))
        numbers = self._bare_numbers(name, pc.if_else(pc.equal(cells, ""), None, cells)) if is_varied else None
        if numbers is not None:
            return Numbers(numbers.copy())
        words = self._words(cells)
        if self.chosen != "," and (ticks := _later_ticks(words)):
            if ticks != {5}:
                self.with_ticks.append(name)
                return words
            # 1,5 and 2,5 are half steps, unless the file's own commas rule out decimal ones.
            if self.separator != ";" and not self.chosen:
                self.assumed[name] = next(text for text in words.answers if "," in text), "ticks"
        if (numbers := self._bare_numbers(name, words.distinct)) is not None:
            return words.recode(numbers)
        return self._spelled_numbers(name, words) or words

    def doubts(self) -> list[UnclearDecimal]:
        def is_doubtful(example: str, mark: str) -> bool:
            if mark == ",":
                return "." in self.evident
            if "," in example:
                return mark != "." or self.separator != "," or self.evident != {"."}
            return "," in self.evident or (self.separator == ";" and "." not in self.evident)

        doubtful = {name: each[0] for name, each in self.assumed.items() if is_doubtful(*each)}
        return [UnclearDecimal(list(doubtful), next(iter(doubtful.values())))] if doubtful else []

    def _bare_numbers(self, name: str, texts: pa.Array) -> np.ndarray | None:
        """The usual column, read by Arrow with no Python for each answer."""
        marks = [mark for mark in ".," if pc.any(pc.match_substring(texts, mark)).as_py()]
        if marks:
            may_be_thousands = all(
                pc.all(
                    pc.match_substring_regex(part.filter(pc.match_substring(part, marks[0])), _MAY_BE_THOUSANDS),
                    min_count=0,
                ).as_py()
                for part in (texts[:_FIRST_CELLS], texts)
            )
            if len(marks) > 1 or may_be_thousands or (marks, self.chosen) == ([","], "."):
                return None
        try:
            with_points = pc.replace_substring(texts, ",", ".") if "," in marks else texts
            numbers = pc.cast(with_points, pa.float64()).to_numpy(zero_copy_only=False)
        except pa.ArrowInvalid:
            return None
        if np.count_nonzero(np.abs(numbers) <= _LARGEST_EXACT) < len(texts) - texts.null_count:
            return None
        self.evident.update([] if name in self.assumed else marks)
        if "," in marks:
            self.with_commas.append(name)
        return numbers

    def _words(self, cells: pa.Array) -> Words:
        encoded = cells.dictionary_encode()
        tidy = pc.utf8_trim(pc.utf8_trim_whitespace(encoded.dictionary), "\u200b\ufeff")
        self.trimmed |= not tidy.equals(encoded.dictionary)
        blank = pc.is_in(pc.utf8_lower(tidy), _BLANKS)
        blank = pc.or_(blank, pc.match_substring_regex(tidy, SYSTEM_MISSING))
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
        if self.chosen == "." and any(list(reading) == [","] for reading in found):
            return None
        self.blanks.update(unread)
        joined = "".join(text for text, reading in zip(words.answers, found, strict=True) if reading)
        ambiguous = [text for text, reading in zip(words.answers, found, strict=True) if len(set(reading.values())) > 1]
        # Programs separate by semicolons because the comma is taken.
        usual = "," if self.separator == ";" and "," in joined else "."
        own = evident_mark(found)
        mark = own or self.chosen or usual
        if ambiguous and not (own or self.chosen):
            self.assumed[name] = ambiguous[0], mark
        self.evident.update(own or "")
        if ambiguous and ("." if mark == "," else ",") in joined:
            self.with_thousands.append(name)
        if any("," in reading and (mark == "," or len(reading) == 1) for reading in found) and "," in joined:
            self.with_commas.append(name)
        if not set(joined).isdisjoint("%$€£"):
            self.with_symbols.append(name)
        return words.recode([one.get(mark, next(iter(one.values()), None)) for one in found])

    def notes(self) -> list[Note]:
        blanks = sorted(text for text in self.blanks if text.strip())
        columns = {
            "decimal commas": self.with_commas,
            "thousands": self.with_thousands,
            "symbols": self.with_symbols,
            "ticks": self.with_ticks,
        }
        return [
            *([Note("trimmed")] if self.trimmed else []),
            *([Note("blanks", spellings=blanks)] if blanks else []),
            *(Note(kind, columns=names) for kind, names in columns.items() if names),
        ]


def _later_ticks(words: Words) -> set[int]:
    """The options after the commas, if the column holds tick-all answers: rising lists of its own options."""
    if not all(map(_TICKS.fullmatch, words.distinct[:_FIRST_ANSWERS].to_pylist())) or not all(
        map(_TICKS.fullmatch, words.answers)
    ):
        return set()
    lists = [[int(part) for part in text.split(",")] for text in words.answers]
    if any(ticks != sorted(set(ticks)) for ticks in lists):
        return set()
    later = {tick for ticks in lists for tick in ticks[1:]}
    are_options = all(tick - 1 in later or tick <= max(ticks[0] for ticks in lists) + 1 for tick in later)
    return later if are_options or max(map(len, lists)) > 2 else set()
