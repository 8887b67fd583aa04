"""The log-likelihood of one data set under any explanation, with the blocks that all explanations share."""

import numpy as np

from lc_core.base import Floats
from lc_core.item_model.answers import Answers
from lc_core.item_model.blocks import Block, Layout, Values
from lc_core.item_model.distributions import Back, Frame
from lc_core.item_model.explanation import Explanation
from lc_core.item_model.grid import REACH, SIZES, sharpened
from lc_core.item_model.likelihood import Rows, sweep
from lc_core.item_model.respondents import mixture, respondent_blocks
from lc_core.scores import factor_loadings

_COVARIATE_PRIOR = 1.0
_LARGEST_FIRST_LOADING, _LEAST_DEVIATION = 0.95, 0.4
LARGEST_FIRST_LINK = 0.98
_NO_OFFSETS = np.zeros(2)


class Objective:
    def __init__(self, answers: Answers) -> None:
        self.answers = answers
        scores, loadings, errors = zip(*(_first_guess(answers, own) for own in answers.sides), strict=True)
        slopes = np.array(scores) * answers.sampling.weights @ answers.covariates / len(answers.covariates)
        rest = np.array(scores) - slopes @ answers.covariates.T
        reliabilities = 1 - np.array(errors) ** 2
        hidden = slopes @ answers.unmeasured.T
        explained = (slopes**2).sum(axis=1) + (hidden**2).sum(axis=1)
        self.deviations = np.sqrt((1 - explained / reliabilities).clip(_LEAST_DEVIATION**2))
        left = answers.sampling.mean(rest[0] * rest[1]) - hidden[0] @ hidden[1]
        correlation = left / np.prod(self.deviations * np.sqrt(reliabilities))
        self.first_link = float(np.clip(correlation, -LARGEST_FIRST_LINK, LARGEST_FIRST_LINK))
        self._nodes, self._node_weights = _cubature(answers.unmeasured)
        self._passages = 2 if answers.covariates.size else 1  # onto the grid, and along it
        self.size = self._grid_size(min(errors))
        counts = [answers.counts(item) for item in range(len(answers.columns))]
        self.end_cells = [
            0 if sum(each[0] - each[-1] for each in counts[own]) >= 0 else self.size - 1 for own in answers.sides
        ]

        first_slopes = (slopes / np.sqrt(reliabilities)[:, None]).ravel()
        covariates = Block("covariates", np.full(slopes.size, _COVARIATE_PRIOR), start=first_slopes)
        self.shared = Layout([*respondent_blocks(answers, np.concatenate(loadings)), covariates])

    def variances(self, values: Values) -> Floats:
        """Of the constructs as the items see them, with the part that the covariates explain."""
        slopes = values["covariates"].reshape(2, -1)
        explained = (slopes**2).sum(axis=1) + ((slopes @ self.answers.unmeasured.T) ** 2).sum(axis=1)
        return self.deviations**2 + explained

    def joint(self, explanation: Explanation, values: Values) -> Floats:
        """(cell of the first construct, cell of the second)."""
        return self._distribution(explanation, values, _NO_OFFSETS)[0]

    def evaluate(self, explanation: Explanation, values: Values) -> tuple[Floats, Values]:
        """Each row's log-likelihood, and the gradient of their sum on each block. Without the priors."""
        rows, slopes = self.answers.rows, values["covariates"].reshape(2, -1)
        kinds, back_to_kinds = mixture(values, self.answers, self.size)
        # What the held constructs' items miss is one more common cause, of known strength.
        parts, backs = zip(*(self._distribution(explanation, values, at) for at in self._nodes @ slopes.T), strict=True)
        joint = (self._node_weights @ np.reshape(parts, (len(parts), -1))).reshape(self.size, self.size)
        sharp, back_to_joint = sharpened(joint, self._passages)
        logs, found = sweep(rows, kinds, sharp, slopes @ rows.covariates.T)
        on_joint = back_to_joint(found.joint[0])
        at_nodes = [back(weight * on_joint) for back, weight in zip(backs, self._node_weights, strict=True)]
        on_slopes = found.shifts @ rows.covariates + np.array([each["offsets"] for each in at_nodes]).T @ self._nodes
        return logs, {
            **{
                block.name: sum((each[block.name] for each in at_nodes[1:]), at_nodes[0][block.name])
                for block in explanation.blocks
            },
            **{name: each[0] for name, each in back_to_kinds(found).items()},
            "covariates": on_slopes.ravel(),
        }

    def row_gradients(self, rows: Rows, explanation: Explanation, values: Values) -> tuple[Floats, Floats]:
        """For each of these rows, the gradient on the shared blocks and on the flattened joint distribution."""
        kinds, back_to_kinds = mixture(values, self.answers, self.size)
        shifts = values["covariates"].reshape(2, -1) @ rows.covariates.T
        found = sweep(rows, kinds, self.joint(explanation, values), shifts, by_row=True)[1]
        on_slopes = np.hstack([*(found.shifts[:, :, None] * rows.covariates)])
        return self.shared.flat({**back_to_kinds(found), "covariates": on_slopes}), found.joint.reshape(
            len(on_slopes), -1
        )

    def _distribution(self, explanation: Explanation, values: Values, offsets: Floats) -> tuple[Floats, Back]:
        """An explanation's distribution has its near construct first, and this one the first construct."""
        order = -1 if explanation.near else 1
        frame = Frame(explanation.path, self.size, self.deviations[::order], self.end_cells[::order], offsets[::order])
        joint, back = explanation.distribution(values, frame)
        if not explanation.near:
            return joint, back

        def back_and_turned(pull: Floats) -> Values:
            found = back(pull.T)
            return {**found, "offsets": found["offsets"][::-1]}

        return joint.T.copy(), back_and_turned

    def _grid_size(self, error: float) -> int:
        """The coarsest grid that resolves both a respondent's place and what the constructs do not share."""
        unshared = np.sqrt(1 - self.first_link**2) * self.deviations.min()
        step = min(1.2 * error, unshared / 2 / np.sqrt(self._passages))
        return next((size for size in SIZES if 2 * REACH / size <= step), SIZES[-1])


def _cubature(sources: Floats) -> tuple[Floats, Floats]:
    """Nodes and weights that stand for independent normal sources; for one, the three-point Gauss–Hermite rule."""
    reach = max(len(sources), 3)
    nodes = np.vstack([np.zeros(sources.shape[1]), sources, -sources]) * np.sqrt(reach)
    weights = np.r_[1 - len(sources) / reach, np.full(2 * len(sources), 0.5 / reach)]
    return nodes[weights > 0], weights[weights > 0]


def _first_guess(answers: Answers, own: slice) -> tuple[Floats, Floats, float]:
    """One construct's standardised score, its items' loadings, and the score's error."""
    standard, sampling = answers.standard[own], answers.sampling
    loadings = factor_loadings(sampling.correlations(standard)).clip(-_LARGEST_FIRST_LOADING, _LARGEST_FIRST_LOADING)
    if len(standard) == 1:
        loadings = np.array([answers.loadings[own.start or 0]])
    weights = loadings / (1 - loadings**2)
    return sampling.standardised(weights @ standard), loadings, float((1 + max(weights @ loadings, 0.25)) ** -0.5)
