import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import lc_core as lc
from lc_core.base import Runner
from lc_core.simulation.obstacles import OBSTACLES
from lc_core.simulation.outcomes import wilson_interval
from lc_core.simulation.paper import EXPERIMENTS, beside_table_1
from lc_core.simulation.parameters import PARAMETERS, Conditions
from lc_core.simulation.presets import PRESETS
from lc_core.simulation.sources import DISTRIBUTIONS

pytestmark = pytest.mark.threads
SMALL = {"n": 60, "replications": 6, "n_boot": 40}


@pytest.mark.parametrize("name", PRESETS)
def test_presets_keep_unit_variances(name):
    xi, eta = PRESETS[name].model.draw_constructs(200_000, np.random.default_rng(0))
    assert [xi.var(), eta.var()] == pytest.approx([1, 1], abs=0.025)
    is_like_the_papers = name != "curved" and ":" not in name
    assert not is_like_the_papers or np.corrcoef(xi, eta)[0, 1] == pytest.approx(0.49, abs=0.01)


@pytest.mark.parametrize("name", DISTRIBUTIONS)
def test_sources_are_standardised(name):
    values = lc.Source(name, df=8).draw(np.random.default_rng(0), 200_000)
    assert [values.mean(), values.var()] == pytest.approx([0, 1], abs=0.02)


def test_likert_items_follow_their_shares():
    data = lc.simulate("floor", 50_000)
    assert data.y1.value_counts(normalize=True).sort_index().tolist() == pytest.approx(
        [0.55, 0.25, 0.13, 0.07], abs=0.01
    )
    assert lc.simulate(lc.Model(xi=lc.Construct(responses="even", options=7)), 2000).x1.nunique() == 7


def test_an_impossible_model_says_which_paths_to_lower():
    with pytest.raises(lc.InputError, match="Lower the causal path or the confounder's path to ξ"):
        lc.Model(0.8, "eta->xi", confounder_to_xi=0.6, confounder_to_eta=0.5)


@pytest.mark.parametrize("name", PARAMETERS)
def test_every_parameter_can_be_swept(name):
    skewed = lc.Construct(lc.Source("chi2"), responses="even")
    start = Conditions(lc.Model(0.3, "xi->eta", 0, 0.2, 0.2, skewed.source, skewed, skewed, 0.2, 0, 1), 100, 100)
    conditions = [PARAMETERS[name].apply(start, value) for value in PARAMETERS[name].usual]
    drawn = {(lc.simulate(each.model, each.n).to_numpy().tobytes(), each.n_boot) for each in conditions}
    assert len(drawn) == len(conditions)


def test_a_study_is_tidy_and_the_same_on_any_executor():
    settings = SMALL | {"replications": 3, "sweep": "path", "values": [0.3, 0.6], "alphas": [0.05, 0.5]}
    table = lc.run_study("skewed", **settings)
    assert (table.groupby(["value", "method", "alpha"])["count"].sum() == 3).all()
    with ThreadPoolExecutor(3) as executor:
        pd.testing.assert_frame_equal(lc.run_study("skewed", executor=executor, **settings), table)


def test_methods_and_alphas_see_the_same_data_sets():
    together = lc.run_study("skewed", statistics=["dcor", "hsic"], alphas=[0.05, 0.4], **SMALL)
    alone = lc.run_study("skewed", statistics="dcor", dda_tests=(), verdicts=(), alphas=0.4, **SMALL)
    assert len(alone.merge(together)) == len(alone) == 3


def test_cancel_keeps_what_is_done():
    cancel = threading.Event()
    table = lc.run_study(
        **SMALL | {"replications": 5000}, cancel=cancel, progress=lambda done: done > 0.001 and cancel.set()
    )
    assert 5 <= table["data_sets"].iloc[0] < 100


@pytest.mark.parametrize(
    "change",
    [
        {"n": 10**6},
        {"replications": 10**6},
        {"n_boot": 10},
        {"sweep": "n", "values": [5]},
        {"sweep": "path", "values": [2]},
    ],
)
def test_sizes_past_a_limit_are_refused_before_starting(change):
    with pytest.raises(lc.InputError):
        lc.run_study(**change)


def test_wilson_interval():
    assert wilson_interval(np.array(0.3), np.array(40)) == pytest.approx(
        tuple(stats.binomtest(12, 40).proportion_ci(method="wilson"))
    )


def test_table_1_is_reproduced_roughly():
    study = replace(
        EXPERIMENTS["table1"].quick, replications=30, statistics=("hsic", "dcor"), dda_tests=("hsic_gamma",)
    )
    both = beside_table_1(lc.run_study(study))
    assert len(both) == 20 and both["z"].abs().max() < 3.5


def test_study_file_of_version_1_opens():
    text = (Path(__file__).parents[1] / "stored" / "study-1.json").read_text(encoding="utf-8")
    study = lc.Study.from_json(text)
    assert study.models["floor"] == PRESETS["floor"].model and study.values == (60, 80)
    assert study.to_json() == text  # by which its progress file knows it
    for old, new, message in (
        ('"version": 1', '"version": 4', "version 4"),
        ('"n_boot"', '"nboot"', "nboot"),
        ("0.49", "7", "causal path"),
        ("}", "", "JSON"),
    ):
        with pytest.raises(lc.InputError, match=message):
            lc.Study.from_json(text.replace(old, new))


def test_planning(monkeypatch):
    monkeypatch.setattr("lc_core.simulation.planning.SAMPLE_SIZES", (100, 900))
    strong = lc.Plan(lc.Model(0.6, xi=lc.Construct(lc.Source("uniform"), (0.9,) * 4)), replications=12).run()
    assert 100 < strong.n_needed <= 900 and f"About {strong.n_needed}" in str(strong)
    assert strong.n_to_rule_out <= strong.n_needed and "enough to rule out η → ξ" in str(strong)
    with pytest.raises(lc.InputError, match="neither construct causes"):
        lc.Plan(PRESETS["model0"].model)


@pytest.mark.parametrize(
    ("model", "named"),
    [
        (
            lc.Model(xi=lc.Construct(loadings=(0.9,) * 4), eta=lc.Construct(loadings=(0.9,) * 4)),
            "Both constructs are normal",
        ),
        (lc.Model(0.6, curve=1.0, xi=lc.Construct(lc.Source("uniform"), (0.9,) * 4)), "The effect is curved"),
    ],
)
def test_a_hopeless_plan_names_its_obstacle(model, named, monkeypatch):
    monkeypatch.setattr("lc_core.simulation.planning.SAMPLE_SIZES", (2500,))
    plan = lc.Plan(model, replications=3).run()
    assert plan.n_needed is None and len(plan.obstacles) == 1 and named in str(plan)


def test_a_single_item_is_an_obstacle_only_for_its_unknown_reliability():
    model = lc.Model(0.6, xi=lc.Construct(lc.Source("chi2", 2), (1.0,)))
    (obstacle,) = (each for each in OBSTACLES if each.removed(model) != model)
    assert "at every plausible reliability" in obstacle.worded(model, ("A", "B"))


def test_a_cancelled_plan_goes_on(monkeypatch):
    monkeypatch.setattr("lc_core.simulation.planning.SAMPLE_SIZES", (100, 900))
    model, stop = lc.Model(0.6, xi=lc.Construct(lc.Source("uniform"), (0.9,) * 4)), threading.Event()
    plan = lc.Plan(model, replications=4).run(Runner(lambda done: stop.set(), stop))
    assert not plan.is_complete and plan.tallies[0].done
    assert plan.run().curve().equals(lc.Plan(model, replications=4).run().curve())


def test_response_styles_and_a_second_group():
    liners = lc.simulate("trap: straight-liners", 20_000).nunique(axis=1).eq(1).mean()
    assert liners - lc.simulate("trap: floor", 20_000).nunique(axis=1).eq(1).mean() == pytest.approx(0.05, abs=0.01)
    assert lc.simulate("trap: extra zeros", 20_000).y1.eq(1).mean() == pytest.approx(0.2 + 0.8 * 0.25, abs=0.01)
    xi, eta = PRESETS["mimic: patients pooled with controls"].model.draw_constructs(200_000, np.random.default_rng(0))
    between = 0.25 * 0.75
    assert np.mean(xi * eta) == pytest.approx(
        (0.3 + between * 0.5 * 2.65) / np.sqrt((1 + between * 0.5**2) * (1 + between * 2.65**2)), abs=0.01
    )


def test_a_model_like_the_data():
    truth = lc.Model(-0.5, "eta->xi", xi=lc.Construct(responses="even"), eta=lc.Construct(lc.Source("chi2", 2)))
    data = lc.simulate(truth, 4000)
    model = lc.model_like(lc.analyse(data, *truth.columns, n_boot=40))
    cause, residual = (side.source.draw(np.random.default_rng(0), 200_000) for side in (model.eta, model.xi))
    assert model.direction == "eta->xi" and [cause.std(), residual.std()] == pytest.approx([1, 1], abs=0.02)
    assert [np.mean(cause**3), np.mean(residual**3)] == pytest.approx([2, 0], abs=0.5)
    assert (
        lc.Study.from_json(text := lc.Study({"pilot": model}).to_json()).models["pilot"] == model
        and '"version": 2' in text
    )
    assert [model.path, *model.xi.loadings] == pytest.approx([-0.5, 0.7, 0.8, 0.9], abs=0.05)
    assert lc.simulate(model, 4000).x1.mean() == pytest.approx(data.x1.mean(), abs=0.01)
