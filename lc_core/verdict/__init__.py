"""From the item model's evidence to findings and the decision; the sentences are in a file of their own."""

from lc_core.verdict.findings import Findings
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
    Check,
    Status,
    explanation_phrase,
    explanation_title,
    leaning_phrase,
    order_clause,
    rough_chance,
    shown_explanations,
    styles_sentence,
    suspect_name,
    worded_checks,
)
