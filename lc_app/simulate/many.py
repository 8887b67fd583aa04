"""Many data sets from the model, with any one parameter swept."""

import re
from functools import partial
from typing import Any

import streamlit as st

from lc_app.charts.study import shares_chart, sweep_chart
from lc_app.simulate import studies
from lc_app.simulate.builder import model_label
from lc_app.simulate.one import NEEDS_A_MODEL, truth_text
from lc_app.widgets import say
from lc_app.widgets.common import kept
from lc_core import InputError, Study
from lc_core.base import shorten
from lc_core.dda import TESTS
from lc_core.dependence import STATISTICS
from lc_core.simulation import PARAMETERS, Conditions, Value, value_label

_ALPHA = "alpha"
_SWEEPS = frozendict({name: each.label for name, each in PARAMETERS.items()} | {_ALPHA: "Significance level α"})
_USUAL_ALPHAS = (0.01, 0.05, 0.1, 0.2)
_THOUSANDS = re.compile(r"[1-4]?\d[,.'’]\d{3}|50[,.'’]000")  # up to the largest n


def section(conditions: Conditions | None) -> None:
    study = None
    if conditions is None:
        say.info(NEEDS_A_MODEL)
    else:
        try:
            study, drawing = _design(conditions)
            studies.start_controls("many", study, drawing)
        except InputError as error:
            say.error(error)
    if studies.results("many", study) is not None and conditions and study and not study.sweep:
        say.caption(f"Truth in the current model: {truth_text(conditions.model)}.")


def _design(conditions: Conditions) -> tuple[Study, studies.Drawing]:
    first, second, third = st.columns([2, 2, 1], vertical_alignment="bottom")
    statistics = kept(
        first.multiselect,
        "Published LC with",
        "many.lc",
        ["hsic"],
        options=list(STATISTICS),
        format_func=lambda name: STATISTICS[name].label,
    )
    tests = kept(
        second.multiselect,
        "DDA with",
        "many.dda",
        ["hsic_gamma"],
        options=list(TESTS),
        format_func=lambda name: TESTS[name][0],
    )
    has_verdict = kept(third.checkbox, "The verdict", "many.verdict", True)
    with st.container(horizontal=True):
        replications = kept(st.number_input, "Data sets", "many.replications", 100, step=50)
        n_boot = kept(st.number_input, "Resamples (B)", "many.n_boot", conditions.n_boot, step=100)
        alphas: tuple[Any, ...] = (kept(st.number_input, "α", "many.alpha", 0.05, step=0.01, format="%g"),)
        seed = kept(st.number_input, "Seed", "many.seed", 0, min_value=0)
    left, right = st.columns(2)
    sweep = kept(
        left.selectbox,
        "Sweep a parameter",
        "many.sweep",
        None,
        options=list(_SWEEPS),
        index=None,
        format_func=_SWEEPS.get,
        placeholder="None",
    )
    label = model_label(conditions.model)
    if sweep in PARAMETERS:
        conditions, changes = PARAMETERS[sweep].made_to_matter(conditions)
        if changes:
            label = "Your model"
            say.caption(f"So that it makes a difference, this study sets: {'; '.join(changes)}.")
    with right:
        values = _values(sweep, conditions) if sweep else ()
    drawing: studies.Drawing = shares_chart
    if sweep:
        drawing = partial(sweep_chart, x=_ALPHA if sweep == _ALPHA else "value", title=_SWEEPS[sweep])
    if sweep == _ALPHA:
        sweep, values, alphas = None, (), values
    methods = tuple(statistics), tuple(tests), ("hsic",) if has_verdict else ()
    study = Study({label: conditions.model}, conditions.n, replications, *methods, alphas, n_boot, seed, sweep, values)
    return study, drawing


def _values(sweep: str, conditions: Conditions) -> tuple[Value, ...]:
    usual = _USUAL_ALPHAS if sweep == _ALPHA else PARAMETERS[sweep].usual_for(conditions) or PARAMETERS[sweep].usual
    key = f"many.values.{sweep}.{len(usual)}"
    if isinstance(usual[0], str):
        return tuple(kept(st.multiselect, "Values", key, list(usual), options=usual, format_func=value_label))
    text = kept(st.text_input, "Values, separated by spaces", key, " ".join(map(str, usual)))
    return parse_values(text, is_whole=isinstance(usual[0], int))


def parse_values(text: str, *, is_whole: bool) -> tuple[Value, ...]:
    """“1,000” is one value, “200,300” two, and “0,3” one: a comma is a decimal mark only among fractions."""
    numbers = []
    for word in re.split(r"[\s;]+", text.replace("−", "-")):
        word = word.strip(",")
        if is_whole and _THOUSANDS.fullmatch(word):
            word = re.sub(r"\D", "", word)
        for part in filter(None, word.split(",") if is_whole or "." in word else [word.replace(",", ".")]):
            try:
                numbers.append(float(part))
            except ValueError:
                raise InputError(f"“{shorten(word)}” is not a number. Put spaces between the values.") from None
    return tuple(int(number) if is_whole and number.is_integer() else number for number in numbers)
