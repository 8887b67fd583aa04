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
from lc_core.item_model.styles import NODES, SHARES, on_the_scale, style_gradients, styled_lines

_SLOPE_PRIOR = 3.0  # a loading of .95; keeps the slope of a nearly error-free item finite
_UNIT_PRIOR = 1.0
_LINER_LOGIT, _LINER_PRIOR = -7.0, 2.0
_STYLE_PRIOR, _FIRST_STYLE = (1.0, 1.0), (0.35, 0.5)
_ONE_STYLE = np.zeros(1), np.ones(1)


def respondent_blocks(answers: Answers, loadings: Floats) -> list[Block]:
    items = np.concatenate([_first_item(loading, answers, item) for item, loading in enumerate(loadings)])
    deviations = np.full(len(items), FLAT)
    deviations[answers.starts[:-1]] = _SLOPE_PRIOR
    deviations[answers.starts[list(answers.loadings)]] = deviations[_steps(answers).any(axis=0)] = 0
    liners = np.full(answers.rows.pattern.max() + 1, _LINER_PRIOR)
    style = Block("style", _STYLE_PRIOR, start=_FIRST_STYLE if len(answers.styled) else None)
    return [
        Block("items", deviations, mean=items * (deviations == 0), start=items),
        Block("units", (_UNIT_PRIOR,) * len(answers.cuts)),
        Block("liners", liners, mean=_LINER_LOGIT),
        style,
    ]


def _steps(answers: Answers) -> Floats:
    """(quantity, parameter): 1 at the steps between its thresholds, which grow together with its log "unit"."""
    found = np.zeros((len(answers.cuts), answers.starts[-1]))
    for row, item in zip(found, answers.cuts, strict=True):
        row[answers.starts[item] + 2 : answers.starts[item + 1]] = 1
    return found


def mixture(values: Values, answers: Answers, size: int) -> tuple[Mixture, Callable[[Gradients], Values]]:
    """The kinds at these values, and the way back from a sweep's gradients to those on the blocks."""
    starts, odds = answers.starts, np.exp(values["liners"].clip(-30, 30))
    nodes, weights = (NODES, SHARES) if len(answers.styled) else _ONE_STYLE
    shares = np.concatenate([weights, odds]) / (1 + odds.sum())
    steps, (style, slopes) = _steps(answers), on_the_scale(values["style"])
    items = values["items"] + values["units"] @ steps
    styling = item_lines(items, starts), starts, answers.styled, nodes, style

    def back(found: Gradients) -> Values:
        on_lines, on_style = style_gradients(*styling, found.lines)
        on_items = parameter_gradients(items, starts, on_lines)
        return {
            "items": on_items,
            "units": on_items @ steps.T,
            "liners": found.kinds[:, len(nodes) :] - shares[len(nodes) :] * found.kinds.sum(axis=1, keepdims=True),
            "style": on_style * slopes,
        }

    return Mixture(starts, *item_curves(styled_lines(*styling), starts, size), shares), back


def _first_item(loading: float, answers: Answers, item: int) -> Floats:
    stretch, counts = (1 - loading**2) ** -0.5, answers.counts(item)
    thresholds = stretch * answers.cuts.get(item, ndtri((counts.cumsum()[:-1] / counts.sum()).clip(max=1 - 1e-15)))
    return np.r_[stretch * loading, thresholds[0], np.log(np.diff(thresholds))]
