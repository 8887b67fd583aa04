"""Method and Results paragraphs in APA style. They report evidence and never claim proof."""

import re

from lc_app.recipe import Run
from lc_core import Analysis, Direction, __version__
from lc_core.base import (
    Wording,
    confidence,
    counted,
    fraction,
    listed,
    listing,
    number,
    number_text,
    p_statement,
    quoted,
)
from lc_core.dependence import STATISTICS
from lc_core.scores import SCORINGS, Items
from lc_core.survey import coding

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
    "rows by value": lambda column, values, kept, total: (
        f"We kept the {kept:,} of {total:,} rows with {quoted(values)} in {column}."
    ),
    "only previews": lambda count: "All rows were previews or tests. These are not real respondents.",
    "previews kept": lambda count: f"We kept {counted(count, 'preview or test row')}.",
    "previews dropped": lambda count: f"We left out {counted(count, 'preview or test row')}.",
    "unfinished dropped": lambda count: f"We left out {counted(count, 'unfinished response')}.",
    "repeats kept": lambda count, column: f"We kept {counted(count, 'row')} with the same {column} as an earlier row.",
    "repeats dropped": lambda count, column: (
        f"We left out {counted(count, 'row')} with the same {column} as an earlier row."
    ),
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
    settings, analysis = run.settings, run.analysis
    xi, eta = settings.names
    measure = _MEASURES.get(settings.statistic, STATISTICS[settings.statistic].label)
    threshold = ""
    if settings.p_threshold and STATISTICS[settings.statistic].p_value_of:
        threshold = f" Differences smaller than {settings.p_threshold:g} counted as zero."
    return [
        " ".join(filter(None, [_sample(run), _scoring(run)])),
        f"We compared the models {xi} → {eta} and {eta} → {xi} "
        "with the Latent Causation (LC) algorithm (Pollaris & Bontempi, 2020). Each score was regressed on the other, "
        f"and the dependence between predictor and residual was measured with {measure}. The difference between the "
        f"two models was bootstrapped (B = {analysis.lc.n_boot:,}, seed {settings.seed}), with the scores refitted in "
        f"each resample, and judged by its {confidence(settings.alpha)} percentile interval.{threshold} "
        "A direction was accepted only if it also passed the four checks that the Latent Causation dashboard "
        f"(Version {__version__}) adds to the algorithm: for artefacts of the response scales, a common cause, "
        "non-linearity, and influential respondents. For comparison we ran Direction Dependence Analysis "
        "(DDA; Wiedermann & Hirni, 2025) on the same scores.",
    ]


def results(run: Run) -> list[str]:
    analysis = run.analysis
    paragraphs = [f"{_estimate(analysis)} {_conclusion(analysis)}", _dda(analysis)]
    if run.groups:
        each = "; ".join(
            f"{a.direction.describe(a.names)} for {name} (n = {a.n:,})" for name, a in run.groups.groups.items()
        )
        left_out = f" Not analysed: {listed(run.groups.left_out, 30)}." if run.groups.left_out else ""
        paragraphs.append(
            f"Within the levels of {run.groups.column} the verdict was {each}.{left_out} {run.groups.caution}"
        )
    return paragraphs


def exclusions(rows_in_file: int, items: Items) -> str:
    counts = {"by the choice of rows": rows_in_file - items.n - items.n_dropped, "for missing answers": items.n_dropped}
    return listed(f"{count:,} {why}" for why, count in counts.items() if count)


def _sample(run: Run) -> str:
    items, share = run.analysis.items, run.settings.min_answered
    done = [note.worded(_HANDLING) for note in run.handling if note.kind in _HANDLING]
    text = " ".join([*done, f"The analysis used N = {items.n:,} responses"])
    excluded = exclusions(run.rows_in_file, items)
    text += f" of {run.rows_in_file:,} (we excluded {excluded})." if excluded else "."
    if share < 1:
        text += (
            f" Respondents who answered at least {share:.0%} of each construct's items were kept, with their gaps "
            "filled by the mean of their own standardised answers."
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
    if run.settings.covariates:
        sentences.append(
            f"Within each resample, we partialled {listed(run.settings.covariates, 200)} out of both scores."
        )
    return " ".join(sentences)


def _estimate(analysis: Analysis) -> str:
    lc, measurement, (xi, eta) = analysis.lc, analysis.measurement, analysis.names
    kind = "partial correlation" if analysis.items.covariates else "correlation"
    undefined = f" The statistic was undefined in {counted(lc.n_undefined, 'resample')}." if lc.n_undefined else ""
    return (
        f"The {kind} between {xi} and {eta} was r = {fraction(measurement.correlation)}, "
        f"{p_statement(measurement.correlation_p)}. The LC difference was {number(lc.difference)}, "
        f"{confidence(lc.alpha)} CI [{number(lc.ci[0])}, {number(lc.ci[1])}], where positive values favour "
        f"{Direction.XI_TO_ETA.describe(analysis.names)}.{undefined}"
    )


def _conclusion(analysis: Analysis) -> str:
    claim = analysis.lc.direction.describe(analysis.names)
    if not analysis.lc.direction.sign:
        return (
            "Because the interval included zero, the direction remained undecided. "
            "This is not evidence that the two constructs are causally unrelated."
        )
    if failed := analysis.failed:
        titles = listed(check.title.lower() for check in failed)
        return (
            f"The published algorithm thus pointed to {claim}, but this result did not pass the "
            f"{'checks' if len(failed) > 1 else 'check'} for {titles}: {'; '.join(check.finding for check in failed)}. "
            "We therefore regard the direction as undecided."
        )
    findings = " ".join(check.sentence for check in analysis.checks)
    return (
        f"The interval excluded zero, and the result passed all four checks. {findings} "
        f"The data therefore favour {claim} over the reverse direction. "
        "This conclusion assumes a linear effect that is the same for everyone "
        "and has no feedback, and it cannot exclude every unmeasured common cause."
    )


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
    caveat = (
        " These tests are open to the same problems as LC, so they do not change the conclusion."
        if analysis.failed
        else ""
    )
    if analysis.direction.sign and any(test.direction is not analysis.direction for test in analysis.dda.values()):
        caveat = " DDA thus did not fully agree with LC; unlike LC, its tests make no allowance for measurement error."
    return f"Of DDA's independence tests, {tests}.{caveat}"
