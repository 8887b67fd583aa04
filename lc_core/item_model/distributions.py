"""The two families of joint distributions on the grid, from which the rivals are made.

A distribution takes its blocks' values and a frame. It returns the probability of each (near cell, far cell), and a
function that turns a gradient on those into gradients on the blocks and on the frame's two "offsets".
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from lc_core.base import Floats
from lc_core.item_model.blocks import Values
from lc_core.item_model.grid import lay, lay_gradient
from lc_core.item_model.shapes import normal_nodes, shape

_NORMAL_SHAPE, _NOTHING, _CERTAIN = np.zeros(2), np.zeros(1), np.ones(1)


class Frame(NamedTuple):
    """What a fit holds fixed. Pairs are (near, far)."""

    path: float
    size: int
    deviations: Floats  # below 1 where covariates explain the rest
    end_cells: list[int]
    offsets: Floats  # added to the constructs

    @property
    def nodes(self) -> tuple[Floats, Floats]:
        return normal_nodes(self.size * 5 // 4 + 1)


type Back = Callable[[Floats], Values]
type Distribution = Callable[[Values, Frame], tuple[Floats, Back]]
# From the source: what is added to the far construct's mean and to the log of its spread; and the way back from
# gradients on those two to the ones on the blocks and on the source.
type Departure = Callable[[Values, Floats], tuple[Floats, Floats, Callable[[Floats, Floats], tuple[Values, Floats]]]]
# From the normal nodes and their weights: the probability of each (near node, far node).
type Coupling = Callable[[Values, Floats, Floats], tuple[Floats, Back]]


def from_source(values: Values, frame: Frame, departure: Departure | None = None) -> tuple[Floats, Back]:
    """A "source" drives both constructs, each of which has an own part. A shape without a block is normal.

        near = path × source + √(1 − path²) × "near"
        far  = link × source + √(1 − link²) × "far"

    With a path of 1 the near construct is the cause.
    """
    (nodes, weights), (near_unit, far_unit) = frame.nodes, frame.deviations
    (source, source_slopes), (near_own, near_slopes), (far_own, far_slopes) = (
        shape(values.get(name, _NORMAL_SHAPE), nodes, weights) for name in ("source", "near", "far")
    )
    link = math.tanh(values["link"][0])
    means, spreads = link * source, np.full(len(nodes), far_unit * math.sqrt(1 - link * link))
    if departure:
        bends, log_spreads, back_to_source = departure(values, source)
        means, spreads = means + bends, spreads * np.exp(log_spreads)
    near_parts = (
        near_unit * frame.path * source + frame.offsets[0],
        np.full(len(nodes), near_unit * math.sqrt(1 - frame.path**2)),
        *((near_own, weights) if frame.path < 1 else (_NOTHING, _CERTAIN)),
    )
    far_parts = far_unit * means + frame.offsets[1], spreads, far_own, weights
    near, far = lay(*near_parts, frame.size), weights[:, None] * lay(*far_parts, frame.size)

    def back(pull: Floats) -> Values:
        on_near, _, on_near_own = lay_gradient(*near_parts, far @ pull.T)
        on_far, on_spreads, on_far_own = lay_gradient(*far_parts, weights[:, None] * (near @ pull))
        on_means, on_log_spreads = far_unit * on_far, on_spreads * spreads
        on_more, on_source = back_to_source(on_means, on_log_spreads) if departure else ({}, 0.0)
        return {
            "link": np.array([(1 - link * link) * (on_means @ source) - link * on_log_spreads.sum()]),
            "source": source_slopes @ (on_source + near_unit * frame.path * on_near + link * on_means),
            "near": near_slopes @ on_near_own if frame.path < 1 else _NORMAL_SHAPE,
            "far": far_slopes @ on_far_own,
            "offsets": np.array([on_near.sum(), on_far.sum()]),
            **on_more,
        }

    return near.T @ far, back


def on_bent_scales(values: Values, frame: Frame, coupling: Coupling) -> tuple[Floats, Back]:
    """Two coupled variables, each bent by its own curve ("near scale", "far scale").

    Each can have a share of respondents at its crowded end, whose logits are "ends".
    """
    (nodes, weights), names = frame.nodes, ("near scale", "far scale")
    bent, slopes = zip(*(shape(values[name], nodes, weights) for name in names), strict=True)
    parts = [(frame.deviations[side] * bent[side] + frame.offsets[side], nodes, _NOTHING, _CERTAIN) for side in (0, 1)]
    shares = expit(values["ends"])
    near, far = masses = [(1 - share) * lay(*part, frame.size) for part, share in zip(parts, shares, strict=True)]
    for mass, cell, share in zip(masses, frame.end_cells, shares, strict=True):
        mass[:, cell] += share
    pairs, back_to_coupling = coupling(values, nodes, weights)
    paired = pairs @ far

    def back(pull: Floats) -> Values:
        on_paired = near @ pull
        found = {"ends": np.empty(2), "offsets": np.empty(2), **back_to_coupling(on_paired @ far.T)}
        for side, on_mass in enumerate((paired @ pull.T, pairs.T @ on_paired)):
            on_centres = (1 - shares[side]) * lay_gradient(*parts[side], on_mass)[0]
            found["ends"][side] = shares[side] * (
                on_mass[:, frame.end_cells[side]].sum() - np.vdot(on_mass, masses[side])
            )
            found["offsets"][side] = on_centres.sum()
            found[names[side]] = frame.deviations[side] * slopes[side] @ on_centres
        return found

    return near.T @ paired, back
