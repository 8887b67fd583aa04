"""Who is in both of two surveys, going by an identifier."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lc_core.base import InputError, Names, check_choice, for_stdout, quoted, shorten
from lc_core.survey.columns import as_text, column_of
from lc_core.survey.rows.roles import Role, find_roles
from lc_core.survey.sentences import READING_NOTES, matched_text
from lc_core.survey.survey import Survey

Repeats = Literal["first", "last", "all"]
_UNANSWERED = ("-1", "-9", "-66", "-77", "-88", "-99", "-999")  # what survey programs write into an empty field
_COLUMNS_TRIED = 4


@dataclass(frozen=True, eq=False, repr=False)
class Matching:
    names: Names
    #: A row for each `identifier`: its rows in the `first` and the `second` survey, and `spellings` if it has several.
    table: pd.DataFrame
    #: Each survey's rows as places in `table`; −1 for those that take no part.
    places: tuple[np.ndarray, np.ndarray]
    blank: int
    #: Identifiers that are also written with other case, spaces or leading zeros.
    alike: int
    #: Whether those are the same person, if the user has said.
    loose: bool | None

    @property
    def counts(self) -> dict[str, Any]:
        first, second = self.table["first"] > 0, self.table["second"] > 0
        only = int((first & ~second).sum()), int((second & ~first).sum())
        return {"names": self.names, "both": int((first & second).sum()), "only": only, "blank": self.blank}

    @property
    def repeated(self) -> pd.DataFrame:
        return self.table[(self.table["first"] > 1) | (self.table["second"] > 1)]

    @property
    def is_repeated_in_both(self) -> bool:
        return bool(((self.table["first"] > 1) & (self.table["second"] > 1)).any())

    @cached_property
    def findings(self) -> pd.DataFrame:
        """Every identifier with its `finding`, those that need a look first."""
        table, (first, second) = self.table, map(shorten, self.names)
        kinds = {
            "written differently": table["spellings"] != "",
            "repeated": table.index.isin(self.repeated.index),
            f"only in {first}": table["second"] == 0,
            f"only in {second}": table["first"] == 0,
            "matched": table["first"] > 0,
        }
        kind = np.array(list(kinds.values())).argmax(axis=0)
        found = table.assign(finding=np.array(list(kinds))[kind]).iloc[np.argsort(kind, kind="stable")]
        return found[["identifier", "finding", "first", "second", "spellings"]].reset_index(drop=True)

    @property
    def summary(self) -> str:
        return matched_text(**self.counts)

    def __repr__(self) -> str:
        return for_stdout(self.summary)

    def rows(self, repeats: Repeats | None) -> tuple[np.ndarray, np.ndarray]:
        """For each row of the joined table, its row in each survey, or −1. Raises InputError."""
        self._check(repeats)
        sides = []
        for places in self.places:
            side = pd.DataFrame({"place": places}).reset_index()
            is_dropped = repeats in ("first", "last") and side["place"].duplicated(repeats) & (places >= 0)
            sides.append(side[~np.broadcast_to(is_dropped, len(side))])
        pairs = sides[0].merge(sides[1][sides[1]["place"] >= 0], "left", "place").fillna(-1)
        rest = np.setdiff1d(sides[1]["index"], pairs["index_y"])
        return np.r_[pairs["index_x"], np.full(len(rest), -1)], np.r_[pairs["index_y"].astype(int), rest]

    def _check(self, repeats: Repeats | None) -> None:
        if repeats is not None:
            check_choice("way with repeated identifiers", repeats, ("first", "last", "all"))
        if not self.counts["both"]:
            examples = (quoted(self.table["identifier"][self.table[side] > 0], 3) for side in ("first", "second"))
            advice = (
                "Some differ only by case, spaces or leading zeros: pass loose=True in Python, or --loose-ids."
                if self.alike and self.loose is None
                else "Choose other columns, or stack the files if they hold different people."
            )
            has = (f"“{name}” has {each or 'none'}" for name, each in zip(self.names, examples, strict=True))
            raise InputError(f"No identifier is in both files: {', while '.join(has)}. {advice}")
        if len(self.repeated) and (repeats is None or (repeats == "all" and self.is_repeated_in_both)):
            more = "" if self.is_repeated_in_both else ', or "all" to give each of them the other file\'s answers'
            raise InputError(
                f"Several rows have the same identifier: {quoted(self.repeated['identifier'])}. Choose which to keep "
                f'(repeats= in Python, or --repeats): the "first" or the "last"{more}.'
            )


def match_surveys(
    first: Survey,
    second: Survey,
    on: str,
    *,
    second_on: str | None = None,
    loose: bool | None = None,
    names: Names | None = None,
) -> Matching:
    """See who would match, before `join_surveys`. Previews, pasted rows and imputed copies take no part.

    Parameters
    ----------
    first, second, on, second_on, loose, names
        As in `join_surveys`.

    Returns
    -------
    Matching
        It prints as the counts. `findings` lists every identifier, with its rows in each survey.

    Examples
    --------
    >>> first, second = lc.read_survey(b"id,x\\nA1,3\\nB2,4\\n"), lc.read_survey(b"id,y\\na1,5\\nB2,2\\n")
    >>> lc.match_surveys(first, second, "id").findings["finding"].tolist()
    ['written differently', 'written differently', 'matched']
    """
    names = checked_names(first, second, names)
    surveys, columns = (first, second), (on, second_on or on)
    for survey, column, name in zip(surveys, columns, names, strict=True):
        if not isinstance(column, str) or column not in survey.data:
            raise InputError(f"“{name}” has no column “{column}” to join by. It has {quoted(survey.data)}.")
    cells = [survey.stored(column) for survey, column in zip(surveys, columns, strict=True)]
    ids = pd.concat(map(as_text, cells), ignore_index=True)
    if len({each.dtype.kind in "if" for each in cells}) > 1:  # a column of numbers has lost its leading zeros
        ids = _replaced(ids, r"^0*(\d+)(\.0+)?$", r"\1")
    takes_part = np.concatenate([_are_people(each) for each in surveys])
    is_blank = (ids.isna() | ids.isin(_UNANSWERED)).to_numpy()
    places, distinct = ids.where(takes_part & ~is_blank).factorize()
    table = pd.DataFrame({"identifier": distinct})
    plain = _replaced(_replaced(table["identifier"].str.lower(), r"[\s\pZ]", ""), r"(^|\D)0+(\d)", r"\1\2")
    is_alike = plain.duplicated(keep=False)
    spellings = (table["identifier"][is_alike] + " / ").groupby(plain[is_alike]).sum().str.removesuffix(" / ")
    table["spellings"] = spellings.reindex(plain, fill_value="").array
    if loose:
        places, table = np.append(plain.factorize()[0], -1)[places], table[~plain.duplicated()].reset_index(drop=True)
    own = places[: len(first.data)], places[len(first.data) :]
    table["first"], table["second"] = (np.bincount(each[each >= 0], minlength=len(table)) for each in own)
    return Matching(names, table, own, int((takes_part & is_blank).sum()), len(spellings), loose)


def checked_names(first: Survey, second: Survey, names: Names | None) -> Names:
    """What to call the two, once it is certain that they can be combined."""
    if not (isinstance(first, Survey) and isinstance(second, Survey)):
        raise InputError("Only surveys can be joined. Open each file with read_survey first.")
    if second.sources:
        raise InputError("Add one file at a time: pass the survey that is already joined first.")
    taken = [each.name for each in first.sources]
    if names is None:
        name, number = first.name or "file 1", len(taken or [first]) + 1
        names = name, second.name if second.name not in ("", name, *taken) else f"file {number}"
    if len(names) != 2 or not all(isinstance(each, str) and each for each in names) or names[1] in (names[0], *taken):
        raise InputError('Give the two files different names, as in ("wave 1", "wave 2").')
    for survey, name in zip((first, second), names, strict=True):
        if not survey.data.index.equals(pd.RangeIndex(len(survey.respondents.ids))):
            raise InputError(f"The rows of “{name}” have been changed since it was read. Choose rows after joining.")
        for question in survey.file_questions:
            raise InputError(f"Settle this about “{name}” before joining. {question.note.worded(READING_NOTES)}")
    return names[0], names[1]


def likely_identifiers(first: Survey, second: Survey) -> tuple[str, str] | None:
    """Of the columns that tell many rows apart, the two that match most people. Namesakes count double."""

    def candidates(survey: Survey) -> list[str]:
        varied = [
            name for name in survey.data.columns if len(survey.categories.get(name, survey.data)) > len(survey.data) / 2
        ]
        roles = find_roles([column_of(name, survey.data[name]) for name in varied])
        words = (name for name in varied if name not in roles and not survey.is_numeric(name))
        people = (name for name, role in roles.items() if role is Role.PERSON)
        found = [survey.respondents.id_column, *people, *words, survey.data.columns[0]]
        return list(dict.fromkeys(filter(None, found)))[:_COLUMNS_TRIED]

    scores = {}
    for pair in product(candidates(first), candidates(second)):
        found = match_surveys(first, second, pair[0], second_on=pair[1], loose=True)
        if 2 * len(found.repeated) < len(found.table) or not found.is_repeated_in_both:
            scores[pair] = found.counts["both"] * (1 + (pair[0].casefold() == pair[1].casefold()))
    return max(filter(scores.__getitem__, scores), key=scores.__getitem__, default=None)


def _are_people(survey: Survey) -> np.ndarray:
    found = survey.respondents
    is_real = ~found.is_copy & (~found.is_preview | found.is_preview.all())
    for stacked in found.notes:
        copy = survey.data[stacked.facts["column"]]
        is_real &= ~(copy > copy.min()).to_numpy()
    return is_real


def _replaced(texts: pd.Series, pattern: str, replacement: str) -> pd.Series:
    """pandas would go through Python for each cell."""
    return pd.Series(pc.replace_substring_regex(pa.array(texts, pa.string()), pattern, replacement), dtype="str")
