"""Take a result away: paragraphs, reports, numbers, and the means to repeat it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from lc_app.analyse.desk import desk
from lc_app.report.document import document_of
from lc_app.report.lavaan import lavaan_files
from lc_app.report.script import python_script
from lc_app.report.spreadsheets import differences_table, scores_table, stacked, to_csv, to_xlsx
from lc_app.report.table import Table
from lc_app.runs.map import MapRun
from lc_app.runs.pair import Run
from lc_app.runs.saved import SavedAnalysis
from lc_app.server import handover, visit
from lc_app.widgets import common, say
from lc_core import model_like
lazy from lc_app.report.page import html_report
lazy from lc_app.report.word import word_report


def section(run: Run | MapRun) -> None:
    kind = run.recipe.noun
    document = visit.current().remember(f"document of the {kind}", run, partial(document_of, run))
    download = partial(_download, kind)
    write_up, numbers, repeat = (column.container(border=True, height="stretch") for column in st.columns(3))
    with write_up:
        st.markdown("**Write it up**")
        download("Report (HTML)", "latent-causation-report.html", lambda: html_report(run), type="primary")
        download("Manuscript (Word)", "latent-causation.docx", lambda: word_report(run))
        st.caption("Neither holds any respondent's answers.")
    with numbers:
        st.markdown("**Numbers**")
        _spreadsheets(kind, "Tables", document.tables)
        if isinstance(run, Run):
            _spreadsheets(kind, "Differences", lambda: [differences_table(run.analysis)])
            _spreadsheets(kind, "Scores", lambda: [scores_table(run.analysis)])
    with repeat:
        st.markdown("**Repeat it, or plan the next**" if isinstance(run, Run) else "**Repeat it**")
        download(f"Save the {kind} (JSON)", f"{kind}.json", SavedAnalysis.of(run).to_json)
        download("Python script", f"{kind}.py", partial(python_script, run))
        if isinstance(run, Run):
            download(
                "lavaan syntax and data", "lavaan.zip", partial(lavaan_files, run), help="The measurement model, for R"
            )
        if (
            isinstance(run, Run)
            and run.analysis.description
            and not run.has_single_column
            and st.button("Plan a study from these data")
        ):
            visit.current().pilots.update(desk().works[0].digests)
            handover.send("simulate", (model_like(run.analysis), run.analysis.n, run.analysis.names))
    for heading, texts in document.paragraphs.items():
        say.text(t"**{heading}**")
        st.code("\n\n".join(texts), language=None, wrap_lines=True)


def _download(kind: str, label: str, file_name: str, content: Callable[[], str | bytes], **settings: Any) -> None:
    """A map and one of its pairs can both be open."""
    common.download(label, file_name, content, key=f"{kind}-{file_name}", **settings)


def _spreadsheets(kind: str, what: str, make: Callable[[], list[Table]]) -> None:
    def as_csv() -> bytes:
        tables = make()
        return to_csv(stacked(tables) if len(tables) > 1 else tables[0].numbers)

    with st.container(horizontal=True, gap="xsmall"):
        _download(kind, f"{what} (CSV)", f"{what.lower()}.csv", as_csv, width=150)
        _download(kind, "xlsx", f"{what.lower()}.xlsx", lambda: to_xlsx(make()), help=f"{what} for Excel")
