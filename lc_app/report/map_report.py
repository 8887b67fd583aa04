"""The chart, tables and paragraphs of a map of many constructs."""

from dataclasses import replace
from functools import partial
from itertools import combinations
from math import nan
from typing import Any

from lc_app.charts.map import map_chart
from lc_app.report.design_tables import repeat_text, ruled_out_text, short_verdict
from lc_app.report.sections import Block, Chart
from lc_app.report.table import Table, marked, reversed_note, table_of
from lc_app.report.tables import dda_tally, exclusions_table
from lc_app.runs.map import MapRun
from lc_core import Analysis
from lc_core.base import Names, confidence, counted, fraction, listed, quoted
from lc_core.pairs import NEGLIGIBLE, Link
from lc_core.survey import EXCLUSIONS
from lc_core.verdict import beside

_NO_LINK = "A plain line does not mean that there is no effect: the table says what each pair's answers rule out."
_MARKS = frozendict(
    arrow="An arrow is a direction.",
    plain="A plain line is a pair without a direction.",
    dotted="A dotted line is a link that is not shown to be direct; the table gives its direction.",
)


def verdict_text(link: Link) -> str:
    gone = f"; not direct, given {listed(link.explained_by, joint='or')}" if link.explained_by else ""
    return short_verdict(link.analysis.findings, link.analysis.names) + repeat_text(link.analysis.findings) + gone


def answer(run: MapRun) -> list[str]:
    survivals = [link.survival for link in run.found.links.values() if link.survival]
    rest = [_NO_LINK] * (not all(link.analysis.direction.sign for link in run.found.links.values()))
    if run.dismissed:
        rest.append(f"As you chose, {quoted(run.dismissed)} did not count as a possible common cause.")
    backwards = sum(
        link.analysis.lc.direction is link.analysis.verdict.impossible and not link.analysis.findings.is_randomised
        for link in run.found.links.values()
    )
    timed = "By the times that you gave, directions back in time are ruled out."
    if backwards:
        timed += f" Published LC points back in time in {counted(backwards, 'pair')}, so its assumptions fail there."
    return [*survivals, *[timed] * (len(set(run.recipe.times.values())) > 1), *rest]


def _mark(link: Link) -> str:
    if link.is_direct:
        return "arrow"
    return "dotted" if link.analysis.direction.sign else "plain"


def diagram(run: MapRun) -> Chart:
    drawn = set(map(_mark, run.found.links.values()))
    legend = (sentence for mark, sentence in _MARKS.items() if mark in drawn)
    caption = " ".join([*legend, "Numbers and widths give the latent correlations."])
    return Chart("map", "The constructs and their links", caption, partial(map_chart, run.found))


def pairs_table(run: MapRun) -> Table:
    def row(pair: Names) -> tuple[Any, ...]:
        if (link := run.found.links.get(pair)) is None:
            return nan, nan, "—", "Not analysed", "—"
        found = link.analysis
        by_lc = found.lc.direction.describe(pair)
        by_lc += " (impossible)" if found.lc.direction is found.verdict.impossible else ""
        return found.n, found.latent_correlation, by_lc, verdict_text(link), ruled_out_text(found.findings, pair)

    rows = [(" and ".join(pair), *row(pair)) for pair in combinations(run.found.constructs, 2)]
    note = f"The verdict is corrected for {len(rows)} pairs. Published LC is not."
    return table_of("Every Pair", ["Pair", "n", "Latent r", "LC points to", "Verdict", "Ruled out"], rows, note)


def held_table(run: MapRun) -> Table | None:
    alpha = run.recipe.settings.alpha
    rows = [
        (
            link.analysis.direction.describe(pair),
            other,
            *((left.value, *left.interval(alpha)) if left else (nan, nan, nan)),
            "Not tested" if left is None else "Vanishes" if other in link.explained_by else "Remains",
        )
        for pair, link in run.found.links.items()
        for other, left in link.held.items()
    ]
    note = (
        f"The latent partial correlation with its {confidence(alpha)} interval. A link remains if that keeps its "
        f"sign, is at least {fraction(NEGLIGIBLE)} in size, and is clear of zero. Its direction is not tested again."
    )
    columns = ["Direction", "Held constant", "Estimate", "LL", "UL", "The link"]
    table = table_of("Decided Pairs, With Each Other Construct Held Constant", columns, rows, note)
    return replace(table, row_formats=[fraction] * len(rows)) if rows else None


def evidence_table(run: MapRun) -> Table:
    def row(analysis: Analysis) -> tuple[Any, ...]:
        cells = (
            "—"
            if check.statistic is None or check.threshold is None
            else f"{beside(check.statistic, check.threshold)} ({beside(check.threshold, check.statistic)})"
            for check in analysis.checks
        )
        return " and ".join(analysis.names), *cells, dda_tally(analysis)

    analyses = [link.analysis for link in run.found.links.values()]
    columns = ["Pair", *(check.title for check in analyses[0].checks), "DDA's tests"]
    note = (
        "The deviance by which the better linear effect leads each rival, with the lead that it needs in parentheses; "
        "a negative value is how far it trails, or may trail. DDA sees only the scores, and is not corrected."
    )
    return table_of("The Checks on Each Pair", columns, map(row, analyses), note)


def constructs_table(run: MapRun) -> Table:
    times, rows = run.recipe.times, {}
    for pair, own in reversed(run.runs.items()):
        for name, scale, meaning in zip(pair, own.analysis.measurement.scales, own.meanings, strict=True):
            items = ", ".join(marked(*each) for each in scale.items["reversed"].items())
            when = f", time {times[name]:g}" if name in times else ""
            rows[name] = (
                name + when,
                items,
                scale.cronbach_alpha,
                scale.omega,
                scale.dimensions.srmr,
                scale.floor,
                scale.ceiling,
                meaning,
            )
    columns = ["Construct", "Its items", "α", "ω", "SRMR", "Floor", "Ceiling", "Score"]
    reversing = reversed_note(
        scale.items["reversed"].any() for own in run.runs.values() for scale in own.analysis.measurement.scales
    )
    note = f"{reversing}The figures are from the respondents of each construct's first pair."
    return table_of("The Constructs", columns, (rows[name] for name in run.found.constructs if name in rows), note)


def sections(run: MapRun) -> dict[str, list[Block]]:
    first = next(iter(run.runs.values()))
    chosen = exclusions_table(first.rows_in_file, (note for note in first.handling if note.kind in EXCLUSIONS))
    return {
        "The map": [diagram(run), pairs_table(run), *filter(None, [held_table(run)])],
        "Each pair": [
            *(f"{' and '.join(pair)}. {_whole_answer(each.analysis)}" for pair, each in run.runs.items()),
            evidence_table(run),
        ],
        "Data and measurement": [chosen, *run.notes, constructs_table(run)],
    }


def _whole_answer(analysis: Analysis) -> str:
    return " ".join([f"{analysis.headline}.", analysis.reason, *analysis.warnings])
