"""The choice of rows: any number of conditions, and the kinds of response to leave out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from lc_app.widgets import say
from lc_app.widgets.common import kept
from lc_app.widgets.reading_controls import answer_text
from lc_core import Condition, InputError, RowFilter, Survey
from lc_core.base import counted, number_text, shorten
from lc_core.survey import MAX_ANSWERS, MOST_RATINGS, ORDERED_COMPARISONS, as_number

_COMPARISONS = frozendict(
    {"=": "is", "!=": "is not", ">=": "is at least", ">": "is over", "<=": "is at most", "<": "is under"}
)


def row_filter_panel(
    survey: Survey, current: RowFilter, save: Callable[[RowFilter], object], items: tuple[str, ...], key: str
) -> None:
    conditions = current.all_conditions

    def put(position: int, *new: Condition) -> None:
        save(current.with_conditions([*conditions[:position], *new, *conditions[position + 1 :]]))

    def add(name: str) -> None:
        is_amount = _has_order(survey, name) and not 0 < len(survey.categories.get(name, ())) <= MOST_RATINGS
        put(len(conditions), Condition(name, ">=" if is_amount else "="))

    for position, condition in enumerate(conditions):
        _condition(survey, condition, partial(put, position), f"{key}-{position}-{condition.column}")
    kept(
        st.selectbox,
        "Add a condition that rows must meet",
        f"{key}-add",
        None,
        add,
        options=[name for name in survey.data.columns if name in survey.categories or _has_order(survey, name)],
        index=None,
        format_func=lambda name: shorten(f"{name}: {survey.labels[name]}" if name in survey.labels else name, 80),
        placeholder="Choose a column, such as an attention check, age or duration",
    )
    people = survey.respondents
    for setting, is_relevant, label in (
        ("keep_previews", people.is_preview.any(), "Keep preview and test responses"),
        ("keep_copies", people.is_copy.any(), "Keep rows that seem to have been pasted twice"),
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


def _has_order(survey: Survey, name: str) -> bool:
    """Or will have one, once the user has answered the question that a comparison raises."""
    return survey.is_numeric(name) or name in survey.items


def _condition(survey: Survey, condition: Condition, put: Callable[..., None], key: str) -> None:
    name, is_ordered = condition.column, condition.comparison in ORDERED_COMPARISONS
    values = [value if isinstance(value, str) else number_text(value) for value in condition.values]
    rows: list[Any] = list(survey.answers([name]).itertuples()) if name in survey.categories else []
    shown = {row.answer: answer_text(row) for row in rows}
    offered = [
        each
        for each in _COMPARISONS
        if each == condition.comparison or (_has_order(survey, name) if each in ORDERED_COMPARISONS else rows)
    ]

    def compare(chosen: str) -> None:
        is_alike = (chosen in ORDERED_COMPARISONS) == is_ordered
        put(replace(condition, comparison=chosen, values=values if is_alike else ()))  # type: ignore[arg-type]

    def set_limit(limit: str | float | None) -> None:
        put(replace(condition, values=() if limit is None else (limit,)))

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
    menu = {"format_func": lambda value: shown.get(value, value), "placeholder": "Not set yet"}
    # A typed number would not say whether it is the file's code or the one that the answer was given.
    steps = [row for row in rows if pd.notna(row.number) or not survey.is_numeric(name)]
    is_scale = len(steps) <= MAX_ANSWERS and any(row.label or as_number(row.answer) != row.number for row in steps)
    # A browser sends back an option's text, which changes with the numbering.
    version = hash(tuple(shown.values()))
    if not is_ordered:
        kept(
            what.multiselect,
            f"Values of {title}",
            f"{key}-values-{version}",
            values,
            lambda chosen: put(replace(condition, values=chosen)),
            options=list(dict.fromkeys([*shown, *values])),
            select_all=False,
            **menu,
        )
    elif is_scale or (values and as_number(values[0]) is None):
        options, limit = list(dict.fromkeys([*(row.answer for row in steps), *values])), next(iter(values), None)
        kept(
            what.selectbox,
            f"Limit for {title}",
            f"{key}-step-{version}",
            limit,
            set_limit,
            options=options,
            index=None,
            **menu,
        )
    else:
        kept(
            what.number_input,
            f"Limit for {title}",
            f"{key}-limit",
            as_number(values[0]) if values else None,
            set_limit,
            value=None,
            step=1.0,
            format="%g",
            placeholder="Not set yet",
        )
    remove.button("Remove", key=f"{key}-remove", on_click=put)
