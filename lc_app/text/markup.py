"""Markdown and Plotly's HTML, in which users' words stay plain text.

Only the literal parts of a t-string are markup. Whatever is put into one is escaped, and so is all of any other string.
"""

import html
import re
from collections.abc import Callable, Iterable
from string.templatelib import Interpolation, Template, convert

Text = str | Template
# What has a meaning anywhere, then what starts a list or a heading.
_MARKDOWN = re.compile(r"[\\`*_\[\]{}<>&~$|#]|:(?!\s)|^[-+=]|(?<=\d)[.)](?!\S)")
# Streamlit finds links, emoji codes, icons and arrows after it has undone the escapes.
_SHORTCUT = re.compile(r"(:(?=\S)|@|(?<=www)(?=\.)|-(?=[->])|<(?=[-=])|[>~](?==))", re.IGNORECASE)
_WORD_JOINER = "\u2060"


def markdown(text: object) -> str:
    return _rendered(text, lambda plain: _MARKDOWN.sub(r"\\\g<0>", _SHORTCUT.sub(rf"\1{_WORD_JOINER}", plain)))


def chart_text(text: object) -> str:
    """Plotly renders HTML, $maths$ and %{templates}."""
    return _rendered(text, lambda plain: html.escape(plain, quote=False).replace("$", "&#36;").replace("%{", "%&#123;"))


def joined(separator: Template, parts: Iterable[object]) -> Template:
    return Template(*map(Interpolation, [*(separator, part) for part in parts][1:]))


def bullets(parts: Iterable[object]) -> Template:
    return joined(t"\n", (t"- {part}" for part in parts))


def _rendered(text: object, escape: Callable[[str], str], form: str = "") -> str:
    if not isinstance(text, Template):
        return escape(" ".join(format(text, form).split()))
    return "".join(
        part if isinstance(part, str) else _rendered(convert(part.value, part.conversion), escape, part.format_spec)
        for part in text
    )
