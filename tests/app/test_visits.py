"""How long, and how much, the server keeps for tabs that are away."""

import time
from types import SimpleNamespace

import pytest

from lc_app.server import visit


@pytest.fixture
def tabs(monkeypatch):
    monkeypatch.setattr(visit, "_visits", [])
    monkeypatch.setattr(
        "streamlit.runtime.get_instance", lambda: SimpleNamespace(is_active_session=lambda name: name == "open")
    )
    return visit._visits


def away_for(minutes, megabytes=1, **more):
    store = {"analyse": SimpleNamespace(nbytes=megabytes * 2**20)}
    return visit.Visit("browser", store=store, last_seen=time.monotonic() - 60 * minutes, **more)


@pytest.mark.parametrize(("is_hosted", "kept"), [(False, 3), (True, 2)])
def test_a_hosted_server_keeps_work_for_half_an_hour_and_a_local_one_for_good(tabs, monkeypatch, is_hosted, kept):
    monkeypatch.setattr(visit, "is_hosted", lambda: is_hosted)
    tabs += (everyone := [away_for(900, sessions={"open": None}), away_for(29), away_for(31)])
    job = everyone[2].start("study", lambda runner: runner.cancel.wait(10), None)
    visit.tidy()
    assert tabs == everyone[:kept] and bool(everyone[2].store) != is_hosted and job.cancel.is_set() == is_hosted
    job.cancel.set()


def test_the_oldest_work_gives_way_beyond_the_memory_bound(tabs, monkeypatch):
    monkeypatch.setattr(visit, "is_hosted", lambda: False)
    tabs += (
        everyone := [away_for(0, 5000, sessions={"open": None}), away_for(1, 1500), away_for(2, 500), away_for(3, 100)]
    )
    visit.tidy()
    assert tabs == everyone[:3]
