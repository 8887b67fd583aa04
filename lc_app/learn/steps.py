"""Six lessons, each with a few sentences, a control or two, and one live chart."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lc_app.charts.result import bootstrap_chart, p_value_chart, scatter_chart
from lc_app.learn.worlds import analysed, causal
from lc_app.report import sections
from lc_app.widgets.common import captioned, chart, kept
from lc_app.widgets.verdict import judgement, residuals
from lc_core import Analysis, Construct, Direction, Model, Source
from lc_core.base import confidence, fraction, number
from lc_core.simulation import PRESETS, RESPONSES

_TYPICAL_DRAW = 4  # a first sample that shows what the text describes
_SKEWED = Source("chi2", 2)
_SHAPES = {
    "very skewed": Source("chi2", 1),
    "skewed": Source("chi2", 4),
    "mildly skewed": Source("chi2", 15),
    "nearly normal": Source("chi2", 100),
    "normal": Source(),
}
_POSITIONS = {"close to ξ": "0a", "nearer ξ": "0b", "in the middle": "0", "nearer η": "0c", "close to η": "0d"}


def lesson(text: str) -> tuple[DeltaGenerator, DeltaGenerator]:
    """Write the text; return the places for the controls and for the chart."""
    words, picture = st.columns([2, 3], gap="large")
    words.markdown(text)
    return words, picture


def correlation() -> None:
    controls, picture = lesson(
        "Stressed people sleep badly. Does stress (**ξ**, xi) cause insomnia (**η**, eta), or is it the other way "
        "round?\n\nHere *you* decide the truth. Switch it: the cloud, the correlation and both regression lines stay "
        "the same but for chance. With normal variables, no statistic can tell the two worlds apart."
    )
    truth = kept(
        controls.radio,
        "The truth",
        "learn.truth",
        "xi->eta",
        options=["xi->eta", "eta->xi"],
        format_func=lambda each: Direction(each).describe(),
        horizontal=True,
    )
    path = kept(controls.slider, "Strength of the effect", "learn.path", 0.6, min_value=0.1, max_value=0.9, step=0.1)
    analysis = analysed(causal(Source(), path=path, direction=truth), 800)
    with picture:
        chart(
            "learn-scatter",
            analysis,
            lambda: scatter_chart(analysis.measurement.scores, analysis.names),
            "Scatter plot with both regression lines",
        )
        st.caption(f"*r* = {fraction(analysis.measurement.correlation)}, whichever variable you call the cause.")


def footprint() -> None:
    controls, picture = lesson(
        "From now on ξ causes η. Predict η from ξ, and what is left over, the *residual*, is pure noise that has "
        "nothing to do with ξ.\n\nPredict the wrong way round, and the residual still holds a piece of the cause. If "
        "the cause is not normal, that shows as a pattern. Make the cause more normal, and watch the footprint fade."
    )
    shape = kept(controls.select_slider, "Shape of the cause", "learn.shape", "very skewed", options=list(_SHAPES))
    _dependence(analysed(causal(_SHAPES[shape]), 800), controls, picture)


def items() -> None:
    controls, picture = lesson(
        "Nobody observes stress itself. Each item is the construct plus error, and the error blurs the footprint; it "
        "even leaves a false one in the true direction.\n\nCombining items into a *score* cancels some of the error. "
        "Start with one weak item, then add items or improve them."
    )
    count = kept(controls.slider, "Items for each construct", "learn.count", 1, min_value=1, max_value=10)
    loading = kept(
        controls.slider, "Loading of each item", "learn.loading", 0.6, min_value=0.4, max_value=0.95, step=0.05
    )
    _dependence(analysed(causal(_SKEWED, (loading,) * count), 800), controls, picture)


def bootstrap() -> None:
    controls, picture = lesson(
        "Latent Causation (LC) takes the dependence in the reverse direction minus that in the forward one. A "
        "positive difference favours ξ → η, but it might be luck.\n\nSo LC draws respondents at random, with "
        "replacement, and computes the difference again, 1,000 times. If the middle 95% of the differences are all "
        "on one side of zero, it names that direction."
    )
    shown = kept(
        controls.select_slider,
        "Resamples so far",
        "learn.shown",
        1,
        options=[1, 2, 3, 4, 5, 10, 20, 50, 100, 200, 500, 1000],
    )
    n = kept(controls.radio, "Respondents", "learn.n", 800, options=[150, 800], horizontal=True)
    analysis = analysed(causal(_SKEWED, (0.7, 0.8, 0.9), 0.5), n, n_boot=1000)
    lc = analysis.lc
    with picture:
        chart(
            "learn-bootstrap",
            (analysis, shown),
            lambda: bootstrap_chart(lc, analysis.names, shown),
            "The differences so far",
        )
        if shown < lc.n_boot:
            st.caption(f"Resample {shown} gave {number(lc.differences[shown - 1])}. Go on to 1,000 for the interval.")
        else:
            st.caption(
                f"The {confidence(lc.alpha)} interval runs from {number(lc.ci[0])} to {number(lc.ci[1])}: "
                f"{lc.direction.describe()}."
            )


def confounder() -> None:
    controls, picture = lesson(
        "Now neither causes the other: a hidden variable drives both. Direction Dependence Analysis (DDA) tests each "
        "direction on its own, and names one whenever just one test happens to reject.\n\nLC tests the *difference*, "
        "so it is fooled less often. But a skewed confounder that sits close to one construct fools LC too. So "
        "the verdict also fits a common cause to the answers; that catches most such samples, not all."
    )
    position = kept(
        controls.select_slider, "The confounder sits", "learn.position", "close to η", options=list(_POSITIONS)
    )
    is_skewed = kept(controls.toggle, "Skewed confounder", "learn.is_skewed", False)
    seed = st.session_state.get("learn.draw", _TYPICAL_DRAW)
    analysis = analysed(PRESETS[f"model{_POSITIONS[position]}{'_chi2' * is_skewed}"].model, 500, seed)
    with picture:
        chart(
            "learn-dda",
            analysis,
            lambda: p_value_chart(analysis.dda.values(), analysis.names),
            "p-values of DDA's tests",
        )
        _outcomes(
            {
                "DDA (HSIC, gamma)": analysis.dda["hsic_gamma"].direction,
                "LC": analysis.lc.direction,
                "Verdict": analysis.direction,
            }
        )
        st.button("Draw another sample", on_click=st.session_state.update, args=({"learn.draw": seed + 1},))


def floor() -> None:
    controls, picture = lesson(
        "Here both constructs are normal, so no direction can show. Now let most people tick “not at all” on η's "
        "items, as they do on any symptom checklist.\n\nThe floor makes η's score skewed, and LC takes the skewed "
        "variable for the cause. The verdict rests on a model of the answers themselves, which tells the floor of the "
        "items from the shape of the construct, and sees through it."
    )
    responses = kept(
        controls.radio,
        "Answers on η's items",
        "learn.responses",
        "even",
        options=["even", "mild", "floor"],
        format_func=RESPONSES.get,
    )
    even = Construct(responses="even")
    analysis = analysed(Model(xi=even, eta=replace(even, responses=responses)), 800, seed=1)
    with picture:
        captioned(sections.shapes(analysis), "learn", analysis)
        _outcomes({"LC": analysis.lc.direction, "Verdict": analysis.direction})


def _dependence(analysis: Analysis, controls: DeltaGenerator, picture: DeltaGenerator) -> None:
    controls.markdown(
        f"Dependence (HSIC): forward **{analysis.lc.forward:.2f}**, reverse **{analysis.lc.reverse:.2f}**"
    )
    with picture:
        residuals(analysis, "learn")


def _outcomes(found: dict[str, Direction]) -> None:
    """For data in which no direction can be found."""
    for column, (method, direction) in zip(st.columns(len(found)), found.items(), strict=True):
        badge = judgement(direction if direction.sign else Direction.UNDECIDED, Direction.UNDECIDED)
        column.markdown(f":small[{method}]  \n**{direction.describe()}** {badge.replace('wrong', 'fooled')}")
