"""Small survey files, built in memory."""

import csv
import io
import json
import sqlite3
import struct
import tempfile
import zipfile
from contextlib import closing
from itertools import zip_longest
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import xlwt

from lc_core.survey import ReadOptions, read_survey

MISSING_INTEGER = -(2**31)


def csv_bytes(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def read_columns(columns, options=None):
    """Read a CSV file that has these columns, the shorter ones ending in blanks."""
    rows = zip_longest(*columns.values(), fillvalue="")
    numbered = [[f"R_{number}", *row] for number, row in enumerate(rows)]
    return read_survey(csv_bytes([["ResponseId", *columns], *numbered]), options=options or ReadOptions())


def values(survey, name):
    return [None if pd.isna(cell) else cell for cell in survey.data[name]]


def notes(survey):
    return " ".join(survey.notes)


def workbook(sheets, kind="xlsx"):
    file = io.BytesIO()
    sheets = {name: list(zip(*zip_longest(*rows), strict=True)) for name, rows in sheets.items()}
    if kind == "xls":
        book = xlwt.Workbook()
        for name, rows in sheets.items():
            sheet = book.add_sheet(name)
            for (row, column), cell in np.ndenumerate(pd.DataFrame(rows, dtype=object).to_numpy()):
                if cell is not None:
                    sheet.write(row, column, cell)
        book.save(file)
    else:
        with pd.ExcelWriter(file, engine={"xlsx": "openpyxl", "ods": "odf"}[kind]) as writer:
            for name, rows in sheets.items():
                pd.DataFrame(rows, dtype=object).to_excel(writer, sheet_name=name, header=False, index=False)
    return file.getvalue()


def written(write):
    """The bytes from a writer that insists on a path."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "data"
        write(path)
        return path.read_bytes()


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def with_member(content, name, change):
    archive = zipfile.ZipFile(io.BytesIO(content))
    members = {member: archive.read(member) for member in archive.namelist()}
    return zipped(members | {name: change(members[name])})


def column_archive(fields, cells, levels=None, more=None, rows=None, **dataset):
    """The layout of jamovi and of older JASP versions."""
    data = b"".join(
        struct.pack(f"<{len(column)}{'d' if isinstance(column[0], float) else 'i'}", *column) for column in cells
    )
    metadata = {"dataSet": {"rowCount": rows or len(cells[0]), "fields": fields, **dataset}}
    members = {"metadata.json": json.dumps(metadata), "xdata.json": json.dumps(levels or {}), "data.bin": data}
    return zipped(members | (more or {}))


def jasp_archive(script, version="0.97.1", archive="6"):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(script)
        manifest = json.dumps({"jaspVersion": version, "jaspArchiveVersion": archive})
        return zipped({"manifest.json": manifest, "analyses.json": "{}", "internal.sqlite": database.serialize()})


def sav(frame, weight_place=0, **settings):
    """pyreadstat writes no weight, so its place among the variable records is put into the header."""
    content = written(lambda path: pyreadstat.write_sav(frame, path, **settings))
    return content[:76] + struct.pack("<i", weight_place) + content[80:]
