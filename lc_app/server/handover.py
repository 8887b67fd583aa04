"""Pass something to another page, so that no page needs to know another's state."""

from typing import Any

import streamlit as st


def send(page: str, content: object) -> None:
    st.session_state[f"for {page}"] = content
    st.switch_page(f"pages/{page}.py")


def receive(page: str) -> Any:
    """What was sent to this page, once; otherwise None."""
    return st.session_state.pop(f"for {page}", None)
