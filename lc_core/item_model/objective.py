"""The penalised log-likelihood of one data set, under any explanation.

Parameters come in two vectors. The *shared* one holds the items, the logits of the straight-liners' shares, and the
covariates' slopes; the *structural* one is that of `structure`.
"""

from functools import reduce

import numpy as np
from scipy.special import ndtri

from lc_core.base import Floats
from lc_core.item_model.answers import Answers
from lc_core.item_model.curves import item_curves, item_gradient
from lc_core.item_model.explanations import Explanation, Kind
from lc_core.item_model.grid import REACH, SIZES, blur
from lc_core.item_model.likelihood import Rows, row_gradients, sweep
from lc_core.item_model.structure import Frame, joint
from lc_core.scores import factor_loadings

_SLOPE_PRIOR = 3.0  # a loading of .95; keeps the slope of a nearly error-free item finite
_COVARIATE_PRIOR = 1.0
_LINER_LOGIT, _LINER_PRIOR = -7.0, 2.0
_LARGEST_FIRST_LOADING, _LEAST_DEVIATION = 0.95, 0.4
_NO_PULL, _NO_OFFSETS = np.zeros((0, 0)), np.zeros(2)


class Objective:
    def __init__(self, answers: Answers) -> None:
        self.answers, rows = answers, answers.rows
        scores, loadings, errors = zip(*(_first_guess(answers.standard[own]) for own in answers.sides), strict=True)
        slopes = np.array(scores) @ answers.covariates / len(answers.covariates)
        rest = np.array(scores) - slopes @ answers.covariates.T
        reliabilities = 1 - np.array(errors) ** 2
        hidden = slopes @ answers.unmeasured.T
        explained = (slopes**2).sum(axis=1) + (hidden**2).sum(axis=1)
        self.deviations = np.sqrt((1 - explained / reliabilities).clip(_LEAST_DEVIATION**2))
        left = np.mean(rest[0] * rest[1]) - hidden[0] @ hidden[1]
        self.first_correlation = float(left / np.prod(self.deviations * np.sqrt(reliabilities)))
        self._nodes, self._node_weights = _cubature(answers.unmeasured)
        self.size = self._grid_size(min(errors))
        counts = [answers.counts(item) for item in range(len(answers.columns))]
        self.end_cells = [
            0 if sum(each[0] - each[-1] for each in counts[own]) >= 0 else self.size - 1 for own in answers.sides
        ]

        items = np.concatenate(list(map(_first_item, np.concatenate(loadings), counts, strict=False)))
        liners = np.full(rows.liner.max() + 1, _LINER_LOGIT)
        self._cuts = len(items), len(items) + len(liners)
        self.start = np.r_[items, liners, (slopes / np.sqrt(reliabilities)[:, None]).ravel()]
        self.prior_means = np.r_[0 * items, liners, np.zeros(slopes.size)]
        self.prior_precisions = np.r_[
            0 * items, 0 * liners + _LINER_PRIOR**-2, np.full(slopes.size, _COVARIATE_PRIOR**-2)
        ]
        self.prior_precisions[answers.starts[:-1]] = _SLOPE_PRIOR**-2

    def blurs(self) -> Floats:
        """The variance that the grid adds to each construct, as a share of the construct's own."""
        return blur(self.size) * (2 if self.answers.covariates.size else 1) / self.deviations**2

    def variances(self, shared: Floats) -> Floats:
        """Of the constructs as the items see them, with the part that the covariates explain."""
        slopes = self._slopes(shared)
        explained = (slopes**2).sum(axis=1) + ((slopes @ self.answers.unmeasured.T) ** 2).sum(axis=1)
        return self.deviations**2 * (1 + self.blurs()) + explained

    def joint(self, explanation: Explanation, structural: Floats, offsets: Floats = _NO_OFFSETS) -> Floats:
        """(cell of the first construct, cell of the second)."""
        found = joint(structural, self._frame(explanation, offsets), _NO_PULL)[0]
        return found.T.copy() if explanation.near else found

    def curves(self, shared: Floats) -> tuple[Floats, Floats]:
        return item_curves(shared[: self._cuts[0]], self.answers.starts, self.size)

    def evaluate(self, explanation: Explanation, shared: Floats, structural: Floats) -> tuple[Floats, Floats, Floats]:
        """Each row's log-likelihood, and the gradients of their sum on the two vectors. Without the priors."""
        rows, tables = self.answers.rows, self.curves(shared)
        items, liners, shifts = self._unpack(shared, rows)
        # What the held constructs' items miss is one more common cause, of known strength.
        offsets = self._nodes @ self._slopes(shared).T
        parts = (
            weight * self.joint(explanation, structural, at)
            for weight, at in zip(self._node_weights, offsets, strict=True)
        )
        logs, found = sweep(rows, tables[0], reduce(np.add, parts), liners, shifts)
        pull = found.joint.T.copy() if explanation.near else found.joint
        _, on_structural, on_offsets = zip(
            *(joint(structural, self._frame(explanation, at), pull) for at in offsets), strict=True
        )
        on_nodes = np.array(on_offsets).T[:: -1 if explanation.near else 1] * self._node_weights
        on_shared = (
            item_gradient(items, self.answers.starts, *tables, found.counts),
            liners * (found.liners - liners @ found.liners),
            (found.shifts @ rows.covariates + on_nodes @ self._nodes).ravel(),
        )
        return logs, np.concatenate(on_shared), self._node_weights @ np.array(on_structural)

    def row_gradients(self, rows: Rows, shared: Floats, distribution: Floats) -> tuple[Floats, Floats]:
        """For each of these rows, the gradient on the shared vector and on the flattened joint distribution."""
        items, liners, shifts = self._unpack(shared, rows)
        on_items, on_joint, on_liners, on_shifts = row_gradients(
            rows, items, self.answers.starts, self.curves(shared), distribution, liners, shifts
        )
        return np.hstack([on_items, on_liners * liners, *(on_shifts[:, :, None] * rows.covariates)]), on_joint

    def _unpack(self, shared: Floats, rows: Rows) -> tuple[Floats, Floats, Floats]:
        liners, slopes = self._cuts
        odds = np.exp(shared[liners:slopes].clip(-30, 30))
        return shared[:liners], odds / (1 + odds.sum()), self._slopes(shared) @ rows.covariates.T

    def _slopes(self, shared: Floats) -> Floats:
        return shared[self._cuts[1] :].reshape(2, -1)

    def _frame(self, explanation: Explanation, offsets: Floats) -> Frame:
        order = -1 if explanation.near else 1
        pairs = (tuple(each[::order]) for each in (self.deviations.tolist(), self.end_cells, offsets.tolist()))
        return Frame(explanation.path, explanation.kind is Kind.COPULA, self.size, *pairs)  # type: ignore[arg-type]

    def _grid_size(self, error: float) -> int:
        """The coarsest grid that resolves both a respondent's place and what the constructs do not share."""
        unshared = np.sqrt(max(1 - self.first_correlation**2, 0)) * self.deviations.min()
        passes = 2 if self.answers.covariates.size else 1
        step = min(1.2 * error, unshared / 2 / np.sqrt(passes))
        return next((size for size in SIZES if 2 * REACH / size <= step), SIZES[-1])


def _cubature(sources: Floats) -> tuple[Floats, Floats]:
    """Nodes and weights that stand for independent normal sources; for one, the three-point Gauss–Hermite rule."""
    reach = max(len(sources), 3)
    nodes = np.vstack([np.zeros(sources.shape[1]), sources, -sources]) * np.sqrt(reach)
    weights = np.r_[1 - len(sources) / reach, np.full(2 * len(sources), 0.5 / reach)]
    return nodes[weights > 0], weights[weights > 0]


def _first_guess(standard: Floats) -> tuple[Floats, Floats, float]:
    """One construct's standardised score, its items' loadings, and the score's error."""
    loadings = factor_loadings(np.asarray(np.corrcoef(standard))).clip(-_LARGEST_FIRST_LOADING, _LARGEST_FIRST_LOADING)
    weights = loadings / (1 - loadings**2)
    score = weights @ standard
    return score / score.std(), loadings, float((1 + max(weights @ loadings, 0.25)) ** -0.5)


def _first_item(loading: float, counts: Floats) -> Floats:
    stretch = (1 - loading**2) ** -0.5
    thresholds = stretch * ndtri(counts.cumsum()[:-1] / counts.sum())
    return np.r_[stretch * loading, thresholds[0], np.log(np.diff(thresholds))]
