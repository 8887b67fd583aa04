"""The lessons, each with a few sentences, a control or two, and one live chart."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lc_app.charts.result import bootstrap_chart, p_value_chart, scatter_chart
from lc_app.charts.study import correlations_chart
from lc_app.learn import steady
from lc_app.learn.worlds import analysed, causal, scored
from lc_app.report import sections
from lc_app.widgets import say
from lc_app.widgets.common import chart, kept
from lc_app.widgets.outcomes import outcomes
from lc_app.widgets.verdict import judgement
from lc_core import Analysis, Construct, Direction, Model, Source
from lc_core.base import confidence, decimal, fraction, number
from lc_core.scores import omega
from lc_core.simulation import PRESETS, RESPONSES
from lc_core.verdict import styles_sentence

_TYPICAL_DRAW = 4  # a first sample that shows what the text describes
_LARGE_ENOUGH = 2000  # for the footprint to follow the items more than chance
_SKEWED = Source("chi2", 2)
_SHAPES = frozendict(
    {
        "very skewed": Source("chi2", 1),
        "skewed": Source("chi2", 4),
        "mildly skewed": Source("chi2", 15),
        "nearly normal": Source("chi2", 100),
        "normal": Source(),
    }
)
_POSITIONS = frozendict(
    {"close to ξ": "0a", "nearer ξ": "0b", "in the middle": "0", "nearer η": "0c", "close to η": "0d"}
)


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
    analysis = scored(causal(Source(), path=path, direction=truth), 800)
    with picture:
        build = steady.held(
            partial(scatter_chart, analysis.measurement.scores, analysis.names), (-4.5, 4.5), (-4.5, 4.5)
        )
        chart("learn-scatter", analysis, build, "Scatter plot of the scores, with both regression lines")
        say.caption(t"*r* = {fraction(analysis.measurement.correlation)}, whichever variable you call the cause.")


def footprint() -> None:
    controls, picture = lesson(
        "From now on ξ causes η. Predict η from ξ, and what is left over, the *residual*, is pure noise that has "
        "nothing to do with ξ.\n\nPredict the wrong way round, and the residual still holds a piece of the cause. If "
        "the cause is not normal, that shows as a pattern. HSIC (the Hilbert–Schmidt independence criterion) puts a "
        "number on any such pattern: near 0 means none. Make the cause more normal, and watch the footprint fade."
    )
    shape = kept(controls.select_slider, "Shape of the cause", "learn.shape", "very skewed", options=list(_SHAPES))
    analysis = scored(causal(_SHAPES[shape]), 800)
    lc = analysis.lc
    say.text(t"Pattern (HSIC): right way **{lc.forward:.2f}**, wrong way **{lc.reverse:.2f}**", controls)
    with picture:
        steady.residuals(analysis)


def items() -> None:
    controls, picture = lesson(
        "Nobody observes stress itself. Each item is the construct plus error, and the error blurs the footprint; it "
        "even leaves a false one in the true direction.\n\nCombining items into a *score* cancels some of the error, "
        "and the footprint comes back. Start with one weak item, then add items or improve them."
    )
    count = kept(controls.slider, "Items for each construct", "learn.count", 1, min_value=1, max_value=10)
    loading = kept(
        controls.slider, "Loading of each item", "learn.loading", 0.6, min_value=0.4, max_value=0.95, step=0.05
    )
    analysis = scored(causal(_SKEWED, (loading,) * count), _LARGE_ENOUGH)
    error = 1 - omega(np.full(count, loading))
    say.text(
        t"Error in each score: **{error:.0%}** of its variance  \n"
        t"Footprint (wrong way's HSIC less the right way's): **{decimal(analysis.lc.difference)}**",
        controls,
    )
    with picture:
        steady.residuals(analysis)


def bootstrap() -> None:
    controls, picture = lesson(
        "Latent Causation (LC) takes the HSIC of η → ξ minus that of ξ → η. A positive difference favours ξ → η, but "
        "it might be luck.\n\nSo LC draws respondents at random, with replacement, and computes the difference again, "
        "1,000 times. If the middle 95% of the differences are all on one side of zero, it names that direction. Go on "
        "to 1,000, then try fewer respondents."
    )
    counts = [1, 2, 3, 4, 5, 10, 20, 50, 100, 200, 500, 1000]
    shown = kept(controls.select_slider, "Resamples so far", "learn.shown", 1, options=counts)
    n = kept(controls.radio, "Respondents", "learn.n", 800, options=[60, 150, 800], horizontal=True)
    analysis = scored(causal(_SKEWED, (0.7, 0.8, 0.9), 0.5), n, n_boot=1000)
    lc = analysis.lc
    with picture:
        build = steady.held(partial(bootstrap_chart, lc, analysis.names, shown), (-1.5, 7))
        chart("learn-bootstrap", (analysis, shown), build, "The differences so far")
        if shown < lc.n_boot:
            say.caption(f"Resample {shown} gave {number(lc.differences[shown - 1])}. Go on to 1,000 for the interval.")
        else:
            span = f"The {confidence(lc.alpha)} interval runs from {number(lc.ci[0])} to {number(lc.ci[1])}"
            named = f"clear of zero, so LC names {lc.direction.describe()}"
            say.caption(f"{span}: {named if lc.direction.sign else 'it includes zero, so LC is undecided'}.")


def confounder() -> None:
    controls, picture = lesson(
        "Now neither causes the other: a hidden variable drives both. An older method, Direction Dependence Analysis "
        "(DDA), tests each direction's residual for a pattern, and names a direction whenever just one of the two "
        "tests finds one.\n\nLC tests the *difference*, so it is fooled less often. But a skewed confounder that sits "
        "close to one construct fools LC too. So this dashboard gives its own *verdict*: it fits both directions and a "
        "common cause to the answers, and names a direction only if that clearly fits best. This catches most such "
        "samples, not all."
    )
    position = kept(
        controls.select_slider, "The confounder sits", "learn.position", "close to η", options=list(_POSITIONS)
    )
    is_skewed = kept(controls.toggle, "Skewed confounder", "learn.is_skewed", False)
    seed = st.session_state.get("learn.draw", _TYPICAL_DRAW)
    analysis = analysed(PRESETS[f"model{_POSITIONS[position]}{'_chi2' if is_skewed else ''}"].model, 500, seed)
    with picture:
        build = partial(p_value_chart, analysis.dda.values(), analysis.names)
        chart("learn-dda", analysis, build, "p-values of DDA's tests")
        _outcomes(analysis, with_dda=True)
        st.button("Draw another sample", on_click=st.session_state.update, args=({"learn.draw": seed + 1},))


def floor() -> None:
    controls, picture = lesson(
        "Here both constructs are normal, so no direction can show. Now let most people tick “not at all” on η's "
        "items, as they do on any symptom checklist.\n\nThe floor makes η's score skewed, and LC takes the skewed "
        "variable for the cause. The verdict is not fooled; the next step shows why."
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
        steady.show(sections.bootstrap(analysis), analysis, (-6.5, 1.5))
        _outcomes(analysis)


def through_a_floor() -> None:
    controls, picture = lesson(
        "Now a skewed ξ really causes η, and η's items can have a floor. A score cannot tell a floor from a skewed "
        "construct.\n\nThe verdict rests on an *item model*. It gives each item a curve, so that a pile of “not at "
        "all” is explained by where the item starts to rise. What is left is the shape of the construct itself. Add "
        "the floor: η's bars pile up at the left, but its line stays much the same."
    )
    has_floor = kept(controls.toggle, "A floor on η's items", "learn.has_floor", False)
    items = Construct(loadings=(0.8,) * 6, responses="even")
    model = Model(
        xi=replace(items, source=Source("chi2", 4)), eta=replace(items, responses="floor" if has_floor else "even")
    )
    analysis = analysed(model, _LARGE_ENOUGH)
    with controls:
        _outcomes(analysis, model.truth)
    with picture:
        steady.shapes(analysis)
        steady.show(sections.curves(analysis), analysis)


def styles() -> None:
    controls, picture = lesson(
        "People also differ in *how* they answer. *Straight-liners* tick one option all the way down. *Extreme "
        "responders* go for the ends of every scale, while others keep to the middle.\n\nA style acts on both "
        "questionnaires, like a hidden common cause. Add straight-liners, and the constructs seem more closely "
        "related than they are; extreme responding does far less harm here. The item model looks for both styles, and "
        "allows for them. It has no term for agreeing with everything."
    )
    share = kept(
        controls.slider, "Straight-liners", "learn.liners", 0, min_value=0, max_value=15, step=5, format="%d%%"
    )
    is_extreme = kept(controls.toggle, "Extreme responding", "learn.is_extreme", False)
    items = Construct(loadings=(0.8,) * 4, responses="mild")
    model = Model(0.3, xi=items, eta=items, straight_liners=share / 100, extremity=0.5 * is_extreme, pivot=0.0)
    analysis = analysed(model, _LARGE_ENOUGH, seed=1)
    found = analysis.description
    assert found is not None
    estimates = {"Ignoring styles": found.plain_correlation, "Allowing for styles": found.correlation.value}
    with picture:
        build = partial(correlations_chart, estimates, model.path)
        chart("learn-styles", analysis, build, "The latent correlation, with and without allowing for styles")
        say.caption(styles_sentence(found))


def _outcomes(analysis: Analysis, truth: Direction = Direction.UNDECIDED, *, with_dda: bool = False) -> None:
    found = outcomes(analysis, truth, "fooled")
    if with_dda:
        by_dda = analysis.dda["hsic_gamma"].direction
        badge = judgement(by_dda if by_dda.sign else Direction.UNDECIDED, truth, "fooled")
        found = {"DDA (HSIC, gamma)": (by_dda.describe(), badge)} | found
    for column, (method, (words, badge)) in zip(st.columns(len(found)), found.items(), strict=True):
        say.text(t":small[{method}]  \n**{words}** {badge}", column)
