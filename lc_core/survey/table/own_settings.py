"""A file's own row filter and weight. Its owner's results use them, so each is applied or asked about."""

import numpy as np

from lc_core.base import InputError, Note
from lc_core.survey.columns import Numbers, RawTable
from lc_core.survey.decisions import OwnSetting
from lc_core.survey.options import ReadOptions


def settle_own_settings(table: RawTable, options: ReadOptions) -> list[OwnSetting]:
    """Rows go before any cell is looked at, so that they have no say in what the other rows mean."""
    found = []
    if (own := table.own_filter) and (count := int(own.is_left_out.sum())):
        is_used = (own.is_active or None) if options.own_filter is None else options.own_filter
        kind = {True: "own filter", False: "own filter off", None: "own filter in doubt"}[is_used]
        found.append(OwnSetting("own_filter", is_used, Note(kind, count=count, name=own.name)))
        if is_used:
            if own.is_left_out.all():
                raise InputError("The file's own filter leaves no rows. Switch it off there, and save the file again.")
            kept = np.flatnonzero(~own.is_left_out)
            for column in table.columns:
                cells = column.cells
                column.cells = Numbers(cells.values[kept]) if isinstance(cells, Numbers) else cells.take(kept)  # type: ignore[union-attr]
    if table.weight:
        kind = "unweighted" if options.unweighted else "weight in doubt"
        note = Note(kind, column=table.weight, are_counts=_holds_counts(table))
        found.append(OwnSetting("unweighted", options.unweighted or None, note))
    return found


def _holds_counts(table: RawTable) -> bool:
    weights = [each.cells for each in table.columns if each.name == table.weight and isinstance(each.cells, Numbers)]
    return any(not (each.tally[0] % 1).any() and each.tally[0].max(initial=0) > 1 for each in weights)
