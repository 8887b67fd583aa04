"""Keep users' words as plain text in Markdown and in charts."""

import html
import re

from lc_core.base import shorten

_PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")
# Streamlit finds links, emoji codes, icons and arrows after it has undone the escapes.
_SHORTCUT = re.compile(r"(:(?=\S)|@|(?<=www)(?=\.)|-(?=[->])|<(?=[-=])|[>~](?==))", re.IGNORECASE)
_WORD_JOINER = "\u2060"


def markdown(text: object) -> str:
    """Escape text for anything that Streamlit renders as Markdown: labels, options, alerts, tables."""
    one_line = " ".join(str(text).split())
    return _PUNCTUATION.sub(r"\\\1", _SHORTCUT.sub(rf"\1{_WORD_JOINER}", one_line))


def chart_text(text: object, width: int = 40) -> str:
    """Shorten and escape text for Plotly, which renders HTML, $maths$ and %{templates}."""
    return html.escape(shorten(text, width), quote=False).replace("$", "&#36;").replace("%{", "%&#123;")
