"""The item model against a plain version of its likelihood, and against parameters that are known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.interpolate import BSpline
from scipy.ndimage import convolve1d
from scipy.special import expit, log_softmax, ndtr
from scipy.stats import norm
from scipy.stats import t as student
from threadpoolctl import threadpool_info

import lc_core as lc
from lc_core.base import Runner, Settings
from lc_core.base.blas import single_blas_thread
from lc_core.item_model import RIVALS, fit_item_model, fitting
from lc_core.item_model.answers import code_answers
from lc_core.item_model.blocks import Layout
from lc_core.item_model.likelihood import sweep
from lc_core.item_model.objective import Objective
from lc_core.item_model.respondents import mixture
from lc_core.item_model.rivals.straight import NORMAL
from lc_core.scores import prepare_items

pytestmark = pytest.mark.usefixtures("brief_dda")
SKEWED = lc.Source("chi2", 2)
BELL = BSpline.basis_element([-1.5, -0.5, 0.5, 1.5], extrapolate=False)


def items_of(data, **settings):
    return prepare_items(data, Settings(*(tuple(data.filter(like=side)) for side in "xy"), **settings))


def fitted(data, **settings):
    return fit_item_model(items_of(data, **settings), Runner(), with_description=True)


def messy(count, covariates):
    """Ratings, a yes/no and a continuous item, with gaps and straight-liners."""
    rng = np.random.default_rng(0)
    ratings = lc.Construct(loadings=(0.7,) * count, responses="even")
    data = lc.simulate(lc.Model(xi=ratings, eta=replace(ratings, loadings=(0.8, -0.7, 0.8), responses="floor")), 70)
    data["x1"] = 1.0 * (data.x1 > 2)
    data.iloc[:4] = 1.0
    data["y3"] += np.r_[np.zeros(4), rng.random(66)]
    data.iloc[10:16, 1] = np.nan
    data = data.assign(age=rng.normal(size=70) + data.y1, arm=rng.integers(2, size=70))
    held = [(data.age.to_numpy(), 0.5)] * bool(covariates)  # as if the last covariate were a construct
    return Objective(code_answers(items_of(data, min_answered=0.5, covariates=covariates), held))


def on_cells(positions, size):
    """(..., cell): the B-spline weight of each cell, with whatever lies beyond an end counted at that end."""
    cells = np.arange(-200, size + 200)
    return np.nan_to_num(BELL(positions[..., None] - cells)) @ (cells.clip(0, size - 1)[:, None] == np.arange(size))


def plain_joint(objective, explanation, values, offsets):
    size, near = objective.size, explanation.near
    z = np.linspace(-4, 4, size * 5 // 4 + 1)
    weights, middles = norm.pdf(z) / norm.pdf(z).sum(), (z[1:] + z[:-1]) / 2

    def shape(name):
        (skew, tails), t = values.get(name, (0, 0)), middles / np.sqrt(1 + middles**2 / 16)
        q = np.r_[0, np.cumsum(np.exp(skew * t + tails * t**2 / 2))]
        return (q - weights @ q) / np.sqrt(weights @ (q - weights @ q) ** 2)

    def on_grid(points, side, logit=-np.inf):
        mass = on_cells((points * objective.deviations[side] + offsets[side]) * size / 9.6 + (size - 1) / 2, size)
        return (1 - expit(logit)) * mass + expit(logit) * (np.arange(size) == objective.end_cells[side])

    link, path = np.tanh(values["link"][0]), explanation.path
    if "ends" in values:
        pairs = norm.pdf(z, link * z[:, None], np.sqrt(1 - link**2))
        pairs *= (weights / pairs.sum(axis=1))[:, None]
        if explanation.name == "exchangeable":
            level, change, df = (z + z[:, None]) / 2, (z - z[:, None]) / 2, np.exp(-values["tails"][0])
            spread = np.sqrt((1 - link) / 2 * df / (df + 1)) * np.exp(values["spread"] * level / np.hypot(1, level / 2))
            pairs = norm.pdf(level, 0, np.sqrt((1 + link) / 2)) * student.pdf(change, df, 0, spread)
            pairs /= pairs.sum()
        ends = values["ends"]
        joint = on_grid(shape("near scale"), near, ends[0]).T @ pairs @ on_grid(shape("far scale"), 1 - near, ends[1])
    else:
        s, (u_bend, s_bend), (spread,) = (
            shape("source")[:, None],
            values.get("bends", (0, 0)),
            values.get("spread", [0]),
        )
        capped = 2 * s / np.hypot(2, s)
        mean = link * s + 2 * u_bend * (np.hypot(2, s) - 2.22) + 2 * s_bend * (capped - 0.775 * s)
        x = weights @ on_grid(path * s + np.sqrt(1 - path**2) * shape("near"), near)
        y = weights @ on_grid(mean + np.sqrt(1 - link**2) * np.exp(spread * capped) * shape("far"), 1 - near)
        joint = x.T @ np.diag(weights) @ y
    return joint.T if near else joint


def plain_row_logs(objective, explanation, values):
    answers, size = objective.answers, objective.size
    rows, starts, grid = answers.rows, answers.starts, (np.arange(size) - (size - 1) / 2) * 9.6 / size
    log_shares, slopes = log_softmax(np.r_[values["liners"], 0]), values["covariates"].reshape(2, -1)
    hidden = slopes @ answers.unmeasured.sum(axis=0)
    nodes, weights = np.polynomial.hermite_e.hermegauss(3)
    parts = [plain_joint(objective, explanation, values, node * hidden) for node in nodes]
    joint, logs = np.average(parts, axis=0, weights=weights), []
    spilt = (1 + bool(slopes.size)) / 8
    blurred = convolve1d(convolve1d(joint, [spilt, 1 - 2 * spilt, spilt], 0), [spilt, 1 - 2 * spilt, spilt], 1)
    joint = joint**2 / (blurred + 1e-200)
    joint /= joint.sum()

    def chance(options, covariates, style):
        curves, (deviation, share) = np.ones((2, size)), values["style"]
        for item, option in enumerate(options):
            if option < starts[-1]:
                slope, first, *steps = values["items"][starts[item] : starts[item + 1]]
                cuts = np.cumsum([first, *np.exp(steps)])
                if 2 <= len(cuts) <= 10:
                    pivot = (1 - share) * cuts.mean()
                    cuts = pivot + (cuts - pivot) * np.exp(deviation * style)
                cuts = np.r_[-np.inf, cuts, np.inf][option - starts[item] :]
                curves[int(item >= rows.split)] *= ndtr(cuts[1] - slope * grid) - ndtr(cuts[0] - slope * grid)
        if len(covariates):
            shifts = slopes @ covariates * size / 9.6
            curves = [
                on_cells(np.arange(size) + shift, size) @ curve for curve, shift in zip(curves, shifts, strict=True)
            ]
        return curves[0] @ joint @ curves[1]

    for options, pattern, covariates in zip(rows.options, rows.pattern, rows.covariates, strict=True):
        in_styles = [chance(options, covariates, style) for style in nodes]
        from_model = log_shares[-1] + np.log(np.average(in_styles, weights=weights))
        logs.append(np.logaddexp(from_model, log_shares[pattern]) if pattern >= 0 else from_model)
    return np.array(logs)


@pytest.mark.parametrize(("count", "covariates"), [(3, ()), (14, ("arm", "age"))])
@pytest.mark.parametrize("name", RIVALS)
def test_likelihood_and_gradient_against_a_plain_version(count, covariates, name):
    objective, rng = messy(count, covariates), np.random.default_rng(1)
    rows, changes = objective.answers.rows, {"curved": {"near": 1}, "common cause": {"path": 0.8}}
    assert rows.pattern.max() >= 0 and rows.options.max() == objective.answers.starts[-1]
    explanation = replace(RIVALS[name].model, **changes.get(name, {}))
    layout = Layout([*objective.shared.blocks, *explanation.blocks])
    at = layout.start + rng.normal(0, 0.15, len(layout.start))
    at[layout.places["link"]] += 0.5
    logs, gradients = objective.evaluate(explanation, layout.named(at))
    assert logs == pytest.approx(plain_row_logs(objective, explanation, layout.named(at)), abs=1e-5)

    def total(values):
        return rows.weights @ objective.evaluate(explanation, layout.named(values))[0]

    by_differences = [(total(at + step) - total(at - step)) / 2e-6 for step in 1e-6 * np.eye(len(at))]
    assert layout.flat(gradients) == pytest.approx(by_differences, abs=1e-4)


@pytest.mark.parametrize("count", [3, 14])
def test_rows_that_share_the_first_constructs_answers_count_as_they_do_apart(count):
    objective = messy(count, ())
    rows = objective.answers.rows.take(np.arange(61))
    rows.options[:, : rows.split] = rows.options[np.arange(61) // 5 * 5, : rows.split]
    values = objective.shared.named(objective.shared.start) | {"link": np.array([0.5])}
    kinds, joint = mixture(values, objective.answers, objective.size)[0], objective.joint(NORMAL, values)
    (logs, found), (own_logs, own) = (sweep(rows, kinds, joint, np.zeros((2, 61)), by_row) for by_row in (False, True))
    assert logs == pytest.approx(own_logs)
    for together, apart in zip(found[:3], own[:3], strict=True):
        assert together[0] == pytest.approx(np.tensordot(rows.weights, apart, 1))


@pytest.mark.parametrize("seed", range(3))
def test_a_grid_four_times_as_fine_hardly_moves_the_close_leads(seed, monkeypatch):
    data = lc.simulate("cause: skewed, floor on the effect", 500, seed)

    def leads():
        found = fit_item_model(items_of(data), Runner(), with_description=False).deviances
        return [found[name] - found["xi->eta"] for name in ("common cause", "no direction")]

    coarse = leads()
    monkeypatch.setattr("lc_core.item_model.objective.SIZES", (128,))
    assert coarse == pytest.approx(leads(), abs=0.4, rel=0.15)


def test_any_fit_that_does_not_converge_is_heeded(monkeypatch):
    data = lc.simulate(lc.Model(xi=lc.Construct(SKEWED)), 200)
    data = data.assign(h1=data.x1 + np.arange(200) % 3, h2=data.x2 + np.arange(200) % 2, school=np.arange(200) // 5)
    items = items_of(data, construct_covariates={"Held": ("h1", "h2")}, cluster="school")
    fit, calls = fitting.Fitter.fit, []

    def has_converged(failing):
        def counted(*arguments):
            calls.append(None)
            return replace(fit(*arguments), has_converged=len(calls) != failing)

        calls.clear()
        monkeypatch.setattr(fitting.Fitter, "fit", counted)
        return fit_item_model(items, Runner(workers=1), with_description=True).has_converged

    assert has_converged(failing=0)
    # The held construct, the first pass for the clusters, the explanations, and the description.
    assert not any(map(has_converged, (2, 5, len(calls) - 8, len(calls))))


def test_known_parameters_are_recovered_through_a_floor():
    xi = lc.Construct(lc.Source("chi2", 8), (0.6, -0.7, 0.8, 0.9), "even")
    data = lc.simulate(
        lc.Model(-0.5, xi=xi, eta=lc.Construct(loadings=(0.7, 0.8, 0.8, 0.9), responses="floor")), 20_000
    )
    found = fitted(data).description
    assert found.effects[0].value == pytest.approx(-0.5, abs=0.03)
    assert found.constructs[0].loadings.tolist() == pytest.approx(xi.loadings, abs=0.03)
    assert [each.skewness for each in found.constructs] == pytest.approx([1, -0.125], abs=0.2)
    assert data.filter(like="y").sum(axis=1).skew() > 1
    curves = found.constructs[0].curves
    assert curves.x4.is_monotonic_increasing and curves.x2.is_monotonic_decreasing


def test_mixed_items_gaps_and_a_covariate():
    rng = np.random.default_rng(0)
    age, own = rng.standard_normal((2, 6000))
    xi, eta = 0.6 * age + 0.8 * own, -0.6 * age + 0.8 * (0.4 * own + np.sqrt(0.84) * rng.standard_normal(6000))
    x, y = (lc.Construct().draw_items(each, rng) for each in (xi, eta))
    data = pd.DataFrame(
        {"x1": x[0] > 0.5, "x2": x[1].round(), "x3": np.exp(x[2]), "y1": y[0], "y2": y[1] > 0, "y3": y[2]}
    )
    data = data.astype(float).mask(rng.random(data.shape) < 0.1).assign(age=age)
    held, plain = (fitted(data, min_answered=0.3, covariates=each).description for each in (("age",), ()))
    assert [held.correlation.value, plain.correlation.value] == pytest.approx([0.4, 0.64 * 0.4 - 0.36], abs=0.04)
    assert held.constructs[1].loadings.tolist() == pytest.approx([0.7, 0.8, 0.9], abs=0.03)


def test_the_correlations_error_matches_its_spread():
    model = lc.Model(xi=lc.Construct(responses="even"), eta=lc.Construct(responses="floor"))
    found = [fitted(lc.simulate(model, 400, seed)).description.correlation for seed in range(40)]
    spread = np.arctanh([each.value for each in found]).std(ddof=1)
    assert np.mean([each.error for each in found]) == pytest.approx(spread, rel=0.3)
    assert np.mean([each.value for each in found]) == pytest.approx(0.49, abs=0.025)


def test_a_hundred_items_a_side():
    rng, many = np.random.default_rng(0), lc.Construct(loadings=(0.6,) * 25, responses="even")
    constructs = lc.Model(xi=lc.Construct(SKEWED)).draw_constructs(400, rng)
    data = pd.concat(
        [
            pd.DataFrame(np.vstack([many.draw_items(each, rng) for _ in range(4)]).T).add_prefix(side)
            for side, each in zip("xy", constructs, strict=True)
        ],
        axis=1,
    )
    model = fitted(data)
    assert model.has_converged and model.deviances["eta->xi"] > model.deviances["xi->eta"] + 11
    assert model.description.correlation.value == pytest.approx(np.corrcoef(constructs)[0, 1], abs=0.05)


def test_the_fit_does_not_depend_on_how_items_are_listed_keyed_or_scaled():
    data = lc.simulate(lc.Model(xi=lc.Construct(SKEWED)), 400)
    first = fitted(data)
    second = fitted((np.exp(data) * [1, -1, -5, 1, 1, 1e6]).iloc[:, ::-1])
    assert second.deviances == pytest.approx(first.deviances)
    assert second.description.correlation.value == pytest.approx(-first.description.correlation.value)


def test_blas_gets_its_threads_back():
    def threads():
        return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    with single_blas_thread():
        pass
    before = threads()
    with single_blas_thread():
        with single_blas_thread():
            pass
        assert threads() == {1}
    assert threads() == before
