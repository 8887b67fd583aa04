"""What can be said about two constructs before any run, and whether their items can answer the question."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

import numpy as np
import pandas as pd
from scipy.special import chdtrc, stdtr

from lc_core.base import DEFAULT_NAMES, Association, Estimate, Floats, ItemOptions, Names, Note, from_keywords
from lc_core.scores.cautions import CAUTIONS
from lc_core.scores.corrected import corrected_association, group_difference
from lc_core.scores.dimensions import Residual, dimensions_of, overlaps
from lc_core.scores.items import Items, prepare_items
from lc_core.scores.polychoric import polychoric
from lc_core.scores.regression import regress_sample
from lc_core.scores.sampling import Sampling
from lc_core.scores.scale import SIGNIFICANT, Scale, given_answers, scale_of

SMALL_SAMPLE = 200  # the smallest n in the paper
WILD_DEVIATIONS = 8
_CLEARLY_CURVED = 0.001


@dataclass(frozen=True, eq=False)
class Measurement:
    scales: tuple[Scale, Scale]
    fitted: Floats  # (forward or reverse, predictor or residual, respondent)
    correlation: float
    correlation_p: float
    curve_p: float  # of a bend in either regression
    corrected: Association  # for the unreliability of the scores and of the held constructs
    difference: Estimate | None  # Cohen's d, between the two groups of a yes/no column
    overlaps: tuple[Residual, ...]
    exclusions: list[Note]

    @property
    def n(self) -> int:
        return self.fitted.shape[-1]

    @property
    def scores(self) -> Floats:
        """(ξ or η, respondent), standardised; high means high on most items."""
        return self.fitted[:, 0] / self.fitted[:, 0].std(axis=1, ddof=1, keepdims=True)

    def cautions(self, names: Names = DEFAULT_NAMES) -> list[str]:
        """The obstacles, then the weaknesses of each construct's items, as sentences."""
        return [caution.worded(CAUTIONS, names) for caution in (*self.obstacles, *self.weaknesses)]

    @property
    def obstacles(self) -> list[Note]:
        """Why these data can hardly answer the question, the gravest reason first."""
        wild = (np.abs(self.scores) > WILD_DEVIATIONS).sum(axis=1).tolist()
        found = [
            Note("wild", side=side, count=count, beyond=WILD_DEVIATIONS) for side, count in enumerate(wild) if count
        ]
        if self.correlation_p > SIGNIFICANT:
            kind = "only curved" if self.curve_p < _CLEARLY_CURVED else "uncorrelated"
            found.append(Note(kind, r=self.correlation, p=self.correlation_p))
        if all(scale.looks_normal for scale in self.scales):
            found.append(Note("normal scores"))
        if self.n < SMALL_SAMPLE:
            found.append(Note("small sample", n=self.n))
        return found + [note for note in self.exclusions if note.kind == "no weight"]

    @property
    def weaknesses(self) -> list[Note]:
        found = [note for side, scale in enumerate(self.scales) for note in scale.weaknesses(side)]
        return found + [Note("overlap", pairs=self.overlaps)] * bool(self.overlaps)


def describe_items(
    data: pd.DataFrame, xi: Sequence[str], eta: Sequence[str], **options: Unpack[ItemOptions]
) -> Measurement:
    """Describe the items and scores of two constructs, without looking for a direction.

    Parameters
    ----------
    data, xi, eta, **options
        As in `analyse`.

    Returns
    -------
    Measurement
        `scales` (loadings, reliability, floors, shape), `scores`, their `correlation`, and `cautions()`.

    Examples
    --------
    >>> found = lc.describe_items(lc.simulate(n=5000), ["x1", "x2", "x3"], ["y1", "y2", "y3"])
    >>> found.scales[0].items["loading"].round(1).tolist()
    [0.7, 0.8, 0.9]
    """
    return measure(prepare_items(data, from_keywords("describe_items", options, ItemOptions, xi=xi, eta=eta)[0]))


def measure(items: Items) -> Measurement:
    fitted, sampling = regress_sample(items), items.sampling
    x, y = sampling.standardised(fitted[:, 0])
    r = float(sampling.mean(x * y))
    inflation = sampling.inflation(x * y - r * (x * x + y * y) / 2)
    df = max(items.n / inflation.factor - 2 - (len(items.values) - len(items.answers)), 1)
    p = 2 * stdtr(min(df, inflation.df), -abs(r) * np.sqrt(df / (1 - r**2)))
    correlations, errors = polychoric(
        given_answers(items.answers, items.values[: len(items.answers)]), sampling.weights
    )
    first, second = (
        scale_of(
            names,
            items.answers[own],
            np.array([name in items.reversed for name in names]),
            score,
            sampling,
            dimensions_of(names, correlations[own, own], errors[own, own]),
            single,
            items.missing,
        )
        for names, own, score, single in zip(
            (items.xi, items.eta), items.sides, fitted[:, 0], items.singles, strict=True
        )
    )
    corrected = corrected_association(items, (first.reliability, second.reliability), inflation)
    return Measurement(
        (first, second),
        fitted,
        r,
        float(p),
        min(_bend_p(predictor, residual, sampling) for predictor, residual in fitted),
        corrected,
        group_difference(items, corrected),
        overlaps(items.xi, items.eta, correlations, errors),
        items.exclusions,
    )


def _bend_p(predictor: Floats, residual: Floats, sampling: Sampling) -> float:
    """A score test of the predictor's square that allows for an uneven spread."""
    z = sampling.standardised(predictor)
    products = (z * z - 1 - z * sampling.mean(z**3)) * sampling.standardised(residual)
    variance = (sampling.mean(products**2) + 1e-9) * sampling.design_effect(products)
    return float(chdtrc(1, len(z) * sampling.mean(products) ** 2 / variance))
