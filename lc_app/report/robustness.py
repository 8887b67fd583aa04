"""The verdict under variations and at other reliabilities. In the past tense, so that a manuscript can use it too."""

from itertools import groupby

from lc_app.report.design_tables import ruled_out_text, short_verdict
from lc_app.report.table import Table, table_of
from lc_core import Analysis
from lc_core.base import Names, fraction, listed
from lc_core.verdict import Findings

_NOTHING = "no direction was named or ruled out"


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
    names, variations = analysis.names, analysis.variations()
    every = [("As analysed", analysis.findings), *((each.label, each.findings) for each in variations)]
    rows = (
        (label, each.measurement.n, each.correlation.value, short_verdict(each, names), ruled_out_text(each, names))
        for label, each in every
    )
    note = "Each row is the whole verdict again."
    if any(each.left_out == "straight-liners" for each in variations):
        note += " Straight-liners gave one answer throughout; an end of the scale counts only beside reversed items."
    if not all(each.left_out for each in variations):
        note += " Half a sample often decides less, and that alone is no conflict."
    return table_of("The Verdict Under Variations", ["Variation", "n", "Latent r", "Verdict", "Ruled out"], rows, note)


def summary(analysis: Analysis) -> str:
    return " ".join([*_over_reliabilities(analysis), *_over_variations(analysis)])


def _outcome(findings: Findings, names: Names) -> str:
    verdict = findings.verdict
    if verdict.direction.sign:
        return f"the data favoured {verdict.direction.describe(names)}"
    if verdict.claim.sign:
        return f"{verdict.claim.reversed.describe(names)} alone was ruled out"
    return "both directions were ruled out" if verdict.gaps and verdict.rules_out(verdict.leaning) else _NOTHING


def _over_reliabilities(analysis: Analysis) -> list[str]:
    sentences = []
    for side, group in groupby(analysis.by_reliability(), lambda each: each.side):
        readings = list(group)
        stretches = (
            f"{outcome} at {_span([each.reliability for each in alike])}"
            for outcome, alike in groupby(readings, lambda each: _outcome(each.findings, analysis.names))
        )
        correlations = _span([each.findings.correlation.value for each in readings])
        sentences.append(
            f"As the reliability assumed for {analysis.names[side]} varied, {'; '.join(stretches)}. The latent "
            f"correlation was then {correlations}."
        )
    return sentences


def _span(values: list[float]) -> str:
    return " to ".join(dict.fromkeys(map(fraction, (min(values), max(values)))))


def _over_variations(analysis: Analysis) -> list[str]:
    own = _outcome(analysis.findings, analysis.names)
    outcomes = {each: _outcome(each.findings, analysis.names) for each in analysis.variations()}
    kinds = listed(dict.fromkeys(each.left_out for each in outcomes if each.left_out), joint="or")
    counts = [
        f"{found.count(own)} of {len(found)} {what}"
        for is_half, what in ((False, f"analyses that left out {kinds}"), (True, "random halves"))
        if (found := [outcome for each, outcome in outcomes.items() if is_half != bool(each.left_out)])
    ]
    sentences = [f"In {', and in '.join(counts)}, the result was the same: {own}."] if counts else []
    for other in dict.fromkeys(outcome for outcome in outcomes.values() if outcome != own):
        labels = [each.label for each, outcome in outcomes.items() if outcome == other]
        where = listed([labels[0], *(each[0].lower() + each[1:] for each in labels[1:])], 4)
        sentences.append(f"{where}, {other}.")
    if any(each.findings.verdict.claim.sign and outcome != own for each, outcome in outcomes.items()):
        sentences.append("Among so many tries, one can say more by chance; only the main analysis is the result.")
    return sentences
