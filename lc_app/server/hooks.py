"""What `app.py` hooks into Streamlit: the style, the warm-up, and the cookie by which each browser is known again."""

import asyncio
import logging
import secrets
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lc_app.server import visit
from lc_app.server.privacy import keep_data_private
lazy import lc_core as lc
lazy from lc_app.charts.result import bootstrap_chart
lazy from lc_app.runs.duration import expected_seconds
lazy from lc_core.simulation import EXPERIMENTS
lazy from lc_core.survey import start_reader

ICON = Path(__file__).with_name("icon.svg")
# What the theme cannot set: a readable width, room for charts' labels in a narrow window, no export that would
# write "=…" as a formula, a faded old result, the hidden field by which a page that reconnects is known, and text
# with enough contrast.
STYLE = """<style>
[data-testid="stMainBlockContainer"] { max-width: 84rem; padding-inline: min(3rem, 4vw); }
@media (max-width: 900px) {
    [data-testid="stHorizontalBlock"]:has(.stPlotlyChart) > [data-testid="stColumn"] { min-width: 100%; }
}
[data-testid="stDataFrame"] [data-testid="stElementToolbar"] { display: none; }
[data-testid="stMain"]:has(.st-key-out-of-date) .st-key-result-body { opacity: 0.45; }
.st-key-tab-token, [data-testid="stElementContainer"]:has(.stHtml script) { display: none; }
[data-testid="stCaptionContainer"] { opacity: 0.78; }
[data-testid="stExpander"] summary { opacity: 1; }
[data-testid="stBaseButton-primary"]:enabled, [data-tag] { background-color: #1B6CA8; }
.js-plotly-plot .gtitle tspan { font-weight: normal !important; }
</style>"""

SCRIPT = f"<script>{Path(__file__).with_name('white_figures.js').read_text(encoding='utf-8')}</script>"

first_page_shown = threading.Event()


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    keep_data_private()
    threading.Thread(target=_warm_up, daemon=True).start()
    tidying = asyncio.create_task(visit.keep_tidy())
    yield
    tidying.cancel()
    visit.stop_all_work()


def with_browser_cookie(app: ASGIApp) -> ASGIApp:
    """Give each browser a random name, so that only it gets its work back. The cookie ends with the browser."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = f"{visit.cookie_name()}={secrets.token_urlsafe()}; Path=/; HttpOnly; SameSite=Lax"
                MutableHeaders(scope=message).append("set-cookie", cookie)
            await send(message)

        # A page is known by its request: the answer has no type when the browser's cached copy is still good.
        is_page = scope["type"] == "http" and "text/html" in HTTPConnection(scope).headers.get("accept", "")
        is_new = is_page and visit.cookie_name() not in HTTPConnection(scope).cookies
        await app(scope, receive, send_with_cookie if is_new else send)

    return serve


def apologise(error: Exception) -> bool:
    logging.getLogger(__name__).error("A page failed", exc_info=error)
    st.error("Something went wrong on our side. Your data and choices are still here; try another setting.")
    return True


def _warm_up() -> None:
    """Compile or load the kernels while the user is choosing columns."""
    first_page_shown.wait(3)  # the two would compete for the interpreter
    prepare()
    start_reader()


def prepare() -> None:
    """The set-up calls this too, so that no first run waits for the compiler."""
    lc.read_survey(lc.simulate(n=50).to_csv().encode())
    analysis = lc.analyse(lc.simulate(n=50), *lc.Model().columns, n_boot=40, workers=1)
    bootstrap_chart(analysis.lc, analysis.names).to_json()
    expected_seconds(EXPERIMENTS["power"].quick)
