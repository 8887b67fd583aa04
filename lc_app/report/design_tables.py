"""The tables that set one result beside others: by group, under other choices, and with other columns."""

from math import nan
from typing import Any

from lc_app.charts.forest import variant_labels
from lc_app.charts.names import short_names
from lc_app.report.table import Table, table_of
from lc_app.report.tables import interval_note
from lc_core import Analysis
from lc_core.base import DEFAULT_NAMES, Names
from lc_core.dependence import STATISTICS
from lc_core.groups import GroupAnalysis
from lc_core.robustness import MOST_ROWS_FOR_IT, SLOW_STATISTIC, Variant
from lc_core.verdict import DIRECTIONS, Findings, explanation_phrase, rough_chance, suspect_name

_WHY_UNDECIDED = frozendict(
    {
        "neither": "Neither direction fits",
        "one ruled out": "One direction ruled out",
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
    if findings.direction.sign:
        return findings.direction.describe(names)
    answer = findings.answer
    if answer.kind == "rival fits":
        return f"Not clearly better than {explanation_phrase(answer.facts['rival'], names)}"
    return _WHY_UNDECIDED[answer.kind]


def ruled_out_text(findings: Findings, names: Names) -> str:
    found = (
        explanation_phrase(name, names) + " (by design)" * (name is findings.verdict.impossible)
        for name in DIRECTIONS
        if findings.verdict.standing(name).ruled_out
    )
    return "; ".join(found) or "—"


def repeat_text(findings: Findings) -> str:
    """To follow the verdict."""
    chance = findings.verdict.chance_of_repeating
    return "" if chance is None else f" (would repeat: {rough_chance(chance)})"


def _key(names: Names) -> str:
    return "".join(f"{letter} is {name}. " for letter, name in zip(DEFAULT_NAMES, names, strict=True) if letter != name)


def groups_table(groups: GroupAnalysis, names: Names) -> Table:
    short = short_names(names)

    def row(name: str) -> tuple[Any, ...]:
        if (each := groups.groups.get(name)) is None:
            return f"Left out. {groups.left_out[name]}", "—", nan, "—", nan, nan, nan
        verdict, lc = short_verdict(each.findings, short) + repeat_text(each.findings), each.lc
        ruled_out = ruled_out_text(each.findings, short)
        return verdict, ruled_out, each.latent_correlation, lc.direction.describe(short), lc.difference, *lc.ci

    rows = ((name, size, *row(name)) for name, size in groups.sizes.items())
    columns = ["Group", "n", "Verdict", "Ruled out", "Latent r", "LC points to", "Difference", "LL", "UL"]
    note = f"{_key(names) * (short != names)}The difference and its limits are LC's. {groups.caution}"
    return table_of(f"Results by {groups.column}", columns, rows, note.strip())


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
    slow = f" {STATISTICS[SLOW_STATISTIC].label} is left out beyond {MOST_ROWS_FOR_IT:,} respondents."
    note = (
        f"{_key(names)}{interval_note(first.lc.alpha, DEFAULT_NAMES)} ± is a limit's Monte Carlo standard error; "
        f"† marks an outcome that another seed could change.{slow if first.lc.n > MOST_ROWS_FOR_IT else ''}"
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
