"""What every check is given, and what it must be able to answer."""

from dataclasses import dataclass
from typing import Protocol

from lc_core.base import Direction, Floats, Runner, random_stream
from lc_core.dependence import STATISTICS, Pairs
from lc_core.scores import Items, Scale


@dataclass(frozen=True, eq=False)
class Case:
    items: Items
    fitted: Floats  # from regress_sample
    claim: Direction  # the side on which LC's bootstrap leans, whatever α is
    statistic: str
    seed: int
    runner: Runner

    @property
    def cause(self) -> int:
        """0 if the claim makes ξ the cause, 1 if η."""
        return int(self.claim.sign < 0)


@dataclass(frozen=True, eq=False)
class Parties:
    """The constructs as a sentence about the claim needs them."""

    cause: str
    effect: str
    cause_scale: Scale
    effect_scale: Scale


class Evidence(Protocol):
    """Numbers that are gathered once and can be read at any α."""

    def passes(self, alpha: float) -> bool: ...

    def explain(self, alpha: float, parties: Parties) -> tuple[str, str]:
        """What was seen, as a clause without a capital or full stop; and what could help, as a sentence."""


def differences(statistic: str, pairs: Pairs) -> Floats:
    """LC's difference with a statistic that draws no random numbers."""
    chosen = STATISTICS[statistic]
    return chosen.difference(chosen.both_ways(pairs, random_stream(0, "unused")))
