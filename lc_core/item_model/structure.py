"""The joint distribution of the two constructs on the grid, and its gradient.

One family holds every explanation. A source s of free shape drives a *near* construct and a *far* one:

    near = path × s + √(1 − path²) × its own part
    far  = link × s + bends of s + √(1 − link²) × exp(spread × s) × its own part

With a path of 1 the near construct is the cause. In the *copula* variant, two normal variables correlate by the
link, and each is bent by its own increasing curve. Either construct can have a share of respondents at its end.
"""

import math
from typing import NamedTuple

import numpy as np

from lc_core.base import Floats, kernel
from lc_core.item_model.grid import lay, lay_gradient

# Where each parameter stands. A shape takes two places, its skew and its tails; so do the bends and the ends.
LINK, SOURCE, FAR, NEAR, BENDS, SPREAD, ENDS, COUNT = 0, 1, 3, 5, 7, 9, 10, 12
_NODE_REACH = 4.0
# The bends are a U and an S that straighten out here, so that extreme respondents cannot rule them.
_KNEE = 2.0
_U_MEAN, _S_SLOPE = 2.22, 0.775  # what a normal source would add to the mean and to the link


class Frame(NamedTuple):
    """What an explanation holds fixed. Pairs are (near, far)."""

    path: float
    is_copula: bool
    size: int
    deviations: tuple[float, float]  # below 1 where covariates explain the rest
    end_cells: tuple[int, int]
    offsets: tuple[float, float]  # added to the constructs


@kernel
def _shape(skew: float, tails: float, nodes: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """An increasing, standardised transform q of normal nodes, with log q′ = skew·t + tails·t²/2; and its Jacobian."""
    table = np.zeros((3, len(nodes)))  # q, then its two derivatives
    for node in range(1, len(nodes)):
        middle = (nodes[node] + nodes[node - 1]) / 2
        t = middle / math.sqrt(1 + (middle / _NODE_REACH) ** 2)
        step = math.exp(skew * t + tails * t * t / 2)
        for row, factor in enumerate((1.0, t, t * t / 2)):
            table[row, node] = table[row, node - 1] + step * factor
    means = table @ weights
    for row in range(3):
        for node in range(len(nodes)):
            table[row, node] -= means[row]
    products = table @ (table[0] * weights)
    for row in (2, 1, 0):
        for node in range(len(nodes)):
            along = table[0, node] * products[row] / products[0] if row else 0.0
            table[row, node] = (table[row, node] - along) / math.sqrt(products[0])
    return table[0], table[1:]


def shaped(normal: Floats, skew: float, tails: float) -> Floats:
    """Normal values, brought into that shape."""
    nodes = np.linspace(-_NODE_REACH, _NODE_REACH, 201)
    weights = np.exp(-nodes * nodes / 2)
    return np.interp(normal, nodes, _shape(float(skew), float(tails), nodes, weights / weights.sum())[0])


@kernel
def _node_pairs(link: float, is_copula: bool, nodes: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The weight of each near node with each far node, and its derivative by atanh(link)."""
    pairs, slopes = np.zeros((len(nodes), len(nodes))), np.zeros((len(nodes), len(nodes)))
    rest = math.sqrt(1 - link * link)
    for near in range(len(nodes)):
        if not is_copula:
            pairs[near, near] = weights[near]
            continue
        total = mean_slope = 0.0
        for far in range(len(nodes)):
            gap = (nodes[far] - link * nodes[near]) / rest
            pairs[near, far] = math.exp(-min(gap * gap, 400.0) / 2)
            slopes[near, far] = gap * (nodes[near] * rest - gap * link)
            total += pairs[near, far]
            mean_slope += pairs[near, far] * slopes[near, far]
        for far in range(len(nodes)):
            pairs[near, far] *= weights[near] / total
            slopes[near, far] = pairs[near, far] * (slopes[near, far] - mean_slope / total)
    return pairs, slopes


@kernel
def _add_end(mass: Floats, logit: float, cell: int) -> float:
    share = 1 / (1 + math.exp(-logit))
    for node in range(len(mass)):
        for each in range(mass.shape[1]):
            mass[node, each] = (1 - share) * mass[node, each] + share * (each == cell)
    return share


@kernel
def _end_gradient(mass: Floats, share: float, cell: int, pull: Floats) -> float:
    """The gradient on the logit. `pull` becomes the gradient on the mass from before `_add_end`."""
    total = 0.0
    for node in range(len(mass)):
        for each in range(mass.shape[1]):
            total += pull[node, each] * ((each == cell) - mass[node, each])
            pull[node, each] *= 1 - share
    return share * total


@kernel
def joint(parameters: Floats, frame: Frame, pull: Floats) -> tuple[Floats, Floats, tuple[float, float]]:
    """(near cell, far cell): the probability. Given the gradient `pull` on that, also those on the parameters and on
    the offsets."""
    count = frame.size * 5 // 4 + 1
    nodes = (np.arange(count) * (2 / (count - 1)) - 1) * _NODE_REACH
    weights = np.exp(-nodes * nodes / 2)
    weights = weights / weights.sum()
    source, source_slopes = _shape(parameters[SOURCE], parameters[SOURCE + 1], nodes, weights)
    far_own, far_slopes = _shape(parameters[FAR], parameters[FAR + 1], nodes, weights)
    near_own, near_slopes = _shape(parameters[NEAR], parameters[NEAR + 1], nodes, weights)
    link, (near_unit, far_unit) = math.tanh(parameters[LINK]), frame.deviations
    u_bend, s_bend, spread = parameters[BENDS], parameters[BENDS + 1], parameters[SPREAD]

    hyperbola = np.sqrt(_KNEE**2 + source * source)
    u_curve, capped = _KNEE * (hyperbola - _U_MEAN), _KNEE * source / hyperbola
    s_curve = _KNEE * (capped - _S_SLOPE * source)
    nothing, certain = np.zeros(1), np.ones(1)
    near_centres, near_spreads = (
        near_unit * frame.path * source + frame.offsets[0],
        np.full(count, near_unit * math.sqrt(1 - frame.path**2)),
    )
    near_part, near_weights = (near_own, weights) if frame.path < 1 else (nothing, certain)
    far_centres = far_unit * (far_own if frame.is_copula else link * source + u_bend * u_curve + s_bend * s_curve)
    far_centres += frame.offsets[1]
    far_spreads = far_unit * math.sqrt(1 - link * link) * np.exp(spread * capped)
    far_part, far_weights = (nothing, certain) if frame.is_copula else (far_own, weights)

    near = lay(near_centres, near_spreads, near_part, near_weights, frame.size)
    far = lay(far_centres, far_spreads, far_part, far_weights, frame.size)
    near_end = _add_end(near, parameters[ENDS], frame.end_cells[0])
    far_end = _add_end(far, parameters[ENDS + 1], frame.end_cells[1])
    pairs, pair_slopes = _node_pairs(link, frame.is_copula, nodes, weights)
    paired, gradient = pairs @ far, np.zeros(COUNT)
    if not len(pull):
        return near.T @ paired, gradient, (0.0, 0.0)

    on_paired, on_near = near @ pull, paired @ pull.T
    on_far = pairs.T @ on_paired
    gradient[ENDS] = _end_gradient(near, near_end, frame.end_cells[0], on_near)
    gradient[ENDS + 1] = _end_gradient(far, far_end, frame.end_cells[1], on_far)
    on_near_centres, _, on_near_own = lay_gradient(near_centres, near_spreads, near_part, near_weights, on_near)
    on_centres, on_spreads, on_far_own = lay_gradient(far_centres, far_spreads, far_part, far_weights, on_far)
    on_offsets = on_near_centres.sum(), on_centres.sum()
    on_source, on_centres = near_unit * frame.path * on_near_centres, far_unit * on_centres
    if frame.is_copula:
        gradient[LINK], on_far_own = (pair_slopes @ far).ravel() @ on_paired.ravel(), on_centres
    else:
        on_log_spreads, capped_slope = on_spreads * far_spreads, (_KNEE / hyperbola) ** 3
        gradient[LINK] = (1 - link * link) * (on_centres @ source) - link * on_log_spreads.sum()
        gradient[BENDS], gradient[BENDS + 1] = on_centres @ u_curve, on_centres @ s_curve
        gradient[SPREAD] = on_log_spreads @ capped
        centre_slopes = link + u_bend * capped + s_bend * _KNEE * (capped_slope - _S_SLOPE)
        on_source = on_source + on_centres * centre_slopes + on_log_spreads * spread * capped_slope
    for term in range(2):
        gradient[SOURCE + term], gradient[FAR + term] = source_slopes[term] @ on_source, far_slopes[term] @ on_far_own
        if frame.path < 1:
            gradient[NEAR + term] = near_slopes[term] @ on_near_own
    return near.T @ paired, gradient, on_offsets
