"""What a method made of simulated data, marked against the truth."""

from string.templatelib import Template

from lc_app.widgets.verdict import judgement
from lc_core import Analysis, Direction


def verdict_text(analysis: Analysis) -> str:
    claim = analysis.verdict.claim
    if claim.sign and not analysis.direction.sign:
        return f"{claim.reversed.describe(analysis.names)} ruled out"
    return analysis.direction.describe(analysis.names)


def outcomes(analysis: Analysis, truth: Direction, wrong: str = "wrong") -> dict[str, tuple[str, Template]]:
    """Words and a badge for LC and for the verdict, which answers for a direction that it rules out alone too."""
    return {
        "Published LC": (
            analysis.lc.direction.describe(analysis.names),
            judgement(analysis.lc.direction, truth, wrong),
        ),
        "Verdict": (verdict_text(analysis), judgement(analysis.verdict.claim, truth, wrong)),
    }
