"""CSV, TSV and other tables in text."""

import codecs
import csv
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, zip_longest

import charset_normalizer
import pyarrow as pa
import pyarrow.csv

from lc_core.errors import InputError
from lc_core.survey import limits
from lc_core.survey.grid import HEAD_ROWS, grid_table
from lc_core.survey.options import ENCODINGS, SEPARATORS, ReadOptions
from lc_core.survey.table import Source, Table, text_cells
from lc_core.wording import counted

_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_EXCEL_HINT = re.compile(rb'"?sep=([,;\t|])"?[,;\t]*(?=[\r\n])')
_SAMPLE_BYTES = 500_000
# A table of numbers has too few letters to tell the older encodings apart, so the others are only offered.
# Read as Western text they keep their digits and separators, which they would not as UTF-16 without its mark.
_DETECTED_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_UNQUOTED_CELL = re.compile(rb'(?<![^\t\r\n])(?!"(?:[^"\t\r\n]|"")*+" *(?![^\t\r\n]))"[^\t\r\n]*')

# Consent forms with embedded pictures end up in Qualtrics headers, and exceed the default.
csv.field_size_limit(limits.MAX_FILE_BYTES)


def read(content: bytes, format_name: str, options: ReadOptions) -> Table:
    if len(content) > limits.MAX_FILE_BYTES:
        # Unpacked text is too large to decode first. Answers hold line breaks too, hence the allowance.
        limits.check_shape(content.count(b"\n") // 10, 0)
    text, encoding = _as_utf8(content, options.encoding)
    hint = _EXCEL_HINT.match(text)
    text = text[hint.end() :] if hint else text
    separator = options.separator or (hint[1].decode() if hint else _find_separator(text[:_SAMPLE_BYTES]))
    grid, widths = _split(_quote_stray_marks(text) if separator == "\t" else text, separator)
    table = grid_table(grid, Source(format_name, encoding=encoding, separator=separator), options)
    alphabet = ENCODINGS.get(encoding, encoding)
    table.notes.insert(0, f"Cells are separated by a {SEPARATORS[separator]}; the encoding is {alphabet}.")
    _check_row_lengths(table, widths, ends_with_line_break=text.endswith((b"\n", b"\r")))
    return table


def _as_utf8(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    candidates = [encoding] if encoding else _DETECTED_ENCODINGS
    match = charset_normalizer.from_bytes(content, cp_isolation=candidates, threshold=math.inf).best()
    if match is None or "\0" in str(match):
        raise InputError(
            f"The file is not text in the encoding {encoding}. Choose another encoding."
            if encoding
            else "The file has binary bytes where text should be: it is damaged, or no known kind of data "
            "file. Export the answers as CSV, xlsx or SPSS sav, or choose the encoding if it is UTF-16."
        )
    text = content if match.encoding == "utf_8" else str(match).encode()
    return text.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a"), match.encoding


def _quote_stray_marks(text: bytes) -> bytes:
    """Google Sheets quotes nothing between tabs, so an answer that starts with a mark would swallow rows."""
    if b'"' not in text or len({line.count(b"\t") for line in text.splitlines() if line}) > 1:
        return text
    return _UNQUOTED_CELL.sub(lambda cell: b'"%s"' % cell[0].replace(b'"', b'""'), text)


class _Lines:
    """The lines of a text, remembering how far they have been read."""

    def __init__(self, text: bytes, separator: str) -> None:
        self.text, self.separator, self.offset, self.is_used_up = text, separator, 0, False

    def __iter__(self) -> Iterator[str]:
        for match in _LINE.finditer(self.text):
            self.offset = match.end()
            # A sample can end in the middle of a letter.
            line = match[0].decode(errors="ignore")
            if len(line) > _SAMPLE_BYTES and self.separator != " ":
                # Separators inside quotation marks are counted too, hence the allowance.
                limits.check_shape(0, line.count(self.separator) // 10)
            yield f"{line.strip()}\n" if self.separator == " " else line
        self.is_used_up = True

    def rows(self) -> Iterator[list[str]]:
        return csv.reader(self, delimiter=self.separator, skipinitialspace=True)


def _find_separator(sample: bytes) -> str:
    """The one that cuts most rows into the same number of cells, and leaves no other inside them."""

    def fit(separator: str) -> float:
        rows = [row for row in islice(_Lines(sample, separator).rows(), HEAD_ROWS) if any(row)]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            return 0
        cells = [cell for row in rows for cell in row[:50]]
        clean = sum(not re.search(r'[;\t|"]', cell) for cell in cells) / len(cells)
        score = (widths.total() + max(widths.values())) / len(rows) + clean
        # Spaces occur in any text, so they count only where nothing else fits.
        return score if separator != " " else 1.6 * (score > 2.6)

    fits = {separator: fit(separator) for separator in SEPARATORS}
    return max(fits, key=fits.__getitem__) if any(fits.values()) else ","


def _split(text: bytes, separator: str) -> tuple[list[pa.ChunkedArray], list[int]]:
    """The columns, and the number of cells in each row (0 for an empty one)."""
    lines = _Lines(text, separator)
    reader = _checked_rows(lines)
    rows = list(islice(reader, HEAD_ROWS))
    width = max(map(len, rows), default=0)
    # Arrow is quick, but takes neither rows of unequal length nor a space before a quotation mark.
    is_regular = separator != " " and width and f'{separator} "'.encode() not in text[: lines.offset]
    rest = _split_regular(text, lines.offset, separator, width) if is_regular else None
    if rest is None:
        rows += reader
    # Among commas, one cell too many is more likely a decimal comma, unless R's quotation marks are there.
    if (separator != "," or text.startswith(b'"')) and _has_row_names(rows, width):
        rows[0].insert(0, "row names")
    grid = [text_cells(cells) for cells in zip_longest(*rows, fillvalue="")]
    widths = [len(row) if any(row) else 0 for row in rows]
    if rest is None:
        return grid, widths
    grid = [pa.chunked_array(top.chunks + below.chunks) for top, below in zip(grid, rest.columns, strict=True)]
    return grid, widths + [width] * rest.num_rows


def _has_row_names(rows: list[list[str]], width: int) -> bool:
    """R's write.table starts each row with a name of its own, and gives those names no heading."""
    body = [row for row in rows[1:] if row]
    is_one_short = len(body) > 1 and 1 < len(rows[0]) == width - 1 and all(len(row) == width for row in body)
    return is_one_short and any(row[-1] for row in body) and len({row[0] for row in body}) == len(body)


def _checked_rows(lines: _Lines) -> Iterator[list[str]]:
    width = 0
    for number, row in enumerate(lines.rows(), 1):
        width = max(width, len(row))
        limits.check_shape(number - limits.MAX_HEADER_LINES, width)
        # The reader only asks for a line beyond the last while it is inside quotation marks.
        if lines.is_used_up:
            raise InputError(
                f"A quotation mark in row {number:,} is never closed: the file is cut off or damaged. "
                "Download it again, or remove the stray mark."
            )
        yield row


def _split_regular(text: bytes, start: int, separator: str, width: int) -> pa.Table | None:
    names = [str(position) for position in range(width)]
    has_quotes = text.find(b'"', start) >= 0
    batches, rows = [], 0
    try:
        for batch in pyarrow.csv.open_csv(
            pa.BufferReader(pa.py_buffer(text)[start:]),
            pyarrow.csv.ReadOptions(column_names=names, block_size=2**22, use_threads=False),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=has_quotes, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        ):
            batches.append(batch)
            rows += batch.num_rows
            limits.check_shape(rows, width)
    except pa.ArrowInvalid:
        return None
    table = pa.Table.from_batches(batches)
    # Arrow takes an unclosed quotation mark to run to the end of the file.
    last_cell = table.columns[-1][-1].as_py().replace('"', '""')
    return None if last_cell and text.endswith(f'"{last_cell}'.encode()) else table


def _check_row_lengths(table: Table, widths: list[int], *, ends_with_line_break: bool) -> None:
    """A row with too many or too few cells may have its answers under the wrong names."""
    first = (table.source.header_row or 1) - 1
    header_width = max(widths[first : first + max(table.source.header_rows or 0, 1)], default=0)
    lengths = Counter(filter(None, widths[first:]))
    usual = lengths.most_common(1)[0][0] if lengths else 0
    unnamed_last = bool(table.columns) and not table.columns[-1].name
    if unnamed_last and table.source.header_rows and max(lengths, default=0) > header_width:
        row = next(number for number, width in enumerate(widths, 1) if number > first and width > header_width)
        raise InputError(
            f"Row {row:,} has {widths[row - 1]} cells, but there are {header_width} column names. "
            "An answer may hold the separator without quotation marks. Correct that row, or export again."
        )
    short = [
        number for number, width in enumerate(widths, 1) if number > first + 1 and 1 < width < min(usual, header_width)
    ]
    if short == [len(widths)] and not ends_with_line_break:
        raise InputError(
            f"The file is cut off: its last row ({short[0]:,}) has only {widths[-1]} of {usual} cells. "
            "Download it again, or delete that row."
        )
    if short:
        table.notes.append(
            f"Found {counted(len(short), 'row')} with fewer cells than the others (the first is row "
            f"{short[0]:,}), and treated the last answers there as missing."
        )
