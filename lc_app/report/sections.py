"""The parts of a result, each figure with its caption. The dashboard, HTML and Word all draw on this list."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from plotly.graph_objects import Figure

from lc_app.charts.constructs import curves_chart, regression_chart, shapes_chart
from lc_app.charts.diagram import result_diagram
from lc_app.charts.forest import evidence_chart, groups_chart, robustness_chart
from lc_app.charts.items import items_chart, score_chart
from lc_app.charts.result import bootstrap_chart, p_value_chart, residual_chart
from lc_app.charts.verdict import checks_chart, explanations_chart
from lc_app.report import design_tables, robustness, tables
from lc_app.report.measurement_tables import measurement_tables
from lc_app.report.table import Table
from lc_app.runs.pair import Run
from lc_core import Analysis
from lc_core.base import Runner, confidence, counted, decimal, listed, number, shorten
from lc_core.item_model import RIVALS
from lc_core.verdict import HURDLES, curve_sentence, fit_note, styles_sentence

_ROOT_AXIS = "The axis is stretched near zero."
_NEVER_OUTVOTE = "Like LC, these can be misled by floors and common causes, so they never outvote the verdict."


@dataclass(frozen=True)
class Chart:
    key: str
    title: str
    caption: str
    build: Callable[[], Figure]
    build_without_respondents: Callable[[], Figure] | None = None  # where `build` shows single people


Block = Chart | Table | str


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Callable[[Run], Iterator[Block]]
    slow_part: Callable[[Analysis, Runner], object] | None = None  # for the dashboard to run in the background
    is_tab: bool = True  # of the dashboard, which shows the others above the tabs
    applies: Callable[[Run], object] = lambda run: True


def _unweighted(analysis: Analysis) -> str:
    return " The scores and answers are drawn without their weights." * analysis.items.sampling.is_weighted


def diagram(analysis: Analysis) -> Chart:
    link = (
        f"The arrow is the direction that the {'design gives' if analysis.findings.is_randomised else 'data favour'}."
        if analysis.direction.sign
        else "The dotted line marks the pair, for which no direction is named."
    )
    held = ", controlling for the covariates" if analysis.items.covariates else ""
    caption = (
        f"Circles are constructs, and squares stand for their items. {link} The number is their latent "
        f"correlation{held}."
    )
    return Chart("diagram", "The result as a path diagram", caption, partial(result_diagram, analysis))


def bootstrap(analysis: Analysis) -> Chart:
    lc = analysis.lc
    undefined = f" The statistic was undefined in {counted(lc.n_undefined, 'resample')}." if lc.n_undefined else ""
    by = "" if analysis.settings.cluster is None else f", drawn by {shorten(analysis.settings.cluster)}"
    by += ", within strata" * bool(analysis.settings.strata) + ", weighted" * bool(analysis.settings.weights)
    luck = " An end is so near zero that another seed could change that; raise B." if lc.depends_on_seed else ""
    caption = (
        f"Difference {number(lc.difference)}, {confidence(lc.alpha)} interval [{number(lc.ci[0])}, "
        f"{number(lc.ci[1])}], from {lc.n_boot:,} resamples of {lc.n:,} {'rows' if by else 'respondents'}{by}. LC "
        f"names a direction when the interval is clear of zero.{luck}{undefined}"
    )
    return Chart("bootstrap", "The bootstrap differences", caption, partial(bootstrap_chart, lc, analysis.names))


def residuals(analysis: Analysis) -> Chart:
    build = partial(residual_chart, analysis.measurement.fitted, analysis.names)
    caption = (
        "In the true direction the residuals ignore the predictor: the band (their mean ± 1 SD) is level and even. "
        "In the wrong direction it bends or tapers. But these are scores: floors, error or a common cause can bend "
        "either band, so they never outvote the verdict."
    ) + _unweighted(analysis)
    return Chart("residuals", "Residuals in both directions", caption, build, partial(build, points=False))


def explanations(analysis: Analysis) -> Chart:
    caption = (
        "Each was fitted to the answers themselves, floors and ceilings included; the longer its bar, the worse it "
        f"fits. {fit_note(analysis.verdict)} {_ROOT_AXIS}"
    )
    return Chart("explanations", "How well each explanation fits", caption, partial(explanations_chart, analysis))


def glossary() -> list[str]:
    return [
        "A linear effect: one construct affects the other along a straight line, with nothing else at work.",
        *(f"{RIVALS[name].title}: {RIVALS[name].gloss}" for name in HURDLES),
    ]


def checks(analysis: Analysis) -> Chart:
    caption = (
        "A lead is a difference between two gaps. A direction is named only if every bar ends to the right of its "
        f"mark, which depends on how alike the two explanations are. {_ROOT_AXIS}"
    )
    return Chart("checks", "The checks", caption, partial(checks_chart, analysis))


def shapes(analysis: Analysis) -> Chart:
    assert analysis.description is not None
    skews = " ".join(
        f"Skewness of {name}: score {decimal(scale.shape.skewness, 2)}"
        + (
            f"; where answers pile up at the {scale.crowding['end']} option, they say little about the line."
            if scale.is_crowded
            else f", construct {decimal(construct.skewness, 2)}."
        )
        for name, scale, construct in zip(
            analysis.names, analysis.measurement.scales, analysis.description.constructs, strict=True
        )
    )
    chance = " Neither line departs from normal by more than chance." if analysis.verdict.looks_normal else ""
    caption = (
        "Bars are the score; the line is the construct behind the answers, in the best-fitting explanation. "
        f"Only the construct's own shape can show a direction. {skews}{chance}{_unweighted(analysis)}"
    )
    build = partial(shapes_chart, analysis.description, analysis.measurement.scores, analysis.names)
    return Chart("shapes", "Is it the construct that is skewed, or only the answers?", caption, build)


def curves(analysis: Analysis) -> Chart:
    assert analysis.description is not None
    caption = (
        "A line for each item: the answer to expect at each level of its construct. "
        "One that stays flat at the left has a floor: it cannot tell low from very low. "
        "A falling line is a reversed item."
    )
    return Chart("curves", "Item curves", caption, partial(curves_chart, analysis.description, analysis.names))


def dda_tests(analysis: Analysis) -> Chart:
    caption = (
        "Direction Dependence Analysis tests each direction once. It names a direction when only the other is "
        f"rejected, and suspects a common cause when both are. {_NEVER_OUTVOTE}{tables.sampling_note(analysis)}"
    )
    return Chart("dda-tests", "DDA's p-values", caption, partial(p_value_chart, analysis.dda.values(), analysis.names))


def _published(run: Run) -> Iterator[Block]:
    yield bootstrap(run.analysis)
    yield tables.lc_table([run.analysis.lc], run.analysis.names)


def _verdict(run: Run) -> Iterator[Block]:
    yield explanations(run.analysis)
    yield " ".join(glossary())
    yield checks(run.analysis)
    yield tables.checks_table(run.analysis)


def _model(run: Run) -> Iterator[Block]:
    analysis, model = run.analysis, run.analysis.model
    assert model is not None and model.description is not None
    yield (
        "The verdict comes from a model of the answers themselves. It separates what people are like (the construct) "
        f"from how the items record that. {styles_sentence(model.description)}"
    )
    yield shapes(analysis)
    yield curves(analysis)
    yield tables.loadings_table(model.description, analysis.names)
    yield tables.explanations_table(analysis)


def _relation(run: Run) -> Iterator[Block]:
    analysis, names = run.analysis, run.analysis.names
    yield tables.estimates_table(analysis)
    if found := analysis.findings.curves:
        held = " with the covariates held constant" * bool(analysis.items.covariates)
        caption = (
            f"{' '.join(curve_sentence(names, *each) for each in enumerate(found))} The curves are between the "
            f"standardised constructs{held}, free of floors and styles, with {confidence(analysis.lc.alpha)} bands. "
            "They describe the relation, and do not decide its direction. A bend is reported only at p < .001."
        )
        build = partial(regression_chart, dict(enumerate(found)), analysis.lc.alpha, names)
        yield Chart("regressions", "Each construct, given the other", caption, build)


def _vary(analysis: Analysis, runner: Runner) -> object:
    return analysis.by_reliability(runner.part(0, 0.3)), analysis.variations(runner.part(0.3, 1))


def _robustness(run: Run) -> Iterator[Block]:
    yield from filter(None, [robustness.summary(run.analysis)])
    if run.has_single_column:
        yield robustness.reliability_table(run.analysis)
    if run.analysis.variations():
        yield robustness.variations_table(run.analysis)


def _has_model(run: Run) -> bool:
    return run.analysis.description is not None


def _residuals(run: Run) -> Iterator[Block]:
    yield residuals(run.analysis)


def _dda_tests(run: Run) -> Iterator[Block]:
    yield dda_tests(run.analysis)
    yield tables.independence_table(run.analysis)


def _all_of_dda(run: Run) -> Iterator[Block]:
    caption = f"An interval clear of zero favours that side; tests show their outcome. {_NEVER_OUTVOTE}"
    yield Chart(
        "evidence", "Every indicator and the direction it favours", caption, partial(evidence_chart, run.analysis)
    )
    yield from tables.dda_tables(run.analysis)


def _lc_choices(run: Run) -> Iterator[Block]:
    variants, names = run.analysis.robustness(), run.analysis.names
    outcomes = Counter(each.lc.direction.describe(names) for each in variants)
    tally = listed(f"{outcome} in {count}" for outcome, count in outcomes.most_common())
    caption = (
        f"Of {len(variants)} analyses on the same rows, published LC gives {tally}. Report the one that you chose "
        "beforehand, not the best. The verdict depends on neither the scoring nor the statistic."
    )
    if any(each.lc.direction.sign and each.lc.direction is not run.analysis.direction for each in variants):
        yield "These all see the same scores, so their agreeing adds no support for a direction that the verdict lacks."
    yield Chart("robustness", "LC under other choices", caption, partial(robustness_chart, variants, names))
    yield design_tables.robustness_table(variants, names)


def _groups(run: Run) -> Iterator[Block]:
    if run.groups:
        yield from filter(None, [run.disagreement])
        if run.groups.groups:
            caption = "Published LC's interval in each group. The group's verdict stands under its name."
            yield Chart("groups", "LC in each group", caption, partial(groups_chart, run.groups))
        yield design_tables.groups_table(run.groups, run.analysis.names)


def _suspects(run: Run) -> Iterator[Block]:
    yield design_tables.suspects_table(run.analysis)


def _measurement(run: Run) -> Iterator[Block]:
    measurement, names = run.analysis.measurement, run.analysis.names
    yield tables.exclusions_table(run.rows_in_file, run.exclusions)
    yield from run.notes + measurement.cautions(names)
    yield from (f"{name}: {meaning}" for name, meaning in zip(names, run.meanings, strict=True))
    yield from measurement_tables(measurement, names)
    items = run.analysis.items
    for side, name in enumerate(names):
        yield Chart(
            f"score-{side}",
            f"The score of {name}",
            f"Standardised.{_unweighted(run.analysis)}",
            partial(score_chart, measurement.scores[side]),
        )
        build = partial(items_chart, items.answers[items.sides[side]], list((items.xi, items.eta)[side]))
        yield Chart(
            f"items-{side}",
            f"The items of {name}",
            f"The share of each answer, before reversing.{_unweighted(run.analysis)}",
            build,
        )


SECTIONS = (
    Section("The result", lambda run: iter([diagram(run.analysis)]), is_tab=False),
    Section("Latent Causation, as published", _published, is_tab=False),
    Section("The verdict", _verdict, is_tab=False, applies=_has_model),
    Section("Relation", _relation),
    Section("Robustness", _robustness, _vary, applies=_has_model),
    Section("Item model", _model, applies=_has_model),
    Section("Residuals", _residuals),
    Section("DDA tests", _dda_tests),
    Section("All of DDA", _all_of_dda, Analysis.full_dda),
    Section("LC's options", _lc_choices, Analysis.robustness),
    Section("Other columns", _suspects, applies=lambda run: run.analysis.trials and run.analysis.verdict.rules_out_one),
    Section("By group", _groups, applies=lambda run: run.groups),
    Section("Data and measurement", _measurement, is_tab=False),
)


def reported(run: Run) -> dict[str, list[Block]]:
    """What the downloads hold, by section."""
    return {each.title: list(each.blocks(run)) for each in SECTIONS if each.applies(run)}
