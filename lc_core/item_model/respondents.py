"""The measurement side: a mixture over kinds of respondent.

Most answer the items from their place on the constructs. A straight-liner gives one pattern whatever that place is.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtri

from lc_core.base import Floats
from lc_core.item_model.answers import Answers
from lc_core.item_model.blocks import FLAT, Block, Values
from lc_core.item_model.curves import item_curves, item_lines, parameter_gradients
from lc_core.item_model.likelihood import Gradients, Mixture
from lc_core.item_model.styles import NODES, SHARES, style_gradients, styled_lines

_SLOPE_PRIOR = 3.0  # a loading of .95; keeps the slope of a nearly error-free item finite
_LINER_LOGIT, _LINER_PRIOR = -7.0, 2.0
_STYLE_PRIOR, _FIRST_STYLE = (1.0, 1.0), (0.35, 0.5)
_ONE_STYLE = np.zeros(1), np.ones(1)


def respondent_blocks(answers: Answers, loadings: Floats) -> list[Block]:
    items = np.concatenate([_first_item(loading, answers.counts(item)) for item, loading in enumerate(loadings)])
    deviations = np.full(len(items), FLAT)
    deviations[answers.starts[:-1]] = _SLOPE_PRIOR
    liners = np.full(answers.rows.pattern.max() + 1, _LINER_PRIOR)
    style = Block("style", _STYLE_PRIOR, start=_FIRST_STYLE if len(answers.styled) else None)
    return [Block("items", deviations, start=items), Block("liners", liners, mean=_LINER_LOGIT), style]


def mixture(values: Values, answers: Answers, size: int) -> tuple[Mixture, Callable[[Gradients], Values]]:
    """The kinds at these values, and the way back from a sweep's gradients to those on the blocks."""
    starts, odds = answers.starts, np.exp(values["liners"].clip(-30, 30))
    nodes, weights = (NODES, SHARES) if len(answers.styled) else _ONE_STYLE
    shares = np.concatenate([weights, odds]) / (1 + odds.sum())
    styling = item_lines(values["items"], starts), starts, answers.styled, nodes, values["style"]

    def back(found: Gradients) -> Values:
        on_lines, on_style = style_gradients(*styling, found.lines)
        return {
            "items": parameter_gradients(values["items"], starts, on_lines),
            "liners": found.kinds[:, len(nodes) :] - shares[len(nodes) :] * found.kinds.sum(axis=1, keepdims=True),
            "style": on_style,
        }

    return Mixture(starts, *item_curves(styled_lines(*styling), starts, size), shares), back


def _first_item(loading: float, counts: Floats) -> Floats:
    stretch = (1 - loading**2) ** -0.5
    thresholds = stretch * ndtri(counts.cumsum()[:-1] / counts.sum())
    return np.r_[stretch * loading, thresholds[0], np.log(np.diff(thresholds))]
