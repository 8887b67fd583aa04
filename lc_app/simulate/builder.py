"""Presets, every setting of a model, and its live path diagram."""

from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from lc_app.charts.diagram import model_diagram
from lc_app.server import handover
from lc_app.simulate.model_state import (
    OWN_DATA,
    SAMPLE_SIZES,
    get_model,
    key,
    names,
    put_model,
    take_pilot,
    usual_options,
    value,
)
from lc_app.widgets import say
from lc_app.widgets.common import chart, kept, panel
from lc_core import Direction, InputError, Model
from lc_core.simulation import (
    DISTRIBUTIONS,
    FITTED,
    LIKERT_SHARES,
    MAX_DF,
    MAX_OPTIONS,
    MAX_SIMULATED_ITEMS,
    MOST_SHARE,
    PIVOTS,
    PRESETS,
    RESPONSES,
    Conditions,
)

_RESAMPLES = 1000


def section() -> Conditions | None:
    """The model and n, or None while the paths are impossible together."""
    if pilot := handover.receive("simulate"):
        take_pilot(*pilot)
    if key("path") not in st.session_state:
        put_model(PRESETS["model1"].model)
    labels = {name: preset.label for name, preset in PRESETS.items()}
    if key("own") in st.session_state:
        labels = {OWN_DATA: "Like your own data"} | labels
    kept(
        st.selectbox,
        "Start from",
        key("preset"),
        "model1",
        options=list(labels),
        format_func=labels.get,
        on_change=lambda: put_model(_preset()),
    )
    diagram = st.container()
    n = kept(st.select_slider, "Respondents (n)", key("n"), 500, options=SAMPLE_SIZES)
    _slider("Causal path", "path", -0.95, 0.95, 0.01)
    directions = [Direction.XI_TO_ETA.value, Direction.ETA_TO_XI.value]
    _control(
        st.radio,
        "Direction",
        "direction",
        options=directions,
        format_func=lambda each: Direction(each).describe(),
        horizontal=True,
        help="Each construct keeps its distribution. A direction shows only if the cause is the non-normal one.",
    )
    for side, letter in (("xi", "ξ"), ("eta", "η")):
        if construct := panel(f"{letter}: shape and items", f"model_{side}"):
            with construct:
                _source(side, f"Distribution of {letter}'s own part")
                _items(side)
                _flaws(side)
    if more := panel("Confounder and curve", "model_confounder"):
        with more:
            for name, label in (("confounder_to_xi", "Path from U to ξ"), ("confounder_to_eta", "Path from U to η")):
                _slider(label, name, -0.95, 0.95, 0.005, format="%.3f")
            _source("confounder", "Distribution of U")
            _slider("Curve of the causal path", "curve", -1.5, 1.5, 0.05, "0 is a straight line.")
    if people := panel("Second group and response styles", "model_people"):
        with people:
            _people()
    st.button("Reset to the preset", type="tertiary", on_click=lambda: put_model(_preset()))
    with diagram:
        try:
            model = get_model()
        except InputError as error:
            say.error(error)
            return None
        chart("model", (model, names()), lambda: model_diagram(model, names()), "Path diagram of the model")
    return Conditions(model, n, _RESAMPLES)


def model_label(model: Model) -> str:
    if model != _preset():
        return "Your model"
    return "Like your own data" if value("preset") == OWN_DATA else PRESETS[value("preset")].label


def _preset() -> Model:
    return value("own") if value("preset") == OWN_DATA else PRESETS[value("preset")].model


def _control(widget: Callable[..., Any], label: str, *name: str, **settings: Any) -> Any:
    return kept(widget, label, key(*name), None, **settings)


def _source(name: str, label: str) -> None:
    def usual_df() -> None:
        st.session_state.update({key(name, "df"): 4.0, key(name, "mirrored"): False})

    chosen = _control(
        st.selectbox,
        label,
        name,
        "distribution",
        options=[each for each in DISTRIBUTIONS if each != FITTED or any(value(name, "shape"))],
        format_func=lambda each: DISTRIBUTIONS[each].label,
        on_change=usual_df,
    )
    if least := DISTRIBUTIONS[chosen].min_df:
        limits = {"min_value": float(least), "max_value": float(MAX_DF)}
        _control(st.number_input, "Degrees of freedom", name, "df", step=1.0, format="%g", **limits)
    if chosen in ("chi2", "lognormal"):
        _control(st.checkbox, "Skewed to the left", name, "mirrored")


def _slider(label: str, name: str, low: float, high: float, step: float, about: str | None = None, **more: Any) -> None:
    _control(st.slider, label, name, min_value=low, max_value=high, step=step, help=about, **more)


def _people() -> None:
    _slider("Share in a second group", "second_group", 0.0, MOST_SHARE, 0.01, "Such as patients, pooled with controls.")
    if value("second_group"):
        for side, letter in (("xi", "ξ"), ("eta", "η")):
            _slider(f"Its shift on {letter}", f"shift_{side}", -5.0, 5.0, 0.1, "In standard deviations.")
    _slider("Share of straight-liners", "straight_liners", 0.0, MOST_SHARE, 0.01, "They give one answer to every item.")
    _slider("Extreme responding", "extremity", 0.0, 1.0, 0.05, "How much people differ in using the ends of the scale.")
    if value("extremity"):
        _slider(
            "Its pivot",
            "pivot",
            *PIVOTS,
            0.1,
            "They stretch away from the scale's middle (0), or the average person (1).",
        )


def _flaws(side: str) -> None:
    _source(f"{side}_errors", "Distribution of the items' errors")
    _slider(
        "Errors grow with the construct", f"{side}.growing_errors", -1.0, 1.0, 0.05, "0 is the same error for everyone."
    )
    _slider(
        "Bend of the scale", f"{side}.bend", -1.5, 1.5, 0.1, "Above 0, the items stretch the high end of the construct."
    )
    _slider(
        "Share with only the lowest answers", f"{side}.zeros", 0.0, MOST_SHARE, 0.01, "Whatever they are really like."
    )


def _items(side: str) -> None:
    def spread_loadings() -> None:
        count, (low, high) = value(side, "count"), value(side, "range")
        loadings = np.linspace(low, high, count) if count > 1 else np.array([(low + high) / 2])
        st.session_state[key(side, "loadings")] = tuple(loadings.round(3).tolist())

    def reset_options() -> None:
        st.session_state[key(side, "options")] = usual_options(value(side, "responses"))

    _slider("Number of items", f"{side}.count", 1, MAX_SIMULATED_ITEMS, 1, on_change=spread_loadings)
    _slider("Loadings, lowest to highest", f"{side}.range", 0.1, 1.0, 0.01, on_change=spread_loadings)
    scales = [name for name in RESPONSES if name != "custom" or value(side, "shares")]
    _control(
        st.selectbox, "Answers", side, "responses", options=scales, format_func=RESPONSES.get, on_change=reset_options
    )
    if value(side, "responses") in LIKERT_SHARES:
        _slider("Answer options", f"{side}.options", 2, MAX_OPTIONS, 1)
