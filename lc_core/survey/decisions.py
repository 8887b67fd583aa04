"""Choices about what cells mean. Each is told to the user, and an open one is asked before a run."""

from dataclasses import dataclass, field, replace
from typing import Literal

from lc_core.base import Note

BlockState = Literal["recognised", "set", "text", "open"]


@dataclass
class AnswerBlock:
    """Columns that share a set of answers: words, or codes that are not their own numbers."""

    columns: list[str]
    #: The numbers in use or, while the block is open, the suggested ones. None is missing.
    codes: dict[str, float | None]
    state: BlockState
    #: Why an open block is open, if there is more to say than that the order is unknown.
    doubt: Note | None = None
    #: Some cells are numbers already, and stay what they are.
    has_numbers: bool = False

    @property
    def is_open(self) -> bool:
        return self.state == "open"

    @property
    def note(self) -> Note:
        if self.state == "text":
            return Note("words kept", columns=self.columns)
        if self.is_open:
            doubt = self.doubt or Note("unknown order", answers=list(self.codes))
            return Note("words in doubt", columns=self.columns, doubt=doubt)
        return Note("words numbered", columns=self.columns, codes=self.codes, is_chosen=self.state == "set")


CodeState = Literal["declared", "labelled", "off scale", "set", "kept", "open"]


@dataclass
class MissingCode:
    """Numbers that stand, or may stand, for "no answer" in some columns. Only a question has more than one."""

    columns: list[str]
    codes: tuple[float, ...]
    cells: int
    state: CodeState
    #: What speaks against an open one, if there is more to say than that it looks like a code.
    doubt: str = ""

    @property
    def is_open(self) -> bool:
        return self.state == "open"

    @property
    def is_missing(self) -> bool:
        return self.state not in ("kept", "open")

    @property
    def note(self) -> Note:
        facts = {"codes": self.codes, "columns": self.columns, "cells": self.cells}
        if self.is_missing:
            return Note("code missing", why=self.state, **facts)
        return Note("code in doubt", doubt=self.doubt, **facts) if self.is_open else Note("code kept", **facts)


@dataclass
class UnclearDecimal:
    """Numbers such as 1,234, in columns that show nowhere what their mark means."""

    columns: list[str]
    example: str
    is_open: bool = True

    @property
    def note(self) -> Note:
        return Note("unclear decimal", columns=self.columns, example=self.example)


@dataclass
class OwnSetting:
    """The file's own row filter or weight, which concerns every column."""

    option: Literal["own_filter", "unweighted"]  # of ReadOptions, which settles it
    choice: bool | None
    note: Note
    columns: list[str] = field(default_factory=list)

    @property
    def is_open(self) -> bool:
        return self.choice is None

    def before(self, step: str) -> OwnSetting:
        """Once rows have become people, those that a filter left out have no place in the table of exclusions."""
        is_applied = self.note.kind == "own filter"
        return replace(self, note=Note("own filter before", step=step, **self.note.facts)) if is_applied else self


Decision = AnswerBlock | MissingCode | UnclearDecimal | OwnSetting


def notes_on(decisions: list[Decision]) -> list[Note]:
    """Gender and country have no order either, so such columns get one note between them."""
    unsaid = [each for each in decisions if isinstance(each, AnswerBlock) and each.is_open and not each.doubt]
    unordered = [Note("unordered words", columns=[name for block in unsaid for name in block.columns])]
    return [each.note for each in decisions if each not in unsaid] + (unordered if unsaid else [])
