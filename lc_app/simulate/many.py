"""Many data sets from the model, with any one parameter swept."""

import re
from functools import partial
from typing import Any

import streamlit as st

from lc_app.charts.study import shares_chart, sweep_chart
from lc_app.simulate import studies
from lc_app.simulate.builder import model_label
from lc_app.simulate.one import NEEDS_A_MODEL, truth_text
from lc_app.widgets.common import kept, refusal
from lc_core import InputError, Study
from lc_core.dda import TESTS
from lc_core.dependence import STATISTICS
from lc_core.simulation import PARAMETERS, Conditions, Value, value_label

_ALPHA = "alpha"
_SWEEPS = {name: each.label for name, each in PARAMETERS.items()} | {_ALPHA: "Significance level α"}
_USUAL = {name: each.usual for name, each in PARAMETERS.items()} | {_ALPHA: (0.01, 0.05, 0.1, 0.2)}


def section(conditions: Conditions | None) -> None:
    study = None
    if conditions is None:
        st.info(NEEDS_A_MODEL)
    else:
        try:
            study, drawing = _design(conditions)
            studies.start_controls("many", study, drawing)
        except InputError as error:
            refusal(error)
    if studies.results("many", study) is not None and conditions and study and not study.sweep:
        st.caption(f"Truth in the current model: {truth_text(conditions.model)}.")


def _design(conditions: Conditions) -> tuple[Study, studies.Drawing]:
    def statistic_label(name: str) -> str:
        return STATISTICS[name].label

    first, second, third = st.columns([2, 2, 1], vertical_alignment="bottom")
    statistics = kept(
        first.multiselect,
        "Published LC with",
        "many.lc",
        ["hsic"],
        options=list(STATISTICS),
        format_func=statistic_label,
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
    with right:
        values = _values(sweep) if sweep else ()
    drawing: studies.Drawing = shares_chart
    if sweep:
        drawing = partial(sweep_chart, x=_ALPHA if sweep == _ALPHA else "value", title=_SWEEPS[sweep])
    if sweep == _ALPHA:
        sweep, values, alphas = None, (), values
    models = {model_label(conditions.model): conditions.model}
    return Study(
        models,
        conditions.n,
        replications,
        tuple(statistics),
        tuple(tests),
        ("hsic",) * has_verdict,
        alphas,
        n_boot,
        seed,
        sweep,
        values,
    ), drawing


def _values(sweep: str) -> tuple[Value, ...]:
    usual = _USUAL[sweep]
    if isinstance(usual[0], str):
        return tuple(
            kept(st.multiselect, "Values", f"many.values.{sweep}", list(usual), options=usual, format_func=value_label)
        )
    text = kept(st.text_input, "Values, separated by spaces", f"many.values.{sweep}", " ".join(map(str, usual)))
    # "200,300" is two values but "0,3" is one; a comma between digits is a decimal mark only for fractions.
    is_whole = isinstance(usual[0], int)
    words = re.split(r"[\s;,]+" if is_whole or "." in text else r"[\s;]+", text.replace("−", "-"))
    try:
        numbers = [float(word.strip(",").replace(",", ".")) for word in words if word.strip(",")]
    except ValueError:
        raise InputError(f"The values must be numbers with spaces between them, as in {usual[0]} {usual[1]}.") from None
    return tuple(int(number) if is_whole and number.is_integer() else number for number in numbers)
