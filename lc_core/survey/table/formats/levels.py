"""What several programs store alike: values with labels, some of them declared missing; and dates as numbers."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from lc_core.base import number_text
from lc_core.survey.columns import Column, Numbers, text_cells
from lc_core.survey.words.numerals import as_number, is_blank

# Any other number in text is left to the stage that knows about decimal marks and long identifiers.
_CODE = re.compile(r" *-?\d{1,9} *")


class Level(NamedTuple):
    value: float | str
    label: str = ""
    is_missing: bool = False

    @property
    def number(self) -> float | None:
        return float(self.value) if not isinstance(self.value, str) or _CODE.fullmatch(self.value) else None

    @property
    def text(self) -> str:
        return self.label or (self.value if isinstance(self.value, str) else number_text(self.value))


def column_of(name: str, label: str, levels: Sequence[Level], places: np.ndarray, *, is_ordered: bool) -> Column:
    """Place −1 is a blank. What is missing is decided on the stored values, never on numbers given to words later."""
    valid = [
        level for level in levels if not level.is_missing and (level.number is not None or not is_blank(level.text))
    ]
    column = Column(name, Numbers(np.empty(0)), label)
    if all(level.number is not None for level in valid):
        answers = dict.fromkeys(level.number for level in valid)
        # A code stays a number for now, so that the user can take it back.
        numbers = [None if level.is_missing and level.number in answers else level.number for level in levels]
        column.cells = Numbers(np.array([*numbers, None], dtype=float)[places])
        column.declared_missing = [(code, code) for code in numbers if code is not None and code not in answers]
        column.value_labels = {
            code: level.label
            for code, level in zip(numbers, levels, strict=True)
            if code is not None and level.label and as_number(level.label) != code
        }
        column.declared_order = [number_text(code) for code in answers if is_ordered and code is not None]
        lost = [code is None for code in numbers]
    else:
        lost = [level.is_missing for level in levels]
        column.cells = text_cells(["", *("" if level.is_missing else level.text for level in levels)]).take(places + 1)
        column.declared_order = [level.text for level in valid if is_ordered]
    is_used = np.bincount(places + 1, minlength=len(levels) + 1)[1:] > 0
    column.blanked = [
        text for at in np.flatnonzero(is_used & np.array(lost, bool)).tolist() if (text := levels[at].text).strip()
    ]
    return column


def column_of_codes(name: str, label: str, cells: pd.Series, labels: dict[str, str], missing: list[str]) -> Column:
    """A variable of text as SPSS and haven have it. Labels that nobody chose still show how far the scale reaches."""
    if not labels and not missing:
        return Column(name, text_cells(cells), label)
    codes = pd.Index(dict.fromkeys([*labels, *cells.unique()]).keys())
    levels = [Level(code, labels.get(code, ""), code in missing) for code in codes.tolist()]
    return column_of(name, label, levels, codes.get_indexer(pd.Index(cells)), is_ordered=False)


def date_cells(seconds: np.ndarray) -> pa.ChunkedArray:
    """From seconds since 1970. What lies outside the years 1 to 9999 is a code for no date."""
    moments = np.where((seconds >= -62_135_596_800) & (seconds < 253_402_300_800), seconds, np.nan)
    return text_cells(pd.Series(moments.astype("datetime64[s]")).astype("str").fillna(""))
