"""The chart, tables and paragraphs of a map of many constructs."""

from functools import partial
from itertools import combinations
from math import nan
from typing import Any

from lc_app.charts.map import map_chart
from lc_app.report.design_tables import ruled_out_text, short_verdict
from lc_app.report.sections import Block, Chart
from lc_app.report.table import Table, marked, table_of
from lc_app.report.tables import exclusions_table
from lc_app.runs.map import MapRun
from lc_core import Analysis
from lc_core.base import Names, confidence, counted, fraction, listed, quoted
from lc_core.pairs import NEGLIGIBLE, Link
from lc_core.survey import EXCLUSIONS


def verdict_text(link: Link) -> str:
    gone = f"; vanishes given {listed(link.explained_by, joint='or')}" if link.explained_by else ""
    return short_verdict(link.analysis.findings, link.analysis.names) + gone


def answer(run: MapRun) -> list[str]:
    survivals = [link.survival for link in run.found.links.values() if link.survival]
    rest = "A plain line does not mean that there is no effect: the table says what each pair's answers rule out."
    if dismissed := run.recipe.dismissed:
        rest += f" At your word, {quoted(dismissed)} was not tried as a common cause."
    backwards = sum(
        link.analysis.lc.direction is link.analysis.verdict.impossible and not link.analysis.findings.is_randomised
        for link in run.found.links.values()
    )
    timed = "By the times that you gave, directions back in time are ruled out."
    if backwards:
        timed += f" Published LC points back in time in {counted(backwards, 'pair')}, so its assumptions fail there."
    return [*survivals, timed, rest] if len(set(run.recipe.times.values())) > 1 else [*survivals, rest]


def diagram(run: MapRun) -> Chart:
    caption = (
        "An arrow is a direction; a plain line is a pair without one. A dotted line has a direction, but is not shown "
        "to be direct. Numbers and widths give the latent correlations."
    )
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
    note = f"The verdict is corrected for {len(rows)} pairs. Published LC is not. Each pair uses the rows that it can."
    return table_of("Every Pair", ["Pair", "n", "Latent r", "LC points to", "Verdict", "Ruled out"], rows, note)


def held_table(run: MapRun) -> Table | None:
    alpha = run.recipe.settings.alpha
    rows = [
        (
            link.analysis.direction.describe(pair),
            other,
            *((left.value, *left.interval(alpha)) if left else (nan, nan, nan)),
            "Not tested" if left is None else "Vanishes" if other in link.explained_by else "Survives",
        )
        for pair, link in run.found.links.items()
        for other, left in link.held.items()
    ]
    note = (
        f"The latent partial correlation with its {confidence(alpha)} interval. A link survives if that keeps its "
        f"sign, is at least {fraction(NEGLIGIBLE)} in size, and is clear of zero."
    )
    columns = ["Direction", "Held constant", "Estimate", "Lower", "Upper", "The link"]
    return table_of("Decided Pairs, With Each Other Construct Held Constant", columns, rows, note) if rows else None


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
    note = "(R) marks a reversed item. The figures are from the rows of each construct's first pair."
    return table_of("The Constructs", columns, (rows[name] for name in run.found.constructs if name in rows), note)


def sections(run: MapRun) -> dict[str, list[Block]]:
    first = next(iter(run.runs.values()))
    chosen = exclusions_table(first.rows_in_file, (note for note in first.handling if note.kind in EXCLUSIONS))
    return {
        "The map": [diagram(run), pairs_table(run), *filter(None, [held_table(run)])],
        "Each pair": [f"{' and '.join(pair)}. {_whole_answer(each.analysis)}" for pair, each in run.runs.items()],
        "Data and measurement": [chosen, *run.notes, constructs_table(run)],
    }


def _whole_answer(analysis: Analysis) -> str:
    return " ".join([f"{analysis.headline}.", analysis.reason, *analysis.warnings])
