"""The files of an analysis, and the one survey that they make."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from lc_core import InputError, ReadOptions, Survey, join_surveys, match_surveys, read_survey
from lc_core.base import quoted
from lc_core.survey import Matching, Repeats, as_number


@dataclass(frozen=True)
class DataFile:
    file_name: str
    reading: ReadOptions = field(default_factory=ReadOptions)
    # Ends the names of its columns where they clash, so it stays when the file itself is renamed.
    name: str = ""
    # How it goes with the files before it, as in `join_surveys`.
    on: str | None = None
    second_on: str | None = None
    loose: bool | None = None
    repeats: Repeats | None = None

    def read(self, content: bytes | Path) -> Survey:
        try:
            return read_survey(content, name=self.file_name, options=self.reading)
        except InputError as error:
            raise InputError(f"{self.file_name}: {error}") from None

    def keywords(self, earlier: Sequence[DataFile]) -> dict[str, Any]:
        """Of `join_surveys`."""
        given = {key: value for key in ("second_on", "loose", "repeats") if (value := getattr(self, key)) is not None}
        return {"on": self.on, **given, "names": (" + ".join(each.name for each in earlier), self.name)}

    def match(self, first: Survey, own: Survey, earlier: Sequence[DataFile]) -> Matching:
        return match_surveys(first, own, **replace(self, repeats=None).keywords(earlier))


Files = tuple[DataFile, ...]


def title_of(files: Files) -> str:
    return " + ".join(dict.fromkeys(each.file_name for each in files))


def read_files(files: Files, contents: Sequence[bytes | Path]) -> Survey:
    survey = files[0].read(contents[0])
    for at, file in enumerate(files[1:], 1):
        survey = join_surveys(survey, file.read(contents[at]), **file.keywords(files[:at]))
    return survey


def corrected(files: Files, survey: Survey, more: ReadOptions) -> Files:
    """A correction to a column of their `survey` goes to each file that has the column, under its name there."""
    if unknown := more.corrected_columns - {*source.columns for source in survey.sources}:
        raise InputError(f"A correction names {quoted(sorted(unknown))}, but none of the files has such a column.")
    changed = []
    for file, source in zip(files, survey.sources, strict=True):
        own = more.for_columns(source.columns)
        # Of stacked files, one may hold numbers where another has words.
        codes = {
            name: fitting
            for name, given in own.answer_codes.items()
            if (fitting := {a: n for a, n in given.items() if name not in source.numeric or as_number(a) is not None})
        }
        reading = file.reading.with_corrections(replace(own, answer_codes=codes))
        if more.unweighted and any(each.note.facts["column"] in source.columns for each in survey.own_weights):
            reading = replace(reading, unweighted=True)
        changed.append(replace(file, reading=reading))
    return tuple(changed)


def same_columns(old: Survey, new: Survey, places: Sequence[int | None]) -> dict[str, str]:
    """What the old survey's columns are called in the new one. `places` says which of its files each old one is."""

    def origins(survey: Survey) -> list[dict[str, str]]:
        return [each.columns for each in survey.sources] or [{name: name for name in survey.data.columns}]

    found = {old.file_column: new.file_column} if old.file_column and new.file_column else {}
    for columns, place in zip(origins(old), places, strict=True):
        now = {} if place is None else {own: name for name, own in origins(new)[place].items()}
        found = {name: now[own] for name, own in columns.items() if own in now} | found
    return found
