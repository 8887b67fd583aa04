"""Measure a construct that is held constant, free of its items' response scales, and with a known error."""

from dataclasses import replace

import numpy as np

from lc_core.base import Floats, Runner
from lc_core.item_model.answers import code_answers
from lc_core.item_model.grid import grid_points
from lc_core.item_model.kinds import fit_respondents
from lc_core.item_model.respondents import mixture
from lc_core.item_model.rivals.straight import STRAIGHT_EFFECT
from lc_core.scores import HeldConstruct, Items

_LEAST_RELIABILITY = 0.1


def measure_held(items: Items, held: HeldConstruct, runner: Runner) -> tuple[Floats, float, bool]:
    """Each respondent's value, the variance of its error, and whether the fit converged.

    The construct's shape and curves are fitted with it as the cause of one of the pair. Each respondent is then placed
    by the construct's own items alone.
    """
    if len(held.items) == 1:
        return held.score, (1 - held.reliability) * _variance(held.score, items), True
    # The partner is chosen by the data, so that swapping ξ and η changes nothing.
    answers = code_answers(items.held_beside(held, code_answers(items).side(0)))
    (fitter, normal), own = fit_respondents(answers, runner), answers.side(0)
    objective, fit = fitter.objective, fitter.fit(replace(STRAIGHT_EFFECT.model, near=own), runner, normal)
    shares, points = objective.joint(fit.explanation, fit.values).sum(axis=1 - own), grid_points(objective.size)
    kinds = mixture(fit.values, objective.answers, objective.size)[0]
    chances = np.log(kinds.chances)
    logs = np.log(kinds.shares[: len(chances), None, None] * shares + 1e-300)  # (style, row, cell)
    for options in answers.rows.options[:, answers.sides[own]].T:
        logs = logs + chances[:, options]
    posterior = np.exp(logs - logs.max(axis=(0, 2), keepdims=True)).sum(axis=0)
    posterior /= posterior.sum(axis=1, keepdims=True)
    means, squares = (posterior @ points)[answers.places], (posterior @ points**2)[answers.places]
    missed = float(items.sampling.mean(squares - means**2))
    # A posterior mean is shrunk by its reliability. Undoing that leaves an error that is unrelated to the construct.
    reliability = max(1 / (1 + missed / _variance(means, items)), _LEAST_RELIABILITY)
    return means / reliability, missed / reliability, fit.has_converged


def _variance(values: Floats, items: Items) -> float:
    return float(items.sampling.mean(items.sampling.centred(values) ** 2))
