"""Previews, unfinished and repeated responses, and the choice of rows to analyse."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from lc_core.base import InputError, Note
from lc_core.survey.columns import Column
from lc_core.survey.options import RowFilter
from lc_core.survey.rows.conditions import Answers
from lc_core.survey.rows.repeats import find_clusters, pasted_again
from lc_core.survey.rows.roles import PREVIEW_WORDS, Role, holds_row_numbers, keys_of
from lc_core.survey.sentences import EXCLUSIONS

_QUALTRICS_PREVIEW_CODES = (1, 2, 9, 17)
_NOT_FINISHED = ("false", "no", "0", "falsch", "faux", "falso", "onwaar")

_MANY_AT_AN_END = 0.03  # of the rows; real scales showed no more straight-liners than this in all


@dataclass
class Respondents:
    is_preview: np.ndarray
    is_unfinished: np.ndarray
    is_copy: np.ndarray
    #: The identifier with most repeats, and a number for each of its values (−1 where blank).
    id_column: str | None
    ids: np.ndarray
    #: A column such as the school, whose rows answer alike.
    cluster_column: str | None = None
    #: The columns that gave previews and unfinished responses away.
    preview_column: str = ""
    unfinished_column: str = ""
    #: About the column that numbers stacked imputations, if there is one.
    notes: list[Note] = field(default_factory=list)

    def with_marks_of(self, other: Respondents, rows: tuple[np.ndarray, np.ndarray]) -> Respondents:
        """For a table whose rows are these of the two, with −1 where a row is not in one."""
        marks: dict[str, Any] = {
            mark: np.append(getattr(self, mark), False)[rows[0]] | np.append(getattr(other, mark), False)[rows[1]]
            for mark in ("is_preview", "is_unfinished", "is_copy")
        }
        marks |= {name: getattr(self, name) or getattr(other, name) for name in ("preview_column", "unfinished_column")}
        return replace(self, **marks)

    def select(
        self, data: pd.DataFrame, answers_in: Callable[[str], Answers], wanted: RowFilter
    ) -> tuple[pd.DataFrame, list[Note]]:
        keep, notes = np.ones(len(data), dtype=bool), []
        conditions = [each for each in wanted.all_conditions if each.values]

        def drop(rows: np.ndarray, kind: str, **facts: Any) -> None:
            notes.append(Note(kind, count=int((keep & rows).sum()), **facts))
            keep[rows] = False
            if not keep.any():
                raise InputError(
                    f"No rows are left after this step: {notes[-1].worded(EXCLUSIONS)}. Loosen the choice of rows."
                )

        if self.is_copy.any() and wanted.keep_copies:
            notes.append(Note("copies kept", count=int(self.is_copy.sum())))
        elif self.is_copy.any():
            drop(self.is_copy, "copies dropped")
        for stacked in self.notes:
            if (column := stacked.facts["column"]) not in {each.column for each in conditions}:
                drop((data[column] > data[column].min()).to_numpy(), "imputations", **stacked.facts)
        for each in conditions:
            meets, texts = answers_in(each.column).meet(each)
            drop(~meets, "condition", column=each.column, comparison=each.comparison, values=texts)

        if previews := int((keep & self.is_preview).sum()):
            if previews == keep.sum() or wanted.keep_previews:
                notes.append(Note("only previews" if previews == keep.sum() else "previews kept", count=previews))
            else:
                drop(self.is_preview, "previews dropped", column=self.preview_column)
        if unfinished := int((keep & self.is_unfinished).sum()):
            if wanted.drop_unfinished:
                drop(self.is_unfinished, "unfinished dropped", column=self.unfinished_column)
            else:
                notes.append(Note("unfinished kept", count=unfinished))
        ids = np.where(keep, self.ids, -1)
        if (repeats := pd.Index(ids).duplicated() & (ids >= 0)).any():
            if wanted.drop_repeats:
                drop(repeats, "repeats dropped", column=self.id_column)
            else:
                notes.append(Note("repeats kept", count=int(repeats.sum()), column=self.id_column))
        if lined := list(wanted.drop_same_answer_on):
            answers = pd.concat([answers_in(name).numbers for name in lined], axis=1)
            is_line = (answers.min(axis=1) == answers.max(axis=1)) & (answers.count(axis=1) > 1)
            is_at_an_end = is_line & answers.min(axis=1).isin([answers.min(axis=None), answers.max(axis=None)])
            if (count := int(is_at_an_end[keep].sum())) > _MANY_AT_AN_END * keep.sum():
                notes.append(Note("ends dropped", count=count))
            drop(is_line.to_numpy(), "straight-liners", columns=lined)
        return (data.copy(deep=False) if keep.all() else data.loc[keep]), notes


def exclusion_table(rows_in_file: int, notes: Iterable[Note]) -> pd.DataFrame:
    """A line for each reason, in the order in which they were applied; a row counts under the first that it meets."""
    steps = [
        ("Rows in the file", 0),
        *((note.worded(EXCLUSIONS), note.facts["count"]) for note in notes if note.kind in EXCLUSIONS),
    ]
    table = pd.DataFrame(steps, columns=["reason", "left_out"])
    return table.assign(remaining=rows_in_file - table["left_out"].cumsum())


def find_respondents(data: pd.DataFrame, roles: dict[str, Role], columns: list[Column]) -> Respondents:
    nobody = np.zeros(len(data), dtype=bool)
    is_copy = pasted_again(data[[column.name for column in columns if not holds_row_numbers(column)]])
    found = Respondents(nobody.copy(), nobody.copy(), is_copy, None, np.full(len(data), -1))
    keys = {key for column in columns if column.name in roles for key in keys_of(column)}
    # Elsewhere a status of 1 may mean "married", and progress may be a rating.
    is_qualtrics = "responsetype" in keys or {"responseid", "finished"} <= keys
    most_repeats = 0
    for name, role in roles.items():
        cells = data[name]
        is_numeric, before = pd.api.types.is_numeric_dtype(cells), (found.is_preview.sum(), found.is_unfinished.sum())
        if role is Role.IMPUTATION:
            found.notes = [Note("imputations", column=name, copies=cells.nunique())]
        elif role is Role.RESPONSE_TYPE and not is_numeric:
            found.is_preview |= cells.str.fullmatch(PREVIEW_WORDS, case=False).to_numpy(dtype=bool)
        elif role is Role.RESPONSE_TYPE and is_qualtrics:
            found.is_preview |= cells.isin(_QUALTRICS_PREVIEW_CODES).to_numpy()
        elif role is Role.FINISHED:
            found.is_unfinished |= (cells == 0 if is_numeric else cells.str.lower().isin(_NOT_FINISHED)).to_numpy()
        elif role is Role.PROGRESS and is_numeric and cells.max() == 100 and "finished" not in keys:
            found.is_unfinished |= (cells < 100).to_numpy()
        elif role is Role.SUBMITTED and cells.notna().any():
            found.is_unfinished |= cells.isna().to_numpy()
        elif role is Role.PERSON:
            ids, people = cells.factorize()
            repeats = int(cells[~is_copy].count()) - len(people)
            # A column with one value throughout names the study, not the person.
            if len(people) > 1 and repeats > most_repeats:
                most_repeats, found.id_column, found.ids = repeats, name, ids
        if found.is_preview.sum() > before[0]:
            found.preview_column = name
        if found.is_unfinished.sum() > before[1]:
            found.unfinished_column = name
    if not found.notes:  # stacked imputations repeat every column
        person, found.cluster_column = find_clusters(columns, roles, ~is_copy)
        # A few who answered twice must not hide a diary.
        if person and data[person][~is_copy].dropna().duplicated().sum() > most_repeats:
            found.id_column, found.ids = person, data[person].factorize()[0]
    return found
