"""jamovi files, and older JASP files, whose layout jamovi took over.

metadata.json lists the columns, data.bin holds them one after another as little-endian doubles or 32-bit
integers, xdata.json has the levels, and strings.bin has the text of ID columns.
"""

import json
import re
import zipfile
from typing import Any

import numpy as np

from lc_core.base import InputError, Note
from lc_core.survey import limits
from lc_core.survey.columns import Column, FileLayout, Numbers, RawTable, text_cells
from lc_core.survey.words.numerals import as_number

_MISSING_INTEGER = -(2**31)
_MISSING_RULE = re.compile(r"""\s*(==|<=|>=|<|>)\s*["']?(.*?)["']?\s*""")


def read(archive: zipfile.ZipFile, format_name: str) -> RawTable:
    members = archive.namelist()
    if "data.bin" not in members:
        raise InputError(f"This {format_name} file holds no data. Open your data there, and save it again.")
    dataset = json.loads(archive.read("metadata.json"))["dataSet"]
    rows, fields = dataset["rowCount"], dataset["fields"]
    limits.check_shape(rows, len(fields))
    levels = json.loads(archive.read("xdata.json")) if "xdata.json" in members else {}
    strings = archive.read("strings.bin") if "strings.bin" in members else None

    table = RawTable([], FileLayout(format_name))
    with archive.open("data.bin") as data:
        for field in fields:
            is_decimal = field.get("dataType", field["measureType"]) in {"Decimal", "Continuous"}
            kind = np.dtype("<f8" if is_decimal else "<i4")
            stored = np.frombuffer(data.read(rows * kind.itemsize), kind, count=rows)
            known = ((levels or {}).get(field["name"]) or field).get("labels") or []
            table.columns.append(_column(field, stored, known, strings))
    if any(field.get("columnType") == "Filter" for field in fields):
        table.notes.append(Note("own filter", format=format_name))
    return table


def _column(field: dict[str, Any], stored: np.ndarray, levels: list[Any], strings: bytes | None) -> Column:
    name, label = field["name"], field.get("description") or ""
    rules = [match.groups() for rule in field.get("missingValues") or [] if (match := _MISSING_RULE.fullmatch(rule))]
    declared = [_span(relation, code) for relation, text in rules if (code := as_number(text)) is not None]
    words = {level[0]: str(level[1]) for level in levels}
    if field.get("dataType") != "Text" and field["measureType"] != "NominalText":
        values = np.where(stored == _MISSING_INTEGER, np.nan, stored)
        value_labels = {float(code): text for code, text in words.items() if as_number(text) != code}
        return Column(name, Numbers(values), label, value_labels, declared)
    if field["measureType"] == "ID":
        starts = set(stored.tolist()) - {_MISSING_INTEGER}
        words = {at: strings[at : strings.index(0, at)].decode() if strings else str(at) for at in starts}
    missing = {text for relation, text in rules if relation == "==" and as_number(text) is None}
    words = {code: text for code, text in words.items() if text not in missing}
    cells = text_cells([words.get(code, "") for code in stored.tolist()])
    order = list(words.values()) if field["measureType"] == "Ordinal" else []
    return Column(name, cells, label, declared_missing=declared, declared_order=order)


def _span(relation: str, code: float) -> tuple[float, float]:
    below, above = float(np.nextafter(code, -np.inf)), float(np.nextafter(code, np.inf))
    spans = {"<": (-np.inf, below), "<=": (-np.inf, code), ">": (above, np.inf), ">=": (code, np.inf)}
    return spans.get(relation, (code, code))
