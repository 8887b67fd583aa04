"""The fast kernels against plain slow versions, on data made to be awkward."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

import lc_core as lc
from benchmarks import plain
from lc_core.base.numeric import random_stream
from lc_core.dependence import STATISTICS, count_as_large
from lc_core.dependence.bandwidth import median_bandwidths
from lc_core.dependence.cross_check import dcor_cross_check
from lc_core.dependence.pairs import sort_pairs, unweighted_pairs

SHAPES = {
    "normal": lambda rng, n: rng.standard_normal(n),
    "likert": lambda rng, n: rng.integers(1, 6, n) * 0.7,
    "lattice": lambda rng, n: rng.permutation(n) / 16,
    "binary": lambda rng, n: rng.integers(0, 2, n) * 1.0,
    "floor": lambda rng, n: rng.exponential(size=n) * (rng.random(n) < 0.2),
    "blurred floor": lambda rng, n: rng.exponential(size=n) * np.where(rng.random(n) < 0.2, 1, 1e-6),
    "outliers": lambda rng, n: rng.standard_normal(n) * np.where(rng.random(n) < 0.05, 1e4, 1),
    "cauchy": lambda rng, n: rng.standard_cauchy(n),
}


@st.composite
def weighted_samples(draw):
    rng, rows = np.random.default_rng(draw(st.integers(0, 10**6))), draw(st.integers(12, 150))
    variables = np.array([SHAPES[draw(st.sampled_from(list(SHAPES)))](rng, rows) for _ in range(2)])
    assume(np.ptp(variables, axis=1).all())
    counts = rng.integers(1, draw(st.integers(2, 5)), rows)
    variables -= np.average(variables, axis=1, weights=counts)[:, None]
    return sort_pairs(variables[None], counts[None] * 1.0, np.array([rows])), variables.repeat(counts, axis=1)


@pytest.mark.parametrize("statistic", ["spearman", "dcor", "hsic", "hsic_p"])
@given(weighted_samples())
def test_fast_equals_plain(statistic, sample):
    pairs, (x, y) = sample
    assert STATISTICS[statistic].measure(pairs, None)[0] == pytest.approx(
        plain.STATISTICS[statistic](x, y), rel=1e-6, abs=1e-7
    )


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("n", [20, 21, 333, 1500])
def test_median_distance_is_exact(shape, n):
    variables = np.array([SHAPES[shape](np.random.default_rng(seed), n) for seed in (1, 2)])
    found = median_bandwidths(unweighted_pairs(variables[None]))[0]
    assert found == pytest.approx([plain.bandwidth(each) for each in variables], rel=1e-7)


def test_permutation_p_values_in_every_lane():
    rng = np.random.default_rng(4)
    variables = np.array([[SHAPES[shape](rng, 30), SHAPES["likert"](rng, 30)] for shape in ["normal", "binary"] * 19])
    variables -= variables.mean(axis=-1, keepdims=True)
    pairs = unweighted_pairs(variables)
    found = np.mean([STATISTICS["dcor_p"].measure(pairs, rng) for _ in range(20)], axis=0)
    assert found == pytest.approx([plain.dcor_p(x, y, 600) for x, y in variables], abs=0.08)


@pytest.mark.parametrize("model", ["model1", "floor"])
def test_bootstrap_refits_the_scores_in_each_resample(model):
    data = lc.simulate(model, n=80, seed=1)
    rows = random_stream(5, "bootstrap").integers(80, size=(50, 80), dtype=np.uint32)
    both = [plain.both_ways("hsic", *np.hsplit(data.to_numpy()[each], 2)) for each in rows]
    result = lc.latent_causation(data, *lc.Model().columns, n_boot=50, seed=5)
    assert result.differences == pytest.approx([reverse - forward for forward, reverse in both], abs=1e-7)
    assert result.ci == pytest.approx(np.percentile(result.differences, [2.5, 97.5]))


def test_hsic_bootstrap_test_equals_a_plain_one():
    data = lc.simulate("model0", n=40, seed=2)
    x, y = (plain.score(side) for side in np.hsplit(data.to_numpy(), 2))
    error, rng = plain.residual(y, x), np.random.default_rng(0)
    widths = plain.bandwidth(x), plain.bandwidth(error)
    null = []
    for _ in range(3000):
        predictor = rng.choice(x, 40)
        outcome = predictor * (x @ y) / (x @ x) + rng.choice(error, 40)
        new_error = plain.residual(outcome - outcome.mean(), predictor - predictor.mean())
        null.append(plain.hsic_of(*map(plain.gaussian_kernel, (predictor, new_error), widths, strict=False)))
    ours = [
        lc.dda_independence(data, *lc.Model().columns, test="hsic_bootstrap", seed=seed).p_forward for seed in range(6)
    ]
    assert np.mean(ours) == pytest.approx(np.mean(np.array(null) >= plain.hsic(x, error)), abs=0.04)


def test_other_dda_tests_equal_plain_ones(causal):
    dda = lc.dda_indicators(causal, *lc.Model().columns, n_boot=40)
    (x, forward), (y, reverse) = lc.describe_items(causal, *lc.Model().columns).fitted

    def entropy(u):
        u = u / u.std(ddof=1)
        return -79.047 * (np.log(np.cosh(u)).mean() - 0.37457) ** 2 - 7.4129 * (u * np.exp(-(u**2) / 2)).mean() ** 2

    information = entropy(y) + entropy(reverse) - entropy(x) - entropy(forward)
    assert dda.indicators["independence", "mutual_information"].value == pytest.approx(information)
    squared = dda.tests["squared_predictor"]
    assert (squared.reverse, squared.p_reverse) == pytest.approx(tuple(stats.pearsonr(y**2, reverse)))


def test_cross_check_with_the_dcor_package(causal):
    both = dcor_cross_check(lc.describe_items(causal, *lc.Model().columns).fitted)
    assert both["ours"].tolist() == pytest.approx(both["dcor"].tolist(), abs=1e-9)


def test_permutations_are_counted_exactly_across_blocks_of_ranks():
    x, y = np.random.default_rng(0).exponential(size=(2, 1100))
    found = count_as_large(unweighted_pairs(np.array([[x, y]] * 2)), np.random.default_rng(1), 10)
    rng, counts = np.random.default_rng(1), []
    for _ in range(2):
        partner, shuffled = np.arange(1100), []
        for _ in range(10):
            for rank, share in enumerate(rng.random(1100)):
                other = rank + int(share * (1100 - rank))
                partner[other], partner[rank] = partner[rank], partner[other]
            shuffled.append([np.sort(x), np.sort(y)[partner]])
        own, *others = STATISTICS["dcor"].measure(unweighted_pairs(np.array([[x, y], *shuffled])), rng)
        counts.append(np.sum(np.array(others) >= own))
    assert found.tolist() == counts
    assert 0 < sum(counts) < 20
