"""What the fits say about the constructs and their items, in the directions of the user's scores."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import ndtri

from lc_core.base import Floats, Runner
from lc_core.item_model.answers import Answers
from lc_core.item_model.explanation import Fit
from lc_core.item_model.fitting import Fitter
from lc_core.item_model.grid import grid_points
from lc_core.item_model.objective import Objective
from lc_core.item_model.respondents import mixture
from lc_core.item_model.rivals.straight import NORMAL

_LEAST_RISE = 1e-4


@dataclass(frozen=True)
class Estimate:
    """A correlation or a standardised path, with the standard error of its Fisher transform."""

    value: float
    error: float

    def interval(self, alpha: float) -> tuple[float, float]:
        low, high = np.tanh(np.arctanh(self.value) + np.array([1, -1]) * ndtri(alpha / 2) * self.error).tolist()
        return low, high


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


@dataclass(frozen=True, eq=False)
class Description:
    """Shapes and curves come from the best fit. Loadings and the correlation assume normal constructs, as SEM does."""

    correlation: Estimate  # given the covariates
    effects: tuple[Estimate, ...]  # if ξ is the cause, and if η is
    constructs: tuple[LatentConstruct, ...]
    causes: tuple[CausalFit, ...]  # as `effects`


def describe(
    fitter: Fitter, best: Fit, causes: list[Fit], names: tuple[str, ...], runner: Runner
) -> Description | None:
    """None if one of its fits does not converge."""
    answers = fitter.objective.answers
    plain = _without_liners(answers)
    normal = plain.fit(NORMAL, runner)
    tasks = [(plain, normal), *((fitter, cause) for cause in causes)]
    links = [link for link in runner.map(lambda task: _link(task[0], task[1], runner), tasks) if link]
    if len(links) < len(tasks):
        return None
    correlation, *effects = links
    slopes = normal.values["items"][answers.starts[:-1]]
    deviations = np.sqrt(plain.objective.variances(normal.values))
    constructs = (
        _construct(fitter.objective, best, side, slopes * deviations[side], names) for side in map(answers.side, (0, 1))
    )
    return Description(
        correlation,
        tuple(effects),
        tuple(constructs),
        tuple(_causal_fit(fitter.objective, fit, names) for fit in causes),
    )


def correlation_of(answers: Answers, runner: Runner) -> Estimate | None:
    """Of the constructs, and nothing else. None if the fit does not converge."""
    plain = _without_liners(answers)
    return _link(plain, plain.fit(NORMAL, runner), runner)


def _causal_fit(objective: Objective, fit: Fit, names: tuple[str, ...]) -> CausalFit:
    answers, shapes, loadings = objective.answers, [], []
    slopes, deviations = fit.values["items"][answers.starts[:-1]], np.sqrt(objective.variances(fit.values))
    for side in map(answers.side, (0, 1)):
        skew, tails = fit.values["source" if side == fit.explanation.near else "far"]
        shapes.append((float(answers.signs[side] * skew), float(tails)))
        loadings.append(_construct(objective, fit, side, slopes * deviations[side], names).loadings)
    return CausalFit(tuple(shapes), tuple(loadings))


def _without_liners(answers: Answers) -> Fitter:
    """SEM programs know no straight-liners, and readers will compare with those."""
    return Fitter(
        Objective(replace(answers, rows=answers.rows._replace(pattern=np.full_like(answers.rows.pattern, -1))))
    )


def _link(fitter: Fitter, fit: Fit, runner: Runner) -> Estimate | None:
    """The error comes from the rise in deviance when the link is held about two errors nearer to zero."""
    objective = fitter.objective
    step = -np.copysign(2 / np.sqrt(objective.answers.rows.weights.sum()), fit.link)
    held = fitter.fit(fit.explanation, runner, fit, float(np.tanh(np.arctanh(fit.link) + step)))
    if not (fit.has_converged and held.has_converged):
        return None
    value, moved = np.array([fit.link, held.link]) * objective.answers.signs.prod()
    # Clusters cost a correlation more than they cost the shapes, for which the rows were discounted.
    inflation = objective.answers.design_effect(fit.row_logs - held.row_logs) / objective.answers.discount
    rise = max(held.deviance - fit.deviance, _LEAST_RISE) / inflation
    return Estimate(float(value), float(abs(np.arctanh(value) - np.arctanh(moved)) / np.sqrt(rise)))


def _construct(objective: Objective, best: Fit, side: int, slopes: Floats, names: tuple[str, ...]) -> LatentConstruct:
    answers, chances = objective.answers, mixture(best.values, objective.answers, objective.size)[0].chances[0]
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
