"""“Close these data”: in this tab, and wherever else its browser could still reach them."""

from lc_app.analyse.desk import Desk
from lc_app.analyse.work import TAB_JOBS
from lc_app.examples import EXAMPLES
from lc_app.server import visit
from lc_app.server.visit import Visit

_CLOSED_ELSEWHERE = "Data that were open here have been closed in another tab."


def close_data() -> None:
    """A tab that is away loses all its files, which the next new tab would open. An open one loses only these."""
    own = visit.current()
    others = [tab for tab in visit.tabs_of(own.browser) if tab is not own]
    closed = _files_of(own)
    _close(own, closed, "")
    for tab in others:
        if files := _files_of(tab) if tab.is_away else _files_of(tab) & closed:
            _close(tab, files, _CLOSED_ELSEWHERE)


def _files_of(tab: Visit) -> set[bytes]:
    return tab.pilots | tab.store.get("analyse", Desk()).digests


def _close(tab: Visit, files: set[bytes], notice: str) -> None:
    left = []
    for work in tab.store.pop("analyse", Desk()).works:
        is_from_the_pilot = tab.pilots & files and work.example and work.example not in EXAMPLES
        if work.digests & files or is_from_the_pilot:
            tab.forget_all((work.job, TAB_JOBS))
        else:
            left.append(work)
    if left:
        tab.store["analyse"] = Desk(left)
    tab.forget_derived(files, notice)
