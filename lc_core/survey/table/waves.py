"""The same questions at several times: recognise them side by side, or put them side by side from a long file."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from lc_core.base import InputError, Note, number_text, quoted
from lc_core.survey import limits
from lc_core.survey.columns import Column, RawTable, Wave, as_pandas

MOST_WAVES = 50
_NUMBERED = r"(?:t|w|wave|time|mzp)[._]?\d{1,2}"
_TIMES = frozendict({"pre": 0, "baseline": 0, "bl": 0, "post": 100, "fu": 200, "followup": 200})
_NAMED = r"pre|post|baseline|bl|(?:fu|follow[._-]?up)\d{0,2}"
_SHAPES = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<stem>.+?)(?:[._ -]+|(?<=\d)|(?-i:(?<=[a-z])(?=[A-Z])))(?P<wave>{_NUMBERED}|{_NAMED})",
        r"(?P<stem>.+?)[._ -]+(?P<wave>(?:19|20)\d\d)",
        rf"(?P<wave>{_NUMBERED})[._ -]*(?P<stem>[^\W\d_].*)",
        rf"(?P<wave>{_NAMED})[._ -]+(?P<stem>[^\W\d_].*)",
        rf"(?P<stem>.+?)[._ -](?P<wave>{_NUMBERED}|{_NAMED})(?P<item>[._ -]\d+[a-z]?)",
    )
)
_LONGEST_NAME = 80


def mark_waves(columns: list[Column]) -> None:
    """Give a column its wave if its name has one, and the rest of the name comes again with another."""
    found = {}
    for column in columns:
        matches = (shape.fullmatch(column.name) for shape in _SHAPES if len(column.name) <= _LONGEST_NAME)
        if column.wave is None and (match := next(filter(None, matches), None)):
            stem = match["stem"] + match.groupdict().get("item", "")
            found[column.name] = Wave(stem, match["wave"], _time(match["wave"]))
    repeats = Counter(wave.stem.casefold() for wave in found.values())
    for column in columns:
        if column.name in found and repeats[found[column.name].stem.casefold()] > 1:
            column.wave = found[column.name]


def time_in(file_name: str) -> float | None:
    """Of a file such as “study_wave2” or “pre”."""
    found = re.search(rf"(?<![a-z])({_NUMBERED}|{_NAMED})(?![a-z\d])", file_name, re.IGNORECASE)
    return _time(found[1]) if found else None


def _time(label: str) -> float:
    return _TIMES.get(re.sub(r"[^a-z]", "", label.lower()), 0) + int(re.sub(r"\D", "", label) or 0)


def widen(table: RawTable, person: str, time: str) -> None:
    """One row for each person. A column that never changes within a person is kept once."""
    named = {column.name: column for column in table.columns}
    if absent := [name for name in (person, time) if name not in named]:
        raise InputError(f"The waves cannot be put side by side: the file has no column {quoted(absent)}.")
    if person == time:
        raise InputError("Choose one column that names the person, and another that names the time.")
    who, when = (pd.Series(as_pandas(named[name])) for name in (person, time))
    rows = np.flatnonzero(who.notna() & when.notna())
    people, ids = pd.factorize(who.iloc[rows])
    waves, times = pd.factorize(when.iloc[rows], sort=when.dtype.kind in "if")
    if not 2 <= len(times) <= MOST_WAVES:
        raise InputError(
            f"A time column needs 2 to {MOST_WAVES} values that people share, such as 1, 2, 3; “{time}” has "
            f"{len(times):,}."
        )
    if len(twice := np.flatnonzero(pd.Index(people * len(times) + waves).duplicated())):
        raise InputError(
            f"{person} {_text(ids[people[twice[0]]])} has more than one row with {time} "
            f"{_text(times[waves[twice[0]]])}. Choose other columns, or remove the repeated rows from the file."
        )
    limits.check_shape(len(ids), len(times) * (len(named) - 2))
    places = np.full((len(times), len(ids)), -1)
    places[waves, people] = rows

    once, repeated = [], []
    for column in table.columns:
        if column.name != time:
            values = pd.Series(as_pandas(column)).iloc[rows].reset_index(drop=True)
            by_person = values.groupby(people)
            if by_person.nunique().max() > 1 or (by_person.count().max() == 1 and len(set(waves[values.notna()])) > 1):
                repeated.append(column)
            else:
                source = np.full(len(ids), -1)
                source[people[values.notna()]] = rows[values.notna()]
                once.append(column.taken(source))
    table.columns = once
    for value, own in zip(times, places, strict=True):
        is_number = not isinstance(value, str)
        label = f"t{_text(value)}" if is_number else _text(value)
        known = (
            float(value) if is_number else _time(label) if re.fullmatch(f"{_NUMBERED}|{_NAMED}", label, re.I) else None
        )
        table.columns += [
            replace(
                column.taken(own),
                name=f"{column.name}_{label}",
                wave=Wave(column.name, label, known),
                export_id=column.export_id or column.name,
            )
            for column in repeated
        ]
    facts = {"rows": len(rows), "people": len(ids), "waves": len(times), "lost": len(who) - len(rows)}
    table.notes.append(Note("widened", person=person, time=time, **facts))


def _text(value: object) -> str:
    return value if isinstance(value, str) else number_text(float(value))  # type: ignore[arg-type]
