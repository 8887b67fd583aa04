"""The figures that go into Word, with their APA titles and notes."""

from collections.abc import Callable
from dataclasses import dataclass

from plotly.graph_objects import Figure

from lc_app.report import sections
from lc_core import Analysis
from lc_core.base import confidence, decimal


@dataclass(frozen=True)
class ManuscriptFigure:
    title: str
    subject: str  # after “Figure 1 shows”
    note: str
    build: Callable[[], Figure]


def figures(analysis: Analysis) -> list[ManuscriptFigure]:
    lc, diagram = analysis.lc, sections.diagram(analysis)
    fit = ManuscriptFigure(
        "Fit of the Competing Models",
        "the fit of the competing models",
        "Bars and the numbers in parentheses are each model's penalised deviance less the smallest, on a square-root "
        f"axis. A model is ruled out beyond the mark at {decimal(analysis.verdict.limit, 0)}.",
        sections.explanations(analysis).build,
    )
    bootstrap = ManuscriptFigure(
        "Bootstrap Distribution of the Latent Causation Difference",
        "the bootstrap distribution of the LC difference",
        f"Differences in dependence between the two models in {lc.n_boot:,} resamples. The diamond marks the observed "
        f"difference, and the horizontal bar its {confidence(lc.alpha)} percentile interval. Reverse is the model "
        "named on the left, and forward that on the right.",
        sections.bootstrap(analysis).build,
    )
    path = ManuscriptFigure(
        "Path Diagram of the Result", "the result as a path diagram", diagram.caption, diagram.build
    )
    return [path, fit, bootstrap] if analysis.verdict.gaps else [path, bootstrap]
