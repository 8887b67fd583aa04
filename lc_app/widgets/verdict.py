"""The answer, LC's chart and the checks: the same on every page that shows a result."""

from functools import partial

import streamlit as st

from lc_app.report import sections
from lc_app.text import markdown
from lc_app.widgets.common import captioned
from lc_core import Analysis, Direction
from lc_core.verdict import Check, Status

_BADGES = {
    Status.PASS: ":green-badge[✓ Pass]",
    Status.FAIL: ":red-badge[✕ Fail]",
    Status.NOT_APPLICABLE: ":gray-badge[Not applicable]",
}


def published_lc(analysis: Analysis, key: str) -> None:
    lc = analysis.lc
    st.markdown(f"**Latent Causation, as published:** {markdown(lc.direction.describe(analysis.names))}")
    captioned(sections.bootstrap(analysis), key, analysis)


def check_rows(analysis: Analysis, key: str) -> None:
    st.markdown("**Checks that a direction must survive**")
    for check in analysis.checks:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(
                f"{_BADGES[check.status]} **{check.title}**  \n:small[{markdown(check.sentence)}]", width="stretch"
            )
            if st.button("Chart", key=f"{key}-{check.key}", help=f"Show the chart for {check.title.lower()}"):
                st.dialog(check.title, width="medium")(partial(_check_dialog, analysis, check))()


def check_chart(analysis: Analysis, check_key: str, key: str) -> None:
    captioned(sections.check(analysis, check_key), key, analysis)


def residuals(analysis: Analysis, key: str) -> None:
    captioned(sections.residuals(analysis), key, analysis)


def judgement(found: Direction, truth: Direction) -> str:
    if found is truth:
        return ":green-badge[✓ right]"
    return ":red-badge[✕ wrong]" if found.sign else ":gray-badge[missed]"


def _check_dialog(analysis: Analysis, check: Check) -> None:
    st.markdown(f"{_BADGES[check.status]} {markdown(check.sentence)} {markdown(check.advice)}")
    check_chart(analysis, check.key, "check")
