"""The whole analysis: LC, the checks on its direction, DDA beside it, and the verdict in words."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Unpack

import pandas as pd

from lc_core.algorithm import LCResult, bootstrap_differences, check_settings
from lc_core.base import (
    DEFAULT_NAMES,
    BootstrapOptions,
    Direction,
    Names,
    Runner,
    Settings,
    confidence,
    from_keywords,
    listed,
    p_statement,
    sentence,
)
from lc_core.dda import TESTS, DDAResult, FullDDA, full_dda, independence_test
from lc_core.dependence import STATISTICS
from lc_core.scores import CAUTIONS, Items, Measurement, measure, prepare_items, regress_sample
from lc_core.verdict import CHECKS, Check, Evidence, Parties, Status, gather_evidence, leaning, verdict


@dataclass(frozen=True)
class Methods:
    statistics: tuple[str, ...] = ()  # for published LC
    dda_tests: tuple[str, ...] = ()
    verdicts: tuple[str, ...] = ()  # statistics on which the verdict is tried

    @property
    def bootstrapped(self) -> list[str]:
        return list(dict.fromkeys((*self.statistics, *self.verdicts)))


@dataclass(frozen=True, eq=False)
class Results:
    lc: dict[str, LCResult]
    dda: dict[str, DDAResult]
    evidence: dict[str, dict[str, Evidence]]

    def direction(self, family: str, name: str, alpha: float) -> Direction:
        if family == "dda":
            return self.dda[name].at(alpha).direction
        lc = self.lc[name].at(alpha)
        return lc.direction if family == "lc" else verdict(lc, self.evidence[name])


@dataclass(frozen=True, eq=False)
class Analysis:
    lc: LCResult
    dda: dict[str, DDAResult]  # by test
    settings: Settings
    items: Items = field(repr=False)
    measurement: Measurement = field(repr=False)
    evidence: dict[str, Evidence] = field(repr=False)
    # What is computed on demand, shared with every rereading at another α or with other names.
    _extras: dict[str, Any] = field(default_factory=dict, repr=False)

    @property
    def names(self) -> Names:
        return self.settings.names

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
        hints = [each.worded(CAUTIONS, self.names) for each in self.measurement.obstacles] or [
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
        settings = replace(self.settings, alpha=alpha, names=names or self.names)
        return replace(self, lc=self.lc.at(alpha), dda=dda, settings=settings)

    def full_dda(self, runner: Runner | None = None) -> FullDDA:
        """DDA's other indicators, on the same resamples as LC."""
        if "dda" not in self._extras:
            self._extras["dda"] = full_dda(self.items, self.settings, runner or Runner())
        return self._extras["dda"].at(self.lc.alpha)

    def all_statistics(self, runner: Runner | None = None) -> dict[str, LCResult]:
        """Published LC with each of the statistics, on the same resamples."""
        if "lc" not in self._extras:
            self._extras["lc"] = bootstrap_differences(self.items, list(STATISTICS), self.settings, runner or Runner())
        return {name: each.at(self.lc.alpha) for name, each in self._extras["lc"].items()}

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
    **options: Unpack[BootstrapOptions],
) -> Analysis:
    """Find out which direction the data favour: what the dashboard runs.

    Parameters
    ----------
    data : DataFrame
        A row for each respondent.
    xi, eta : list of str
        The columns that hold each construct's items.
    statistic : {"hsic", "hsic_p", "dcor", "dcor_p", "spearman"}
        How published LC measures dependence.
    alpha, n_boot, seed
        The level of tests and intervals, the number of resamples, and the seed for them.
    names : (str, str)
        What the sentences call the two constructs.
    covariates, categorical : list of str
        Columns to hold constant, and the numeric ones among them that are codes for categories.
    scoring : {"pca", "mean", "factor"}
        How LC and DDA turn items into a score.
    reverse : list of str
        Reverse-keyed items. Those that run against their scale are reversed anyway.
    min_answered : float
        The share of each construct's items that a row needs.
    p_threshold : float
        Smaller differences of p-values count as 0.
    progress, cancel, workers
        A function of the share done; a `threading.Event` that raises `Cancelled`; a cap on threads.

    Returns
    -------
    Analysis
        The verdict as `direction` and `reason`, with `lc`, `dda`, `checks` and `measurement` behind it.

    Raises
    ------
    InputError
        If the data or the settings cannot be used.

    Examples
    --------
    >>> data = lc.simulate("skewed", n=2000)
    >>> lc.analyse(data, ["x1", "x2", "x3"], ["y1", "y2", "y3"], names=("Stress", "Insomnia")).headline
    'The data favour Stress → Insomnia'
    """
    named = {"statistic": statistic, "alpha": alpha, "n_boot": n_boot, "seed": seed, "names": names}
    return analyse_pair(data, *from_keywords("analyse", options, BootstrapOptions, xi=xi, eta=eta, **named))


def analyse_pair(data: pd.DataFrame, settings: Settings, runner: Runner) -> Analysis:
    check_settings(settings)
    items, statistic = prepare_items(data, settings), settings.statistic
    found = apply_methods(items, Methods((statistic,), tuple(TESTS), (statistic,)), settings, runner)
    return Analysis(found.lc[statistic], found.dda, settings, items, measure(items), found.evidence[statistic])


def apply_methods(items: Items, methods: Methods, settings: Settings, runner: Runner) -> Results:
    """The one pipeline. An analysis runs all of it; a study runs the methods that it compares."""
    fitted = regress_sample(items)
    for_lc, for_verdict, for_dda = runner.split(3)
    lc = bootstrap_differences(items, methods.bootstrapped, settings, for_lc)
    evidence = {name: gather_evidence(items, fitted, lc[name], settings.seed, for_verdict) for name in methods.verdicts}
    stages = zip(methods.dda_tests, for_dda.split(len(methods.dda_tests)), strict=True)
    return Results(lc, {test: independence_test(fitted, test, settings, stage) for test, stage in stages}, evidence)
