"""Fit one explanation by L-BFGS, in coordinates in which the information is about the identity."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lc_core.base import Floats, Runner
from lc_core.item_model.explanations import NORMAL, Explanation
from lc_core.item_model.likelihood import Rows
from lc_core.item_model.objective import Objective
from lc_core.item_model.structure import COUNT, ENDS, LINK

# In these coordinates, a gradient of g is about g² of deviance from the optimum.
_AIMED_GRADIENT, _CONVERGED_GRADIENT = 0.02, 0.2
MOST_ITERATIONS = 400
_INFORMATION_ROWS = 600
_NUDGE = 1e-5
_LARGEST_ROW_GRADIENT = 10.0  # an odd row would otherwise make every step tiny
_LARGEST_FIRST_LINK = 0.98
_FIRST_END_LOGIT = -4.0


@dataclass(frozen=True, eq=False)
class Fit:
    explanation: Explanation
    deviance: float  # −2 × the penalised log-likelihood
    has_converged: bool
    shared: Floats = field(repr=False)
    structural: Floats = field(repr=False)
    row_logs: Floats = field(repr=False)  # each distinct row's log-likelihood

    @property
    def link(self) -> float:
        return float(np.tanh(self.structural[LINK]))


class Fitter:
    """The information is estimated once, as the outer product of some rows' gradients at the starting values."""

    def __init__(self, objective: Objective) -> None:
        self.objective, rows = objective, objective.answers.rows
        n, size, discount = len(objective.answers.places), len(objective.start), objective.answers.discount
        count = min(n, max(_INFORMATION_ROWS, 2 * size))
        picked, repeats = np.unique(
            rows.weights.cumsum().searchsorted(np.linspace(0.5, n - 0.5, count) / discount), return_counts=True
        )
        sample = Rows(
            rows.options[picked], rows.split, rows.weights[picked], rows.liner[picked], rows.covariates[picked]
        )
        distribution = objective.joint(NORMAL, self._plain_start(NORMAL))
        on_shared, self._on_joint = objective.row_gradients(sample, objective.start, distribution)
        self._row_scales = np.sqrt(repeats * n / count / discount)[:, None]
        on_shared = on_shared.clip(-_LARGEST_ROW_GRADIENT, _LARGEST_ROW_GRADIENT) * self._row_scales
        information = on_shared.T @ on_shared
        # With few rows for each parameter, the outer product has gaps that the true information has not.
        ridge = min(size / count, 1) ** 2 * information.diagonal() + objective.prior_precisions + 1
        self._shared_axes = _whitening(information + np.diag(ridge))
        self._on_shared_axes = on_shared @ self._shared_axes

    def fit(self, explanation: Explanation, runner: Runner, start: Fit | None = None, link: float | None = None) -> Fit:
        """Start from a neighbour's fit. With `link`, hold the link at that value."""
        from scipy.optimize import minimize  # kept off the dashboard's start-up

        objective, deviations, means = self.objective, explanation.prior_deviations, explanation.prior_means
        shared, structural = objective.start, self._plain_start(explanation)
        if start is not None:
            shared, structural[:ENDS] = start.shared, np.where(deviations > 0, start.structural, means)[:ENDS]
            structural[LINK] = _link_parameter(start.link * start.explanation.path / explanation.path)
        precisions = np.divide(1, deviations**2, out=np.zeros(COUNT), where=deviations > 0)
        free = np.flatnonzero(deviations)
        if link is not None:
            structural[LINK], free = np.arctanh(link), free[free != LINK]
        overlap, own_axes = self._structural_axes(explanation, free, precisions[free])
        weights, size = objective.answers.rows.weights, len(shared)

        def place(position: Floats) -> tuple[Floats, Floats]:
            moved, step = structural.copy(), own_axes @ position[size:]
            moved[free] += step
            return shared + self._shared_axes @ (position[:size] - overlap @ step), moved

        def loss(position: Floats) -> tuple[float, Floats]:
            runner.stop_if_cancelled()
            at_shared, at_structural = place(position)
            logs, on_shared, on_structural = objective.evaluate(explanation, at_shared, at_structural)
            offsets = at_shared - objective.prior_means, at_structural - means
            pulls = objective.prior_precisions * offsets[0], precisions * offsets[1]
            value = (pulls[0] @ offsets[0] + pulls[1] @ offsets[1]) / 2 - (weights * logs).sum()
            along_shared = (pulls[0] - on_shared) @ self._shared_axes
            along_own = ((pulls[1] - on_structural)[free] - along_shared @ overlap) @ own_axes
            return value, np.concatenate([along_shared, along_own])

        options: Any = {"gtol": _AIMED_GRADIENT, "ftol": 0, "maxcor": 20, "maxiter": MOST_ITERATIONS}
        with np.errstate(all="ignore"):  # a trial step can go anywhere
            found = minimize(loss, np.zeros(size + len(free)), jac=True, method="L-BFGS-B", options=options)
            if (
                np.abs(np.asarray(found.jac)).max() > _CONVERGED_GRADIENT
            ):  # a line search can stall on a poor memory of curvature
                found = minimize(loss, found.x, jac=True, method="L-BFGS-B", options=options)
            best = place(found.x)
            row_logs = objective.evaluate(explanation, *best)[0]
        has_converged = bool(np.isfinite(found.fun) and np.abs(np.asarray(found.jac)).max() < _CONVERGED_GRADIENT)
        return Fit(explanation, 2 * float(found.fun) + explanation.surcharge, has_converged, *best, row_logs)

    def _plain_start(self, explanation: Explanation) -> Floats:
        structural = explanation.prior_means
        structural[LINK] = _link_parameter(self.objective.first_correlation / explanation.path)
        structural[ENDS:][explanation.prior_deviations[ENDS:] > 0] = _FIRST_END_LOGIT
        return structural

    def _structural_axes(self, explanation: Explanation, free: np.ndarray, precisions: Floats) -> tuple[Floats, Floats]:
        """How far each free parameter acts like the shared axes, and axes for what is left of them."""
        plain = self._plain_start(explanation)
        before, *after = (
            self.objective.joint(explanation, plain + _NUDGE * (np.arange(COUNT) == at)) for at in (-1, *free)
        )
        slopes = (np.reshape(after, (len(free), before.size)) - before.ravel()) / _NUDGE
        on_free = (self._on_joint @ slopes.T).clip(-_LARGEST_ROW_GRADIENT, _LARGEST_ROW_GRADIENT) * self._row_scales
        overlap = self._on_shared_axes.T @ on_free
        return overlap, _whitening(on_free.T @ on_free - overlap.T @ overlap + np.diag(precisions + 1))


def _whitening(information: Floats) -> Floats:
    return np.linalg.inv(np.linalg.cholesky(information)).T


def _link_parameter(link: float) -> float:
    return float(np.arctanh(np.clip(link, -_LARGEST_FIRST_LINK, _LARGEST_FIRST_LINK)))
