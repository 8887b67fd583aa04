"""One simulated data set, analysed as a real one would be, with the truth beside it."""

from functools import partial

import streamlit as st

from lc_app.examples import Example
from lc_app.report.spreadsheets import to_csv
from lc_app.server import handover
from lc_app.simulate.model_state import names
from lc_app.widgets import say
from lc_app.widgets.common import download
from lc_app.widgets.outcomes import outcomes
from lc_app.widgets.progress import in_background
from lc_app.widgets.verdict import checks, explanations, published_lc, residuals, scatter
from lc_core import Analysis, Model, analyse, simulate
from lc_core.base import DEFAULT_NAMES, Names, Runner, RunOptions, Settings
from lc_core.simulation import Conditions

NEEDS_A_MODEL = "Correct the model first."


def section(conditions: Conditions | None) -> None:
    if conditions is None:
        say.info(NEEDS_A_MODEL)
        return
    model, seed = conditions.model, st.session_state.get("model.draw", 0)
    content = partial(_as_csv, conditions, seed)
    with st.container(horizontal=True):
        st.button("Draw again", type="primary", on_click=st.session_state.update, kwargs={"model.draw": seed + 1})
        download("Download the data", "simulated.csv", content)
        if st.button("Send to Analyse"):
            xi, eta = model.columns
            notice = f"Simulated data, not real people. Truth: {truth_text(model, names())}."
            handover.send(
                "analyse",
                Example("Simulated", notice, "simulated.csv", Settings(tuple(xi), tuple(eta), names()), content),
            )
    analysis = in_background(
        "one", (conditions, seed, names()), partial(_analyse, conditions, seed, names()), "Analysing"
    )
    if analysis is None:
        return
    with st.container(border=True):
        truth, *methods = st.columns(3)
        say.text(t"Truth\n#### {truth_text(model, names())}", truth, anchors=False)
        for column, (title, (words, badge)) in zip(methods, outcomes(analysis, model.truth).items(), strict=True):
            say.text(t"{title}\n#### {words} {badge}", column, anchors=False)
        say.caption(t"**{analysis.headline}.** {analysis.reason}")
    left, right = st.columns(2)
    with left:
        st.markdown("**The two scores**")
        scatter(analysis, "one")
    with right:
        published_lc(analysis, "one")
    if analysis.description:
        explanations(analysis, "one")
        checks(analysis, "one")
    residuals(analysis, "one")


def truth_text(model: Model, names: Names = DEFAULT_NAMES) -> str:
    is_confounded = bool(model.confounder_to_xi and model.confounder_to_eta) or all(
        (model.second_group, model.shift_xi, model.shift_eta)
    )
    if model.truth.sign:
        return model.truth.describe(names) + (", plus a common cause" if is_confounded else "")
    return "only a common cause" if is_confounded else "no relation"


def _as_csv(conditions: Conditions, seed: int) -> bytes:
    return to_csv(simulate(conditions.model, conditions.n, seed))


def _analyse(conditions: Conditions, seed: int, names: Names, runner: Runner) -> Analysis:
    data = simulate(conditions.model, conditions.n, seed)
    run: RunOptions = {"progress": runner.progress, "cancel": runner.cancel}
    return analyse(data, *conditions.model.columns, n_boot=conditions.n_boot, names=names, **run)
