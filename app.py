"""Navigation. Start with `latent-causation`, or with `streamlit run app.py` in a checkout."""

import streamlit as st
from starlette.middleware import Middleware

from lc_app.server import downloads, hooks, visit


def main() -> None:
    st.set_page_config(page_title="Latent Causation", page_icon=hooks.ICON, layout="wide")
    st.html(hooks.STYLE)
    st.html(hooks.SCRIPT, unsafe_allow_javascript=True)
    pages = [
        st.Page("pages/analyse.py", title="Analyse", url_path="start", default=True),
        st.Page("pages/map.py", title="Map"),
        st.Page("pages/simulate.py", title="Simulate"),
        st.Page("pages/learn.py", title="Learn"),
        # The default page has no address of its own, but people type one.
        st.Page(lambda: st.switch_page("pages/analyse.py"), title="Analyse", url_path="analyse", visibility="hidden"),
    ]
    page = st.navigation(pages, position="top")
    with visit.attended():
        page.run()
    hooks.first_page_shown.set()


# Without st.App, a deep link as the first request would skip this file.
app = st.App(
    main,
    lifespan=hooks.lifespan,
    middleware=[Middleware(hooks.with_browser_cookie), Middleware(downloads.with_private_downloads)],
    on_script_error=hooks.apologise,
)
