"""One open file, or several as one, with all that belongs to it: how it is read, the choices, and the results."""

import hashlib
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from operator import attrgetter
from typing import Any

from lc_app.examples import Example
from lc_app.runs.design import likely_codes
from lc_app.runs.files import DataFile, Files, corrected, read_files, same_columns, title_of
from lc_app.runs.map import Map
from lc_app.runs.pair import Pair
from lc_app.runs.recipe import Choices, Recipe
from lc_core import InputError, ReadOptions, Survey, read_survey
from lc_core.base import COLUMN_LISTS, DEFAULT_NAMES, Constructs, Names, Settings, counted
from lc_core.scores import MIN_ROWS

SIDES = ("xi", "eta")
TAB_JOBS = "analysis: tab"  # starts the key of each job that serves a tab of the result on show


def digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


@dataclass(eq=False)
class Part:
    """What the pair and the map do not share."""

    not_suspects: tuple[str, ...] = ()
    run: Any = None
    subject: Any = None  # what that was run for


@dataclass(eq=False)
class Work:
    name: str
    contents: tuple[bytes, ...] = field(repr=False)
    example: Example | None
    survey: Survey
    choices: Choices
    parts: dict[type[Recipe], Part] = field(default_factory=lambda: {Pair: Part(), Map: Part()})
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
        return cls(name, (content,), example, survey, Choices(reading=options))

    @classmethod
    def of_files(cls, files: Files, contents: tuple[bytes, ...]) -> Work:
        if len(files) == 1:
            return cls.of(files[0].file_name, contents[0], files[0].reading)
        return cls(title_of(files), contents, None, read_files(files, contents), Choices(files=files))

    @property
    def files(self) -> Files:
        return self.choices.files or (DataFile(self.name, self.choices.reading, self.survey.name or self.name),)

    @property
    def digests(self) -> set[bytes]:
        """The same in every tab that has one of these files open."""
        return set(map(digest, self.contents))

    @property
    def nbytes(self) -> int:
        """Roughly: the table is held as read and as recoded."""
        runs = (part.run for part in self.parts.values() if part.run)
        return sum(map(len, self.contents)) + 16 * self.survey.data.size + sum(run.nbytes for run in runs)

    @property
    def has_choices(self) -> bool:
        return bool(self.choices.settings.columns or self.choices.constructs)

    @property
    def why_too_small(self) -> str:
        rows, columns = self.survey.data.shape
        if rows >= MIN_ROWS and columns > 1:
            return ""
        return (
            f"It has {counted(rows, 'row')} and {counted(columns, 'column')}, but an analysis takes at least "
            f"{MIN_ROWS} rows and 2 columns."
        )

    def recipe[Kind: Recipe](self, kind: type[Kind]) -> Kind:
        return kind.taken_from(self.choices, not_suspects=self.parts[kind].not_suspects).narrowed()

    def time_of(self, items: Sequence[str]) -> float | None:
        return wave.time if items and (wave := self.survey.wave_of(items)) else None

    def guessed_order(self, settings: Settings) -> str | None:
        """By the waves in the items' names."""
        first, second = self.time_of(settings.xi), self.time_of(settings.eta)
        return (
            None
            if first is None or second is None or first == second
            else "xi first"
            if first < second
            else "eta first"
        )

    def change(self, **changes: Any) -> None:
        """Fields of the choices. Never change one in place: earlier results hold it."""
        self.choices = replace(self.choices, **changes)

    def choose(self, **changes: Any) -> None:
        """Change settings, and let go of whatever then concerns a column that is no longer chosen."""
        changes = {name: tuple(each) if name in COLUMN_LISTS else each for name, each in changes.items()}
        earlier = self.choices.settings
        added = [name for name in changes.get("covariates", ()) if name not in earlier.covariates]
        changes.setdefault("categorical", earlier.categorical + likely_codes(self.survey, added))
        self.choices = self.choices.with_settings(**changes)
        if earlier.known_order == self.guessed_order(earlier) != self.guessed_order(self.choices.settings):
            self.choices = self.choices.with_settings(known_order=changes.get("known_order"))
        for side, role in enumerate(SIDES):
            if (items := set(getattr(earlier, role))) and items.isdisjoint(changes.get(role, items)):
                # What was said about the earlier construct says nothing about the next. Before any run, though, a
                # name was probably meant for the items that the user is still looking for.
                self.choices = self.choices.with_settings(known_order=changes.get("known_order"), n_pairs=1)
                self.parts[Pair].not_suspects = ()
                if self.parts[Pair].run:
                    self.name_side(side, "")
        new = self.choices
        self.choices = new.with_marks_on([*new.settings.xi, *new.settings.eta, *new.mapped_items])

    def choose_among(self, recipe: Recipe, name: str, picks: Sequence[str] | Constructs) -> None:
        """Replace the picks that this recipe shows of a setting. Those that only the other page shows stay."""
        every, shown = getattr(self.choices.settings, name), getattr(recipe.settings, name)
        hidden = [each for each in every if each not in shown]
        new = {each: every[each] for each in hidden} | picks if isinstance(picks, dict) else [*hidden, *picks]
        self.choose(**{name: new})

    def key_items(self, items: Sequence[str], reversed_items: Sequence[str]) -> None:
        """These are keyed as given from now on, so that a change to one moves no other."""
        old = self.choices.settings
        self.choose(
            reverse=[*(name for name in old.reverse if name not in items), *reversed_items],
            not_reversed=[name for name in dict.fromkeys([*old.not_reversed, *items]) if name not in reversed_items],
        )

    def name_side(self, side: int, text: str) -> None:
        (xi, eta), name = self.choices.settings.names, text.strip() or DEFAULT_NAMES[side]
        self.choices = self.choices.with_settings(names=(xi, name) if side else (name, eta))

    def follow(self, recipe: Recipe) -> None:
        """Take over all of its choices but the reading."""
        own, rows = self.choices, self.survey.in_answers(recipe.rows)
        self.choices = Choices.taken_from(recipe, reading=own.reading, files=own.files, rows=rows)
        self.parts[type(recipe)].not_suspects = recipe.not_suspects

    def take_choices(self, other: Work, new_names: dict[str, str]) -> None:
        """Those that concern these columns of the other, but for the reading."""
        earlier = other.choices
        self.choices = replace(earlier.for_columns(new_names), reading=self.choices.reading, files=self.choices.files)
        for side, role in enumerate(SIDES):
            if getattr(earlier.settings, role) and not getattr(self.choices.settings, role):
                self.name_side(side, "")
                self.choose(known_order=None, n_pairs=1)
        for kind, part in other.parts.items():
            self.parts[kind].not_suspects = tuple(new_names[name] for name in part.not_suspects if name in new_names)

    def reread(self, options: ReadOptions) -> list[str]:
        """Read the file with other corrections, and keep every choice that still applies.

        Returns the chosen columns that are gone. Raises InputError.
        """
        if files := self.choices.files:
            return self.recombine(corrected(files, self.survey, options), self.contents, range(len(files)))
        if (layout := options.for_columns({})) == self.choices.reading.for_columns({}):
            new_names, new = {name: name for name in self.survey.data.columns}, self._read_with(options)
        else:
            bare = self._read_with(layout)
            new_names = self._new_names(bare)
            widened = {name: wave.stem for name, wave in bare.survey.waves.items() if options.long_format}
            options = options.copied_to(widened | {after: before for before, after in new_names.items()})
            new = bare if options == layout else self._read_with(options)
        gone = self._become(new, new_names)
        if options.long_format and self.choices.settings.cluster == options.long_format[0]:
            self.choose(cluster=None)  # now a row each
        return gone

    def recombine(self, files: Files, contents: tuple[bytes, ...], places: Iterable[int | None]) -> list[str]:
        """As `reread`, with other files. `places` says which of them each of the present ones is."""
        new = Work.of_files(files, contents)
        return self._become(new, same_columns(self.survey, new.survey, list(places)))

    def _become(self, new: Work, new_names: dict[str, str]) -> list[str]:
        if new.why_too_small and not self.why_too_small:
            raise InputError(f"Read that way, the file cannot be analysed, so nothing was changed. {new.why_too_small}")
        old, columns = self.choices, self.survey.data.columns
        in_use = [*old.settings.columns, *old.mapped_items, *(each.column for each in old.rows.all_conditions)]
        rows = self.survey.in_answers(old.rows, new.survey)
        self.choices = replace(old, reading=new.choices.reading, files=new.choices.files, rows=rows)
        if (new.contents, new.survey.layout) != (self.contents, self.survey.layout) or not columns.equals(
            new.survey.data.columns
        ):
            self.key = new.key
        self.name, self.contents, self.survey, self.identity = new.name, new.contents, new.survey, new.identity
        if any(new_names.get(name) != name for name in columns):
            self.take_choices(self, new_names)
        return [name for name in dict.fromkeys(in_use) if name not in new_names]

    def _read_with(self, options: ReadOptions) -> Work:
        return Work.of(self.name, self.contents[0], options, self.example)

    def _new_names(self, new: Work) -> dict[str, str]:
        """What this reading's columns are called in another. Another encoding or header renames them in place."""
        before, after = list(self.survey.data.columns), list(new.survey.data.columns)
        was, now = self.choices.reading, new.choices.reading
        shaping = attrgetter("sheet", "long_format", "answer_rows", "keep_long")
        if (shaping(now), len(after)) == (shaping(was), len(before)):
            return dict(zip(before, after, strict=True))
        return {name: name for name in before if name in after}

    def asks_the_same_as(self, other: Work) -> bool:
        return set(self.survey.data) == set(other.survey.data) and self.survey.labels == other.survey.labels
