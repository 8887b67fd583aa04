"""JASP files, whose newer versions keep their data in an SQLite database."""

import json
import sqlite3
from contextlib import closing
from typing import Any

import numpy as np

from lc_core.base import InputError, Note
from lc_core.survey import limits
from lc_core.survey.columns import Column, FileLayout, Numbers, RawTable, text_cells
from lc_core.survey.table.formats import jamovi
from lc_core.survey.table.formats.archives import open_zip
from lc_core.survey.words.numerals import as_number, is_blank

Record = dict[str, Any]
Value = float | str


def read(content: bytes) -> RawTable:
    archive = open_zip(content)
    if "internal.sqlite" not in archive.namelist():
        return jamovi.read(archive, "JASP")
    image = bytearray(archive.read("internal.sqlite"))
    # A database marked for write-ahead logging cannot be opened from memory; these bytes hold the mark.
    image[18:20] = b"\x01\x01"
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(image)
        database.set_authorizer(_only_stored_tables)
        return _read_database(database)


def _only_stored_tables(action: int, _a: object, _b: object, _database: object, view: str | None) -> int:
    """A view would be a query written by the file."""
    is_reading = action in {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ}
    return sqlite3.SQLITE_OK if is_reading and view is None else sqlite3.SQLITE_DENY


def _records(database: sqlite3.Connection, query: str) -> list[Record]:
    cursor = database.execute(query)
    names = [description[0] for description in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor]


def _read_database(database: sqlite3.Connection) -> RawTable:
    dataset = _records(database, "SELECT * FROM DataSets ORDER BY id LIMIT 1")[0]
    number = int(dataset["id"])
    entries = _records(database, f"SELECT * FROM Columns WHERE dataSet = {number} ORDER BY colIdx")
    source = f"FROM DataSet_{number} ORDER BY rowNumber"
    rows = len(database.execute(f"SELECT rowNumber {source} LIMIT {limits.MAX_ROWS + 1}").fetchall())
    limits.check_shape(rows, len(entries))
    cursor = database.execute(f"SELECT * {source}")
    names = [description[0] for description in cursor.description]
    stored = dict(zip(names, list(zip(*cursor, strict=True)) or [()] * len(names), strict=True))
    levels: dict[int, list[Record]] = {}
    for level in _records(database, "SELECT * FROM Labels ORDER BY ordering"):
        levels.setdefault(level["columnId"], []).append(level)

    shared = _empty_values(dataset, is_column=False)
    columns = [
        _column(entry, stored, levels.get(entry["id"], []), shared | _empty_values(entry, is_column=True))
        for entry in entries
    ]
    is_filtered = any(0 in cells for name, cells in stored.items() if name.startswith("Filter_"))
    return RawTable(columns, FileLayout("JASP"), [Note("own filter", format="JASP")] if is_filtered else [])


def _empty_values(record: Record, *, is_column: bool) -> set[str]:
    saved = json.loads(record.get("emptyValuesJson") or "null")
    if not isinstance(saved, dict) or (is_column and not saved.get("custom")):
        return set()
    return set(saved.get("strings") or [])


def _column(entry: Record, stored: dict[str, tuple[Any, ...]], levels: list[Record], empty: set[str]) -> Column:
    values = {level["value"]: _level_value(level) for level in levels}
    cells = _cells(entry, stored, values)
    cells = [None if isinstance(cell, str) and cell in empty else cell for cell in cells]

    name, title = entry["name"], entry.get("title") or ""
    label = entry.get("description") or ("" if title == name else title)
    declared = [(code, code) for text in empty if (code := as_number(text)) is not None]
    if any(isinstance(cell, str) for cell in cells):
        order = [str(value) for value in values.values()] if entry["columnType"] == "ordinal" else []
        text = text_cells(["" if cell is None else str(cell) for cell in cells])
        return Column(name, text, label, declared_missing=declared, declared_order=order)
    value_labels = {
        float(value): level["label"]
        for level in levels
        if not isinstance(value := values[level["value"]], str)
        and level["label"]
        and as_number(level["label"]) != value
    }
    return Column(name, Numbers(np.array(cells, dtype=float)), label, value_labels, declared)


def _level_value(level: Record) -> Value:
    value = json.loads(level["originalValueJson"] or "null")
    return level["label"] or "" if value is None else value


def _cells(entry: Record, stored: dict[str, tuple[Any, ...]], values: dict[int, Value]) -> list[Value | None]:
    """Versions store a cell either as its value, or twice: as a number and as the key of its level."""
    name = f"Column_{entry['id']}"
    if name in stored:
        # "nan" and "inf" are stored as text.
        return [None if isinstance(cell, str) and is_blank(cell) else cell for cell in stored[name]]
    if f"{name}_INT" not in stored:
        raise InputError("This version of JASP stores its data in an unknown way. Export them from JASP as CSV.")
    numbers = [None if isinstance(cell, str) else cell for cell in stored[f"{name}_DBL"]]
    return [
        number if number is not None and entry["columnType"] == "scale" else values.get(key, number)
        for key, number in zip(stored[f"{name}_INT"], numbers, strict=True)
    ]
