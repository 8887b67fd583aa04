"""How many respondents does the verdict need?"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from lc_core.base import InputError, Runner
from lc_core.simulation.model import Model
from lc_core.simulation.outcomes import Tally
from lc_core.simulation.running import fill_tally
from lc_core.simulation.study import Study

TARGET_POWER = 0.8
SAMPLE_SIZES = (100, 200, 350, 500, 750, 1000, 1500, 2500, 5000)


@dataclass
class Plan:
    """A power curve that is filled from small n upwards, until the target is clearly passed."""

    model: Model
    replications: int = 100
    seed: int = 0
    tallies: list[Tally] = field(init=False, repr=False)
    is_complete: bool = field(init=False, default=False)

    def __post_init__(self) -> None:
        if not self.model.truth.sign:
            raise InputError("In this model neither construct causes the other. Give it a causal path to plan for.")
        settings = {"statistics": (), "dda_tests": (), "seed": self.seed}
        self.tallies = [Tally(Study({"model": self.model}, n, self.replications, **settings)) for n in SAMPLE_SIZES]  # type: ignore[arg-type]

    def run(self, runner: Runner | None = None) -> "Plan":
        runner = runner or Runner()
        ends = np.cumsum((0, *SAMPLE_SIZES)) / sum(SAMPLE_SIZES)
        for tally, start, end in zip(self.tallies, ends, ends[1:], strict=False):
            fill_tally(tally, runner.part(start, end))
            if len(tally.done) < self.replications:
                return self
            if self.curve()["ci_low"].iloc[-1] >= TARGET_POWER:
                break
        self.is_complete = True
        return self

    def curve(self) -> pd.DataFrame:
        """The share of right verdicts at each n so far, in the columns of a study's table."""
        table = pd.concat([tally.table() for tally in self.tallies if tally.done] or [self.tallies[0].table()])
        return table[table["outcome"] == table["truth"]].reset_index(drop=True)

    @property
    def n_needed(self) -> int | None:
        """Where the curve passes the target for good, rounded up to 50; None if it does not."""
        curve = self.curve()
        n, power = curve["n"].to_numpy(), curve["share"].to_numpy()
        if not len(n) or power[-1] < TARGET_POWER:
            return None
        short = np.flatnonzero(power < TARGET_POWER)
        if not len(short):
            return int(n[0])
        around = slice(short[-1], short[-1] + 2)
        return int(np.ceil(np.exp(np.interp(TARGET_POWER, power[around], np.log(n[around]))) / 50 - 1e-9) * 50)

    def __str__(self) -> str:
        if not self.is_complete:
            return "The curve is not complete."
        if self.n_needed is None:
            return (
                f"No practical sample reaches {TARGET_POWER:.0%} power: with {SAMPLE_SIZES[-1]:,} respondents the "
                f"verdict is right in {self.curve()['share'].iloc[-1]:.0%} of studies. Better items would help more "
                "than more people."
            )
        return f"About {self.n_needed:,} respondents give the right verdict in {TARGET_POWER:.0%} of studies."
