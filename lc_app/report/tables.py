"""The tables of one pair's result."""

from collections.abc import Iterable
from dataclasses import replace
from importlib.metadata import version
from platform import python_version

import pandas as pd

import lc_core
from lc_app.report.table import Table, correlation, marked, table_of
from lc_app.runs.map import MapRun
from lc_app.runs.pair import Run
from lc_core import Analysis, DDAResult, Direction, LCResult
from lc_core.base import Names, Note, confidence, decimal, number, p_value
from lc_core.dda import COMPONENTS, SHAPES
from lc_core.dependence import STATISTICS
from lc_core.item_model import Description
from lc_core.scores import SCORINGS, Measurement
from lc_core.survey import exclusion_table, own_part
from lc_core.verdict import DIRECTIONS, leaning_phrase, order_clause, shown_explanations


def interval_note(alpha: float, names: Names) -> str:
    favoured = Direction.XI_TO_ETA.describe(names)
    return (
        f"LL and UL are the limits of the {confidence(alpha)} percentile interval. Positive values favour {favoured}."
    )


def exclusions_table(rows_in_file: int, notes: Iterable[Note]) -> Table:
    steps = exclusion_table(rows_in_file, notes)
    return Table("Rows Left Out", steps.set_axis(["Reason", "Left out", "Remaining"], axis=1))


def scales_table(measurement: Measurement, names: Names) -> Table:
    rows = [
        {"Construct": name, "Items": len(scale.items), "α": scale.cronbach_alpha, "ω": scale.omega}
        | {"One dimension": "Yes" if scale.is_one_dimensional else "No", "Floor": scale.floor, "Ceiling": scale.ceiling}
        | {"Skewness": scale.shape.skewness, "Kurtosis": scale.shape.kurtosis, "p normality": scale.shape.normality_p}
        for name, scale in zip(names, measurement.scales, strict=True)
    ]
    note = "Floor and ceiling are the shares of answers at the lowest and highest option used. Kurtosis is excess."
    return Table("Measurement of the Constructs", pd.DataFrame(rows), note)


def items_table(measurement: Measurement, names: Names) -> Table:
    numbers = ["loading", "mean", "sd", "floor", "ceiling", "missing"]
    rows = (
        (name, marked(own_part(str(item)), row["reversed"]), *row[numbers])
        for name, scale in zip(names, measurement.scales, strict=True)
        for item, row in scale.items.iterrows()
    )
    note = "(R) marks a reversed item; M and SD are from before reversing. Loadings are from a linear one-factor model."
    return table_of("Items", ["Construct", "Item", "Loading", "M", "SD", "Floor", "Ceiling", "Missing"], rows, note)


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
    rows = ((check.title, check.statistic, check.threshold, check.status.capitalize()) for check in analysis.checks)
    note = (
        f"The lead is the deviance by which {leaning_phrase(analysis.verdict, analysis.names)} fits better than the "
        "rival. Straight-line fit compares it with a curved or uneven effect."
    )
    return table_of("Checks on the Better-Fitting Direction", ["Check", "Lead", "Needed", "Result"], rows, note)


def explanations_table(analysis: Analysis) -> Table:
    verdict = analysis.verdict
    rows = (
        (row.title, row.gap, str(row.standing).capitalize())
        for row in shown_explanations(verdict, analysis.names, verdict.gaps)
    )
    note = (
        "Gap is the penalised deviance behind the best fit; an explanation is ruled out beyond "
        f"{decimal(verdict.limit, 0)}. Only these models are compared: none of them need be true."
    )
    return table_of("Fit of the Explanations", ["Explanation", "Gap", "Standing"], rows, note)


def estimates_table(analysis: Analysis) -> Table:
    alpha, estimates = analysis.lc.alpha, {"Latent correlation": analysis.findings.correlation}
    for direction, effect in zip(
        DIRECTIONS, analysis.description.effects if analysis.description else (), strict=False
    ):
        if not analysis.verdict.standing(direction).ruled_out:
            estimates[f"Standardised effect, if {direction.describe(analysis.names)}"] = effect
    rows = ((name, each.value, *each.interval(alpha)) for name, each in estimates.items())
    held = " The covariates are held constant." if analysis.items.covariates else ""
    note = (
        f"Lower and Upper are the limits of the {confidence(alpha)} interval. The correlation assumes normal "
        f"constructs, and an effect allows for their shapes. Both allow for response styles. A direction "
        f"that is ruled out gets none.{held}"
    )
    return table_of("Relation Between the Constructs", ["Quantity", "Estimate", "Lower", "Upper"], rows, note)


def loadings_table(description: Description, names: Names) -> Table:
    rows = (
        (name, own_part(str(item)), loading)
        for name, construct in zip(names, description.constructs, strict=True)
        for item, loading in construct.loadings.items()
    )
    note = "Standardised, for items as ordered categories. A reversed item has a negative loading."
    return table_of("Loadings in the Item Model", ["Construct", "Item", "Loading"], rows, note)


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
        f"model.{cluster_note(analysis)}"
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
                f"are correlations.{cluster_note(analysis)}",
            ),
            row_formats=[number if key.startswith("breusch") else correlation for key in dda.tests],
        ),
        table_of(
            "DDA Tests of Normality",
            ["Variable", "Skewness", "z skewness", "p skewness", "Kurtosis", "z kurtosis", "p kurtosis"],
            shapes,
            f"D'Agostino's test of skewness and the Anscombe–Glynn test of excess kurtosis.{cluster_note(analysis)}",
        ),
    ]


def cluster_note(analysis: Analysis) -> str:
    clusters = analysis.items.clusters
    if clusters is None:
        return ""
    return (
        " These tests need independent rows, so they use one drawn at random from each of the "
        f"{clusters.max() + 1:,} clusters."
    )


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
            "Known order": order_clause(settings.known_order, settings.names) if settings.known_order else "None",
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
        "Clusters": settings.cluster or "None",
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
