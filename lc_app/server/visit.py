"""One browser tab's work, which outlives its connection: through a reload, a closed lid or a closed tab.

Streamlit's session ends with the connection, so the work is held here. A page that reconnects is known by a token in a
hidden field; a fresh page gets the work that its browser left last. Either way the browser's cookie must match.
"""

import asyncio
import ctypes
import gc
import platform
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, MutableMapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SafeSessionState
lazy import pyarrow

from lc_app import LOOPBACK
from lc_app.server.jobs import Job
from lc_app.server.privacy import empty_session, forget_old_widgets, redraw

HOSTED_SECONDS = 30 * 60  # for which a server that others can reach keeps a tab that is away
MOST_BYTES_AWAY, MOST_TABS_AWAY = 2 * 2**30, 200
SESSION_SECONDS = 60  # after which a lost connection's session is emptied
_RELOAD_SECONDS = 30
# Session keys that hold the Simulate and Learn pages' settings.
_LASTING = ("model.", "many.", "paper.", "learn.", "last.")
# Start the keys of all settings, jobs and results that follow from Simulate's model.
_OF_THE_MODEL = ("model.", "one", "many", "plan")
_GONE = (
    "**Your earlier data and results are gone.** The dashboard was restarted{} or the memory was needed for newer "
    "work. Nothing is kept on disk, so open your file again."
)

_visits: list[Visit] = []
_browsers_with_losses: deque[str | None] = deque(maxlen=1000)
_lock = threading.Lock()


@dataclass(eq=False)
class Visit:
    browser: str | None = None
    token: str = ""
    jobs: dict[str, Job[Any]] = field(default_factory=dict)
    store: dict[str, Any] = field(default_factory=dict)  # the pages' work; large things have `nbytes`
    kept: dict[str, Any] = field(default_factory=dict)  # what can be computed again
    settings: dict[str, Any] = field(default_factory=dict)
    downloads: dict[str, tuple[str, str | bytes]] = field(default_factory=dict)  # by name: the link and the content
    pilots: set[bytes] = field(default_factory=set)  # digests of the files from which Simulate has had a model
    sessions: dict[str, SafeSessionState] = field(default_factory=dict)  # the newest last
    last_seen: float = field(default_factory=time.monotonic)
    # After data were closed, until the page and `tidy` have caught up.
    stale_keys: tuple[str, ...] = ()
    notice: str = ""
    is_untidy: bool = False

    @property
    def is_away(self) -> bool:
        return not any(map(runtime.get_instance().is_active_session, list(self.sessions)))

    @property
    def nbytes(self) -> int:
        return sum(getattr(each, "nbytes", 0) for each in list(self.store.values()))

    def start[Value](self, key: str, work: Callable[[Any], Value], subject: Any) -> Job[Value]:
        """Start a job in place of the earlier one with this key."""
        self.forget(key)
        self.jobs[key] = Job(work, subject)
        return self.jobs[key]

    def forget(self, key: str) -> None:
        if job := self.jobs.pop(key, None):
            job.cancel.set()

    def forget_all(self, prefix: str | tuple[str, ...] = "") -> None:
        for key in list(self.jobs):
            if key.startswith(prefix):
                self.forget(key)

    def forget_derived(self, files: set[bytes], notice: str) -> None:
        """These files have been closed: let go of whatever may have come from them."""
        if self.pilots & files:
            self.pilots, self.stale_keys = set(), _OF_THE_MODEL
            self.forget_all(_OF_THE_MODEL)
            for held in (self.store, self.settings):
                _drop(held, _OF_THE_MODEL)
        self.kept, self.downloads, self.notice, self.is_untidy = {}, {}, notice, True

    def remember[Value](self, key: str, subject: Any, compute: Callable[[], Value]) -> Value:
        """Compute again only when the subject has changed."""
        kept = self.kept  # another tab may replace it meanwhile
        if key not in kept or kept[key][0] != subject:
            kept[key] = subject, compute()
        return kept[key][1]


def _drop(held: MutableMapping[Any, Any], prefixes: tuple[str, ...]) -> None:
    for key in list(held):
        if key.startswith(prefixes):
            del held[key]


def current() -> Visit:
    return st.session_state.setdefault("visit", Visit())


def tabs_of(browser: str | None) -> list[Visit]:
    return [each for each in _visits if browser and each.browser == browser]


def cookie_name() -> str:
    """Cookies know no ports, and two dashboards on one computer must not overwrite each other's."""
    return f"latent_causation_{st.get_option('server.port')}"


def is_hosted() -> bool:
    return st.get_option("server.address") not in LOOPBACK


@contextmanager
def attended() -> Iterator[None]:
    """Around a page: give a new session its tab's work, or say that it is gone."""
    fresh = st.session_state.setdefault("fresh token", secrets.token_urlsafe())
    token = st.text_input("Tab", fresh, key="tab-token") or fresh
    # A page that reconnects asks to be redrawn only if it has a timer. Without one it would go on showing what is gone.
    st.fragment(lambda: None, run_every=timedelta(days=1))()
    if "visit" not in st.session_state and _arrive(token, is_reconnecting=token != fresh):
        st.info(_GONE.format(", this page was away for over half an hour," if is_hosted() else ""))
    tab = current()
    _drop(st.session_state, tab.stale_keys)
    if tab.notice:
        st.info(tab.notice)
    tab.stale_keys, tab.notice = (), ""
    try:
        yield
        forget_old_widgets()
    finally:
        tab.settings |= {
            key: value for key, value in st.session_state.to_dict().items() if str(key).startswith(_LASTING)
        }


def _arrive(token: str, *, is_reconnecting: bool) -> bool:
    """True if this page or its browser had work that is no longer here."""
    browser, context = st.context.cookies.get(cookie_name()), get_script_run_ctx()
    with _lock:
        own = tabs_of(browser)
        if is_reconnecting:
            found = [each for each in own if each.token == token]
        else:
            recently = time.monotonic() - _RELOAD_SECONDS
            found = [each for each in own if each.is_away and (each.store or each.last_seen > recently)]
        tab = max(found, key=lambda each: each.last_seen, default=Visit(browser))
        tab.token, tab.last_seen = token, time.monotonic()
        if context and runtime.exists():
            tab.sessions[context.session_id] = context.session_state
            _visits.extend([] if found else [tab])
        has_lost = not found and (is_reconnecting or browser in _browsers_with_losses)
        if has_lost and browser in _browsers_with_losses:
            _browsers_with_losses.remove(browser)
    st.session_state.update(tab.settings, visit=tab)
    return has_lost


def stop_all_work() -> None:
    for tab in list(_visits):
        tab.forget_all()


async def keep_tidy() -> None:
    while True:
        await asyncio.sleep(1)
        if tidy():
            await asyncio.sleep(1)
            give_memory_back()


def tidy() -> bool:
    """Empty the sessions that are over, and drop tabs that are away too long or too many. True if memory was let go."""
    now, has_dropped, held = time.monotonic(), False, 0
    with _lock:
        for tab in _visits:
            tab.last_seen = tab.last_seen if tab.is_away else now
        away = sorted((tab for tab in _visits if tab.last_seen < now), key=lambda tab: -tab.last_seen)
        expired = []
        for rank, tab in enumerate(away):
            held += tab.nbytes
            is_too_much = rank >= MOST_TABS_AWAY or (rank and held > MOST_BYTES_AWAY and tab.nbytes)
            expired += [tab] if is_too_much or (is_hosted() and now - tab.last_seen > HOSTED_SECONDS) else []
        for tab in list(_visits):
            is_untidy, tab.is_untidy = tab.is_untidy, False
            has_dropped |= is_untidy
            is_over = is_untidy or tab in expired or now - tab.last_seen > SESSION_SECONDS
            for session_id in list(tab.sessions)[: None if is_over else -1]:
                if not runtime.get_instance().is_active_session(session_id):
                    empty_session(tab.sessions.pop(session_id))
                    runtime.get_instance().close_session(session_id)
                    has_dropped = True
                elif is_untidy and tab.notice:
                    redraw(session_id)
        for tab in expired:
            _visits.remove(tab)
            _browsers_with_losses.extend([tab.browser] if tab.store and tab.browser else [])
            tab.forget_all()
            tab.store.clear()
            tab.kept.clear()
            tab.downloads.clear()
    return has_dropped or bool(expired)


def give_memory_back() -> None:
    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":  # other allocators do this unasked
        ctypes.CDLL(None).malloc_trim(0)
