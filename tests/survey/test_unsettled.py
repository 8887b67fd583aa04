"""A script gets no result from a table that still has a question open."""

import io

import numpy as np
import pandas as pd
import pytest

import lc_core as lc
from lc_core.survey import ReadOptions, read_survey
from tests.survey import files

XI, ETA = ["x1", "x2"], ["y1", "y2"]


def ratings():
    return lc.simulate("model1", n=120, seed=0).rank(pct=True).mul(3).round().astype(int)


def scores(data, xi=XI, **options):
    return lc.describe_items(data, xi, ETA, **options).scores


def test_a_script_cannot_pass_over_the_files_weight():
    data = lc.simulate("model1", n=60, seed=0).assign(w=2.0)
    content = files.sav(data, weight_place=7)
    unsettled = read_survey(content).select_rows()[0].dropna()
    for analyse in (lc.analyse, lc.latent_causation, lc.dda_independence):
        with pytest.raises(lc.InputError, match="unweighted=True"):
            analyse(unsettled, XI, ETA)
    with pytest.raises(lc.InputError, match="unweighted=True"):
        lc.analyse_pairs(unsettled, {"A": XI, "B": ETA, "C": ["x3", "y3"]})
    settled = read_survey(content, options=ReadOptions(unweighted=True))
    assert lc.latent_causation(settled.data, XI, ETA, n_boot=100).n == 60


def test_naming_the_weight_answers_the_question():
    content = files.sav(lc.simulate("model1", n=60, seed=0).assign(w=[0.5, 1.5] * 30), weight_place=7)
    assert lc.latent_causation(read_survey(content).data, XI, ETA, n_boot=100, weights="w").n == 60


def test_a_doubtful_code_stops_what_uses_it_until_it_is_settled_or_gone():
    clean = ratings().assign(x3=lambda data: data["x3"].mask(data.index < 4))
    content = clean.fillna(-1).to_csv(index=False).encode()
    data, xi = read_survey(content).select_rows()[0], ["x1", "x3"]
    for use in (
        lambda: scores(data, xi),
        lambda: scores(data, covariates=["x3"]),
        lambda: scores(pd.read_parquet(io.BytesIO(data.to_parquet())), xi),
        lambda: lc.analyse_groups(data, XI, ETA, "x3"),
        lambda: lc.analyse_pairs(data, {"A": XI, "B": ETA, "C": ["x3", "y3"]}),
    ):
        with pytest.raises(lc.InputError, match=r"1 in x3 \(4 cells\) may be a real answer.*missing_codes"):
            use()
    assert np.allclose(scores(data), scores(clean))
    missing = read_survey(content, options=ReadOptions(missing_codes={"x3": (-1,)})).data
    for settled in (missing, data.replace(-1, np.nan), data[data["x3"] >= 0]):
        assert np.allclose(scores(settled, xi), scores(clean, xi))
    kept = read_survey(content, options=ReadOptions(kept_codes={"x3": (-1,)})).data
    assert np.allclose(scores(kept, xi), scores(clean.fillna(-1), xi))


def test_an_unclear_decimal_mark_stops_what_uses_its_column():
    data = ratings().assign(income=[f"{1 + at % 7}.{100 + at}" for at in range(120)])
    content = data.to_csv(index=False, sep=";").encode()
    with pytest.raises(lc.InputError, match="decimal in ReadOptions"):
        scores(read_survey(content).data, covariates=["income"])
    assert np.allclose(scores(read_survey(content).data), scores(data))
    settled = read_survey(content, options=ReadOptions(decimal=".")).data
    assert np.allclose(*(scores(each, covariates=["income"]) for each in (settled, data.astype(float))))
