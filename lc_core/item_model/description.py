"""What the fits say about the constructs and their items, in the directions of the user's scores."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lc_core.base import Association, Estimate, Runner
from lc_core.item_model.answers import Answers
from lc_core.item_model.explanation import Fit
from lc_core.item_model.fitting import Fitter
from lc_core.item_model.grid import grid_points
from lc_core.item_model.kinds import fit_normal, fit_respondents
from lc_core.item_model.objective import Objective
from lc_core.item_model.regression import Curve, regression_curve
from lc_core.item_model.respondents import mixture
from lc_core.item_model.rivals.bent_scales import NO_DIRECTION
from lc_core.item_model.rivals.curved import CURVED
from lc_core.item_model.rivals.rival import Fits
from lc_core.item_model.rivals.straight import ALL_NORMAL, CAUSE
from lc_core.item_model.styles import on_the_scale

_LEAST_RISE = 1e-4


@dataclass(frozen=True)
class Styles:
    """How people answer, whatever their place on the constructs."""

    extremity: float  # the deviation of the log of each person's stretch of the scale; 0 where the answers show none
    pivot: float  # the stretch starts at the middle of an item's scale (0), or at the average respondent (1)
    straight_liners: float  # as a share

    @property
    def has_straight_liners(self) -> bool:
        return round(self.straight_liners, 2) > 0


@dataclass(frozen=True, eq=False)
class LatentConstruct:
    loadings: pd.Series  # standardised; negative for an item that runs against the score
    shares: pd.Series  # of respondents, at evenly spaced standardised values of the construct
    curves: pd.DataFrame  # each item's expected answer at those values, from its lowest option (0) to its highest (1)

    @property
    def skewness(self) -> float:
        return float(self.shares.to_numpy() @ self.shares.index.to_numpy() ** 3)


@dataclass(frozen=True, eq=False)
class CausalFit:
    """One direction as fitted, for simulating it. Pairs are (ξ, η)."""

    shapes: tuple[tuple[float, float], ...]  # (skew, tails) of the cause, and of the effect's own part
    loadings: tuple[pd.Series, ...]
    styles: Styles


@dataclass(frozen=True, eq=False)
class Description:
    """Shapes and curves come from the best fit. Loadings and the correlation assume normal constructs, as SEM does."""

    association: Association
    curves: tuple[Curve, ...]  # of η on ξ, and of ξ on η
    plain_correlation: float  # without allowing for `styles`
    styles: Styles
    effects: tuple[Estimate, ...]  # as partial correlations: if ξ is the cause, and if η is
    constructs: tuple[LatentConstruct, ...]
    causes: tuple[CausalFit, ...]  # as `effects`

    @property
    def correlation(self) -> Estimate:
        return self.association.correlation


def describe(
    fitter: Fitter, fits: Fits, best: Fit, unadjusted: Answers | None, names: tuple[str, ...], runner: Runner
) -> Description | None:
    """None if one of its fits does not converge. Where there are covariates, `unadjusted` lacks them."""
    causes, bent = ([fits[name][fitter.objective.answers.side(side)] for side in (0, 1)] for name in (CAUSE, CURVED))
    normal = fits[ALL_NORMAL][0]
    answers, styles = fitter.objective.answers, _styles(best)

    def correlated(own: Fitter, fit: Fit, runner: Runner) -> tuple[Objective, Fit, Estimate | None]:
        # Beside normal constructs, a class of straight-liners that is not there would stand in for a skew.
        if not styles.has_straight_liners:
            own, fit = fit_normal(own.objective.answers.without_patterns(), runner)
        return own.objective, fit, estimate_link(own, fit, runner)

    # What the design costs a slope.
    inflation = answers.sampling.design_effect(np.prod([answers.standard[own].sum(axis=0) for own in answers.sides], 0))

    def curve(fit: Fit, straight: Fit, runner: Runner) -> Curve:
        return regression_curve(fitter.objective, fit, straight, fits[NO_DIRECTION][0], inflation / answers.discount)

    tasks: list[Callable[[Runner], Any]] = [
        lambda runner: unadjusted and correlated(*fit_respondents(unadjusted, runner), runner)[2],
        partial(correlated, fitter, normal),
        partial(fit_normal, answers.without_patterns().without_styles()),
        *(partial(estimate_link, fitter, fit) for fit in causes),
        *(partial(curve, *each) for each in zip(bent, causes, strict=True)),
    ]
    alone, (objective, loaded, correlation), (_, plain), *rest = runner.map(lambda task: task(runner), tasks)
    effects, curves = rest[:2], rest[2:]
    if not (correlation and plain.has_converged and all(effects) and (alone or not unadjusted)):
        return None
    unexplained = (objective.deviations**2 / objective.variances(loaded.values)).tolist()
    return Description(
        Association(correlation, alone or correlation, (unexplained[answers.side(0)], unexplained[answers.side(1)])),
        tuple(curves),
        plain.link * float(answers.signs.prod()),
        styles,
        tuple(effects),
        tuple(_construct(fitter.objective, best, loaded, side, names) for side in map(answers.side, (0, 1))),
        tuple(_causal_fit(fitter.objective, fit, names) for fit in causes),
    )


def _styles(fit: Fit) -> Styles:
    (deviation, pivot), odds = on_the_scale(fit.values["style"])[0], np.exp(fit.values["liners"]).sum()
    return Styles(abs(float(deviation)), float(pivot), float(odds / (1 + odds)))


def _causal_fit(objective: Objective, fit: Fit, names: tuple[str, ...]) -> CausalFit:
    answers, shapes, loadings = objective.answers, [], []
    for side in map(answers.side, (0, 1)):
        skew, tails = fit.values["source" if side == fit.explanation.near else "far"]
        shapes.append((float(answers.signs[side] * skew), float(tails)))
        loadings.append(_construct(objective, fit, fit, side, names).loadings)
    return CausalFit(tuple(shapes), tuple(loadings), _styles(fit))


def estimate_link(fitter: Fitter, fit: Fit, runner: Runner) -> Estimate | None:
    """The error comes from the rise in deviance when the link is held about two errors nearer to zero."""
    objective = fitter.objective
    step = -np.copysign(2 / np.sqrt(objective.answers.rows.weights.sum()), fit.link)
    held = fitter.fit(fit.explanation, runner, fit, float(np.tanh(np.arctanh(fit.link) + step)))
    if not (fit.has_converged and held.has_converged):
        return None
    value, moved = np.array([fit.link, held.link]) * objective.answers.signs.prod()
    # The design costs a correlation something other than it costs the shapes, for which the rows were discounted.
    inflation, df = objective.answers.sampling.inflation((fit.row_logs - held.row_logs)[objective.answers.places])
    rise = max(held.deviance - fit.deviance, _LEAST_RISE) * objective.answers.discount / inflation
    return Estimate(float(value), float(abs(np.arctanh(value) - np.arctanh(moved)) / np.sqrt(rise)), df)


def _construct(objective: Objective, best: Fit, loaded: Fit, side: int, names: tuple[str, ...]) -> LatentConstruct:
    """The shape and the curves of one fit, with the loadings of another."""
    answers, kinds = objective.answers, mixture(best.values, objective.answers, objective.size)[0]
    chances = np.average(kinds.chances, 0, kinds.shares[: len(kinds.chances)])
    slopes = loaded.values["items"][answers.starts[:-1]] * np.sqrt(objective.variances(loaded.values)[side])
    shares = objective.joint(best.explanation, best.values).sum(axis=1 - side)
    points = grid_points(len(shares)) * answers.signs[side]
    points -= shares @ points
    points /= np.sqrt(shares @ points**2)
    loadings, curves = {}, {}
    for item in sorted(range(len(names))[answers.sides[side]], key=answers.columns.__getitem__):
        name, values = names[answers.columns[item]], answers.values[item]
        loadings[name] = (
            answers.signs[side] * np.sign(values[-1] - values[0]) * slopes[item] / np.hypot(1, slopes[item])
        )
        curves[name] = (
            (values - values.min()) / np.ptp(values) @ chances[answers.starts[item] : answers.starts[item + 1]]
        )
    return LatentConstruct(
        pd.Series(loadings), pd.Series(shares, points).sort_index(), pd.DataFrame(curves, points).sort_index()
    )
