"""The answer, LC's chart and the item model's evidence: the same on every page that shows a result."""

from functools import partial
from string.templatelib import Template

import streamlit as st

from lc_app.charts.result import scatter_chart
from lc_app.report import sections
from lc_app.report.tables import dda_tally
from lc_app.text.markup import joined
from lc_app.widgets import say
from lc_app.widgets.common import captioned, chart, panel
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
    names, published = analysis.names, analysis.lc.direction
    unbacked = "(scores alone, not the verdict)" * bool(published.sign and published is not analysis.direction)
    say.text(t"**Latent Causation, as published:** {published.describe(names)} {unbacked}")
    captioned(sections.bootstrap(analysis), key, analysis)
    say.text(t"**DDA's three tests{', unweighted' * analysis.items.sampling.is_weighted}:** {dda_tally(analysis)}")


def explanations(analysis: Analysis, key: str) -> None:
    content = sections.explanations(analysis)
    say.text(t"**{content.title}**")
    captioned(content, key, analysis)


def checks(analysis: Analysis, key: str) -> None:
    say.text(t"**What {leaning_phrase(analysis.verdict, analysis.names)} must pass to be named**")
    lines = (t"{_BADGES[check.status]} **{check.title}.** {check.sentence}" for check in analysis.checks)
    say.text(joined(t"  \n", lines))
    if opened := panel("What these explanations and checks mean", f"{key}-checks"):
        with opened:
            words, picture = st.columns(2, gap="large")
            say.paragraphs(sections.glossary(), words)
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
