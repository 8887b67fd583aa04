"""The whole analysis: LC, the checks on its direction, DDA beside it, and the verdict in words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import Event
from typing import Unpack

import pandas as pd

from lc_core.algorithm import LCResult, bootstrap_differences, check_settings
from lc_core.checks import CHECKS, Check, Status, gather_evidence, leaning, verdict
from lc_core.checks.case import Evidence, Parties
from lc_core.dda.full import FullDDA, full_dda
from lc_core.dda.independence import TESTS, DDAResult, independence_test
from lc_core.dependence import STATISTICS
from lc_core.direction import DEFAULT_NAMES, Direction, Names
from lc_core.items import ItemOptions, Items, prepare_items
from lc_core.measurement import Measurement, measure
from lc_core.parallel import Runner
from lc_core.validation import check_names
from lc_core.wording import confidence, listed, p_statement, sentence


@dataclass(frozen=True, eq=False)
class Analysis:
    lc: LCResult
    dda: dict[str, DDAResult]  # by test
    names: Names
    seed: int
    p_threshold: float
    items: Items = field(repr=False)
    measurement: Measurement = field(repr=False)
    evidence: dict[str, Evidence] = field(repr=False)

    @property
    def direction(self) -> Direction:
        """The verdict: LC's direction if it survives every check, and otherwise undecided."""
        return verdict(self.lc, self.evidence)

    @property
    def n(self) -> int:
        return self.lc.n

    @cached_property
    def checks(self) -> list[Check]:
        checks = []
        for key, evidence in self.evidence.items():
            status, seen, advice = Status.NOT_APPLICABLE, "LC found no direction to check", ""
            if self.lc.direction.sign:
                status = Status.PASS if evidence.passes(self.lc.alpha) else Status.FAIL
                seen, advice = evidence.explain(self.lc.alpha, self._parties)
            checks.append(Check(key, CHECKS[key][0], status, seen, sentence(seen, keep=self.names), advice, evidence))
        return checks

    @property
    def failed(self) -> list[Check]:
        return [check for check in self.checks if check.status is Status.FAIL]

    @property
    def headline(self) -> str:
        if self.direction.sign:
            return f"The data favour {self.direction.describe(self.names)}"
        return f"Undecided: these data do not show a direction between {self.names[0]} and {self.names[1]}"

    @property
    def reason(self) -> str:
        """Why the verdict is what it is, and what could help."""
        claim = self.lc.direction.describe(self.names)
        if self.direction.sign:
            return (
                f"LC points to {claim}, and the result survives the checks for response scales, a common cause, "
                "curves and unusual respondents. This is evidence under the method's assumptions, not proof."
            )
        if self.failed:
            first, *others = self.failed
            # A floor upsets the other checks too, but among those the data cannot say which failure is the root.
            advice = " ".join(check.advice for check in ([first] if first.key == "response_scale" else self.failed))
            titles = listed(check.title.lower() for check in others)
            also = f" It also fails the {'checks' if len(others) > 1 else 'check'} for {titles}." if others else ""
            return f"LC points to {claim}, but {first.finding}.{also} {advice}"
        hints = self.measurement.obstacles(self.names) or [
            "If the cause is not normal, more respondents or more reliable items might decide it."
        ]
        return (
            f"LC's {confidence(self.lc.alpha)} interval includes zero, so neither direction fits clearly better. "
            f"That does not show that there is no effect. {hints[0]}"
        )

    def at(self, alpha: float | None = None, names: Names | None = None) -> "Analysis":
        """The same numbers, read at another α or with other names."""
        alpha = self.lc.alpha if alpha is None else alpha
        dda = {test: result.at(alpha) for test, result in self.dda.items()}
        return replace(self, lc=self.lc.at(alpha), dda=dda, names=names or self.names)

    def full_dda(self, runner: Runner | None = None) -> FullDDA:
        """DDA's other indicators, on the same resamples as LC."""
        return full_dda(self.items, self.lc.alpha, self.lc.n_boot, self.seed, runner or Runner())

    def all_statistics(self, runner: Runner | None = None) -> dict[str, LCResult]:
        """Published LC with each of the statistics, on the same resamples."""
        alpha, n_boot, runner = self.lc.alpha, self.lc.n_boot, runner or Runner()
        return bootstrap_differences(self.items, list(STATISTICS), alpha, n_boot, self.seed, self.p_threshold, runner)

    @property
    def _parties(self) -> Parties:
        step = leaning(self.lc).sign
        (cause, effect), (cause_scale, effect_scale) = self.names[::step], self.measurement.scales[::step]
        return Parties(cause, effect, cause_scale, effect_scale)

    def __str__(self) -> str:
        checks = [f"  {check.title}: {check.status}. {check.sentence}" for check in self.checks]
        dda = [
            f"  {each.label}: {each.direction.describe(self.names)} "
            f"(forward {p_statement(each.p_forward)}, reverse {p_statement(each.p_reverse)})"
            for each in self.dda.values()
        ]
        lc = self.lc.summary(self.names)
        return "\n".join([f"{self.headline}.", self.reason, "", lc, "Checks", *checks, "DDA independence tests", *dda])


def analyse(
    data: pd.DataFrame,
    xi: Sequence[str],
    eta: Sequence[str],
    *,
    statistic: str = "hsic",
    alpha: float = 0.05,
    n_boot: int = 1000,
    seed: int = 0,
    names: Names = DEFAULT_NAMES,
    p_threshold: float = 0.0,
    progress: Callable[[float], None] | None = None,
    cancel: Event | None = None,
    workers: int | None = None,
    **options: Unpack[ItemOptions],
) -> Analysis:
    """What the dashboard runs. `names` are used in the sentences; the rest is as in `latent_causation`."""
    check_settings([statistic], alpha, n_boot, seed, p_threshold)
    check_names(names)
    items = prepare_items(data, xi, eta, **options)
    measurement = measure(items)
    runner = Runner(progress, cancel, workers)
    lc = bootstrap_differences(items, [statistic], alpha, n_boot, seed, p_threshold, runner.part(0, 0.5))[statistic]
    evidence = gather_evidence(items, measurement.fitted, lc, seed, runner.part(0.5, 0.7))
    stages = runner.part(0.7, 1).split(len(TESTS))
    dda = {
        test: independence_test(measurement.fitted, test, alpha, seed, stage)
        for test, stage in zip(TESTS, stages, strict=True)
    }
    return Analysis(lc, dda, (names[0], names[1]), seed, p_threshold, items, measurement, evidence)
