"""How well each explanation fits one data set: the evidence on which the verdict rests."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from lc_core.base import Direction, Estimate, Floats, Runner, single_blas_thread
from lc_core.item_model.answers import Answers, code_answers
from lc_core.item_model.description import Description, describe, estimate_link
from lc_core.item_model.explanation import Fit
from lc_core.item_model.fitting import Fitter
from lc_core.item_model.held import measure_held
from lc_core.item_model.kinds import fit_respondents
from lc_core.item_model.rivals import RIVALS
from lc_core.item_model.rivals.bent_scales import NO_DIRECTION
from lc_core.item_model.rivals.common_cause import rival_path, strength_of
from lc_core.item_model.rivals.rival import Fits
from lc_core.item_model.rivals.straight import ALL_NORMAL, CAUSE
from lc_core.item_model.search import fit_explanations
from lc_core.item_model.shapes import has_two_peaks
from lc_core.scores import Items, measure

_DIRECTIONS = Direction.XI_TO_ETA.value, Direction.ETA_TO_XI.value
_CLOSE_ENOUGH = (0.8, 1.05)  # of a design effect: within its own error, and mostly on the cautious side
_TO_BE_LED = tuple(rival for rival in RIVALS.values() if rival.hurdle and rival.hurdle.demand == "lead")


@dataclass(frozen=True, eq=False)
class ItemModel:
    """Deviances are −2 × the penalised log-likelihood, counted from that of the best fit."""

    n: int  # with weights or clusters, the number of independent respondents that the rows are worth
    has_converged: bool
    has_two_states: bool  # the cause of the better-fitting direction
    deviances: dict[str, float]  # of "xi->eta", "eta->xi", and each of the RIVALS
    covariances: dict[tuple[str, str], float] = field(repr=False)  # of two deviances, from sample to sample
    strength: float  # what a source's paths to the two constructs multiply to
    rival_path: float  # of the closest source that counts as a common cause
    profile: Floats = field(repr=False)  # (place, deviance): of sources from η itself (−1) to ξ itself (1)
    description: Description | None = field(repr=False)

    def path_to_xi(self, place: Floats) -> Floats:
        return self.strength ** ((1 - place) / 2)


@single_blas_thread()
def fit_item_model(items: Items, runner: Runner, *, with_description: bool) -> ItemModel | None:
    """None if a construct is a condition, or yes or no: neither has a shape that could show a direction."""
    if not _has_shapes(items):
        return None
    answers, has_converged = _coded(items, runner)
    first_pass = 0.8 if items.sampling.is_simple else 0.4
    answers = answers.discounted(float(np.mean(items.sampling.weights**2)))  # Kish's design effect is often close
    fitter, fits = _fit_all(answers, runner.part(0, first_pass))
    if not _CLOSE_ENOUGH[0] < (discount := _discount(answers, fits) / answers.discount) < _CLOSE_ENOUGH[1]:
        answers, has_converged = answers.discounted(discount), has_converged and _have_converged(fits)
        fitter, fits = _fit_all(answers, runner.part(first_pass, 0.8))
    ranked = sorted((*each for each in fits.values()), key=lambda fit: fit.deviance)
    causes, likelier = [fits[CAUSE][answers.side(side)] for side in (0, 1)], _best(fits[CAUSE])
    named = dict(zip(_DIRECTIONS, causes, strict=True)) | {
        name: _best(*fits[each] for each in (name, *rival.includes)) for name, rival in RIVALS.items()
    }
    # A cause with two states is also what crossing a threshold gives: the sharpest bend that a scale can have.
    if has_two_states := has_two_peaks(*likelier.values["source"]):
        named[NO_DIRECTION] = _best([named[NO_DIRECTION], likelier])
    # From worst to best, so that the better of two fits at one place stays.
    profile = {
        fit.explanation.place * (-1) ** answers.side(fit.explanation.near): fit.deviance - ranked[0].deviance
        for fit in reversed(ranked)
        if fit.explanation.place is not None
    }
    has_converged, description = has_converged and _have_converged(fits), None
    if with_description and has_converged:
        unadjusted = code_answers(items.without_covariates()) if items.covariates else None
        description = describe(fitter, fits, ranked[0], unadjusted, items.xi + items.eta, runner.part(0.8, 1))
        has_converged = description is not None
    strength = strength_of(named[ALL_NORMAL])
    return ItemModel(
        round(items.n / answers.discount),
        has_converged,
        has_two_states,
        {name: fit.deviance - ranked[0].deviance for name, fit in named.items()},
        _covariances(answers, named),
        strength,
        rival_path(strength),
        np.array(sorted(profile.items())),
        description,
    )


@single_blas_thread()
def latent_correlation(items: Items, runner: Runner) -> Estimate | None:
    """Given the covariates, without the explanations. None if a fit does not converge."""
    if not _has_shapes(items):
        return measure(items).corrected.correlation
    answers, has_converged = _coded(items, runner)
    return estimate_link(*fit_respondents(answers, runner), runner) if has_converged else None


def _has_shapes(items: Items) -> bool:
    return all(each.has_shape for each in items.singles if each)


def _coded(items: Items, runner: Runner) -> tuple[Answers, bool]:
    """And whether the held constructs' fits converged."""
    held = [measure_held(items, each, runner) for each in items.held]
    return code_answers(items, [each[:2] for each in held]), all(each[2] for each in held)


def _fit_all(answers: Answers, runner: Runner) -> tuple[Fitter, Fits]:
    fitter, normal = fit_respondents(answers, runner)
    return fitter, fit_explanations(fitter, normal, runner)


def _best(fits: Iterable[Fit]) -> Fit:
    return min(fits, key=lambda fit: fit.deviance)


def _have_converged(fits: Fits) -> bool:
    return all(fit.has_converged for each in fits.values() for fit in each)


def _covariances(answers: Answers, named: dict[str, Fit]) -> dict[tuple[str, str], float]:
    """Of the deviances as counted from that of normal constructs, which changes no difference between two."""
    ratios, weights = [fit.row_logs for fit in named.values()] - named[ALL_NORMAL].row_logs, answers.rows.weights
    table = 4 * weights.sum() * np.cov(ratios, aweights=weights, bias=True)
    return dict(zip(product(named, named), table.ravel().tolist(), strict=True))


def _discount(answers: Answers, fits: Fits) -> float:
    """The largest design effect among the log-likelihood ratios of the better direction to its rivals.

    The rows are weighted down and fitted again, since dividing the deviances would shrink the priors with them.
    """
    cause, reverse = sorted(fits[CAUSE], key=lambda fit: fit.deviance)
    rivals = [reverse, *(_best(fits[rival.name]) for rival in _TO_BE_LED)]
    return max(answers.sampling.discount((cause.row_logs - fit.row_logs)[answers.places]) for fit in rivals)
