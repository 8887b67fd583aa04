"""A model that resembles the user's own data, to plan the next study with."""

from dataclasses import replace

import numpy as np

from lc_core.analysis import Analysis
from lc_core.base import Direction, Floats, random_stream
from lc_core.scores import Shape, shape_of
from lc_core.simulation.model import MAX_OPTIONS, MAX_SIMULATED_ITEMS, Construct, Model
from lc_core.simulation.sources import Source

_CANDIDATES = [
    *map(Source, ("normal", "uniform", "laplace")),
    Source("t", 10),
    *(Source("chi2", df, mirrored) for df in (1, 2, 4, 8, 16, 40) for mirrored in (False, True)),
]
_TRIAL_N = 8000


def model_like(analysis: Analysis) -> Model:
    """A model with the data's correlation, loadings, answer distributions and skew.

    Parameters
    ----------
    analysis : Analysis
        Of a pilot. The direction to which it leans is taken to be true.

    Returns
    -------
    Model
        For `simulate`, `run_study` or `Plan`.

    Examples
    --------
    >>> pilot = lc.analyse(lc.simulate("skewed", n=2000), ["x1", "x2", "x3"], ["y1", "y2", "y3"])
    >>> round(lc.model_like(pilot).path, 1)
    0.5
    """
    items, described = analysis.items, analysis.description
    direction = analysis.verdict.leaning if described else Direction.from_interval(*[analysis.lc.difference or 1] * 2)
    found = (
        [each.loadings for each in described.constructs]
        if described
        else [each.items["loading"] for each in analysis.measurement.scales]
    )
    loadings, path = [each.abs().clip(0.1, 1).to_numpy() for each in found], analysis.latent_correlation
    constructs = [_construct(items.values[own], each) for own, each in zip(items.sides, loadings, strict=True)]
    cause = 0 if direction.sign > 0 else 1
    observed = analysis.measurement.scales[cause].shape
    trials = [replace(constructs[cause], source=source) for source in _CANDIDATES]
    constructs[cause] = min(trials, key=lambda trial: _mismatch(trial, observed))
    return Model(round(float(np.clip(path, -0.95, 0.95)), 2), direction.value, xi=constructs[0], eta=constructs[1])


def _construct(items: Floats, loadings: Floats) -> Construct:
    rounded = tuple(loadings[:MAX_SIMULATED_ITEMS].round(2).tolist())
    counts = [np.unique(item, return_counts=True)[1] for item in items[:MAX_SIMULATED_ITEMS]]
    # Gaps filled with a respondent's own mean add rare values between the options.
    counts = [each if len(each) <= MAX_OPTIONS else each[each > max(1, each.sum() / 100)] for each in counts]
    if any(not 2 <= len(each) <= MAX_OPTIONS or each.sum() < 0.8 * items.shape[1] for each in counts):
        return Construct(loadings=rounded)
    shares = tuple(tuple((each.cumsum()[:-1] / each.sum()).round(4).tolist()) for each in counts)
    return Construct(loadings=rounded, responses="custom", shares=shares)


def _mismatch(construct: Construct, observed: Shape) -> float:
    """Simulating the items keeps the skew that their floors give apart from the construct's own."""
    rng = random_stream(0, "matching")
    items = np.array(construct.draw_items(construct.source.draw(rng, _TRIAL_N), rng))
    shape = shape_of((items / items.std(axis=1, keepdims=True).clip(1e-12)).sum(axis=0))
    return (shape.skewness - observed.skewness) ** 2 / 6 + (shape.kurtosis - observed.kurtosis) ** 2 / 24
