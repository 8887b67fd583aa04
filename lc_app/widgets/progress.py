"""Show a background job: its progress, the time left, and Cancel."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from lc_app.server import visit
from lc_app.server.jobs import Job, running_jobs
from lc_app.text.plain import duration
from lc_app.widgets import say
lazy from lc_core.base import Runner

# Most jobs end within this, and then need no progress bar at all.
PATIENCE_SECONDS = 0.5
_SLOWEST_POLL_SECONDS = 4


def follow(key: str, job: Job[Any], label: str, so_far: Callable[[], None] | None = None, seconds: float = 0.3) -> None:
    """Draw the progress, and `so_far` under it, every so many seconds until the job ends; then redraw the page."""

    # When a whole class is waiting, asking often would take the time that their work needs.
    @st.fragment(run_every=min(seconds * max(running_jobs(), 1), _SLOWEST_POLL_SECONDS))
    def poll() -> None:
        if not job.is_running:
            st.rerun()
        text = "Stopping…" if job.cancel.is_set() else label
        if job.seconds_left is not None:
            text += f" · {duration(job.seconds_left)} left"
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.progress(min(job.progress, 1.0), text)
            st.button("Cancel", key=f"{key}-cancel", on_click=job.cancel.set)
        if so_far:
            so_far()

    poll()


def in_background[Result](key: str, subject: Any, work: Callable[[Runner], Result], label: str) -> Result | None:
    """The result of the work for this subject, or None while it is under way, cancelled or refused."""
    tab = visit.current()
    job = tab.jobs.get(key)
    if job is None or job.subject != subject:
        job = tab.start(key, work, subject)
        job.finished.wait(PATIENCE_SECONDS)
    if job.is_running:
        follow(key, job, label)
        return None
    if job.error:
        say.error(job.error)
    elif job.result is None:
        st.button("Cancelled. Start again", key=f"{key}-again", on_click=tab.forget, args=(key,))
    return job.result
