"""The data frames and matrices in RDS and RData files."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from lc_core.base import InputError, Note, number_text
from lc_core.survey import limits
from lc_core.survey.columns import Column, FileLayout, Numbers, RawTable, choose_sheet, text_cells
from lc_core.survey.options import ReadOptions
from lc_core.survey.table.formats.levels import column_of_codes, date_cells
from lc_core.survey.table.formats.r_objects import RObject, parse

_SECONDS = frozendict({"Date": 86_400, "POSIXct": 1})
_NUMERIC = np.ndarray | range


def read(content: bytes, options: ReadOptions) -> RawTable:
    frames = dict(found for name, one in parse(content).items() for found in _frames(name, one))
    # A workspace also holds matrices of results, which can be larger than the data.
    preferred = {name: frame for name, frame in frames.items() if not _is_matrix(frame)}
    if not frames:
        raise InputError("The R file holds no data frame. Save your data with saveRDS(as.data.frame(…)).")
    offered = frames if options.sheet else preferred or frames
    name = choose_sheet({name: _size(frame) for name, frame in offered.items()}, options.sheet)
    table, frame = RawTable([], FileLayout("R", sheet=name, sheets=list(frames))), frames[name]
    if _is_matrix(frame):
        table.columns = _matrix_columns("", frame)
        return table
    names, labels = _texts(frame, "names"), _texts(frame, "variable.labels")
    limits.check_shape(_size(frame) // max(len(names), 1), len(names))
    skipped = []
    for position, (name, vector) in enumerate(zip(names, frame.value, strict=True)):
        if _is_matrix(vector):
            table.columns += _matrix_columns(name, vector)
        elif isinstance(vector.value, _NUMERIC | tuple):
            table.columns.append(_column(name, vector, labels[position] if len(labels) == len(names) else ""))
        else:
            skipped.append(name)
    if len({len(each.cells.values if isinstance(each.cells, Numbers) else each.cells) for each in table.columns}) > 1:  # type: ignore[arg-type]
        raise ValueError("The columns differ in length.")
    table.notes += [Note("nested columns", columns=skipped)] if skipped else []
    return table


def _frames(name: str, node: RObject) -> Iterator[tuple[str, RObject]]:
    if _is_matrix(node) or (isinstance(node.value, list) and "data.frame" in _texts(node, "class")):
        yield name, node
    elif isinstance(node.value, list) and "class" not in node.attributes:
        for inner, element in zip(_texts(node, "names"), node.value, strict=False):
            yield from _frames(f"{name}${inner}", element)


def _is_matrix(node: RObject) -> bool:
    return isinstance(node.value, _NUMERIC) and len(_numbers(node, "dim")) == 2


def _size(frame: RObject) -> int:
    return (
        len(frame.value)
        if _is_matrix(frame)
        else sum(len(each.value) for each in frame.value if each.value is not None)
    )


def _numbers(node: RObject, attribute: str = "") -> np.ndarray:
    value = node.attributes.get(attribute, RObject()).value if attribute else node.value
    if isinstance(value, range):
        limits.check_shape(len(value), 1)
        return np.arange(value.start, value.stop, value.step, dtype=float)
    # NA is a kind of NaN that makes NumPy warn.
    return np.where(np.isnan(value), np.nan, value) if isinstance(value, np.ndarray) else np.empty(0)


def _texts(node: RObject, attribute: str = "") -> list[str]:
    node = node.attributes.get(attribute, RObject()) if attribute else node
    return list(node.value) if isinstance(node.value, tuple) else list(map(number_text, _numbers(node)))


def _matrix_columns(prefix: str, matrix: RObject) -> list[Column]:
    rows, width = map(int, _numbers(matrix, "dim"))
    limits.check_shape(rows, width)
    names = _texts(matrix.attributes["dimnames"].value[1]) if "dimnames" in matrix.attributes else []
    names = names or [f"V{position + 1}" for position in range(width)]
    if prefix:
        names = [prefix] if width == 1 else [f"{prefix}.{name}" for name in names]
    values = _numbers(matrix).reshape(width, rows)
    return [Column(name, Numbers(cells)) for name, cells in zip(names, values, strict=True)]


def _column(name: str, vector: RObject, label: str) -> Column:
    label, classes = next(iter(_texts(vector, "label")), label), _texts(vector, "class")
    codes = vector.attributes.get("labels") or vector.attributes.get("value.labels") or RObject()
    words = _texts(codes, "names")
    if isinstance(vector.value, tuple):
        labels = dict(zip(_texts(codes), words, strict=False))
        return column_of_codes(name, label, pd.Series(vector.value), labels, _texts(vector, "na_values"))
    values = _numbers(vector)
    if "factor" in classes:
        levels = _texts(vector, "levels")
        cells = text_cells(["", *levels]).take(np.nan_to_num(values).astype(int))
        # The levels of a plain factor are alphabetical unless someone set them.
        return Column(name, cells, label, declared_order=levels if "ordered" in classes else [])
    if unit := next((_SECONDS[kind] for kind in classes if kind in _SECONDS), None):
        return Column(name, date_cells(values * unit), label)
    if "integer64" in classes:  # whole numbers, kept in the bits of doubles
        return Column(
            name, text_cells(["" if n == -(2**63) else str(n) for n in vector.value.view("i8").tolist()]), label
        )
    declared = [(code, code) for code in _numbers(vector, "na_values").tolist()]
    if len(span := _numbers(vector, "na_range")) == 2:
        declared.append((span[0], span[1]))
    pairs = zip(_numbers(codes).tolist(), words, strict=False)
    return Column(name, Numbers(values), label, {code: text for code, text in pairs if not np.isnan(code)}, declared)
