"""CSV, TSV and other tables in text."""

import codecs
import math
import re
from collections import Counter, defaultdict
from itertools import pairwise

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
lazy import clevercsv
lazy from clevercsv.consistency import ConsistencyDetector
lazy from clevercsv.dialect import SimpleDialect

from lc_core.base import InputError, Note
from lc_core.survey import limits
from lc_core.survey.columns import FileLayout, RawTable
from lc_core.survey.options import ENCODINGS, SEPARATORS, ReadOptions
from lc_core.survey.table.grid import grid_table, rows_equal_to

_EXCEL_HINT = re.compile(rb'"?sep=([,;\t|])"?[,;\t]*(?=[\r\n])')
_SAMPLE_BYTES, _START_BYTES = 50_000, 500_000
# Left to choose among all encodings, detectors take "Größe" in a table of numbers for Chinese.
_UNICODE_OR_WESTERN = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_UNQUOTED_CELL = re.compile(rb'(?<![^\t\r\n])(?!"(?:[^"\t\r\n]|"")*+" *(?![^\t\r\n]))"[^\t\r\n]*')
_QUOTED_CELL = re.compile(rb'"((?:[^"]|"")*+)"')
_FOREIGN_LETTERS = re.compile(rb"[A-Za-z]{0,12}+[\x80-\xff][^\r\n]{0,40}")
# Line breaks inside answers are counted too, when the length is judged before parsing.
_ALLOWANCE = 10


def read(content: bytes, options: ReadOptions) -> RawTable:
    limits.check_shape((content.count(b"\n") or content.count(b"\r")) // _ALLOWANCE, 0)
    text, encoding = _as_utf8(content, options.encoding)
    hint = _EXCEL_HINT.match(text)
    text = text[hint.end() :] if hint else text
    notes = [] if encoding.startswith("utf") or options.encoding else [Note("not unicode")]
    if _has_quoted_lines(text):
        text = _QUOTED_CELL.sub(lambda cell: cell[1].replace(b'""', b'"'), text)
        notes.append(Note("quoted lines"))
    separator = options.separator or (hint[1].decode() if hint else _find_separator(text))
    grid, widths = _split(_tidy_quoting(text, separator), separator)
    table = grid_table(grid, FileLayout("text", encoding=encoding, separator=separator), options)
    if not encoding.startswith("utf") and (letters := _FOREIGN_LETTERS.search(content)):
        table.layout.sample = letters[0]
    table.notes[:0] = notes
    table.notes.insert(0, Note("text", separator=SEPARATORS[separator], encoding=ENCODINGS.get(encoding, encoding)))
    _check_row_lengths(table, widths.tolist(), ends_with_line_break=text.endswith((b"\n", b"\r")))
    return table


def _as_utf8(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    allowed = [encoding] if encoding else _UNICODE_OR_WESTERN
    match = charset_normalizer.from_bytes(content, cp_isolation=allowed, threshold=math.inf).best()
    if match is None or "\0" in str(match):
        raise InputError(
            f"The file is not text in the encoding {encoding}. Choose another encoding."
            if encoding
            else "The file has binary bytes where text should be: it is damaged, or no known kind of data "
            "file. Export the answers as CSV, xlsx or SPSS sav, or choose the encoding if it is UTF-16."
        )
    return str(match).encode().removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a"), match.encoding


def _has_quoted_lines(text: bytes) -> bool:
    """Excel takes each line of a file with another separator than its own for one cell, and quotes it on saving."""
    lines = text[:_SAMPLE_BYTES].splitlines()[:3]
    is_one_cell = [bool(_QUOTED_CELL.fullmatch(line.rstrip(b",;"))) for line in lines]
    # A comma inside a line splits it for Excel, so only the header need be whole; but then a comma proves nothing.
    marks = (b";", b"\t", b",") if all(is_one_cell) else (b";", b"\t")
    counts = [{line.rstrip(b",;").count(mark) for line in lines} for mark in marks]
    return len(lines) > 1 and is_one_cell[0] and any(len(each) == 1 and each != {0} for each in counts)


def _find_separator(text: bytes) -> str:
    sample = text[:_SAMPLE_BYTES].decode(errors="ignore")  # it can end in the middle of a letter
    # Spaces occur in any text, so they count only where there is nothing else.
    marks = [mark for mark in SEPARATORS if mark in sample and mark != " "] or [" " if " " in sample else ","]
    if len(marks) == 1:  # and CleverCSV, which is slow to import, has nothing to choose
        return marks[0]
    # Consent forms with embedded pictures end up in Qualtrics headers, and exceed the default.
    clevercsv.field_size_limit(limits.MAX_FILE_BYTES)
    scores = ConsistencyDetector().compute_consistency_scores(sample, [SimpleDialect(mark, '"', "") for mark in marks])
    return max(marks, key=lambda mark: scores[SimpleDialect(mark, '"', "")].Q or 0)


def _tidy_quoting(text: bytes, separator: str) -> bytes:
    """Rewrite what people and programs do beside the CSV standard, which is all that Arrow reads."""
    # Google Sheets quotes nothing between tabs, so an answer that starts with a mark would swallow rows.
    if separator == "\t" and b'"' in text and len({line.count(b"\t") for line in text.splitlines() if line}) == 1:
        return _UNQUOTED_CELL.sub(lambda cell: b'"%s"' % cell[0].replace(b'"', b'""'), text)
    if separator == " ":
        return re.sub(rb'("[^"]*")|(?<![^\r\n ])[ \t]+|[ \t]+(?![^\r\n])', rb"\1", text)
    if f'{separator} "'.encode() in text:
        return re.sub(rb'("[^"]*")|(?<=[%s]) +(?=")' % separator.encode(), rb"\1", text)
    return text


def _split(text: bytes, separator: str) -> tuple[list[pa.ChunkedArray], np.ndarray]:
    """The columns, and the number of cells in each row (0 for an empty one).

    Arrow reads rows of one length at a time, and hands back the others.
    """
    lines = re.sub(rb'"[^"]*"', b"", text[:_START_BYTES]).splitlines() or [b""]
    usual = Counter(line.count(separator.encode()) + 1 for line in lines).most_common(1)[0][0]
    limits.check_shape(0, usual)
    others: dict[int, dict[int, str]] = defaultdict(dict)

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        others[row.actual_columns][row.number - 1] = row.text
        return "skip"

    def parse(rows: bytes, width: int) -> pa.Table:
        names = [str(position) for position in range(width)]
        return pyarrow.csv.read_csv(
            pa.py_buffer(rows),
            pyarrow.csv.ReadOptions(column_names=names, block_size=len(rows) + 1, use_threads=False),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_aside
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )

    # A last row of our own, which an unclosed quotation mark would swallow.
    parts = [parse(text.rstrip(b"\r\n") + b"\n" + b"\0" + separator.encode() * (usual - 1), usual)]
    count = len(parts[0]) + sum(map(len, others.values()))
    limits.check_shape(count - 1 - limits.MAX_HEADER_LINES, max([usual, *others]))
    widths = np.full(count, usual)
    for width, rows in others.items():
        widths[list(rows)] = width
    if widths[-1] != usual or parts[0][0][-1].as_py() != "\0":
        raise InputError(
            f"A quotation mark in row {count:,} is never closed: the file is cut off or damaged. "
            "Download it again, or remove the stray mark."
        )
    table = parts[0]
    if others:
        parts += [parse("\n".join(others[width].values()).encode(), width) for width in sorted(others)]
        positions = np.argsort(np.where(widths == usual, 0, widths), kind="stable")
        table = pa.concat_tables(parts, promote_options="default").take(np.argsort(positions))
    grid, widths = [cells[:-1].fill_null("") for cells in table.columns[: widths[:-1].max()]], widths[:-1]
    widths[rows_equal_to(grid, [""] * len(grid))] = 0
    # Among commas, one cell too many is more likely a decimal comma, unless R's quotation marks are there.
    if (separator != "," or text.startswith(b'"')) and _has_row_names(grid, widths):
        names = ["row names", *(cells[0].as_py() for cells in grid[:-1])]
        grid = [pa.chunked_array([[name], *cells[1:].chunks]) for name, cells in zip(names, grid, strict=True)]
        widths[0] += 1
    return grid, widths


def _has_row_names(grid: list[pa.ChunkedArray], widths: np.ndarray) -> bool:
    """R's write.table starts each row with a name of its own, and gives those names no heading."""
    body = widths[1:][widths[1:] > 0]
    if not (len(body) > 1 and 1 < widths[0] == len(grid) - 1 and (body == len(grid)).all()):
        return False
    return pc.any(pc.not_equal(grid[-1], "")).as_py() and len(grid[0][1:].unique()) >= len(body)


def _check_row_lengths(table: RawTable, widths: list[int], *, ends_with_line_break: bool) -> None:
    """A row with too many or too few cells may have its answers under the wrong names."""
    first = (table.layout.header_row or 1) - 1
    header_width = max(widths[first : first + max(table.layout.header_rows or 0, 1)], default=0)
    lengths = Counter(filter(None, widths[first:]))
    usual = lengths.most_common(1)[0][0] if lengths else 0
    unnamed_last = bool(table.columns) and not table.columns[-1].name
    if unnamed_last and table.layout.header_rows and max(lengths, default=0) > header_width:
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
    halves = [
        row
        for row, following in pairwise(short)
        if following == row + 1 and sum(widths[row - 1 : following]) == usual + 1
    ]
    if halves and 2 * len(halves) >= len(short):
        raise InputError(
            f"Rows {halves[0]:,} and {halves[0] + 1:,} look like one row, broken in two by a line break in an answer. "
            "Join them, or export again as xlsx."
        )
    if short:
        table.notes.append(Note("short rows", count=len(short), first=short[0]))
