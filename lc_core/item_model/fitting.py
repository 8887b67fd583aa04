"""Fit one explanation by L-BFGS, in coordinates in which the information is about the identity."""

from typing import Any

import numpy as np
lazy from scipy.optimize import minimize

from lc_core.base import Floats, Runner
from lc_core.item_model.blocks import Layout, Values
from lc_core.item_model.explanation import Explanation, Fit
from lc_core.item_model.objective import LARGEST_FIRST_LINK, Objective
from lc_core.item_model.rivals.straight import NORMAL

# In these coordinates, a gradient of g is about g² of deviance from the optimum.
_AIMED_GRADIENT, _CONVERGED_GRADIENT = 0.02, 0.2
MOST_ITERATIONS = 400
_INFORMATION_ROWS = 600
_NUDGE = 1e-5
_LARGEST_ROW_GRADIENT = 10.0  # an odd row would otherwise make every step tiny


class Fitter:
    """The information is estimated once, as the outer product of some rows' gradients at the starting values.

    With a fit, it is estimated around that.
    """

    def __init__(self, objective: Objective, around: Fit | None = None) -> None:
        self._around = around
        self.objective, rows, shared = objective, objective.answers.rows, objective.shared
        n, size, discount = len(objective.answers.places), len(shared.start), objective.answers.discount
        count = min(n, max(_INFORMATION_ROWS, 2 * size))
        picked, repeats = np.unique(
            rows.weights.cumsum().searchsorted(np.linspace(0.5, n - 0.5, count) / discount), return_counts=True
        )
        own = Layout(NORMAL.blocks)
        values = shared.named(shared.start) | own.named(self._start(NORMAL, own))
        on_shared, self._on_joint = objective.row_gradients(
            rows.take(picked), *((around.explanation, around.values) if around else (NORMAL, values))
        )
        self._row_scales = np.sqrt(repeats * n / count / discount)[:, None]
        on_shared = on_shared.clip(-_LARGEST_ROW_GRADIENT, _LARGEST_ROW_GRADIENT) * self._row_scales
        information = on_shared.T @ on_shared
        # With few rows for each parameter, the outer product has gaps that the true information has not.
        self._crowding = min(size / count, 1)
        gaps = self._crowding**2 * information.diagonal() * (around is None or self._crowding > 1 / 2)
        ridge = gaps + shared.precisions + 1
        free = shared.is_free
        self._shared_axes = np.zeros((size, free.sum()))
        self._shared_axes[free] = _whitening((information + np.diag(ridge))[free][:, free])
        self._on_shared_axes = on_shared @ self._shared_axes

    def fit(self, explanation: Explanation, runner: Runner, start: Fit | None = None, link: float | None = None) -> Fit:
        """Start from a neighbour's fit. With `link`, hold the link at that value."""
        objective, shared, own = self.objective, self.objective.shared, Layout(explanation.blocks)
        first_shared = shared.start if start is None else shared.flat(start.values)
        first_own, is_free = self._start(explanation, own, start), own.is_free.copy()
        if link is not None:
            first_own[own.places["link"]], is_free[own.places["link"]] = np.arctanh(link), False
        overlap, own_axes = self._own_axes(explanation, own, is_free)
        weights, size = objective.answers.rows.weights, self._shared_axes.shape[1]
        latest: list[Any] = []

        def loss(position: Floats) -> tuple[float, Floats]:
            runner.stop_if_cancelled()
            at_own, step = first_own.copy(), own_axes @ position[size:]
            at_own[is_free] += step
            at_shared = first_shared + self._shared_axes @ (position[:size] - overlap @ step)
            values = shared.named(at_shared) | own.named(at_own)
            logs, gradients = objective.evaluate(explanation, values)
            latest[:] = position.copy(), values, logs
            offsets = at_shared - shared.means, at_own - own.means
            pulls = shared.precisions * offsets[0], own.precisions * offsets[1]
            value = (pulls[0] @ offsets[0] + pulls[1] @ offsets[1]) / 2 - weights @ logs
            along_shared = (pulls[0] - shared.flat(gradients)) @ self._shared_axes
            along_own = ((pulls[1] - own.flat(gradients))[is_free] - along_shared @ overlap) @ own_axes
            return float(value), np.concatenate([along_shared, along_own])

        options: Any = {"gtol": _AIMED_GRADIENT, "ftol": 0, "maxcor": 20, "maxiter": MOST_ITERATIONS}
        position = np.zeros(size + len(own_axes))
        with np.errstate(all="ignore"):  # a trial step can go anywhere
            for _ in range(2):  # a line search can stall on a poor memory of curvature
                found = minimize(loss, position, jac=True, method="L-BFGS-B", options=options)
                position, steepest = found.x, np.abs(np.asarray(found.jac)).max()
                if has_converged := bool(np.isfinite(found.fun) and steepest < _CONVERGED_GRADIENT):
                    break
            if not np.array_equal(position, latest[0]):
                loss(position)
        return Fit(explanation, 2 * float(found.fun) + explanation.surcharge, has_converged, *latest[1:])

    def covariance(self) -> Floats:
        """Of the own parameters of the fit around which this was made, with the measurement unknown."""
        assert self._around is not None
        own = Layout(self._around.explanation.blocks)
        axes = self._own_axes(self._around.explanation, own, own.is_free)[1]
        # In so few rows, the measurement's gradients explain that share of any other by chance.
        return axes @ axes.T * (1 - min(self._crowding, 1 / 2))

    def _start(self, explanation: Explanation, own: Layout, neighbour: Fit | None = None) -> Floats:
        """A block starts where the neighbour's block of that name ended, and the link keeps the correlation."""
        known: Values = neighbour.values if neighbour else {}
        start = np.where(own.is_free, own.flat({**own.named(own.start), **known}), own.means)
        correlation = neighbour.link * neighbour.explanation.path if neighbour else self.objective.first_link
        link = np.clip(correlation / explanation.path, -LARGEST_FIRST_LINK, LARGEST_FIRST_LINK)
        start[own.places["link"]] = np.arctanh(link)
        return start

    def _own_axes(self, explanation: Explanation, own: Layout, is_free: np.ndarray) -> tuple[Floats, Floats]:
        """How far each free parameter acts like the shared axes, and axes for what is left of them."""
        plain = own.flat(self._around.values) if self._around else self._start(explanation, own)
        before, *after = (
            self.objective.joint(explanation, own.named(plain + nudge))
            for nudge in (0, *_NUDGE * np.eye(len(plain))[is_free])
        )
        slopes = (np.reshape(after, (len(after), before.size)) - before.ravel()) / _NUDGE
        on_free = (self._on_joint @ slopes.T).clip(-_LARGEST_ROW_GRADIENT, _LARGEST_ROW_GRADIENT) * self._row_scales
        overlap = self._on_shared_axes.T @ on_free
        return overlap, _whitening(on_free.T @ on_free - overlap.T @ overlap + np.diag(own.precisions[is_free] + 1))


def _whitening(information: Floats) -> Floats:
    return np.linalg.inv(np.linalg.cholesky(information)).T
