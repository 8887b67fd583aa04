"""Method: the analyses."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from lc_app.report.manuscript import references as cite
from lc_app.report.manuscript import sample
from lc_app.report.manuscript.prose import Citing, joined, series, variable
from lc_app.report.measurement_tables import scales_table
from lc_app.runs.pair import Run
from lc_core import Analysis, __version__
from lc_core.base import KNOWN_ORDERS, Settings, alpha_text, confidence, decimal, fraction
from lc_core.dda import replicates_for
from lc_core.dependence import STATISTICS
from lc_core.groups import MIN_GROUP_SIZE
from lc_core.item_model import most_classes
from lc_core.reliability import MISSTATEMENT, PLAUSIBLE
from lc_core.scores import Scale
from lc_core.suspects import MOST_TRIALS
from lc_core.verdict import LARGEST_N, LOOSEST_ALPHA, RULED_OUT, order_clause

_HSIC = f"the Hilbert–Schmidt independence criterion (HSIC; {cite.GRETTON})"
RATIONALE = (
    "The two can be told apart if the effect is linear, there is no unmeasured common cause, and the cause or the "
    "residual is not normally distributed: only in the true model is the predictor then independent of the residual."
)
_MEASURES = frozendict(
    hsic=_HSIC,
    hsic_p=f"the p value of {_HSIC}",
    dcor=f"distance correlation ({cite.SZEKELY})",
    dcor_p=f"the permutation p value of distance correlation ({cite.SZEKELY})",
    spearman="the absolute Spearman correlation",
)


def scales_of(run: Run) -> dict[str, tuple[Run, Scale]]:
    return {name: (run, scale) for name, scale in zip(run.analysis.names, run.analysis.measurement.scales, strict=True)}


def method(run: Run) -> list[str]:
    analysis, (xi, eta), clusters = run.analysis, run.settings.names, run.analysis.items.sampling.n_clusters
    size = f"N = {analysis.n:,} cases" + f" in {clusters:,} clusters" * bool(clusters)
    question = (
        f"We estimated the effect of the assigned condition. {software(run.settings)}"
        if analysis.findings.is_randomised
        else f"We asked whether the data favour an effect of {xi} on {eta} ({xi} → {eta}) or the reverse ({eta} → "
        f"{xi}). {RATIONALE} {software(run.settings)}"
    )
    paragraphs = [
        sample.sample(run, run.exclusions, f"{size}."),
        Citing(
            joined(sample.measures(scales_of(run)), sample.held_constant(run)),
            {"the scales' properties": scales_table(analysis.measurement, analysis.names)},
        ),
        joined(question, _known_order(analysis)),
        item_model(analysis),
        joined(
            rule([analysis]),
            single_columns([analysis]),
            suspects(run, were_screened=analysis.verdict.rules_out_one),
            _further(analysis),
        ),
        joined(published(run.settings), dda(run.settings)),
        joined(sampling(run), _groups(run)),
    ]
    return list(filter(None, paragraphs))


def software(settings: Settings) -> str:
    return (
        f"We used the Latent Causation software (Version {__version__}; {cite.SOFTWARE}) and a significance level of "
        f"{alpha_text(settings.alpha)}."
    )


def item_model(analysis: Analysis) -> str:
    if analysis.model is None:
        return (
            "A dichotomous or assigned variable has no distribution that could show a direction, so we fitted no item "
            "model. We estimated the relation from the scores, corrected for their unreliability."
        )
    ordered = [not (each and each.kind == "quantity") for each in analysis.items.singles]
    answers = [*analysis.items.answers[own] for own in compress(analysis.items.sides, ordered)]
    most = most_classes(len(analysis.items.answers))
    is_cut = any(len(np.unique(item[~np.isnan(item)])) > most for item in answers)
    return joined(
        "Our conclusion rests on a model of the item responses, because scores carry the floors and ceilings of their "
        "items. This item model and its decision rule belong to the software, whose manual specifies them; they are "
        "not part of the published algorithm. Each item was a graded probit response "
        f"({cite.SAMEJIMA}) to its construct, with its own loading and thresholds.",
        is_cut
        and f"Items with more than {most} values were first cut into that many ordered classes at even steps of their "
        "normal scores.",
        "Where that improved the fit, respondents could differ in extreme responding on rating items "
        f"(after {cite.JIN}), and a share of them could be straight-liners, who give one fixed pattern. "
        "The explanations that we compared were a linear effect in each direction and four rivals: a common cause; "
        "a curved or uneven (heteroscedastic) effect in either direction; bent response scales, which distort normal "
        "constructs (a Gaussian copula); and two measures of something stable, which vary exchangeably around a "
        "shared level. "
        "The latent distributions had free skewness and tails; a further model with normal constructs gave the latent "
        "correlation. Fit was the penalised deviance: −2 times the log-likelihood with normal priors added.",
    )


def rule(analyses: Sequence[Analysis]) -> str:
    if not (verdicts := [each.verdict for each in analyses if each.verdict.gaps]):
        return ""
    first, least = verdicts[0], decimal(max(RULED_OUT, verdicts[0].margin), 0)
    corrected = f", with a Bonferroni correction for {first.n_pairs} pairs" if first.n_pairs > 1 else ""
    here = f"; here, {decimal(first.limit, 0)}" * (len(verdicts) == 1 and decimal(first.limit, 0) != least)
    return joined(
        "A rival was ruled out if its deviance exceeded the smallest by more than a limit, and both directions were if "
        f"both of theirs did. The limit was {least}, or a twentieth of the difference between the two directions if "
        f"that was more{here}. We named the better-fitting direction if it passed five checks. It had to (a) lead its "
        "reverse by the limit, (b) beat a common cause and (c) bent response scales in one-sided likelihood-ratio "
        f"tests for non-nested models, at {alpha_text(min(first.alpha, LOOSEST_ALPHA))}{corrected}, (d) fit better "
        "than two measures of something stable, and (e) trail the curved effect, which contains it, by less than the "
        "limit. Check (c) also asked for a quarter of the lead expected of a true direction. If it failed only those "
        "tests, yet reached that quarter in them, we ruled out its reverse without naming a direction.",
        any(each.is_scaled for each in verdicts)
        and f"Because no model is exact, differences were scaled down to a sample of {LARGEST_N:,}.",
        any(each.claim.sign for each in verdicts)
        and "The chance of repeating a result takes a new sample's leads to be normal around the observed ones, with "
        "the errors of two samples; it is not the probability that the direction is true.",
    )


def _further(analysis: Analysis) -> str:
    return joined(
        analysis.findings.shape
        and "The curved models gave the latent regression curves, with bands by the delta method; we report a bend at "
        "p < .001.",
        analysis.description
        and "To assess robustness, we repeated the comparison with parts of the items, covariates or cases left out.",
    )


def single_columns(analyses: Sequence[Analysis]) -> str:
    singles = [each for analysis in analyses if analysis.model for each in analysis.items.singles if each]
    kinds = {each.kind for each in singles}
    return joined(
        singles and "The loading of a single variable was fixed at the square root of its reliability (at most .98).",
        "quantity" in kinds
        and "A quantity was cut into equally wide classes, whose thresholds followed "
        "its smoothed observed distribution.",
        "unstated" in kinds
        and "Where the reliability was unknown, estimates assume almost no error, and a conclusion about the direction "
        f"also had to hold at reliabilities of {series(map(fraction, PLAUSIBLE))}.",
        any(each.reliability < 1 for each in singles)
        and f"To count as the cause, a variable also had to pass at a reliability {fraction(MISSTATEMENT)} higher.",
    )


def suspects(run: Run, *, were_screened: bool) -> str:
    count, cleared = (len(run.analysis.settings.suspects), run.dismissed)
    return joined(
        count
        and were_screened
        and f"We screened the data set's other variables and scales ({count:,}) as possible common causes. For an "
        "otherwise named direction, we refitted the models with each one as a covariate (at most "
        f"{MOST_TRIALS}) that explained at least 1% of the presumed cause's variance, and significantly so; the "
        "direction was withheld if it then failed a check. Where the reverse was ruled out but no direction "
        "named, we did the same with categorical variables that explained at least 10%.",
        cleared
        and f"We exempted {series(variable(name, run.labels) for name in cleared)} from the screening for "
        "common causes, judging each to be a consequence or another measure of a construct.",
    )


def published(settings: Settings) -> str:
    measure = _MEASURES.get(settings.statistic, STATISTICS[settings.statistic].label)
    has_threshold = bool(settings.p_threshold and STATISTICS[settings.statistic].p_value_of)
    return joined(
        f"On the scores, we ran the published Latent Causation (LC) algorithm ({cite.POLLARIS}; for the original code, "
        f"see {cite.POLLARIS_CODE}). It regresses each score on the other and measures the dependence between "
        f"predictor and residual, here with {measure}. The difference between the two models was bootstrapped "
        f"(B = {settings.n_boot:,}, seed {settings.seed}), with the scores recomputed in each resample. LC names a "
        f"direction if the {confidence(settings.alpha)} percentile interval excludes zero.",
        settings.statistic == "hsic" and "HSIC is reported as n times the biased estimate.",
        has_threshold and f"Differences smaller than {settings.p_threshold:g} counted as zero.",
    )


def dda(settings: Settings) -> str:
    family, count = STATISTICS[settings.statistic].p_value_of or settings.statistic, replicates_for(settings.alpha)
    dcor = f"distance correlation ({'' if family == 'dcor' else f'{cite.SZEKELY}; '}{count:,} permutations)"
    return (
        "We also report three tests from the independence component of Direction Dependence Analysis (DDA; "
        f"{cite.WIEDERMANN}), which test each model separately: {dcor}, {'HSIC' if family == 'hsic' else _HSIC} with a "
        f"gamma approximation, and HSIC with a bootstrap ({cite.SEN}; {count:,} resamples). The smallest p value that "
        f"resampling could give was {alpha_text(float(f'{1 / (count + 1):.1g}'))}."
    )


def sampling(run: Run) -> str:
    named = {role: variable(name, run.labels) for role, name in run.settings.sampling.items()}
    verbs = {"cluster": "clustered", "weights": "weighted", "strata": "stratified"}
    return joined(
        named
        and f"Cases were {series(f'{verbs[role]} by {name}' for role, name in named.items())}. The bootstrap followed "
        f"that design ({cite.RAO}), and intervals for latent estimates used its linearised variance. The item model's "
        "likelihood was divided by the design effect of its likelihood ratios.",
        "weights" in named and "Only cases with a positive weight were used.",
        "cluster" in named and "DDA's test statistics were divided by the design effect of the clusters.",
        "weights" in named
        and "DDA's tests of independence cannot use weights, and describe the sample; all else is weighted.",
    )


def _known_order(analysis: Analysis) -> str:
    order, names = analysis.settings.order, analysis.names
    if order and analysis.model is None:
        how = " at random" * analysis.findings.is_randomised
        return f"Because {order_clause(order, names)}{how}, {KNOWN_ORDERS[order].describe(names)} was impossible."
    return (
        f"Because {order_clause(order, names)}, we treated {KNOWN_ORDERS[order].describe(names)} as impossible, and "
        "fitted it only as a check."
        if order
        else ""
    )


def _groups(run: Run) -> str:
    if run.groups is None:
        return ""
    return (
        f"We repeated the analysis within each {'third' if run.settings.thirds else 'level'} of "
        f"{variable(run.groups.column, run.labels)} that had at least {MIN_GROUP_SIZE} cases. The item model's "
        "checks, but not LC's intervals, had a Bonferroni correction for the number of groups."
    )
