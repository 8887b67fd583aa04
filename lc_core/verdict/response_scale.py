"""Could the items' floors, ceilings and skew alone produce LC's result?"""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import ndtri

from lc_core.base import Floats, quoted
from lc_core.dependence import STATISTICS, sort_pairs, unweighted_pairs
from lc_core.scores import regress, replicate
from lc_core.verdict.bends import non_normality, standard
from lc_core.verdict.case import Case, Parties, differences
from lc_core.verdict.copula import fit_copula

SURVEYS = 200
# No copula is exactly right, so in a large sample any result is "significantly" beyond it.
# The scales must therefore also leave most of the difference unexplained.
LARGEST_SHARE = 0.5
_OWN_SHAPE = ndtri(0.99)
_MEAN_FILLED_SHARE = 0.05


@dataclass(frozen=True, eq=False)
class ResponseScaleEvidence:
    statistic: str
    sign: int
    observed: float
    from_scales: Floats = field(repr=False)  # the difference in each survey without a direction
    cause_has_own_shape: bool  # its score is less normal than in those surveys
    mean_filled: list[str]  # items whose gaps were filled with the item's mean before they reached us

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
        return self.cause_has_own_shape and not self.mean_filled and self._clears(alpha)

    def explain(self, alpha: float, parties: Parties) -> tuple[str, str]:
        if self.passes(alpha):
            return f"floors, ceilings and skew in the items account for {max(self.share, 0):.0%} of the difference", ""
        if self.mean_filled:
            return (
                f"missing answers on {quoted(self.mean_filled, 3)} seem to have been replaced by the mean, "
                "and such a pile of equal answers fakes a direction",
                "Use the file from before the gaps were filled.",
            )
        better_items = "More items for each construct, with evenly spread answers, would help."
        if self._clears(alpha):
            return f"{parties.cause} is no further from normal than its items' response scales make it", better_items
        if self.share < LARGEST_SHARE:
            return (
                "surveys with the same response scales and no direction give such a difference by chance",
                better_items,
            )
        size = "a difference this large" if self.share > 0.8 else "much of this difference"
        for scale, name in ((parties.cause_scale, parties.cause), (parties.effect_scale, parties.effect)):
            if scale.is_crowded:
                advice = f"Items on which answers to {name} spread over the whole scale would help."
                share, end = scale.crowding.values()
                return (
                    f"{share:.0%} of answers on {name} are at the {end} option, and that alone produces {size}",
                    advice,
                )
        return f"the shape of the items' answer distributions alone produces {size}", better_items

    def _clears(self, alpha: float) -> bool:
        return self.sign * self.observed > self.sign * self.bar(alpha)


def gather(case: Case) -> ResponseScaleEvidence:
    # p-values run into 0 under a floor effect, so the statistic behind them is compared.
    statistic = STATISTICS[case.statistic].p_value_of or case.statistic
    items, copula, cause = case.items, fit_copula(case.items), case.cause

    def without_direction(rng: np.random.Generator, size: int) -> Floats:
        variables, weight, n_rows = regress(items, copula.draw(rng, size), np.ones((size, items.n)))
        shapes = [non_normality(standard(score)) for score in variables[cause::2, 0]]
        return np.column_stack([differences(statistic, sort_pairs(variables, weight, n_rows)), shapes])

    # Each survey has its own answers, which take the memory of a resample several times over.
    rows = items.n * (1 + len(items.values) // 8)
    null = replicate(without_direction, SURVEYS, rows, case.seed, "response scales", case.runner)
    null = null[~np.isnan(null[:, 0])]
    shape, null_shapes = non_normality(standard(case.fitted[cause, 0])), null[:, 1:]
    stands_out = np.sign(shape) * (shape - null_shapes.mean(axis=0)) > _OWN_SHAPE * null_shapes.std(axis=0)
    # A single item is its own response scale, so there only the difference can speak.
    has_own_shape = bool(stands_out.any()) or len((items.xi, items.eta)[cause]) == 1
    observed = float(differences(statistic, unweighted_pairs(case.fitted))[0])
    filled = [name for name, item in zip(items.xi + items.eta, items.answers, strict=True) if _is_mean_filled(item)]
    return ResponseScaleEvidence(statistic, case.claim.sign, observed, null[:, 0], has_own_shape, filled)


def _is_mean_filled(item: Floats) -> bool:
    """Whole-number answers, but for a sizeable pile at their mean. A copula cannot copy that it hits whole rows."""
    whole, between = item[item % 1 == 0], item[item % 1 > 0]
    if len(between) < _MEAN_FILLED_SHARE * len(item) or not len(whole):
        return False
    return bool(np.ptp(between) == 0 and abs(between[0] - whole.mean()) < whole.std() / 4)
