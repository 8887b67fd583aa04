"""Scoring, covariates, missing answers, groups, and what is said about the items."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import lc_core as lc
from lc_core.simulation.presets import PRESETS

XI, ETA = lc.Model().columns


def analysed(data, xi=XI, eta=ETA, **settings):
    return lc.analyse(data, xi, eta, n_boot=100, **settings)


def test_covariates_are_partialled_out_within_each_resample():
    from benchmarks import plain
    from lc_core.base.numeric import random_stream

    data = lc.simulate(n=70).assign(age=np.arange(70.0), site=[1, 2, 3, 3, 2] * 14)
    rows = data.iloc[random_stream(0, "bootstrap").integers(70, size=(64, 70), dtype=np.uint32)[0]]
    design = np.column_stack([rows.age, pd.get_dummies(rows.site)]).astype(float)
    x, y = ((s := plain.score(rows[side].to_numpy())) - design @ np.linalg.lstsq(design, s)[0] for side in (XI, ETA))
    result = lc.latent_causation(data, XI, ETA, n_boot=64, covariates=["age", "site"], categorical=["site"])
    assert result.differences[0] == pytest.approx(
        plain.hsic(y, plain.residual(x, y)) - plain.hsic(x, plain.residual(y, x))
    )


def test_scorings(causal):
    flipped = causal.assign(x2=-3 * causal.x2)
    mean = lc.describe_items(flipped, XI, ETA, scoring="mean").scores[0]
    assert np.corrcoef(mean, flipped.x1 - flipped.x2 + flipped.x3)[0, 1] == pytest.approx(1)
    loadings = np.array([0.7, 0.8, 0.9])
    factor = lc.describe_items(flipped, XI, ETA, scoring="factor").scores[0]
    assert np.corrcoef(factor, causal[XI] @ (loadings / (1 - loadings**2)))[0, 1] > 0.998


def test_small_differences_of_p_values_count_as_zero():
    data = lc.simulate("model0d_chi2", 800)
    published, cut = (
        lc.latent_causation(data, XI, ETA, statistic="hsic_p", n_boot=100, p_threshold=each) for each in (0, 0.01)
    )
    assert published.direction == "eta->xi" and cut.direction == "undecided"
    assert np.array_equal(cut.differences, np.where(np.abs(published.differences) < 0.01, 0, published.differences))


def test_measurement():
    model = replace(PRESETS["floor"].model, xi=lc.Construct(loadings=(-0.7, 0.8, 0.9)))
    data = lc.simulate(model, 5000)
    found = lc.describe_items(data, XI, ETA)
    xi, eta = found.scales
    assert xi.items["reversed"].tolist() == [True, False, False]
    assert xi.items["loading"].tolist() == pytest.approx([0.7, 0.8, 0.9], abs=0.02)
    assert xi.omega == pytest.approx(2.4**2 / (2.4**2 + 1.06), abs=0.01)
    assert eta.cronbach_alpha == pytest.approx(1.5 * (1 - data[ETA].var().sum() / data[ETA].sum(axis=1).var()))
    assert eta.floor == pytest.approx(0.55, abs=0.02) and xi.is_one_dimensional
    assert lc.describe_items(data, XI, ETA, reverse=["x2", "x3"]).correlation == pytest.approx(-found.correlation)


def test_cautions_before_the_run():
    data = lc.simulate(lc.Model(0.0, eta=lc.Construct(loadings=(0.3, 0.8, 0.8))), 150, seed=1)
    cautions = " ".join(lc.describe_items(data, XI, ETA).cautions(("Stress", "Sleep")))
    for phrase in (
        "not detectably correlated",
        "normally distributed",
        "With 150 respondents",
        "Weak items in Sleep: “y1”",
    ):
        assert phrase in cautions
    assert not lc.describe_items(lc.simulate(n=800), ["x1", "x2", "y1", "y2"], ["y3"]).scales[0].is_one_dimensional


def test_scores_from_the_answered_items(causal):
    gaps = causal.copy()
    gaps.loc[:99, "x1"], gaps.loc[:9, "x2"] = np.nan, np.nan
    analysis = analysed(gaps, min_answered=0.6)
    assert (analysis.n, analysis.items.n_dropped) == (1190, 10)
    assert np.corrcoef(analysis.measurement.scores[0, :90], causal.loc[10:99, ["x2", "x3"]].sum(axis=1))[0, 1] > 0.999


def test_groups(causal):
    data = causal.assign(wave=["a"] * 700 + ["b"] * 470 + ["c"] * 25 + [None] * 5)
    found = lc.analyse_groups(data, XI, ETA, "wave", n_boot=100)
    assert list(found.groups) == ["a", "b"] and list(found.left_out) == ["c", "No answer"]
    assert found.groups["b"].lc.ci == analysed(data[data.wave == "b"]).lc.ci
    assert found.caution.startswith("This makes 2 tests")
    assert found.groups["b"].verdict.margin == pytest.approx(stats.norm.ppf(0.05 / 2) ** 2)


def test_copies_of_a_row_in_its_cluster_do_not_make_a_score_look_less_normal():
    people = lc.simulate("normal", 300).rename_axis("person").reset_index()
    days = people.loc[people.index.repeat(20)]
    alone, naive, clustered = (
        lc.describe_items(data, XI, ETA, cluster=cluster).scales[0]
        for data, cluster in ((people, None), (days, None), (days, "person"))
    )
    assert alone.looks_normal and clustered.looks_normal and not naive.looks_normal
    assert clustered.shape.skewness_z == pytest.approx(alone.shape.skewness_z, abs=0.05)


@pytest.mark.parametrize("scoring", ["pca", "mean", "factor"])
def test_a_marked_item_counts_in_reverse_even_against_its_scale(causal, scoring):
    def weights(found):
        return np.linalg.lstsq(causal[XI] - causal[XI].mean(), found.scores[0])[0]

    usual, found = (lc.describe_items(causal, XI, ETA, reverse=marks, scoring=scoring) for marks in ([], ["x2"]))
    assert found.scales[0].items["reversed"].tolist() == [False, True, False]
    ratios = weights(found) / weights(usual)
    assert ratios / abs(ratios[0]) == pytest.approx([1, -1, 1])


@pytest.mark.parametrize(("sign", "marks"), [(1, {"reverse": ["x1"]}), (-1, {"not_reversed": XI})])
def test_an_item_keyed_against_its_scale_is_not_called_weak(causal, sign, marks):
    analysis = analysed(causal.assign(x1=sign * causal.x1), **marks)
    cautions = " ".join(analysis.measurement.cautions())
    assert "run against “x1”" in cautions and "Weak" not in cautions and analysis.direction == "xi->eta"


def test_filled_gaps_do_not_inflate_reliability():
    causal = lc.simulate(n=10_000)
    gaps = causal.mask(np.random.default_rng(0).random(causal.shape) < 0.25)
    whole, partial = (lc.describe_items(data, XI, ETA, min_answered=0.5).scales[0] for data in (causal, gaps))
    assert partial.omega == pytest.approx(whole.omega, abs=0.01)


def test_keyed_items_stay_as_they_are_and_the_others_follow(causal):
    data = causal.assign(x2=-causal.x2, x4=-causal.x1 + causal.y3 / 10)

    def reversed_items(xi, **keys):
        items = lc.describe_items(data, xi, ["y1"], **keys).scales[0].items
        return sorted(items.index[items["reversed"]])

    assert reversed_items(XI, not_reversed=["x2"]) == ["x1", "x3"]
    assert reversed_items(XI, reverse=["x1", "x2"], not_reversed=["x3"]) == ["x1", "x2"]
    assert reversed_items(["x4", "x2", "x1", "x3"]) == reversed_items(["x1", "x2", "x3", "x4"]) == ["x2", "x4"]
    with pytest.raises(lc.InputError, match="both as reversed"):
        reversed_items(XI, reverse=["x1"], not_reversed=["x1"])


def test_two_values_have_a_negative_z_of_kurtosis():
    data = lc.simulate("skewed", 1200).assign(x1=np.arange(1200) % 2)
    shape = lc.analyse(data, ["x1"], ["y1", "y2"], n_boot=40).measurement.scales[0].shape
    assert shape.kurtosis == pytest.approx(-2) and shape.kurtosis_z < -10 and shape.kurtosis_p < 0.001
