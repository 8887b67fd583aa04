"""RDS and RData files. Only the stored vectors are looked at; no R code is run."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from rdata.conversion import convert_char
from rdata.parser import DEFAULT_ALTREP_MAP, RObject, RObjectType, parse_data

from lc_core.base import InputError, Note
from lc_core.survey import limits
from lc_core.survey.columns import Column, FileLayout, Numbers, RawTable, choose_sheet, text_cells
from lc_core.survey.options import ReadOptions

_NUMERIC = {RObjectType.INT, RObjectType.REAL, RObjectType.LGL}
_SECONDS = frozendict({"Date": 86_400, "POSIXct": 1})


def read(content: bytes, options: ReadOptions) -> RawTable:
    is_workspace = content.startswith(b"RD")
    sequences = {name: _bounded(DEFAULT_ALTREP_MAP[name]) for name in (b"compact_intseq", b"compact_realseq")}
    with warnings.catch_warnings(action="ignore"):
        # The parser expects to have unpacked the file itself, and warns about any other extension.
        parsed = parse_data(content, altrep_constructor_dict={**DEFAULT_ALTREP_MAP, **sequences})
        reader = _Reader(parsed.extra.encoding or "utf-8")
        objects = reader.pairs(parsed.object) if is_workspace else {"data": parsed.object}
        frames = dict(found for name, one in objects.items() for found in reader.frames(name, one))
        if not frames:
            raise InputError("The R file holds no data frame. Save your data with saveRDS(as.data.frame(…)).")
        name = choose_sheet({name: _size(frame) for name, frame in frames.items()}, options.sheet)
        columns, skipped = reader.columns(frames[name])
    notes = [Note("nested columns", columns=skipped)] if skipped else []
    return RawTable(columns, FileLayout("R", sheet=name, sheets=list(frames)), notes)


def _bounded(expand: Any) -> Any:
    """R stores 1:n as three numbers, whatever n is."""

    def expand_within_limits(state: RObject) -> Any:
        limits.check_shape(int(state.value[0]), 1)
        return expand(state)

    return expand_within_limits


def _size(frame: RObject) -> int:
    if frame.info.type is not RObjectType.VEC:
        return len(frame.value)
    return sum(len(vector.value) for vector in frame.value if vector.value is not None)


def _numbers(vector: RObject | None) -> np.ndarray:
    if vector is None or vector.info.type not in _NUMERIC:
        return np.empty(0)
    return np.ma.filled(vector.value.astype(float), np.nan)


class _Reader:
    """rdata's own conversion drops the labels and missing codes, which are attributes of the vectors."""

    def __init__(self, encoding: str) -> None:
        self.encoding = encoding

    def pairs(self, node: RObject | None) -> dict[str, RObject]:
        found = {}
        while node is not None and node.info.type is RObjectType.LIST and node.tag is not None:
            symbol = node.tag.referenced_object or node.tag
            found[self._text(symbol.value)], node = node.value
        return found

    def frames(self, name: str, node: RObject) -> Iterator[tuple[str, RObject]]:
        attributes = self.pairs(node.attributes)
        is_matrix = node.info.type in _NUMERIC and len(_numbers(attributes.get("dim"))) == 2
        if is_matrix or "data.frame" in self._texts(attributes.get("class")):
            yield name, node
        elif node.info.type is RObjectType.VEC and "class" not in attributes:
            for inner, element in zip(self._texts(attributes.get("names")), node.value, strict=False):
                yield from self.frames(f"{name}${inner}", element)

    def columns(self, frame: RObject) -> tuple[list[Column], list[str]]:
        """The columns, and the names of those that cannot be read."""
        if frame.info.type in _NUMERIC:
            return self._matrix_columns("", frame), []
        attributes = self.pairs(frame.attributes)
        names = self._texts(attributes.get("names"))
        limits.check_shape(_size(frame) // max(len(names), 1), len(names))
        labels = self._texts(attributes.get("variable.labels"))
        columns, skipped = [], []
        for position, (name, vector) in enumerate(zip(names, frame.value, strict=True)):
            if vector.info.type not in {*_NUMERIC, RObjectType.STR}:
                skipped.append(name)
            elif vector.info.type in _NUMERIC and len(_numbers(self.pairs(vector.attributes).get("dim"))) == 2:
                columns += self._matrix_columns(name, vector)
            else:
                columns.append(self._column(name, vector, labels[position] if len(labels) == len(names) else ""))
        return columns, skipped

    def _matrix_columns(self, prefix: str, matrix: RObject) -> list[Column]:
        attributes = self.pairs(matrix.attributes)
        rows, width = map(int, _numbers(attributes["dim"]))
        limits.check_shape(rows, width)
        names = self._texts(attributes["dimnames"].value[1]) if "dimnames" in attributes else []
        names = names or [f"V{position + 1}" for position in range(width)]
        if prefix:
            names = [prefix] if width == 1 else [f"{prefix}.{name}" for name in names]
        values = _numbers(matrix).reshape(width, rows)
        return [Column(name, Numbers(cells)) for name, cells in zip(names, values, strict=True)]

    def _column(self, name: str, vector: RObject, label: str) -> Column:
        attributes = self.pairs(vector.attributes)
        label = next(iter(self._texts(attributes.get("label"))), label)
        if vector.info.type is RObjectType.STR:
            return Column(name, text_cells(self._texts(vector)), label)
        values, classes = _numbers(vector), self._texts(attributes.get("class"))
        if "factor" in classes:
            levels = self._texts(attributes.get("levels"))
            cells = text_cells(["", *levels]).take(np.nan_to_num(values).astype(int))
            # The levels of a plain factor are alphabetical unless someone set them.
            return Column(name, cells, label, declared_order=levels if "ordered" in classes else [])
        if unit := next((_SECONDS[kind] for kind in classes if kind in _SECONDS), None):
            moments = np.datetime_as_string((values * unit).astype("datetime64[s]"))
            return Column(name, text_cells(np.where(np.isnan(values), "", moments).tolist()), label)
        declared = [(code, code) for code in _numbers(attributes.get("na_values")).tolist()]
        if len(span := _numbers(attributes.get("na_range"))) == 2:
            declared.append((span[0], span[1]))
        return Column(name, Numbers(values), label, self._value_labels(attributes), declared)

    def _value_labels(self, attributes: dict[str, RObject]) -> dict[float, str]:
        codes = attributes.get("labels") or attributes.get("value.labels")
        words = self._texts(self.pairs(codes.attributes).get("names")) if codes else []
        pairs = zip(_numbers(codes).tolist(), words, strict=False)
        return {code: label for code, label in pairs if not np.isnan(code)}

    def _texts(self, vector: RObject | None) -> list[str]:
        is_text = vector is not None and vector.info.type is RObjectType.STR
        return [self._text(cell) for cell in vector.value] if vector and is_text else []

    def _text(self, cell: RObject) -> str:
        text = convert_char(cell, default_encoding=self.encoding) or ""
        return text if isinstance(text, str) else text.decode(errors="replace")
