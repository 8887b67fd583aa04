"""How many respondents does the verdict need?"""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np
import pandas as pd

from lc_core.base import DEFAULT_NAMES, Cancelled, InputError, Names, Runner, for_stdout
from lc_core.simulation.model import LIKERT_SHARES, Model
from lc_core.simulation.obstacles import OBSTACLES, Obstacle
from lc_core.simulation.outcomes import Tally, share_text, wrong_claims
from lc_core.simulation.running import fill_tally
from lc_core.simulation.study import Study

TARGET_POWER = 0.8
SAMPLE_SIZES = (100, 200, 350, 500, 750, 1000, 1500, 2500, 5000)
CURVE_SHARE = 0.8  # of the longest run; the rest is the search for obstacles
_USUAL_EXTREMITY, _USUAL_PIVOT = 0.35, 0.3  # near the medians of real scales: docs/validation.md
_TRIALS_OF_A_REMEDY = 20
_FIXED_COST = 2500  # of a fit, in rows


def lacks_styles(model: Model) -> bool:
    """Real people always differ in style on rating scales. A pilot's model has what its answers showed."""
    return not model.extremity and {model.xi.responses, model.eta.responses} <= LIKERT_SHARES.keys()


@dataclass
class Plan:
    """Power curves that are filled from small n upwards, until the verdict clearly passes the target.

    After a cancelled `run`, another goes on from there.
    """

    model: Model
    replications: int = 100
    seed: int = 0
    names: Names = DEFAULT_NAMES
    usual_styles: bool = True  # give them to a model that `lacks_styles`
    tallies: list[Tally] = field(init=False, repr=False)
    is_complete: bool = field(init=False, default=False)
    # If no size is enough: the fewest obstacles without which the largest would be. Empty if none were found.
    obstacles: list[Obstacle] = field(init=False, default_factory=list, repr=False)
    _trials: dict[Model, Tally] = field(init=False, default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        if not self.model.truth.sign:
            raise InputError("In this model neither construct causes the other. Give it a causal path to plan for.")
        if self.usual_styles and lacks_styles(self.model):
            self.model = replace(self.model, extremity=_USUAL_EXTREMITY, pivot=_USUAL_PIVOT)
        self.tallies = [self._tally(self.model, n, self.replications) for n in SAMPLE_SIZES]

    def run(self, runner: Runner | None = None) -> Plan:
        runner = runner or Runner()
        costs = [(_FIXED_COST + tally.study.n) * (len(tally.done) < self.replications) + 1 for tally in self.tallies]
        ends = CURVE_SHARE * np.cumsum([0, *costs]) / sum(costs)
        with suppress(Cancelled):
            for tally, start, end in zip(self.tallies, ends, ends[1:], strict=False):
                if _filled(tally, runner.part(start, end))["ci_low"] >= TARGET_POWER:
                    break
            if self.n_needed is None:
                self.obstacles = self._find_obstacles(runner.part(CURVE_SHARE, 1))
            self.is_complete = True
        return self

    def curve(self, method: str = "verdict") -> pd.DataFrame:
        """At each n so far: the share of right verdicts, or with "ruling" that of studies that rule out the reverse."""
        return self._table(method).query("outcome == truth").reset_index(drop=True)

    def errors(self) -> pd.DataFrame:
        """At each n so far: the share of studies that name the reverse, or rule out just the true direction."""
        return wrong_claims(self._table("ruling"))

    @property
    def study(self) -> Study:
        """Gives the curves again, at the sizes that were tried."""
        return replace(self.tallies[0].study, sweep="n", values=tuple(self.curve()["n"].tolist()))

    def n_range(self, method: str = "verdict") -> tuple[int | None, int | None]:
        """Where the upper and the lower ends of the curve's intervals pass the target; None where they never do."""
        curve = self.curve(method)
        return _crossing(curve, "ci_high", np.floor), _crossing(curve, "ci_low")

    @property
    def n_needed(self) -> int | None:
        """For the right verdict; None if no size is enough."""
        return _crossing(self.curve())

    @property
    def n_to_rule_out(self) -> int | None:
        """The reverse direction."""
        return _crossing(self.curve("ruling"))

    @property
    def headline(self) -> str:
        if not self.is_complete:
            return "The curve is not complete."
        claim = self.model.truth.describe(self.names)
        if self.n_needed is None:
            return (
                f"No practical sample {'clearly ' * bool(self.n_range()[0])}reaches {TARGET_POWER:.0%} power: with "
                f"{SAMPLE_SIZES[-1]:,} respondents the verdict is {claim} in {share_text(self.curve().iloc[-1])}."
            )
        return f"{self._respondents('verdict')} give the verdict {claim} in {TARGET_POWER:.0%} of studies."

    @property
    def details(self) -> list[str]:
        if not self.is_complete:
            return []
        reverse, worst = self.model.truth.reversed.describe(self.names), self.errors().sort_values("share").iloc[-1]
        return [
            f"{self._respondents('ruling')} are enough to rule out {reverse} that often."
            if self.n_to_rule_out
            else f"Nor is any enough to rule out just {reverse}.",
            f"Wrong claims (naming the reverse, or ruling out only the true direction) came to {share_text(worst)} "
            + (f"at worst, with {worst['n']:,} respondents." if worst["count"] else "at every size."),
        ]

    @property
    def advice(self) -> list[str]:
        if self.n_needed or not self.is_complete:
            return []
        if not self.obstacles:
            return ["No change to the items or the sample that was tried helps enough. Consider an experiment."]
        reached = share_text(_right(self._trials[_without(self.model, self.obstacles)]))
        return [
            *(each.worded(self.model, self.names) for each in reversed(self.obstacles)),
            f"Without {'that obstacle' if len(self.obstacles) == 1 else 'these obstacles'}, and with "
            f"{SAMPLE_SIZES[-1]:,} respondents, the verdict was right in {reached}.",
        ]

    def __str__(self) -> str:
        return for_stdout(" ".join([self.headline, *self.details, *self.advice]))

    def _table(self, method: str) -> pd.DataFrame:
        table = pd.concat([tally.table() for tally in self.tallies if tally.done] or [self.tallies[0].table()])
        return table[table["method"] == method]

    def _respondents(self, method: str) -> str:
        low, high = self.n_range(method)
        # The curve says nothing of sizes outside it.
        start = f"{low:,}{' or fewer' * (low == SAMPLE_SIZES[0])}"
        end = f"{high:,}" if high else f"over {SAMPLE_SIZES[-1]:,}"
        span = start if low == high else f"{start} to {end}"
        return f"About {_crossing(self.curve(method)):,} respondents (range: {span})"

    def _tally(self, model: Model, n: int, replications: int) -> Tally:
        return Tally(Study({"model": model}, n, replications, statistics=(), dda_tests=(), seed=self.seed))

    def _find_obstacles(self, runner: Runner) -> list[Obstacle]:
        """Take them all out, then put back each one that the verdict can live with."""
        removed = [each for each in OBSTACLES if each.removed(self.model) != self.model]
        stages = iter(runner.split(len(removed) + 1))

        def is_enough(obstacles: list[Obstacle]) -> bool:
            if not obstacles:
                return False
            model, count = _without(self.model, obstacles), min(self.replications, _TRIALS_OF_A_REMEDY)
            tally = self._trials.setdefault(model, self._tally(model, SAMPLE_SIZES[-1], count))
            return bool(_filled(tally, next(stages))["share"] >= TARGET_POWER)

        if not is_enough(removed):
            return []
        for obstacle in list(removed):
            if is_enough(fewer := [each for each in removed if each is not obstacle]):
                removed = fewer
        return removed


def _without(model: Model, obstacles: list[Obstacle]) -> Model:
    return reduce(lambda changed, obstacle: obstacle.removed(changed), obstacles, model)


def _filled(tally: Tally, runner: Runner) -> pd.Series:
    fill_tally(tally, runner)
    if len(tally.done) < tally.study.size:
        raise Cancelled
    return _right(tally)


def _right(tally: Tally) -> pd.Series:
    return tally.table().query("method == 'verdict' and outcome == truth").iloc[0]


def _crossing(curve: pd.DataFrame, column: str = "share", rounded: np.ufunc = np.ceil) -> int | None:
    """Where the curve passes the target for good, rounded to 50."""
    n, power = curve["n"].to_numpy(), curve[column].to_numpy()
    if not len(n) or power[-1] < TARGET_POWER:
        return None
    short = np.flatnonzero(power < TARGET_POWER)
    if not len(short):
        return int(n[0])
    around = slice(short[-1], short[-1] + 2)
    return int(rounded(round(np.exp(np.interp(TARGET_POWER, power[around], np.log(n[around]))) / 50, 9)) * 50)
