"""A table, as numbers for spreadsheets and as APA text for everything else."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from lc_core.base import decimal, fraction, number, p_value

_FORMATS: frozendict[str, Callable[[Any], str]] = frozendict(
    {
        **dict.fromkeys(["p forward", "p reverse", "p skewness", "p kurtosis", "p normality"], p_value),
        **dict.fromkeys(["Loading", "α", "ω", "Latent r", "Reliability"], fraction),
        "SRMR": partial(fraction, digits=3),
        **dict.fromkeys(["Lead", "Needed", "Gap"], decimal),
        **dict.fromkeys(["M", "SD", "Skewness", "Kurtosis", "z skewness", "z kurtosis"], partial(decimal, digits=2)),
        **dict.fromkeys(["Floor", "Ceiling"], "{:.0%}".format),
        **dict.fromkeys(["n", "Items", "Factors", "Missing", "Left out", "Remaining"], "{:,.0f}".format),
    }
)
correlation = partial(fraction, digits=3)


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    numbers: pd.DataFrame
    note: str = ""
    # For each row, where they are correlations or p-values: the format of its estimate, or its Forward and Reverse.
    row_formats: Sequence[Callable[[float], str]] = ()

    @property
    def is_numeric(self) -> list[bool]:
        """Of each column."""
        return [kind.kind in "iuf" for kind in self.numbers.dtypes]

    def formatted(self) -> pd.DataFrame:
        by_row = ("Estimate", "LL", "UL") if "Estimate" in self.numbers else ("Forward", "Reverse")

        def text(column: str, row: int, value: Any) -> str:
            if isinstance(value, str):
                return value
            own = self.row_formats[row] if self.row_formats and column in by_row else number
            return "—" if pd.isna(value) else _FORMATS.get(column, own)(value)

        return pd.DataFrame(
            {name: [text(str(name), *each) for each in enumerate(column)] for name, column in self.numbers.items()}
        )


def marked(item: object, is_reversed: object) -> str:
    return f"{item} (R)" if is_reversed else str(item)


def reversed_note(marks: Iterable[object]) -> str:
    return "(R) marks a reversed item. " * any(marks)


def table_of(title: str, columns: list[str], rows: Iterable[tuple[Any, ...]], note: str = "") -> Table:
    return Table(title, pd.DataFrame(list(rows), columns=columns), note)
