"""Measure sheets before they are loaded.

Calamine lays a sheet out as a full rectangle, and ends the whole process if the memory for that is
refused. One stray cell far out in a tiny file can ask for gigabytes.
"""

import re
import struct
import zipfile
from collections.abc import Iterator
from xml.parsers import expat

from lc_core.base import InputError
from lc_core.survey import limits
from lc_core.survey.table.formats.archives import CHUNK_BYTES, PASSWORD_ADVICE, open_zip

_CELL_BYTES = 32
_FILLED = rb"""["'][^<>]*(?<!/)>(?!</)"""
_CELL_ROW = re.compile(rb"""r=["'][A-Z]+(\d+)""" + _FILLED)
_WIDE_CELL_COLUMN = re.compile(rb"""r=["']([A-Z]{2,})\d+""" + _FILLED)
_ONE_LETTER_COLUMNS = 26
# The DIMENSIONS record: first row, row after the last, first column, column after the last, two zeros.
_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00(..\0\0..[\0\1]\0.\0.[\0\1])\0\0", re.DOTALL)
_HARMLESS_CELLS = 4_000_000


def check_extent(content: bytes) -> None:
    if not content.startswith(b"PK"):
        _check_old_excel(content)
        return
    archive = open_zip(content)
    for member in archive.namelist():
        if member == "META-INF/manifest.xml" and b"encryption-data" in archive.read(member):
            raise InputError(PASSWORD_ADVICE)
    for member in archive.namelist():
        if member == "content.xml":
            _OpenDocumentExtent().check(archive, member)
        elif re.fullmatch(r"xl/worksheets/[^/]+", member):
            _check_excel_sheet(archive, member)


def _check(rows: int, columns: int) -> None:
    try:
        limits.check_shape(rows - limits.MAX_HEADER_LINES, columns)
        limits.check_unpacked_size(_CELL_BYTES * rows * columns)
    except InputError as error:
        raise InputError(f"{error} A stray cell far from the table counts too.") from None


def _check_old_excel(content: bytes) -> None:
    """An xls sheet is within the limits by its format, but a nearly empty one can still fill the memory."""
    for rows, columns in map(struct.Struct("<4xI2xH").unpack, _XLS_DIMENSIONS.findall(content)):
        if rows * columns > max(_HARMLESS_CELLS, len(content)):
            raise InputError(
                f"A sheet reaches to row {rows:,} and column {columns}, but is nearly empty. "
                "Delete the stray cells far from the table, or save the table as CSV."
            )


def chunks(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """Overlapping pieces, so that no tag is seen only in halves."""
    with archive.open(member) as stream:
        tail = b""
        while chunk := stream.read(CHUNK_BYTES):
            yield tail + chunk
            tail = chunk[-500:]


def _check_excel_sheet(archive: zipfile.ZipFile, member: str) -> None:
    rows, columns = 0, _ONE_LETTER_COLUMNS
    for chunk in chunks(archive, member):
        # Rows come in order, so the end of the piece shows how far they have got.
        numbers = _CELL_ROW.findall(chunk[-20_000:]) or _CELL_ROW.findall(chunk)
        rows = max([rows, *map(int, numbers)])
        columns = max([columns, *map(column_number, set(_WIDE_CELL_COLUMN.findall(chunk)))])
        _check(rows, columns)


def column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters[-9:])))


class _OpenDocumentExtent:
    """Cells and rows come with repeat counts; the empty ones at the end of a sheet do not count."""

    def __init__(self) -> None:
        self.row = self.column = self.width = self.checked_row = 0

    def check(self, archive: zipfile.ZipFile, member: str) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        with archive.open(member) as stream:
            parser.ParseFile(stream)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.row = self.width = 0
        elif tag == "table:table-row":
            self.row += int(attributes.get("table:number-rows-repeated", 1))
            self.column = 0
        elif tag in {"table:table-cell", "table:covered-table-cell"}:
            self.column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes and (self.column > self.width or self.row != self.checked_row):
                self.width, self.checked_row = max(self.width, self.column), self.row
                _check(self.row, self.width)
