"""A survey as it was read, with the choices that were made on the way."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from lc_core.survey.options import RowFilter

if TYPE_CHECKING:
    import pandas as pd

    from lc_core.survey.findings import AnswerBlock, Finding, MissingCode
    from lc_core.survey.rows import Respondents
    from lc_core.survey.table import Source


@dataclass(eq=False, repr=False)
class Survey:
    #: Every respondent's row, in the file's column order. Columns are float64, int64 or text.
    data: pd.DataFrame
    #: Question texts, for the columns that have one.
    labels: dict[str, str]
    #: Each thing that was done to the file, as a sentence.
    notes: list[str]
    value_labels: dict[str, dict[float, str]]
    #: Numeric items that belong together, by a name such as "PHQ_1…PHQ_9".
    scales: dict[str, list[str]]
    #: Identifiers, timings and the like.
    metadata: list[str]
    #: Columns to offer as items: numbers, and words that only wait for their order.
    items: list[str]
    source: Source
    findings: list[Finding]
    respondents: Respondents
    #: For each column with few enough values to filter by: value → number of rows.
    categories: dict[str, dict[str | float, int]] = field(default_factory=dict)
    answer_blocks: list[AnswerBlock] = field(default_factory=list)
    missing_codes: list[MissingCode] = field(default_factory=list)

    def __repr__(self) -> str:
        rows, columns = self.data.shape
        return "\n".join([f"Survey of {rows:,} rows and {columns:,} columns", *self.notes])

    def open_findings(self, columns: Iterable[str]) -> list[Finding]:
        chosen = set(columns)
        return [found for found in self.findings if found.is_open and not chosen.isdisjoint(found.columns)]

    def open_questions(self, columns: Iterable[str]) -> list[str]:
        """What the user has to settle before these columns can be analysed."""
        return [found.sentence for found in self.open_findings(columns)]

    def select_rows(self, filter: RowFilter | None = None) -> tuple[pd.DataFrame, list[str]]:
        """The rows to analyse, under their row labels in `data`, and what to tell the user about them."""
        return self.respondents.select(self.data, self.value_labels, filter or RowFilter())
