"""The record that declares an account of the data: all that fitting, the rule and the words need to know of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from lc_core.item_model.explanation import Explanation, Fit

type Fits = Mapping[str, Sequence[Fit]]  # by name, in the order in which they were asked for
type Attempt = tuple[Explanation, Fit]  # what to fit, and where to start


@dataclass(frozen=True)
class Hurdle:
    """What a direction must do against a rival to be named."""

    key: str  # of the check
    # To lead it by more than chance; not to trail it; or to trail it by less than would rule the direction out.
    demand: Literal["lead", "match", "keep up"]
    least_share: float = 0.0  # of the lead that the direction would have if it were true


@dataclass(frozen=True, eq=False)
class Rival:
    model: Explanation
    start: str  # the name of the fit from which it starts
    is_sided: bool = False  # fitted once from each construct
    includes: tuple[str, ...] = ()  # its special cases that are fitted apart, and count for it
    hurdle: Hurdle | None = None
    is_listed: bool = False  # among an analysis's `explanations`
    phrase: str = ""  # its one name, in every sentence, chart and table
    gloss: str = ""  # what that name stands for, to follow it after a colon
    finding: str = ""  # in a headline, where it stands in a direction's way
    meaning: str = ""  # what to make of that

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def title(self) -> str:
        return self.phrase.capitalize()

    def attempts(self, fits: Fits) -> list[Attempt]:
        """What to fit next, given the fits so far."""
        if self.name in fits or self.start not in fits:
            return []
        starts = fits[self.start]
        return [(replace(self.model, near=near), starts[near % len(starts)]) for near in range(1 + self.is_sided)]
