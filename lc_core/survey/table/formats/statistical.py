"""SPSS, Stata and SAS files."""

import io
import re
import struct
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyreadstat

from lc_core.base import InputError, Note
from lc_core.survey import limits
from lc_core.survey.columns import Column, FileLayout, Numbers, OwnFilter, RawTable
from lc_core.survey.table.formats.levels import column_of_codes, date_cells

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
_DAY, _FROM_1582, _FROM_1960 = 86_400, -12_219_379_200, -315_619_200
# Each program's formats for a moment, with their unit and origin in seconds. Durations stay the numbers that they are.
_DATES = (
    ("SPSS", r"[AEJS]?DATE|YMDHMS|QYR|MOYR|WKYR", 1, _FROM_1582),
    ("Stata", r"%-?t?d", _DAY, _FROM_1960),
    ("Stata", r"%-?t[cC](?![hH])", 0.001, _FROM_1960),
    ("SAS", r"DATETIME|DTDATE|DATEAMPM|MDYAMPM|\w+8601D[TN]", 1, _FROM_1960),
    ("SAS", r"DATE|WEEKDAT|MMDDYY|DDMMYY|YYMMDD|\w+8601DA", _DAY, _FROM_1960),
)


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
    # pyreadstat's own dates fail on one odd value, and lose the days of a duration.
    data, meta = reader(
        io.BytesIO(content),
        row_limit=0 if announced.number_rows else most_rows,
        disable_datetime_conversion=True,
        **settings,
    )
    limits.check_shape(*data.shape)

    columns = [_column(name, data[name], meta, format_name, repaired) for name in data]
    table = RawTable(columns, FileLayout(format_name), notes)
    # Select Cases leaves this column behind, but the file does not record whether the filter is still on.
    if (name := next((name for name in data if name.lower() == "filter_$"), None)) is not None:
        table.own_filter = OwnFilter(name, pd.to_numeric(data[name], errors="coerce").fillna(0).to_numpy() == 0)
    if format_name.startswith("SPSS"):
        numeric = [repaired(name) for name, kind in meta.readstat_variable_types.items() if kind != "string"]
        table.weight = _weight(content, numeric) if format_name == "SPSS" else _portable_weight(content)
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


def _weight(content: bytes, numeric: list[str]) -> str | None:
    """The header names it by its place among the variable records, of which text takes several."""
    order = "<" if content[64] else ">"
    (place,), at, count = struct.unpack_from(f"{order}i", content, 76), 176, 0
    for _ in range(place):
        width, has_label, missing = struct.unpack_from(f"{order}3i", content, at + 4)
        label_bytes = 4 + (struct.unpack_from(f"{order}i", content, at + 32)[0] + 3) // 4 * 4 if has_label else 0
        at += 32 + label_bytes + 8 * abs(missing)
        count += width == 0
    return numeric[count - 1] if count else None


def _portable_weight(content: bytes) -> str | None:
    """Record 6, after the number of variables and the precision. Numbers have base 30."""
    found = re.search(rb"4\w{1,3}/5\w/(?:6(\w)/(.*))?", re.sub(rb"[\r\n]", b"", content[:2000]))
    return found[2][: int(found[1], 30)].decode(errors="replace") if found and found[1] else None


def _column(name: str, cells: pd.Series, meta: Any, format_name: str, repaired: Callable[[str], str]) -> Column:
    label = repaired(meta.column_names_to_labels.get(name) or "")
    ranges = [(declared["lo"], declared["hi"]) for declared in meta.missing_ranges.get(name, [])]
    labels = {code: repaired(words) for code, words in meta.variable_value_labels.get(name, {}).items()}
    if meta.readstat_variable_types[name] == "string":
        labels = {repaired(str(code)): words for code, words in labels.items()}
        missing = [repaired(code) for code, _ in ranges]
        return column_of_codes(repaired(name), label, cells.fillna("").map(repaired), labels, missing)
    values = pd.to_numeric(cells, errors="coerce").to_numpy(dtype=float)  # .a to .z come as letters
    for program, pattern, unit, origin in _DATES:
        if format_name.startswith(program) and re.match(pattern, meta.original_variable_types.get(name) or ""):
            is_missing = np.any([(values >= lowest) & (values <= highest) for lowest, highest in ranges], axis=0)
            return Column(repaired(name), date_cells(np.where(is_missing, np.nan, values * unit + origin)), label)
    value_labels = {float(code): words for code, words in labels.items() if not isinstance(code, str)}
    return Column(repaired(name), Numbers(values), label, value_labels, ranges)
