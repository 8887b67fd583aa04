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


def new_visitor(browser, server):
    """A new visitor. The browser can reach no other host, and a request to one fails the test."""
    context = browser.new_context(viewport={"width": 1366, "height": 800}, base_url=server.url, reduced_motion="reduce")
    context.set_default_timeout(60_000)
    asked = []
    context.on("request", lambda request: asked.append(request.url))
    yield context.new_page()
    context.close()
    assert [url for url in asked if urlsplit(url).hostname not in ("127.0.0.1", None)] == []


page = pytest.fixture(new_visitor, name="page")
other_page = pytest.fixture(new_visitor, name="other_page")
