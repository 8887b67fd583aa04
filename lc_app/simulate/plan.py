"""How many respondents do I need?"""

from functools import partial

import pandas as pd
import streamlit as st

from lc_app.charts.study import plan_chart
from lc_app.report.spreadsheets import to_csv
from lc_app.runs.duration import expected_seconds
from lc_app.server import visit
from lc_app.simulate.model_state import OWN_DATA, names, value
from lc_app.simulate.one import NEEDS_A_MODEL
from lc_app.simulate.preregistration import paragraph, plan_file
from lc_app.text.plain import duration
from lc_app.widgets import say
from lc_app.widgets.common import chart, download, kept
from lc_app.widgets.progress import follow
from lc_core import InputError, Model, Plan
from lc_core.simulation import CURVE_SHARE, Conditions, lacks_styles

_FROM_SCRATCH = (
    "Describe the study that you expect with the model's controls. To start from a pilot, run it on the Analyse "
    "page and press **Plan a study from these data**. That needs two or more items a construct, to fit their loadings."
)


def section(conditions: Conditions | None) -> None:
    st.header("How many respondents do I need?", anchor=False)
    if conditions is None:
        say.info(NEEDS_A_MODEL)
        return
    origin = _introduce(conditions.model)
    about = "Real people differ in how far out on a scale they answer, which costs a little power."
    usual_styles = not lacks_styles(conditions.model) or kept(
        st.checkbox, "With ordinary response styles", "plan-styles", True, help=about
    )
    try:
        wanted = Plan(conditions.model, names=names(), usual_styles=usual_styles)
    except InputError as error:
        say.error(error)
        return
    tab = visit.current()
    earlier, job = tab.store.get("plan"), tab.jobs.get("plan")
    is_begun = earlier and (earlier.model, earlier.names) == (wanted.model, wanted.names) and not earlier.is_complete
    is_under_way = bool(is_begun and job and job.is_running)
    with st.container(horizontal=True, vertical_alignment="center"):
        label = "Continue" if is_begun and not is_under_way else "Find the sample size"
        if st.button(label, key="plan-start", type="primary", disabled=is_under_way) and not is_under_way:
            tab.store |= {"plan": earlier if is_begun else wanted, "plan origin": origin}
            tab.start("plan", tab.store["plan"].run, wanted)
            st.rerun()
        longest = sum(expected_seconds(tally.study) for tally in wanted.tallies) / CURVE_SHARE
        say.caption(f"Up to {duration(longest)}; it stops once a size is enough.")
    if (job := tab.jobs.get("plan")) is None:
        return
    plan: Plan = tab.store["plan"]
    if (plan.model, plan.names) != (wanted.model, wanted.names):
        st.warning("**Out of date.** This curve is for an earlier model.")

    def so_far() -> None:
        if done := sum(len(tally.done) for tally in plan.tallies):
            chart(
                "power",
                (job, done, plan.is_complete),
                lambda: plan_chart(plan),
                "Share of right verdicts against the sample size",
            )

    if job.is_running:
        follow("plan", job, "Simulating ever larger studies", so_far, seconds=1.5)
        return
    if job.error:
        say.error(job.error)
    say.text(t"#### {plan.headline}", anchors=False)
    say.paragraphs(plan.details + plan.advice)
    so_far()
    say.caption(
        f"{plan.replications} simulated studies at each size, at α = .05. "
        "Bars are 95% Monte Carlo intervals, and the range of n is where they include 80%. Count complete responses; "
        "the answer is only as good as the model."
    )
    with st.container(horizontal=True):
        if plan.is_complete:
            download("Plan (text)", "plan.txt", partial(plan_file, plan, tab.store["plan origin"]))
        download(
            "Curve (CSV)",
            "power-curve.csv",
            lambda: to_csv(pd.concat([plan.curve(), plan.curve("ruling"), plan.errors()])),
        )
    if plan.is_complete:
        st.markdown("**For a preregistration**")
        st.code(paragraph(plan, tab.store["plan origin"]), language=None, wrap_lines=True)


def _introduce(model: Model) -> str:
    """Say where the model comes from, and return that as a sentence for the plan."""
    if value("preset") != OWN_DATA or not model.path:
        st.markdown(_FROM_SCRATCH)
        return "The model reflects our expectations."
    is_fit, pilot = model == value("own"), f"a pilot of {value('pilot_n'):,} respondents"
    start = "is the item model that was fitted to your pilot" if is_fit else "has been changed from your pilot's"
    say.text(
        t"The model {start}, and **assumes that {model.truth.describe(names())} is true**, whatever the verdict was. "
        t"A small pilot can make the shapes look less normal than they are, and the n too small. "
        t"{'Change whatever your theory says otherwise.' if is_fit else '“Reset to the preset” brings the fit back.'}"
    )
    return f"The model was fitted to {pilot}." if is_fit else f"We started from {pilot}, and then changed the model."
