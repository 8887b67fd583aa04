"""Every pair of a file's constructs, and their run."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from lc_app.runs.pair import Pair, Run
from lc_app.runs.recipe import Recipe
from lc_core import PairMap, Survey, fingerprint
from lc_core.base import Names, Runner, Settings, Suspect
from lc_core.pairs import analyse_each_pair

_OF_ONE_PAIR = ("xi", "eta", "names", "group", "thirds", "known_order", "n_pairs")


@dataclass(frozen=True)
class Map(Recipe):
    noun, page = "map", "Map"
    is_map: Literal[True] = True  # for the saved file

    @property
    def scales(self) -> list[tuple[str, ...]]:
        return list(self.constructs.values())

    def narrowed(self) -> Self:
        """What is on the map cannot be held constant too."""
        old, mapped = self.settings, set(self.items)
        own = self.with_settings(
            **{name: getattr(Settings, name) for name in _OF_ONE_PAIR},
            covariates=tuple(name for name in old.covariates if name not in mapped),
            construct_covariates={
                name: each for name, each in old.construct_covariates.items() if mapped.isdisjoint(each)
            },
        )
        return super(Map, own).narrowed()

    def run(self, survey: Survey, file_name: str = "", runner: Runner | None = None) -> MapRun:
        data, notes = self.select(survey)
        shared = self.with_suspects(survey)
        found = analyse_each_pair(data, self.constructs, self.times, shared, runner or Runner())
        runs = {}
        for pair, link in found.links.items():
            # Repeated on its own, the pair would otherwise meet the other constructs as suspects.
            others = [name for name in self.items if name not in link.analysis.settings.columns]
            settings = replace(link.analysis.settings, suspects=self.settings.suspects)
            own = Pair.taken_from(self, settings=settings, not_suspects=(*self.not_suspects, *others))
            own_notes = [note for note in notes if not set(note.facts.get("columns", [None])) <= set(others)]
            runs[pair] = replace(own.result(survey, data, own_notes, file_name, link.analysis), link=link)
        return MapRun(
            self, file_name, fingerprint(data[self.columns_with(shared.suspects)]), shared.suspects, found, runs
        )


@dataclass(frozen=True, eq=False)
class MapRun:
    """A map with all that a report says about it, and the full result of each of its pairs."""

    recipe: Map
    file_name: str
    fingerprint: str
    suspects: tuple[Suspect, ...]
    found: PairMap
    runs: dict[Names, Run]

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
    def dismissed(self) -> list[str]:
        return self.recipe.dismissed(self.suspects)

    @property
    def nbytes(self) -> int:
        return sum(run.nbytes for run in self.runs.values())
