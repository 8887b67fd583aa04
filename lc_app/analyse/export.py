"""Take a result away: paragraphs, reports, numbers, and the means to repeat it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from lc_app import handover
from lc_app.recipe import Run
from lc_app.report import paragraphs
from lc_app.report.script import python_script
from lc_app.report.sections import result_tables
from lc_app.report.spreadsheets import differences_table, scores_table, stacked, to_csv, to_xlsx
from lc_app.report.tables import Table
from lc_app.widgets.common import download
from lc_core import model_like


def section(run: Run) -> None:
    write_up, numbers, repeat = (column.container(border=True, height="stretch") for column in st.columns(3))
    with write_up:
        st.markdown("**Write it up**")
        download("Report (HTML)", "latent-causation-report.html", partial(_html, run), type="primary")
        download("Paragraphs and tables (Word)", "latent-causation.docx", partial(_word, run))
        st.caption("Neither holds any respondent's answers.")
    with numbers:
        st.markdown("**Numbers**")
        _spreadsheets("Tables", lambda: result_tables(run))
        _spreadsheets("Differences", lambda: [differences_table(run.analysis)])
        _spreadsheets("Scores", lambda: [scores_table(run.analysis)])
    with repeat:
        st.markdown("**Repeat it, or plan the next**")
        download("Save the analysis (JSON)", "analysis.json", run.saved.to_json)
        download("Python script", "analysis.py", partial(python_script, run.saved))
        if st.button("Plan a study from these data"):
            handover.send("simulate", (model_like(run.analysis), run.analysis.n))
    for heading, texts in (("Method", paragraphs.method(run)), ("Results", paragraphs.results(run))):
        st.markdown(f"**{heading}**")
        st.code("\n\n".join(texts), language=None, wrap_lines=True)


def _spreadsheets(what: str, make: Callable[[], list[Table]]) -> None:
    def as_csv() -> bytes:
        tables = make()
        return to_csv(stacked(tables) if len(tables) > 1 else tables[0].numbers)

    with st.container(horizontal=True, gap="xsmall"):
        download(f"{what} (CSV)", f"{what.lower()}.csv", as_csv, width=150)
        download("xlsx", f"{what.lower()}.xlsx", lambda: to_xlsx(make()), key=f"xlsx-{what}", help=f"{what} for Excel")


def _html(run: Run) -> str:
    from lc_app.report.page import html_report

    return html_report(run)


def _word(run: Run) -> bytes:
    from lc_app.report.word import word_report

    return word_report(run)
