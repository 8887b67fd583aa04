"""The manuscript with its tables and figures, as a Word file in APA 7 style."""

import html
import io
import re

from docx import Document
from docx.document import Document as WordFile
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Pt
from docx.table import _Cell
from docx.text.paragraph import Paragraph

from lc_app.report.document import document_of
from lc_app.report.drawing import WIDTH_INCHES, png
from lc_app.report.manuscript.figures import ManuscriptFigure
from lc_app.report.manuscript.prose import with_italics
from lc_app.report.table import Table
from lc_app.runs.map import MapRun
from lc_app.runs.pair import Run
from lc_app.text.plain import printable

_SYMBOL_IN_HEADING = re.compile(r"^(n|M|SD|LL|UL|p|z)\b")
_INDENT = Inches(0.5)


def word_report(run: Run | MapRun) -> bytes:
    document = Document()
    document.core_properties.author, document.core_properties.comments = "", ""
    section, normal = document.sections[0], document.styles["Normal"]
    section.left_margin = section.right_margin = Inches(1)
    normal.font.name, normal.font.size = "Times New Roman", Pt(12)
    normal.paragraph_format.line_spacing, normal.paragraph_format.space_after = 2, Pt(0)
    report = document_of(run)
    figures, tables = report.figures, report.tables()
    shown = " ".join(f"Figure {number} shows {each.subject}." for number, each in enumerate(figures, 1))
    results = [*report.results, f"{shown} Tables 1 to {len(tables)} give the results in full."]
    for heading, texts in (report.paragraphs | {"Results": results}).items():
        _heading(document, heading)
        for text in texts:
            _paragraph(document, with_italics(text)).paragraph_format.first_line_indent = _INDENT
    _heading(document, "References").paragraph_format.page_break_before = True
    for authors, title, rest in report.references:
        layout = _paragraph(document, [(authors, False), (title, True), (rest, False)]).paragraph_format
        layout.left_indent, layout.first_line_indent = _INDENT, -_INDENT
    for number, table in enumerate(tables, 1):
        _table(document, f"Table {number}", table)
    for number, figure in enumerate(figures, 1):
        _figure(document, f"Figure {number}", figure)
    _heading(document, "Appendix").paragraph_format.page_break_before = True
    _table(document, "Table A1", report.appendix, starts_page=False)
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def _paragraph(document: WordFile, pieces: list[tuple[str, bool]]) -> Paragraph:
    return _write(document.add_paragraph(), pieces)


def _write(paragraph: Paragraph, pieces: list[tuple[str, bool]], size: int | None = None) -> Paragraph:
    for text, is_italic in pieces:
        font = paragraph.add_run(printable(text)).font
        font.italic, font.size = is_italic or None, Pt(size) if size else None
    return paragraph


def _heading(document: WordFile, text: str) -> Paragraph:
    paragraph = _paragraph(document, [(text, False)])
    paragraph.runs[0].bold, paragraph.alignment = True, WD_ALIGN_PARAGRAPH.CENTER
    paragraph.paragraph_format.keep_with_next = True
    return paragraph


def _caption(document: WordFile, label: str, title: str, starts_page: bool = True) -> None:
    number = _heading(document, label)
    number.alignment, number.paragraph_format.page_break_before = WD_ALIGN_PARAGRAPH.LEFT, starts_page
    _paragraph(document, [(title, True)]).paragraph_format.keep_with_next = True


def _note(document: WordFile, text: str) -> None:
    if text:
        _paragraph(document, [("Note. ", True), *with_italics(text)]).paragraph_format.space_before = Pt(6)


def _figure(document: WordFile, label: str, content: ManuscriptFigure) -> None:
    _caption(document, label, content.title)
    figure = content.build()
    picture = document.add_picture(io.BytesIO(png(figure)), Inches(WIDTH_INCHES))
    picture._inline.docPr.set("descr", printable(content.title))
    key = "".join(
        f"{letter} = {html.unescape(name)}. "
        for letter, name in (figure.layout.meta["key"] if figure.layout.meta else {}).items()
    )
    _note(document, key + content.note)


def _table(document: WordFile, label: str, table: Table, starts_page: bool = True) -> None:
    _caption(document, label, table.title, starts_page)
    texts = table.formatted()
    rows = [list(texts.columns), *texts.to_numpy().tolist()]
    grid = document.add_table(len(rows), texts.shape[1])
    # Room in proportion to the text, but never less than the longest word.
    needs = [
        max(3 + max(len(text) ** 0.7, *map(len, re.split(r"[ -]", text))) for text in column)
        for column in zip(*rows, strict=True)
    ]
    widths = [Inches(6.5 * need / sum(needs)) for need in needs]
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = width
    for index, (row, values) in enumerate(zip(grid.rows, rows, strict=True)):
        # A row stays on one page, and the header comes again on each.
        row._tr.get_or_add_trPr().extend(map(OxmlElement, ["w:cantSplit"] if index else ["w:cantSplit", "w:tblHeader"]))
        for column, (cell, value) in enumerate(zip(row.cells, values, strict=True)):
            pieces = [value] if index else _SYMBOL_IN_HEADING.split(value)
            paragraph = _write(cell.paragraphs[0], [(piece, at == 1) for at, piece in enumerate(pieces)], 10)
            layout = paragraph.paragraph_format
            layout.line_spacing, layout.space_before, layout.space_after = 1, Pt(3), Pt(3)
            if table.numbers.dtypes.iloc[column].kind in "iuf":
                layout.alignment = WD_ALIGN_PARAGRAPH.CENTER
            cell.width = widths[column]
            _rule(cell, ["top", "bottom"] if index == 0 else ["bottom"] if index == len(rows) - 1 else [])
    _note(document, table.note)


def _rule(cell: _Cell, sides: list[str]) -> None:
    """APA tables have horizontal rules only, which python-docx has no call for."""
    if sides:
        borders = OxmlElement("w:tcBorders")
        borders.extend(OxmlElement(f"w:{side}", {qn("w:val"): "single", qn("w:sz"): "6"}) for side in sides)
        cell._tc.get_or_add_tcPr().append(borders)
