"""Every choice from reading the file to the seed, and the run that follows from them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import pandas as pd

from lc_app.runs.design import plausible_suspects, repeating_identifier
from lc_core import InputError, ReadOptions, RowFilter, Survey, fingerprint
from lc_core.algorithm import check_settings
from lc_core.analysis import Analysis, analyse_pair
from lc_core.base import (
    COLUMN_LISTS,
    Constructs,
    Names,
    Note,
    Runner,
    Settings,
    dump_stored,
    load_stored,
    quoted,
    shorten,
)
from lc_core.groups import GroupAnalysis, analyse_each_group
from lc_core.scores import Scale, check_present
from lc_core.survey import EXCLUSIONS, READING_NOTES, READING_WARNINGS, Decision, own_part
from lc_core.suspects import columns_of

FORMAT_VERSION = 3
VERDICT_RULE = 2  # 1 checked LC's direction on the scores; 2 compares models of the items
RULE_HAS_CHANGED = (
    "The verdict's rule has changed since this analysis was saved: it now rests on a model of the items. "
    "LC and DDA give the same numbers as before, but the verdict may differ."
)


@dataclass(frozen=True)
class Recipe:
    settings: Settings
    reading: ReadOptions = field(default_factory=ReadOptions)
    rows: RowFilter = field(default_factory=RowFilter)
    is_map: bool = False  # of the constructs; then the settings name no items
    constructs: Constructs = field(default_factory=dict)
    times: dict[str, float] = field(default_factory=dict)
    # Columns that the user has called a consequence or another measure of a construct.
    not_suspects: tuple[str, ...] = ()
    are_rows_independent: bool = False  # by the user's word, although an identifier repeats

    def for_columns(self, new_names: dict[str, str]) -> Recipe:
        """With only what concerns these columns, under their new names. The reading stays as it is."""

        def moved(names: Iterable[str]) -> tuple[str, ...]:
            return tuple(new_names[name] for name in names if name in new_names)

        old = self.settings
        changes: dict[str, Any] = {role: moved(getattr(old, role)) for role in COLUMN_LISTS} | {
            "construct_covariates": {
                name: own for name, items in old.construct_covariates.items() if (own := moved(items))
            },
            "group": new_names.get(old.group or ""),
            "cluster": new_names.get(old.cluster or ""),
            "suspects": tuple(each for each in old.suspects if moved(columns_of(each)) == columns_of(each)),
        }
        return replace(
            self,
            settings=replace(old, **changes),
            rows=self.rows.for_columns(new_names),
            constructs={name: moved(items) for name, items in self.constructs.items()},
            not_suspects=moved(self.not_suspects),
        )

    @property
    def scales(self) -> list[tuple[str, ...]]:
        """The items of each construct that is analysed."""
        return list(self.constructs.values()) if self.is_map else [self.settings.xi, self.settings.eta]

    @property
    def items(self) -> tuple[str, ...]:
        return tuple(chain(*self.scales))

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys([*self.items, *self.settings.columns]))

    def at(self, alpha: float, names: Names) -> Recipe:
        return replace(self, settings=replace(self.settings, alpha=alpha, names=names))

    def open_decisions(self, survey: Survey) -> list[Decision]:
        """What must be settled first. A covariate or a group in words is a set of categories as it stands."""
        scales = [*self.scales, *self.settings.construct_covariates.values()]
        items = set(chain(*scales))
        numeric = [name for name in self.columns if name in items or survey.is_numeric(name)]
        questions = survey.open_questions([name for name in numeric if name != self.settings.cluster], scales)
        return [each.about for each in questions]

    def unsettled_identifier(self, survey: Survey) -> str | None:
        """One that repeats in the chosen rows, about which the user has said nothing."""
        if self.settings.cluster is not None or self.are_rows_independent:
            return None
        return repeating_identifier(survey, survey.select_rows(self.rows)[0], self.columns)

    def select(self, survey: Survey) -> tuple[pd.DataFrame, list[Note]]:
        """The rows to analyse, from a survey that was read with `reading`; and notes on them and the columns."""
        columns = self.columns
        check_present(survey.data, columns)
        if questions := [each.note.worded(READING_NOTES) for each in self.open_decisions(survey)]:
            raise InputError(f"Settle this before running. {' '.join(questions)}")
        for items in (*self.scales, *self.settings.construct_covariates.values()):
            for total in items:
                if parts := [name for name in survey.totals.get(total, ()) if name in items]:
                    raise InputError(f"“{total}” is a total that includes {quoted(parts)}. Remove it from the items.")
        data, said = survey.select_rows(self.rows)
        notes = [each.about for each in said]
        if (cluster := self.settings.cluster) is not None:
            notes = [note for note in notes if note.kind != "repeats kept"]
            notes.append(Note("clustered", column=cluster, count=data[cluster].nunique()))
        elif not self.are_rows_independent:
            nested = repeating_identifier(survey, data, columns)
            if nested and nested != survey.respondents.id_column:
                notes.append(Note("nested", column=nested, count=data[nested].nunique()))
        of_file = [
            note
            for note in survey.handling
            if note.kind in (*READING_WARNINGS, "widened") and note.kind not in EXCLUSIONS
        ]
        found = [each.note for each in survey.decisions if not each.is_open and set(each.columns) & set(columns)]
        return data, of_file + found + notes

    def with_suspects(self, survey: Survey) -> Settings:
        """The settings, with the file's other plausible columns among the suspects."""
        # The groups' column is the likeliest of all, since the overall result pools them.
        in_use = replace(self, settings=replace(self.settings, group=None)).columns
        found = dict.fromkeys([*self.settings.suspects, *plausible_suspects(survey, in_use, self.items)])
        return replace(
            self.settings, suspects=tuple(each for each in found if not set(columns_of(each)) <= set(self.not_suspects))
        )

    def run(self, survey: Survey, file_name: str = "", runner: Runner | None = None) -> Run:
        runner, settings = runner or Runner(), self.with_suspects(survey)
        data, notes = self.select(survey)
        whole, *rest = runner.split(1 if settings.group is None else 2)
        analysis, groups = analyse_pair(data, settings, whole), None
        if settings.group is not None:
            groups = analyse_each_group(data, settings, rest[0], survey.value_labels.get(settings.group, {}))
        return self.result(survey, data, notes, file_name, analysis, groups)

    def saved(self, data: pd.DataFrame, file_name: str) -> SavedAnalysis:
        return SavedAnalysis(self, file_name, fingerprint(data[self.columns]), VERDICT_RULE)

    def result(
        self,
        survey: Survey,
        data: pd.DataFrame,
        notes: list[Note],
        file_name: str,
        analysis: Analysis,
        groups: GroupAnalysis | None = None,
    ) -> Run:
        meanings = [score_meaning(survey, scale, self.settings) for scale in analysis.measurement.scales]
        return Run(
            self.saved(data, file_name),
            analysis,
            groups,
            survey.rows_in_file,
            notes,
            survey.labels,
            meanings,
            survey.notes,
            data[self.columns],
            survey.value_labels,
        )


@dataclass(frozen=True)
class SavedAnalysis:
    """Enough to repeat an analysis and to recognise its data, but no data."""

    recipe: Recipe
    file_name: str
    fingerprint: str
    verdict_rule: int = 1

    def __post_init__(self) -> None:
        check_settings(self.recipe.settings)

    def to_json(self) -> str:
        return dump_stored(self, "analysis", FORMAT_VERSION)

    @classmethod
    def from_json(cls, text: str | bytes) -> SavedAnalysis:
        return load_stored(text, cls, "analysis", FORMAT_VERSION)

    def warnings(self, survey: Survey) -> list[str]:
        """Why a run on this survey may differ from the saved one. Raises InputError if it lacks a column."""
        other = (
            f"These are not the data that the analysis was saved with (“{self.file_name}”), so the numbers may differ."
        )
        is_other = fingerprint(self.recipe.select(survey)[0][self.recipe.columns]) != self.fingerprint
        return [other] * is_other + [RULE_HAS_CHANGED] * (self.verdict_rule != VERDICT_RULE)


@dataclass(frozen=True, eq=False)
class Run:
    """An analysis with all that a report says about how it came about."""

    saved: SavedAnalysis
    analysis: Analysis
    groups: GroupAnalysis | None
    rows_in_file: int
    handling: list[Note]  # what was done to the chosen columns and to the rows
    labels: dict[str, str]
    meanings: list[str]  # of a high score on each construct
    reading_notes: list[str]  # on the whole file
    data: pd.DataFrame  # the chosen rows and columns, before rows with missing answers are left out
    value_labels: dict[str, dict[float, str]]

    @property
    def settings(self) -> Settings:
        return self.saved.recipe.settings

    def is_categories(self, covariate: str) -> bool:
        return covariate in self.settings.categorical or self.data[covariate].dtype.kind not in "if"

    @property
    def nbytes(self) -> int:
        """Roughly: the items are held three times over, beside their scores."""
        return 4 * self.analysis.items.values.nbytes

    @property
    def exclusions(self) -> list[Note]:
        return [note for note in self.handling if note.kind in EXCLUSIONS] + self.analysis.exclusions

    @property
    def notes(self) -> list[str]:
        return [note.worded(READING_NOTES) for note in self.handling]

    @property
    def data_warnings(self) -> list[str]:
        return [note.worded(READING_NOTES) for note in self.handling if note.kind in READING_WARNINGS]

    @property
    def warnings(self) -> list[str]:
        """What a reader of the verdict must know."""
        return self.data_warnings + self.analysis.warnings

    @property
    def disagreement(self) -> str:
        return self.groups.disagreement(self.analysis) if self.groups else ""

    def at(self, alpha: float, names: Names) -> Run:
        analysis, groups = self.analysis.at(alpha, names), self.groups and self.groups.at(alpha, names)
        saved = replace(self.saved, recipe=self.saved.recipe.at(alpha, names))
        return replace(self, saved=saved, analysis=analysis, groups=groups)


def score_meaning(survey: Survey, scale: Scale, settings: Settings) -> str:
    """Which way a score runs, told by its strongest item; one that is not reversed if there is any."""
    name = str(scale.items.sort_values(["reversed", "loading"], ascending=[True, False]).index[0])
    is_reversed = bool(scale.items.loc[name, "reversed"])
    end = survey.data[name].min() if is_reversed else survey.data[name].max()
    label = survey.value_labels.get(name, {}).get(end)
    answer = f"“{shorten(label)}”" if label else f"a {'low' if is_reversed else 'high'} answer"
    is_keyed = not set(scale.items.index).isdisjoint(settings.reverse + settings.not_reversed)
    is_guess = 2 * int(scale.items["reversed"].sum()) == len(scale.items) and not is_keyed
    guess = " As many items run one way as the other, so check that this is what you mean." * is_guess
    return f"High = {answer} on “{shorten(own_part(survey.labels.get(name, name)), 80)}”.{guess}"
