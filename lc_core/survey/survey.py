"""A survey as it was read, with the choices that were made on the way."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import pandas as pd

from lc_core.base import Note
from lc_core.survey.decisions import AnswerBlock, Decision, MissingCode
from lc_core.survey.options import RowFilter
from lc_core.survey.rows import Respondents
from lc_core.survey.sentences import READING_NOTES
from lc_core.survey.table import FileLayout


@dataclass(eq=False, repr=False)
class Survey:
    #: Every respondent's row, in the file's column order. Columns are float64, int64 or text.
    data: pd.DataFrame
    #: Question texts, for the columns that have one.
    labels: dict[str, str]
    #: Each thing that was done to the file.
    handling: list[Note]
    value_labels: dict[str, dict[float, str]]
    #: Numeric items that belong together, by a name such as "PHQ_1…PHQ_9".
    scales: dict[str, list[str]]
    #: Identifiers, timings and the like.
    metadata: list[str]
    #: Columns to offer as items: numbers, and words that only wait for their order.
    items: list[str]
    layout: FileLayout
    decisions: list[Decision]
    respondents: Respondents
    #: For each column with few enough values to filter by: value → number of rows.
    categories: dict[str, dict[str | float, int]] = field(default_factory=dict)
    answer_blocks: list[AnswerBlock] = field(default_factory=list)
    missing_codes: list[MissingCode] = field(default_factory=list)

    @property
    def notes(self) -> list[str]:
        """`handling`, as sentences."""
        return [note.worded(READING_NOTES) for note in self.handling]

    def __repr__(self) -> str:
        rows, columns = self.data.shape
        return "\n".join([f"Survey of {rows:,} rows and {columns:,} columns", *self.notes])

    def open_decisions(self, columns: Iterable[str]) -> list[Decision]:
        chosen = set(columns)
        return [found for found in self.decisions if found.is_open and not chosen.isdisjoint(found.columns)]

    def open_questions(self, columns: Iterable[str]) -> list[str]:
        """What the user has to settle before these columns can be analysed."""
        return [found.note.worded(READING_NOTES) for found in self.open_decisions(columns)]

    def select_rows(self, filter: RowFilter | None = None) -> tuple[pd.DataFrame, list[str]]:
        """The rows to analyse, under their row labels in `data`, and what to tell the user about them."""
        rows, notes = self.choose_rows(filter or RowFilter())
        return rows, [note.worded(READING_NOTES) for note in notes]

    def choose_rows(self, wanted: RowFilter) -> tuple[pd.DataFrame, list[Note]]:
        return self.respondents.select(self.data, self.value_labels, wanted)
