"""Widgets for a file's choices, and labels for its columns."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import streamlit as st

from lc_app.analyse.work import Work
from lc_app.widgets.common import kept
from lc_core import Survey
from lc_core.base import shorten
from lc_core.survey import own_part

_LONGEST_LABEL = 200


def setting(work: Work, widget: Callable[..., Any], label: str, name: str, **options: Any) -> Any:
    value = getattr(work.choices.settings, name)
    return kept(widget, label, f"{name}-{work.key}", value, lambda new: work.choose(**{name: new}), **options)


def columns_box(
    work: Work, label: str, key: str, chosen: Any, save: Callable[[Any], object], offered: Iterable[str], **options: Any
) -> Any:
    """For several columns if `chosen` is a tuple, else for one or none. What is chosen is always on offer."""
    widget: Callable[..., Any]
    if isinstance(chosen, tuple):
        widget, chosen, offered = st.multiselect, list(chosen), [*offered, *chosen]
    else:
        widget, offered = partial(st.selectbox, index=None), [*offered, *filter(None, [chosen])]
    options |= {"options": list(dict.fromkeys(offered)), "format_func": partial(column_label, work.survey)}
    return kept(widget, label, f"{key}-{work.key}", chosen, save, **options)


def column_label(survey: Survey, name: str) -> str:
    """A chip shows only its start, so what tells an item from its block comes before their shared question."""
    question = survey.labels.get(name, name)
    own = own_part(question)
    text = question if own == question else f"{own} ({question[: question.rindex(own)].rstrip(' -[')})"
    return text if question == name else f"{name}: {shorten(text, _LONGEST_LABEL)}"
