"""A model that resembles the user's own data, to plan the next study with."""

from dataclasses import replace

import numpy as np

from lc_core.analysis import Analysis
from lc_core.base import Direction, Floats, InputError
from lc_core.simulation.model import MAX_OPTIONS, MAX_SIMULATED_ITEMS, MOST_SHARE, PIVOTS, Construct, Model
from lc_core.simulation.sources import FITTED, Source

_LARGEST_PATH, _LOADINGS = 0.95, (0.1, 0.99)


def is_usable_pilot(analysis: Analysis) -> bool:
    """A single column's error is assumed, not fitted."""
    return analysis.description is not None and not any(analysis.items.singles)


def model_like(analysis: Analysis) -> Model:
    """The item model as it was fitted to a pilot: its path, shapes, loadings, answers and response styles.

    Parameters
    ----------
    analysis : Analysis
        Of a pilot. The direction that its design allows, or else the one that fits better, is taken to be true.

    Returns
    -------
    Model
        For `simulate`, `run_study` or `Plan`.

    Raises
    ------
    InputError
        If a construct is a single column, or the item model did not converge.

    Examples
    --------
    >>> pilot = lc.analyse(lc.simulate("skewed", n=2000), ["x1", "x2", "x3"], ["y1", "y2", "y3"])
    >>> round(lc.model_like(pilot).path, 1)
    0.5
    """
    items, described, verdict = analysis.items, analysis.description, analysis.verdict
    if described is None or not is_usable_pilot(analysis):
        raise InputError(
            "Planning from a pilot needs fitted loadings: two or more items a construct, and a fit that converged."
        )
    direction = verdict.impossible.reversed if verdict.impossible else verdict.leaning
    fit, path = (
        described.causes[direction is Direction.ETA_TO_XI],
        described.effects[direction is Direction.ETA_TO_XI].value,
    )
    xi, eta = (
        replace(
            _construct(items.values[own], loadings.abs().clip(*_LOADINGS).to_numpy()),
            source=Source(FITTED, shape=(round(skew, 3), round(tails, 3))),
        )
        for own, loadings, (skew, tails) in zip(items.sides, fit.loadings, fit.shapes, strict=True)
    )
    model = Model(_within(path, -_LARGEST_PATH, _LARGEST_PATH), direction.value, xi=xi, eta=eta)
    if not (xi.is_rated and eta.is_rated):
        return model
    model = replace(model, straight_liners=_within(fit.styles.straight_liners, 0, MOST_SHARE))
    if extremity := _within(fit.styles.extremity, 0, 1):
        return replace(model, extremity=extremity, pivot=_within(fit.styles.pivot, *PIVOTS))
    return model


def _within(value: float, lowest: float, highest: float) -> float:
    return round(float(np.clip(value, lowest, highest)), 2)


def _construct(items: Floats, loadings: Floats) -> Construct:
    rounded = tuple(loadings[:MAX_SIMULATED_ITEMS].round(2).tolist())
    counts = [np.unique(item, return_counts=True)[1] for item in items[:MAX_SIMULATED_ITEMS]]
    # Gaps filled with a respondent's own mean add rare values between the options.
    counts = [each if len(each) <= MAX_OPTIONS else each[each > max(1, each.sum() / 100)] for each in counts]
    if any(not 2 <= len(each) <= MAX_OPTIONS or each.sum() < 0.8 * items.shape[1] for each in counts):
        return Construct(loadings=rounded)
    shares = tuple(tuple((each.cumsum()[:-1] / each.sum()).round(4).tolist()) for each in counts)
    return Construct(loadings=rounded, responses="custom", shares=shares)
