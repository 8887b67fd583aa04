"""Decide which rows to use when answers are missing."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lc_core.base import Floats, InputError, Note, counted, listed

MIN_ROWS = 20


def usable_rows(
    blocks: Sequence[tuple[NDArray[np.bool_], float]], names: Sequence[str]
) -> tuple[NDArray[np.bool_], list[Note]]:
    """Each block is (answered by column and row, the share of its columns that a row needs)."""
    keep, exclusions, columns = np.ones(blocks[0][0].shape[1], bool), [], iter(names)
    for answered, share in blocks:
        lost = keep & (answered.sum(axis=0) < share * len(answered) - 1e-9)
        with_gaps = [
            name for is_whole, name in zip(map(np.all, answered[:, lost]), columns, strict=False) if not is_whole
        ]
        if with_gaps:
            exclusions.append(Note("missing answers", count=int(lost.sum()), columns=with_gaps))
        keep &= ~lost
    if keep.sum() < MIN_ROWS:
        raise InputError(_too_few_rows(np.concatenate([block for block, _ in blocks]), names, int(keep.sum())))
    return keep, exclusions


def fill_with_own_mean(items: Floats) -> Floats:
    """Fill a respondent's gaps with the mean of their own standardised, equally keyed answers."""
    return np.where(np.isnan(items), np.nanmean(items, axis=0), items)


def _too_few_rows(answered: NDArray[np.bool_], names: Sequence[str], kept: int) -> str:
    total = answered.shape[1]
    if total < MIN_ROWS:
        return f"The data have only {counted(total, 'row')}; at least {MIN_ROWS} complete rows are needed."
    message = f"Only {kept} of {total:,} rows are complete enough to use; at least {MIN_ROWS} are needed. "
    apart = np.argwhere(np.triu(~(answered @ answered.T)))
    if len(apart):
        pairs = listed((f"“{names[first]}” with “{names[second]}”" for first, second in apart), 4)
        return f"{message}These were never answered together: {pairs}. Choose items that the same people were asked."
    gaps = total - answered.sum(axis=1)
    costly = listed(f"“{names[at]}” ({gaps[at]:,} missing)" for at in np.argsort(-gaps, kind="stable") if gaps[at])
    return f"{message}The rows are lost to {costly}. Remove those columns, or score from the answered items."
