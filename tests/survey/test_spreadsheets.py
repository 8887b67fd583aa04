import io

import openpyxl
import pytest
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import CoveredTableCell, Table, TableCell, TableRow
from odf.text import P

from lc_core.survey import ReadOptions, read_survey
from tests.survey import files
from tests.survey.files import notes, values

ROWS = [["Study 1"], [], ["arm", "a", "b"], ["x", 1, 2], [None, 2, 3], [None, 3, 4], ["y", 4, 5], [None, 5, 1]]


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def excel(rows=ROWS):
    book = openpyxl.Workbook()
    book.active.title = "About"
    book.active["A1"] = "note"
    book.active.row_dimensions[4].hidden = True
    sheet = book.create_sheet("Data")
    for row in rows:
        sheet.append(row)
    return book, sheet


def marked(kind):
    """x is merged over its three rows, and the row in which a is 2 is hidden."""
    if kind == "xlsx":
        book, sheet = excel()
        sheet.merge_cells("A1:C1")
        sheet.merge_cells("A4:A6")
        sheet.row_dimensions[5].hidden = True
    elif kind == "xls":
        sheet = (book := xlwt.Workbook()).add_sheet("Data")
        for at, row in enumerate(ROWS):
            for column, cell in enumerate(row):
                if cell is not None:
                    sheet.write_merge(at, at + 2 * (cell == "x"), column, column, cell)
        sheet.row(4).hidden = True
    else:
        (book := OpenDocumentSpreadsheet()).spreadsheet.addElement(sheet := Table(name="Data"))
        for at, row in enumerate(ROWS):
            sheet.addElement(line := TableRow(visibility="filter" if at == 4 else "visible"))
            for cell in row or [None]:
                if cell is None:
                    line.addElement(CoveredTableCell() if at in (4, 5) else TableCell())
                else:
                    line.addElement(own := TableCell(valuetype="string", numberrowsspanned=3 if cell == "x" else 1))
                    own.addElement(P(text=str(cell)))
    return saved(book)


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_merged_cells_and_hidden_rows(kind):
    survey = read_survey(marked(kind))
    assert values(survey, "arm") == ["x", "x", "x", "y", None]
    assert "1 row hidden in the sheet" in survey.open_questions(["a"])[0]
    survey = read_survey(marked(kind), options=ReadOptions(own_filter=True))
    assert (values(survey, "a"), survey.open_questions(["a"])) == ([1, 3, 4, 5], [])


def test_hidden_and_merged_rows_above_the_answers_mean_nothing():
    book, sheet = excel([["id", "Mood"], [None, "I am calm"], [1, 2], [2, 4], [3, 3]])
    sheet.merge_cells("A1:A2")
    sheet.row_dimensions[1].hidden = sheet.row_dimensions[40].hidden = True
    survey = read_survey(saved(book), options=ReadOptions(header_rows=2))
    assert (values(survey, "id"), survey.open_questions(["id"])) == ([1, 2, 3], [])


def test_a_hidden_sheet_is_used_only_if_chosen():
    book, _ = excel()
    hidden = book.create_sheet("Old")
    hidden.sheet_state = "hidden"
    for row in [["c", "d"], *[[1, 2]] * 50]:
        hidden.append(row)
    assert read_survey(saved(book)).layout.sheet == "Data"
    assert list(read_survey(saved(book), options=ReadOptions(sheet="Old")).data) == ["c", "d"]


def test_formulas_without_results_are_named():
    content = saved(
        excel([["a", "b", "c"], [1, "=6-A2", 3], [2, "=6-A3", 1], [4, 2, 2], ["Total", None, "=SUM(C2:C4)"]])[0]
    )
    assert "Formulas in b have no stored results" in notes(read_survey(content))

    def work_out(xml):
        return (
            xml.replace(b'"B2">', b'"B2" t="str">')
            .replace(b"6-A3</f><v />", b"6-A3</f><v></v>")
            .replace(b"6-A3</f><v>", b"6-A3</f><v>4")
        )

    survey = read_survey(files.with_member(content, "xl/worksheets/sheet2.xml", work_out))
    assert (values(survey, "b"), "Formulas" in notes(survey)) == ([None, 4, 2], False)
