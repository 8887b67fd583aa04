"""The tables of one pair's result."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from platform import python_version

import lc_core
from lc_app.report.table import Table, correlation, table_of
from lc_app.runs.map import MapRun
from lc_app.runs.pair import Run
from lc_core import Analysis, DDAResult, Direction, LCResult
from lc_core.base import Names, Note, Settings, confidence, decimal, fraction, listed, number, p_value
from lc_core.dda import COMPONENTS, SHAPES
from lc_core.dependence import STATISTICS
from lc_core.item_model import Description
from lc_core.scores import SCORINGS
from lc_core.survey import exclusion_table, own_part
from lc_core.verdict import DIRECTIONS, Status, fit_note, leaning_phrase, order_clause, shown_explanations


def interval_note(alpha: float, names: Names) -> str:
    favoured = Direction.XI_TO_ETA.describe(names)
    return (
        f"LL and UL are the limits of the {confidence(alpha)} percentile interval. Positive values favour {favoured}."
    )


def exclusions_table(rows_in_file: int, notes: Iterable[Note]) -> Table:
    steps = exclusion_table(rows_in_file, notes)
    return Table("Rows Left Out", steps.set_axis(["Reason", "Left out", "Remaining"], axis=1))


def lc_table(results: Iterable[LCResult], names: Names) -> Table:
    results = list(results)
    rows = (
        (STATISTICS[lc.statistic].label, lc.forward, lc.reverse, lc.difference, *lc.ci, lc.direction.describe(names))
        for lc in results
    )
    columns = ["Statistic", "Forward", "Reverse", "Difference", "LL", "UL", "Points to"]
    note = (
        "The published algorithm, on the scores. Forward is the dependence under "
        f"{Direction.XI_TO_ETA.describe(names)}. {interval_note(results[0].alpha, names)}"
    )
    formats = [
        p_value if STATISTICS[lc.statistic].p_value_of else number if lc.statistic == "hsic" else correlation
        for lc in results
    ]
    return replace(table_of("Latent Causation", columns, rows, note), row_formats=formats)


def checks_table(analysis: Analysis) -> Table:
    rows = (
        (
            check.title,
            check.statistic,
            check.threshold,
            "Set aside" if check.status is Status.NOT_APPLICABLE else check.status.capitalize(),
        )
        for check in analysis.checks
    )
    note = (
        f"The lead is the deviance by which {leaning_phrase(analysis.verdict, analysis.names)} fits better than the "
        "rival; a negative value is how far it trails, or may trail."
    ) + " “Set aside” marks a pass from which nothing is concluded." * any(
        check.status is Status.NOT_APPLICABLE for check in analysis.checks
    )
    return table_of("Checks on the Better-Fitting Direction", ["Check", "Lead", "Needed", "Result"], rows, note)


def explanations_table(analysis: Analysis) -> Table:
    verdict = analysis.verdict
    rows = (
        (row.title, row.gap, str(row.standing).capitalize())
        for row in shown_explanations(verdict, analysis.names, verdict.gaps)
    )
    note = f"{fit_note(verdict)} Only these explanations are compared: none of them need be true."
    return table_of("Fit of the Explanations", ["Explanation", "Gap", "Standing"], rows, note)


def estimates_table(analysis: Analysis) -> Table:
    alpha, findings, is_held = analysis.lc.alpha, analysis.findings, bool(analysis.items.covariates)
    estimates = {"Latent correlation" + ", given the covariates" * is_held: findings.correlation}
    for way in DIRECTIONS:
        cause, effect = way.cause_and_effect(analysis.names)
        if way is analysis.direction:
            estimates[f"Standardised effect of {cause} on {effect}"] = findings.effect(way)
        elif is_held and way not in (analysis.verdict.impossible, analysis.verdict.claim.reversed):
            estimates[f"Standardised slope of {effect} on {cause}"] = findings.effect(way)
    if is_held:
        estimates["Correlation and slope without the covariates"] = findings.association.unadjusted
    if analysis.measurement.difference:
        estimates["Cohen's d, high minus low"] = analysis.measurement.difference
    rows = ((name, each.value, *each.interval(alpha)) for name, each in estimates.items())
    unknown = [
        name
        for name, each in zip(analysis.names, analysis.items.singles, strict=True)
        if each and each.kind == "unstated"
    ]
    sentences = {
        f"LL and UL are the limits of the {confidence(alpha)} interval.": True,
        "Estimates come from the scores, corrected for their unreliability.": not analysis.description,
        "Estimates allow for floors and response styles, and assume normal constructs.": analysis.description,
        "The effect comes from its own fit, and so can differ a little.": analysis.verdict.direction.sign,
        "A slope is an effect only if its direction holds.": is_held and not analysis.direction.sign,
        f"They take {listed(unknown)} to be free of error, and are otherwise understated.": unknown,
    }
    note = " ".join(sentence for sentence, applies in sentences.items() if applies)
    table = table_of("Relation Between the Constructs", ["Quantity", "Estimate", "LL", "UL"], rows, note)
    return replace(
        table, row_formats=[fraction if each.bound else partial(decimal, digits=2) for each in estimates.values()]
    )


def loadings_table(description: Description, names: Names) -> Table:
    rows = (
        (name, own_part(str(item)), loading)
        for name, construct in zip(names, description.constructs, strict=True)
        for item, loading in construct.loadings.items()
    )
    note = "Standardised, for items as ordered categories. A reversed item has a negative loading."
    return table_of("Loadings in the Item Model", ["Construct", "Item", "Loading"], rows, note)


def dda_tally(analysis: Analysis) -> str:
    outcomes = Counter(test.direction.describe(analysis.names) for test in analysis.dda.values())
    return "; ".join(f"{outcome} in {count} of {outcomes.total()}" for outcome, count in outcomes.items())


def independence_table(analysis: Analysis) -> Table:
    def agreement(test: DDAResult) -> str:
        both = {test.direction, analysis.lc.direction}
        if len(both) == 1:
            return "Agrees"
        return "Contradicts" if both == {Direction.XI_TO_ETA, Direction.ETA_TO_XI} else "Differs"

    rows = (
        (test.label, test.p_forward, test.p_reverse, test.direction.describe(analysis.names), agreement(test))
        for test in analysis.dda.values()
    )
    note = (
        f"Forward is {Direction.XI_TO_ETA.describe(analysis.names)}. A small p speaks against that "
        f"model.{sampling_note(analysis)}"
    )
    return table_of("DDA Independence Tests", ["Test", "p forward", "p reverse", "Outcome", "With LC"], rows, note)


def dda_tables(analysis: Analysis) -> list[Table]:
    names, dda = analysis.names, analysis.full_dda()
    indicators = (
        (COMPONENTS[component], each.label, each.value, *each.ci, each.direction.describe(names))
        for (component, _), each in dda.indicators.items()
    )
    tests = (
        (each.label, each.forward, each.p_forward, each.reverse, each.p_reverse, each.direction.describe(names))
        for each in dda.tests.values()
    )
    variables = (names[0], f"Residual of {names[1]}", names[1], f"Residual of {names[0]}")
    shapes = ((name, *vars(dda.shapes[key]).values()) for name, key in zip(variables, SHAPES, strict=True))
    return [
        table_of(
            "DDA Differences",
            ["Component", "Indicator", "Difference", "LL", "UL", "Favours"],
            indicators,
            f"{interval_note(analysis.lc.alpha, names)} "
            "The residuals' skewness and kurtosis differences assume a normal true error.",
        ),
        replace(
            table_of(
                "DDA Tests of Homoscedasticity and Non-Linear Correlation",
                ["Test", "Forward", "p forward", "Reverse", "p reverse", "Outcome"],
                tests,
                f"Forward is {Direction.XI_TO_ETA.describe(names)}. Breusch–Pagan statistics are χ²(1); the others "
                f"are correlations.{sampling_note(analysis)}",
            ),
            row_formats=[number if key.startswith("breusch") else correlation for key in dda.tests],
        ),
        table_of(
            "DDA Tests of Normality",
            ["Variable", "Skewness", "z skewness", "p skewness", "Kurtosis", "z kurtosis", "p kurtosis"],
            shapes,
            "D'Agostino's test of skewness and the Anscombe–Glynn test of excess kurtosis.",
        ),
    ]


def sampling_note(analysis: Analysis) -> str:
    """For DDA's tests of independence."""
    sampling = analysis.items.sampling
    clustered = " Each statistic is divided by the design effect of the clusters." * bool(sampling.n_clusters)
    return clustered + " These tests cannot use weights, so they describe the sample alone." * sampling.is_weighted


def settings_table(run: Run | MapRun) -> Table:
    recipe = run.recipe
    settings = recipe.settings
    libraries = ", ".join(f"{name} {version(name)}" for name in ("NumPy", "SciPy", "pandas", "Numba"))
    own: dict[str, str] = {}
    if isinstance(run, Run):
        own = {
            "Rows": f"{run.analysis.n:,} analysed, of {run.rows_in_file:,} in the file",
            f"Items of {settings.names[0]} (ξ)": ", ".join(settings.xi),
            f"Items of {settings.names[1]} (η)": ", ".join(settings.eta),
            "Reversed": ", ".join(run.analysis.items.all_reversed) or "None",
            "Known order": order_clause(settings.order, settings.names) if settings.order else "None",
            "Groups": f"Thirds of {settings.group}" if settings.group and settings.thirds else settings.group or "None",
        } | ({"Corrected for": f"{settings.n_pairs} pairs"} if settings.n_pairs > 1 else {})
    held = (f"{name} (categories)" if name in settings.categorical else name for name in settings.covariates)
    rows = {
        "Data file": run.file_name,
        "Fingerprint": run.fingerprint[:16],
        "Data handling": " ".join(run.notes) or "As in the file",
        **own,
        "Covariates": ", ".join(held) or "None",
        **{f"Items of {name} (covariate)": ", ".join(items) for name, items in settings.construct_covariates.items()},
        **{f"{name} is": _described(name, settings) for name in settings.described_columns},
        **({"Not tried as common causes": ", ".join(run.dismissed)} if run.dismissed else {}),
        "Clusters": settings.cluster or "None",
        **{role.capitalize(): name for role, name in settings.sampling.items() if role != "cluster"},
        "Scoring": SCORINGS[settings.scoring].label,
        "Items to be answered": f"{settings.min_answered:.0%}",
        "Statistic": STATISTICS[settings.statistic].label,
        "α": f"{settings.alpha:g}",
        "Resamples (B)": f"{settings.n_boot:,}",
        "Threshold for p-values": f"{settings.p_threshold:g}",
        "Seed": str(settings.seed),
        "Software": f"Latent Causation {lc_core.__version__}; Python {python_version()}, {libraries}",
    }
    return table_of("Settings", ["Setting", "Value"], rows.items())


def _described(name: str, settings: Settings) -> str:
    if name in settings.randomised:
        return "Assigned at random"
    kind = "A quantity" if name in settings.quantities else "A rating or total"
    return f"{kind} with reliability {fraction(settings.reliability.get(name, 1))}"
