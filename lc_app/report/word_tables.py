"""An APA table in Word, in which long names wrap and numbers never do."""

import re

import numpy as np
from docx.document import Document as WordFile
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Pt
from docx.table import _Cell

from lc_app.report.drawing import WIDTH_INCHES
from lc_app.report.table import Table
from lc_app.text.plain import printable

_SYMBOL_IN_HEADING = re.compile(r"^(n|M|SD|LL|UL|p|z)\b")
_SIZE, _MARGIN = 9, 3  # points
_LETTER = 0.53 * _SIZE / 72  # inches; a digit of Times New Roman is half an em, and a minus a little more
_LONGEST_WHOLE_WORD = 12


def add_table(document: WordFile, table: Table) -> None:
    texts = table.formatted()
    rows, is_number = [list(texts.columns), *texts.to_numpy().tolist()], table.is_numeric
    grid = document.add_table(len(rows), texts.shape[1])
    grid.autofit = False
    margins = OxmlElement("w:tblCellMar")
    margins.extend(
        OxmlElement(f"w:{side}", {qn("w:w"): str(20 * _MARGIN), qn("w:type"): "dxa"}) for side in ("left", "right")
    )
    grid._tbl.tblPr.insert_element_before(margins, "w:tblLook")
    widths = [Inches(each) for each in _widths(list(zip(*rows, strict=True)), is_number)]
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = width
    for index, (row, values) in enumerate(zip(grid.rows, rows, strict=True)):
        # A row stays on one page, and the header comes again on each.
        row._tr.get_or_add_trPr().extend(map(OxmlElement, ["w:cantSplit"] if index else ["w:cantSplit", "w:tblHeader"]))
        for column, (cell, value) in enumerate(zip(row.cells, values, strict=True)):
            paragraph, layout = cell.paragraphs[0], cell.paragraphs[0].paragraph_format
            for at, piece in enumerate([value] if index else _SYMBOL_IN_HEADING.split(value)):
                font = paragraph.add_run(printable(piece)).font
                font.italic, font.size = at == 1 or None, Pt(_SIZE)
            layout.line_spacing, layout.space_before, layout.space_after = 1, Pt(3), Pt(3)
            layout.alignment = WD_ALIGN_PARAGRAPH.CENTER if is_number[column] else None
            layout.keep_with_next = index in (0, len(rows) - 1) or None  # with the first row, and with the note
            cell.width = widths[column]
            _rule(cell, ["top", "bottom"] if index == 0 else ["bottom"] if index == len(rows) - 1 else [])


def _widths(columns: list[tuple[str, ...]], is_number: list[bool]) -> list[float]:
    """In inches. Numbers get all that they need; words share the rest."""

    def room(letters: int) -> float:
        return letters * _LETTER + 2 * _MARGIN / 72

    least = np.array(
        [
            room(max(*map(len, cells), *map(len, head.split())))
            if is_so
            else room(min(max(map(len, " ".join([head, *cells]).split())), _LONGEST_WHOLE_WORD))
            for (head, *cells), is_so in zip(columns, is_number, strict=True)
        ]
    )
    wish = np.array([max(map(len, each)) ** 0.7 for each in columns])
    spare = WIDTH_INCHES - least.sum()
    shares = wish if spare > 0 else least * np.logical_not(is_number)
    return (least + spare * shares / shares.sum()).tolist()


def _rule(cell: _Cell, sides: list[str]) -> None:
    """APA tables have horizontal rules only, which python-docx has no call for."""
    if sides:
        borders = OxmlElement("w:tcBorders")
        borders.extend(OxmlElement(f"w:{side}", {qn("w:val"): "single", qn("w:sz"): "6"}) for side in sides)
        cell._tc.get_or_add_tcPr().append(borders)
