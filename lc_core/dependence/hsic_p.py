"""p-value of HSIC by the gamma approximation (Gretton et al. 2008), in the form of R's dHSIC."""

import numpy as np
from scipy.special import gammaincc

from lc_core.base import Floats, kernel
from lc_core.dependence.bandwidth import median_bandwidths
from lc_core.dependence.gaussian import kernel_sum
from lc_core.dependence.hsic import hsic_terms
from lc_core.dependence.pairs import Pairs


def hsic_p(pairs: Pairs, rng: np.random.Generator, discounts: Floats | float = 1) -> Floats:
    bandwidths = median_bandwidths(pairs)
    statistic, means, row_squares = hsic_terms(pairs, bandwidths)
    n = pairs.weight[0, : pairs.n_rows[0]].sum()
    # The square of a Gaussian kernel is a narrower Gaussian kernel.
    mean_squares = _kernel_sums(pairs, bandwidths / np.sqrt(2)) / n**2
    expected = (1 - means).prod(axis=1) / n
    factor = 2 * (n - 4) * (n - 5) / (n * (n - 1) * (n - 2) * (n - 3))
    variance = factor * (mean_squares - 2 * row_squares + means**2).prod(axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):  # a constant variable, reported as undefined
        return gammaincc(expected**2 / variance, np.maximum(statistic, 0) / discounts * expected / (n * variance))


@kernel
def _kernel_sums(pairs: Pairs, bandwidths: Floats) -> Floats:
    sums = np.zeros(bandwidths.shape)
    for pair in range(len(sums)):
        for side in range(2):
            mass = pairs.mass[pair, side, : pairs.n_levels[pair, side]]
            sums[pair, side] = kernel_sum(pairs.values[pair, side], mass, bandwidths[pair, side])
    return sums
