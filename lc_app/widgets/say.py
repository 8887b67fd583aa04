"""Streamlit's elements that render Markdown, for any text that is not a literal. Markup takes a t-string."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from lc_app.text.markup import Text, bullets, joined, markdown


def _escaping(element: str) -> Callable[..., Any]:
    def draw(text: object, where: Any = st, **settings: Any) -> Any:
        return getattr(where, element)(markdown(text), **settings)

    return draw


text, caption, subheader, button = map(_escaping, ("markdown", "caption", "subheader", "button"))
info, success, warning, error = map(_escaping, ("info", "success", "warning", "error"))


def paragraphs(texts: list[str], where: Any = st) -> None:
    text(joined(t"\n\n", texts), where)


def cautions(sentences: list[str]) -> None:
    if sentences:
        warning(bullets(sentences) if len(sentences) > 1 else sentences[0])


def offer(message: Text, label: str, accept: Callable[[], object]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        info(message)
        button(label, on_click=accept)
