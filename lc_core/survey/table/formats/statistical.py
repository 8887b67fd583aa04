"""SPSS, Stata and SAS files."""

import io
import re
from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import pyreadstat

from lc_core.base import InputError, Note
from lc_core.survey import limits
from lc_core.survey.columns import Column, FileLayout, Numbers, RawTable, text_cells

_READERS: frozendict[str, tuple[Any, dict[str, bool]]] = frozendict(
    {
        "SPSS": (pyreadstat.read_sav, {"user_missing": True}),
        "SPSS portable": (pyreadstat.read_por, {}),
        "Stata": (pyreadstat.read_dta, {"user_missing": True}),
        "SAS": (pyreadstat.read_sas7bdat, {"user_missing": True}),
        "SAS transport": (pyreadstat.read_xport, {}),
    }
)
_TRANSPORT_RECORD_BYTES = 80


def read(content: bytes, format_name: str) -> RawTable:
    try:
        return _read(content, format_name, {}, str)
    except pyreadstat.ReadstatError, UnicodeDecodeError:
        if format_name != "SPSS":
            raise
    # SPSS cuts long text in the middle of a letter, and ReadStat then refuses the file. Latin-1 passes any byte.
    table = _read(
        content, format_name, {"encoding": "ISO-8859-1"}, lambda text: text.encode("latin_1").decode(errors="replace")
    )
    table.notes.append(Note("bad bytes"))
    return table


def _read(content: bytes, format_name: str, decoding: dict[str, str], repaired: Callable[[str], str]) -> RawTable:
    reader, settings = partial(_READERS[format_name][0], **decoding), _READERS[format_name][1]
    _, announced = reader(io.BytesIO(content), metadataonly=True)
    limits.check_shape(announced.number_rows or 0, announced.number_columns)
    notes = (
        _check_transport(content, sum(announced.variable_storage_width.values()))
        if format_name == "SAS transport"
        else []
    )
    # Some formats do not announce their length; one row too many is enough to refuse them.
    most_rows = min(limits.MAX_ROWS, limits.MAX_UNPACKED_BYTES // 8 // max(announced.number_columns, 1)) + 1
    data, meta = reader(io.BytesIO(content), row_limit=0 if announced.number_rows else most_rows, **settings)
    limits.check_shape(*data.shape)

    table = RawTable([_column(name, data[name], meta, repaired) for name in data], FileLayout(format_name), notes)
    if tagged := [name for name, tags in meta.missing_user_values.items() if tags]:
        table.notes.append(Note("tagged missing", columns=tagged))
    return table


def _check_transport(content: bytes, row_bytes: int) -> list[Note]:
    """Rows follow each other without a count, but for version 8, and blanks fill up the last 80 bytes."""
    header = re.search(rb"HEADER RECORD\*{7}OBS(?:V8|  )   HEADER RECORD!{7}(.{32})", content, re.DOTALL)
    if header is None or not row_bytes:
        return []
    rows, rest = divmod(len(content) - header.end(), row_bytes)
    announced = int(count) if (count := header[1][:15].strip()).isdigit() else 0
    if len(content) % _TRANSPORT_RECORD_BYTES or content[len(content) - rest :].strip() or rows < announced:
        raise InputError("This SAS transport file is cut off. Download or save it again.")
    return (
        []
        if announced or content.endswith(b" " * max(rest, min(row_bytes, 8)))
        else [Note("unknown length", rows=rows)]
    )


def _column(name: str, cells: pd.Series, meta: Any, repaired: Callable[[str], str]) -> Column:
    label = repaired(meta.column_names_to_labels.get(name) or "")
    ranges = [(declared["lo"], declared["hi"]) for declared in meta.missing_ranges.get(name, [])]
    if meta.missing_user_values.get(name):
        cells = pd.to_numeric(cells, errors="coerce")
    if not pd.api.types.is_numeric_dtype(cells):
        cells = cells.mask(cells.isin([lowest for lowest, _ in ranges]))
        return Column(
            repaired(name), text_cells(["" if pd.isna(cell) else repaired(str(cell)) for cell in cells]), label
        )
    value_labels = meta.variable_value_labels.get(name, {})
    return Column(
        repaired(name),
        Numbers(cells.to_numpy(dtype=float)),
        label,
        {float(code): repaired(words) for code, words in value_labels.items() if not isinstance(code, str)},
        [(lowest, highest) for lowest, highest in ranges if not isinstance(lowest, str)],
    )
