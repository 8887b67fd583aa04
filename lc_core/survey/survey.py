"""A survey as it was read, with the choices that were made on the way."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from lc_core.base import InputError, Note, for_stdout
from lc_core.survey.answers.questions import Questions
from lc_core.survey.columns import Column, FileLayout, Wave, Words, as_pandas
from lc_core.survey.decisions import AnswerBlock, Decision, MissingCode, OwnSetting, UnclearDecimal
from lc_core.survey.options import Condition, RowFilter
from lc_core.survey.rows.conditions import Answers
from lc_core.survey.rows.respondents import Respondents, exclusion_table
from lc_core.survey.sentences import READING_NOTES, Sentence, sentence


@dataclass(frozen=True)
class Source:
    """One of the files of a survey."""

    name: str
    #: Each of its columns in the survey → what the file calls it.
    columns: dict[str, str]
    #: Those that the file holds as numbers, by its own names.
    numeric: frozenset[str]


@dataclass(eq=False, repr=False)
class Survey:
    #: Every row that the file's own filter keeps, in the file's column order. Columns are float64, int64 or text.
    data: pd.DataFrame
    rows_in_file: int
    #: Question texts, for the columns that have one.
    labels: dict[str, str]
    #: Each thing that was done to the file.
    handling: list[Note]
    value_labels: dict[str, dict[float, str]]
    #: Numeric items that belong together, by a name such as "PHQ_1…PHQ_9".
    scales: dict[str, list[str]]
    #: Columns that add up others, with those others.
    totals: dict[str, list[str]]
    #: For each item that the file holds more than once, reversed or recoded, all of its columns.
    copies: dict[str, list[str]]
    #: Identifiers, timings and the like, unless they sort the rows into a few groups.
    metadata: list[str]
    #: Columns to offer as items: numbers, and words that only wait for their order.
    items: list[str]
    layout: FileLayout
    decisions: list[Decision]
    respondents: Respondents
    #: The columns that were recoded or have an order of their own, as the file holds them.
    as_stored: dict[str, Column]
    #: For each column with few enough values to filter by: value → number of rows.
    categories: dict[str, dict[str | float, int]] = field(default_factory=dict)
    #: For each column that is one of several occasions of a question.
    waves: dict[str, Wave] = field(default_factory=dict)
    #: What to call the file beside others: its sheet, or its name without the ending.
    name: str = ""
    #: Of a survey that was joined or stacked: its files, and the column that says which of them a row came from.
    sources: list[Source] = field(default_factory=list)
    file_column: str | None = None

    @property
    def answer_blocks(self) -> list[AnswerBlock]:
        return [each for each in self.decisions if isinstance(each, AnswerBlock)]

    @property
    def missing_codes(self) -> list[MissingCode]:
        return [each for each in self.decisions if isinstance(each, MissingCode)]

    @property
    def own_weights(self) -> list[OwnSetting]:
        return [each for each in self.decisions if isinstance(each, OwnSetting) and each.option == "unweighted"]

    @property
    def file_questions(self) -> list[Decision]:
        """Those that only reading this file again can settle, so that they come before a join."""
        of_file = (each for each in self.decisions if isinstance(each, UnclearDecimal | OwnSetting))
        return [each for each in of_file if each.is_open and each not in self.own_weights]

    @cached_property
    def questions(self) -> Questions:
        return Questions(self.data, self.decisions, list(self.scales.values()), self.categories, self.value_labels)

    @property
    def notes(self) -> list[str]:
        """`handling`, as sentences."""
        return [note.worded(READING_NOTES) for note in self.handling]

    def __repr__(self) -> str:
        rows, columns = self.data.shape
        return for_stdout("\n".join([f"Survey of {rows:,} rows and {columns:,} columns", *self.notes]))

    def open_questions(self, columns: Iterable[str], scales: Iterable[Sequence[str]] = ()) -> list[Sentence[Decision]]:
        """What must be settled before these columns are analysed. `scales` are sets of them that the user has made."""
        return [sentence(each.note, each) for each in self.questions.about(columns, scales)]

    def answers(self, columns: Iterable[str]) -> pd.DataFrame:
        """Each `answer` as the file holds it, with its `label`, `count` and `number` (NaN if it is missing)."""
        tables = [self._answers_in(name).table() for name in columns]
        table = pd.concat(tables).groupby(["answer", "number"], dropna=False, as_index=False)
        return table.agg({"label": "max", "count": "sum"}).sort_values(["number", "answer"], ignore_index=True)

    def is_numeric(self, column: str) -> bool:
        return self.data[column].dtype.kind in "if"

    def stored(self, column: str) -> pd.Series:
        """As the file holds it."""
        return pd.Series(as_pandas(self.as_stored[column])) if column in self.as_stored else self.data[column]

    def wave_of(self, columns: Iterable[str]) -> Wave | None:
        """If they all belong to one."""
        waves = [self.waves.get(name) for name in columns]
        return waves[0] if waves and all(waves) and len({each.label for each in waves if each}) == 1 else None

    def select_rows(self, filter: RowFilter | None = None) -> tuple[pd.DataFrame, list[Sentence[Note]]]:
        """The rows to analyse, under their row labels in `data`, and what to tell the user about them."""
        rows, notes = self.respondents.select(self.data, self._answers_in, filter or RowFilter())
        return rows, [sentence(note, note) for note in notes]

    def exclusions(self, filter: RowFilter | None = None, missing: Iterable[Note] = ()) -> pd.DataFrame:
        """From the rows in the file to those analysed. `missing` is an analysis's `exclusions`."""
        chosen = [each.about for each in self.select_rows(filter)[1]]
        filtered = [note for note in self.handling if note.kind == "own filter"]
        return exclusion_table(self.rows_in_file, [*filtered, *chosen, *missing])

    def in_answers(self, filter: RowFilter, reread: Survey | None = None) -> RowFilter:
        """The same filter, naming each answer as the file holds it and not by the number that it has for now.

        With `reread`, the same file under other numbers, it keeps the same people there too.
        """

        def named(condition: Condition) -> Condition:
            if condition.column not in self.data or (reread and condition.column not in reread.data):
                return condition
            answers = self._answers_in(condition.column)
            condition = answers.named(condition)
            # While the order was in question, "at least" had no meaning yet that could be kept.
            if not reread or any(
                isinstance(each, AnswerBlock) for each in self.questions.about([condition.column], ())
            ):
                return condition
            return answers.carried(condition, reread._answers_in(condition.column))

        conditions = tuple(map(named, filter.all_conditions))
        return filter if conditions == filter.all_conditions else filter.with_conditions(conditions)

    def _answers_in(self, name: str) -> Answers:
        if name not in self.data:
            raise InputError(f"Rows cannot be chosen by “{name}”: the file has no such column.")
        stored, cells = self.as_stored.get(name), self.data[name]
        if stored is None:
            return Answers(cells, cells, self.value_labels.get(name, {}))
        # Words that only other items of the block have are steps of this one too.
        labels = self.value_labels.get(name, {}) if isinstance(stored.cells, Words) else stored.value_labels
        return Answers(self.stored(name), cells, labels)
