"""What must not change a result, and what must stop one."""

import os
import subprocess
import sys
import threading
import time
import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lc_core as lc
from lc_core.base import Runner
from lc_core.dependence import STATISTICS
from lc_core.item_model.answers import code_answers

pytestmark = pytest.mark.threads
XI, ETA = lc.Model().columns
MODELS = st.sampled_from(["model1", "skewed", "floor", "model0a_chi2"])


def numbers(result):
    """LC and, of a whole analysis, DDA too; signed so that positive favours ξ → η."""
    if isinstance(result, lc.LCResult):
        return np.r_[result.difference, result.differences]
    return np.r_[numbers(result.lc), [test.p_forward - test.p_reverse for test in result.dda.values()]]


def leads(result):
    return [check.statistic for check in result.checks] if isinstance(result, lc.Analysis) else []


def straight_liners(analysis):
    answers = code_answers(analysis.items)
    return (answers.rows.pattern[answers.places] >= 0).tolist()


# The statistic changes nothing but LC, so the whole analysis runs with one of them.
each_method = pytest.mark.parametrize(
    "run",
    [lc.analyse, *(partial(lc.latent_causation, statistic=name) for name in STATISTICS)],
    ids=["analysis", *STATISTICS],
)


@each_method
@settings(max_examples=6)
@given(
    MODELS,
    st.integers(0, 1000),
    st.permutations(XI),
    st.lists(st.sampled_from([-1, 1e-4, -37, 1e6]), min_size=6, max_size=6),
)
def test_order_sign_and_unit_of_items_do_not_matter(run, model, seed, order, units):
    data = lc.simulate(model, n=90, seed=seed)
    first, second = run(data, XI, ETA, n_boot=40), run(data * units + 5, order, ETA[::-1], n_boot=40)
    assert numbers(second) == pytest.approx(numbers(first), abs=1e-6)
    # Reversing some of the items can change which rows are a straight line as typed, and the verdict allows for those.
    if run is lc.analyse and straight_liners(first) == straight_liners(second):
        assert leads(second) == pytest.approx(leads(first), abs=0.1)


@each_method
@settings(max_examples=6)
@given(MODELS, st.integers(0, 1000))
def test_swapping_the_constructs_mirrors_the_result(run, model, seed):
    data = lc.simulate(model, n=90, seed=seed)
    first, second = run(data, XI, ETA[:2], n_boot=41), run(data, ETA[:2], XI, n_boot=41)
    assert numbers(second) == pytest.approx(-numbers(first), abs=1e-7) and leads(second) == leads(first)
    if run is lc.analyse:
        assert second.verdict.leaning.sign == -first.verdict.leaning.sign
        assert second.latent_correlation == first.latent_correlation


@each_method
def test_workers_do_not_matter_but_the_seed_does(run):
    data = lc.simulate(n=60)
    alone, several, unlimited, other = (
        run(data, XI, ETA, n_boot=200, workers=workers, seed=seed)
        for workers, seed in ((1, 0), (5, 0), (None, 0), (5, 1))
    )
    assert (
        numbers(alone).tolist() == numbers(several).tolist() == numbers(unlimited).tolist() != numbers(other).tolist()
    )
    assert leads(alone) == leads(several) == leads(unlimited) == leads(other)


def test_each_variant_equals_a_run_with_those_choices():
    data = lc.simulate(n=60).assign(age=np.arange(60) % 7)
    variants = lc.analyse(data, XI, ETA, n_boot=100, covariates=["age"], scoring="mean").robustness()
    assert len(variants) == 30 and [(each.scoring, each.lc.statistic) for each in variants if each.is_chosen] == [
        ("mean", "hsic")
    ]
    for each in variants:
        choices = {"statistic": each.lc.statistic, "scoring": each.scoring, "covariates": ["age"] * each.has_covariates}
        alone = lc.latent_causation(data, XI, ETA, n_boot=100, **choices)
        assert each.lc.differences == pytest.approx(alone.differences, abs=1e-9)


def test_the_monte_carlo_error_is_what_other_seeds_do():
    data = lc.simulate(n=150)
    runs = [lc.latent_causation(data, XI, ETA, statistic="spearman", n_boot=1000, seed=seed) for seed in range(60)]
    ends, errors = np.array([each.ci for each in runs]), np.array([each.ci_errors for each in runs])
    assert errors.mean(axis=0) == pytest.approx(ends.std(axis=0), rel=0.3)


def test_another_alpha_needs_no_new_run(causal):
    reread, rerun = (
        lc.analyse(causal, XI, ETA, n_boot=200).at(0.01),
        lc.analyse(causal, XI, ETA, n_boot=200, alpha=0.01),
    )
    assert str(reread) == str(rerun)


def test_rows_with_a_missing_item_are_left_out_and_counted():
    data = lc.simulate(n=100).assign(unused=np.nan)
    data.loc[[3, 50], "x1"], data.loc[[50, 70], "y3"] = np.nan, np.nan
    result = lc.latent_causation(data, XI, ETA, n_boot=40)
    assert (result.n, result.n_dropped) == (97, 3)
    assert result.ci == lc.latent_causation(data.drop([3, 50, 70]), XI, ETA, n_boot=40).ci


def test_undefined_resamples_are_counted_not_zeroed():
    data = pd.DataFrame({"x": [1] + [0] * 29, "y": np.random.default_rng(0).standard_normal(30)})
    result = lc.latent_causation(data, ["x"], ["y"], n_boot=300)
    assert result.n_undefined == pytest.approx(300 * (29 / 30) ** 30, abs=30)
    assert len(result.differences) == 300 - result.n_undefined
    assert np.isfinite(result.differences).all() and result.differences.all()


def test_an_item_that_is_constant_in_a_resample_just_drops_out():
    data = lc.simulate(n=40).assign(x3=[1] + [0] * 39)
    assert lc.latent_causation(data, XI, ETA, n_boot=100).n_undefined == 0


def test_progress_rises_to_one_and_cancel_stops(causal):
    reports, cancel = [], threading.Event()
    lc.analyse(causal, XI, ETA, n_boot=200, progress=lambda done: reports.append((done, threading.get_ident())))
    seen, threads = zip(*reports, strict=True)
    assert list(seen) == sorted(seen) and seen[-1] == pytest.approx(1) and set(threads) == {threading.get_ident()}
    with pytest.raises(lc.Cancelled):
        lc.latent_causation(causal, XI, ETA, n_boot=100_000, progress=lambda _: cancel.set(), cancel=cancel)


def test_a_stage_that_fails_stops_the_one_beside_it():
    has_begun, steps = threading.Event(), []

    def failing(runner):
        assert has_begun.wait(30)
        raise lc.InputError("refused")

    def step(number):
        steps.append(number)
        has_begun.set()
        time.sleep(0.01)

    with pytest.raises(lc.InputError, match="refused"):
        Runner().both(failing, lambda runner: runner.map(step, range(3000)))
    assert 0 < len(steps) < 3000


def test_memory_is_far_below_an_n_by_n_array():
    data = lc.simulate(n=30_000)
    tracemalloc.start()
    lc.latent_causation(data, XI, ETA, n_boot=40, workers=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30_000**2 / 4


def test_simultaneous_analyses_on_the_workqueue_layer():
    script = (
        "import lc_core as lc; from concurrent.futures import ThreadPoolExecutor as Pool\n"
        "run = lambda seed: str(lc.analyse(lc.simulate(n=80, seed=seed), *lc.Model().columns, n_boot=100))\n"
        "print(list(Pool(4).map(run, range(4))) == list(map(run, range(4))))"
    )
    environment = os.environ | {"NUMBA_THREADING_LAYER": "workqueue"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True).strip() == "True"


GOOD = lc.simulate(n=60)
BAD_INPUT = [
    ({"eta": ["x1", "y1"]}, "“x1” cannot measure both"),
    ({"xi": []}, "ξ has no items"),
    ({"xi": ["x1", "x1"]}, "“x1” is listed twice"),
    ({"xi": ["X1"]}, "no column “X1”"),
    ({"data": GOOD.assign(x2="often")}, "“x2” holds text"),
    ({"data": GOOD.assign(x2=pd.Timestamp("2020"))}, "“x2” holds dates"),
    ({"data": GOOD.assign(x2=0.1)}, "“x2” is constant"),
    ({"data": GOOD.assign(x2=np.nan)}, "“x2” is empty"),
    ({"data": GOOD.assign(x2=[np.inf, *range(59)])}, "“x2” holds an infinite"),
    ({"data": GOOD.head(19)}, "only 19 rows"),
    ({"data": GOOD.assign(y2=GOOD.y2.head(10))}, r"“y2” \(50 missing\)"),
    ({"data": GOOD.assign(x1=GOOD.x1.head(30), y2=GOOD.y2.tail(30))}, "never answered together: “x1” with “y2”"),
    ({"data": GOOD.assign(y1=3 - 2 * GOOD.x1), "xi": ["x1"], "eta": ["y1"]}, "perfectly correlated"),
    ({"data": GOOD.assign(c=GOOD.x1), "xi": ["x1"], "covariates": ["c"]}, "covariates explain"),
    ({"data": GOOD.assign(c=[f"id{row}" for row in range(60)]), "covariates": ["c"]}, "60 categories"),
    *(({"alpha": alpha}, "between 0 and 1") for alpha in (0, 1, np.nan, "0.05")),
    *(({"n_boot": n_boot}, "whole number") for n_boot in (0, 10**9, 100.5)),
    ({"alpha": 0.001}, "at least 2,000"),
    ({"seed": -1}, "seed"),
    ({"statistic": "pearson"}, "Choose one of"),
    ({"scoring": "sum"}, "Choose one of"),
]


@pytest.mark.parametrize("function", [lc.latent_causation, lc.analyse])
@pytest.mark.parametrize(("change", "message"), BAD_INPUT)
def test_bad_input_is_refused_with_its_cause(function, change, message):
    with pytest.raises(lc.InputError, match=message):
        function(**{"data": GOOD, "xi": XI, "eta": ETA} | change)


@pytest.mark.parametrize(
    "name", ["analyse", "latent_causation", "dda_independence", "dda_indicators", "describe_items"]
)
def test_a_mistyped_keyword_names_the_function_that_was_called(name):
    with pytest.raises(TypeError, match=rf"^{name}\(\) .* 'covariate'. Did you mean 'covariates'"):
        getattr(lc, name)(GOOD, XI, ETA, covariate=["x1"])


def test_a_mistyped_keyword_of_groups_and_studies():
    with pytest.raises(TypeError, match=r"^analyse_groups\(\) .*'n_boot'"):
        lc.analyse_groups(GOOD, XI, ETA, "site", nboot=40)
    with pytest.raises(TypeError, match=r"^run_study\(\) .*'replications'"):
        lc.run_study(replication=3)


def test_a_small_alpha_gets_enough_replicates_to_reject(causal):
    fresh = lc.analyse(causal, XI, ETA, alpha=0.001, n_boot=2000)
    assert all(test.p_reverse < 0.001 for test in fresh.dda.values())
    assert fresh.at(0.05).dda == lc.analyse(causal, XI, ETA, n_boot=40).dda


@pytest.mark.parametrize(("negative", "could_change"), [(0, False), (20, True), (30, True), (100, False)])
def test_an_outcome_depends_on_the_seed_if_about_as_many_resamples_cross_zero_as_may(negative, could_change):
    differences = np.r_[-np.ones(negative), np.logspace(-30, 0, 1000 - negative)]
    for sign in (1, -1):
        assert lc.LCResult("hsic_p", 0.05, 0, 0, 0, sign * differences, 0, 100, 0).depends_on_seed is could_change
