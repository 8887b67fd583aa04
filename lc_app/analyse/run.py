"""The Run button, its progress, and whether the last result still matches the choices."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from lc_app.analyse.work import TAB_JOBS, Work
from lc_app.charts.result import bootstrap_chart
from lc_app.runs.map_run import MapRun
from lc_app.runs.recipe import Recipe
from lc_app.server import visit
from lc_app.server.jobs import Job
from lc_app.widgets.common import chart, refusal
from lc_app.widgets.progress import PATIENCE_SECONDS, follow
from lc_core import InputError
from lc_core.algorithm import check_settings
from lc_core.base import DEFAULT_NAMES, Settings
from lc_core.dda import replicates_for


def ask_for_run() -> None:
    """From a callback: as if Run were pressed too."""
    st.session_state["is_run_wanted"] = True


def section(work: Work, recipe: Recipe, is_ready: bool, is_asking: bool) -> tuple[Any, bool] | None:
    """The latest Run or MapRun, and whether it matches the choices."""
    if is_ready and is_asking:
        st.info("Answer the question under **1. Data** first.")
        is_ready = False
    tab, key = visit.current(), f"{work.job} {recipe.is_map}"
    try:
        check_settings(recipe.settings)
        are_valid = True
    except InputError as error:
        refusal(error)
        are_valid = False

    # For one pair, the names and the map's constructs need no new run. Nor does α, unless DDA needs more replicates.
    of_pair = replace(recipe.at(Settings.alpha, DEFAULT_NAMES), constructs={}, times={})
    subject = work.identity, recipe if recipe.is_map else of_pair, are_valid and replicates_for(recipe.settings.alpha)
    job = tab.jobs.get(key)
    is_under_way = job is not None and job.is_running and job.subject == subject and not job.cancel.is_set()
    pressed = st.button("Run", type="primary", width=200, disabled=not (is_ready and are_valid))
    if (st.session_state.pop("is_run_wanted", False) or pressed) and not is_under_way and is_ready and are_valid:
        tab.forget_all(TAB_JOBS)
        job = tab.start(
            key, partial(MapRun.of if recipe.is_map else Recipe.run, recipe, work.survey, work.name), subject
        )
        job.finished.wait(PATIENCE_SECONDS)
    if job is not None:
        if job.is_running:
            follow(
                "analysis",
                job,
                "Analysing every pair" if recipe.is_map else "Resampling and fitting",
                partial(_preview, job, recipe),
            )
        elif job.result is not None:
            work.results[recipe.is_map], st.session_state["is_result_new"] = (job.subject, job.result), True
            tab.forget(key)
            tab.forget_all(TAB_JOBS)
        elif job.subject == subject and job.error:
            refusal(job.error)
        elif job.subject == subject:
            st.info("The run was cancelled.")
    return _latest(work, recipe, subject if are_valid else None)


def _preview(job: Job[Any], recipe: Recipe) -> None:
    if lc := job.preview:
        names = recipe.settings.names
        st.markdown(
            "**Latent Causation, as published.** Wait for the verdict: floors and common causes can mislead this."
        )
        chart("preview", (lc, names), partial(bootstrap_chart, lc, names), "The bootstrap differences")


def _latest(work: Work, recipe: Recipe, subject: Any) -> tuple[Any, bool] | None:
    if recipe.is_map not in work.results:
        return None
    was_for, run = work.results[recipe.is_map]
    if was_for == subject and run.saved.recipe != recipe:
        run = replace(run.at(recipe.settings.alpha, recipe.settings.names), saved=replace(run.saved, recipe=recipe))
        work.results[recipe.is_map] = subject, run
    return run, was_for == subject
