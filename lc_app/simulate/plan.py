"""How many respondents do I need?"""

import streamlit as st

from lc_app import visit
from lc_app.charts.study import plan_chart
from lc_app.duration import expected_seconds
from lc_app.report.spreadsheets import to_csv
from lc_app.simulate.model_state import OWN_DATA, value
from lc_app.simulate.one import NEEDS_A_MODEL
from lc_app.text import duration
from lc_app.widgets.common import chart, download, refusal
from lc_app.widgets.progress import follow
from lc_core import InputError, Plan
from lc_core.simulation import Conditions

_FROM_SCRATCH = (
    "Describe the study that you expect with the model's controls. To start from a pilot, run it on the Analyse "
    "page and press **Plan a study from these data**."
)
_FROM_PILOT = (
    "The model copies your items, and **assumes that the direction that fitted better is true**, whatever the verdict "
    "was. Its path and its distributions are those of the constructs behind the answers, so they differ from the "
    "scores' own. Change whatever your theory says otherwise."
)


def section(conditions: Conditions | None) -> None:
    st.header("How many respondents do I need?", anchor=False)
    st.markdown(_FROM_PILOT if value("preset") == OWN_DATA else _FROM_SCRATCH)
    if conditions is None:
        st.info(NEEDS_A_MODEL)
        return
    try:
        wanted = Plan(conditions.model)
    except InputError as error:
        refusal(error)
        return
    tab = visit.current()
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Find the sample size", type="primary"):
            tab.store["plan"] = wanted
            tab.start("plan", wanted.run, wanted)
        st.caption(f"At most {duration(sum(expected_seconds(tally.study) for tally in wanted.tallies))}.")
    if (job := tab.jobs.get("plan")) is None:
        return
    plan: Plan = tab.store["plan"]
    if plan.model != wanted.model:
        st.warning("**Out of date.** This curve is for an earlier model.")

    def so_far() -> None:
        if done := sum(len(tally.done) for tally in plan.tallies):
            chart("power", (job, done), lambda: plan_chart(plan), "Share of right verdicts against the sample size")

    if job.is_running:
        follow("plan", job, "Simulating ever larger studies", so_far)
        return
    if job.error:
        refusal(job.error)
    st.markdown(f"#### {plan}", anchors=False)
    so_far()
    st.caption(
        f"{plan.replications} simulated studies at each size, at α = .05. "
        "Bars are 95% Monte Carlo intervals. Count complete responses; the answer is only as good as the model."
    )
    download("Curve (CSV)", "power-curve.csv", lambda: to_csv(plan.curve()))
