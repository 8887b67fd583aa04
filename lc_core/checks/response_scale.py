"""Could the items' floors, ceilings and skew alone produce LC's result?"""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import ndtri

from lc_core.checks.case import Case, Parties, differences
from lc_core.checks.copula import fit_copula
from lc_core.dependence import STATISTICS
from lc_core.dependence.pairs import unweighted_pairs
from lc_core.measurement import CROWDED_END
from lc_core.numeric import Floats
from lc_core.regression import fit_pairs
from lc_core.resampling import replicate

SURVEYS = 200
# No copula is exactly right, so in a large sample any result is "significantly" beyond it.
# The scales must therefore also leave most of the difference unexplained.
LARGEST_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class ResponseScaleEvidence:
    statistic: str
    sign: int
    observed: float
    from_scales: Floats = field(repr=False)  # the difference in each survey without a direction

    @property
    def share(self) -> float:
        """How much of the observed difference the response scales give on average."""
        return float(self.from_scales.mean() / self.observed) if self.sign * self.observed > 0 else 1.0

    def bar(self, alpha: float) -> float:
        """The difference that must be exceeded, on the side of the claim."""
        null = self.sign * self.from_scales
        # The normal quantile takes over where α is too small for this many surveys.
        chance = max(np.quantile(null, 1 - alpha / 2), null.mean() + ndtri(1 - alpha / 2) * null.std())
        return self.sign * float(max(chance, null.mean() / LARGEST_SHARE, 0))

    def passes(self, alpha: float) -> bool:
        return self.sign * self.observed > self.sign * self.bar(alpha)

    def explain(self, alpha: float, parties: Parties) -> tuple[str, str]:
        if self.passes(alpha):
            return (
                f"floors, ceilings and skew in the items account for {max(self.share, 0):.0%} of the difference",
                "",
            )
        scales = (parties.cause_scale, parties.cause), (parties.effect_scale, parties.effect)
        scale, name = max(scales, key=lambda each: max(each[0].floor, each[0].ceiling))
        size = "a difference this large" if self.share > 0.8 else "much of this difference"
        if self.share < LARGEST_SHARE:
            size = "a difference this large by chance"
        if max(scale.floor, scale.ceiling) > CROWDED_END / 2:
            return (
                f"{scale.crowding(name)}, and that alone produces {size}",
                f"Items on which answers to {name} spread over the whole scale would help.",
            )
        return (
            f"the shape of the items' answer distributions alone produces {size}",
            "More items for each construct, with evenly spread answers, would help.",
        )


def gather(case: Case) -> ResponseScaleEvidence:
    # p-values run into 0 under a floor effect, so the statistic behind them is compared.
    statistic = STATISTICS[case.statistic].p_value_of or case.statistic
    items, copula = case.items, fit_copula(case.items)

    def without_direction(rng: np.random.Generator, size: int) -> Floats:
        return differences(statistic, fit_pairs(items, copula.draw(rng, size), np.ones((size, items.n))))

    # Each survey has its own answers, which take the memory of a resample several times over.
    rows = items.n * (1 + len(items.values) // 8)
    null = replicate(without_direction, SURVEYS, rows, case.seed, "response scales", case.runner)
    observed = float(differences(statistic, unweighted_pairs(case.fitted))[0])
    return ResponseScaleEvidence(statistic, case.claim.sign, observed, null[~np.isnan(null)])
