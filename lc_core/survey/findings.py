"""Choices about what cells mean. Each is told to the user, and an open one is asked before a run."""

from dataclasses import dataclass
from typing import Literal

from lc_core.survey.wording import coding, number_text
from lc_core.wording import counted, listing, quoted

BlockState = Literal["recognised", "set", "text", "open"]


@dataclass
class AnswerBlock:
    """Columns that share a set of answers in words."""

    columns: list[str]
    #: The numbers in use or, while the block is open, the suggested ones. None is missing.
    codes: dict[str, float | None]
    state: BlockState
    #: Why an open block is open, if there is more to say than that the order is unknown.
    doubt: str = ""
    #: Some cells are numbers already, and stay what they are.
    has_numbers: bool = False

    @property
    def is_open(self) -> bool:
        return self.state == "open"

    @property
    def sentence(self) -> str:
        where = listing(self.columns)
        if self.state == "text":
            return f"Kept the answers in {where} as text, as you chose."
        if self.is_open:
            doubt = self.doubt or f"the order of the answers {quoted(self.codes)} is not certain"
            return f"In {where}, {doubt}. Give each answer its number, or mark it as missing."
        as_chosen = ", as you chose" if self.state == "set" else ""
        return f"Turned the answers in {where} into numbers{as_chosen}: {coding(self.codes)}."


CodeState = Literal["declared", "labelled", "off scale", "set", "kept", "open"]
_REASONS = {
    "declared": "the file declares it missing",
    "labelled": "its label says that it is no answer",
    "off scale": "it lies far off the scale of the other answers",
    "set": "you chose so",
}


@dataclass
class MissingCode:
    """A number that stands, or may stand, for "no answer" in some columns."""

    columns: list[str]
    code: float
    cells: int
    state: CodeState

    @property
    def is_open(self) -> bool:
        return self.state == "open"

    @property
    def is_missing(self) -> bool:
        return self.state in _REASONS

    @property
    def subject(self) -> str:
        return f"{number_text(self.code)} in {listing(self.columns)} ({counted(self.cells, 'cell')})"

    @property
    def sentence(self) -> str:
        if self.is_missing:
            return f"Treated {self.subject} as missing: {_REASONS[self.state]}."
        if self.is_open:
            return f"The value {self.subject} may be a real answer or a code for a missing one. Say which."
        return f"Kept {self.subject} as a real answer, as you chose."


@dataclass
class UnclearDecimal:
    """Numbers such as 1,234 in a file that shows nowhere what its comma means."""

    columns: list[str]
    is_open: bool = True

    @property
    def sentence(self) -> str:
        return (
            f"In {listing(self.columns)}, the comma in numbers such as 1,234 may mark decimals or "
            "thousands. Choose the decimal mark."
        )


Finding = AnswerBlock | MissingCode | UnclearDecimal
