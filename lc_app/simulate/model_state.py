"""The model under construction, kept as the values of its widgets, which may be impossible together."""

from dataclasses import fields
from typing import Any

import streamlit as st

from lc_core import Construct, Model, Source
from lc_core.base import DEFAULT_NAMES, Names
from lc_core.simulation import FITTED, LIKERT_SHARES

_NUMBERS = tuple(each.name for each in fields(Model) if each.name not in ("xi", "eta", "confounder"))
_FLAWS = ("bend", "growing_errors", "zeros")
SAMPLE_SIZES = (50, 100, 200, 300, 400, 500, 750, 1000, 1500, 2000, 3000, 5000, 10_000, 20_000)
OWN_DATA = "own data"


def key(*parts: str) -> str:
    return ".".join(("model", *parts))


def value(*parts: str) -> Any:
    return st.session_state[key(*parts)]


def put_model(model: Model) -> None:
    values = {key(name): getattr(model, name) for name in _NUMBERS} | _source_values("confounder", model.confounder)
    for side in ("xi", "eta"):
        construct: Construct = getattr(model, side)
        sizes = [abs(loading) for loading in construct.loadings]
        values |= _source_values(side, construct.source) | _source_values(f"{side}_errors", construct.errors)
        values |= {key(side, name): getattr(construct, name) for name in _FLAWS} | {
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
            _source(f"{side}_errors"),
            *(value(side, name) for name in _FLAWS),
        )
        for side in ("xi", "eta")
    }
    return Model(
        **{name: value(name) for name in _NUMBERS}, confounder=_source("confounder"), xi=sides["xi"], eta=sides["eta"]
    )


def take_pilot(model: Model, n: int, names: Names) -> None:
    """Open the planning tab with a model from the user's own data."""
    put_model(model)
    nearest = min(SAMPLE_SIZES, key=lambda size: abs(size - n))
    pilot = {key("preset"): OWN_DATA, key("own"): model, key("names"): names, key("n"): nearest}
    st.session_state.update(pilot | {key("pilot_n"): n}, simulate_tab="Plan a study")


def names() -> Names:
    """The pilot's, while the model starts from it."""
    return value("names") if value("preset") == OWN_DATA else DEFAULT_NAMES


def usual_options(responses: str) -> int:
    return len(LIKERT_SHARES.get(responses, LIKERT_SHARES["even"])) + 1


def _source_values(name: str, source: Source) -> dict[str, Any]:
    return {
        key(name, "distribution"): source.distribution,
        key(name, "df"): float(source.df),
        key(name, "mirrored"): source.mirrored,
        key(name, "shape"): source.shape,
    }


def _source(name: str) -> Source:
    shape = value(name, "shape") if value(name, "distribution") == FITTED else Source.shape
    return Source(value(name, "distribution"), value(name, "df"), value(name, "mirrored"), shape)
