"""The manuscript with its tables, figures and supplement, as a Word file in APA 7 style."""

import html
import io

from docx import Document
from docx.document import Document as WordFile
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Pt, RGBColor
from docx.text.paragraph import Paragraph

from lc_app.report.document import document_of
from lc_app.report.drawing import WIDTH_INCHES, png
from lc_app.report.manuscript.figures import ManuscriptFigure
from lc_app.report.manuscript.prose import Citing, joined, series, with_italics
from lc_app.report.table import Table
from lc_app.report.word_tables import add_table
from lc_app.runs.map import MapRun
from lc_app.runs.pair import Run
from lc_app.text.plain import printable

_INDENT = Inches(0.5)


def word_report(run: Run | MapRun) -> bytes:
    document, report = _blank(), document_of(run)
    tables: list[Table] = []
    figures: list[ManuscriptFigure] = []

    def cited(text: str) -> str:
        """Tables and figures are numbered as they are first spoken of."""
        mentions: list[str] = []
        for subject, each in text.exhibits.items() if isinstance(text, Citing) else ():
            kind, own = ("Table", tables) if isinstance(each, Table) else ("Figure", figures)
            own.append(each)  # type: ignore[arg-type]
            mentions.append(f"{kind} {len(own)} {'' if mentions else 'shows '}{subject}")
        return joined(text, mentions and f"{series(mentions)}.")

    paragraphs = {heading: list(map(cited, texts)) for heading, texts in report.paragraphs.items()}
    rest = [each for each in (*report.tables(), report.settings) if each.title not in {own.title for own in tables}]
    span = "Table S1" if len(rest) == 1 else f"Tables S1 to S{len(rest)}"
    paragraphs["Results"].append(joined(report.robustness(), f"The Supplement ({span}) gives the remaining details."))
    for heading, texts in paragraphs.items():
        document.add_heading(heading)
        for text in texts:
            _paragraph(document, with_italics(text)).paragraph_format.first_line_indent = _INDENT
    _new_page(document, "References")
    for authors, title, after in report.references:
        layout = _paragraph(document, [(authors, False), (title, True), (after, False)]).paragraph_format
        layout.left_indent, layout.first_line_indent = _INDENT, -_INDENT
    for number, table in enumerate(tables, 1):
        _table(document, f"Table {number}", table, starts_page=True)
    for number, figure in enumerate(figures, 1):
        _figure(document, f"Figure {number}", figure)
    _new_page(document, "Appendix")
    _table(document, "Table A1", report.appendix)
    _new_page(document, "Supplement")
    for number, table in enumerate(rest, 1):
        _table(document, f"Table S{number}", table)
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def _blank() -> WordFile:
    document = Document()
    document.core_properties.author, document.core_properties.comments = "", ""
    section = document.sections[0]
    section.left_margin = section.right_margin = Inches(1)
    for name in ("Normal", "Heading 1", "Caption"):
        style = document.styles[name]
        style.element.get_or_add_rPr()._remove_rFonts()  # the theme's typeface would override ours
        style.font.name, style.font.size, style.font.color.rgb = "Times New Roman", Pt(12), RGBColor(0, 0, 0)
        layout = style.paragraph_format
        layout.line_spacing, layout.space_before, layout.space_after = 2, Pt(0), Pt(0)
        layout.keep_with_next = name != "Normal"
    document.styles["Heading 1"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    header, page = section.header.paragraphs[0], OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"})
    header.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    page.append(header.add_run("1")._r)
    header._p.append(page)
    return document


def _paragraph(document: WordFile, pieces: list[tuple[str, bool]]) -> Paragraph:
    paragraph = document.add_paragraph()
    for text, is_italic in pieces:
        paragraph.add_run(printable(text)).font.italic = is_italic or None
    return paragraph


def _new_page(document: WordFile, heading: str) -> None:
    document.add_heading(heading).paragraph_format.page_break_before = True


def _caption(document: WordFile, label: str, title: str, starts_page: bool) -> None:
    layout = document.add_paragraph(label, "Caption").paragraph_format
    layout.page_break_before, layout.space_before = starts_page, Pt(0 if starts_page else 18)
    _paragraph(document, [(title, True)]).paragraph_format.keep_with_next = True


def _note(document: WordFile, text: str) -> None:
    if text:
        layout = _paragraph(document, [("Note. ", True), *with_italics(text)]).paragraph_format
        layout.space_before, layout.line_spacing = Pt(6), 1


def _figure(document: WordFile, label: str, content: ManuscriptFigure) -> None:
    _caption(document, label, content.title, starts_page=True)
    figure = content.build()
    picture = document.add_picture(io.BytesIO(png(figure)), Inches(WIDTH_INCHES))
    picture._inline.docPr.set("descr", printable(content.title))
    key = "".join(
        f"{letter} = {html.unescape(name)}. "
        for letter, name in (figure.layout.meta["key"] if figure.layout.meta else {}).items()
    )
    _note(document, key + content.note)


def _table(document: WordFile, label: str, table: Table, starts_page: bool = False) -> None:
    _caption(document, label, table.title, starts_page)
    add_table(document, table)
    _note(document, table.note)
