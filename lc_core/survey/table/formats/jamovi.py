"""jamovi files, and JASP files before 0.18, whose layout jamovi took over.

metadata.json lists the columns, data.bin holds them one after another as little-endian doubles or 32-bit
integers, xdata.json has the levels, and strings.bin has the text of ID columns.
"""

import json
import operator
import re
import zipfile
from typing import Any

import numpy as np
import pandas as pd

from lc_core.base import InputError, number_text
from lc_core.survey import limits
from lc_core.survey.columns import Column, FileLayout, Numbers, OwnFilter, RawTable
from lc_core.survey.table.formats.archives import unknown_version
from lc_core.survey.table.formats.levels import Level, column_of
from lc_core.survey.words.numerals import as_number

MISSING_INTEGER = -(2**31)
_NEWEST_ARCHIVE = 12
_RELATIONS = frozendict(
    {"==": operator.eq, "!=": operator.ne, "<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
)
_MISSING_RULE = re.compile(rf"""\s*({"|".join(_RELATIONS)})\s*(["']?)(.*?)\2\s*""")
Rule = tuple[str, float | str]


def read(archive: zipfile.ZipFile, format_name: str) -> RawTable:
    members = archive.namelist()
    manifest = b"".join(archive.read(name) for name in ("meta", "META-INF/MANIFEST.MF") if name in members)
    if any(int(found) > _NEWEST_ARCHIVE for found in re.findall(rb"jamovi-Archive-Version: ?(\d+)", manifest)):
        raise unknown_version(format_name)
    if "data.bin" not in members:
        raise InputError(f"This {format_name} file holds no data. Open your data there, and save it again.")
    dataset = json.loads(archive.read("metadata.json"))["dataSet"]
    rows, fields = dataset["rowCount"], dataset["fields"]
    limits.check_shape(rows, len(fields))
    levels = json.loads(archive.read("xdata.json")) if "xdata.json" in members else {}
    strings = archive.read("strings.bin") if "strings.bin" in members else None

    table = RawTable([], FileLayout(format_name), weight=dataset.get("weights"))
    passes = {"Default": np.array(dataset["filterVector"], bool)} if dataset.get("filterVector") else {}  # JASP's
    with archive.open("data.bin") as data:
        for field in fields:
            is_decimal = field.get("dataType", field["measureType"]) in {"Decimal", "Continuous"}
            kind = np.dtype("<f8" if is_decimal else "<i4")
            stored = np.frombuffer(data.read(rows * kind.itemsize), kind, count=rows)
            known = ((levels or {}).get(field["name"]) or field).get("labels") or []
            table.columns.append(_column(field, stored, known, strings))
            if field.get("columnType") == "Filter" and field.get("active", True):
                passes[field["name"]] = stored == 1
    if passes:
        table.own_filter = OwnFilter(", ".join(passes), ~np.all(list(passes.values()), axis=0), is_active=True)
    return table


def _column(field: dict[str, Any], stored: np.ndarray, known: list[Any], strings: bytes | None) -> Column:
    name, label = field["name"], field.get("description") or ""
    rules = [_rule(text) for text in field.get("missingValues") or []]
    is_text = field.get("dataType") == "Text" or field["measureType"] == "NominalText"
    values = np.where(stored == MISSING_INTEGER, np.nan, stored)
    if not (is_text or known or rules):
        return Column(name, Numbers(values), label)
    # Each key with its label and with what was imported, for which JASP has a flag instead.
    texts = {
        key: (str(text), rest[0] if rest and isinstance(rest[0], str) else str(text)) for key, text, *rest in known
    }
    for key in np.unique(values[~np.isnan(values)]).tolist():
        if is_text and field["measureType"] == "ID":
            text = strings[int(key) : strings.index(0, int(key))].decode(errors="replace") if strings else str(int(key))
            texts[key] = text, text
        elif not is_text:
            texts.setdefault(key, ("", ""))
    levels = [
        Level(text, "", _is_missing(rules, as_number(imported) if rules else None, text, imported))
        if is_text
        else Level(key, text, _is_missing(rules, key, text or number_text(key), imported))
        for key, (text, imported) in texts.items()
    ]
    places = pd.Index(list(texts), dtype=float).get_indexer(values)
    is_ordered = field["measureType"] == "Ordinal" and len(known) == len(levels)
    return column_of(name, label, levels, places, is_ordered=is_ordered)


def _rule(text: str) -> Rule:
    if not (match := _MISSING_RULE.fullmatch(text)):
        raise InputError(f"The rule “{text}” for missing values is not known here. Export the data from jamovi as CSV.")
    number = None if match[2] else as_number(match[3])
    return match[1], match[3] if number is None else number


def _is_missing(rules: list[Rule], number: float | None, label: str, imported: str) -> bool:
    """As Column::shouldTreatAsMissing in jamovi: text is compared with the label, and for == with the import too."""
    return any(
        _RELATIONS[relation](label, wanted) or (relation == "==" and imported == wanted)
        if isinstance(wanted, str)
        else number is not None and _RELATIONS[relation](number, wanted)
        for relation, wanted in rules
    )
