"""Results."""

from lc_app.report import tables
from lc_app.report.design_tables import groups_table, suspects_table
from lc_app.report.manuscript import figures
from lc_app.report.manuscript.prose import Citing, joined, series, spelled, variable, with_interval
from lc_app.runs.pair import Run
from lc_core import Analysis, Direction
from lc_core.base import Estimate, Names, Suspect, Wording, confidence, decimal, fraction, number, p_statement
from lc_core.groups import MIN_GROUP_SIZE
from lc_core.item_model import RIVALS, Description
from lc_core.pairs import Link
from lc_core.verdict import (
    COMPARED,
    DIRECTIONS,
    EXPLANATIONS,
    HURDLES,
    Verdict,
    beside,
    curve_sentence,
    order_clause,
    repeated,
    rough_chance,
    shown_explanations,
)

_MODELS = frozendict({name: RIVALS[name].phrase for name in HURDLES})
REJECTING_BOTH = (
    "Rejecting both suggests a common cause; non-linearity, or measurement error in the scores that DDA and LC "
    "share, can also produce it."
)
NONE_TO_TEST = "None of the screened variables was related closely enough to be tested."
_NO_EVIDENCE = "This is not evidence that the two constructs are causally unrelated."
# Each takes the run and the names first.
_CONCLUSIONS: Wording = frozendict(
    {
        "favoured": lambda run, names, claim, **_: joined(
            f"{claim.describe(names)} passed every check, and the reverse was ruled out. Of the two directions, the "
            f"data therefore favour {claim.describe(names)}, with a standardised effect of "
            f"{with_interval(run.analysis.findings.effect(claim), run.analysis)}.",
            _still_possible(run.analysis),
            _repeating(run.analysis),
        ),
        "one ruled out": lambda run, names, claim, **_: (
            f"The linear model {claim.reversed.describe(names)} was thus ruled out as the sole explanation, which does "
            f"not exclude such an effect beside other processes. However, {claim.describe(names)} "
            f"{_shortfall(run.analysis.verdict)}, so we named no direction. {_still_possible(run.analysis)} "
            f"{_repeating(run.analysis)}"
        ),
        "rival fits": lambda run, names, **_: (
            f"The better linear effect {_shortfall(run.analysis.verdict)}, so we neither named a direction "
            f"nor ruled one out. {_NO_EVIDENCE}"
        ),
        "withheld": lambda run, names, claim, suspects, is_named: joined(
            f"{claim.describe(names)} passed every check."
            if is_named
            else f"{claim.reversed.describe(names)} thus fitted poorly.",
            _given(run, suspects[0], is_named),
            suspects[1:] and f"The result also vanished after controlling for {_suspects(run, suspects[1:])}.",
            "Because such a variable may be a common cause, we drew no conclusion about the direction.",
        ),
        "against the order": lambda run, names, claim, order: (
            f"Of the two linear models, only {claim.describe(names)} fitted, although {order_clause(order, names)}. "
            "The model's assumptions thus failed in these data, and we drew no conclusion about the direction."
        ),
        "neither": lambda run, names, better: (
            "A linear effect alone was thus ruled out in both directions, whereas "
            f"{series(_MODELS[name] for name in better)} remained possible. {_NO_EVIDENCE}"
        ),
        "too little": lambda run, names, **_: (
            f"The item model ruled out neither direction{_by_design(run.analysis)}. {_NO_EVIDENCE}"
        ),
        "normal": lambda run, names: (
            "Neither direction was ruled out. Neither construct departed detectably from normality once the response "
            f"scales were allowed for, and between normal constructs a direction cannot be identified. {_NO_EVIDENCE}"
        ),
        "unrelated": lambda run, names, **_: (
            "Without a detectable relation, straight or curved, there was no direction to find."
        ),
        "effect": lambda run, names, **facts: _effect(run.analysis, **facts),
        "reliability": lambda run, names, sides, **_: (
            f"The outcome changed with the reliability assumed for {series(names[side] for side in sides)}, so we drew "
            "no conclusion about the direction."
        ),
        "not converged": lambda run, names: (
            "The item model did not converge, so we drew no conclusion about the direction."
        ),
    }
)
_COMPARISONS: Wording = frozendict(
    {
        "lc misses": lambda names: (
            "LC is less sensitive than the item model, because scores contain measurement error."
        ),
        "dda points": lambda names, is_as_lc, **_: (
            "These tests rest on the same scores as LC, and share its limits."
            if is_as_lc
            else "These tests see only the scores, in which floors, error and common causes leave the same trace."
        ),
        "dda suspects": lambda names, count: "The item model allowed for these, and did not single out a common cause.",
        "dda misses": lambda names: "Tests on scores are less sensitive than the item model.",
        "lc impossible": lambda names, published: (
            "That direction is impossible by design, so LC's assumptions failed in these data."
        ),
        "lc withheld": lambda names, published: "That result is open to the same doubt as the item model's.",
        "lc unchecked": lambda names, published: (
            "Without the item model, that result could not be checked against a common cause."
        ),
        "lc shapeless": lambda names, published: (
            "With a dichotomous or assigned variable, that is no evidence of a direction."
        ),
        "lc ruled out": lambda names, published, crowding: (
            f"The item model ruled that direction out.{_crowding(names, crowding)}"
        ),
        "lc unconfirmed": lambda names, published, crowding: (
            f"The item model did not confirm that direction.{_crowding(names, crowding)}"
        ),
    }
)
_NEXT: Wording = frozendict(
    {
        "larger sample": lambda names, n: (
            f"If a linear effect is true as fitted, roughly {n:,} cases would give 80% power to show its direction; "
            "this estimate can be off by a factor of two."
        ),
        "usual sample": lambda names, n: f"Detecting a direction usually takes an effective sample of at least {n:,}.",
        "large enough": lambda names: (
            "A linear effect would usually have shown its direction in a sample of this size."
        ),
        "no practical sample": lambda names, most: (
            f"With the shapes as fitted, even {most:,} cases would probably not show a direction."
        ),
        "better items": lambda names, sides: (
            f"More items for {series(names[each] for each in sides)} would raise power."
        ),
        "covariate": lambda names: "A further study should measure likely common causes.",
        "only totals": lambda names, sides: (
            f"Item-level data on {series(names[each] for each in sides)} would be more informative than single scores."
        ),
    }
)


def results(run: Run) -> list[str]:
    analysis = run.analysis
    conclusion = analysis.findings.answer.worded(_CONCLUSIONS, run, analysis.names)
    tried = list(analysis.verdict.trials) if analysis.verdict.direction.sign else []
    survived = f"The direction remained after controlling for {_suspects(run, tried)}." if tried else ""
    if analysis.verdict.direction.sign and analysis.settings.suspects and not tried:
        survived = NONE_TO_TEST
    if run.dismissed and analysis.verdict.claim.sign:
        survived += (
            " This result depends on our decision to exempt variables from the screening: controlling for them "
            "may remove it."
        )
    verdict, shown = analysis.verdict, dict[str, object]()
    if verdict.gaps:
        shown["the fit of the explanations"] = figures.fits(analysis)
    if verdict.removed_by and len(verdict.trials) > 1:
        shown["the variables that were tried"] = suspects_table(analysis)
    elif verdict.claim.sign:
        shown["the checks"] = tables.checks_table(analysis)
    estimates = tables.estimates_table(analysis)
    paragraphs = [
        Citing(
            joined(_relation(analysis), _shape(analysis)),
            {"the estimates": len(estimates.numbers) > 1 and estimates, **figures.relation(analysis)},
        ),
        Citing(
            joined(
                _fits(analysis), conclusion, survived.strip(), run.directness and run.link and link_sentence(run.link)
            ),
            shown,
        ),
        _next_study(analysis),
        Citing(_published(analysis), {"the bootstrap distribution": figures.bootstrap(analysis)}),
        _dda(analysis),
        *(
            Citing(text, {"the results by group": run.groups and groups_table(run.groups, analysis.names)})
            for text in _groups(run)
        ),
    ]
    return list(filter(None, paragraphs))


def _next_study(analysis: Analysis) -> str:
    """What would decide an open result."""
    kind = analysis.findings.answer.kind
    if kind in ("favoured", "unrelated", "not converged") or analysis.findings.is_randomised:
        return ""
    found = [note.worded(_NEXT, analysis.names) for note in analysis.findings.advice if note.kind in _NEXT]
    design = (
        "experiment could show whether there is an effect"
        if analysis.verdict.impossible
        else "experiment or a longitudinal design could decide the direction"
    )
    return joined(*found, f"An {design}.")


def _effect(analysis: Analysis, side: int, effect: Estimate, is_clear: bool, is_random: bool, **_: object) -> str:
    x, y, size = analysis.names[side], analysis.names[1 - side], with_interval(effect, analysis)
    answers = analysis.items.answers[analysis.items.sides[side]][0]
    high = int((answers == answers.max()).sum())
    found = (
        f"The group coded higher on {x} (n = {high:,}) differed from the other (n = {analysis.n - high:,}) on {y} by "
        f"d = {size}, corrected for unreliability."
        if effect.bound is None
        else f"The standardised slope of {y} on {x} was {size}."
    )
    if not is_random:
        return f"{found} The distributions cannot show whether this is an effect, or in which direction."
    return f"{found} Because {x} was randomised, this estimates its effect{'' if is_clear else ', which may be zero'}."


def model_name(name: str, names: Names) -> str:
    return _MODELS.get(name) or Direction(name).describe(names)


def _relation(analysis: Analysis) -> str:
    measurement, (xi, eta), model = analysis.measurement, analysis.names, analysis.model
    start = "Given the covariates, the" if analysis.items.covariates else "The"
    kind = "latent correlation" if analysis.description else "correlation"
    corrected = "" if analysis.description else " after correcting for unreliability"
    is_corrected = analysis.description or any(scale.reliability < 1 for scale in measurement.scales)
    scores = f"r = {fraction(measurement.correlation)}, {p_statement(measurement.correlation_p)}"
    estimate = with_interval(analysis.findings.correlation, analysis)
    text = (
        f"{start} {kind} between {xi} and {eta} was {estimate}{corrected}; between the scores, it was {scores}."
        if is_corrected
        else f"{start} correlation between {xi} and {eta} was r = {estimate}, {p_statement(measurement.correlation_p)}."
    )
    if any(note.kind == "one thing" for note in analysis.findings.warnings):
        text += " That is so high that the two sets of items may measure one construct."
    if analysis.items.covariates:
        alone = with_interval(analysis.findings.association.unadjusted, analysis)
        text += f" Without the covariates, the {kind} was {alone}."
    if analysis.description:
        text += _styles(analysis.description)
    if model and model.n < analysis.n:
        text += f" For comparing the models, the cases had an effective sample size of {model.n:,}."
    return text


def _shape(analysis: Analysis) -> str:
    if (note := analysis.findings.shape) is None:
        return ""
    (cause, effect), way = analysis.names[:: -1 if note.facts["side"] else 1], DIRECTIONS[note.facts["side"]]
    slope = with_interval(analysis.findings.effect(way), analysis)
    return joined(
        f"In the latent regression, {curve_sentence(analysis.names, is_past=True, **note.facts)}",
        "U" in note.facts["curve"].form and "A correlation misses much of such a relation.",
        analysis.items.covariates and f"The standardised slope of {effect} on {cause} was {slope}.",
    )


def _fits(analysis: Analysis) -> str:
    verdict, names = analysis.verdict, analysis.names
    if not verdict.gaps:
        return ""
    rows = sorted(shown_explanations(verdict, names, COMPARED), key=lambda row: row.gap)
    gaps = {
        model_name(row.name, names) if row.name in COMPARED else "the better linear effect": row.gap for row in rows
    }
    best = [name for name, gap in gaps.items() if round(gap, 1) == 0]
    behind = series(f"{beside(gap, verdict.limit)} for {name}" for name, gap in gaps.items() if name not in best)
    first = f"The smallest penalised deviance was {'that of' if len(best) == 1 else 'shared by'} {series(best)}"
    if rows[0].name not in EXPLANATIONS and len(best) == 1 and not verdict.misfits(verdict.leaning):
        first += ", which contains the linear effects and did not improve on the better of them clearly"
    return joined(f"{first}.", behind and f"The deviance was higher by {behind}.")


def _styles(description: Description) -> str:
    styles = description.styles
    parts = {
        f"extreme responding (SD = {decimal(styles.extremity, 2)})": styles.extremity > 0,
        f"straight-liners ({styles.straight_liners:.0%} of cases)": styles.has_straight_liners,
    }
    found = series(part for part, is_found in parts.items() if is_found)
    plain = fraction(description.plain_correlation)
    return found and f" The item model allowed for {found}; without that, the latent correlation was {plain}."


def repetition(analysis: Analysis) -> str:
    return f"chance of repeating: {rough_chance(analysis.chance_of_repeating or 0)}"


def _repeating(analysis: Analysis) -> str:
    chance = rough_chance(analysis.chance_of_repeating or 0)
    again = repeated(analysis.names, analysis.verdict.claim, bool(analysis.direction.sign))
    return f"The chance that a new sample of this size would {again} was put at {chance}."


def _by_design(analysis: Analysis) -> str:
    if (impossible := analysis.verdict.impossible) is None:
        return ", so the direction remained undecided"
    return f", so the data add nothing to the design, which excludes {impossible.describe(analysis.names)}"


def _shortfall(verdict: Verdict) -> str:
    """How the better direction fails its checks. If it fails against its reverse, the others do not matter."""
    failed = [each for each in verdict.criteria.values() if not each.passes]
    return series(
        f"fitted worse than {_MODELS.get(each.rival, 'its reverse')} by {decimal(-each.lead)}"
        if each.lead < 0
        else (
            f"fitted better than {_MODELS.get(each.rival, 'its reverse')} by only {beside(each.lead, each.threshold)} "
            f"(needed: {beside(each.threshold, each.lead)})"
        )
        for each in (failed if verdict.criteria["reverse"].passes else failed[:1])
    )


def _still_possible(analysis: Analysis) -> str:
    left = [name for name in _MODELS if not analysis.verdict.misfits(name)]
    rivals = series((_MODELS[name] for name in left), "or")
    return rivals and f"We could not rule out {rivals}."


def _given(run: Run, suspect: Suspect, is_named: bool) -> str:
    before, names = run.analysis.verdict, run.analysis.names
    after, start = before.given(suspect), f"Controlling for {_suspects(run, [suspect])}, however,"
    if not after.gaps:
        return f"{start} the model did not converge."
    if after.leaning is not before.leaning:
        return f"{start} {after.leaning.describe(names)} fitted better, by {decimal(after.criteria['reverse'].lead)}."
    return f"{start} {'it' if is_named else before.leaning.describe(names)} {_shortfall(after)}."


def _suspects(run: Run, suspects: list[Suspect]) -> str:
    def name(suspect: Suspect) -> str:
        if isinstance(suspect, tuple):
            return f"the scale of {spelled(len(suspect), 'item')} that begins with {variable(suspect[0], run.labels)}"
        return variable(suspect, run.labels)

    return series(map(name, suspects), "or")


def _crowding(names: Names, crowding: dict | None) -> str:
    if crowding is None:
        return ""
    return (
        f" Of the answers on {names[crowding['side']]}, {crowding['share']:.0%} were at the {crowding['end']} option, "
        "which LC can mistake for a skewed cause."
    )


def _published(analysis: Analysis) -> str:
    lc, names, comparison = analysis.lc, analysis.names, analysis.findings.comparison
    outcome = f"pointed to {lc.direction.describe(names)}" if lc.direction.sign else "named no direction"
    agreement = ", in agreement with the item model" if analysis.verdict.direction.sign and not comparison else ""
    return joined(
        f"The LC algorithm {outcome}{agreement}: the "
        f"difference in dependence was {number(lc.difference)}, {confidence(lc.alpha)} CI [{number(lc.ci[0])}, "
        f"{number(lc.ci[1])}], where positive values favour {Direction.XI_TO_ETA.describe(names)}.",
        lc.n_undefined and f"The statistic was undefined in {spelled(lc.n_undefined, 'resample')}.",
        lc.depends_on_seed and "One limit lay within Monte Carlo error of zero.",
        comparison.worded(_COMPARISONS, names) if comparison else "",
    )


def _dda(analysis: Analysis) -> str:
    names, tests = analysis.names, list(analysis.dda.values())

    def p_values(way: Direction) -> str:
        found = sorted(test.p_forward if way.sign > 0 else test.p_reverse for test in tests)
        return f"for {way.describe(names)}, {' to '.join(dict.fromkeys(map(p_statement, (found[0], found[-1]))))}"

    def reading(outcome: Direction) -> str:
        if outcome.sign:
            return f"pointed to {outcome.describe(names)}"
        return "rejected both directions" if outcome is Direction.CONFOUNDER else "named no direction"

    outcomes = [test.direction for test in tests]
    by_outcome = series(f"{spelled(outcomes.count(each), 'test')} {reading(each)}" for each in dict.fromkeys(outcomes))
    summary = f"all three tests {reading(outcomes[0])}" if len(set(outcomes)) == 1 else by_outcome
    impossible = analysis.verdict.impossible
    return joined(
        f"In DDA, {summary} ({'; '.join(map(p_values, DIRECTIONS))}).",
        Direction.CONFOUNDER in outcomes and REJECTING_BOTH,
        (note := analysis.findings.dda_comparison) and note.worded(_COMPARISONS, names),
        impossible in outcomes
        and "Support for the impossible direction suggests that DDA's assumptions failed in these data.",
        analysis.items.sampling.is_weighted and "These tests were unweighted.",
    )


def _groups(run: Run) -> list[str]:
    if (found := run.groups) is None:
        return []

    def group(name: str, each: Analysis) -> str:
        return (
            f"In the group “{name}” (n = {each.n:,}; latent r = "
            f"{with_interval(each.findings.correlation, each)}), {_outcome_in_a_group(run, each)}."
        )

    verdicts = {each.direction for each in (run.analysis, *found.groups.values())}
    skipped = (
        f"In “{name}”, {series(variable(each, run.labels) for each in constant)} did not vary and was not "
        "controlled for."
        for name, constant in found.skipped.items()
    )
    left_out = (
        f"The group “{name}” (n = {size:,}) was too small to analyse separately."
        if (size := found.sizes[name]) < MIN_GROUP_SIZE
        else f"We could not analyse “{name}” (n = {size:,}) separately. {why}"
        for name, why in found.left_out.items()
    )
    compared = (
        "The groups thus disagreed, so no one direction should be taken to hold for everybody."
        if found.conflicts(run.analysis)
        else len(verdicts) > 1 and "A direction in one group and none in another does not show that the groups differ."
    )
    return [joined(*(group(*each) for each in found.groups.items()), compared, *skipped, *left_out)]


def _outcome_in_a_group(run: Run, analysis: Analysis) -> str:
    verdict, names = analysis.verdict, analysis.names
    reverse, again = verdict.leaning.reversed.describe(names), repetition(analysis)
    match analysis.findings.answer.kind:
        case "favoured":
            return f"the data favoured {analysis.direction.describe(names)} ({again})"
        case "effect":
            effect = analysis.findings.answer.facts["effect"]
            return f"{'the standardised slope was' if effect.bound else 'd ='} {with_interval(effect, analysis)}"
        case "neither":
            return "both linear effects were ruled out"
        case "against the order":
            return "only the impossible direction fitted"
        case "withheld":
            found = (
                f"{verdict.passing.describe(names)} passed every check"
                if verdict.passing.sign
                else f"{reverse} fitted poorly"
            )
            return f"{found}, but not after controlling for {_suspects(run, verdict.removed_by)}"
        case "one ruled out":
            return (
                f"no direction was named: {reverse} was ruled out as the sole explanation ({again}), but the other "
                f"direction {_shortfall(verdict)}"
            )
        case _:
            return "no direction was named"


def link_sentence(link: Link) -> str:
    found = link.analysis
    if found.findings.is_randomised:
        effect = found.findings.answer.facts["effect"]
        size = f"{'standardised effect' if effect.bound else 'd ='} {with_interval(effect, found)}"
        return f"The link {found.direction.describe(found.names)} followed from randomisation ({size})."
    lead = decimal(found.verdict.criteria["common_cause"].lead)
    start = (
        f"The link {found.direction.describe(found.names)} (latent r = "
        f"{with_interval(found.findings.correlation, found)}; deviance {lead} below that of a common cause; "
        f"{repetition(found)})"
    )
    left = {name: each for name, each in link.held.items() if each}
    if link.explained_by:
        given = series((f"{name} (r = {with_interval(left[name], found)})" for name in link.explained_by), "or")
        return (
            f"{start} was not shown to be direct: it vanished after controlling for {given}, as is expected of a "
            "mediator or a common cause."
        )
    if not link.is_direct:
        return f"{start} could not be tested against every other construct."
    weakest = min(left, key=lambda name: abs(left[name].value))
    return (
        f"{start} could be direct; its smallest partial correlation, controlling for {weakest}, was "
        f"{with_interval(left[weakest], found)}."
    )
