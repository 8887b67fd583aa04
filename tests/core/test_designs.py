"""Constructs as covariates, suspects, a known order, clusters and groups."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lc_core as lc
from benchmarks.studies import VERY_SKEWED, idle_columns, ratings

pytestmark = pytest.mark.usefixtures("brief_dda")
XI, ETA = ["x1", "x2", "x3"], ["y1", "y2", "y3"]
X, Y, Z = ([f"{side}{at}" for at in range(1, 6)] for side in "xyz")


def three_scales(paths, effect, n=3000):
    rng = np.random.default_rng(5)
    shared = VERY_SKEWED.draw(rng, n)
    xi = paths[0] * shared + np.sqrt(1 - paths[0] ** 2) * (VERY_SKEWED if effect else lc.Source()).draw(rng, n)
    eta = effect * xi + paths[1] * shared + 0.7 * rng.standard_normal(n)
    scales = [
        ratings("x", xi, "even", rng),
        ratings("y", eta / eta.std(), "even", rng),
        ratings("z", shared, "mild", rng),
    ]
    return pd.concat(scales, axis=1)


@pytest.fixture(scope="module")
def pooled():
    """ξ causes η, but patients are far higher on η."""
    rng = np.random.default_rng(1)
    is_patient = rng.random(400) < 0.3
    xi = rng.standard_normal(400) + is_patient
    eta = 0.3 * xi + 0.95 * rng.standard_normal(400) + 4 * is_patient
    scales = (ratings(name, (each - each.mean()) / each.std(), "even", rng) for name, each in (("x", xi), ("y", eta)))
    return pd.concat([*scales, idle_columns(400, rng)], axis=1).assign(diagnosis=np.where(is_patient, "ill", "well"))


def test_a_construct_covariate_removes_all_of_a_confounder_where_its_items_leave_some():
    data = three_scales((0.97, 0.5), effect=0)
    assert lc.analyse(data, X, Y, n_boot=40).direction == "xi->eta"
    assert lc.analyse(data, X, Y, n_boot=40, covariates=Z).latent_correlation > 0.15
    found = lc.analyse(data, X, Y, n_boot=40, construct_covariates={"Z": Z})
    low, high = found.findings.correlation.interval(0.01)
    assert found.direction == "undecided" and low < 0 < high


def test_a_true_effect_beside_a_held_construct_is_found_and_mirrored():
    data = three_scales((0.4, 0.3), effect=0.45)
    found, swapped = (lc.analyse(data, *sides, n_boot=40, construct_covariates={"Z": Z}) for sides in ((X, Y), (Y, X)))
    assert (found.direction, swapped.direction) == ("xi->eta", "eta->xi")
    assert found.latent_correlation == pytest.approx(0.41 / np.hypot(0.41, 0.7), abs=0.05)
    assert swapped.latent_correlation == pytest.approx(found.latent_correlation, abs=1e-6)


def test_a_single_item_is_corrected_for_the_held_construct_too():
    found = lc.analyse(three_scales((0.8, 0.9), effect=0), ["x1"], Y, n_boot=40, construct_covariates={"Z": Z})
    assert abs(found.latent_correlation) < 0.04 < found.measurement.correlation


def test_a_grouping_column_withholds_the_direction_that_it_fakes(pooled):
    suspects = list(pooled.columns[10:])
    assert lc.analyse(pooled, X, Y, n_boot=40).direction == "eta->xi"
    found = lc.analyse(pooled, X, Y, n_boot=200, suspects=suspects)
    assert (found.direction, list(found.trials), found.verdict.removed_by) == (
        "undecided",
        ["diagnosis"],
        ["diagnosis"],
    )
    assert "“diagnosis” could explain" in found.headline and "comes before both" in found.reason
    assert found.at(0.01).direction == "undecided"
    # With so many pairs the direction is not even named, but ruling out the true one is in doubt just the same.
    weaker = replace(found, settings=replace(found.settings, n_pairs=10_000))
    assert "speak against ξ → η, but not once “diagnosis”" in weaker.reason


def test_gaps_in_a_suspect_lose_no_rows_and_so_remove_nothing(causal):
    rng = np.random.default_rng(0)
    data = causal.assign(
        rare=np.where(rng.random(1200) < 0.8, np.nan, causal.x1 + 2 * rng.standard_normal(1200)), same=1
    )
    found = lc.analyse(data, XI, ETA, n_boot=40, suspects=["rare", "same"])
    assert found.direction == "xi->eta" and [each.n for each in found.trials.values()] == [1200]


@pytest.mark.parametrize("why", ["first", "assigned", "fixed"])
def test_the_impossible_direction_is_never_the_verdict(causal, why):
    assert lc.analyse(causal, XI, ETA, n_boot=40, known_order=f"xi {why}").direction == "xi->eta"
    found = lc.analyse(causal, XI, ETA, n_boot=200, known_order=f"eta {why}")
    assert found.direction == "undecided" and "assumptions fail" in found.headline
    assert found.lc.direction == "xi->eta" and "which is impossible" in found.comparison
    assert found.explanations["xi->eta"].ruled_out


@pytest.mark.parametrize("statistic", ["spearman", "dcor", "dcor_p"])
def test_copies_of_rows_add_nothing_once_they_are_clusters(statistic):
    data = lc.simulate("skewed", n=100, seed=1).reset_index(names="person")
    copies = data.loc[data.index.repeat(4)]
    options = {"statistic": statistic, "n_boot": 400}
    once, clustered = lc.analyse(data, XI, ETA, **options), lc.analyse(copies, XI, ETA, cluster="person", **options)
    assert clustered.model.n == pytest.approx(100, abs=2)
    assert clustered.verdict.gaps == pytest.approx(once.verdict.gaps, abs=0.7)
    assert clustered.findings.correlation.error == pytest.approx(once.findings.correlation.error, rel=0.1)
    assert clustered.dda["hsic_gamma"].p_reverse == pytest.approx(once.dda["hsic_gamma"].p_reverse, rel=0.25)
    if statistic != "dcor_p":  # whose p-values depend on n itself
        assert np.ptp(clustered.lc.ci) == pytest.approx(np.ptp(once.lc.ci), rel=0.2)


def test_clusters_of_unequal_size_with_gaps():
    rng = np.random.default_rng(0)
    data = (
        lc.Model()
        .draw_answers(*np.repeat(lc.Model().draw_constructs(150, rng), 6, axis=1), rng)
        .assign(person=np.arange(900) // 6)
    )
    data = data.sample(500, random_state=0).astype(float)
    data.iloc[:7, -1] = np.nan
    found = lc.analyse(data, XI, ETA, cluster="person", statistic="dcor_p", n_boot=40)
    assert found.n == 493 > found.model.n and found.exclusions[0].facts == {"count": 7, "columns": ["person"]}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"cluster": "site"}, "has 3 clusters"),
        ({"cluster": "x1"}, "one of the items"),
        ({"known_order": "x first"}, "no known order"),
        ({"suspects": ["y2"]}, "cannot also be a suspect"),
        ({"suspects": ["nowhere"]}, "no column"),
        ({"construct_covariates": ["site"]}, "a name and its items"),
        ({"construct_covariates": {"Z": []}}, "Z has no items"),
        ({"construct_covariates": {"Z": ["x1", "site"]}}, "both an item and a covariate"),
    ],
)
def test_refusals(causal, options, words):
    with pytest.raises(lc.InputError, match=words):
        lc.analyse(causal.assign(site=np.arange(1200) % 3), XI, ETA, **options)


def test_a_covariate_that_is_constant_in_a_group_is_skipped_there():
    data = lc.read_survey(Path(__file__).parents[1] / "awkward" / "covariate_constant_in_a_group.csv").data
    xi, eta = (list(data.filter(like=stem)) for stem in ("stress", "sleep"))
    found = lc.analyse_groups(data, xi, eta, "gender", covariates=["preg", "age"], n_boot=40)
    assert {name: each.items.covariates for name, each in found.groups.items()} == {
        "man": ("age",),
        "woman": ("preg", "age"),
    }
    assert "For man, preg did not vary" in found.caution


def test_thirds_keep_equal_values_together(causal):
    found = lc.analyse_groups(causal.assign(age=20 + np.arange(1200) % 30), XI, ETA, "age", thirds=True, n_boot=40)
    assert found.sizes == {"Low age (20 to 29)": 400, "Middle age (30 to 39)": 400, "High age (40 to 49)": 400}


def test_groups_that_are_all_too_small_are_no_error(causal):
    found = lc.analyse_groups(causal.assign(ward=np.arange(1200) % 200), XI, ETA, "ward")
    assert not found.groups and found.sizes == {"200 small groups": 1200}


def test_groups_that_rule_out_opposite_directions_disagree():
    north, south = (lc.simulate("cause: skewed, floors on both", 900, seed) for seed in (0, 5))
    data = pd.concat([north.assign(site="north"), south.set_axis(ETA + XI, axis=1).assign(site="south")])
    found, whole = lc.analyse_groups(data, XI, ETA, "site", n_boot=40), lc.analyse(data, XI, ETA, n_boot=40)
    assert not any(each.direction.sign for each in found.groups.values())
    assert "ruled out: only ξ → η for south, but only η → ξ for north" in found.disagreement(whole)


def test_the_answer_says_when_groups_disagree():
    first, second = lc.simulate("skewed", n=4000, seed=1), lc.simulate("skewed", n=4000, seed=2)
    data = pd.concat([first.assign(arm="a"), second.set_axis(ETA + XI, axis=1).assign(arm="b")])
    found, whole = lc.analyse_groups(data, XI, ETA, "arm", n_boot=40), lc.analyse(data, XI, ETA, n_boot=40)
    assert "disagree: ξ → η is named for a and η → ξ is named for b" in found.disagreement(whole)
    assert replace(found, groups={"a": found.groups["a"]}).disagreement(found.groups["a"]) == ""
