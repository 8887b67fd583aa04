"""Something that was found or done, as data. Each package words its own kinds in one table."""

from collections.abc import Callable, Mapping
from typing import Any

Wording = Mapping[str, Callable[..., str]]


class Note:
    def __init__(self, kind: str, **facts: Any) -> None:
        self.kind, self.facts = kind, facts

    def __repr__(self) -> str:
        return f"Note({self.kind!r}, **{self.facts!r})"

    def worded(self, wording: Wording, *context: Any) -> str:
        return wording[self.kind](*context, **self.facts)
