"""The figures that go into Word, with their APA titles and notes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from plotly.graph_objects import Figure

from lc_app.charts.constructs import regression_chart
from lc_app.report import sections
from lc_core import Analysis
from lc_core.base import confidence
from lc_core.verdict import fit_note


@dataclass(frozen=True)
class ManuscriptFigure:
    title: str
    note: str
    build: Callable[[], Figure]


def relation(analysis: Analysis) -> dict[str, ManuscriptFigure]:
    """By what it shows: the curve that the text describes, or else the diagram."""
    if (shape := analysis.findings.shape) is None:
        diagram = sections.diagram(analysis)
        return {"the path diagram": ManuscriptFigure("Path Diagram of the Result", diagram.caption, diagram.build)}
    note = (
        f"Both constructs are standardised{', given the covariates' * bool(analysis.items.covariates)}. The band is "
        f"the pointwise {confidence(analysis.lc.alpha)} confidence interval. The choice of axes implies no direction."
    )
    build = partial(regression_chart, {shape.facts["side"]: shape.facts["curve"]}, analysis.lc.alpha, analysis.names)
    return {"the latent regression": ManuscriptFigure("Latent Regression Curve", note, build)}


def fits(analysis: Analysis) -> ManuscriptFigure:
    return ManuscriptFigure(
        "Fit of the Explanations",
        f"Bars and the numbers in parentheses are gaps, on a square-root axis. {fit_note(analysis.verdict)}",
        sections.explanations(analysis).build,
    )


def bootstrap(analysis: Analysis) -> ManuscriptFigure:
    lc = analysis.lc
    return ManuscriptFigure(
        "Bootstrap Distribution of the Latent Causation Difference",
        f"Differences in dependence between the two models in {lc.n_boot:,} resamples. The diamond marks the observed "
        f"difference, and the horizontal bar its {confidence(lc.alpha)} percentile interval. Reverse is the model "
        "named on the left, and forward that on the right.",
        sections.bootstrap(analysis).build,
    )
