"""The Run button, its progress, and whether the last result still matches the choices."""

from typing import Any

import streamlit as st

from lc_app import visit
from lc_app.analyse import state
from lc_app.analyse.state import Dataset
from lc_app.recipe import Recipe, Run
from lc_app.widgets.common import refusal
from lc_app.widgets.progress import PATIENCE_SECONDS, follow
from lc_core import InputError
from lc_core.algorithm import check_settings
from lc_core.base import DEFAULT_NAMES, Settings


def section(data: Dataset, is_ready: bool) -> tuple[Run, bool] | None:
    """The latest result, and whether it matches the choices."""
    tab, recipe = visit.current(), state.recipe(data)
    subject = data.identity, recipe.at(Settings.alpha, DEFAULT_NAMES)  # α and the names need no new run
    try:
        check_settings(recipe.settings)
        are_valid = True
    except InputError as error:
        refusal(error)
        are_valid = False

    job = tab.jobs.get("analysis")
    is_under_way = job is not None and job.is_running and job.subject == subject and not job.cancel.is_set()
    pressed = st.button("Run", type="primary", width=200, disabled=not (is_ready and are_valid))
    if pressed and not is_under_way and is_ready and are_valid:
        job = tab.start("analysis", lambda runner: recipe.run(data.survey, data.name, runner), subject)
        job.finished.wait(PATIENCE_SECONDS)
    if job is not None:
        if job.is_running:
            follow("analysis", job, "Resampling and fitting")
        elif job.result is not None:
            st.session_state.update(result=(job.subject, job.result), is_result_new=True)
            tab.forget("analysis")
        elif job.subject == subject and job.error:
            refusal(job.error)
        elif job.subject == subject:
            st.info("The run was cancelled.")
    return _latest(subject if are_valid else None, recipe)


def _latest(subject: Any, recipe: Recipe) -> tuple[Run, bool] | None:
    if "result" not in st.session_state:
        return None
    was_for, run = st.session_state["result"]
    if was_for != subject:
        return run, False
    if run.saved.recipe != recipe:
        run = run.at(recipe.settings.alpha, recipe.settings.names)
        st.session_state["result"] = subject, run
    return run, True
