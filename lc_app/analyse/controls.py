"""Widgets for the fields of a file's settings, and labels for its columns."""

from collections.abc import Callable
from typing import Any

from lc_app.analyse.work import Work
from lc_app.widgets.common import kept
from lc_core import Survey
from lc_core.base import COLUMN_LISTS, shorten
from lc_core.survey import own_part

_LONGEST_LABEL = 200


def setting(work: Work, widget: Callable[..., Any], label: str, name: str, **options: Any) -> Any:
    value = getattr(work.settings, name)
    shown = list(value) if name in COLUMN_LISTS else value
    return kept(widget, label, f"{name}-{work.key}", shown, lambda new: work.choose(**{name: new}), **options)


def column_label(survey: Survey, name: str) -> str:
    """A chip shows only its start, so what tells an item from its block comes before their shared question."""
    question = survey.labels.get(name, name)
    own = own_part(question)
    text = question if own == question else f"{own} ({question[: question.rindex(own)].rstrip(' -[')})"
    return text if question == name else f"{name}: {shorten(text, _LONGEST_LABEL)}"
