"""Put two surveys side by side, going by an identifier."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd

from lc_core.base import Names, Note
from lc_core.survey import limits
from lc_core.survey.columns import Wave, as_text
from lc_core.survey.combine.matching import Matching, Repeats, checked_names, match_surveys
from lc_core.survey.combine.merging import TOGETHER, merged, renamed, set_apart, without_decisions
from lc_core.survey.combine.stack import stack
from lc_core.survey.rows.respondents import Respondents
from lc_core.survey.survey import Source, Survey
from lc_core.survey.table.waves import time_in

Rows = tuple[np.ndarray, np.ndarray]


def join_surveys(
    first: Survey,
    second: Survey,
    on: str | None = None,
    *,
    second_on: str | None = None,
    loose: bool | None = None,
    repeats: Repeats | None = None,
    names: Names | None = None,
) -> Survey:
    """Join waves or modules by an identifier, or stack sites or cohorts. For a third file, pass the result as `first`.

    Parameters
    ----------
    first, second : Survey
        From `read_survey`, each with its own corrections.
    on : str or None
        The identifier. With None the rows are stacked, and a column "file" says where each came from.
    second_on : str, optional
        The identifier in `second`, if it has another name there.
    loose : bool, optional
        Whether identifiers match that differ only by case, spaces or leading zeros. Until you say, they do not, and a
        note warns of them.
    repeats : {"first", "last", "all"}, optional
        Needed if an identifier repeats: keep only that row, or give all of them the other survey's answers.
    names : (str, str), optional
        What to call the two files; by default their own names.

    Returns
    -------
    Survey
        With everybody from either survey. A column of `second` whose name is taken ends in that file's name.

    Raises
    ------
    InputError
        If nobody matches, an identifier repeats and `repeats` is not given, or the table would pass a size limit.

    Examples
    --------
    >>> first, second = lc.read_survey(b"id,q\\n1,3\\n2,4\\n"), lc.read_survey(b"id,q\\n2,5\\n3,1\\n")
    >>> lc.join_surveys(first, second, on="id", names=("t1", "t2")).data.to_dict("list")
    {'id': [1.0, 2.0, 3.0], 'q': [3.0, 4.0, nan], 'q_t2': [nan, 5.0, 1.0]}
    """
    if on is None:
        return stack(first, second, checked_names(first, second, names))
    matching = match_surveys(first, second, on, second_on=second_on, loose=loose, names=names)
    rows, names, second_on = matching.rows(repeats), matching.names, second_on or on
    limits.check_shape(len(rows[0]), first.data.shape[1] + second.data.shape[1] - 1, TOGETHER)
    shared = [name for name in second.data.columns if name in first.data and name != second_on]
    apart = set_apart(shared, names[1], [*first.data.columns, *second.data.columns])
    both = renamed(first, names[0], {}), renamed(second, names[1], apart | {second_on: on})
    ids = [part.stored(on) for part in both]
    ids = ids if all(each.dtype.kind in "if" for each in ids) else list(map(as_text, ids))
    parts = [without_decisions(part, [on]) for part in both]
    left, right = (part.data.reindex(own).reset_index(drop=True) for part, own in zip(parts, rows, strict=True))
    left[on] = pd.concat(ids).iloc[np.where(rows[0] < 0, rows[1] + len(first.data), rows[0])].array
    data = pd.concat([left, right.drop(columns=on)], axis=1)
    stored = {
        name: each.taken(own) for part, own in zip(parts, rows, strict=True) for name, each in part.as_stored.items()
    }
    notes = _notes(matching, rows, on, loose, repeats)
    notes += [Note("kept apart", columns=list(apart.values()), name=names[1])] if apart else []
    survey = merged(parts, names, data, stored, _respondents(parts, rows, data, on), notes)
    survey.waves = _waves(survey.sources, on) | survey.waves
    if repeats != "all":  # a school, say, is more than an identifier
        survey.metadata = list(dict.fromkeys([on, *survey.metadata]))
        survey.items = [name for name in survey.items if name != on]
    return survey


def _notes(matching: Matching, rows: Rows, on: str, loose: bool | None, repeats: Repeats | None) -> list[Note]:
    """They go into reports, so they hold counts and no identifiers."""
    notes = [Note("joined", on=on, **matching.counts)]
    if matching.alike and (loose or loose is None):
        notes.append(Note("alike matched" if loose else "alike in doubt", count=matching.alike))
    if len(matching.repeated):
        lost = sum(
            len(places) - len(np.unique(own[own >= 0])) for places, own in zip(matching.places, rows, strict=True)
        )
        sharing = sum(int((pd.Index(own).duplicated(keep=False) & (own >= 0)).sum()) for own in rows)
        notes.append(Note("join repeats", how=repeats, on=on, count=sharing if repeats == "all" else lost))
    return notes


def _respondents(parts: list[Survey], rows: Rows, data: pd.DataFrame, on: str) -> Respondents:
    first, second = (part.respondents for part in parts)
    found = first.with_marks_of(second, rows)
    named = (name for name in (first.id_column, on, second.id_column) if name is not None)
    real = ~found.is_copy & ~found.is_preview
    person = next((name for name in named if data[name][real].dropna().duplicated().any()), None)
    return replace(
        found,
        id_column=person,
        ids=data[person].factorize()[0] if person else np.full(len(data), -1),
        cluster_column=first.cluster_column or second.cluster_column,
        notes=first.notes + second.notes,
    )


def _waves(sources: list[Source], on: str) -> dict[str, Wave]:
    """Questions that come again in files whose names tell the time."""
    asked: dict[str, dict[str, Wave]] = defaultdict(dict)
    for source in sources:
        if (time := time_in(source.name)) is not None:
            for name, own in source.columns.items():
                asked[own][name] = Wave(own, source.name, time)
    return {name: wave for waves in asked.values() if len(waves) > 1 for name, wave in waves.items() if name != on}
