"""Choices about what cells mean. Each is told to the user, and an open one is asked before a run."""

from dataclasses import dataclass, field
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


Decision = AnswerBlock | MissingCode | UnclearDecimal | OwnSetting
