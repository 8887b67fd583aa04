"""The Analyse page's data and choices, which live in the session state under the names of `Settings`."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any

import streamlit as st

from lc_app import visit
from lc_app.examples import Example
from lc_app.recipe import Recipe, SavedAnalysis
from lc_app.widgets.common import kept
from lc_core import InputError, ReadOptions, RowFilter, Survey, read_survey
from lc_core.base import COLUMN_LISTS, DEFAULT_NAMES, Settings

SIDES = ("xi", "eta")
_BLANK = Settings()


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    content: bytes = field(repr=False)
    options: ReadOptions
    survey: Survey
    example: Example | None
    # Stands for this reading of this file in comparisons, without keeping the data alive.
    identity: object = field(default_factory=object)


def dataset() -> Dataset | None:
    return st.session_state.get("dataset")


def open_file(name: str, content: bytes, options: ReadOptions | None = None, example: Example | None = None) -> bool:
    """Make this the current data. If it cannot be read, leave the earlier data and a message."""
    options = options or ReadOptions()
    try:
        survey = read_survey(content, name=name, options=options)
    except InputError as error:
        st.session_state["file_error"] = f"{name}: {error}"
        return False
    survey.labels.update(example.labels() if example else {})
    earlier = dataset()
    st.session_state.update(dataset=Dataset(name, content, options, survey, example), file_error=None)
    if earlier is None or earlier.content != content or row_filter().column not in {None, *survey.data}:
        st.session_state["rows"] = RowFilter()
    _keep_choices_that_fit(survey)
    return True


def reread(options: ReadOptions) -> None:
    if data := dataset():
        open_file(data.name, data.content, options, data.example)


def open_example(example: Example) -> None:
    if (own := dataset()) and not own.example:
        st.session_state["set_aside"] = own, choices(), row_filter()
    _empty_uploaders()
    open_file(example.file_name, example.content(), example=example)
    chosen = choices()
    choose(
        replace(
            example.settings, statistic=chosen.statistic, alpha=chosen.alpha, n_boot=chosen.n_boot, seed=chosen.seed
        )
    )


def take_back() -> None:
    """Return to the user's own file, which an example had replaced."""
    own, settings, rows = st.session_state.pop("set_aside")
    st.session_state.update(dataset=own, rows=rows)
    choose(settings)


def close_file() -> None:
    _empty_uploaders()
    for key in ("dataset", "result", "set_aside", "file_error"):
        st.session_state.pop(key, None)
    tab = visit.current()
    tab.kept.clear()
    for job in [key for key in tab.jobs if key.startswith("analysis")]:
        tab.forget(job)


def apply_saved(saved: SavedAnalysis, name: str, content: bytes, example: Example | None = None) -> None:
    """Read the data as the saved analysis did and take over its choices, or else say why it does not fit."""
    try:
        warning = " ".join(saved.warnings(read_survey(content, name=name, options=saved.recipe.reading)))
    except InputError as error:
        st.session_state["saved_warning"] = f"The saved analysis does not fit this file, and was not used. {error}"
        if (current := dataset()) is None or current.content != content:
            open_file(name, content)
        return
    open_file(name, content, saved.recipe.reading, example)
    choose(saved.recipe.settings)
    st.session_state.update(rows=saved.recipe.rows, saved_warning=warning)


def uploader_key(which: str) -> str:
    return f"{which}-{st.session_state.get('uploaders', 0)}"


def _empty_uploaders() -> None:
    """An uploader cannot be set, only replaced."""
    st.session_state.update(saved=None, uploaders=st.session_state.get("uploaders", 0) + 1)


def row_filter() -> RowFilter:
    return st.session_state.get("rows", RowFilter())


def choices() -> Settings:
    values = {each.name: st.session_state.get(each.name, getattr(_BLANK, each.name)) for each in fields(Settings)}
    values |= {name: tuple(values[name]) for name in COLUMN_LISTS}
    values["reverse"] = tuple(name for name in values["reverse"] if name in values["xi"] + values["eta"])
    values["categorical"] = tuple(name for name in values["categorical"] if name in values["covariates"])
    names = [
        st.session_state.get(f"{side}_name", "").strip() or letter
        for side, letter in zip(SIDES, DEFAULT_NAMES, strict=True)
    ]
    if names[0] == names[1]:
        names = [f"{name} ({letter})" for name, letter in zip(names, DEFAULT_NAMES, strict=True)]
    values["names"] = tuple(names)
    return Settings(**values)


def choose(settings: Settings) -> None:
    for name, value in vars(settings).items():
        st.session_state[name] = list(value) if name in COLUMN_LISTS else value
    for side, name in zip(SIDES, settings.names, strict=True):
        st.session_state[f"{side}_name"] = "" if name in DEFAULT_NAMES else name


def recipe(data: Dataset) -> Recipe:
    return Recipe(choices(), data.options, row_filter())


def setting(widget: Callable[..., Any], label: str, name: str, **options: Any) -> Any:
    """The widget for one field of `Settings`."""
    default = getattr(_BLANK, name)
    return kept(widget, label, name, list(default) if name in COLUMN_LISTS else default, **options)


def _keep_choices_that_fit(survey: Survey) -> None:
    """Touches only what must change: a widget that is already drawn cannot be set."""
    columns, before = set(survey.data.columns), choices()
    for name in COLUMN_LISTS:
        fitting = [column for column in getattr(before, name) if column in columns]
        if len(fitting) < len(getattr(before, name)):
            st.session_state[name] = fitting
            if name in SIDES and not fitting:
                st.session_state[f"{name}_name"] = ""  # it named items that are gone
    if before.group not in {None, *columns}:
        st.session_state["group"] = None
