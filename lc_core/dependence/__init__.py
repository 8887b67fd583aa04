"""The dependence statistics. A new one is a file beside this and a line in the table."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lc_core.base import Floats
from lc_core.dependence.bandwidth import median_bandwidths
from lc_core.dependence.cross_check import dcor_cross_check
from lc_core.dependence.dcor import dcor
from lc_core.dependence.dcor_p import SHARING, count_as_large, dcor_p
from lc_core.dependence.hsic import hsic, hsic_terms
from lc_core.dependence.hsic_p import hsic_p
from lc_core.dependence.pairs import Pairs, sort_pairs, unweighted_pairs
from lc_core.dependence.spearman import spearman


@dataclass(frozen=True)
class Statistic:
    measure: Callable[[Pairs, np.random.Generator], Floats]
    label: str
    explanation: str
    p_value_of: str | None = None
    permutes: bool = False  # respondents, so it needs whole ones

    def both_ways(self, pairs: Pairs, rng: np.random.Generator) -> Floats:
        """(resample, forward or reverse); NaN where a variable is constant."""
        return np.where(pairs.n_levels.min(axis=1) > 1, self.measure(pairs, rng), np.nan).reshape(-1, 2)

    def difference(self, both_ways: Floats) -> Floats:
        """Positive favours ξ → η: more dependence in reverse, which for a p-value is the smaller number."""
        forward, reverse = both_ways.T
        return forward - reverse if self.p_value_of else reverse - forward


STATISTICS = frozendict(
    {
        "hsic": Statistic(hsic, "HSIC", "Hilbert–Schmidt independence criterion; the best all-round choice."),
        "hsic_p": Statistic(hsic_p, "HSIC p-value", "Compares the p-values of two HSIC tests.", "hsic"),
        "dcor": Statistic(dcor, "Distance correlation", "Any dependence, from 0 to 1; a little less sensitive."),
        "dcor_p": Statistic(
            dcor_p, "Distance correlation p-value", "The most cautious, and the slowest.", "dcor", True
        ),
        "spearman": Statistic(spearman, "Spearman correlation", "Sees only steadily rising or falling dependence."),
    }
)
