"""A construct that is one column; and the relation, whatever the verdict."""

import numpy as np
import pandas as pd
import pytest

import lc_core as lc
from benchmarks.studies import SKEWED, UNIFORM, ratings, regression

pytestmark = pytest.mark.usefixtures("brief_dda")
X, Y = ([f"{side}{at}" for at in range(1, 8)] for side in "xy")
QUICK = {"n_boot": 40}


@pytest.fixture(scope="module")
def survey():
    """A flat ξ causes η with a path of .5."""
    rng = np.random.default_rng(0)
    xi = UNIFORM.draw(rng, 1200)
    eta = 0.5 * xi + np.sqrt(0.75) * rng.standard_normal(1200)
    data = pd.concat([ratings("x", xi, "even", rng, 7), ratings("y", eta, "even", rng, 7)], axis=1)
    return data.assign(hours=np.round(40 + 10 * xi), total=data[Y].sum(axis=1), x_total=data[X].sum(axis=1))


def test_a_total_is_named_as_the_effect_and_corrected_for_its_reliability(survey):
    found = lc.analyse(survey, X, ["total"], reliability={"total": 0.89}, **QUICK)
    assert found.direction == "xi->eta"
    assert found.latent_correlation == pytest.approx(lc.analyse(survey, X, Y, **QUICK).latent_correlation, abs=0.02)
    readings = found.by_reliability()
    assert [each.reliability for each in readings if each.is_stated] == [0.89]
    assert [each.findings.correlation.value * each.reliability**0.5 for each in readings] == pytest.approx(
        [found.latent_correlation * 0.89**0.5] * 7, abs=0.02
    )


def test_a_quantity_is_named_as_the_cause_in_any_units_and_with_typing_errors(survey):
    found = lc.analyse(survey, ["hours"], Y, quantities=["hours"], **QUICK)
    assert found.direction == "xi->eta"
    turned = lc.analyse(survey.assign(hours=5 - survey["hours"] / 60), Y, ["hours"], quantities=["hours"], **QUICK)
    assert turned.verdict.gaps["xi->eta"] == pytest.approx(found.verdict.gaps["eta->xi"], abs=0.5)
    assert turned.latent_correlation == pytest.approx(-found.latent_correlation, abs=1e-3)
    typed = survey.assign(hours=survey["hours"].mask(survey.index % 60 == 0, 400))
    with_errors = lc.analyse(typed, ["hours"], Y, quantities=["hours"], **QUICK)
    assert with_errors.direction == "xi->eta"
    assert any("20 values far outside" in each for each in with_errors.warnings)


def test_without_a_reliability_a_result_must_hold_at_each_plausible_one():
    rng = np.random.default_rng(1)
    xi = SKEWED.draw(rng, 2000)
    data = ratings("y", 0.6 * xi + 0.8 * rng.standard_normal(2000), "even", rng, 7)
    found = lc.analyse(data.assign(one=xi + rng.standard_normal(2000)), ["one"], Y, **QUICK)
    assert found.verdict.misfits("xi->eta")  # were the column exact
    assert not found.explanations["xi->eta"].ruled_out
    assert found.headline == "Undecided: it depends on the reliability of ξ"


def test_two_totals_say_that_the_items_would_help(survey):
    found = lc.analyse(survey, ["x_total"], ["total"], reliability={"x_total": 0.89, "total": 0.89}, **QUICK)
    assert "their items would help" in found.answer


def test_a_randomised_cause_gets_its_effect_and_an_arrow_on_the_map(survey):
    rng = np.random.default_rng(2)
    treated = rng.integers(2, size=1200)
    outcome = (rng.standard_normal(1200) - 0.5 * treated + 0.25) / np.hypot(1, 0.25)
    data = ratings("y", outcome, "even", rng, 7).assign(treated=treated).join(survey[X])
    plain = lc.analyse(data, ["treated"], Y, **QUICK)
    assert (plain.direction, plain.headline) == ("undecided", "Undecided, but η differs by ξ")
    low, high = plain.measurement.difference.interval(0.05)
    assert low < -0.5 < high
    assert high - low == pytest.approx(2 * 1.96 * np.sqrt(4 / 1200 / 0.89 + 0.25 / 2400), rel=0.05)
    found = lc.analyse_pairs(data, {"Mood": Y, "Course": ["treated"], "Sleep": X}, randomised=["treated"], **QUICK)
    assert found.table["direction"].tolist() == ["eta->xi", "undecided", "undecided"]
    assert found.table["headline"][0] == "Randomised: Course lowers Mood"
    assert found.table["direct"][0]
    assert not found.warnings


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"reliability": {"x1": 0.8}}, "“x1” is not one"),
        ({"quantities": ["hours"]}, "“hours” is not one"),
        ({"reliability": {"total": 85}}, "reliability of “total”"),
        ({"reliability": 0.8}, "with its column"),
    ],
)
def test_what_is_said_of_a_column_must_fit_it(survey, options, message):
    with pytest.raises(lc.InputError, match=message):
        lc.analyse(survey, X, ["total"], **options)


def test_a_held_total_is_corrected_and_slopes_are_standardised_as_in_sem():
    rng = np.random.default_rng(3)
    z, own, error, noise = rng.standard_normal((4, 4000))
    xi = 0.7 * z + np.sqrt(0.51) * own
    eta = 0.3 * xi + 0.2 * z + np.sqrt(1 - 0.09 - 0.04 - 0.084) * error
    data = pd.concat([ratings("x", xi, "even", rng, 7), ratings("y", eta, "floor", rng, 7)], axis=1)
    data["z"] = 0.8 * z + 0.6 * noise
    found = lc.analyse(data, X, Y, construct_covariates={"Z": ["z"]}, reliability={"z": 0.64}, **QUICK).findings
    assert found.effect(lc.Direction.XI_TO_ETA).value == pytest.approx(0.3, abs=0.04)
    assert found.association.unadjusted.value == pytest.approx(0.44, abs=0.03)


def test_a_u_is_described_and_never_called_unrelated():
    found = regression(0.4, 0, "even", np.random.default_rng(0))
    assert found["called a U"]
    assert not found["called unrelated"]
    assert found["the band covers"] > 0.7
    assert not regression(0, 0.5, "floor", np.random.default_rng(0))["called bent"]


def test_a_curve_follows_the_users_keying_and_tells_of_a_growing_spread():
    rng = np.random.default_rng(4)
    xi, error = rng.standard_normal((2, 1500))
    eta = 0.4 * xi + 0.8 * np.exp(0.25 * xi) * error
    data = pd.concat([ratings("x", xi, "even", rng, 7), ratings("y", eta, "even", rng, 7)], axis=1)
    curve = lc.analyse(data, X, Y, **QUICK).findings.curves[0]
    turned = lc.analyse(data, X, Y, reverse=X, **QUICK).findings.curves[0]
    assert (curve.rises, turned.rises) == (True, False)
    assert curve.widening == pytest.approx(np.exp(0.25 * 3.29), rel=0.25)
    assert turned.widening == pytest.approx(1 / curve.widening, rel=0.01)
    assert turned.mean[::-1] == pytest.approx(curve.mean, abs=0.01)
