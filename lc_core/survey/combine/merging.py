"""What joining and stacking share: the second survey's columns get their names, and all that is known follows them."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import count
from typing import Any

import pandas as pd

from lc_core.base import Names, Note
from lc_core.survey.answers.offered_scales import titled
from lc_core.survey.columns import Column, FileLayout, column_of
from lc_core.survey.decisions import Decision, MissingCode, OwnSetting, notes_on
from lc_core.survey.rows.respondents import Respondents
from lc_core.survey.survey import Source, Survey
from lc_core.survey.unsettled import mark_unsettled

TOGETHER = "The combined table"


def free_name(wanted: str, taken: Collection[str]) -> str:
    return next(name for copy in count(1) if (name := wanted if copy == 1 else f"{wanted} ({copy})") not in taken)


def set_apart(columns: Iterable[str], file: str, taken: Iterable[str]) -> dict[str, str]:
    """New names that end in the file's."""
    used, new = set(taken), {}
    for name in columns:
        new[name] = free_name(f"{name}_{re.sub(r'\W+', '_', file).strip('_')}", used)
        used.add(new[name])
    return new


def renamed(survey: Survey, file: str, new: dict[str, str]) -> Survey:
    """It lists its sources from here on. Columns that `new` does not have keep their names."""

    def one(name: str) -> str:
        return new.get(name, name)

    def keyed[Value](found: dict[str, Value]) -> dict[str, Value]:
        return {one(name): each for name, each in found.items()}

    def grouped(found: dict[str, list[str]]) -> dict[str, list[str]]:
        return {one(name): list(map(one, names)) for name, names in found.items()}

    def about(note: Note) -> Note:
        return Note(note.kind, **{key: one(each) if key == "column" else each for key, each in note.facts.items()})

    def moved(decision: Decision) -> Decision:
        if isinstance(decision, OwnSetting):
            decision = replace(decision, note=about(decision.note)).before("files were combined")
        return replace(decision, columns=list(map(one, decision.columns)))

    people, of_decisions = survey.respondents, {note.kind for note in notes_on(survey.decisions)}
    numeric = frozenset(name for name in survey.data.columns if survey.stored(name).dtype.kind in "if")
    (read, *handling), called = survey.handling, {} if survey.sources else {"name": file}
    marks: dict[str, Any] = {key: one(name) for key, name in vars(people).items() if key.endswith("_column")}
    return replace(
        survey,
        data=survey.data.rename(columns=new),
        handling=[Note("read", **read.facts, **called), *(note for note in handling if note.kind not in of_decisions)],
        decisions=list(map(moved, survey.decisions)),
        respondents=replace(people, notes=list(map(about, people.notes)), **marks),
        sources=survey.sources or [Source(file, {one(name): name for name in survey.data.columns}, numeric)],
        labels=keyed(survey.labels),
        value_labels=keyed(survey.value_labels),
        as_stored=keyed(survey.as_stored),
        waves=keyed(survey.waves),
        scales=grouped(survey.scales),
        totals=grouped(survey.totals),
        copies=grouped(survey.copies),
        metadata=list(map(one, survey.metadata)),
        items=list(map(one, survey.items)),
    )


def without_decisions(survey: Survey, columns: Collection[str]) -> Survey:
    """For columns that are taken as the file holds them."""
    left = (replace(each, columns=[name for name in each.columns if name not in columns]) for each in survey.decisions)
    recoded = {name for name in columns if survey.stored(name).dtype.kind not in "if"}
    return replace(
        survey,
        decisions=[each for each in left if each.columns],
        as_stored={name: each for name, each in survey.as_stored.items() if name not in columns},
        value_labels={name: each for name, each in survey.value_labels.items() if name not in recoded},
    )


def merged(
    parts: list[Survey],
    names: Names,
    data: pd.DataFrame,
    as_stored: dict[str, Column],
    respondents: Respondents,
    notes: list[Note],
) -> Survey:
    """`parts` have the new table's column names. Where they differ on a column, the earlier one speaks."""

    def union(field: str) -> dict[str, Any]:
        return {name: each for part in reversed(parts) for name, each in getattr(part, field).items()}

    def listed(field: str) -> list[str]:
        found = {name for part in parts for name in getattr(part, field)}
        return [name for name in data.columns if name in found]

    decisions = _once([each for part in parts for each in part.decisions])
    mark_unsettled(data, decisions)
    in_question = {
        name for each in decisions if each.is_open and not isinstance(each, OwnSetting) for name in each.columns
    }
    return Survey(
        data=data,
        rows_in_file=len(data),
        labels=union("labels"),
        handling=[*(note for part in parts for note in part.handling), *notes, *notes_on(decisions)],
        value_labels={
            name: dict(sorted({**part.value_labels.get(name, {}) for part in reversed(parts)}.items()))
            for name in union("value_labels")
        },
        scales=titled(scale for part in parts for scale in part.scales.values()),
        totals=union("totals"),
        copies=union("copies"),
        metadata=listed("metadata"),
        items=[name for name in listed("items") if data[name].dtype.kind in "if" or name in in_question],
        layout=FileLayout("Combined", sheets=parts[0].layout.sheets),
        decisions=decisions,
        respondents=respondents,
        as_stored=as_stored,
        categories={name: found for name in data.columns if (found := column_of(name, data[name]).categories)},
        waves=union("waves"),
        name=" + ".join(names),
        sources=[each for part in parts for each in part.sources],
        file_column=parts[0].file_column,
    )


def _once(decisions: list[Decision]) -> list[Decision]:
    """Stacked files often decide the same about the same columns."""
    found: dict[str, Decision] = {}
    for each in decisions:
        key = repr(replace(each, cells=0) if isinstance(each, MissingCode) else each)
        if isinstance(each, OwnSetting):
            key = repr(each.note.facts["column"]) if each.option == "unweighted" else str(id(each))
        if isinstance(earlier := found.setdefault(key, each), MissingCode) and isinstance(each, MissingCode):
            found[key] = each if earlier is each else replace(each, cells=earlier.cells + each.cells)
    return list(found.values())
