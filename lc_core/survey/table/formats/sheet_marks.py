"""What calamine does not tell of a sheet: hidden rows, formulas that were never worked out, and merges in ods."""

import re
import zipfile
from pathlib import PurePosixPath
from xml.etree import ElementTree
from xml.parsers import expat

lazy import xlrd

from lc_core.survey.table.formats.archives import open_zip
from lc_core.survey.table.formats.sheet_extent import chunks, column_number
from lc_core.survey.table.grid import Marks

_HIDDEN_ROW = re.compile(rb"""row (?=[^<>]*\bhidden=["'][1t])[^<>]*?\br=["'](\d+)""")
_NO_RESULT = rb"(?:/>|>[^<]*</(?:\w+:)?f>)(?:<(?:\w+:)?v ?/>|<(?:\w+:)?v></(?:\w+:)?v>)?</"
# A formula whose result is "" has the type "str".
_BARE_FORMULA = re.compile(rb"""r=["']([A-Z]+)(\d+)["'](?![^<>]*["']str["'])[^<>]*><(?:\w+:)?f\b[^<>]*?""" + _NO_RESULT)
_XLS_HIDDEN_ROW = re.compile(rb"\x08\x02\x10\x00.{12}[\x20-\x3f\x60-\x7f\xa0-\xbf\xe0-\xff]", re.DOTALL)


def find_marks(content: bytes, format_name: str, sheet: str) -> Marks:
    if format_name == "OpenDocument":
        return _OpenDocumentMarks(sheet).read(open_zip(content))
    if content.startswith(b"PK"):
        return _excel_marks(open_zip(content), sheet)
    if not _XLS_HIDDEN_ROW.search(content):  # spares a second, slow reading
        return Marks()
    rows = xlrd.open_workbook(file_contents=content, formatting_info=True).sheet_by_name(sheet).rowinfo_map
    return Marks([range(row, row + 1) for row, info in rows.items() if info.hidden])


def _excel_marks(archive: zipfile.ZipFile, sheet: str) -> Marks:
    book, links = (
        ElementTree.fromstring(archive.read(f"xl/{name}")) for name in ("workbook.xml", "_rels/workbook.xml.rels")
    )
    entry = next(each for each in book.iterfind(".//{*}sheet") if each.get("name") == sheet)
    key = next(value for name, value in entry.items() if name.endswith("}id"))
    target = next(link.attrib["Target"] for link in links if link.get("Id") == key)
    marks = Marks()
    for chunk in chunks(archive, str(PurePosixPath("/xl", target))[1:]):
        if b"hidden=" in chunk:
            marks.hidden_rows += [range(int(row) - 1, int(row)) for row in _HIDDEN_ROW.findall(chunk)]
        if b"f>" in chunk or b"f " in chunk:
            for letters, row in dict(reversed(_BARE_FORMULA.findall(chunk))).items():
                marks.bare_formulas.setdefault(column_number(letters) - 1, int(row) - 1)
    return marks


class _OpenDocumentMarks:
    def __init__(self, sheet: str) -> None:
        self.sheet, self.is_wanted, self.marks = sheet, False, Marks()
        self.rows, self.column = range(0), 0

    def read(self, archive: zipfile.ZipFile) -> Marks:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        with archive.open("content.xml") as stream:
            parser.ParseFile(stream)
        return self.marks

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.is_wanted = attributes.get("table:name") == self.sheet
        elif self.is_wanted and tag == "table:table-row":
            self.rows = range(self.rows.stop, self.rows.stop + int(attributes.get("table:number-rows-repeated", 1)))
            self.column = 0
            if attributes.get("table:visibility", "visible") != "visible":
                self.marks.hidden_rows.append(self.rows)
        elif self.is_wanted and tag in {"table:table-cell", "table:covered-table-cell"}:
            if (height := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                self.marks.merges.append((self.column, range(self.rows.start, self.rows.start + height)))
            if "table:formula" in attributes and not any(key.endswith("value-type") for key in attributes):
                self.marks.bare_formulas.setdefault(self.column, self.rows.start)
            self.column += int(attributes.get("table:number-columns-repeated", 1))
