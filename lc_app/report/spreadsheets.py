"""CSV and xlsx downloads in which text stays text."""

import io
import re
from collections.abc import Iterable

import pandas as pd

from lc_app.report.tables import Table
from lc_app.text import printable
from lc_core import Analysis

_FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r]")


def differences_table(analysis: Analysis) -> Table:
    return Table("Bootstrap differences", pd.DataFrame({"difference": analysis.lc.differences}))


def scores_table(analysis: Analysis) -> Table:
    scores = pd.DataFrame(analysis.measurement.scores.T, columns=[f"{name} score" for name in analysis.names])
    scores.insert(0, "row", analysis.items.rows + 1)
    return Table("Scores", scores)


def to_csv(frame: pd.DataFrame) -> bytes:
    """An apostrophe keeps a spreadsheet from running text as a formula; the BOM tells Excel that it is UTF-8."""

    def inert(value: object) -> object:
        return f"'{value}" if isinstance(value, str) and _FORMULA_START.match(value) else value

    safe = frame.apply(lambda column: column if column.dtype.kind in "iufb" else column.map(inert))
    text = safe.rename(columns=inert).to_csv(index=False)
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def stacked(tables: Iterable[Table]) -> pd.DataFrame:
    """Many tables as one long one, for a single CSV file."""
    cells = [
        (table.title, row + 1, column, value)
        for table in tables
        for row, values in enumerate(table.numbers.itertuples(index=False))
        for column, value in zip(table.numbers.columns, values, strict=True)
    ]
    return pd.DataFrame(cells, columns=["table", "row", "column", "value"])


def to_xlsx(tables: Iterable[Table]) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:  # otherwise it uses temporary files
        bold = book.add_format({"bold": True})
        for position, table in enumerate(tables, 1):
            sheet = book.add_worksheet(re.sub(r"[^\w -]", "", f"{position} {table.title}")[:31])
            for column, (name, values) in enumerate(table.numbers.items()):
                sheet.write_string(0, column, printable(name), bold)
                for row, value in enumerate(values.tolist(), 1):
                    if isinstance(value, str):
                        sheet.write_string(row, column, printable(value))
                    elif pd.notna(value):
                        sheet.write_number(row, column, value)
            sheet.set_column(0, table.numbers.shape[1] - 1, 18)
            if table.note:
                sheet.write_string(len(table.numbers) + 2, 0, printable(table.note))
    return content.getvalue()
