"""Method, Results and the figure for a map of many constructs."""

from lc_app.report import map_report
from lc_app.report.manuscript import method as pair_method
from lc_app.report.manuscript import sample
from lc_app.report.manuscript.figures import ManuscriptFigure
from lc_app.report.manuscript.prose import Citing, joined, series, spelled
from lc_app.report.manuscript.results import NONE_TO_TEST, REJECTING_BOTH, link_sentence
from lc_app.runs.map import MapRun
from lc_app.runs.pair import Run
from lc_core import Analysis, Direction
from lc_core.base import confidence, fraction, number
from lc_core.item_model import RIVALS
from lc_core.pairs import NEGLIGIBLE
from lc_core.scores import Scale
from lc_core.survey import EXCLUSIONS
from lc_core.verdict import HURDLES


def scales_of(run: MapRun) -> dict[str, tuple[Run, Scale]]:
    found = {name: each for own in reversed(run.runs.values()) for name, each in pair_method.scales_of(own).items()}
    return {name: found[name] for name in run.found.constructs if name in found}


def method(run: MapRun) -> list[str]:
    recipe, runs = run.recipe, list(run.runs.values())
    first, sizes = runs[0], sorted({each.analysis.n for each in runs})
    per_pair = (
        f"Each pair was analysed with the cases that had enough answers on it (n = {sizes[0]:,} to {sizes[-1]:,})."
    )
    outcome = joined(f"N = {len(first.data):,} cases.", sizes != [len(first.data)] and per_pair)
    modelled = next((each for each in runs if each.analysis.model), first)
    question = (
        f"For each of the {len(runs) + len(run.found.left_out)} pairs of constructs, we asked whether the data favour "
        "an effect in one direction or the other."
    )
    timed = "A direction from a later to an earlier measurement was treated as impossible."
    links = (
        "For each named direction, we estimated the latent correlation while controlling for each other construct "
        "in turn, allowing for its measurement error. A link could be direct if every such correlation kept its sign, "
        f"was at least {fraction(NEGLIGIBLE)} in size, and had a confidence interval that excluded zero."
    )
    paragraphs = [
        sample.sample(first, (note for note in first.handling if note.kind in EXCLUSIONS), outcome),
        Citing(
            joined(sample.measures(scales_of(run)), sample.held_constant(first)),
            {"the scales' properties": map_report.constructs_table(run)},
        ),
        joined(
            question,
            pair_method.RATIONALE,
            pair_method.software(recipe.settings),
            len(set(recipe.times.values())) > 1 and timed,
        ),
        pair_method.item_model(modelled.analysis),
        joined(
            pair_method.rule([each.analysis for each in runs]),
            pair_method.single_columns([each.analysis for each in runs]),
            pair_method.suspects(modelled, were_screened=True),
            modelled.analysis.model and links,
        ),
        joined(
            pair_method.published(recipe.settings),
            "Its intervals were not corrected for the number of pairs.",
            pair_method.dda(recipe.settings),
        ),
        pair_method.sampling(first),
    ]
    return list(filter(None, paragraphs))


def results(run: MapRun) -> list[str]:
    links = list(run.found.links.values())
    decided = [link for link in links if link.analysis.direction.sign]
    kinds = [link.analysis.findings.answer.kind for link in links if not link.analysis.direction.sign]
    counts = {
        "a linear effect was ruled out in both directions": kinds.count("neither"),
        "just one direction was ruled out": kinds.count("one ruled out"),
        "neither direction was clearly the best model": kinds.count("rival fits"),
        "the result was withheld because of another variable": kinds.count("withheld"),
        "the result depended on an unknown reliability": kinds.count("reliability"),
        "a dichotomous or assigned variable left no direction to test": kinds.count("effect"),
        "only the impossible direction fitted": kinds.count("against the order"),
    }
    counts["neither direction was ruled out"] = len(kinds) - sum(counts.values())
    others = series(f"{what} in {spelled(count, 'pair')}" for what, count in counts.items() if count)
    by_lc = [link.analysis for link in links if link.analysis.lc.direction.sign]
    pointed = series(
        f"{each.lc.direction.describe(each.names)} ({confidence(each.lc.alpha)} CI of the difference in its favour "
        f"[{', '.join(map(number, sorted(each.lc.direction.sign * end for end in each.lc.ci)))}])"
        for each in by_lc
    )
    agreeing = sum(each.lc.direction is each.direction for each in by_lc)
    published = (
        f"The LC algorithm pointed to {pointed}. The item model supported "
        f"{spelled(agreeing) if agreeing else 'none'} of these."
        if by_lc
        else "The LC algorithm named a direction in no pair."
    )
    hubs = (
        f"It made {name} the cause of {series(effects)}, which the item model did not support; the shape of a single "
        "score can produce such a pattern."
        for name, effects in run.found.false_hubs.items()
    )
    found = joined(
        f"The data favoured a direction in {spelled(len(decided)) if decided else 'none'} of the "
        f"{spelled(len(links))} pairs.",
        *map(link_sentence, decided),
        _doubts([link.analysis for link in decided]),
        kinds and (f"Otherwise, {others}." if decided else f"{others.capitalize()}."),
        *(f"We could not analyse {first} with {second}." for first, second in run.found.left_out),
    )
    chart = map_report.diagram(run)
    shown = {
        "the links": ManuscriptFigure("Links Between the Constructs", chart.caption, chart.build),
        "every pair": map_report.pairs_table(run),
        "the partial correlations": map_report.held_table(run),
    }
    outcomes = [test.direction for link in links for test in link.analysis.dda.values()]
    backing = sum(test.direction is link.analysis.direction for link in decided for test in link.analysis.dda.values())
    both = outcomes.count(Direction.CONFOUNDER)
    by_dda = (
        f"Of DDA's {len(outcomes)} tests, {backing} pointed to a direction that we named, "
        f"{sum(bool(each.sign) for each in outcomes) - backing} to another, and {both} rejected both directions."
    )
    return [Citing(found, shown), joined(published, *hubs, by_dda, both and REJECTING_BOTH)]


def _doubts(named: list[Analysis]) -> str:
    tested = [each for each in named if each.verdict.direction.sign]
    left = (
        f"{RIVALS[name].phrase} for {spelled(count, 'link')}"
        for name in HURDLES
        if (count := sum(not each.verdict.misfits(name) for each in tested))
    )
    tried = sum(bool(each.trials) for each in tested)
    screened = (
        f"For {spelled(tried, 'link')}, a screened variable was related closely enough to be controlled for, and the "
        "direction remained."
        if tried
        else any(each.settings.suspects for each in tested) and NONE_TO_TEST
    )
    return joined((rivals := series(left)) and f"We could not rule out {rivals}.", screened)
