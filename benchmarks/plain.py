"""The statistics written plainly: the reference for the tests, and the peer in the benchmarks."""

from collections.abc import Callable

import numpy as np
from scipy import stats
from scipy.spatial.distance import pdist

from lc_core.base.numeric import Floats


def score(items: Floats) -> Floats:
    """The first principal component of (row, item), leaving out constant items."""
    items = items[:, np.ptp(items, axis=0) > 0]
    standard = (items - items.mean(axis=0)) / items.std(axis=0)
    return (standard * np.linalg.eigh(standard.T @ standard)[1][:, -1]).sum(axis=1)


def residual(outcome: Floats, predictor: Floats) -> Floats:
    return outcome - predictor * (predictor @ outcome) / (predictor @ predictor)


def spearman(x: Floats, y: Floats) -> float:
    return abs(float(stats.spearmanr(x, y).statistic))


def distance_correlation(x: Floats, y: Floats) -> float:
    import dcor

    return float(dcor.distance_correlation(x, y, method="avl"))


def dcor_p(x: Floats, y: Floats, permutations: int = 300) -> float:
    rng, observed = np.random.default_rng(0), distance_correlation(x, y)
    as_large = sum(distance_correlation(x, rng.permutation(y)) >= observed - 1e-9 for _ in range(permutations))
    return (1 + as_large) / (1 + permutations)


def bandwidth(x: Floats) -> float:
    distances = pdist(x[:, None], "cityblock")
    distances.partition(len(distances) // 2)
    return float(distances[len(distances) // 2] or np.sqrt(2e-6))


def gaussian_kernel(x: Floats, width: float | None = None) -> Floats:
    """In place, which is the dense way at its fastest."""
    scaled = x / (width or bandwidth(x))
    kernel = np.subtract.outer(scaled, scaled)
    kernel *= kernel
    return np.exp(np.negative(kernel, out=kernel), out=kernel)


def hsic_of(first: Floats, second: Floats) -> float:
    n, (rows, other_rows) = len(first), (each @ np.ones(len(first)) for each in (first, second))
    return float(np.vdot(first, second) - 2 * rows @ other_rows / n + rows.sum() * other_rows.sum() / n**2) / n


def hsic(x: Floats, y: Floats) -> float:
    return hsic_of(gaussian_kernel(x), gaussian_kernel(y))


def hsic_p(x: Floats, y: Floats) -> float:
    n, kernels = len(x), (gaussian_kernel(x), gaussian_kernel(y))
    expected, variance = 1 / n, 2 * (n - 4) * (n - 5) / (n * (n - 1) * (n - 2) * (n - 3))
    for each in kernels:
        means = each.mean(axis=0)
        expected *= 1 - means.mean()
        variance *= np.vdot(each, each) / n**2 - 2 * np.mean(means**2) + means.mean() ** 2
    return float(stats.gamma.sf(hsic_of(*kernels), expected**2 / variance, scale=n * variance / expected))


STATISTICS: dict[str, Callable[[Floats, Floats], float]] = {
    "hsic": hsic,
    "hsic_p": hsic_p,
    "dcor": distance_correlation,
    "spearman": spearman,
    "dcor_p": dcor_p,
}


def both_ways(statistic: str, xi_items: Floats, eta_items: Floats) -> tuple[float, float]:
    x, y = score(xi_items), score(eta_items)
    return STATISTICS[statistic](x, residual(y, x)), STATISTICS[statistic](y, residual(x, y))
