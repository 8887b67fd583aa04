"""JASP files from version 0.18 on, which keep their data in an SQLite database.

The layouts are those of CommonData/databaseinterface.cpp and column.cpp in JASP's source:

    to 0.96    DataSet_1 has each cell twice: as a number in Column_7_DBL, and as a key into Labels in Column_7_INT
    to 0.98    DataSet_1 has Column_7, which is a key if the column `hasLabels`, and else the value
    0.99       the same, with a row of DataSet_1_Values for each filled cell; a file can hold several data sets
"""

import json
import re
import sqlite3
from contextlib import closing
from typing import Any

import numpy as np
import pandas as pd

from lc_core.base import InputError
from lc_core.survey import limits
from lc_core.survey.columns import Column, FileLayout, OwnFilter, RawTable, choose_sheet
from lc_core.survey.options import ReadOptions
from lc_core.survey.table.formats import jamovi
from lc_core.survey.table.formats.archives import open_zip, unknown_version
from lc_core.survey.table.formats.levels import Level, column_of

Record = dict[str, Any]
_NEWEST = frozendict(jaspArchiveVersion=[6], jaspVersion=[0, 99])
_NO_KEY = frozenset({None, -1, jamovi.MISSING_INTEGER})
_NO_NUMBER = frozenset({"nan", "inf", "neg_inf"})


def read(content: bytes, options: ReadOptions) -> RawTable:
    archive = open_zip(content)
    manifest = json.loads(archive.read("manifest.json")) if "manifest.json" in archive.namelist() else {}
    for key, newest in _NEWEST.items():
        if [*map(int, re.findall(r"\d+", manifest.get(key, "")))][: len(newest)] > newest:
            raise unknown_version("JASP")
    if "internal.sqlite" not in archive.namelist():
        return jamovi.read(archive, "JASP")
    image = bytearray(archive.read("internal.sqlite"))
    # A database marked for write-ahead logging cannot be opened from memory; these bytes hold the mark.
    image[18:20] = b"\x01\x01"
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(image)
        database.set_authorizer(_only_stored_tables)
        try:
            return _read_database(database, options.sheet)
        except (KeyError, sqlite3.OperationalError) as error:  # a table or a field is not where we know it
            raise unknown_version("JASP") from error


def _only_stored_tables(action: int, _a: object, _b: object, _database: object, view: str | None) -> int:
    """A view would be a query written by the file."""
    is_reading = action in {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ}
    return sqlite3.SQLITE_OK if is_reading and view is None else sqlite3.SQLITE_DENY


def _records(database: sqlite3.Connection, query: str) -> list[Record]:
    cursor = database.execute(query)
    names = [description[0] for description in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor]


def _read_database(database: sqlite3.Connection, sheet: str | None) -> RawTable:
    entries = _records(database, "SELECT * FROM Columns ORDER BY colIdx")
    datasets = {
        each.get("title") or f"DataSet {each['id']}": each
        for each in _records(database, "SELECT * FROM DataSets ORDER BY id")
    }
    if not entries:
        raise InputError("This JASP file holds no data. Open your data there, and save it again.")
    sheet = choose_sheet({title: each.get("rowCount") or 0 for title, each in datasets.items()}, sheet)
    dataset, tables = datasets[sheet], {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
    entries = [entry for entry in entries if entry["dataSet"] == dataset["id"]]
    source = f"DataSet_{int(dataset['id'])}"
    if f"{source}_Values" in tables:
        stored = _from_single_cells(database, source, dataset["rowCount"], entries)
    else:
        stored = _from_rows(database, source, len(entries))
    levels: dict[int, list[Record]] = {}
    for level in _records(database, "SELECT * FROM Labels ORDER BY ordering"):
        levels.setdefault(level["columnId"], []).append(level)

    table = RawTable([], FileLayout("JASP", sheet=sheet, sheets=list(datasets)))
    shared = _empty_values(dataset).get("strings") or []
    for entry in entries:
        own = _empty_values(entry)
        empty = (own["strings"] or []) if own.get("custom") else shared
        # Since workspaces came, in 0.99, a column's own list adds to the shared one instead of replacing it.
        empty = [*empty, *shared] if "Workspace" in tables else empty
        table.columns.append(_column(entry, stored, levels.get(entry["id"], []), empty))
    filters = _records(database, "SELECT * FROM Filters") if "Filters" in tables else []
    names = {f"Filter_{each['id']}": each.get("name") for each in filters if each.get("name") != "DEFAULT_FILTER"}
    # Beside the default filter there can be others, which only some analyses use.
    if cutting := [key for key, cells in stored.items() if key.startswith("Filter_") and (cells == 0).any()]:
        name = names.get(cutting[0])
        table.own_filter = OwnFilter(name or "Default", stored[cutting[0]] == 0, not name and len(cutting) == 1)
    return table


def _from_rows(database: sqlite3.Connection, source: str, width: int) -> dict[str, np.ndarray]:
    rows = len(database.execute(f"SELECT rowNumber FROM {source} LIMIT {limits.MAX_ROWS + 1}").fetchall())
    limits.check_shape(rows, width)
    cursor = database.execute(f"SELECT * FROM {source} ORDER BY rowNumber")
    names = [description[0] for description in cursor.description]
    return dict(zip(names, np.array(cursor.fetchall(), object).reshape(rows, len(names)).T, strict=True))


def _from_single_cells(
    database: sqlite3.Connection, source: str, rows: int, entries: list[Record]
) -> dict[str, np.ndarray]:
    limits.check_shape(rows, len(entries))
    filters = sorted({*database.execute(f"SELECT filterId FROM {source}_FilterValues")})
    limits.check_shape(rows, len(filters))
    wanted = {f"Column_{each['id']}": ("Values WHERE columnId", each["id"]) for each in entries}
    wanted |= {f"Filter_{number}": ("FilterValues WHERE filterId", number) for (number,) in filters}
    stored = {name: np.full(rows, None) for name in wanted}
    for name, (where, number) in wanted.items():
        query = f"SELECT rowNumber - 1, value FROM {source}_{where} = ? AND rowNumber BETWEEN 1 AND ?"
        found = np.array(database.execute(query, (number, rows)).fetchall(), object).reshape(-1, 2)
        stored[name][found[:, 0].astype(int)] = found[:, 1]
    return stored


def _empty_values(record: Record) -> Record:
    return json.loads(record.get("emptyValuesJson") or "null") or {}


def _column(entry: Record, stored: dict[str, np.ndarray], labels: list[Record], empty: list[str]) -> Column:
    base, keys = f"Column_{entry['id']}", pd.Index([each["value"] for each in labels]).drop_duplicates()
    if base not in stored:
        places, bare = keys.get_indexer(stored[f"{base}_INT"]), stored[f"{base}_DBL"]
        pairs = pd.DataFrame({"place": places, "number": pd.to_numeric(bare, errors="coerce")}).drop_duplicates()
        # Some versions left stale keys behind. JASP knows them by one key beside several numbers, and drops them.
        if pairs["place"][pairs["place"] >= 0].duplicated().any():
            labels, places = [], np.full(len(bare), -1)
    elif entry["hasLabels"]:
        places, bare = keys.get_indexer(stored[base]), np.full(len(stored[base]), None)
        if not set(stored[base][places < 0]) <= _NO_KEY:
            raise unknown_version("JASP")
    else:
        labels, places, bare = [], np.full(len(stored[base]), -1), stored[base]

    by_key = {each["value"]: (json.loads(each["originalValueJson"] or "null"), each["label"] or "") for each in labels}
    found = [(text if value is None else value, text) for value, text in by_key.values()]
    own_places, values = pd.factorize(bare[places < 0])
    places[places < 0] = np.where(own_places < 0, -1, own_places + len(found))
    found += [("" if value in _NO_NUMBER else value, "") for value in values]
    missing = {*empty, *pd.to_numeric(pd.Series(empty), errors="coerce").dropna()}
    levels = [Level(value, text, value in missing or text in missing) for value, text in found]
    name, title = entry["name"], entry.get("title") or ""
    label = entry.get("description") or ("" if title == name else title)
    # Values without a label have no place in the order.
    is_ordered = entry["columnType"] == "ordinal" and not set(values) - _NO_NUMBER
    return column_of(name, label, levels, places, is_ordered=is_ordered)
