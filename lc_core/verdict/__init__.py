"""From the item model's evidence to findings and the decision; the sentences are in a file of their own."""

from lc_core.verdict.checks import (
    Check,
    Status,
    beside,
    explanation_phrase,
    explanation_title,
    fit_note,
    leaning_phrase,
    shown_explanations,
    worded_checks,
)
from lc_core.verdict.findings import Findings
from lc_core.verdict.relation import curve_sentence, estimate_text
from lc_core.verdict.rule import (
    COMPARED,
    DIRECTIONS,
    EXPLANATIONS,
    HURDLES,
    LARGEST_N,
    LOOSEST_ALPHA,
    RULED_OUT,
    Standing,
    Verdict,
)
from lc_core.verdict.sentences import (
    ADVICE,
    ANSWERS,
    COMPARISONS,
    HEADLINES,
    WARNINGS,
    order_clause,
    repeated,
    rough_chance,
    styles_sentence,
    suspect_name,
)
