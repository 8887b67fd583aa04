"""Find out which kinds of respondent the answers show, in the model with normal constructs."""

from dataclasses import replace

import numpy as np

from lc_core.base import Runner
from lc_core.item_model.answers import Answers
from lc_core.item_model.explanation import Fit
from lc_core.item_model.fitting import Fitter
from lc_core.item_model.objective import Objective
from lc_core.item_model.patterns import with_repeated
from lc_core.item_model.rivals.straight import NORMAL

_LEAST_GAIN = 13.8  # in deviance: χ²(2) at p = .001. A style that is not there would only blur the shapes.


def fit_respondents(answers: Answers, runner: Runner) -> tuple[Fitter, Fit]:
    """The fitter for every explanation, and its fit with normal constructs."""
    objective, rows = Objective(answers), answers.rows
    first = objective.shared.named(objective.shared.start) | {"link": np.arctanh([objective.first_link])}
    chances = np.exp(objective.evaluate(NORMAL, first)[0])
    counts = np.bincount(answers.places) / answers.discount  # a heavy weight repeats nobody
    answers = answers.with_patterns(with_repeated(rows.pattern, rows.options, counts, chances))
    # A single column may be a test's score, which no style stretches.
    styles = dict.fromkeys([(), tuple(answers.styled), tuple(np.setdiff1d(answers.styled, list(answers.loadings)))])
    candidates = [replace(answers, styled=np.array(each, np.int64)) for each in styles]
    alike, *styled = runner.quiet().map(lambda each: fit_normal(each, runner), candidates)
    best = min(styled, key=lambda each: each[1].deviance, default=alike)
    return best if best[1].deviance < alike[1].deviance - _LEAST_GAIN else alike


def fit_normal(answers: Answers, runner: Runner) -> tuple[Fitter, Fit]:
    fitter = Fitter(Objective(answers))
    return fitter, fitter.fit(NORMAL, runner)
