"""The saved analysis: enough to repeat a run and to recognise its data, but no data."""

from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Discriminator, Tag

from lc_app.runs.map import Map, MapRun
from lc_app.runs.migration import from_version_2
from lc_app.runs.pair import Pair, Run
from lc_core import InputError, Survey, fingerprint
from lc_core.algorithm import check_settings
from lc_core.base import Suspect, dump_stored, load_stored, quoted
from lc_core.scores import check_present
from lc_core.suspects import columns_of

FORMAT_VERSION = 3
VERDICT_RULE = 3  # 1 checked LC's direction on the scores; 2 compared models of the items, without response styles
RULE_HAS_CHANGED = (
    "The verdict's rule has changed since this analysis was saved: its model now allows for response styles, and it "
    "rules out one direction only if the other is the best account. LC and DDA give the same numbers as before, but "
    "the verdict is worked out again, and may differ."
)


def _kind(stored: object) -> str:
    """Version 1 has only pairs, and does not say so."""
    return "map" if isinstance(stored, dict) and stored.get("is_map") else "pair"


@dataclass(frozen=True)
class SavedAnalysis:
    recipe: Annotated[Annotated[Pair, Tag("pair")] | Annotated[Map, Tag("map")], Discriminator(_kind)]
    file_name: str
    fingerprint: str
    verdict_rule: int = 1
    suspects: tuple[Suspect, ...] = ()  # whose columns the fingerprint covers too

    def __post_init__(self) -> None:
        check_settings(self.recipe.settings)
        if len(self.recipe.files) == 1:
            raise InputError("It lists one file to combine, but that takes two.")

    @classmethod
    def of(cls, run: Run | MapRun) -> SavedAnalysis:
        return cls(run.recipe, run.file_name, run.fingerprint, VERDICT_RULE, run.suspects)

    def to_json(self) -> str:
        return dump_stored(self, "analysis", FORMAT_VERSION)

    @classmethod
    def from_json(cls, text: str | bytes) -> SavedAnalysis:
        return load_stored(text, cls, "analysis", FORMAT_VERSION, cls._migrated)

    def _migrated(self, version: int) -> SavedAnalysis:
        return replace(self, recipe=from_version_2(self.recipe)) if version <= 2 else self

    def warnings(self, survey: Survey) -> list[str]:
        """Why a run on this survey may differ from the saved one. Raises InputError if it lacks a column."""
        other = (
            f"These are not the data that the analysis was saved with (“{self.file_name}”), so the numbers may differ."
        )
        # Not `recipe.select`: a question that is new since then is asked afterwards, and is no reason to refuse.
        check_present(survey.data, self.recipe.columns)
        rows, columns = survey.select_rows(self.recipe.rows)[0], self.recipe.columns_with(self.suspects)
        found = []
        if not set(columns) <= set(rows) or fingerprint(rows[columns]) != self.fingerprint:
            found.append(other)
        elif changed := _unordered(self.suspects) ^ _unordered(self.recipe.with_suspects(survey).suspects):
            found.append(
                "The columns that are tried against a direction are not those that the saved analysis records, so the "
                f"verdict may differ: check {quoted(sorted(set().union(*changed)), 5)}."
            )
        return found + ([] if self.verdict_rule == VERDICT_RULE else [RULE_HAS_CHANGED])


def _unordered(suspects: tuple[Suspect, ...]) -> set[frozenset[str]]:
    return {frozenset(columns_of(each)) for each in suspects}
