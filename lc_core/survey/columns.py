"""What the format readers hand on, and the later steps work on."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from lc_core.base import InputError, Note, quoted

MAX_LISTED_VALUES = 100  # up to here, a column's values can be categories
_AGE = re.compile(r"(?<![a-z])(age|alter|edad|leeftijd|how old)(?![a-z])", re.IGNORECASE)


@dataclass
class Numbers:
    values: np.ndarray

    @cached_property
    def tally(self) -> tuple[np.ndarray, np.ndarray]:
        """The distinct values in order, and how often each occurs."""
        values, counts = np.unique(self.values, return_counts=True)
        return values[~np.isnan(values)], counts[~np.isnan(values)]

    def without(self, codes: Sequence[float]) -> Numbers:
        remaining = Numbers(self.values.copy())
        for code in codes:
            remaining.values[self.values == code] = np.nan
        values, counts = self.tally
        kept = ~np.isin(values, codes)
        remaining.tally = values[kept], counts[kept]
        return remaining


@dataclass
class Words:
    """Text cells as positions in the list of distinct answers, with −1 for a blank."""

    positions: np.ndarray
    distinct: pa.Array

    @cached_property
    def answers(self) -> list[str]:
        return self.distinct.to_pylist()

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.positions + 1, minlength=len(self.distinct) + 1)[1:]

    def recode(self, codes: Sequence[float | None] | np.ndarray) -> Numbers:
        numbers = np.append(np.array(codes, dtype=float), np.nan)
        recoded = Numbers(numbers.take(self.positions))
        # Counting the answers is quicker than sorting the cells.
        values = np.unique(numbers[~np.isnan(numbers)])
        counts = np.bincount(np.searchsorted(values, numbers[:-1]), self.counts, len(values) + 1)
        recoded.tally = values, counts[: len(values)].astype(int)
        return recoded

    def only(self, is_kept: np.ndarray) -> Words:
        """With the other answers blank."""
        places = np.append(np.where(is_kept, is_kept.cumsum() - 1, -1), -1)
        return Words(places[self.positions], self.distinct.filter(pa.array(is_kept)))

    def to_text(self) -> pa.Array:
        return self.distinct.take(pa.array(self.positions, mask=self.positions < 0))


@dataclass(frozen=True)
class Wave:
    stem: str  # the column's name without the wave
    label: str
    time: float | None  # only its order means something


@dataclass(eq=False)
class Column:
    name: str
    #: Text that has not been looked at yet is an Arrow array.
    cells: Numbers | Words | pa.ChunkedArray
    label: str = ""
    value_labels: dict[float, str] = field(default_factory=dict)
    #: Inclusive ranges that the file declares missing.
    declared_missing: list[tuple[float, float]] = field(default_factory=list)
    #: Words that the file declares missing, whose cells were left empty.
    blanked: list[str] = field(default_factory=list)
    #: The answers, words or codes, from lowest to highest, where the file says so.
    declared_order: list[str] = field(default_factory=list)
    #: The survey program's own name for the column, which survives renaming.
    export_id: str = ""
    wave: Wave | None = None

    def taken(self, rows: np.ndarray) -> Column:
        """With these rows, of which −1 is a blank."""
        if isinstance(self.cells, Words):
            words = Words(np.append(self.cells.positions, -1)[rows], self.cells.distinct)
            return replace(self, cells=words.only(words.counts > 0))
        return replace(self, cells=Numbers(np.append(self.cells.values, np.nan)[rows]))

    @property
    def counts(self) -> np.ndarray:
        """Of each distinct value."""
        return self.cells.counts if isinstance(self.cells, Words) else self.cells.tally[1]

    @property
    def categories(self) -> dict[str | float, int]:
        """Value → number of rows, if the values are few enough to list."""
        if len(self.counts) > MAX_LISTED_VALUES:
            return {}
        values = self.cells.answers if isinstance(self.cells, Words) else self.cells.tally[0].tolist()
        return dict(sorted(zip(values, self.counts.tolist(), strict=True)))

    @property
    def is_age(self) -> bool:
        return bool(_AGE.search(f"{self.name} {self.label}"))


@dataclass
class FileLayout:
    """How the file was opened. A field is None where it does not apply to the format."""

    format: str
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    header_rows: int | None = None
    #: Of a file that is not Unicode: some bytes that each encoding reads differently.
    sample: bytes | None = None


@dataclass
class OwnFilter:
    """The rows that the file's own program leaves out, or may."""

    name: str  # "" for rows that are hidden in a sheet
    is_left_out: np.ndarray
    is_active: bool = False  # where the file says so


@dataclass
class RawTable:
    columns: list[Column]
    layout: FileLayout
    notes: list[Note] = field(default_factory=list)
    own_filter: OwnFilter | None = None
    #: The column by which the file's own program weights the rows.
    weight: str | None = None


def as_pandas(column: Column) -> np.ndarray | pd.Series:
    if isinstance(column.cells, Words):
        return pd.Series(column.cells.to_text(), dtype="str")
    return column.cells.values


def as_text(cells: pd.Series) -> pd.Series:
    """Whole numbers without a point or an exponent."""
    if cells.dtype.kind not in "if":
        return cells.astype("str")
    given = cells.dropna()
    are_whole = ((given % 1 == 0) & (given.abs() < 2**63)).all()
    return pd.Series(pa.array(cells).cast(pa.int64() if are_whole else pa.float64()).cast(pa.string()), dtype="str")


def column_of(name: str, cells: pd.Series) -> Column:
    if cells.dtype.kind in "if":
        return Column(name, Numbers(cells.to_numpy()))
    positions, distinct = cells.astype("str").factorize()
    return Column(name, Words(positions, pa.array(distinct.tolist(), pa.string())))


def text_cells(cells: Iterable[str]) -> pa.ChunkedArray:
    return pa.chunked_array([pa.array(cells, type=pa.string())])


def choose_sheet(sizes: dict[str, int], wanted: str | None) -> str:
    """The wanted sheet, or else the first that is not much smaller than the largest, as a codebook is."""
    if wanted is None:
        return next(name for name, size in sizes.items() if 2 * size >= max(sizes.values()))
    if wanted not in sizes:
        raise InputError(f"The file holds no table called “{wanted}”. Choose from {quoted(sizes, 20)}.")
    return wanted
