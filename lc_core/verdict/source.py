"""Estimate how close the non-normal source of the correlation is to the supposed cause.

Let one source drive the cause with path a and the effect with path b. For a curve g of a score s, call
N(v) = cov(v, g(s)) − cov(v, s)·E[g′(s)] the non-normal part of v; by Stein's lemma, normal parts add nothing
to it. Then N(effect)/N(cause) = b/a, while the slope between the constructs is a·b. Their ratio is 1/a², so
its excess over 1 is zero exactly when the cause is the source.

Each item of the cause stands in for the construct in turn, with s scored from the other items. Their errors
are independent of its own, so no reliability has to be estimated and the errors need not be normal.
"""

from dataclasses import dataclass

import numpy as np

from lc_core.base import Floats
from lc_core.scores import factor_loadings
from lc_core.verdict.bends import bends, non_normality, standard


@dataclass(frozen=True, eq=False)
class SourceEstimate:
    surplus: float  # the effect's non-normal part beyond what the causal path would carry over
    carried: float  # what the causal path would carry over
    covariance: Floats  # of those two estimates
    correlation: float  # between the constructs, corrected for unreliability; not signed
    reliability: float  # the product of the two scores' reliabilities

    @property
    def strength(self) -> float:
        """One over the standard error of the excess."""
        return self.carried / np.sqrt(max(self.covariance[0, 0], 1e-30))

    @property
    def excess(self) -> float:
        """1/a² − 1."""
        return self.surplus / self.carried if self.carried > 0 else np.inf

    def z(self, excess: Floats | float) -> Floats:
        """How far the data lie above a supposed excess. Inverting this test gives Fieller's interval."""
        (surplus, shared), (_, carried) = self.covariance
        variance = surplus - 2 * excess * shared + excess**2 * carried
        return (self.surplus - excess * self.carried) / np.sqrt(np.maximum(variance, 1e-30))


def estimate_source(cause_items: Floats, effect_items: Floats) -> list[SourceEstimate]:
    """One estimate from the cause's skew (the U curve), and one from its tails (the S curve)."""
    cause_items, effect_items = standard(cause_items), standard(effect_items)
    (weights, cause_reliability), (effect_weights, effect_reliability) = map(best_weights, (cause_items, effect_items))
    cause, effect = weights @ cause_items, standard(effect_weights @ effect_items)
    n = len(effect)
    correlation = float(standard(cause) @ effect) / n
    effect = effect * (np.sign(correlation) or 1)

    # Each respondent's contribution, for each of the two curves.
    surplus, carried = np.zeros((2, 2, n))
    for item, weight in zip(cause_items, weights, strict=True):
        # A lone item has to vouch for itself: its measurement error then counts against the direction.
        others = standard(cause - weight * item) if len(weights) > 1 else item
        item = item * np.sign(weight)  # the user may have reversed it against its scale
        curves, slopes = bends(others)
        agreement = max(float(item @ others) / n, 0.01)
        trust = agreement**2
        slope = effect @ others / n / agreement
        disturbance = effect - slope * item
        surplus += trust * disturbance * (curves - np.outer(curves @ item / n / agreement, others))
        stein = curves - np.outer(slopes.mean(axis=1), others)
        slope_error = np.outer(stein @ item / n, disturbance * others / agreement)
        stein_error = agreement * (slopes - slopes.mean(axis=1, keepdims=True))
        carried += trust * (slope * (item * stein - stein_error) + slope_error)

    reliability = cause_reliability * effect_reliability
    corrected = float(np.clip(abs(correlation) / np.sqrt(reliability), 0.02, 0.98))
    by_curve = np.stack([surplus, carried], axis=1) * np.sign(non_normality(standard(cause)))[:, None, None]
    return [
        SourceEstimate(float(each[0].mean()), float(each[1].mean()), np.cov(each) / n, corrected, reliability)
        for each in by_curve
    ]


def best_weights(items: Floats) -> tuple[Floats, float]:
    """One-factor weights, and the reliability of the score that they give."""
    if len(items) == 1:
        return np.ones(1), 1.0
    loadings = factor_loadings(items @ items.T / items.shape[1])
    loadings = np.copysign(np.abs(loadings).clip(0.05, 0.95), loadings)
    weights = loadings / (1 - loadings**2)
    return weights, float(weights @ loadings / (1 + weights @ loadings))
