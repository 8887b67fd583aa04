"""How people answer: extreme responding and straight-lining, in the item model and in the simulator."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import lc_core as lc

pytestmark = pytest.mark.usefixtures("brief_dda")
SCALE = lc.Construct(loadings=(0.7, 0.75, 0.8, 0.8, 0.85, 0.7, 0.75), responses="even")
MODEL = lc.Model(xi=replace(SCALE, source=lc.Source("uniform")), eta=replace(SCALE, responses="mild"))


def analysed(data, **settings):
    return lc.analyse(data, *MODEL.columns, n_boot=100, **settings)


@pytest.mark.parametrize("pivot", [0.0, 1.0])
def test_extreme_responding_is_recovered_and_reaches_the_planner(pivot):
    found = analysed(lc.simulate(replace(MODEL, extremity=0.4, pivot=pivot), 2000))
    styles, again = found.description.styles, lc.model_like(found)
    assert found.direction == "xi->eta" and found.latent_correlation == pytest.approx(0.49, abs=0.05)
    assert [styles.extremity, again.extremity] == pytest.approx([0.4, 0.4], abs=0.05)  # three nodes fall a little short
    assert [styles.pivot, again.pivot] == pytest.approx([pivot, pivot], abs=0.3)
    assert "1.4 times as far" in str(found) and not styles.has_straight_liners


@pytest.mark.parametrize(("responses", "extremity"), [("even", 0), ("continuous", 0.4)])
def test_no_style_is_fitted_where_none_shows_or_the_items_are_no_ratings(responses, extremity):
    scale = replace(SCALE, responses=responses)
    found = analysed(lc.simulate(lc.Model(-0.5, xi=scale, eta=scale, extremity=extremity), 600)).description
    assert found.styles.extremity == 0 and found.correlation.value == found.plain_correlation


@pytest.mark.parametrize("layout", ["as typed", "rescored", "seven options"])
def test_straight_liners_are_known_by_their_pattern(layout):
    data = lc.simulate(replace(MODEL, eta=replace(SCALE, options=7 if layout == "seven options" else 5)), 1000)
    clean, lines = analysed(data[80:]), np.arange(80)[:, None] % 5
    data.iloc[:80] = np.tile(lines + 1.0, 14)
    if layout == "rescored":
        data.loc[:79, ["x2", "x5", "y1", "y4"]] = 6 - data.loc[:79, ["x2", "x5", "y1", "y4"]]
    if layout == "seven options":
        data.iloc[:80, 7:] = np.tile(np.array([1.0, 2, 4, 5, 7])[lines], 7)
    found = analysed(data)
    assert found.direction == "xi->eta" and found.description.styles.straight_liners == pytest.approx(0.08, abs=0.01)
    assert found.latent_correlation == pytest.approx(clean.latent_correlation, abs=0.02)
    assert found.description.plain_correlation > found.latent_correlation + 0.04


def test_a_held_construct_is_measured_free_of_styles():
    rng = np.random.default_rng(0)
    shared, stretch = rng.standard_normal(2000), rng.lognormal(0, 0.45, 2000)
    data = pd.DataFrame()
    for side in "xyz":
        latent = shared if side == "z" else 0.7 * shared + np.sqrt(0.51) * rng.standard_normal(2000)
        data[[f"{side}{at}" for at in range(1, 8)]] = np.transpose(SCALE.draw_items(latent, rng, stretch))
    found = analysed(data, construct_covariates={"Z": list(data.filter(like="z"))})
    assert found.latent_correlation == pytest.approx(0, abs=0.06) and not found.verdict.claim.sign


def test_a_plan_gives_rating_scales_the_usual_styles():
    assert (lc.Plan(MODEL).model.extremity, lc.Plan(MODEL, usual_styles=False).model) == (0.35, MODEL)
    for model in lc.Model(), replace(MODEL, extremity=0.1):
        assert lc.Plan(model).model == model
