"""Agreement with R: FactoMineR, energy, dHSIC, dda and lmtest."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lc_core as lc
from lc_core.base import Settings
from lc_core.dependence import STATISTICS, sort_pairs
from lc_core.scores.items import prepare_items
from lc_core.scores.regression import regress

FOLDER = Path(__file__).parents[1] / "reference"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())
EXACT = ["spearman", "dcor", "hsic", "hsic_p"]


@pytest.fixture(params=EXPECTED)
def case(request):
    expected = EXPECTED[request.param]
    return (pd.read_csv(FOLDER / request.param), expected["xi"], expected["eta"]), expected


def close(value):
    return pytest.approx(value, rel=1e-7, abs=0)


@pytest.mark.parametrize("statistic", EXACT)
def test_sample(case, statistic):
    arguments, expected = case
    result = lc.latent_causation(*arguments, statistic=statistic, n_boot=40)
    assert [result.forward, result.reverse] == close(
        [expected["sample"][way][statistic] for way in ("forward", "reverse")]
    )
    assert result.n == expected["n"]


@pytest.mark.parametrize("statistic", EXACT)
def test_resample_given_as_counts(case, statistic):
    arguments, expected = case
    items = prepare_items(arguments[0], Settings(*arguments[1:]))
    values, pattern = items.distinct_rows
    i = np.arange(items.n)
    counts = np.bincount(pattern[(i * i + 3 * i) % (2 * items.n + 1) % items.n], minlength=values.shape[1])
    found = STATISTICS[statistic].both_ways(sort_pairs(*regress(items, values[None], counts[None] * 1.0)), None)[0]
    assert found == close([expected["resample"][way][statistic] for way in ("forward", "reverse")])


def test_permutation_p_values_within_sampling_error(case):
    arguments, expected = case
    tests = [lc.dda_independence(*arguments, test="dcor", seed=seed) for seed in range(8)]
    for way in ("forward", "reverse"):
        p = expected["sample"][way]["dcor_p_9999_permutations"]
        allowed = 4 * np.sqrt(p * (1 - p) * (1 / 4000 + 1 / 9999)) + 1 / 501
        assert np.mean([getattr(test, f"p_{way}") for test in tests]) == pytest.approx(p, abs=allowed)


def test_dda_indicators(case):
    arguments, expected = case
    dda = lc.dda_indicators(*arguments, n_boot=40)
    whose = {"predictor": "xi", "outcome": "eta", "target": "forward residual", "alternative": "reverse residual"}
    for component in ("variables", "residuals"):
        for key, value in expected[f"dda_{component}"].items():
            if not isinstance(value, dict):
                assert dda.indicators[component, key].value == close(value), key
                continue
            for role, numbers in value.items():
                found = [getattr(dda.shapes[whose[role]], key.split("_")[-1] + end) for end in ("", "_z", "_p")]
                assert found == close(list(numbers.values())), (key, role)
    for way, numbers in expected["breusch_pagan"].items():
        found = [getattr(dda.tests[key], way) for key in ("breusch_pagan", "breusch_pagan_studentized")]
        assert found == close([numbers["plain"], numbers["studentized"]])
