"""Weights, strata and clusters; and the dimensions of a scale. complex_sample.R gives the values from R."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lc_core as lc
from benchmarks.studies import in_clusters, informative, ratings
from lc_core.base import Settings
from lc_core.scores import Sampling, prepare_items
from lc_core.scores.polychoric import polychoric

FOLDER = Path(__file__).parents[1] / "reference"
DATA, R = pd.read_csv(FOLDER / "complex_sample.csv"), json.loads((FOLDER / "complex_sample.json").read_text())
X, Y = [f"x{at}" for at in range(1, 6)], [f"y{at}" for at in range(1, 7)]
DESIGN = {"weights": "weight", "strata": "stratum", "cluster": "psu"}


def test_weighted_values_and_their_error_agree_with_survey():
    found = lc.describe_items(DATA, X, Y, scoring="mean", **DESIGN)
    assert [found.correlation] == pytest.approx(R["r"], rel=1e-8)
    assert found.scales[0].items["mean"].tolist() == pytest.approx(R["means"], rel=1e-8)
    assert (found.scales[0].items["sd"] ** 2).tolist() == pytest.approx(R["variances"], rel=1e-8)
    sampling = prepare_items(DATA, Settings(tuple(X), tuple(Y), **DESIGN)).sampling
    x, y = sampling.standardised(found.fitted[:, 0])
    influence = x * y - found.correlation * (x * x + y * y) / 2
    factor, df = sampling.inflation(influence)
    assert [np.sqrt(factor * sampling.mean(influence**2) / len(x))] == pytest.approx(R["r_error"], rel=1e-6)
    answers = DATA[X].to_numpy(float).T
    variances = [sampling.inflation(each).factor for each in answers] * sampling.mean(sampling.centred(answers) ** 2)
    assert np.sqrt(variances / len(x)).tolist() == pytest.approx(R["mean_errors"], rel=1e-6)
    assert 0.5 * R["df"][0] < df <= R["df"][0]


def test_polychoric_correlations_and_the_srmr_agree_with_lavaan():
    correlations = polychoric(DATA[X + Y].to_numpy(float).T, np.ones(len(DATA)))[0]
    assert correlations[np.triu_indices(11, 1)].tolist() == pytest.approx(R["polychoric"], abs=1e-4)
    found = [scale.dimensions for scale in lc.describe_items(DATA, X, Y).scales]
    assert [each.srmr for each in found] == pytest.approx(R["srmr"], abs=1e-4)
    assert [each.is_one for each in found] == [True, False]
    assert found[1].facets == (("y1", "y2", "y3"), ("y4", "y5", "y6"))


def test_the_bootstrap_has_the_designs_variance():
    items = prepare_items(DATA, Settings(tuple(X), tuple(Y), **DESIGN))
    sampling, answers = items.sampling, items.answers[0]
    means = sampling.resamples(np.random.default_rng(0), 4000, np.arange(items.n), items.n) @ answers / items.n
    variance = sampling.inflation(answers).factor * sampling.mean(sampling.centred(answers) ** 2) / items.n
    assert means.var() == pytest.approx(variance, rel=0.1)


@pytest.mark.parametrize("statistic", ["hsic", "hsic_p", "dcor", "dcor_p", "spearman"])
def test_rescaling_the_weights_changes_nothing(statistic):
    first, second = (
        lc.latent_causation(DATA.assign(weight=DATA["weight"] / unit), X, Y, statistic=statistic, n_boot=40, **DESIGN)
        for unit in (1, 7e5)
    )
    assert first.differences == pytest.approx(second.differences, abs=1e-8)


def test_whole_weights_act_as_repeated_rows():
    data = DATA.assign(weight=1 + DATA.index % 3)
    options = {"statistic": "dcor", "n_boot": 40}
    weighted = lc.analyse(data, X, Y, weights="weight", **options)
    repeated = lc.analyse(data.loc[data.index.repeat(data["weight"])], X, Y, **options)
    assert weighted.lc.difference == pytest.approx(repeated.lc.difference, rel=1e-8)
    assert weighted.latent_correlation == pytest.approx(repeated.latent_correlation, abs=0.01)
    assert weighted.model.n < len(data)
    assert "cannot use weights" in str(weighted)


def test_weights_recover_the_population_from_a_sample_that_depends_on_the_constructs():
    found = [informative("weights alone", np.random.default_rng(seed)) for seed in range(3)]
    assert abs(np.mean([each["r less the true one (× 100)"] for each in found])) < 0.04
    assert not any(each["a direction"] for each in found)


def test_odd_weights_are_named():
    with pytest.raises(lc.InputError, match="1 negative weight, such as -9"):
        lc.describe_items(DATA.assign(weight=DATA["weight"].mask(DATA.index == 3, -9)), X, Y, weights="weight")
    with pytest.raises(lc.InputError, match="nearly all of the weight"):
        lc.describe_items(DATA.assign(weight=DATA["weight"].mask(DATA.index == 3, 1e9)), X, Y, weights="weight")
    gaps = DATA.assign(weight=DATA["weight"].mask(DATA.index < 3, 0).mask(DATA.index == 9))
    found = lc.describe_items(gaps, X, Y, weights="weight")
    assert found.n == 596
    assert "4 rows with a zero or missing weight in “weight” are left out." in found.cautions()


def test_a_stratum_with_one_cluster_is_pooled_with_another():
    lone = DATA[(DATA["stratum"] > 1) | (DATA["psu"] == 1)]
    sampling = prepare_items(lone, Settings(tuple(X), tuple(Y), **DESIGN)).sampling
    assert (sampling.n_clusters, sampling.strata.max() + 1) == (29, 14)


@pytest.mark.parametrize("sizes", [[30] * 30, [450] + [15] * 30])
def test_random_clusters_cost_next_to_nothing_and_narrow_nothing(sizes):
    found = in_clusters(sizes, 0, np.random.default_rng(1))
    assert found["effective n"] > 0.9
    assert found["LC's width, of the plain one"] > 0.8


def test_identical_rows_in_each_cluster_count_once():
    own = np.random.default_rng(0).standard_normal(200).repeat(5)
    sampling = Sampling(np.ones(1000), np.arange(1000) // 5)
    assert sampling.inflation(own) == pytest.approx((5, 199), rel=0.01)
    assert sampling.discount(own) == pytest.approx(5, rel=0.01)


def test_dda_uses_every_row_of_a_cluster_for_what_it_is_worth(causal):
    few = causal[:150].assign(person=range(150))
    columns = list(causal.columns[:3]), list(causal.columns[3:])
    once, copied = (lc.dda_independence(few, *columns), few.loc[few.index.repeat(6)])
    assert lc.dda_independence(copied, *columns).p_forward < once.p_forward / 100
    assert lc.dda_independence(copied, *columns, cluster="person").p_forward == pytest.approx(once.p_forward, abs=0.1)


def test_two_forms_of_one_scale_are_one_dimension():
    rng = np.random.default_rng(2)
    xi = rng.standard_normal(1000)
    data = pd.concat([ratings("x", xi, "even", rng, 6), ratings("y", xi * 0.5, "even", rng, 3)], axis=1)
    whole = lc.describe_items(data, [*X, "x6"], Y[:3]).scales[0]
    data.loc[:499, ["x1", "x2"]] = data.loc[500:, ["x5", "x6"]] = np.nan
    forms = lc.describe_items(data, [*X, "x6"], Y[:3], min_answered=0.6).scales[0]
    assert forms.is_one_dimensional
    assert forms.omega == pytest.approx(whole.omega, abs=0.02)


def test_items_with_the_same_content_are_named():
    rng = np.random.default_rng(3)
    xi, own, shared = rng.standard_normal((3, 800))
    data = pd.concat(
        [ratings("x", xi, "continuous", rng), ratings("y", 0.5 * xi + 0.87 * own, "continuous", rng)], axis=1
    )
    assert not lc.describe_items(data, X, Y[:5]).overlaps
    found = lc.describe_items(data.assign(x2=data["x2"] + 0.6 * shared, y4=data["y4"] + 0.6 * shared), X, Y[:5])
    assert [each[:2] for each in found.overlaps] == [("x2", "y4")]


def test_a_huge_cluster_never_makes_a_test_sharper():
    sampling = Sampling(np.ones(900), np.repeat(np.arange(31), [450] + [15] * 30))
    effects = [sampling.design_effect(each) for each in np.random.default_rng(0).standard_normal((20, 900))]
    assert min(effects) >= 1
