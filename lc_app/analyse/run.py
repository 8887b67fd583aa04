"""The Run button, its progress, and whether the last result still matches the choices."""

from functools import partial
from typing import Any

import streamlit as st

from lc_app import visit
from lc_app.analyse.work import Work
from lc_app.recipe import Run
from lc_app.widgets.common import refusal
from lc_app.widgets.progress import PATIENCE_SECONDS, follow
from lc_core import InputError
from lc_core.algorithm import check_settings
from lc_core.base import DEFAULT_NAMES, Settings


def section(work: Work, is_ready: bool) -> tuple[Run, bool] | None:
    """The latest result, and whether it matches the choices."""
    tab, recipe = visit.current(), work.recipe
    subject = work.identity, recipe.at(Settings.alpha, DEFAULT_NAMES)  # α and the names need no new run
    try:
        check_settings(recipe.settings)
        are_valid = True
    except InputError as error:
        refusal(error)
        are_valid = False

    job = tab.jobs.get(work.job)
    is_under_way = job is not None and job.is_running and job.subject == subject and not job.cancel.is_set()
    pressed = st.button("Run", type="primary", width=200, disabled=not (is_ready and are_valid))
    if pressed and not is_under_way and is_ready and are_valid:
        job = tab.start(work.job, partial(recipe.run, work.survey, work.name), subject)
        job.finished.wait(PATIENCE_SECONDS)
    if job is not None:
        if job.is_running:
            follow("analysis", job, "Resampling and fitting")
        elif job.result is not None:
            work.result, st.session_state["is_result_new"] = (job.subject, job.result), True
            tab.forget(work.job)
        elif job.subject == subject and job.error:
            refusal(job.error)
        elif job.subject == subject:
            st.info("The run was cancelled.")
    return _latest(work, subject if are_valid else None)


def _latest(work: Work, subject: Any) -> tuple[Run, bool] | None:
    if work.result is None:
        return None
    (was_for, run), recipe = work.result, work.recipe
    if was_for != subject:
        return run, False
    if run.saved.recipe != recipe:
        run = run.at(recipe.settings.alpha, recipe.settings.names)
        work.result = subject, run
    return run, True
