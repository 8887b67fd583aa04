"""The files that a tab has open: the current one, the few before it, and a saved analysis that waits for its data."""

import codecs
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from lc_app.analyse.work import SIDES, TAB_JOBS, Work, digest
from lc_app.examples import EXAMPLES, Example
from lc_app.runs.files import Files, same_columns
from lc_app.runs.pair import Pair
from lc_app.runs.recipe import Choices, Recipe
from lc_app.runs.saved import SavedAnalysis
from lc_app.server import visit
from lc_core import InputError, ReadOptions
from lc_core.base import quoted

_MOST_FILES = 4


@dataclass(eq=False)
class Desk:
    works: list[Work] = field(default_factory=list)  # the current one first
    saved: SavedAnalysis | None = None
    gathered: dict[int, tuple[str, bytes]] = field(default_factory=dict)  # of its files, by their place
    fifth: Work | None = None  # waits until the user lets an earlier file go
    # What became of the last action.
    error: str = ""
    choices_at_error: Choices | None = None
    warning: str = ""
    loaded: Recipe | None = None  # from a saved analysis that fitted
    unread: tuple[str, bytes] | None = None  # an upload that may be read with some help

    @property
    def current(self) -> Work | None:
        return self.works[0] if self.works else None

    @property
    def nbytes(self) -> int:
        return sum(work.nbytes for work in self.held) + sum(map(len, self._loose_contents))

    @property
    def digests(self) -> set[bytes]:
        return {*work.digests for work in self.held} | set(map(digest, self._loose_contents))

    @property
    def _loose_contents(self) -> list[bytes]:
        return [content for _, content in filter(None, [self.unread, *self.gathered.values()])]

    @property
    def awaited(self) -> list[str]:
        """The files that the saved analysis still needs."""
        names = [each.file_name for each in self.saved.recipe.files] or [self.saved.file_name] if self.saved else []
        return [name for at, name in enumerate(names) if at not in self.gathered]

    @property
    def held(self) -> list[Work]:
        return [*self.works, *filter(None, [self.fifth])]

    @property
    def oldest(self) -> Work:
        """Of the user's own files, the one that was in front longest ago."""
        return next(work for work in reversed(self.works) if not work.example)

    @property
    def twin(self) -> Work | None:
        """While nothing is chosen yet: an earlier file with the same questions, whose choices would apply."""
        if self.current is None or self.current.has_choices or self.current.choices.files:
            return None
        earlier = (work for work in self.works[1:] if work.has_choices and not work.choices.files)
        return next((work for work in earlier if work.asks_the_same_as(self.current)), None)

    def receive(self, name: str, content: bytes, options: ReadOptions | None = None) -> None:
        """An upload: data, or a saved analysis."""
        self._clear_messages()
        self.fifth = None
        try:
            if content.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{") and b"latent-causation" in content[:200]:
                self._load(SavedAnalysis.from_json(content))
            elif not self._repeat_saved(name, content, None):
                self._open(name, content, options)
        except InputError as error:
            self._fail(f"{name}: {error}")

    def open_example(self, example: Example) -> None:
        self._clear_messages()
        content = example.content()
        if not self._repeat_saved(example.file_name, content, example):
            work = Work.of(example.file_name, content, ReadOptions(), example)
            work.follow(Pair(example.settings, constructs=example.constructs))
            self.show(work)

    def show(self, work: Work) -> None:
        """Put it in front. When there are too many, examples give way; a file of the user's goes only on their word."""
        others = [
            each
            for each in self.works
            if each is not work and not (work.example and each.name == work.name and each.example)
        ]
        if sum(not each.example for each in (work, *others)) > _MOST_FILES:
            self.fifth = work
            return
        self.error, self.loaded = "", None
        visit.current().kept.clear()
        visit.current().downloads.clear()
        visit.current().forget_all(TAB_JOBS)
        while len(others) >= _MOST_FILES and (examples := [each for each in others if each.example]):
            others.remove(examples[-1])
        for dropped in set(self.works) - {work, *others}:
            visit.current().forget_all(dropped.job)
        self.works = [work, *others]

    def make_room(self) -> None:
        if work := self.fifth:
            visit.current().forget_all(self.oldest.job)
            self.works.remove(self.oldest)
            self.fifth, loaded = None, self.loaded
            self.show(work)
            self.loaded = loaded

    def dismiss_error(self) -> None:
        self.error, self.unread = "", None

    def drop_old_error(self) -> None:
        """Once the user has gone on with the open file."""
        if self.current and self.current.choices != self.choices_at_error:
            self.dismiss_error()

    def forget_saved(self) -> None:
        self.saved, self.gathered, self.warning = None, {}, ""

    def go_back(self, position: int) -> None:
        self._clear_messages()
        self.show(self.works[position])

    def reread(self, options: ReadOptions, work: Work | None = None) -> None:
        work = work or self.works[0]
        self._change(work, partial(work.reread, options))

    def combine(self, work: Work, files: Files, contents: tuple[bytes, ...], other: Work | None) -> None:
        """The other's choices come along. It stays open if it has a result, or a pair that would be overwritten."""
        if not self._change(work, partial(work.recombine, files, contents, range(len(work.files)))):
            return
        work.change(are_rows_independent=False)  # that was said of other rows
        if other:
            place = max(at for at, content in enumerate(contents) if content is other.contents[0])
            brought = other.choices.for_columns(same_columns(other.survey, work.survey, [place]))
            work.choices = work.choices.with_rows_of(brought)
            sides = ((getattr(each.settings, side) for each in (work.choices, brought)) for side in SIDES)
            if not any(own and its and own != its for own, its in sides):
                work.choices = work.choices.filled_from(brought)
                if not any(part.run for part in other.parts.values()):
                    visit.current().forget_all(other.job)
                    self.works.remove(other)
        self.show(work)

    def take_out(self, at: int) -> None:
        """Of the files in front. It is open by itself afterwards, with the choices that concern it."""
        work = self.works[0]
        files, contents, places = work.files, work.contents, range(len(work.files))
        alone = Work.of_files((files[at],), (contents[at],))
        alone.take_choices(
            work, same_columns(work.survey, alone.survey, [0 if each == at else None for each in places])
        )
        left = [None if each == at else each - (each > at) for each in places]
        if self._change(
            work, partial(work.recombine, files[:at] + files[at + 1 :], contents[:at] + contents[at + 1 :], left)
        ):
            self.warning += self.warning and f" {alone.name} is open by itself, with the choices about its own columns."
            self.show(alone)
            self.show(work)

    def _change(self, work: Work, change: Callable[[], list[str]]) -> bool:
        self._clear_messages()
        try:
            if gone := change():
                self.warning = f"The data no longer have {quoted(gone)}, so your choices about that were dropped."
        except InputError as error:
            self._fail(f"{work.name}: {error}")
        return not self.error

    def apply_twin(self) -> None:
        if twin := self.twin:
            # How the file is laid out, filtered and weighted is its own matter.
            layout = {
                name: getattr(self.works[0].choices.reading, name)
                for name in ("sheet", "encoding", "separator", "header_row", "header_rows", "own_filter", "unweighted")
            }
            self.reread(replace(twin.choices.reading, **layout))
            self.works[0].take_choices(twin, {name: name for name in self.works[0].survey.data.columns})

    def _open(self, name: str, content: bytes, options: ReadOptions | None) -> None:
        if same := next((work for work in self.works if work.contents == (content,) and not work.example), None):
            same.name = name
            self.show(same)
            return
        self.unread = name, content
        work = Work.of(name, content, options or ReadOptions())
        # With nothing to lose it opens anyway, so that a wrong sheet or separator can be seen and corrected.
        if work.why_too_small and self.current:
            raise InputError(f"{work.why_too_small} Your earlier data are still open.")
        self.unread = None
        self.show(work)

    def _load(self, saved: SavedAnalysis) -> None:
        self.saved, self.gathered = saved, {}
        opened = [
            (file.file_name, content, work.example)
            for work in self.works
            for file, content in zip(work.files, work.contents, strict=True)
        ]
        own = [each for each in opened if each[0] in self.awaited]
        if saved.recipe.files:
            for each in own:
                if each[0] in self.awaited:
                    self._repeat_saved(*each)
        elif not own and (example := next((each for each in EXAMPLES if each.file_name == saved.file_name), None)):
            self._repeat_saved(example.file_name, example.content(), example)
        elif opened:
            self._repeat_saved(*(own or opened)[0])

    def _gather(self, files: Files, name: str, content: bytes) -> Work | None:
        """Under a name that is not awaited, it is the next file. A workbook comes once for all of its sheets."""
        missing = [at for at in range(len(files)) if at not in self.gathered]
        first = next((at for at in missing if files[at].file_name == name), missing[0])
        for at in missing:
            is_other_sheet = files[at].reading.sheet != files[first].reading.sheet
            if at == first or (is_other_sheet and files[at].file_name == files[first].file_name):
                self.gathered[at] = name, content
        if self.awaited:
            return None
        names, contents = zip(*(self.gathered[at] for at in range(len(files))), strict=True)
        # Should these not fit, any that came under another name may be the wrong one.
        self.gathered = {at: each for at, each in self.gathered.items() if each[0] == files[at].file_name != name}
        return Work.of_files(
            tuple(replace(file, file_name=own) for file, own in zip(files, names, strict=True)), contents
        )

    def _repeat_saved(self, name: str, content: bytes, example: Example | None) -> bool:
        """Open these data with the waiting saved analysis. If it does not fit them, it goes on waiting."""
        if self.saved is None or (example and self.saved.recipe.files):
            return False
        files, reading = self.saved.recipe.files, self.saved.recipe.reading
        try:
            work = self._gather(files, name, content) if files else Work.of(name, content, reading, example)
            if work is None:
                return True
            warnings = self.saved.warnings(work.survey)
        except InputError as error:
            self.warning = f"The saved analysis does not fit {name}, and was not used. {error}"
            return False
        work.follow(self.saved.recipe)
        if self.saved.verdict_rule == 1:  # from before there were clusters
            work.change(are_rows_independent=True)
        self.works = [each for each in self.works if each.has_choices or not set(each.contents) <= set(work.contents)]
        self.show(work)
        self.loaded = work.recipe(type(self.saved.recipe))
        self.warning, self.saved, self.gathered = " ".join(warnings), None, {}
        return True

    def _fail(self, message: str) -> None:
        self.error, self.choices_at_error = message, self.current.choices if self.current else None

    def _clear_messages(self) -> None:
        self.dismiss_error()
        self.warning, self.loaded = "", None


def desk() -> Desk:
    """The tab's desk. An empty one is not stored, so that a tab without work counts as such."""
    return visit.current().store.get("analyse") or Desk()


def used_desk() -> Desk:
    return visit.current().store.setdefault("analyse", Desk())
