"""A file's choices, from reading it to the seed, and what a pair and a map both do with them."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, fields, replace
from itertools import chain
from typing import Any, ClassVar, Self

import pandas as pd

from lc_app.runs.design import few_clusters, plausible_suspects, repeating_identifier
from lc_app.runs.files import Files
from lc_core import InputError, ReadOptions, RowFilter, Survey
from lc_core.base import COLUMN_LISTS, SAMPLING_COLUMNS, Constructs, Note, Runner, Settings, Suspect, quoted
from lc_core.dependence import STATISTICS
from lc_core.scores import check_present
from lc_core.survey import ARRANGEMENTS, EXCLUSIONS, ORDERED_COMPARISONS, READING_NOTES, READING_WARNINGS, Decision
from lc_core.suspects import columns_of


@dataclass(frozen=True)
class Choices:
    """The pages hold one for each file, and a saved analysis stores its fields."""

    settings: Settings = field(default_factory=Settings)
    reading: ReadOptions = field(default_factory=ReadOptions)
    rows: RowFilter = field(default_factory=RowFilter)
    constructs: Constructs = field(default_factory=dict)  # a map analyses them all; a pair can pick from them
    times: dict[str, float] = field(default_factory=dict)
    are_rows_independent: bool = False  # by the user's word, although an identifier repeats
    files: Files = ()  # if there are several; each then has its own reading, and `reading` says nothing

    @classmethod
    def taken_from(cls, other: Choices, **more: Any) -> Self:
        return cls(**{each.name: getattr(other, each.name) for each in fields(Choices)} | more)

    @property
    def mapped_items(self) -> tuple[str, ...]:
        return tuple(chain(*self.constructs.values()))

    def with_settings(self, **changes: Any) -> Self:
        return replace(self, settings=replace(self.settings, **changes))

    def with_marks_on(self, items: Iterable[str]) -> Self:
        """Nothing is said of any other item, but for those held constant; only a covariate is marked as categories."""
        old, kept = self.settings, {*items, *self.settings.held_items}
        return self.with_settings(
            reverse=tuple(name for name in old.reverse if name in kept),
            not_reversed=tuple(name for name in old.not_reversed if name in kept),
            categorical=tuple(name for name in old.categorical if name in old.covariates),
        ).with_single_columns(kept)

    def with_single_columns(self, names: Collection[str]) -> Self:
        return replace(self, settings=self.settings.with_single_columns(names))

    def for_columns(self, new_names: dict[str, str]) -> Self:
        """With only what concerns these columns, under their new names. The reading stays as it is."""

        def moved(names: Iterable[str]) -> tuple[str, ...]:
            return tuple(dict.fromkeys(new_names[name] for name in names if name in new_names))

        old, constructs = self.settings, {name: moved(items) for name, items in self.constructs.items()}
        return replace(self, rows=self.rows.for_columns(new_names), constructs=constructs).with_settings(
            **{role: moved(getattr(old, role)) for role in COLUMN_LISTS},
            construct_covariates={name: own for name, each in old.construct_covariates.items() if (own := moved(each))},
            **{role: new_names.get(getattr(old, role)) for role in ("group", *SAMPLING_COLUMNS)},
            reliability={new_names[name]: each for name, each in old.reliability.items() if name in new_names},
            suspects=tuple(each for each in old.suspects if moved(columns_of(each)) == columns_of(each)),
        )

    def with_rows_of(self, other: Choices) -> Self:
        """Whoever either of the two leaves out stays out."""
        marks = {name: True for name in ("drop_unfinished", "drop_repeats") if getattr(other.rows, name)}
        rows = self.rows.with_conditions(dict.fromkeys(self.rows.all_conditions + other.rows.all_conditions))
        lined = rows.drop_same_answer_on or other.rows.drop_same_answer_on
        return replace(self, rows=replace(rows, drop_same_answer_on=lined, **marks))  # type: ignore[arg-type]

    def filled_from(self, other: Choices) -> Self:
        """With the other's settings wherever none has been made here, and with its constructs."""
        own, more, usual = self.settings, other.settings, Settings()
        names = [(own if getattr(own, side) else more).names[at] for at, side in enumerate(("xi", "eta"))]
        filled = {name: each for name, each in vars(more).items() if getattr(own, name) == getattr(usual, name)}
        filled |= {name: (*dict.fromkeys(getattr(own, name) + getattr(more, name)),) for name in COLUMN_LISTS}
        constructs = self.constructs | {
            name: (*dict.fromkeys(self.constructs.get(name, ()) + items),) for name, items in other.constructs.items()
        }
        return replace(self, constructs=constructs, times=other.times | self.times).with_settings(
            **filled | {"names": tuple(names), "reliability": more.reliability | own.reliability}
        )


@dataclass(frozen=True)
class Recipe(Choices, ABC):
    """The choices that bear on one analysis: of a `Pair`, or of a `Map`."""

    noun: ClassVar[str]  # in the names of its files
    page: ClassVar[str]
    # Columns that the user has called a consequence or another measure of a construct.
    not_suspects: tuple[str, ...] = ()

    @property
    @abstractmethod
    def scales(self) -> list[tuple[str, ...]]:
        """The items of each construct that is analysed."""

    @abstractmethod
    def run(self, survey: Survey, file_name: str = "", runner: Runner | None = None) -> Any: ...

    def narrowed(self) -> Self:
        """Without those of the file's choices that have no part in it."""
        scales = *self.scales, *self.settings.construct_covariates.values()
        own = self.with_marks_on(self.items).with_single_columns([each[0] for each in scales if len(each) == 1])
        if not STATISTICS[own.settings.statistic].p_value_of:  # then its control is off the page
            own = own.with_settings(p_threshold=Settings.p_threshold)
        if own.rows.drop_same_answer_on and own.items:
            own = replace(own, rows=replace(own.rows, drop_same_answer_on=own.screened_items))
        return own

    def to_compute(self) -> Self:
        """Two recipes for which this is the same can share a run."""
        return self

    @property
    def items(self) -> tuple[str, ...]:
        return tuple(chain(*self.scales))

    def dismissed(self, suspects: Iterable[Suspect]) -> list[str]:
        """By the user, and in none of `suspects`. A pair from a map also has the others' items among `not_suspects`."""
        kept = {*columns_of(each) for each in suspects} | set(self.mapped_items if self.settings.n_pairs > 1 else ())
        return [name for name in self.not_suspects if name not in kept]

    @property
    def screened_items(self) -> tuple[str, ...]:
        """For straight-liners. A pair that comes from a map lost them on all of the map's items."""
        return (self.settings.n_pairs > 1 and self.rows.drop_same_answer_on) or self.items

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys([*self.items, *self.settings.columns]))

    def columns_with(self, suspects: Iterable[Suspect]) -> list[str]:
        """All that a result depends on, in an order that is not the file's."""
        return list(dict.fromkeys([*self.columns, *sorted(chain(*map(columns_of, suspects)))]))

    def open_decisions(self, survey: Survey) -> list[Decision]:
        """What must be settled first. A covariate or a group in words is a set of categories as it stands."""
        scales = [*self.scales, *self.settings.construct_covariates.values()]
        items = set(chain(*scales))
        numeric = [name for name in self.columns if name in items or survey.is_numeric(name)]
        compared = [each.column for each in self.rows.all_conditions if each.comparison in ORDERED_COMPARISONS]
        questions = survey.open_questions(
            [name for name in numeric if name not in self.settings.sampling_columns] + compared, scales
        )
        return [each.about for each in questions if each.about not in survey.own_weights]

    def unsettled_weights(self, survey: Survey) -> list[Note]:
        """The files' own, while the user has chosen neither a weight nor to do without."""
        return [each.note for each in survey.own_weights if each.is_open and self.settings.weights is None]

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
        data.attrs = {}  # the file's weight is asked about before a run, and need not stop a description
        notes, weights = [each.about for each in said], self.settings.weights
        if any(each.note.facts["are_counts"] for each in survey.own_weights if each.note.facts["column"] == weights):
            notes.append(Note("frequency weights", column=weights))
        if (cluster := self.settings.cluster) is not None:
            notes = [note for note in notes if note.kind != "repeats kept"]
            nesting = list(dict.fromkeys(filter(None, (cluster, self.settings.strata))))
            notes.append(Note("clustered", column=cluster, count=len(data[nesting].dropna().drop_duplicates())))
        elif not self.are_rows_independent:
            nested = repeating_identifier(survey, data, columns)
            if nested and nested != survey.respondents.id_column:
                notes.append(Note("nested", column=nested, count=data[nested].nunique()))
            elif few := few_clusters(survey, data, columns):
                notes.append(Note("few clusters", column=few, count=data[few].nunique()))
        of_file = [
            note
            for note in survey.handling
            if note.kind in (*READING_WARNINGS, *ARRANGEMENTS) and note.kind not in EXCLUSIONS
        ]
        found = [each.note for each in survey.decisions if not each.is_open and set(each.columns) & set(columns)]
        return data, of_file + [note for note in found if note.kind != "unweighted" or weights is None] + notes

    def with_suspects(self, survey: Survey) -> Settings:
        """The settings, with the file's other plausible columns among the suspects."""
        # The groups' column is the likeliest of all, since the overall result pools them.
        in_use = self.with_settings(group=None).columns
        found = dict.fromkeys([*self.settings.suspects, *plausible_suspects(survey, in_use, self.items)])
        return replace(
            self.settings, suspects=tuple(each for each in found if not set(columns_of(each)) <= set(self.not_suspects))
        )
