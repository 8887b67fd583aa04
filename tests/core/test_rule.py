"""The rule alone, on made-up fits: every mark of the manual, just above and just below."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.stats import norm

from lc_core import Direction
from lc_core.item_model import ItemModel
from lc_core.verdict import EXPLANATIONS, Verdict, shown_explanations

FORWARD, BACKWARD = Direction.XI_TO_ETA, Direction.ETA_TO_XI
LEADS = {"reverse": 40, "common": 30, "bent": 30, "stable": 30, "curved": 0}
NAMES = ("xi->eta", "eta->xi", "common cause", "no direction", "exchangeable", "curved", "normal")


def model(expected=(4, 4), n=1000, is_swapped=False, **leads):
    """`expected`: a true direction's leads over the common cause and over bent scales. All leads are independent."""
    names = (*NAMES[1::-1], *NAMES[2:]) if is_swapped else NAMES
    deviances = np.array([0, *(LEADS | leads).values(), 99.0])
    variances = dict(zip(names, 4.0 * np.array([0, 4, *expected, 4, 1, 0]), strict=True))
    covariances = {(one, other): variances[one] * (one == other) for one, other in product(names, names)}
    gaps = dict(zip(names, (deviances - deviances.min()).tolist(), strict=True))
    return ItemModel(n, True, False, gaps, covariances, 0.5, 0.875, np.zeros((0, 2)), None)


def directions_out(verdict):
    return {name for name in EXPLANATIONS[:2] if verdict.standing(name).ruled_out}


@pytest.mark.parametrize("is_swapped", [False, True])
@pytest.mark.parametrize(
    ("fit", "outcome"),
    [
        ({}, "named"),
        ({"reverse": 11.1}, "named"),
        ({"reverse": 10.9}, "open"),
        ({"reverse": 10.9, "curved": -5}, "open"),
        # With m = 4 the threshold is 2 × 1.645 × 2 − 4 = 2.58, and the floor is 1.
        ({"common": 2.6}, "named"),
        ({"common": 2.55}, "one out"),
        ({"common": 1.05}, "one out"),
        ({"common": 0.95}, "open"),
        ({"bent": 2.6}, "named"),
        ({"bent": 2.55}, "one out"),
        ({"bent": 0.95}, "open"),
        # A distant common cause need only be led, but bent scales by a quarter of what is expected.
        ({"expected": (16, 4), "common": 0.1}, "named"),
        ({"expected": (16, 4), "common": -0.1}, "open"),
        ({"expected": (4, 16), "bent": 4.1}, "named"),
        ({"expected": (4, 16), "bent": 3.9}, "open"),
        ({"expected": (4, 0), "bent": 0}, "open"),
        ({"stable": 0.1}, "named"),
        ({"stable": -0.1}, "open"),
        ({"curved": -10.9}, "named"),
        ({"curved": -11.1}, "both out"),
        ({"common": -11.1}, "both out"),
        ({"reverse": 400, "curved": -19.9}, "named"),
        ({"reverse": 400, "curved": -20.1}, "both out"),
    ],
)
def test_the_rule_is_that_of_the_manual(fit, outcome, is_swapped):
    verdict, way = Verdict(model(is_swapped=is_swapped, **fit), 0.05), BACKWARD if is_swapped else FORWARD
    out = {"open": set(), "both out": {FORWARD, BACKWARD}}.get(outcome, {way.reversed})
    assert (verdict.direction, directions_out(verdict)) == (way if outcome == "named" else Direction.UNDECIDED, out)
    assert (verdict.chance_of_repeating is None) == (len(out) != 1)


def test_a_stricter_level_raises_the_marks_and_a_looser_one_does_not_lower_them():
    def named(lead, *level):
        return Verdict(model(common=lead), *level).direction is FORWARD

    assert [named(2.7, 0.05), named(2.7, 0.02), named(2.7, 0.05, 3), named(2.5, 0.5)] == [True, False, False, False]
    assert [named(5.35, 0.01), named(5.25, 0.05, 5)] == [True, False]


def test_beyond_ten_thousand_respondents_all_is_as_at_that_size():
    large = Verdict(model((16, 16), 40_000, common=10.4), 0.05).criteria["common_cause"]
    assert (large.lead, large.threshold) == pytest.approx((2.6, 2.58), abs=0.01)


@pytest.mark.parametrize(("lead", "mark"), [(6, 2.58), (2, 1)])
def test_the_chance_of_repeating_allows_for_the_errors_of_both_samples(lead, mark):
    expected = norm.cdf((lead - mark) / np.sqrt(2 * 16))
    assert Verdict(model(common=lead), 0.05).chance_of_repeating == pytest.approx(expected, abs=0.02)


def test_the_design_and_the_suspects_take_back_the_ruling_too():
    verdict = Verdict(model(), 0.05)
    against = replace(verdict, impossible=FORWARD)
    assert directions_out(against) == {FORWARD} and against.has_no_side and not verdict.has_no_side
    shown = shown_explanations(against, ("A", "B"), EXPLANATIONS[:2])
    assert [str(row.standing) for row in shown] == ["impossible by design", "set aside"]
    for before, after in ({}, {"common": 2}), ({"common": 2}, {"common": 0}), ({"common": 2}, {"is_swapped": True}):
        withheld = Verdict(model(**before), 0.05, trials={"idle": model(), "site": model(**after)})
        assert (withheld.removed_by, withheld.direction.sign, directions_out(withheld)) == (["site"], 0, set())
        assert withheld.has_no_side


@pytest.mark.parametrize(
    ("gaps", "path"), [((40, 20, 3, 1, 0), 0.5**0.5), ((40, 20, 9, 3, 0), 0.5**0.25), ((40, 9, 2, 1, 0), None)]
)
def test_a_close_common_cause_is_bounded_by_the_first_place_that_fits_worse(gaps, path):
    profile = np.c_[[-1, -0.5, 0, 0.5, 1], gaps]
    assert Verdict(replace(model(), profile=profile), 0.05).weakest_path == pytest.approx(path)
