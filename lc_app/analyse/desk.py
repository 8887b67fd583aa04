"""The files that a tab has open: the current one, the few before it, and a saved analysis that waits for its data."""

import codecs
from dataclasses import dataclass, field, replace

from lc_app.analyse.work import TAB_JOBS, Work
from lc_app.examples import EXAMPLES, Example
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
        return sum(work.nbytes for work in self.held) + len(self.unread[1] if self.unread else b"")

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
        if self.current is None or self.current.has_choices:
            return None
        return next((work for work in self.works[1:] if work.has_choices and work.asks_the_same_as(self.current)), None)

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
        self.saved, self.warning = None, ""

    def go_back(self, position: int) -> None:
        self._clear_messages()
        self.show(self.works[position])

    def reread(self, options: ReadOptions) -> None:
        self._clear_messages()
        try:
            if gone := self.works[0].reread(options):
                self.warning = f"The file no longer has {quoted(gone)}, so your choices about that were dropped."
        except InputError as error:
            self._fail(f"{self.works[0].name}: {error}")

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
        if same := next((work for work in self.works if work.content == content and not work.example), None):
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
        self.saved = saved
        own = [work for work in self.works if work.name == saved.file_name]
        if not own and (example := next((each for each in EXAMPLES if each.file_name == saved.file_name), None)):
            self._repeat_saved(example.file_name, example.content(), example)
        elif work := next(iter(own), self.current):
            self._repeat_saved(work.name, work.content, work.example)

    def _repeat_saved(self, name: str, content: bytes, example: Example | None) -> bool:
        """Open these data with the waiting saved analysis. If it does not fit them, it goes on waiting."""
        if self.saved is None:
            return False
        try:
            work = Work.of(name, content, self.saved.recipe.reading, example)
            warnings = self.saved.warnings(work.survey)
        except InputError as error:
            self.warning = f"The saved analysis does not fit {name}, and was not used. {error}"
            return False
        work.follow(self.saved.recipe)
        if self.saved.verdict_rule == 1:  # from before there were clusters
            work.change(are_rows_independent=True)
        self.works = [each for each in self.works if each.has_choices or each.content != content]
        self.show(work)
        self.warning, self.loaded, self.saved = " ".join(warnings), work.recipe(type(self.saved.recipe)), None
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
