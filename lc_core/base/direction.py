"""The outcomes of a method, and how to say them with the constructs' names."""

from enum import StrEnum

Names = tuple[str, str]
DEFAULT_NAMES: Names = ("ξ", "η")


class Direction(StrEnum):
    XI_TO_ETA = "xi->eta"
    ETA_TO_XI = "eta->xi"
    UNDECIDED = "undecided"
    CONFOUNDER = "confounder"  # only DDA's independence tests give this

    @classmethod
    def from_interval(cls, low: float, high: float) -> Direction:
        """Read an interval for a difference whose positive side favours ξ → η."""
        if low > 0:
            return cls.XI_TO_ETA
        return cls.ETA_TO_XI if high < 0 else cls.UNDECIDED

    @property
    def sign(self) -> int:
        """+1 for ξ → η, −1 for η → ξ, 0 for no direction."""
        return (self is Direction.XI_TO_ETA) - (self is Direction.ETA_TO_XI)

    @property
    def reversed(self) -> Direction:
        return {1: Direction.ETA_TO_XI, -1: Direction.XI_TO_ETA}.get(self.sign, self)

    def cause_and_effect(self, names: Names) -> Names:
        return (names[1], names[0]) if self is Direction.ETA_TO_XI else names

    def describe(self, names: Names = DEFAULT_NAMES) -> str:
        if self.sign:
            return " → ".join(self.cause_and_effect(names))
        return "common cause suspected" if self is Direction.CONFOUNDER else "undecided"
