"""The regression of each construct on the other, free of floors and styles, and whatever the direction."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import ndtri

from lc_core.base import Floats
from lc_core.item_model.blocks import Layout
from lc_core.item_model.explanation import Fit
from lc_core.item_model.fitting import Fitter
from lc_core.item_model.objective import Objective
from lc_core.item_model.rivals.curved import curves
from lc_core.item_model.shapes import normal_nodes, shaped

_POINTS, _NUDGE, _TERMS = 41, 1e-4, 3
_SHOWN, _JUDGED = ndtri(0.975), ndtri(0.95)  # how far out among the respondents, as normal scores
# A bend or a trend in the spread is spoken of at p < .001, and if it is large enough to see.
_BEND_TEST, _SPREAD_TEST, _LEAST_BEND, _LEAST_WIDENING = 13.8, 10.8, 0.1, 1.2
_CLEAR_SLOPE = 2.0  # standard errors
type Form = Literal["flat", "straight", "U", "inverted U", "low", "middle", "high"]  # the last three: steepest there


@dataclass(frozen=True, eq=False)
class Curve:
    """Both constructs are standardised, after the covariates are taken out."""

    predictor: Floats  # across the middle 95% of respondents
    mean: Floats
    error: Floats  # of the mean
    form: Form
    rises: bool
    widening: float  # the residual deviation at the 95th percentile over that at the 5th; 1 where no change shows
    deviance: float

    @property
    def is_bent(self) -> bool:
        return self.form not in ("flat", "straight")

    @property
    def is_plain(self) -> bool:
        return not self.is_bent and self.widening == 1

    def band(self, alpha: float) -> tuple[Floats, Floats]:
        return self.mean + ndtri(alpha / 2) * self.error, self.mean - ndtri(alpha / 2) * self.error


def regression_curve(objective: Objective, fit: Fit, straight: Fit, bent_scales: Fit, inflation: float) -> Curve:
    """From the fit of a curved effect, by the delta method."""
    own, near, signs = Layout(fit.explanation.blocks), fit.explanation.near, objective.answers.signs
    found, covariance = own.flat(fit.values), Fitter(objective, fit).covariance() * inflation

    def wald(*blocks: str) -> float:
        place = np.r_[*(own.places[block] for block in blocks)]
        return float(found[place] @ np.linalg.solve(covariance[place][:, place], found[place]))

    # Where floors hide much, the curvature at the fit overstates what is known; the gain in deviance does not.
    gain = max(straight.deviance - fit.deviance, 0) / inflation
    covariance *= max((wald("bends", "spread") + _TERMS) / (gain + _TERMS), 1)

    def places(normal: Floats) -> Floats:
        return signs[near] * shaped(signs[near] * normal, *fit.values["source"])

    (first, last), judged = places(np.array([-_SHOWN, _SHOWN])), places(np.array([-_JUDGED, 0, _JUDGED]))
    shown = np.linspace(first, last, _POINTS)
    points, (nodes, weights) = signs[near] * np.r_[shown, judged, judged + _NUDGE], normal_nodes(81)

    def means(parameters: Floats) -> Floats:
        """At the points shown; the slopes at the points judged; and that of a straight line."""
        values = own.named(parameters)
        link, source = np.tanh(values["link"][0]), np.r_[shaped(nodes, *values["source"]), points]
        bends, log_spreads, _ = curves(values, source)
        line = link * source + bends
        line -= weights @ line[: len(nodes)]
        variance = weights @ (line**2 + (1 - link**2) * np.exp(2 * log_spreads))[: len(nodes)]
        whole, line = np.split(signs[1 - near] * line / np.sqrt(variance), [len(nodes)])
        overall = signs[near] * weights @ (whole * source[: len(nodes)])
        return np.r_[line[:_POINTS], (line[-3:] - line[-6:-3]) / _NUDGE, overall]

    centre = means(found)
    slopes = np.array([means(found + nudge) - centre for nudge in _NUDGE * np.eye(len(found))]) / _NUDGE
    errors = np.sqrt(np.einsum("ip,ij,jp->p", slopes, covariance, slopes))

    inner = (judged[0] <= shown) & (shown <= judged[2])
    line = np.polynomial.Polynomial.fit(shown[inner], centre[:_POINTS][inner], 1)
    is_bent = wald("bends") > _BEND_TEST and np.abs(line(shown) - centre[:_POINTS])[inner].max() > _LEAST_BEND
    low, _, high = curves(fit.values, signs[near] * judged)[1]
    # A bent scale makes a spread uneven too, above all under a floor.
    beyond_scales = (bent_scales.deviance - fit.deviance) / inflation
    is_uneven = min(wald("spread"), beyond_scales) > _SPREAD_TEST and abs(high - low) > np.log(_LEAST_WIDENING)
    form: Form = "straight" if abs(centre[-1]) > _CLEAR_SLOPE * errors[-1] else "flat"
    form = _form(centre[_POINTS:-1], errors[_POINTS:-1]) if is_bent else form
    widening = float(np.exp((high - low) * is_uneven))
    return Curve(shown, centre[:_POINTS], errors[:_POINTS], form, bool(centre[-1] > 0), widening, fit.deviance)


def _form(slopes: Floats, errors: Floats) -> Form:
    """Of a bent curve, from its slopes at the low end, the median and the high end."""
    low, _, high = np.sign(slopes) * (np.abs(slopes) > _CLEAR_SLOPE * errors)
    if low * high < 0:
        return "U" if high > 0 else "inverted U"
    forms: tuple[Form, ...] = "low", "middle", "high"
    return forms[np.abs(slopes).argmax()]
