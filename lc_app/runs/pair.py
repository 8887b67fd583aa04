"""One pair of constructs, and its run."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import pandas as pd

from lc_app.runs.recipe import Recipe
from lc_core import Survey, fingerprint
from lc_core.analysis import Analysis, analyse_pair
from lc_core.base import DEFAULT_NAMES, Note, Runner, Settings, Suspect, shorten
from lc_core.groups import GroupAnalysis, analyse_each_group
from lc_core.pairs import Link
from lc_core.scores import Scale
from lc_core.survey import EXCLUSIONS, READING_NOTES, READING_WARNINGS, own_part


@dataclass(frozen=True)
class Pair(Recipe):
    noun, page = "analysis", "Analyse"
    is_map: Literal[False] = False  # for the saved file

    @property
    def scales(self) -> list[tuple[str, ...]]:
        return [self.settings.xi, self.settings.eta]

    def narrowed(self) -> Self:
        xi, eta = self.settings.names
        return super().narrowed().with_settings(names=(f"{xi} (ξ)", f"{eta} (η)") if xi == eta else (xi, eta))

    def to_compute(self) -> Self:
        return replace(self, constructs={}, times={}).with_settings(alpha=Settings.alpha, names=DEFAULT_NAMES)

    def run(self, survey: Survey, file_name: str = "", runner: Runner | None = None) -> Run:
        runner, settings = runner or Runner(), self.with_suspects(survey)
        data, notes = self.select(survey)
        whole, *rest = runner.split(1 if settings.group is None else 2)
        run = self.result(survey, data, notes, file_name, analyse_pair(data, settings, whole))
        if settings.group is None:
            return run
        return replace(
            run, groups=analyse_each_group(data, settings, rest[0], run.value_labels.get(settings.group, {}))
        )

    def result(self, survey: Survey, rows: pd.DataFrame, notes: list[Note], file_name: str, analysis: Analysis) -> Run:
        return Run(
            self,
            file_name,
            fingerprint(rows[self.columns_with(analysis.settings.suspects)]),
            analysis,
            survey.rows_in_file,
            notes,
            survey.labels,
            [score_meaning(survey, scale, self.settings) for scale in analysis.measurement.scales],
            survey.notes,
            rows[self.columns],
            survey.value_labels,
        )


@dataclass(frozen=True, eq=False)
class Run:
    """An analysis with all that a report says about how it came about."""

    recipe: Pair
    file_name: str
    fingerprint: str
    analysis: Analysis
    rows_in_file: int
    handling: list[Note]  # what was done to the chosen columns and to the rows
    labels: dict[str, str]
    meanings: list[str]  # of a high score on each construct
    reading_notes: list[str]  # on the whole file
    data: pd.DataFrame  # the chosen rows and columns, before rows with missing answers are left out
    value_labels: dict[str, dict[float, str]]
    groups: GroupAnalysis | None = None
    link: Link | None = None  # of the map that it is part of

    @property
    def directness(self) -> str:
        return self.link.survival if self.link and self.link.held else ""

    @property
    def settings(self) -> Settings:
        return self.recipe.settings

    @property
    def suspects(self) -> tuple[Suspect, ...]:
        """Those that the user named, and those that were found in the file."""
        return self.analysis.settings.suspects

    @property
    def has_single_column(self) -> bool:
        """In the item model."""
        return self.analysis.description is not None and any(self.analysis.items.singles)

    def is_categories(self, covariate: str) -> bool:
        return covariate in self.settings.categorical or self.data[covariate].dtype.kind not in "if"

    @property
    def dismissed(self) -> list[str]:
        return self.recipe.dismissed(self.suspects)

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

    def under(self, recipe: Pair) -> Run:
        """For a recipe that can share this run."""
        alpha, names = recipe.settings.alpha, recipe.settings.names
        analysis, groups = self.analysis.at(alpha, names), self.groups and self.groups.at(alpha, names)
        return replace(self, recipe=recipe, analysis=analysis, groups=groups)


def score_meaning(survey: Survey, scale: Scale, settings: Settings) -> str:
    """Which way a score runs, told by its strongest item; one that is not reversed if there is any."""
    name = str(scale.items.sort_values(["reversed", "loading"], ascending=[True, False]).index[0])
    is_reversed = bool(scale.items.loc[name, "reversed"])
    end = survey.data[name].min() if is_reversed else survey.data[name].max()
    label = survey.value_labels.get(name, {}).get(end)
    answer = f"“{shorten(label)}”" if label else f"a {'low' if is_reversed else 'high'} answer"
    is_keyed = not set(scale.items.index).isdisjoint(settings.reverse + settings.not_reversed)
    is_guess = 2 * int(scale.items["reversed"].sum()) == len(scale.items) and not is_keyed
    guess = " As many items run one way as the other, so check that this is what you mean." if is_guess else ""
    return f"High = {answer} on “{shorten(own_part(survey.labels.get(name, name)), 80)}”.{guess}"
