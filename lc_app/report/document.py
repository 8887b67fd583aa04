"""What a report holds, whether it is of one pair or of a map, and whether it becomes HTML or Word."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from plotly.graph_objects import Figure

from lc_app.charts.diagram import result_diagram
from lc_app.map_run import MapRun
from lc_app.recipe import Run
from lc_app.report import map_report, paragraphs, sections
from lc_app.report.sections import Block
from lc_app.report.tables import Table, settings_table
from lc_core.base import listed


@dataclass(frozen=True, eq=False)
class Document:
    subject: str
    file_name: str
    headline: str
    answer: str
    warnings: list[str]
    diagram: Callable[[], Figure] | None
    sections: Callable[[], dict[str, list[Block]]]  # slow: it runs what the result left for later
    labels: dict[str, str]
    method: list[str]
    results: list[str]
    settings: Table

    def tables(self) -> list[Table]:
        return [block for blocks in self.sections().values() for block in blocks if isinstance(block, Table)]


def document_of(run: Run | MapRun) -> Document:
    if isinstance(run, MapRun):
        return Document(
            listed(run.found.constructs),
            run.saved.file_name,
            run.found.headline,
            " ".join(map_report.answer(run)),
            run.warnings,
            None,
            partial(map_report.sections, run),
            {name: label for each in run.runs.values() for name, label in each.labels.items()},
            map_report.method(run),
            map_report.results(run),
            settings_table(run),
        )
    return Document(
        listed(run.analysis.names),
        run.saved.file_name,
        run.analysis.headline,
        f"{run.analysis.reason} {run.disagreement}".strip(),
        run.warnings,
        partial(result_diagram, run.analysis),
        partial(sections.reported, run),
        run.labels,
        paragraphs.method(run),
        paragraphs.results(run),
        settings_table(run),
    )
