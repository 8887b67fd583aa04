"""SPSS, Stata and SAS files."""

import io
from typing import Any

import pandas as pd
import pyreadstat

from lc_core.base import InputError, Note
from lc_core.survey import limits
from lc_core.survey.options import ReadOptions
from lc_core.survey.table import Column, FileLayout, Numbers, RawTable, text_cells

_READERS: dict[str, tuple[Any, dict[str, bool]]] = {
    "SPSS": (pyreadstat.read_sav, {"user_missing": True}),
    "SPSS portable": (pyreadstat.read_por, {}),
    "Stata": (pyreadstat.read_dta, {"user_missing": True}),
    "SAS": (pyreadstat.read_sas7bdat, {"user_missing": True}),
    "SAS transport": (pyreadstat.read_xport, {}),
}
_TRANSPORT_RECORD_BYTES = 80


def read(content: bytes, format_name: str, options: ReadOptions) -> RawTable:
    reader, settings = _READERS[format_name]
    _, announced = reader(io.BytesIO(content), metadataonly=True)
    limits.check_shape(announced.number_rows or 0, announced.number_columns)
    if format_name == "SAS transport" and len(content) % _TRANSPORT_RECORD_BYTES:
        raise InputError("This SAS transport file is cut off. Download or save it again.")
    # Some formats do not announce their length; one row too many is enough to refuse them.
    most_rows = min(limits.MAX_ROWS, limits.MAX_UNPACKED_BYTES // 8 // max(announced.number_columns, 1)) + 1
    data, meta = reader(io.BytesIO(content), row_limit=0 if announced.number_rows else most_rows, **settings)
    limits.check_shape(*data.shape)

    table = RawTable([_column(name, data[name], meta) for name in data], FileLayout(format_name))
    if tagged := [name for name, tags in meta.missing_user_values.items() if tags]:
        table.notes.append(Note("tagged missing", columns=tagged))
    return table


def _column(name: str, cells: pd.Series, meta: Any) -> Column:
    label = meta.column_names_to_labels.get(name) or ""
    ranges = [(declared["lo"], declared["hi"]) for declared in meta.missing_ranges.get(name, [])]
    if meta.missing_user_values.get(name):
        cells = pd.to_numeric(cells, errors="coerce")
    if not pd.api.types.is_numeric_dtype(cells):
        cells = cells.mask(cells.isin([lowest for lowest, _ in ranges]))
        return Column(name, text_cells(["" if pd.isna(cell) else str(cell) for cell in cells]), label)
    value_labels = meta.variable_value_labels.get(name, {})
    return Column(
        name,
        Numbers(cells.to_numpy(dtype=float)),
        label,
        {float(code): words for code, words in value_labels.items() if not isinstance(code, str)},
        [(lowest, highest) for lowest, highest in ranges if not isinstance(lowest, str)],
    )
