"""Small pieces that every page uses."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx
lazy from plotly.graph_objects import Figure

from lc_app.server import downloads, visit
from lc_app.text.markup import Text, markdown
from lc_app.widgets import say
lazy from lc_app.charts.style import toolbar
lazy from lc_app.report.sections import Chart
lazy from lc_app.report.table import Table


def kept(
    widget: Callable[..., Any],
    label: Text,
    key: str,
    default: Any,
    save: Callable[[Any], object] | None = None,
    **settings: Any,
) -> Any:
    """A widget whose value outlives page switches and closed panels, and can be set through its key.

    With `save`, the value lives elsewhere: the widget shows `default`, and each change is passed to `save`.
    """
    if save:
        settings["on_change"] = lambda: save(st.session_state[key])
        # On another page the same key makes a new widget, which would start at 0 whatever the session holds.
        page, pages = (
            getattr(get_script_run_ctx(), "page_script_hash", ""),
            st.session_state.setdefault("pages of widgets", {}),
        )
        if pages.get(key) != page or not _is_same(st.session_state.get(key), default):
            st.session_state[key], pages[key] = default, page
    if key not in st.session_state:
        st.session_state[key] = default
    return widget(markdown(label), key=key, persist_state=None if save else "session", **settings)


def _is_same(shown: object, wanted: object) -> bool:
    """Picks count in any order. Sending them back to the browser would undo those that were made in the meantime."""
    return set(shown) == set(wanted) if isinstance(shown, list) and isinstance(wanted, list) else shown == wanted


def chart(name: str, subject: Any, build: Callable[[], Figure], description: str, **settings: Any) -> None:
    """Draw a chart, building it again only when its subject has changed."""
    figure = visit.current().remember(f"chart {name}", subject, build)
    settings.setdefault("key", f"chart-{name}")
    st.plotly_chart(figure, config=toolbar(name), alt=description, **settings)


def captioned(content: Chart, place: str, subject: Any, **settings: Any) -> None:
    chart(f"{place}-{content.key}", subject, content.build, content.title, **settings)
    say.caption(content.caption)


def table(content: Table) -> None:
    say.text(t"**{content.title}**")
    st.table(content.formatted().map(markdown).rename(columns=markdown), hide_index=True, border="horizontal")
    if content.note:
        say.caption(content.note)


def download(label: str, file_name: str, content: Callable[[], str | bytes], **settings: Any) -> None:
    """The file is made only when it is asked for."""
    ticket = downloads.ticket_for(file_name, content)
    st.download_button(markdown(label), ticket, file_name, downloads.MIME, on_click="ignore", **settings)


def panel(label: Text, key: str, **settings: Any) -> DeltaGenerator | None:
    """An expander to fill only while it is open, so that a closed one costs nothing."""
    expander = st.expander(markdown(label), key=f"panel-{key}", on_change="rerun", **settings)
    return expander if expander.open else None


def open_tab(contents: Mapping[str, Callable[[], None]], key: str) -> None:
    """Tabs of which only the open one is drawn, and which stays open across page switches."""
    last = st.session_state.get(f"last.{key}")
    st.session_state.setdefault(key, last if last in contents else next(iter(contents)))
    for (label, draw), tab in zip(contents.items(), st.tabs(list(contents), key=key, on_change="rerun"), strict=True):
        if tab.open:
            st.session_state[f"last.{key}"] = label
            with tab:
                draw()
