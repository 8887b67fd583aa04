"""Rows of totals, known by their arithmetic whatever their label."""

import numpy as np

from lc_core.base import Note
from lc_core.survey.columns import Numbers, RawTable, Words
from lc_core.survey.words.numerals import as_number

_LAST_ROWS, _FEWEST_ROWS, _COLUMNS_TRIED = 5, 10, 12
_ROUNDING, _MOST = 0.0051, 0.6


def drop_sums(table: RawTable) -> None:
    """Look at the first row and the last few."""
    numeric = [column.cells.values for column in table.columns if isinstance(column.cells, Numbers)]
    if len(numeric) < 2 or len(numeric[0]) <= _FEWEST_ROWS + _LAST_ROWS:
        return
    values = np.array(numeric[:: -(-len(numeric) // _COLUMNS_TRIED)])
    keep = np.ones(values.shape[1], bool)
    for row in (*range(len(keep) - _LAST_ROWS, len(keep)), 0):
        others = values[:, :row][:, keep[:row]] if row else values[:, 1:][:, keep[1:]]
        own = values[:, row]
        with np.errstate(all="ignore"):
            sums = np.nansum(others, axis=1)
            is_sum = (np.abs(own - sums) < _ROUNDING) & (own > np.fmax.reduce(others, axis=1))
            is_mean = np.abs(own - sums / np.isfinite(others).sum(axis=1)) < _ROUNDING
            is_first_fraction = (own % 1 > 0) & ~(others != others.round()).any(axis=1, where=np.isfinite(others))
        most = max(2, _MOST * np.isfinite(own).sum())
        is_another = not keep[:row].all()  # such as the deviations under the means
        keep[row] = is_sum.sum() < most and not (is_first_fraction.sum() > 1 and (is_another or is_mean.sum() >= most))
    if not keep.all():
        table.columns = [column.taken(np.flatnonzero(keep)) for column in table.columns]
        table.notes.append(Note("sums", count=int((~keep).sum())))
        for column in table.columns:  # the label may have been a column's only word
            if isinstance(column.cells, Words) and None not in (numbers := list(map(as_number, column.cells.answers))):
                column.cells = column.cells.recode(numbers)
