"""The answer, LC's chart and the item model's evidence: the same on every page that shows a result."""

import streamlit as st

from lc_app.report import sections
from lc_app.text.markup import markdown
from lc_app.widgets.common import captioned
from lc_core import Analysis, Direction
from lc_core.verdict import Status

_BADGES = {Status.PASS: ":green-badge[✓ Pass]", Status.FAIL: ":red-badge[✕ Fail]"}


def published_lc(analysis: Analysis, key: str) -> None:
    names = analysis.names
    st.markdown(f"**Latent Causation, as published:** {markdown(analysis.lc.direction.describe(names))}")
    captioned(sections.bootstrap(analysis), key, analysis)
    outcomes = [test.direction for test in analysis.dda.values()]
    tally = "; ".join(f"{each.describe(names)} ({outcomes.count(each)})" for each in dict.fromkeys(outcomes))
    st.markdown(f"**DDA's three tests:** {markdown(tally)}")


def explanations(analysis: Analysis, key: str) -> None:
    content = sections.explanations(analysis)
    st.markdown(f"**{content.title}**")
    captioned(content, key, analysis)


def checks(analysis: Analysis, key: str) -> None:
    st.markdown(f"**What {markdown(analysis.verdict.leaning.describe(analysis.names))} must pass to be named**")
    rows, picture = st.columns(2, gap="large")
    for check in analysis.checks:
        rows.markdown(f"{_BADGES[check.status]} **{check.title}**  \n:small[{markdown(check.sentence)}]")
    with picture:
        captioned(sections.checks(analysis), key, analysis)


def residuals(analysis: Analysis, key: str) -> None:
    captioned(sections.residuals(analysis), key, analysis)


def judgement(found: Direction, truth: Direction) -> str:
    if found is truth:
        return ":green-badge[✓ right]"
    return ":red-badge[✕ wrong]" if found.sign else ":gray-badge[missed]"
