"""The answer, LC's chart and the checks: the same on every page that shows a result."""

from functools import partial

import streamlit as st

from lc_app.charts.checks import CHECK_CHARTS
from lc_app.charts.result import bootstrap_chart, residual_chart
from lc_app.text import markdown
from lc_app.widgets.common import chart
from lc_core import Analysis
from lc_core.checks import Check, Status
from lc_core.wording import confidence, counted, number

_BADGES = {
    Status.PASS: ":green-badge[✓ Pass]",
    Status.FAIL: ":red-badge[✕ Fail]",
    Status.NOT_APPLICABLE: ":gray-badge[Not applicable]",
}


def published_lc(analysis: Analysis, key: str) -> None:
    lc = analysis.lc
    st.markdown(f"**Latent Causation, as published:** {markdown(lc.direction.describe(analysis.names))}")
    chart(
        f"{key}-bootstrap",
        analysis,
        lambda: bootstrap_chart(lc, analysis.names),
        "Histogram of the bootstrap differences",
    )
    undefined = f" The statistic was undefined in {counted(lc.n_undefined, 'resample')}." if lc.n_undefined else ""
    st.caption(
        f"Difference {number(lc.difference)}, {confidence(lc.alpha)} interval "
        f"\\[{number(lc.ci[0])}, {number(lc.ci[1])}\\], "
        f"from {lc.n_boot:,} resamples of {lc.n:,} respondents. LC names a direction when the interval is clear of "
        f"zero.{undefined}"
    )


def check_rows(analysis: Analysis, key: str) -> None:
    st.markdown("**Checks that a direction must survive**")
    for check in analysis.checks:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(
                f"{_BADGES[check.status]} **{check.title}**  \n:small[{markdown(check.sentence)}]",
                width="stretch",
            )
            if st.button("Chart", key=f"{key}-{check.key}", help=f"Show the chart for {check.title.lower()}"):
                st.dialog(check.title, width="medium")(partial(_check_dialog, analysis, check))()


def check_chart(analysis: Analysis, check_key: str, key: str) -> None:
    build, explanation = CHECK_CHARTS[check_key]
    chart(f"{key}-{check_key}", analysis, lambda: build(analysis), explanation)
    st.caption(explanation)


def residuals(analysis: Analysis, key: str) -> None:
    build = partial(residual_chart, analysis.measurement.fitted, analysis.names)
    chart(
        f"{key}-residuals",
        (analysis.measurement, analysis.names),
        build,
        "Residuals against the predictor, in both directions",
    )
    st.caption(
        "In the true direction the residuals ignore the predictor: the band (their mean ± 1 SD) is level and even. "
        "In the wrong direction it bends or tapers."
    )


def _check_dialog(analysis: Analysis, check: Check) -> None:
    st.markdown(f"{_BADGES[check.status]} {markdown(check.sentence)} {markdown(check.advice)}")
    check_chart(analysis, check.key, "check")
