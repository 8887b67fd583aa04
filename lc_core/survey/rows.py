"""Previews, unfinished and repeated responses, and the choice of rows to analyse."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lc_core.base import InputError, Note, number_text, quoted
from lc_core.survey.numerals import as_number
from lc_core.survey.options import RowFilter
from lc_core.survey.roles import Role, keys_of
from lc_core.survey.table import Column
from lc_core.survey.vocabulary import normalise

_PREVIEW_WORDS = r"(survey |offline survey )?(preview|test)( spam)?|pretest|debug|admin"
_QUALTRICS_PREVIEW_CODES = [1, 2, 9, 17]
_NOT_FINISHED = ["false", "no", "0", "falsch", "faux", "falso", "onwaar"]


@dataclass
class Respondents:
    is_preview: np.ndarray
    is_unfinished: np.ndarray
    #: The identifier with most repeats, and a number for each of its values (−1 where blank).
    id_column: str | None
    ids: np.ndarray

    def select(
        self, data: pd.DataFrame, value_labels: dict[str, dict[float, str]], wanted: RowFilter
    ) -> tuple[pd.DataFrame, list[Note]]:
        keep = np.ones(len(data), dtype=bool)
        notes = []
        if wanted.column is not None and wanted.values:
            keep, note = _match(data, wanted.column, wanted.values, value_labels.get(wanted.column, {}))
            notes.append(note)

        if previews := int((keep & self.is_preview).sum()):
            if previews == keep.sum():
                notes.append(Note("only previews", count=previews))
            else:
                keep &= ~self.is_preview | wanted.keep_previews
                notes.append(Note("previews kept" if wanted.keep_previews else "previews dropped", count=previews))

        if unfinished := int((keep & self.is_unfinished).sum()):
            keep &= ~(self.is_unfinished & wanted.drop_unfinished)
            notes.append(Note("unfinished dropped" if wanted.drop_unfinished else "unfinished kept", count=unfinished))

        repeats = self.repeats(keep)
        if repeats.any():
            keep &= ~(repeats & wanted.drop_repeats)
            kind = "repeats dropped" if wanted.drop_repeats else "repeats kept"
            notes.append(Note(kind, count=int(repeats.sum()), column=self.id_column))
        if not keep.any():
            raise InputError("No rows are left: every chosen response is unfinished. Keep unfinished responses.")
        return (data.copy(deep=False) if keep.all() else data.loc[keep]), notes

    def repeats(self, among: np.ndarray) -> np.ndarray:
        ids = np.where(among, self.ids, -1)
        return pd.Index(ids).duplicated() & (ids >= 0)


def _match(
    data: pd.DataFrame, name: str, values: tuple[str | float, ...], labels: dict[float, str]
) -> tuple[np.ndarray, Note]:
    if name not in data:
        raise InputError(f"Rows cannot be chosen by “{name}”: the file has no such column.")
    texts = [value if isinstance(value, str) else number_text(value) for value in values]
    if pd.api.types.is_numeric_dtype(data[name]):
        codes = {normalise(words): code for code, words in labels.items()}
        numbers = [codes.get(normalise(v), as_number(v)) if isinstance(v, str) else v for v in values]
        keep = data[name].isin([number for number in numbers if number is not None])
        texts = [labels.get(n, text) if n is not None else text for n, text in zip(numbers, texts, strict=True)]
    else:
        keep = data[name].isin(texts)
    if not keep.any():
        raise InputError(f"No row has {quoted(texts)} in “{name}”. Choose other values, or remove the filter.")
    note = Note("rows by value", column=name, values=texts, kept=int(keep.sum()), total=len(data))
    return keep.to_numpy(copy=True), note


def find_respondents(data: pd.DataFrame, roles: dict[str, Role], columns: list[Column]) -> Respondents:
    nobody = np.zeros(len(data), dtype=bool)
    found = Respondents(nobody.copy(), nobody.copy(), None, np.full(len(data), -1))
    keys = {key for column in columns if column.name in roles for key in keys_of(column)}
    # Elsewhere a status of 1 may mean "married", and progress may be a rating.
    is_qualtrics = "responsetype" in keys or {"responseid", "finished"} <= keys
    most_repeats = 0
    for name, role in roles.items():
        cells = data[name]
        is_numeric = pd.api.types.is_numeric_dtype(cells)
        if role is Role.RESPONSE_TYPE and not is_numeric:
            found.is_preview |= cells.str.fullmatch(_PREVIEW_WORDS, case=False).to_numpy(dtype=bool)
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
            repeats = int(cells.count()) - len(people)
            # A column with one value throughout names the study, not the person.
            if len(people) > 1 and repeats > most_repeats:
                most_repeats, found.id_column, found.ids = repeats, name, ids
    return found
