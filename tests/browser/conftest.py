import os
import tempfile
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks import driver

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def browser():
    if driver.find_browser() is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("No Chromium or Chrome on the PATH. Install one, or set LC_BROWSER to its full path.")
    with driver.browser() as each:
        yield each


@pytest.fixture(scope="session")
def server(browser):
    # With one thread for its jobs, a long one leaves a core to the tests beside it.
    environment = {"PYTHONWARNINGS": "error::DeprecationWarning", "PYTHON_CPU_COUNT": "1"}
    with tempfile.TemporaryFile() as log, driver.serve(log=log, **environment) as each:
        yield each
        log.seek(0)
        assert "Traceback" not in (text := log.read().decode()), text


@pytest.fixture(scope="session")
def profiles(browser, server):
    """Each has a tab that stays open, so that its process keeps the dashboard's scripts compiled for the next test."""
    look = {"viewport": {"width": 1366, "height": 800}, "reduced_motion": "reduce"}
    contexts = [browser.new_context(base_url=server.url, **look) for _ in range(2)]
    for context in contexts:
        context.set_default_timeout(60_000)
        context.new_page().goto("/_stcore/health")
    return contexts


def new_visitor(context):
    """Without cookies. The browser can reach no other host, and a request to one fails the test."""
    asked = []

    def note(request):
        asked.append(request.url)

    context.clear_cookies()
    context.on("request", note)
    yield context.new_page()
    for tab in context.pages[1:]:
        tab.close()
    context.remove_listener("request", note)
    assert [url for url in asked if urlsplit(url).hostname not in ("127.0.0.1", None)] == []


@pytest.fixture
def page(profiles):
    yield from new_visitor(profiles[0])


@pytest.fixture
def other_page(profiles):
    yield from new_visitor(profiles[1])
