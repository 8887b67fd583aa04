"""Every explanation's deviance on a dozen varied data sets, so that a rebuild of the item model shows what it moves.

After a change that is meant to move them, record them again with `python tests/core/test_deviances.py`.
"""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lc_core as lc
from lc_core.base import Runner, Settings
from lc_core.item_model import fit_item_model
from lc_core.scores import prepare_items

RECORD = Path(__file__).parents[1] / "stored" / "deviances.json"
LONG = lc.Construct(loadings=(0.7, 0.75, -0.8, 0.8, 0.85, 0.7, -0.75), responses="even")
SKEWED = lc.Model(xi=replace(LONG, source=lc.Source("chi2", 4)), eta=replace(LONG, responses="mild"))


def with_columns(n, seed):
    data, rng = lc.simulate(SKEWED, n, seed), np.random.default_rng(seed)
    stress = data.x1 + data.y1 + rng.normal(size=n)
    held = {f"s{number}": (stress + rng.normal(size=n)).round().clip(2, 8) for number in (1, 2, 3)}
    schools = (data.x2 + rng.normal(size=n)).rank(method="first") // 12
    return data.assign(age=data.y2 + rng.normal(size=n), arm=rng.integers(2, size=n), school=schools, **held)


def with_gaps():
    data = lc.simulate(SKEWED, 500, 7)
    return data.mask(np.random.default_rng(7).random(data.shape) < 0.08)


def depression():
    data = pd.read_csv(Path(__file__).parents[2] / "lc_app" / "examples" / "nhanes_phq9.csv").filter(like="phq")
    data = data.iloc[:1500]
    return data.set_axis(["y1", "y2", "x1", "x2", "x3", "y3", "y4", "x4", "y5"], axis=1)


CASES = {
    "continuous": lambda: (lc.simulate("model1", 500, 1), {}),
    "long": lambda: (lc.simulate(SKEWED, 1000, 2), {}),
    "floors": lambda: (lc.simulate("cause: skewed, floors on both", 800, 3), {}),
    "confounder": lambda: (lc.simulate("model0c_chi2", 2000, 4), {}),
    "straight-liners": lambda: (lc.simulate("trap: straight-liners", 600, 5), {}),
    "extreme responding": lambda: (lc.simulate(replace(SKEWED, extremity=0.4), 600, 6), {}),
    "yes or no": lambda: (lc.simulate(replace(SKEWED, path=-0.6, eta=replace(LONG, options=2)), 400, 11), {}),
    "gaps": lambda: (with_gaps(), {"min_answered": 0.5}),
    "covariates": lambda: (with_columns(500, 8), {"covariates": ("age", "arm")}),
    "held": lambda: (with_columns(400, 9), {"construct_covariates": {"Stress": ("s1", "s2", "s3")}}),
    "clusters": lambda: (with_columns(600, 10), {"cluster": "school"}),
    "real answers": lambda: (depression(), {}),
}


def measured(case):
    data, options = CASES[case]()
    settings = Settings(*(tuple(data.filter(regex=rf"^{side}\d")) for side in "xy"), **options)
    model = fit_item_model(prepare_items(data, settings), Runner(), with_description=True)
    return model.deviances | {"n": model.n, "correlation": model.description.correlation.value}


@pytest.mark.parametrize("case", CASES)
def test_deviances_are_as_recorded(case):
    # Another processor rounds differently, and can then stop a fit a step sooner.
    assert measured(case) == pytest.approx(json.loads(RECORD.read_text())[case], abs=0.02)


if __name__ == "__main__":
    RECORD.write_text(json.dumps({case: measured(case) for case in CASES}, indent=1) + "\n")
