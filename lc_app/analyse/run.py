"""The Run button, its progress, and whether the last result still matches the choices."""

from functools import partial
from typing import Any

import streamlit as st

from lc_app.analyse.desk import desk
from lc_app.analyse.work import TAB_JOBS, Work
from lc_app.charts.result import bootstrap_chart
from lc_app.runs.recipe import Recipe
from lc_app.server import visit
from lc_app.server.jobs import Job, is_crowded
from lc_app.widgets import say
from lc_app.widgets.common import chart
from lc_app.widgets.progress import PATIENCE_SECONDS, follow
from lc_core import InputError
from lc_core.algorithm import check_settings
from lc_core.dda import replicates_for


def ask_for_run() -> None:
    """From a callback: as if Run were pressed too."""
    st.session_state["is_run_wanted"] = True


def section(work: Work, recipe: Recipe, label: str, is_ready: bool, is_asking: bool) -> tuple[Any, bool] | None:
    """The latest Run or MapRun, and whether it matches the choices."""
    if is_ready and is_asking:
        st.info("Answer the question under **1. Data** first.")
        is_ready = False
    tab, key, part = visit.current(), f"{work.job} {recipe.noun}", work.parts[type(recipe)]
    try:
        check_settings(recipe.settings)
        are_valid = True
    except InputError as error:
        say.error(error)
        are_valid = False

    # Another α needs a new run at least where DDA needs more replicates for it.
    subject = work.identity, recipe.to_compute(), are_valid and replicates_for(recipe.settings.alpha)
    job = tab.jobs.get(key)
    is_under_way = job is not None and job.is_running and job.subject == subject and not job.cancel.is_set()
    pressed = st.button(
        "Run", type="primary", width=200, disabled=not (is_ready and are_valid), on_click=lambda: desk().dismiss_error()
    )
    if (st.session_state.pop("is_run_wanted", False) or pressed) and not is_under_way and is_ready and are_valid:
        tab.forget_all(TAB_JOBS)
        job = tab.start(key, partial(recipe.run, work.survey, work.name), subject)
        job.finished.wait(PATIENCE_SECONDS)
    if job is not None:
        if job.is_running:
            follow("analysis", job, label, partial(_preview, job, recipe))
        elif job.result is not None:
            part.subject, part.run, st.session_state["is_result_new"] = job.subject, job.result, True
            tab.forget(key)
            tab.forget_all(TAB_JOBS)
        elif job.subject == subject and job.error:
            say.error(job.error)
        elif job.subject == subject:
            st.info("The run was cancelled.")
    if part.subject == subject and part.run.recipe != recipe:
        part.run = part.run.under(recipe)
    return (part.run, part.subject == subject) if part.run else None


def _preview(job: Job[Any], recipe: Recipe) -> None:
    if (lc := job.preview) and not is_crowded():
        names = recipe.settings.names
        st.markdown(
            "**Latent Causation, as published.** Wait for the verdict: floors and common causes can mislead this."
        )
        chart("preview", (lc, names), partial(bootstrap_chart, lc, names), "The bootstrap differences")
