"""The checks: each stops what it is for, and together they let a true cause through."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import lc_core as lc
from lc_core.base import Settings
from lc_core.dependence import STATISTICS
from lc_core.scores.items import prepare_items
from lc_core.simulation.presets import PRESETS
from lc_core.verdict.copula import fit_copula, latent_correlations

XI, ETA = lc.Model().columns


def analysed(data, xi=XI, eta=ETA, **settings):
    return lc.analyse(data, xi, eta, n_boot=100, **settings)


def failures(analysis):
    return [check.key for check in analysis.failed]


def measured(xi, eta, rng):
    items = [*lc.Construct().draw_items(xi / xi.std(), rng), *lc.Construct().draw_items(eta / eta.std(), rng)]
    return pd.DataFrame(dict(zip(XI + ETA, items, strict=True)))


@pytest.mark.parametrize("statistic", STATISTICS)
def test_a_true_cause_survives_and_a_floor_does_not(statistic):
    cause = analysed(lc.simulate("model1", 3000, seed=1), statistic=statistic)
    assert cause.direction == "xi->eta"
    floor = analysed(lc.simulate("floor", 1500), statistic=statistic)
    assert floor.direction == "undecided" and not floor.evidence["response_scale"].passes(0.05)


def test_the_reason_names_the_floor_in_the_users_words():
    analysis = analysed(lc.simulate("floor", 1000), names=("Sleep", "Depression"))
    share = (lc.simulate("floor", 1000)[ETA] == 1).to_numpy().mean()
    assert analysis.lc.direction == "eta->xi"
    assert analysis.reason.startswith(
        f"LC points to Depression → Sleep, but {share:.0%} of answers on Depression are at the lowest"
    )


@pytest.mark.parametrize(
    ("model", "check"), [("model0a_chi2", "common_cause"), ("model0d_chi2", "common_cause"), ("curved", "linearity")]
)
def test_what_fools_lc_is_stopped(model, check):
    analysis = analysed(lc.simulate(model, 3000))
    assert analysis.lc.direction.sign and analysis.direction == "undecided"
    assert check in failures(analysis)


def test_a_few_wild_rows_fail_the_influence_check():
    data = lc.simulate("normal", 800)
    data.loc[:6, XI] += 9
    assert not analysed(data).evidence["influence"].passes(0.05)


def test_checks_do_not_apply_without_a_direction():
    analysis = analysed(lc.simulate("normal", 300, seed=1))
    assert {check.status for check in analysis.checks} == {"not applicable"}
    assert "normally distributed" in analysis.reason


@pytest.mark.parametrize("loadings", [(1.0,), (0.85, -0.9), (0.7, 0.8, -0.75, 0.7) * 5])
def test_one_two_and_twenty_items_with_a_negative_path(loadings):
    model = lc.Model(-0.55, xi=lc.Construct(lc.Source("uniform"), loadings), eta=lc.Construct(loadings=loadings))
    analysis = analysed(lc.simulate(model, 2500), *model.columns)
    assert analysis.lc.direction == "xi->eta"
    assert analysis.evidence["common_cause"].passes(0.05)
    assert analysis.direction == "xi->eta" or len(loadings) == 1


def test_error_rates_over_many_data_sets():
    table = lc.run_study(["skewed", "floor", "model0d_chi2"], replications=40, n_boot=100, dda_tests=())
    named = table[table.outcome != "undecided"].groupby(["method", "model"]).share.sum()
    right = table[table.outcome == "xi->eta"].set_index(["method", "model"]).share
    assert right["lc", "skewed"] > 0.7 and right["verdict", "skewed"] > 0.6
    assert named["verdict", "skewed"] == right["verdict", "skewed"]
    assert named["lc", "floor"] > 0.7 and named["verdict", "floor"] < 0.06
    assert named["lc", "model0d_chi2"] > 0.7 and named["verdict", "model0d_chi2"] < 0.2


def test_missing_evidence_is_no_pass(causal):
    analysis = analysed(causal)
    assert analysis.direction == "xi->eta" and replace(analysis, evidence={}).direction == "undecided"


@pytest.mark.parametrize(("model", "path"), [("skewed", 1), ("model0a_chi2", 0.875), ("model0b_chi2", 0.8)])
def test_the_source_estimate_recovers_the_path_to_xi(model, path):
    evidence = analysed(lc.simulate(model, 20_000)).evidence["common_cause"]
    assert evidence.paths(evidence.position(evidence.source.excess))[0] == pytest.approx(path, abs=0.02)
    low, high = evidence.paths(np.array(evidence.interval(0.001)))[0]
    assert low <= path <= high and high - low < 0.1


def test_the_copula_keeps_answers_and_correlations():
    items = prepare_items(lc.simulate("floor", 20_000), Settings(XI, ETA))
    assert latent_correlations(items.values)[[0, 3, 2], [1, 5, 5]] == pytest.approx([0.56, 0.63, 0.81 * 0.49], abs=0.02)
    drawn = fit_copula(items).draw(np.random.default_rng(0), 1)[0]
    assert np.array_equal(np.sort(drawn), np.sort(items.values))
    assert np.corrcoef(drawn) == pytest.approx(np.corrcoef(items.values), abs=0.03)


@pytest.mark.parametrize("is_categorical", [False, True])
def test_a_measured_confounder_stops_producing_a_direction(is_categorical):
    rng = np.random.default_rng(2)
    source = rng.choice([0, 1, 4], 2000, p=[0.6, 0.25, 0.15]) if is_categorical else rng.chisquare(1, 2000)
    standard = (source - source.mean()) / source.std()
    data = measured(
        0.95 * standard + 0.3 * rng.standard_normal(2000), 0.5 * standard + 0.87 * rng.standard_normal(2000), rng
    )
    data["u"] = [f"group {each}" for each in source] if is_categorical else source
    assert analysed(data).lc.direction == "xi->eta"
    held = analysed(data, covariates=["u"])
    assert held.lc.direction == held.direction == "undecided"
    assert abs(held.measurement.correlation) < 0.06


def test_a_true_cause_is_found_beside_a_covariate():
    rng = np.random.default_rng(1)
    age = rng.uniform(-2, 2, 2500)
    xi = 0.4 * age + lc.Source("chi2", 4).draw(rng, 2500)
    data = measured(xi, 0.5 * xi - 0.5 * age + 0.8 * rng.standard_normal(2500), rng).assign(age=age)
    assert analysed(data, covariates=["age"]).direction == "xi->eta"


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
    assert {analysed(flipped, scoring=scoring).direction for scoring in ("pca", "mean", "factor")} == {"xi->eta"}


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


def test_a_two_state_effect_is_not_taken_for_the_cause():
    rng = np.random.default_rng(0)
    xi = rng.standard_normal(1000)
    analysis = analysed(measured(xi, 1.0 * (0.6 * xi + 0.8 * rng.standard_normal(1000) > 0.7), rng))
    assert analysis.lc.direction == "eta->xi" and "two clusters on η" in analysis.checks[2].sentence
    assert analysis.direction == "undecided"


def test_a_normal_confounder_cannot_borrow_its_shape_from_likert_items():
    even = lc.Construct(responses="even")
    model = lc.Model(
        0.0, confounder_to_xi=0.7, confounder_to_eta=0.7, xi=even, eta=replace(even, source=lc.Source("chi2", 1))
    )
    analysis = analysed(lc.simulate(model, 4000))
    assert analysis.lc.direction == "xi->eta" and "no further from normal" in analysis.reason


def test_a_confounder_between_highly_correlated_constructs():
    five = lc.Construct(loadings=(0.8,) * 5)
    model = lc.Model(
        0.0, confounder_to_xi=0.95, confounder_to_eta=0.85, confounder=lc.Source("chi2", 2), xi=five, eta=five
    )
    analysis = analysed(lc.simulate(model, 2000), *model.columns)
    assert analysis.lc.direction == "xi->eta" and "common_cause" in failures(analysis)


def test_gaps_filled_with_the_mean_are_noticed():
    data = lc.simulate(lc.Model(xi=lc.Construct(responses="even"), eta=lc.Construct(responses="even")), 600)
    assert analysed(data).evidence["response_scale"].mean_filled == []
    data.loc[:120, ETA] = data.loc[121:, ETA].mean().round(2).to_numpy()
    evidence = analysed(data).evidence["response_scale"]
    assert evidence.mean_filled == ETA and not evidence.passes(0.5)


def test_a_marked_item_is_reversed_even_against_its_scale(causal):
    found = lc.describe_items(causal, XI, ETA, reverse=["x2"])
    assert found.scales[0].items["reversed"].tolist() == [False, True, False]
    assert "“x2” now runs against" in " ".join(found.cautions())
    assert analysed(causal, reverse=["x2"]).direction == "xi->eta"


def test_filled_gaps_do_not_inflate_reliability():
    causal = lc.simulate(n=10_000)
    gaps = causal.mask(np.random.default_rng(0).random(causal.shape) < 0.25)
    whole, partial = (lc.describe_items(data, XI, ETA, min_answered=0.5).scales[0] for data in (causal, gaps))
    assert partial.omega == pytest.approx(whole.omega, abs=0.01)
