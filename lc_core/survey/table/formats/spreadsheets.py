"""Excel and OpenDocument workbooks."""

import io
from functools import lru_cache

import python_calamine as calamine

from lc_core.base import InputError
from lc_core.survey import limits
from lc_core.survey.columns import FileLayout, RawTable, choose_sheet, text_cells
from lc_core.survey.options import ReadOptions
from lc_core.survey.table.formats.archives import PASSWORD_ADVICE
from lc_core.survey.table.formats.sheet_extent import check_extent
from lc_core.survey.table.formats.sheet_marks import find_marks
from lc_core.survey.table.grid import grid_table


def read(content: bytes, format_name: str, options: ReadOptions) -> RawTable:
    check_extent(content)
    try:
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
    except calamine.PasswordError as error:
        raise InputError(PASSWORD_ADVICE) from error
    listed = [entry for entry in workbook.sheets_metadata if entry.typ == calamine.SheetTypeEnum.WorkSheet]
    sheets = {
        entry.name: workbook.get_sheet_by_name(entry.name, load_merged_cells=format_name == "Excel") for entry in listed
    }
    sizes = {name: sheet.height * sheet.width for name, sheet in sheets.items() if sheet.height}
    if not sizes:
        raise InputError("Every sheet in the workbook is empty. Check that this is the right file.")
    visible = {entry.name for entry in listed if entry.visible == calamine.SheetVisibleEnum.Visible}
    offered = {name: size for name, size in sizes.items() if options.sheet or name in visible}
    name = choose_sheet(offered or sizes, options.sheet)
    limits.check_shape(sheets[name].total_height - limits.MAX_HEADER_LINES, sheets[name].width)
    rows = sheets[name].to_python(skip_empty_area=False)
    text = lru_cache(4096, typed=True)(_text)  # answers repeat
    grid = [text_cells(list(map(text, cells))) for cells in zip(*rows, strict=True)]
    marks = find_marks(content, format_name, name)
    if format_name == "Excel":
        merged = sheets[name].merged_cell_ranges
        marks.merges = [(column, range(top, bottom + 1)) for (top, column), (bottom, _) in merged if bottom > top]
    return grid_table(grid, FileLayout(format_name, sheet=name, sheets=list(sizes)), options, marks)


def _text(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell)
    text = repr(cell).removesuffix(".0")
    # A true 1.234 must not pass for a thousand, as the text 1.234 does among decimal commas.
    return f"{text}0" if text[-4:-3] == "." and "e" not in text else text
