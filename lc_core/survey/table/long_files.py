"""Give each person one row, in a file with a row for each answer or for each of REDCap's repeated instruments."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from lc_core.base import InputError, Note, quoted
from lc_core.survey import limits
from lc_core.survey.columns import Column, Numbers, RawTable, Wave, Words, as_pandas, as_text
from lc_core.survey.options import ReadOptions
from lc_core.survey.table.waves import MOST_WAVES

Waves = tuple[str, str] | None  # the person and the time, if people still have a row for each

# Each from the surest name to the least sure.
_PERSON = (r"(participant|respondent|subject|subj|person|record|user|case|vpn?)(private|public)?(id|no|nr)?", ".*id")
_QUESTION = (r"(question|item|variable|field|frage)(key|name|id|code|number|no)?", "key|name|measure|questiontext")
_ANSWER = (r"(response|answer|antwort|resp)(value|code)?", "value|wert|score|rating|(response|answer)text")
_MOST_REPEATED = 0.1  # of the answers, as when some people went back a page
_FEWEST_UNNAMED_QUESTIONS = 4  # fewer are as likely to be waves
_BOOKKEEPING = r"index|order|trial|page|position|number|time|date|duration|latency|(?<![a-z])(rt|id)(?![a-z])"
_EVENT, _INSTRUMENT, _INSTANCE = "(redcap)?eventname", "(redcap)?repeatinstrument", "(redcap)?repeatinstance"


def gather_people(table: RawTable, options: ReadOptions) -> Waves:
    """Answers that were words are raw text again afterwards, since some questions may have numbers alone."""
    named = {column.name: column for column in table.columns}
    if options.answer_rows:
        if absent := [name for name in options.answer_rows if name not in named]:
            raise InputError(f"The answers cannot be put side by side: the file has no column {quoted(absent)}.")
        if len(set(options.answer_rows)) < len(options.answer_rows):
            raise InputError("Choose three different columns: for the person, the question and the answer.")
        return _spread_answers(table, *(named[name] for name in options.answer_rows), is_asked_for=True)
    if options.keep_long or options.long_format:
        return None
    if counter := _called(table.columns, _INSTANCE):
        return _spread_instances(table, counter)
    found = _likely_columns(table.columns)
    return found and _spread_answers(table, *found, is_asked_for=False)


def _likely_columns(columns: list[Column]) -> tuple[Column, Column, Column] | None:
    """The person, the question and the answer, as far as names and counts can tell."""
    question, answer = _called(filter(_repeats, columns), *_QUESTION), _called(columns, *_ANSWER)
    if not (question and answer) and len(columns) == 3:
        _, question, answer = columns
        if not isinstance(question.cells, Words) or len(question.counts) < _FEWEST_UNNAMED_QUESTIONS:
            return None
    if not (question and answer and _repeats(question)):
        return None
    person = _called((each for each in columns if each is not question and _repeats(each)), *_PERSON) or columns[0]
    return (person, question, answer) if _repeats(person) and person not in (question, answer) else None


def _called(columns: Iterable[Column], *patterns: str) -> Column | None:
    keys = [(column, re.sub(r"[\W_]", "", column.name.casefold())) for column in columns]
    return next((column for pattern in patterns for column, key in keys if re.fullmatch(pattern, key)), None)


def _repeats(column: Column) -> bool:
    return 1 < len(column.counts) <= column.counts.sum() / 2


def _spread_answers(table: RawTable, person: Column, question: Column, answer: Column, *, is_asked_for: bool) -> Waves:
    people, asked = _codes(person), _codes(question)
    is_placed = (people >= 0) & (asked >= 0)
    rows = np.flatnonzero(is_placed & (_codes(answer) >= 0))  # an empty one may only mark the start of a page
    others = [each for each in table.columns if each not in (person, question, answer)]
    changing = [each for each in others if not _follows(each, people, rows)]
    of_questions = [each for each in changing if _follows(each, asked, rows)]
    of_answers = [each for each in changing if each not in of_questions]

    for time in (None, *sorted((each for each in of_answers if _variety(each) <= MOST_WAVES), key=_variety)):
        known, places = _places(people, time)
        repeats = int(pd.Index(places[rows] * _variety(question) + asked[rows]).duplicated().sum())
        if not (is_unclear := repeats >= _MOST_REPEATED * len(rows)):
            break
    if is_unclear and is_asked_for:
        raise InputError(
            f"The answers cannot be put side by side: “{answer.name}” does not hold one answer for each "
            f"“{person.name}” and “{question.name}”. Choose other columns."
        )
    # Trials with several measures each are data as they stand.
    measures = (each for each in of_answers if each is not time and isinstance(each.cells, Numbers))
    has_more = any(_variety(each) > 2 and not re.search(_BOOKKEEPING, each.name, re.IGNORECASE) for each in measures)
    if is_unclear or (not is_asked_for and (has_more or _follows(question, people, rows))):
        return None

    by_question = pd.Series(rows).groupby(asked[rows])
    limits.check_shape(places.max() + 1, by_question.ngroups + len(others))
    names = as_text(pd.Series(as_pandas(question)))
    if isinstance(question.cells, Numbers):
        names = question.name + names
    worded = max((each for each in of_questions if isinstance(each.cells, Words)), key=_variety, default=None)
    labels = pd.Series(as_pandas(worded)).fillna("") if worded and _variety(worded) > by_question.ngroups / 2 else None
    left_out = [each for each in changing if each is not time and (labels is None or each is not worded)]
    kept = [person, *(each for each in others if each is time or each not in changing)]
    table.columns = [_gathered(each, _filled(each, known), places) for each in kept]
    for _, group in by_question:
        column, at = _gathered(answer, own := group.to_numpy(), places), own[0]
        cells = column.cells
        table.columns.append(
            replace(
                column,
                name=names[at],
                label=question.value_labels.get(as_pandas(question)[at], "") if labels is None else labels[at],
                export_id="",
                cells=pa.chunked_array([cells.to_text().fill_null("")]) if isinstance(cells, Words) else cells,
            )
        )
    facts = {"rows": int(is_placed.sum()), "people": len(person.counts), "lost": int((~is_placed).sum())}
    table.notes.append(Note("answers gathered", person=person.name, question=question.name, **facts))
    if left_out:
        table.notes.append(Note("columns of answers", columns=[each.name for each in left_out]))
    if repeats:
        table.notes.append(Note("answered again", count=repeats))
    return (person.name, time.name) if time else None


def _spread_instances(table: RawTable, counter: Column) -> Waves:
    instance, event, instrument = counter.cells, _called(table.columns, _EVENT), _called(table.columns, _INSTRUMENT)
    # The record is on every row, and the first column unless the columns were moved.
    most = max(each.counts.sum() for each in table.columns)
    person = _called((each for each in table.columns if each.counts.sum() == most), *_PERSON) or table.columns[0]
    if not isinstance(instance, Numbers) or not 0 < len(instance.tally[0]) <= MOST_WAVES or person is counter:
        return None
    people, numbers = _codes(person), np.nan_to_num(instance.values, nan=1)
    known, places = _places(people, event)
    columns = []
    for column in dict.fromkeys([person, *table.columns]):
        if column in (instrument, counter):
            continue
        rows = _filled(column, known)
        is_on_main_rows = np.isnan(instance.values[rows]).any()
        is_once = column in (person, event) or (is_on_main_rows and _follows(column, places, rows))
        parts: dict[float | None, np.ndarray] = {None: rows}
        if not is_once and (numbers[rows] != 1).any():
            parts = {number: rows[numbers[rows] == number] for number in np.unique(numbers[rows]).tolist()}
        for number, own in parts.items():
            if not _follows(column, places, own):  # the same record twice, which is for the user to sort out
                return None
            columns.append((number or 0, _in_wave(_gathered(column, own, places), number)))
        limits.check_shape(places.max() + 1, len(columns))
    table.columns = [column for _, column in sorted(columns, key=lambda each: each[0])]
    table.columns[0].export_id = "redcap_record"  # the columns that showed it to be REDCap's are gone
    facts = {"rows": len(known), "people": len(person.counts), "lost": len(people) - len(known)}
    table.notes.append(Note("instances gathered", person=person.name, **facts))
    return (person.name, event.name) if event and 1 < len(event.counts) <= MOST_WAVES else None


def _in_wave(column: Column, number: float | None) -> Column:
    if number is None:
        return column
    wave = Wave(column.name, f"t{number:g}", number)
    return replace(column, name=f"{column.name}_{wave.label}", wave=wave, export_id=column.export_id or column.name)


def _codes(column: Column) -> np.ndarray:
    """−1 for a blank."""
    cells = column.cells
    return cells.positions.astype(int) if isinstance(cells, Words) else pd.factorize(cells.values)[0]


def _places(people: np.ndarray, time: Column | None) -> tuple[np.ndarray, np.ndarray]:
    """The rows that name a person, and the new row of each row: one for each person and time."""
    known, places = np.flatnonzero(people >= 0), np.full(len(people), -1)
    places[known] = pd.factorize((people * (_variety(time) + 1) + _codes(time) if time else people)[known])[0]
    return known, places


def _filled(column: Column, rows: np.ndarray) -> np.ndarray:
    return rows[_codes(column)[rows] >= 0]


def _follows(column: Column, groups: np.ndarray, rows: np.ndarray) -> bool:
    """Whether it never changes within a group."""
    rows = _filled(column, rows)
    codes, last = _codes(column)[rows], np.zeros(groups.max() + 1, int)
    last[groups[rows]] = codes
    return bool((last[groups[rows]] == codes).all())


def _gathered(column: Column, rows: np.ndarray, places: np.ndarray) -> Column:
    """With each of these rows in its place. Of several for one place, the last counts."""
    source = np.full(places.max() + 1, -1)
    np.maximum.at(source, places[rows], rows)
    return column.taken(source)


def _variety(column: Column) -> int:
    return len(column.counts)
