"""The model under construction, kept as the values of its widgets, which may be impossible together."""

from typing import Any

import streamlit as st

from lc_core import Construct, Model, Source
from lc_core.simulation import LIKERT_SHARES

PATHS = ("path", "direction", "curve", "confounder_to_xi", "confounder_to_eta")
SAMPLE_SIZES = (50, 100, 200, 300, 400, 500, 750, 1000, 1500, 2000, 3000, 5000, 10_000, 20_000)
OWN_DATA = "own data"


def key(*parts: str) -> str:
    return ".".join(("model", *parts))


def value(*parts: str) -> Any:
    return st.session_state[key(*parts)]


def put_model(model: Model) -> None:
    values = {key(name): getattr(model, name) for name in PATHS} | _source_values("confounder", model.confounder)
    for side in ("xi", "eta"):
        construct: Construct = getattr(model, side)
        sizes = [abs(loading) for loading in construct.loadings]
        values |= _source_values(side, construct.source) | {
            key(side, "loadings"): construct.loadings,
            key(side, "count"): len(sizes),
            key(side, "range"): (min(sizes), max(sizes)),
            key(side, "responses"): construct.responses,
            key(side, "options"): construct.options or usual_options(construct.responses),
            key(side, "shares"): construct.shares,
        }
    st.session_state.update(values)


def get_model() -> Model:
    sides = {
        side: Construct(
            _source(side),
            value(side, "loadings"),
            responses := value(side, "responses"),
            None if value(side, "options") == usual_options(responses) else value(side, "options"),
            value(side, "shares") if responses == "custom" else (),
        )
        for side in ("xi", "eta")
    }
    return Model(
        **{name: value(name) for name in PATHS}, confounder=_source("confounder"), xi=sides["xi"], eta=sides["eta"]
    )


def take_pilot(model: Model, n: int) -> None:
    """Open the planning tab with a model from the user's own data."""
    put_model(model)
    nearest = min(SAMPLE_SIZES, key=lambda size: abs(size - n))
    st.session_state.update(
        {key("preset"): OWN_DATA, key("own"): model, key("n"): nearest, "simulate_tab": "Plan a study"}
    )


def usual_options(responses: str) -> int:
    return len(LIKERT_SHARES.get(responses, LIKERT_SHARES["even"])) + 1


def _source_values(name: str, source: Source) -> dict[str, Any]:
    return {
        key(name, "distribution"): source.distribution,
        key(name, "df"): float(source.df),
        key(name, "mirrored"): source.mirrored,
    }


def _source(name: str) -> Source:
    return Source(value(name, "distribution"), value(name, "df"), value(name, "mirrored"))
