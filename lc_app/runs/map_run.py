"""A map of many constructs with all that a report says about it, and the full result of each of its pairs."""

from dataclasses import dataclass, replace

from lc_app.runs.recipe import Recipe, Run, SavedAnalysis
from lc_core import PairMap, Survey
from lc_core.base import Names, Runner
from lc_core.pairs import analyse_each_pair


@dataclass(frozen=True, eq=False)
class MapRun:
    saved: SavedAnalysis
    found: PairMap
    runs: dict[Names, Run]

    @classmethod
    def of(cls, recipe: Recipe, survey: Survey, file_name: str = "", runner: Runner | None = None) -> MapRun:
        data, notes = recipe.select(survey)
        settings = recipe.with_suspects(survey)
        found = analyse_each_pair(data, recipe.constructs, recipe.times, settings, runner or Runner())
        runs = {}
        for pair, link in found.links.items():
            # Repeated on its own, the pair would otherwise meet the other constructs as suspects.
            others = [name for name in recipe.items if name not in link.analysis.settings.columns]
            own = replace(
                recipe,
                is_map=False,
                settings=replace(link.analysis.settings, suspects=recipe.settings.suspects),
                not_suspects=(*recipe.not_suspects, *others),
            )
            own_notes = [note for note in notes if not set(note.facts.get("columns", [None])) <= set(others)]
            runs[pair] = own.result(survey, data, own_notes, file_name, link.analysis)
        return cls(recipe.saved(data, file_name), found, runs)

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for run in self.runs.values() for note in run.notes))

    @property
    def data_warnings(self) -> list[str]:
        return next(iter(self.runs.values())).data_warnings

    @property
    def warnings(self) -> list[str]:
        return self.data_warnings + self.found.warnings

    @property
    def nbytes(self) -> int:
        return sum(run.nbytes for run in self.runs.values())
