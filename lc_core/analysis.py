"""The one pipeline: published LC, DDA and the item model side by side, and the verdict in words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Unpack

import pandas as pd

from lc_core.algorithm import LCResult, bootstrap_differences, check_settings
from lc_core.base import (
    DEFAULT_NAMES,
    KNOWN_ORDERS,
    Direction,
    Names,
    Note,
    Runner,
    Settings,
    Suspect,
    VerdictOptions,
    for_stdout,
    from_keywords,
    listing,
    p_statement,
)
from lc_core.dda import TESTS, DDAResult, FullDDA, full_dda, independence_test, replicates_for
from lc_core.item_model import Description, ItemModel, fit_item_model
from lc_core.reliability import Reading, plausible_models, vary_reliability
from lc_core.robustness import Variant, vary_choices
from lc_core.scores import Items, Measurement, measure, prepare_items, regress_sample
from lc_core.suspects import check_suspects, columns_of, try_suspects
from lc_core.variations import Variation, vary_verdict
from lc_core.verdict import (
    ADVICE,
    ANSWERS,
    COMPARISONS,
    DIRECTIONS,
    EXPLANATIONS,
    HEADLINES,
    LOOSEST_ALPHA,
    WARNINGS,
    Check,
    Findings,
    Standing,
    Verdict,
    curve_sentence,
    estimate_text,
    explanation_title,
    leaning_phrase,
    styles_sentence,
    worded_checks,
)


@dataclass(frozen=True)
class Methods:
    statistics: tuple[str, ...] = ()  # for published LC
    dda_tests: tuple[str, ...] = ()
    verdict: bool = False
    description: bool = False  # of the item model, which a study has no use for


@dataclass(frozen=True, eq=False)
class Results:
    lc: dict[str, LCResult]
    dda: dict[str, DDAResult]
    model: ItemModel | None
    doubts: Sequence[ItemModel | None] = ()

    def verdict(self, alpha: float) -> Verdict:
        return Verdict(self.model, alpha, doubts=self.doubts)

    def direction(self, family: str, name: str, alpha: float) -> Direction:
        if family in ("verdict", "ruling"):
            return self.verdict(alpha).direction if family == "verdict" else self.verdict(alpha).claim
        return (self.lc if family == "lc" else self.dda)[name].at(alpha).direction


@dataclass(frozen=True, eq=False)
class Analysis:
    lc: LCResult
    dda: dict[str, DDAResult]  # by test
    settings: Settings
    data: pd.DataFrame = field(repr=False)  # the rows in use, with the chosen columns and the suspects that were tried
    items: Items = field(repr=False)
    measurement: Measurement = field(repr=False)
    model: ItemModel | None = field(repr=False)  # None if a construct is a condition, or yes or no
    trials: dict[Suspect, ItemModel | None] = field(default_factory=dict, repr=False)  # with each suspect held constant
    doubts: Sequence[ItemModel | None] = field(default=(), repr=False)  # at other reliabilities
    # What is computed on demand, shared with every rereading at another α or with other names.
    _extras: dict[str, Any] = field(default_factory=dict, repr=False)

    @property
    def names(self) -> Names:
        return self.settings.names

    @property
    def n(self) -> int:
        return self.lc.n

    @cached_property
    def verdict(self) -> Verdict:
        impossible = KNOWN_ORDERS.get(self.settings.order or "")
        return Verdict(self.model, self.lc.alpha, self.settings.n_pairs, impossible, self.trials, self.doubts)

    @cached_property
    def findings(self) -> Findings:
        is_randomised = not set(self.settings.assigned).isdisjoint(self.settings.randomised)
        return Findings(
            self.verdict,
            self.measurement,
            self.lc.direction,
            self.settings.order,
            is_randomised,
            tuple(each.direction for each in self.dda.values()),
        )

    @property
    def exclusions(self) -> list[Note]:
        """Rows left out for missing answers, for `Survey.exclusions`."""
        return self.items.exclusions

    @property
    def description(self) -> Description | None:
        return self.model.description if self.model else None

    @property
    def direction(self) -> Direction:
        """The verdict. It rests on the item model, so the statistic, the scoring and the seed do not change it."""
        return self.findings.direction

    @property
    def explanations(self) -> dict[str, Standing]:
        return {name: self.verdict.standing(name) for name in EXPLANATIONS}

    @property
    def checks(self) -> list[Check]:
        return worded_checks(self.verdict)

    @property
    def latent_correlation(self) -> float:
        """Between the constructs themselves, given the covariates."""
        return self.findings.correlation.value

    @property
    def chance_of_repeating(self) -> float | None:
        """In a new sample of this size, for a named direction or one that is ruled out alone; otherwise None."""
        return self.verdict.chance_of_repeating

    @property
    def headline(self) -> str:
        return self.findings.answer.worded(HEADLINES, self.names)

    @property
    def answer_parts(self) -> tuple[str, str]:
        """Why the verdict is what it is, and what could help."""
        advice = (note.worded(ADVICE, self.names) for note in self.findings.advice)
        held = [f"Held constant: {listing(self.items.covariates)}."] if self.items.covariates else []
        return self.findings.answer.worded(ANSWERS, self.names), " ".join([*advice, *held])

    @property
    def answer(self) -> str:
        return " ".join(self.answer_parts).strip()

    @property
    def relation(self) -> str:
        """Its shape, where no direction is claimed; otherwise empty."""
        return curve_sentence(self.names, **note.facts) if (note := self.findings.shape) else ""

    @property
    def comparison(self) -> str:
        """Why published LC or DDA says something else; empty if they do not."""
        notes = filter(None, (self.findings.comparison, self.findings.dda_comparison))
        return " ".join(note.worded(COMPARISONS, self.names) for note in notes)

    @property
    def reason(self) -> str:
        return " ".join(filter(None, (self.answer, self.relation, self.comparison)))

    @property
    def warnings(self) -> list[str]:
        return [note.worded(WARNINGS, self.names) for note in self.findings.warnings]

    def at(self, alpha: float | None = None, names: Names | None = None) -> Analysis:
        """The result at another α or with other names. Only an α below .01 takes time: DDA needs more replicates."""
        alpha = self.lc.alpha if alpha is None else alpha
        lc, settings = self.lc.at(alpha), replace(self.settings, alpha=alpha, names=names or self.names)
        dda = {test: result.at(alpha) for test, result in self.dda.items()}
        if replicates_for(alpha) != replicates_for(self.lc.alpha):
            dda = apply_methods(self.items, Methods(dda_tests=tuple(dda)), settings, Runner()).dda
        return replace(self, lc=lc, dda=dda, settings=settings)

    def full_dda(self, runner: Runner | None = None) -> FullDDA:
        """DDA's other indicators, on the same resamples as LC."""
        if "dda" not in self._extras:
            self._extras["dda"] = full_dda(self.items, self.settings, runner or Runner())
        return self._extras["dda"].at(self.lc.alpha)

    def robustness(self, runner: Runner | None = None) -> list[Variant]:
        """Published LC with each scoring and statistic, with and without the covariates."""
        if "variants" not in self._extras:
            self._extras["variants"] = vary_choices(self.items, self.lc, self.settings, runner or Runner())
        return [replace(each, lc=each.lc.at(self.lc.alpha)) for each in self._extras["variants"]]

    def variations(self, runner: Runner | None = None) -> list[Variation]:
        """The verdict without each item, without each covariate, without straight-liners, and in each half."""
        return self._again("variations", partial(vary_verdict, self.data, self.items, self.settings), runner)

    def by_reliability(self, runner: Runner | None = None) -> list[Reading]:
        """The verdict at each of several reliabilities of a single column."""
        return self._again("readings", partial(vary_reliability, self.items), runner)

    def _again[Each: (Variation, Reading)](
        self, key: str, find: Callable[[Findings, Runner], list[Each]], runner: Runner | None
    ) -> list[Each]:
        if key not in self._extras:
            self._extras[key] = find(self.findings, runner or Runner()) if self.description else []
        return [replace(each, findings=each.findings.at(self.lc.alpha)) for each in self._extras[key]]

    def __str__(self) -> str:
        names, alpha = self.names, self.lc.alpha
        lines = [f"{self.headline}.", self.reason, *self.warnings, "", self.lc.summary(names)]
        lines.append(f"Latent correlation: {estimate_text(self.findings.correlation, alpha)}")
        if self.items.covariates:
            lines += [
                f"Standardised slope, if {way.describe(names)}: {estimate_text(self.findings.effect(way), alpha)}"
                for way in DIRECTIONS
                if way is not self.verdict.impossible
            ]
            lines.append(f"Without the covariates: {estimate_text(self.findings.association.unadjusted, alpha)}")
        if self.description:
            lines.append(styles_sentence(self.description))
            lines.append("Explanations")
            for name, each in self.explanations.items():
                lines.append(f"  {explanation_title(name, names)}: {each}")
            lines.append(f"Checks on {leaning_phrase(self.verdict, names)}")
            lines += [f"  {check.title}: {check.status}. {check.sentence}" for check in self.checks]
        lines.append("DDA independence tests" + ", which cannot use weights" * self.items.sampling.is_weighted)
        lines += [
            f"  {each.label}: {each.direction.describe(names)} "
            f"(forward {p_statement(each.p_forward)}, reverse {p_statement(each.p_reverse)})"
            for each in self.dda.values()
        ]
        return for_stdout("\n".join(lines))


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
    **options: Unpack[VerdictOptions],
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
    construct_covariates : dict of str to list of str
        Constructs to hold constant, by name, with their items. The verdict allows for their measurement error.
    cluster : str
        A column that names the school, person or the like to which each row belongs.
    weights, strata : str
        Columns with each row's survey weight, and with the stratum from which it was sampled.
    reliability : dict of str to float
        Of a column that is a construct by itself, such as a total.
    quantities, randomised : list of str
        Such columns that are in real units, like age or hours; and those that were assigned at random.
    suspects : list
        Columns, or lists of a scale's items, that might explain a direction. It is withheld if one does.
    known_order : {"xi first", "xi assigned", "xi fixed", "eta first", "eta assigned", "eta fixed"}
        What the design says. The direction towards that construct is then never the verdict.
    n_pairs : int
        The number of pairs, this one included, for which to correct the verdict.
    scoring : {"pca", "mean", "factor"}
        How LC and DDA turn items into a score.
    reverse, not_reversed : list of str
        Items that do, and that do not, count in reverse. The others are keyed to agree with their scale.
    min_answered : float
        The share of each construct's items that a row needs.
    p_threshold : float
        Smaller differences of p-values count as 0.
    progress, cancel, workers
        A function of the share done; a `threading.Event` that raises `Cancelled`; a cap on threads.

    Returns
    -------
    Analysis
        The verdict as `direction`, `headline` and `reason`; which `explanations` are ruled out; the
        `latent_correlation`; and `lc`, `dda`, `checks` and `measurement`.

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
    return analyse_pair(data, *from_keywords("analyse", options, VerdictOptions, xi=xi, eta=eta, **named))


def analyse_pair(data: pd.DataFrame, settings: Settings, runner: Runner) -> Analysis:
    check_settings(settings)
    items, statistic = prepare_items(data, settings), settings.statistic
    check_suspects(data, settings)
    methods, share = (
        Methods((statistic,), tuple(TESTS), verdict=True, description=True),
        0.8 if settings.suspects else 1,
    )
    found, trials = apply_methods(items, methods, settings, runner.part(0, share)), {}
    # At the loosest α, so that the result can be reread at any other.
    if (verdict := found.verdict(LOOSEST_ALPHA)).claim.sign and settings.suspects:
        trials = try_suspects(data[items.is_used], items, verdict, settings, runner.part(share, 1))
    used = data.loc[
        items.is_used, list(dict.fromkeys([*settings.columns, *(name for each in trials for name in columns_of(each))]))
    ]
    return Analysis(
        found.lc[statistic], found.dda, settings, used, items, measure(items), found.model, trials, found.doubts
    )


def apply_methods(items: Items, methods: Methods, settings: Settings, runner: Runner) -> Results:
    """An analysis runs all of them; a study runs those that it compares."""
    regress_sample(items)  # refuses scores that leave nothing to test

    def on_scores(runner: Runner) -> tuple[dict[str, LCResult], dict[str, DDAResult]]:
        lc = bootstrap_differences(items, methods.statistics, settings, runner.part(0, 0.5))
        if runner.preview and settings.statistic in lc:
            runner.preview(lc[settings.statistic])
        stages = zip(methods.dda_tests, runner.part(0.5, 1).split(len(methods.dda_tests)), strict=True)
        return lc, {test: independence_test(items, test, settings, stage) for test, stage in stages}

    def on_items(runner: Runner) -> tuple[ItemModel | None, Sequence[ItemModel | None]]:
        model = fit_item_model(items, runner, with_description=methods.description) if methods.verdict else None
        return model, plausible_models(items, Verdict(model, LOOSEST_ALPHA), runner.quiet())

    scores, models = runner.both(on_scores, on_items)
    return Results(*scores, *models)
