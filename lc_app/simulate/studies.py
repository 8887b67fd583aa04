"""Start a study, watch its chart fill in, and take the results away."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from lc_app.report.spreadsheets import to_csv
from lc_app.runs.duration import expected_seconds
from lc_app.server import visit
from lc_app.text.plain import duration
from lc_app.widgets import say
from lc_app.widgets.common import chart, download
from lc_app.widgets.progress import follow
from lc_core import Study
from lc_core.simulation import Tally, fill_tally, share_text, wrong_claims

LONGEST_SECONDS = 2 * 3600
Drawing = Callable[[pd.DataFrame], go.Figure]


def start_controls(key: str, study: Study, drawing: Drawing) -> None:
    tab, seconds = visit.current(), expected_seconds(study)
    job, earlier = tab.jobs.get(key), tab.store.get(key)
    is_same = earlier is not None and earlier[0].study == study and len(earlier[0].done) < study.size
    is_under_way = is_same and job is not None and job.is_running
    with st.container(horizontal=True, vertical_alignment="center"):
        label = "Continue" if is_same and not is_under_way else "Start"
        pressed = st.button(
            label, key=f"{key}-start", type="primary", disabled=seconds > LONGEST_SECONDS or is_under_way
        )
        download(
            "Study file",
            "study.json",
            study.to_json,
            key=f"{key}-file",
            help="To run with: latent-causation study study.json",
        )
        say.caption(f"{study.size:,} data sets, {duration(seconds)}.", width="content")
    if seconds > LONGEST_SECONDS:
        st.error(
            "The page runs studies of up to two hours. Make this one smaller, or run its file from the command line."
        )
    elif pressed and not is_under_way:
        tally = earlier[0] if earlier and is_same else Tally(study)
        tab.store[key] = tally, drawing
        tab.start(key, partial(fill_tally, tally), study)
        st.rerun()


def results(key: str, study: Study | None) -> pd.DataFrame | None:
    """Show what is done, and return it once the study has stopped."""
    if key not in visit.current().store:
        return None
    (tally, build), job = visit.current().store[key], visit.current().jobs[key]
    if tally.study != study:
        st.warning("**Out of date.** These results are for earlier settings.")

    def current_table() -> pd.DataFrame:
        return visit.current().remember(f"{key} table", (tally, len(tally.done)), tally.table)

    def so_far() -> None:
        if done := len(tally.done):
            table = current_table()
            chart(key, (tally, done, build), lambda: build(table), "Share of each outcome")
            say.caption(
                f"{done:,} of {tally.study.size:,} data sets. Bars, and ranges on hover, are 95% Monte Carlo intervals."
            )
            if len(errors := wrong_claims(table.query("method == 'ruling'"))):
                worst = share_text(errors.iloc[errors["share"].argmax()], "data sets")
                say.text(
                    "A one-sided claim names a direction, or only rules out its reverse. The verdict made a wrong one "
                    f"in {worst}{', at worst' * (len(errors) > 1)}."
                )

    if job.is_running:
        follow(key, job, "Simulating", so_far, seconds=1.5)
        return None
    if job.error:
        say.error(job.error)
    so_far()
    table = current_table()
    download("Results (CSV)", "study-results.csv", lambda: to_csv(table), key=f"{key}-csv")
    return table
