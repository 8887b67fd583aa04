"""What a report holds, whether it is of one pair or of a map, and whether it becomes HTML or Word."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from lc_app.report import map_report, robustness, sections
from lc_app.report.manuscript import many
from lc_app.report.manuscript.limitations import limitations
from lc_app.report.manuscript.method import method, scales_of
from lc_app.report.manuscript.prose import joined
from lc_app.report.manuscript.references import Reference, cited_in
from lc_app.report.manuscript.results import results
from lc_app.report.manuscript.sample import appendix
from lc_app.report.sections import Block
from lc_app.report.table import Table
from lc_app.report.tables import settings_table
from lc_app.runs.map import MapRun
from lc_app.runs.pair import Run
from lc_core.base import listed


@dataclass(frozen=True, eq=False)
class Document:
    subject: str
    file_name: str
    headline: str
    answer: str
    warnings: list[str]
    sections: Callable[[], dict[str, list[Block]]]  # slow: it runs what the result left for later
    settings: Table
    method: list[str]
    results: list[str]
    limitations: list[str]
    robustness: Callable[[], str]  # slow too
    appendix: Table

    @property
    def references(self) -> list[Reference]:
        return cited_in(self.method)

    @property
    def paragraphs(self) -> dict[str, list[str]]:
        return {"Method": self.method, "Results": self.results, "Limitations": self.limitations}

    def tables(self) -> list[Table]:
        return [block for blocks in self.sections().values() for block in blocks if isinstance(block, Table)]


def document_of(run: Run | MapRun) -> Document:
    if isinstance(run, MapRun):
        return Document(
            listed(run.found.constructs),
            run.file_name,
            run.found.headline,
            " ".join(map_report.answer(run)),
            run.warnings,
            partial(map_report.sections, run),
            settings_table(run),
            many.method(run),
            many.results(run),
            limitations(list(run.runs.values())),
            str,
            appendix(many.scales_of(run)),
        )
    return Document(
        listed(run.analysis.names),
        run.file_name,
        run.analysis.headline,
        joined(run.analysis.reason, run.directness, run.disagreement),
        run.warnings,
        partial(sections.reported, run),
        settings_table(run),
        method(run),
        results(run),
        limitations([run]),
        partial(robustness.summary, run.analysis),
        appendix(scales_of(run)),
    )
