"""One open file with everything that belongs to it: how it is read, the choices, and the result."""

import secrets
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from lc_app.examples import Example
from lc_app.recipe import Recipe, Run
from lc_core import InputError, ReadOptions, RowFilter, Survey, read_survey
from lc_core.base import COLUMN_LISTS, DEFAULT_NAMES, Names, Settings, counted
from lc_core.scores import MIN_ROWS

SIDES = ("xi", "eta")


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
    result: tuple[Any, Run] | None = None  # with what it was run for
    # Stands for this reading of this file in comparisons, without keeping the data alive.
    identity: object = field(default_factory=object)
    # Starts the key of each widget, so that none carries a value or a label over from other columns.
    key: str = field(default_factory=partial(secrets.token_hex, 4))
    job: str = field(default_factory=lambda: f"analysis: run {secrets.token_hex(4)}")

    @classmethod
    def of(cls, name: str, content: bytes, options: ReadOptions, example: Example | None = None) -> "Work":
        survey = read_survey(content, name=name, options=options)
        survey.labels.update(example.labels() if example else {})
        return cls(name, content, example, options, survey)

    @property
    def nbytes(self) -> int:
        """Roughly: the table is held as read and as recoded, and a result holds the items twice over."""
        result = 3 * self.result[1].analysis.items.values.nbytes if self.result else 0
        return len(self.content) + 16 * self.survey.data.size + result

    @property
    def recipe(self) -> Recipe:
        names = [typed.strip() or letter for typed, letter in zip(self.typed_names, DEFAULT_NAMES, strict=True)]
        if names[0] == names[1]:
            names = [f"{name} ({letter})" for name, letter in zip(names, DEFAULT_NAMES, strict=True)]
        return Recipe(replace(self.settings, names=(names[0], names[1])), self.options, self.rows)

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
        items = new.xi + new.eta
        self.settings = replace(
            new,
            reverse=tuple(name for name in new.reverse if name in items),
            not_reversed=tuple(name for name in new.not_reversed if name in items),
            categorical=tuple(name for name in new.categorical if name in new.covariates),
        )
        if self.rows.drop_same_answer_on and items:
            self.rows = replace(self.rows, drop_same_answer_on=items)

    def name_side(self, side: int, text: str) -> None:
        self.typed_names = (self.typed_names[0], text) if side else (text, self.typed_names[1])

    def follow(self, recipe: Recipe) -> None:
        """Take over its settings and its choice of rows."""
        self.settings, self.rows = recipe.settings, recipe.rows
        first, second = ("" if name in DEFAULT_NAMES else name for name in recipe.settings.names)
        self.typed_names = first, second

    def reread(self, options: ReadOptions) -> None:
        """Read the file with other corrections, and keep every choice that still applies. Raises InputError."""
        before, is_same_layout = list(self.survey.data.columns), options.for_columns({}) == self.options.for_columns({})
        new_names = dict(zip(before, before, strict=True))
        if not is_same_layout:
            after = list(Work.of(self.name, self.content, options.for_columns({})).survey.data.columns)
            # Another encoding or header renames columns in place.
            is_renamed = len(after) == len(before) and options.sheet == self.options.sheet
            new_names = (
                dict(zip(before, after, strict=True))
                if is_renamed
                else {name: name for name in before if name in after}
            )
            options = options.for_columns(new_names)
        new = Work.of(self.name, self.content, options, self.example)
        if new.why_too_small and not self.why_too_small:
            raise InputError(f"Read that way, the file cannot be analysed, so nothing was changed. {new.why_too_small}")
        self.options, self.survey, self.identity = options, new.survey, new.identity
        if not is_same_layout:
            moved = {
                role: [new_names[name] for name in getattr(self.settings, role) if name in new_names]
                for role in COLUMN_LISTS
            }
            self.key, self.rows = new.key, self.rows.for_columns(new_names)
            self.choose(**moved, group=new_names.get(self.settings.group or ""))

    def asks_the_same_as(self, other: "Work") -> bool:
        return set(self.survey.data) == set(other.survey.data) and self.survey.labels == other.survey.labels
