"""One open file with everything that belongs to it: how it is read, the choices, and the result."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import Any

from lc_app.examples import Example
from lc_app.runs.recipe import Recipe
from lc_core import InputError, ReadOptions, RowFilter, Survey, read_survey
from lc_core.base import COLUMN_LISTS, DEFAULT_NAMES, Constructs, Names, Settings, counted
from lc_core.dependence import STATISTICS
from lc_core.scores import MIN_ROWS

SIDES = ("xi", "eta")
TAB_JOBS = "analysis: tab"  # starts the key of each job that serves a tab of the result on show


@dataclass(eq=False)
class Work:
    name: str
    content: bytes = field(repr=False)
    example: Example | None
    options: ReadOptions
    survey: Survey
    settings: Settings = field(default_factory=Settings)
    rows: RowFilter = field(default_factory=RowFilter)
    typed_names: Names = ("", "")
    constructs: Constructs = field(default_factory=dict)
    times: dict[str, float] = field(default_factory=dict)
    are_rows_independent: bool = False
    # These two are kept apart for the pair (False) and the map (True). A result comes with what it was run for.
    not_suspects: dict[bool, tuple[str, ...]] = field(default_factory=dict)
    results: dict[bool, tuple[Any, Any]] = field(default_factory=dict)
    open_pair: Names | None = None  # of the map
    # Stands for this reading of this file in comparisons, without keeping the data alive.
    identity: object = field(default_factory=object)
    # Starts the key of each widget, so that none carries a value or a label over from other columns.
    key: str = field(default_factory=partial(secrets.token_hex, 4))
    job: str = field(default_factory=lambda: f"analysis: run {secrets.token_hex(4)}")

    @classmethod
    def of(cls, name: str, content: bytes, options: ReadOptions, example: Example | None = None) -> Work:
        survey = read_survey(content, name=name, options=options)
        survey.labels.update(example.labels() if example else {})
        return cls(name, content, example, options, survey)

    @property
    def nbytes(self) -> int:
        """Roughly: the table is held as read and as recoded."""
        return len(self.content) + 16 * self.survey.data.size + sum(run.nbytes for _, run in self.results.values())

    @property
    def recipe(self) -> Recipe:
        names = [typed.strip() or letter for typed, letter in zip(self.typed_names, DEFAULT_NAMES, strict=True)]
        if names[0] == names[1]:
            names = [f"{name} ({letter})" for name, letter in zip(names, DEFAULT_NAMES, strict=True)]
        return self._recipe(replace(self.settings, names=(names[0], names[1])), is_map=False)

    @property
    def map_recipe(self) -> Recipe:
        """The settings that are not about one pair, and no covariate that is itself on the map."""
        chosen, mapped = self.settings, set(self.mapped_items)
        held = {name: items for name, items in chosen.construct_covariates.items() if mapped.isdisjoint(items)}
        of_a_pair = {
            name: getattr(Settings(), name) for name in (*SIDES, "names", "group", "thirds", "known_order", "n_pairs")
        }
        return self._recipe(replace(chosen, construct_covariates=held, **of_a_pair), is_map=True)

    @property
    def mapped_items(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(chain(*self.constructs.values())))

    @property
    def has_choices(self) -> bool:
        return bool(self.settings.columns or self.constructs)

    def recipe_for(self, is_map: bool) -> Recipe:
        return self.map_recipe if is_map else self.recipe

    def _recipe(self, settings: Settings, is_map: bool) -> Recipe:
        if not STATISTICS[settings.statistic].p_value_of:  # then its control is off the page
            settings = replace(settings, p_threshold=Settings.p_threshold)
        items = self.mapped_items if is_map else settings.xi + settings.eta
        # A pair that was saved from a map lost the straight-liners on all of the map's items.
        is_lined = self.rows.drop_same_answer_on and items and settings.n_pairs == 1
        return Recipe(
            _with_marks_on(settings, {*items, *settings.held_items}),
            self.options,
            replace(self.rows, drop_same_answer_on=items) if is_lined else self.rows,
            is_map,
            self.constructs,
            self.times,
            self.not_suspects.get(is_map, ()),
            self.are_rows_independent,
        )

    @property
    def why_too_small(self) -> str:
        rows, columns = self.survey.data.shape
        if rows >= MIN_ROWS and columns > 1:
            return ""
        return (
            f"It has {counted(rows, 'row')} and {counted(columns, 'column')}, but an analysis takes at least "
            f"{MIN_ROWS} rows and 2 columns."
        )

    def choose(self, **changes: Any) -> None:
        """Change settings, and let go of whatever then concerns a column that is no longer chosen."""
        changes = {name: tuple(each) if name in COLUMN_LISTS else each for name, each in changes.items()}
        new = replace(self.settings, **changes)
        for side, role in enumerate(SIDES):
            if (earlier := set(getattr(self.settings, role))) and earlier.isdisjoint(getattr(new, role)):
                # What was said about the earlier construct says nothing about the next. Before any run, though, a
                # name was probably meant for the items that the user is still looking for.
                new = replace(new, known_order=changes.get("known_order"), n_pairs=1)
                self.not_suspects.pop(False, None)
                if self.results:
                    self.name_side(side, "")
        self.settings = replace(
            _with_marks_on(new, {*new.xi, *new.eta, *new.held_items, *self.mapped_items}),
            categorical=tuple(name for name in new.categorical if name in new.covariates),
        )

    def key_items(self, items: Sequence[str], reversed_items: Sequence[str]) -> None:
        """These are keyed as given from now on, so that a change to one moves no other."""
        self.choose(
            reverse=[*(name for name in self.settings.reverse if name not in items), *reversed_items],
            not_reversed=[
                name for name in dict.fromkeys([*self.settings.not_reversed, *items]) if name not in reversed_items
            ],
        )

    def name_side(self, side: int, text: str) -> None:
        self.typed_names = (self.typed_names[0], text) if side else (text, self.typed_names[1])

    def follow(self, recipe: Recipe) -> None:
        """Take over all of its choices but the reading."""
        self.settings, self.rows, self.are_rows_independent = recipe.settings, recipe.rows, recipe.are_rows_independent
        self.constructs, self.times, self.not_suspects = (
            recipe.constructs,
            recipe.times,
            {recipe.is_map: recipe.not_suspects},
        )
        first, second = ("" if name in DEFAULT_NAMES else name for name in recipe.settings.names)
        self.typed_names = first, second

    def take_choices(self, other: Work, new_names: dict[str, str]) -> None:
        """Those that concern these columns of the other, for the pair and for the map."""
        moved = replace(other.recipe, settings=other.settings).for_columns(new_names)
        typed, cleared = other.typed_names, other.not_suspects
        lost = [
            side
            for side, role in enumerate(SIDES)
            if getattr(other.settings, role) and not getattr(moved.settings, role)
        ]
        self.follow(moved)
        self.typed_names = typed
        for side in lost:
            self.name_side(side, "")
            self.settings = replace(self.settings, known_order=None, n_pairs=1)
        self.not_suspects = {
            key: tuple(new_names[name] for name in own if name in new_names) for key, own in cleared.items()
        }

    def reread(self, options: ReadOptions) -> list[str]:
        """Read the file with other corrections, and keep every choice that still applies.

        Returns the chosen columns that are gone. Raises InputError.
        """
        layout = options.for_columns({})
        is_same_layout = layout == self.options.for_columns({})
        if is_same_layout:
            new_names, new = {name: name for name in self.survey.data.columns}, self._read_with(options)
        else:
            bare = self._read_with(layout)
            new_names = self._new_names(bare)
            widened = {name: wave.stem for name, wave in bare.survey.waves.items() if options.long_format}
            options = options.copied_to(widened | {new: old for old, new in new_names.items()})
            new = bare if options == layout else self._read_with(options)
        if new.why_too_small and not self.why_too_small:
            raise InputError(f"Read that way, the file cannot be analysed, so nothing was changed. {new.why_too_small}")
        in_use = [*self.settings.columns, *self.mapped_items, *(each.column for each in self.rows.all_conditions)]
        self.options, self.survey, self.identity = options, new.survey, new.identity
        if not is_same_layout:
            self.key = new.key
            self.take_choices(self, new_names)
            if options.long_format and self.settings.cluster == options.long_format[0]:  # now a row each
                self.choose(cluster=None)
        return [name for name in dict.fromkeys(in_use) if name not in new_names]

    def _read_with(self, options: ReadOptions) -> Work:
        return Work.of(self.name, self.content, options, self.example)

    def _new_names(self, new: Work) -> dict[str, str]:
        """What this reading's columns are called in another. Another encoding or header renames them in place."""
        before, after = list(self.survey.data.columns), list(new.survey.data.columns)
        is_same_table = (new.options.sheet, new.options.long_format) == (self.options.sheet, self.options.long_format)
        if is_same_table and len(after) == len(before):
            return dict(zip(before, after, strict=True))
        return {name: name for name in before if name in after}

    def asks_the_same_as(self, other: Work) -> bool:
        return set(self.survey.data) == set(other.survey.data) and self.survey.labels == other.survey.labels


def _with_marks_on(settings: Settings, items: set[str]) -> Settings:
    reverse, not_reversed = (
        tuple(filter(items.__contains__, each)) for each in (settings.reverse, settings.not_reversed)
    )
    return replace(settings, reverse=reverse, not_reversed=not_reversed)
