import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import lc_core as lc
from lc_app.examples import EXAMPLES

pytestmark = pytest.mark.usefixtures("brief_dda")
FIVE = EXAMPLES[-1]


@pytest.fixture(scope="module")
def data():
    return pd.read_csv(io.BytesIO(FIVE.content()))


@pytest.fixture(scope="module")
def found(data):
    return lc.analyse_pairs(data, FIVE.constructs, n_boot=40)


def test_a_chain_is_not_drawn_as_a_direct_link(found):
    decided = found.table.query("direction != 'undecided'")
    assert decided[["xi", "eta", "direction", "direct", "explained_by"]].to_numpy().tolist() == [
        ["Workload", "Stress", "xi->eta", True, []],
        ["Workload", "Insomnia", "xi->eta", False, ["Stress"]],
        ["Stress", "Insomnia", "xi->eta", True, []],
    ]
    assert len(found.table) == 10 and not found.warnings


def test_a_pair_is_the_analysis_of_two_constructs_corrected_for_all(found, data):
    inside = found.links["Stress", "Insomnia"].analysis
    alone = lc.analyse(data, FIVE.constructs["Stress"], FIVE.constructs["Insomnia"], n_boot=40)
    assert (inside.lc.ci, inside.verdict.gaps) == (alone.lc.ci, alone.verdict.gaps)
    assert (alone.verdict.margin, inside.verdict.margin) == pytest.approx((1.6449**2, 2.5758**2), abs=1e-3)
    between = np.mean([each.verdict.criteria["common_cause"].threshold for each in (alone, inside)])
    weak = replace(
        inside.model, deviances=inside.model.deviances | {"common cause": inside.verdict.gaps["xi->eta"] + between}
    )
    assert "On its own, Stress → Insomnia would be named" in replace(inside, model=weak).reason
    assert replace(inside, model=weak).direction == "undecided"


def test_no_arrow_runs_back_in_time(data):
    three = dict(list(FIVE.constructs.items())[:3])
    table = lc.analyse_pairs(data, three, times={"Workload": 2, "Stress": 1}, n_boot=40).table
    assert table["direction"].tolist() == ["undecided", "xi->eta", "xi->eta"]


def test_a_score_that_seems_to_cause_everything_is_pointed_out():
    floor, even = (lc.Construct(responses=name) for name in ("floor", "even"))
    data = lc.simulate(lc.Model(0.6, xi=floor, eta=replace(even, loadings=(0.8,) * 9)), 1500)
    scales = {
        "Odd": ["x1", "x2", "x3"],
        **{name: [f"y{3 * at + n}" for n in (1, 2, 3)] for at, name in enumerate("ABC")},
    }
    found = lc.analyse_pairs(data, scales, n_boot=200)
    assert [text[:47] for text in found.warnings] == ["Published LC makes Odd the cause of A, B and C,"]


def test_a_pair_that_nobody_answered_together_is_left_out(data):
    three = {name: FIVE.constructs[name] for name in ("Workload", "Shyness", "Loneliness")}
    data = data.head(300).astype(float)
    data.loc[:149, list(three["Shyness"])], data.loc[150:, list(three["Loneliness"])] = None, None
    found = lc.analyse_pairs(data, three, n_boot=40)
    assert list(found.left_out) == [("Shyness", "Loneliness")] and "never answered together" in found.warnings[0]


@pytest.mark.parametrize(
    ("change", "options", "words"),
    [
        ({f"More {at}": [f"c{at}"] for at in range(8)}, {}, "3 to 12 constructs, not 13"),
        ({"Twin": ["stress_1"]}, {}, "cannot measure both Stress and Twin"),
        ({}, {"covariates": ["stress_2"]}, "cannot have another role"),
        ({}, {"times": {"Sleep": 1}}, "not one of the constructs"),
    ],
)
def test_refusals(data, change, options, words):
    with pytest.raises(lc.InputError, match=words):
        lc.analyse_pairs(data, FIVE.constructs | change, **options)
