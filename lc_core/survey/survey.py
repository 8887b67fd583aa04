"""A survey as it was read, with the choices that were made on the way."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from lc_core.base import Note, for_stdout, number_text
from lc_core.survey.answers.code_rules import SCALE_TOP, is_rating
from lc_core.survey.answers.scale_doubts import ScaleCodes
from lc_core.survey.columns import Column, FileLayout, Wave, as_pandas
from lc_core.survey.decisions import AnswerBlock, Decision, MissingCode
from lc_core.survey.options import RowFilter
from lc_core.survey.rows.respondents import Respondents, exclusion_table
from lc_core.survey.sentences import READING_NOTES, Sentence, sentence
from lc_core.survey.words.vocabulary import no_answers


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
    #: Identifiers, timings and the like.
    metadata: list[str]
    #: Columns to offer as items: numbers, and words that only wait for their order.
    items: list[str]
    layout: FileLayout
    decisions: list[Decision]
    respondents: Respondents
    #: The columns that were recoded, as the file holds them.
    as_stored: dict[str, Column]
    #: For each column with few enough values to filter by: value → number of rows.
    categories: dict[str, dict[str | float, int]] = field(default_factory=dict)
    #: For each column that is one of several occasions of a question.
    waves: dict[str, Wave] = field(default_factory=dict)
    answer_blocks: list[AnswerBlock] = field(default_factory=list)
    missing_codes: list[MissingCode] = field(default_factory=list)
    _doubts: dict[object, list[Decision]] = field(default_factory=dict)

    @property
    def notes(self) -> list[str]:
        """`handling`, as sentences."""
        return [note.worded(READING_NOTES) for note in self.handling]

    def __repr__(self) -> str:
        rows, columns = self.data.shape
        return for_stdout("\n".join([f"Survey of {rows:,} rows and {columns:,} columns", *self.notes]))

    def open_questions(self, columns: Iterable[str], scales: Iterable[Sequence[str]] = ()) -> list[Sentence[Decision]]:
        """What must be settled before these columns are analysed. `scales` are sets of them that the user has made."""
        chosen = set(columns)
        found = [each for each in self.decisions if each.is_open and not chosen.isdisjoint(each.columns)]
        named = [names for names in self.scales.values() if not chosen.isdisjoint(names)]
        # A column on its own may be a code for categories, about whose order there is nothing to doubt.
        groups = [
            *((names, True) for names in (*named, *scales)),
            *(([name], False) for name in sorted(chosen, key=str)),
        ]
        for names, is_scale in groups:
            if all(set(names).isdisjoint(each.columns) for each in found):
                if (key := (*names, is_scale)) not in self._doubts:
                    self._doubts[key] = self._find_doubts(names, is_scale)
                found += [each for each in self._doubts[key] if not chosen.isdisjoint(each.columns)]
        return [sentence(each.note, each) for each in found]

    def answers(self, columns: Iterable[str]) -> pd.DataFrame:
        """Each `answer` as the file holds it, with its `label`, `count` and `number` (NaN if it is missing)."""
        tables = []
        for name in columns:
            stored, cells = self.as_stored.get(name), self.data[name]
            labels = stored.value_labels if stored else self.value_labels.get(name, {})
            original = pd.Series(as_pandas(stored)) if stored else cells
            first, counts = original.dropna().drop_duplicates(), original.value_counts()
            numbers = cells[first.index] if self.is_numeric(name) else pd.Series(np.nan, first.index)
            rows = [
                (each if isinstance(each, str) else number_text(each), labels.get(each, ""), counts[each], number)
                for each, number in zip(first, numbers, strict=True)
            ]
            tables.append(pd.DataFrame(rows, columns=["answer", "label", "count", "number"]))
        table = pd.concat(tables).groupby(["answer", "number"], dropna=False, as_index=False)
        return table.agg({"label": "max", "count": "sum"}).sort_values(["number", "answer"], ignore_index=True)

    def is_numeric(self, column: str) -> bool:
        return self.data[column].dtype.kind in "if"

    def wave_of(self, columns: Iterable[str]) -> Wave | None:
        """If they all belong to one."""
        waves = [self.waves.get(name) for name in columns]
        return waves[0] if waves and all(waves) and len({each.label for each in waves if each}) == 1 else None

    def select_rows(self, filter: RowFilter | None = None) -> tuple[pd.DataFrame, list[Sentence[Note]]]:
        """The rows to analyse, under their row labels in `data`, and what to tell the user about them."""
        rows, notes = self.respondents.select(self.data, self.value_labels, filter or RowFilter())
        return rows, [sentence(note, note) for note in notes]

    def exclusions(self, filter: RowFilter | None = None, missing: Iterable[Note] = ()) -> pd.DataFrame:
        """From the rows in the file to those analysed. `missing` is an analysis's `exclusions`."""
        chosen = [each.about for each in self.select_rows(filter)[1]]
        filtered = [note for note in self.handling if note.kind == "own filter"]
        return exclusion_table(self.rows_in_file, [*filtered, *chosen, *missing])

    def _find_doubts(self, names: Sequence[str], is_scale: bool) -> list[Decision]:
        states = {name: block.state for block in self.answer_blocks for name in block.columns}
        names = [
            name
            for name in names
            if states.get(name, "recognised") == "recognised"
            and self.is_numeric(name)
            and is_rating(np.array(list(self.categories.get(name, ()))))
        ]
        if not names:
            return []
        codes = [each for each in self.missing_codes if not set(names).isdisjoint(each.columns)]
        missing, kept = ({each.code for each in codes if each.is_missing is wanted} for wanted in (True, False))
        labels = {code: label for name in names for code, label in self.value_labels.get(name, {}).items()}
        unanswered = no_answers(labels.values())
        labels = {
            code: label
            for code, label in labels.items()
            if abs(code) <= SCALE_TOP and code not in missing and label not in unanswered
        }
        # Where an item has no labels, those of the others say nothing about its codes.
        scale = ScaleCodes(self.data[names], labels if self.value_labels.keys() >= set(names) else {}, kept)
        if is_scale:
            return scale.doubts(missing, are_words=names[0] in states)
        return [] if names[0] in states else list(scale.from_labels())
