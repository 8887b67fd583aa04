"""CSV and xlsx downloads in which text stays text."""

import io
import re
from collections.abc import Iterable

import pandas as pd

from lc_app.report.table import Table
from lc_app.text.plain import printable
from lc_core import Analysis

_FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r]")
_LONGEST_SHEET_NAME = 31
_WIDEST_COLUMN = 250  # pixels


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
    content = io.BytesIO()
    # Without in_memory, XlsxWriter uses temporary files.
    with pd.ExcelWriter(content, engine="xlsxwriter", engine_kwargs={"options": {"in_memory": True}}) as writer:
        for position, table in enumerate(tables, 1):
            sheet = writer.book.add_worksheet(re.sub(r"[^\w -]", "", f"{position} {table.title}")[:_LONGEST_SHEET_NAME])
            # No option keeps "{=…}" from becoming a formula.
            sheet.add_write_handler(
                str, lambda own, row, column, text, *_: own.write_string(row, column, printable(text))
            )
            table.numbers.to_excel(writer, sheet_name=sheet.name, index=False)
            sheet.write(len(table.numbers) + 2, 0, table.note)
            sheet.autofit(_WIDEST_COLUMN)
    return content.getvalue()
