"""The tables that set one result beside others: by group, under other choices, and with other columns."""

from math import nan
from typing import Any

from lc_app.charts.forest import variant_labels
from lc_app.report.table import Table, table_of
from lc_app.report.tables import interval_note
from lc_core import Analysis, Direction
from lc_core.base import DEFAULT_NAMES, Names
from lc_core.dependence import STATISTICS
from lc_core.groups import GroupAnalysis
from lc_core.robustness import MOST_ROWS_FOR_IT, SLOW_STATISTIC, Variant
from lc_core.verdict import DIRECTIONS, Findings, explanation_phrase, rough_chance, suspect_name

_WHY_UNDECIDED = frozendict(
    {
        "neither": "Neither direction fits",
        "one ruled out": "One direction ruled out",
        "rival fits": "Neither is clearly best",
        "too little": "Too little information",
        "normal": "Both look normal",
        "unrelated": "Not detectably related",
        "effect": "No shape to show one",
        "reliability": "Depends on reliability",
        "not converged": "Did not converge",
        "withheld": "Withheld: another column",
        "against the order": "Assumptions fail",
    }
)


def short_verdict(findings: Findings, names: Names) -> str:
    if findings.is_randomised:
        return f"{findings.direction.describe(names)} (randomised)" if findings.direction.sign else "No clear effect"
    return findings.direction.describe(names) if findings.direction.sign else _WHY_UNDECIDED[findings.answer.kind]


def ruled_out_text(findings: Findings, names: Names) -> str:
    found = (
        explanation_phrase(name, names) + " (by design)" * (name is findings.verdict.impossible)
        for name in DIRECTIONS
        if findings.verdict.standing(name).ruled_out
    )
    chance = findings.verdict.chance_of_repeating
    return ("; ".join(found) or "—") + ("" if chance is None else f" (would repeat: {rough_chance(chance)})")


def groups_table(groups: GroupAnalysis) -> Table:
    def row(name: str) -> tuple[Any, ...]:
        if (each := groups.groups.get(name)) is None:
            return nan, nan, nan, "—", "—", f"Left out. {groups.left_out[name]}"
        lc, names = each.lc, each.names
        return (
            lc.difference,
            *lc.ci,
            lc.direction.describe(names),
            ruled_out_text(each.findings, names),
            short_verdict(each.findings, names),
        )

    rows = ((name, size, *row(name)) for name, size in groups.sizes.items())
    columns = ["Group", "n", "Difference", "LL", "UL", "LC points to", "Ruled out", "Verdict"]
    return table_of(f"Results by {groups.column}", columns, rows, groups.caution)


def robustness_table(variants: list[Variant], names: Names) -> Table:
    first = variants[0]
    rows = (
        (
            *variant_labels(each, variants),
            each.lc.difference,
            *each.lc.ci,
            *each.lc.ci_errors,
            each.lc.direction.describe() + (" †" if each.lc.depends_on_seed else ""),
        )
        for each in variants
    )
    key = "".join(f"{letter} is {name}. " for letter, name in zip(DEFAULT_NAMES, names, strict=True) if letter != name)
    slow = f" {STATISTICS[SLOW_STATISTIC].label} is too slow to repeat beyond {MOST_ROWS_FOR_IT:,} rows."
    note = (
        f"{key}{interval_note(first.lc.alpha, DEFAULT_NAMES)} ± is a limit's Monte Carlo standard error; † marks an "
        f"outcome that another seed could change.{slow if first.lc.n > MOST_ROWS_FOR_IT else ''}"
    )
    columns = ["Scoring", "Statistic", "Difference", "LL", "UL", "LL ±", "UL ±", "Points to"]
    return table_of("Latent Causation Under Other Choices", columns, rows, note)


def suspects_table(analysis: Analysis) -> Table:
    verdict, names = analysis.verdict, analysis.names
    rows = (
        (
            suspect_name(each),
            verdict.given(each).passing.describe(names),
            "; ".join(way.describe(names) for way in DIRECTIONS if verdict.given(each).rules_out(way)) or "—",
            "Removes it" if each in verdict.removed_by else "It remains",
        )
        for each in verdict.trials
    )
    note = (
        f"Among the other columns and scales ({len(analysis.settings.suspects):,}), these are the most closely related "
        f"to {verdict.leaning.cause_and_effect(names)[0]}. Each was held constant in turn."
    )
    return table_of(
        "Columns That Could Explain the Result", ["Held constant", "Verdict", "Ruled out", "The result"], rows, note
    )


def reliability_table(analysis: Analysis) -> Table:
    names = analysis.names
    rows = (
        (
            names[each.side] + " (as stated)" * each.is_stated,
            each.reliability,
            each.findings.correlation.value,
            short_verdict(each.findings, names),
            ruled_out_text(each.findings, names),
        )
        for each in analysis.by_reliability()
    )
    note = (
        "Each row is the analysis had that value been stated, before other columns are tried. Values at which the "
        "constructs would correlate above .95 are left out."
    )
    columns = ["Construct", "Reliability", "Latent r", "Verdict", "Ruled out"]
    return table_of("The Verdict at Other Reliabilities", columns, rows, note)


def variations_table(analysis: Analysis) -> Table:
    names = analysis.names
    every = [("As analysed", analysis.findings), *((each.label, each.findings) for each in analysis.variations())]
    rows = (
        (label, each.measurement.n, each.correlation.value, short_verdict(each, names), ruled_out_text(each, names))
        for label, each in every
    )
    note = "Each row is the whole verdict again. Half a sample often decides less, and that alone is no conflict."
    return table_of("The Verdict Under Variations", ["Variation", "n", "Latent r", "Verdict", "Ruled out"], rows, note)


def robustness_sentence(analysis: Analysis) -> str:
    """In the past tense, so that a manuscript can use it too."""

    def conclusion(findings: Findings) -> tuple[object, ...]:
        return findings.direction, *map(findings.verdict.rules_out, DIRECTIONS)

    if not (variations := analysis.variations()):
        return ""
    counts = []
    for is_half, what in (
        (False, "analyses that left out an item, a covariate or uniform responders"),
        (True, "random halves"),
    ):
        if own := [
            conclusion(each.findings) == conclusion(analysis.findings) for each in variations if each.is_half == is_half
        ]:
            counts.append(f"{sum(own)} of {len(own)} {what}")
    claims = {each.findings.verdict.claim for each in variations} - {analysis.verdict.claim, Direction.UNDECIDED}
    others = "".join(
        f" At least one ruled out {each.reversed.describe(analysis.names)} alone." for each in sorted(claims)
    )
    return f"The conclusion about the directions was the same in {', and in '.join(counts)}.{others}"
