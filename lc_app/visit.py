"""One browser tab's jobs and remembered results, and their end when the tab closes."""

import asyncio
import ctypes
import gc
import platform
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SafeSessionState

from lc_app.jobs import Job

Value = TypeVar("Value")

# A dropped connection usually comes back at once, so data get longer than work does.
STOP_WORK_AFTER_SECONDS = 5
FORGET_AFTER_SECONDS = 60

_visits: "WeakValueDictionary[str, Visit]" = WeakValueDictionary()


@dataclass(eq=False)
class Visit:
    jobs: dict[str, Job[Any]] = field(default_factory=dict)
    kept: dict[str, Any] = field(default_factory=dict)
    state: SafeSessionState | None = None  # the tab's st.session_state, for use from outside its script
    last_seen: float = field(default_factory=time.monotonic)

    def start(self, key: str, work: Callable[[Any], Value], subject: Any) -> Job[Value]:
        """Start a job in place of the earlier one with this key."""
        self.forget(key)
        self.jobs[key] = Job(work, subject)
        return self.jobs[key]

    def forget(self, key: str) -> None:
        if job := self.jobs.pop(key, None):
            job.cancel.set()

    def remember(self, key: str, subject: Any, compute: Callable[[], Value]) -> Value:
        """Compute again only when the subject has changed."""
        if key not in self.kept or self.kept[key][0] != subject:
            self.kept[key] = subject, compute()
        return self.kept[key][1]

    def drop_data(self) -> None:
        self.jobs.clear()
        self.kept.clear()
        if self.state is not None:
            # Streamlit holds on to the last closed session, and has no public call that empties one.
            with suppress(AttributeError):
                self.state._state.clear()
                self.state._state._new_widget_state.widget_metadata.clear()

    def stop_work(self) -> None:
        for job in list(self.jobs.values()):
            job.cancel.set()


def current() -> Visit:
    if "visit" not in st.session_state:
        context = get_script_run_ctx()
        st.session_state["visit"] = tab = Visit(state=context.session_state if context else None)
        if context:
            _visits[context.session_id] = tab
    return st.session_state["visit"]


def stop_all_work() -> None:
    for each in list(_visits.values()):
        each.stop_work()


async def tidy_closed_tabs() -> None:
    """Streamlit lets go of a closed tab only when another one comes or goes, and never of its threads."""
    while True:
        await asyncio.sleep(1)
        if any([_tidy(session_id) for session_id in list(_visits)]):  # noqa: C419
            await asyncio.sleep(1)
            _give_memory_back()


def _give_memory_back() -> None:
    import pyarrow

    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":  # other allocators do this unasked
        ctypes.CDLL(None).malloc_trim(0)


def _tidy(session_id: str) -> bool:
    """True if the tab's data were dropped."""
    tab = _visits.get(session_id)
    if tab is None:
        return False
    if runtime.get_instance().is_active_session(session_id):
        tab.last_seen = time.monotonic()
    away = time.monotonic() - tab.last_seen
    if away > STOP_WORK_AFTER_SECONDS:
        tab.stop_work()
    if away <= FORGET_AFTER_SECONDS:
        return False
    del _visits[session_id]
    tab.drop_data()
    runtime.get_instance().close_session(session_id)
    return True
