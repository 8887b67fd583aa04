"""The choice of rows: any number of conditions, and the kinds of response to leave out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from lc_app.widgets import say
from lc_app.widgets.common import kept
from lc_core import Condition, InputError, RowFilter, Survey
from lc_core.base import counted, number_text, shorten
from lc_core.survey import MOST_RATINGS, as_number

_COMPARISONS = frozendict(
    {"=": "is", "!=": "is not", ">=": "is at least", ">": "is over", "<=": "is at most", "<": "is under"}
)
_OF_VALUES = ("=", "!=")


def row_filter_panel(
    survey: Survey, current: RowFilter, save: Callable[[RowFilter], object], items: tuple[str, ...], key: str
) -> None:
    conditions = current.all_conditions

    def put(position: int, *new: Condition) -> None:
        save(current.with_conditions([*conditions[:position], *new, *conditions[position + 1 :]]))

    def add(name: str) -> None:
        is_amount = survey.is_numeric(name) and not 0 < len(survey.categories.get(name, ())) <= MOST_RATINGS
        put(len(conditions), Condition(name, ">=" if is_amount else "="))

    for position, condition in enumerate(conditions):
        _condition(survey, condition, partial(put, position), f"{key}-{position}-{condition.column}")
    kept(
        st.selectbox,
        "Add a condition that rows must meet",
        f"{key}-add",
        None,
        add,
        options=[name for name in survey.data.columns if survey.is_numeric(name) or name in survey.categories],
        index=None,
        format_func=lambda name: shorten(f"{name}: {survey.labels[name]}" if name in survey.labels else name, 80),
        placeholder="Choose a column, such as an attention check, age or duration",
    )
    people = survey.respondents
    for setting, is_relevant, label in (
        ("keep_previews", people.is_preview.any(), "Keep preview and test responses"),
        ("drop_unfinished", people.is_unfinished.any(), "Leave out unfinished responses"),
        ("drop_repeats", people.id_column, f"Keep only the first row of each {shorten(people.id_column)}"),
    ):
        if is_relevant:
            tick = partial(lambda name, is_ticked: save(replace(current, **{name: is_ticked})), setting)
            kept(st.checkbox, label, f"{key}-{setting}", getattr(current, setting), tick)
    kept(
        st.checkbox,
        "Leave out straight-liners, who give one and the same answer on every chosen item",
        f"{key}-liners",
        bool(current.drop_same_answer_on),
        lambda is_ticked: save(replace(current, drop_same_answer_on=items if is_ticked else ())),
        disabled=not items and not current.drop_same_answer_on,
        help="Choose the items first. On a symptom scale, the lowest answer throughout is often an honest one.",
    )
    try:
        say.caption(f"{len(survey.select_rows(current)[0]):,} of {counted(len(survey.data), 'row')} remain.")
    except InputError as error:
        say.error(error)


def _condition(survey: Survey, condition: Condition, put: Callable[..., None], key: str) -> None:
    name, values = condition.column, condition.values
    rows, labels = survey.categories.get(name, {}), survey.value_labels.get(name, {})
    offered = [
        each
        for each in _COMPARISONS
        if each == condition.comparison or (rows if each in _OF_VALUES else survey.is_numeric(name))
    ]

    def compare(chosen: str) -> None:
        is_alike = (chosen in _OF_VALUES) == (condition.comparison in _OF_VALUES)
        put(replace(condition, comparison=chosen, values=values if is_alike else ()))  # type: ignore[arg-type]

    def describe(value: str | float) -> str:
        text = value if isinstance(value, str) else f"{number_text(value)} {labels.get(value, '')}"
        return shorten(text, 60) + (f" ({counted(rows[value], 'row')})" if value in rows else "")

    title = shorten(name, 40)
    how, what, remove = st.columns([2, 4, 1], vertical_alignment="bottom")
    kept(
        how.selectbox,
        f"Keep rows where {title}",
        f"{key}-how",
        condition.comparison,
        compare,
        options=offered,
        format_func=_COMPARISONS.get,
    )
    if condition.comparison in _OF_VALUES:
        kept(
            what.multiselect,
            f"Values of {title}",
            f"{key}-values",
            list(values),
            lambda chosen: put(replace(condition, values=chosen)),
            options=list(dict.fromkeys([*rows, *values])),
            format_func=describe,
            placeholder="Not set yet",
            select_all=False,
        )
    else:
        kept(
            what.number_input,
            f"Limit for {title}",
            f"{key}-limit",
            as_number(str(values[0])) if values else None,
            lambda limit: put(replace(condition, values=() if limit is None else (limit,))),
            value=None,
            step=1.0,
            format="%g",
            placeholder="Not set yet",
        )
    remove.button("Remove", key=f"{key}-remove", on_click=put)
