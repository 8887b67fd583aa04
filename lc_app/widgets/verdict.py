"""The answer, LC's chart and the item model's evidence: the same on every page that shows a result."""

from functools import partial
from string.templatelib import Template

import streamlit as st

from lc_app.charts.result import scatter_chart
from lc_app.report import sections
from lc_app.widgets import say
from lc_app.widgets.common import captioned, chart
from lc_core import Analysis, Direction
from lc_core.verdict import Status, leaning_phrase

_BADGES = frozendict(
    {
        Status.PASS: t":green-badge[✓ Pass]",
        Status.FAIL: t":red-badge[✕ Fail]",
        Status.NOT_APPLICABLE: t":gray-badge[Set aside]",
    }
)


def published_lc(analysis: Analysis, key: str) -> None:
    names = analysis.names
    say.text(t"**Latent Causation, as published:** {analysis.lc.direction.describe(names)}")
    captioned(sections.bootstrap(analysis), key, analysis)
    outcomes = [test.direction for test in analysis.dda.values()]
    tally = "; ".join(f"{each.describe(names)} ({outcomes.count(each)})" for each in dict.fromkeys(outcomes))
    say.text(t"**DDA's three tests{', unweighted' * analysis.items.sampling.is_weighted}:** {tally}")


def explanations(analysis: Analysis, key: str) -> None:
    content = sections.explanations(analysis)
    say.text(t"**{content.title}**")
    captioned(content, key, analysis)


def checks(analysis: Analysis, key: str) -> None:
    say.text(t"**What {leaning_phrase(analysis.verdict, analysis.names)} must pass to be named**")
    rows, picture = st.columns(2, gap="large")
    for check in analysis.checks:
        say.text(t"{_BADGES[check.status]} **{check.title}**  \n:small[{check.sentence}]", rows)
    with picture:
        captioned(sections.checks(analysis), key, analysis)


def residuals(analysis: Analysis, key: str) -> None:
    captioned(sections.residuals(analysis), key, analysis)


def scatter(analysis: Analysis, key: str) -> None:
    build = partial(scatter_chart, analysis.measurement.scores, analysis.names)
    chart(f"{key}-scatter", analysis, build, "Scatter plot of the scores, with both regression lines")


def judgement(found: Direction, truth: Direction, wrong: str = "wrong") -> Template:
    if found is truth:
        return t":green-badge[✓ right]"
    return t":red-badge[✕ {wrong}]" if found.sign else t":gray-badge[missed]"
