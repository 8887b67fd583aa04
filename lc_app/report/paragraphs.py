"""Method and Results paragraphs in APA style. They report evidence and never claim proof."""

import re
from collections.abc import Iterable

from lc_app.recipe import Run
from lc_app.report import design_paragraphs
from lc_core import Analysis, Direction, __version__
from lc_core.base import (
    Note,
    Settings,
    Wording,
    confidence,
    counted,
    decimal,
    fraction,
    listed,
    listing,
    number,
    number_text,
    p_statement,
)
from lc_core.dependence import STATISTICS
from lc_core.item_model import CURVED, Estimate
from lc_core.scores import SCORINGS
from lc_core.survey import coding, condition_text
from lc_core.verdict import EXPLANATIONS, LARGEST_N, explanation_phrase, order_clause, suspect_name

# (what goes before the title in italics, that title, what follows)
REFERENCES = [
    (
        "Pollaris, A., & Bontempi, G. (2020). ",
        "Latent Causation: An algorithm for pairs of correlated latent variables in Linear Non-Gaussian "
        "Structural Equation Modeling",
        ".",
    ),
    (
        "Wiedermann, W., & Hirni, M. (2025). ",
        "dda: Direction Dependence Analysis",
        " [R package]. https://doi.org/10.32614/CRAN.package.dda",
    ),
]
_SYMBOLS = re.compile(r"(\b[NnrpB]\b(?= [=<>]))")
# What a reader must be told about the handling of the data.
_HANDLING: Wording = {
    "code missing": lambda code, columns, cells, why: (
        f"We treated {number_text(code)} in {listing(columns)} ({counted(cells, 'cell')}) as missing."
    ),
    "words numbered": lambda columns, codes, is_chosen: (
        f"We coded the answers in {listing(columns)} as {coding(codes)}."
    ),
    "only previews": lambda count: "All rows were previews or tests. These are not real respondents.",
    "widened": lambda person, time, rows, people, waves, lost: (
        f"We arranged {rows:,} records from {waves} waves as one response for each of {people:,} people."
    ),
    "previews kept": lambda count: f"We kept {counted(count, 'preview or test row')}.",
    "repeats kept": lambda count, column: f"We kept {counted(count, 'row')} with the same {column} as an earlier row.",
}
_EXCLUDED: Wording = {
    "imputations": lambda count, **_: f"{count:,} imputed copies",
    "condition": lambda count, **condition: f"{count:,} that did not have {condition_text(**condition)}",
    "previews dropped": lambda count, column: counted(count, "preview or test response"),
    "unfinished dropped": lambda count, column: counted(count, "unfinished response"),
    "repeats dropped": lambda count, column: f"{count:,} with the same {column} as an earlier one",
    "straight-liners": lambda count, columns: f"{count:,} with the same answer on every item",
    "missing answers": lambda count, columns: f"{count:,} with missing answers on {listing(columns)}",
}
_NO_EVIDENCE = "This is not evidence that the two constructs are causally unrelated."
_CONCLUSIONS: Wording = {
    "favoured": lambda names, claim, **_: (
        f"The data therefore favour {claim.describe(names)}. This conclusion assumes a linear effect that is the same "
        f"for everyone and has no feedback, and it cannot exclude a common cause that is almost "
        f"{claim.cause_and_effect(names)[0]} itself."
    ),
    "one ruled out": lambda names, claim, **_: (
        f"The linear model {claim.reversed.describe(names)} was thus ruled out, but {claim.describe(names)} did not "
        "fit clearly better than every rival, so the direction remained undecided."
    ),
    "withheld": lambda names, claim, suspects, is_named: (
        (
            f"{claim.describe(names)} met every criterion"
            if is_named
            else f"{claim.reversed.describe(names)} was ruled out"
        )
        + f", but not with {listed(map(suspect_name, suspects), 10, 'or')} held constant, so we drew no conclusion."
    ),
    "against the order": lambda names, claim, order: (
        f"Only {claim.describe(names)} fitted, although {order_clause(order, names)}. The model's assumptions thus "
        "failed on these data, and the direction remained undecided."
    ),
    "neither": lambda names, **_: f"A linear effect was thus ruled out in both directions. {_NO_EVIDENCE}",
    "too little": lambda names, **_: (
        f"Neither direction was ruled out, so the direction remained undecided. {_NO_EVIDENCE}"
    ),
    "normal": lambda names: (
        "Neither construct departed detectably from normality, without which a direction cannot be identified, so "
        f"the direction remained undecided. {_NO_EVIDENCE}"
    ),
    "unrelated": lambda names, **_: "Without a detectable relation, the direction remained undecided.",
    "single item": lambda names, sides: (
        f"With a single item for {listed(names[side] for side in sides)}, measurement error cannot be told from a "
        "common cause, so the direction remained undecided."
    ),
    "not converged": lambda names: "The item model did not converge, so the direction remained undecided.",
}
_TEST_NAMES = {
    "dcor": "distance correlation",
    "hsic_gamma": "HSIC with gamma approximation",
    "hsic_bootstrap": "HSIC with bootstrap",
}
_MEASURES = {
    "hsic": "the Hilbert–Schmidt independence criterion (HSIC)",
    "hsic_p": "the p-value of the Hilbert–Schmidt independence criterion (HSIC)",
    "dcor": "distance correlation",
    "dcor_p": "the permutation p-value of distance correlation",
    "spearman": "the absolute Spearman correlation",
}


def with_italics(text: str) -> list[tuple[str, bool]]:
    """The text in pieces, with True for the statistical symbols that APA sets in italics."""
    return [(piece, index % 2 == 1) for index, piece in enumerate(_SYMBOLS.split(text))]


def method(run: Run) -> list[str]:
    analysis, (xi, eta) = run.analysis, run.settings.names
    rule = [item_model(analysis), design_paragraphs.suspects_method(analysis)] if analysis.model else []
    paragraphs = [
        [*handling(run), _sample(run), _scoring(run), *design_paragraphs.held_and_clustered(analysis)],
        [f"We compared the models {xi} → {eta} and {eta} → {xi} {published_method(run.settings)}"],
        [*rule, design_paragraphs.known_order(analysis)],
    ]
    return [text for sentences in paragraphs if (text := " ".join(filter(None, sentences)))]


def published_method(settings: Settings) -> str:
    measure = _MEASURES.get(settings.statistic, STATISTICS[settings.statistic].label)
    threshold = ""
    if settings.p_threshold and STATISTICS[settings.statistic].p_value_of:
        threshold = f" Differences smaller than {settings.p_threshold:g} counted as zero."
    return (
        "with the Latent Causation (LC) algorithm (Pollaris & Bontempi, 2020). Each score was regressed on the other, "
        f"and the dependence between predictor and residual was measured with {measure}. The difference between the "
        f"two models was bootstrapped (B = {settings.n_boot:,}, seed {settings.seed}), with the scores refitted in "
        f"each resample, and judged by its {confidence(settings.alpha)} percentile interval.{threshold} "
        "For comparison we ran Direction Dependence Analysis (DDA; Wiedermann & Hirni, 2025) on the same scores."
    )


def results(run: Run) -> list[str]:
    analysis = run.analysis
    conclusion = f"{_conclusion(analysis)} {design_paragraphs.suspects_result(run)}".strip()
    return [_estimate(analysis), conclusion, _dda(analysis), *([design_paragraphs.groups(run)] if run.groups else [])]


def handling(run: Run) -> list[str]:
    return [note.worded(_HANDLING) for note in run.handling if note.kind in _HANDLING]


def excluded(notes: Iterable[Note]) -> str:
    return listed((note.worded(_EXCLUDED) for note in notes if note.facts["count"]), 30)


def _sample(run: Run) -> str:
    items, share, lost = run.analysis.items, run.settings.min_answered, excluded(run.exclusions)
    text = f"The analysis used N = {items.n:,} responses"
    text += "" if items.clusters is None else f" (in {items.clusters.max() + 1:,} clusters)"
    text += f" of {run.rows_in_file:,} (we excluded {lost})." if lost else "."
    if share < 1:
        text += (
            f" Respondents who answered at least {share:.0%} of each construct's items were kept, with their gaps "
            "filled by the mean of their own standardised answers for the scores."
        )
    return text


def _scoring(run: Run) -> str:
    analysis, sentences = run.analysis, []
    for name, scale in zip(analysis.names, analysis.measurement.scales, strict=True):
        reliability = (
            f" (Cronbach's α = {fraction(scale.cronbach_alpha)}, ω = {fraction(scale.omega)})"
            if len(scale.items) > 1
            else ""
        )
        sentences.append(f"We measured {name} with {counted(len(scale.items), 'item')}{reliability}.")
    if reversed_items := analysis.items.reversed:
        sentences.append(f"We reverse-scored {listed(reversed_items, 200)}.")
    if len(analysis.items.answers) > 2:
        sentences.append(f"Each construct was scored as {SCORINGS[run.settings.scoring].description}.")
    return " ".join(sentences)


def _estimate(analysis: Analysis) -> str:
    lc, measurement, (xi, eta) = analysis.lc, analysis.measurement, analysis.names
    outcome = f"pointed to {lc.direction.describe(analysis.names)}" if lc.direction.sign else "named no direction"
    kind = "partial correlation" if analysis.items.covariates else "correlation"
    undefined = f" The statistic was undefined in {counted(lc.n_undefined, 'resample')}." if lc.n_undefined else ""
    return (
        f"The {kind} between the scores of {xi} and {eta} was r = {fraction(measurement.correlation)}, "
        f"{p_statement(measurement.correlation_p)}. The LC difference was {number(lc.difference)}, "
        f"{confidence(lc.alpha)} CI [{number(lc.ci[0])}, {number(lc.ci[1])}], where positive values favour "
        f"{Direction.XI_TO_ETA.describe(analysis.names)}.{undefined} The published algorithm thus {outcome}."
    )


def item_model(analysis: Analysis) -> str:
    verdict = analysis.verdict
    scaled = f" Differences were scaled down to a sample of {LARGEST_N:,}." * verdict.is_scaled
    pairs = f" Those two margins include a Bonferroni correction for {verdict.n_pairs} pairs." * (verdict.n_pairs > 1)
    return (
        "Because scores carry the floors and ceilings of their items, we based our conclusion on the item model of "
        f"the Latent Causation dashboard (Version {__version__}), which is not part of the published algorithm. Each "
        "item was a graded probit response to its construct, with its own loading and thresholds. By penalised "
        "maximum likelihood we fitted a linear effect in each direction, a common cause, and a curved or "
        "heteroscedastic effect, all with freely shaped distributions, and a model without direction (a Gaussian "
        f"copula). A model was ruled out if its deviance exceeded the best by more than {decimal(verdict.limit, 0)}. "
        "A direction was accepted if it was not ruled out, and led the reverse by at least that much, the "
        f"common cause by {decimal(verdict.margin)} and the model without direction by {decimal(verdict.scale_margin)}."
        f"{pairs}{scaled}"
    )


def _conclusion(analysis: Analysis) -> str:
    verdict, names, estimate = analysis.verdict, analysis.names, analysis.findings.correlation
    latent = f"{'partial ' * bool(analysis.items.covariates)}correlation was {_with_interval(estimate, analysis)}."
    answer = analysis.findings.answer.worded(_CONCLUSIONS, names)
    if analysis.description is None:
        return f"Corrected for unreliability, the {latent} {answer}"
    gaps = listed(
        f"{decimal(verdict.gaps[name])} for {explanation_phrase(name, names)}" for name in (*EXPLANATIONS, CURVED)
    )
    model, rows = analysis.model, analysis.n
    latent += f" The {rows:,} responses were worth {model.n:,} independent ones." if model and model.n < rows else ""
    text = f"The latent {latent} The deviance behind the best-fitting model was {gaps}. {answer}"
    if analysis.direction.sign:
        effect = analysis.description.effects[analysis.direction.sign < 0]
        text += f" The standardised effect was {_with_interval(effect, analysis)}."
    return " ".join(filter(None, [text, analysis.comparison, *analysis.warnings]))


def _with_interval(estimate: Estimate, analysis: Analysis) -> str:
    low, high = map(fraction, estimate.interval(analysis.lc.alpha))
    return f"{fraction(estimate.value)}, {confidence(analysis.lc.alpha)} CI [{low}, {high}]"


def _dda(analysis: Analysis) -> str:
    def outcome(direction: Direction) -> str:
        if direction.sign:
            return f"favoured {direction.describe(analysis.names)}"
        return "rejected both models" if direction is Direction.CONFOUNDER else "rejected neither model"

    tests = "; ".join(
        f"{_TEST_NAMES[test.test]} "
        f"{outcome(test.direction)} (forward {p_statement(test.p_forward)}, reverse {p_statement(test.p_reverse)})"
        for test in analysis.dda.values()
    )
    is_unanimous = all(test.direction is analysis.direction for test in analysis.dda.values())
    caveat = " Like LC, these tests use the scores, so they do not change the conclusion." * (not is_unanimous)
    return f"Of DDA's independence tests, {tests}.{caveat}"
