"""Start the dashboard and use it through a real browser, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path
from typing import IO

from playwright.sync_api import Browser, Locator, Page, sync_playwright
from playwright.sync_api import TimeoutError as BrowserTimeout

ROOT = Path(__file__).resolve().parents[1]
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-gpu"]
_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
_SHARED = "--process-per-site"  # among the tabs of one visitor


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen[bytes]


def find_browser() -> str | None:
    """LC_BROWSER, or a Chromium or Chrome on the PATH. The headless shell is the lightest."""
    names = [
        os.environ.get("LC_BROWSER", ""),
        "chromium-headless-shell",
        "chromium",
        "chromium-browser",
        "google-chrome",
        "chrome",
    ]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser(), args=[*_QUIET, _LOOPBACK_ONLY, _SHARED])


@contextmanager
def serve(*flags: str, log: IO[bytes] | None = None, root: Path = ROOT, **environment: str) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "lc_app", "--no-browser", "--port", str(port), *flags]
    process = subprocess.Popen(command, cwd=root, env=os.environ | environment, stdout=subprocess.DEVNULL, stderr=log)
    try:
        for _ in range(3000):
            if _answers(port) or process.poll() is not None:
                break
            time.sleep(0.02)
        yield Server(f"http://127.0.0.1:{port}", process)
    finally:
        process.terminate()
        process.wait(30)


def _answers(port: int) -> bool:
    """An open port is not enough: it opens before the server has its event loop and its signal handlers."""
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection, suppress(ConnectionError):
        connection.request("GET", "/_stcore/health")
        return connection.getresponse().status == HTTPStatus.OK
    return False


def settle(page: Page) -> None:
    """Wait until the server has answered and the page has stopped changing, but for a progress bar."""
    page.evaluate("""async () => {
        let stillFrames = 0;
        const has = selector => document.querySelector(selector);
        const watcher = new MutationObserver(() => has('[data-testid="stProgress"]') || (stillFrames = 0));
        watcher.observe(document.body, {subtree: true, childList: true});
        while (++stillFrames < 10 || !has('[data-test-script-state="notRunning"]'))
            await new Promise(requestAnimationFrame);
        watcher.disconnect();
    }""")


def upload(page: Page, name: str, content: bytes) -> None:
    page.locator("input[type=file]").first.set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def _come_to_rest(box: Locator) -> None:
    """Bring a select box to the middle. Streamlit closes its list when the page scrolls, even in mid-click."""
    box.scroll_into_view_if_needed()  # waits for a panel's animation to end
    box.evaluate("""async box => {
        box.scrollIntoView({block: "center"});
        for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    }""")


def take_option(box: Locator, option: str) -> None:
    """Type into a select box and take the first match, without waiting for the server."""
    for attempts_left in (2, 1, 0):
        _come_to_rest(box)
        box.click()
        box.fill(option)
        try:
            box.page.get_by_role("option").filter(has_text=option).first.click(timeout=5000)
            return
        except BrowserTimeout:  # the list closes whenever the page moves under it
            if not attempts_left:
                raise


def pick(page: Page, label: str, options: Sequence[str]) -> None:
    """Take each option in turn, once the page has been redrawn."""
    for option in options:
        settle(page)
        take_option(page.get_by_role("combobox", name=label), option)
        settle(page)
    page.evaluate("document.activeElement.blur()")  # Escape would clear the choice


def type_in(page: Page, label: str, text: str) -> None:
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")
    settle(page)


def button(page: Page, name: str) -> Locator:
    return page.get_by_role("button", name=name, exact=True)


def answer(page: Page) -> Locator:
    return page.locator(".st-key-answer")
