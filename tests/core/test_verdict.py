"""The verdict: what it names, what it rules out, and what it says."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import lc_core as lc
from benchmarks.judging import DESIGNS, with_items
from lc_core.simulation.presets import PRESETS
from lc_core.simulation.worlds import CAUSAL, TRAPS

pytestmark = pytest.mark.usefixtures("brief_dda")
XI, ETA = lc.Model().columns


def analysed(data, xi=XI, eta=ETA, **settings):
    return lc.analyse(data, xi, eta, n_boot=100, **settings)


def measured(xi, eta, rng):
    items = [*lc.Construct().draw_items(xi / xi.std(), rng), *lc.Construct().draw_items(eta / eta.std(), rng)]
    return pd.DataFrame(dict(zip(XI + ETA, items, strict=True)))


def in_world(world, n=1000, seed=0, **settings):
    data = with_items(world, DESIGNS["long"][1]).draw(n, np.random.default_rng(seed))
    return analysed(data, list(data.filter(like="x")), list(data.filter(like="y")), **settings)


def failures(analysis):
    return [check.key for check in analysis.checks if check.status == "fail"]


def ruled_out(analysis):
    return {name for name, each in analysis.explanations.items() if each.ruled_out}


@pytest.fixture(scope="module")
def through_a_floor():
    return in_world(CAUSAL["uniform, floor on the effect"], names=("Sleep", "Depression"))


def test_a_cause_is_found_through_a_floor_that_reverses_lc(through_a_floor):
    found = through_a_floor
    assert (found.direction, found.lc.direction) == ("xi->eta", "eta->xi")
    assert found.headline == "The data favour Sleep → Depression" and "eta->xi" in ruled_out(found)
    assert found.comparison.startswith("Published LC points to Depression → Sleep")
    assert f"{found.measurement.scales[1].floor:.0%} of answers on Depression are at the lowest" in found.comparison
    assert found.latent_correlation == pytest.approx(0.49, abs=0.07)


def test_a_true_directions_lead_is_a_quarter_of_its_variance(through_a_floor):
    of, lead = through_a_floor.model.covariances, through_a_floor.checks[0].statistic
    variance = of["xi->eta", "xi->eta"] + of["eta->xi", "eta->xi"] - 2 * of["xi->eta", "eta->xi"]
    assert lead == pytest.approx(variance / 4, rel=0.35)


def test_neither_statistic_nor_scoring_nor_seed_moves_the_verdict(causal):
    runs = [
        analysed(causal, statistic=statistic, scoring=scoring, seed=seed)
        for seed, (statistic, scoring) in enumerate([("hsic", "pca"), ("dcor", "mean"), ("spearman", "factor")])
    ]
    assert runs[0].direction == "xi->eta" and runs[0].checks == runs[1].checks == runs[2].checks


@pytest.mark.parametrize(
    ("trap", "check"),
    [
        ("floor", "reverse"),
        ("confounder 0d, χ²(1), floor", "common_cause"),
        ("bent scale", "response_scale"),
        ("extra zeros", "response_scale"),
        ("curve", "linearity"),
    ],
)
def test_what_fools_lc_fails_the_check_that_is_meant_for_it(trap, check):
    found = in_world(TRAPS[trap], 4000)
    assert found.lc.direction.sign and found.direction == "undecided" and check in failures(found)


def test_a_fit_that_does_not_converge_names_nothing_and_says_so(causal, monkeypatch):
    monkeypatch.setattr("lc_core.item_model.fitting.MOST_ITERATIONS", 1)
    found = analysed(causal)
    assert (found.direction, found.lc.direction, ruled_out(found)) == ("undecided", "xi->eta", set())
    assert "did not converge" in found.headline and {check.status for check in found.checks} == {"not applicable"}


def test_a_common_cause_close_to_one_construct_rules_out_neither_direction():
    found = analysed(lc.simulate("model0a", 1500, seed=2), names=("A", "B"))
    assert found.verdict.gaps["eta->xi"] > 11 > found.verdict.gaps["xi->eta"]
    assert found.headline == "Undecided: a common cause could explain these data" and "as a covariate" in found.reason
    assert not ruled_out(found) & {"xi->eta", "eta->xi"} and found.chance_of_repeating is None
    assert "→" not in " ".join([found.answer, *(check.sentence for check in found.checks)])


@pytest.mark.parametrize(
    ("lead", "headline"),
    [(-5, "bent response scales could explain"), (0, "clearly better than bent"), (15, "less well than a true one")],
)
def test_the_headline_says_how_the_rival_in_the_way_fits(through_a_floor, lead, headline):
    model = through_a_floor.model
    gaps = dict.fromkeys(model.deviances, 50.0) | {"xi->eta": max(-lead, 0), "no direction": max(lead, 0)}
    covariances = model.covariances | {("no direction", "no direction"): 1000.0}
    assert headline in replace(through_a_floor, model=replace(model, deviances=gaps, covariances=covariances)).headline


def test_every_mix_of_gaps_has_words_that_do_not_compare_a_direction_with_itself(through_a_floor):
    rng, model, kinds = np.random.default_rng(0), through_a_floor.model, set()

    def drawn():
        gaps = rng.choice([0, 1, 4, 9, 15, 40], len(model.deviances)) + rng.random(len(model.deviances))
        gaps[-1] = max(gaps[-1], gaps[3])  # bent scales include normal constructs
        return replace(model, deviances=dict(zip(model.deviances, (gaps - gaps.min()).tolist(), strict=True)))

    for _ in range(600):
        settings = replace(through_a_floor.settings, known_order=[None, None, "xi first", "eta first"][rng.integers(4)])
        trials = {"site": drawn()} if rng.random() < 0.3 else {}
        found = replace(through_a_floor, model=drawn(), settings=settings, trials=trials)
        assert found.headline in str(found) and found.comparison.count("Depression → Sleep") <= 1
        kinds.add(found.findings.answer.kind)
    assert kinds >= {"favoured", "rival fits", "neither", "withheld", "against the order"}


def test_an_even_common_cause_fits_neither_direction():
    found = analysed(lc.simulate("model0_chi2", 2000))
    assert found.headline == "Neither direction fits: a common cause could explain these data"
    assert ruled_out(found) == {"xi->eta", "eta->xi", "no direction", "exchangeable"}


def test_two_waves_of_a_trait_look_like_something_stable():
    rng = np.random.default_rng(0)
    level, change = rng.standard_normal(2000), 0.3 * rng.standard_t(3, 2000).clip(-8, 8)
    found = analysed(measured(level + change, level - change, rng))
    assert found.headline.endswith("these look like two measures of something stable") and not found.verdict.claim.sign


@pytest.mark.parametrize(("model", "path"), [("model0a_chi2", 0.875), ("model0b_chi2", 0.8), ("model0d_chi2", 0.56)])
def test_the_source_is_placed_where_it_is(model, path):
    found = analysed(lc.simulate(model, 8000))
    places, deviances = found.model.profile.T
    assert found.model.path_to_xi(places[deviances.argmin()]) == pytest.approx(path, abs=0.1)
    assert "common cause" not in ruled_out(found)


def test_normal_constructs_are_told_that_no_sample_would_do():
    found = in_world(TRAPS["floor"], 2000)
    assert "no number of respondents would decide it" in found.reason and "More items" not in found.reason
    assert ruled_out(found) == set()


def test_the_advised_sample_size_decides_most_studies():
    model = replace(PRESETS["model1"].model, path=0.4)
    pilots = [analysed(lc.simulate(model, 300, seed)) for seed in range(24)]
    advised = [note.facts["n"] for each in pilots for note in each.findings.advice if note.kind == "larger sample"]
    assert len(advised) >= 5 and min(advised) >= 500
    table = lc.run_study(model, n=int(np.median(advised)), replications=20, statistics=(), dda_tests=())
    assert table.query("method == 'verdict' and outcome == truth").share.item() >= 0.65


def test_reliable_scales_are_not_told_to_add_items():
    long = lc.Construct(lc.Source("uniform"), (0.8,) * 14)
    model = lc.Model(0.25, xi=long, eta=long)
    found = analysed(lc.simulate(model, 120), *model.columns)
    assert found.direction == "undecided" and found.findings.advice and "More items" not in found.reason


def test_unrelated_constructs():
    headlines = [analysed(lc.simulate(lc.Model(0.0), 800, seed)).headline for seed in range(10)]
    assert sum("not detectably related" in each for each in headlines) >= 7


@pytest.mark.parametrize("kind", ["condition", "age"])
def test_a_single_column_is_not_ruled_out_as_a_cause_for_its_shape(kind):
    rng = np.random.default_rng(0)
    single = 1.0 * (rng.random(2000) < 0.15) if kind == "condition" else 18 + rng.chisquare(2, 2000).round()
    cause = (single - single.mean()) / single.std()
    data = measured(cause, 0.5 * cause + 0.866 * rng.standard_normal(2000), rng).assign(x1=single)
    found = analysed(data, ["x1"], names=(kind, "Mood"))
    assert found.direction == "undecided" and ruled_out(found).isdisjoint(["xi->eta"])
    assert found.latent_correlation == pytest.approx(0.5, abs=0.06)
    assert "lowest option" not in " ".join([str(found), *found.measurement.cautions(found.names)])


def test_two_halves_of_one_scale_get_a_warning():
    data = lc.simulate(lc.Model(xi=lc.Construct(lc.Source("chi2"), (0.8,) * 6, "mild")), 800)
    found = analysed(data, XI, ["x4", "x5", "x6"])
    assert found.direction == "undecided" and "may measure one thing" in found.warnings[0]


def test_warnings_that_bear_on_the_result_reach_it(causal):
    data = causal.assign(x2=np.random.default_rng(0).permutation(causal.x2))
    assert any("ξ has weak items: “x2”" in each for each in analysed(data).warnings)
    assert analysed(causal).warnings == []


def test_a_few_wild_rows_give_no_direction():
    data = lc.simulate("normal", 800)
    data.loc[:10, XI] += 9
    assert analysed(data).direction == "undecided"


def test_error_rates_over_many_data_sets():
    table = lc.run_study(["model1", "floor", "model0d_chi2"], replications=20, n_boot=100, dda_tests=())
    shares = table.set_index(["method", "model", "outcome"]).share
    assert shares["verdict", "model1", "xi->eta"] > 0.65 and shares["verdict", "model1", "eta->xi"] == 0
    for trap in ("floor", "model0d_chi2"):
        assert shares["lc", trap, "undecided"] < 0.3 and shares["verdict", trap, "undecided"] >= 0.85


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


def test_a_two_state_effect_is_not_taken_for_the_cause():
    rng = np.random.default_rng(0)
    xi = rng.standard_normal(1000)
    found = analysed(measured(xi, 1.0 * (0.6 * xi + 0.8 * rng.standard_normal(1000) > 0.7), rng))
    assert (found.lc.direction, found.direction) == ("eta->xi", "undecided") and "two clusters on η" in found.warnings[
        0
    ]


def test_a_normal_confounder_cannot_borrow_its_shape_from_likert_items():
    even = lc.Construct(responses="even")
    model = lc.Model(0.0, "xi->eta", 0, 0.7, 0.7, xi=even, eta=replace(even, source=lc.Source("chi2", 1)))
    found = analysed(lc.simulate(model, 4000))
    assert (found.lc.direction, found.direction) == ("xi->eta", "undecided")


def test_a_confounder_between_highly_correlated_constructs():
    five = lc.Construct(loadings=(0.8,) * 5)
    model = lc.Model(0.0, "xi->eta", 0, 0.95, 0.85, lc.Source("chi2", 2), five, five)
    found = analysed(lc.simulate(model, 2000), *model.columns)
    assert found.lc.direction == "xi->eta" and "common_cause" in failures(found)


def test_gaps_filled_with_the_mean_count_as_missing():
    data = lc.simulate(lc.Model(xi=lc.Construct(responses="even"), eta=lc.Construct(responses="even")), 600)
    data.loc[:120, ETA[:2]] = np.nan
    gaps, filled = analysed(data, min_answered=0.3), analysed(data.fillna(data.mean().round(2)))
    assert filled.model.deviances == gaps.model.deviances
    assert "“y1” and “y2” seem to have been replaced by the mean" in filled.warnings[0]
