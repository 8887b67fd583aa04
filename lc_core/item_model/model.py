"""How well each explanation fits one data set: the evidence on which the verdict rests."""

from dataclasses import dataclass, field

import numpy as np

from lc_core.base import Direction, Floats, Runner, single_blas_thread
from lc_core.item_model.answers import Answers, code_answers
from lc_core.item_model.description import Description, Estimate, correlation_of, describe
from lc_core.item_model.explanations import Kind
from lc_core.item_model.fitting import Fit, Fitter
from lc_core.item_model.held import measure_held
from lc_core.item_model.objective import Objective
from lc_core.item_model.search import fit_explanations, rival_path, strength_of
from lc_core.scores import Items

COMMON_CAUSE, NO_DIRECTION, CURVED, ALL_NORMAL = "common cause", "no direction", "curved", "normal"
_SOURCES = (Kind.PLAIN_SOURCE, Kind.FREE_SOURCE)
_DEEP_VALLEY = 1 / 3  # as a share of the lower of the peaks beside it
_SMALLEST_STATE = 0.02


@dataclass(frozen=True, eq=False)
class ItemModel:
    """Deviances are −2 × the penalised log-likelihood, counted from that of the best fit."""

    n: int  # in clustered data, the number of independent respondents that the rows are worth
    has_converged: bool
    has_two_states: bool  # the cause of the better-fitting direction
    deviances: dict[str, float]  # of "xi->eta", "eta->xi", and the four names above
    strength: float  # what a source's paths to the two constructs multiply to
    rival_path: float  # of the closest source that counts as a common cause
    profile: Floats = field(repr=False)  # (place, deviance): of sources from η itself (−1) to ξ itself (1)
    # For each direction and rival: the rival's mean deficit in samples like this one, were that direction true.
    expected_leads: dict[str, dict[str, float]] = field(repr=False)
    description: Description | None = field(repr=False)

    def path_to_xi(self, place: Floats) -> Floats:
        return self.strength ** ((1 - place) / 2)


@single_blas_thread()
def fit_item_model(items: Items, runner: Runner, *, with_description: bool) -> ItemModel | None:
    """None if a construct has a single item, whose error cannot be told from the construct."""
    if min(len(items.xi), len(items.eta)) < 2:
        return None
    answers = _coded(items, runner)
    first_pass = 0.0 if items.clusters is None else 0.4
    if first_pass:
        answers = _discounted_for_clusters(answers, runner.part(0, first_pass))
    fitter = Fitter(Objective(answers))
    fits = fit_explanations(fitter, runner.part(first_pass, 0.8))
    fits, strength = sorted(fits, key=lambda fit: fit.deviance), strength_of(fits[0])

    def best(*kinds: Kind, side: int | None = None) -> Fit:
        of_kind = (fit for fit in fits if fit.explanation.kind in kinds)
        return next(fit for fit in of_kind if side in (None, answers.side(fit.explanation.near)))

    def expected_lead(true: Fit, rival: Fit) -> float:
        """Between close models, twice the Kullback–Leibler distance is the variance of the log-likelihood ratio."""
        ratios, weights = true.row_logs - rival.row_logs, answers.rows.weights
        return float(weights @ (ratios - np.average(ratios, weights=weights)) ** 2)

    directions = Direction.XI_TO_ETA.value, Direction.ETA_TO_XI.value
    causes = [best(Kind.CAUSE, side=side) for side in (0, 1)]
    named = dict(zip(directions, causes, strict=True)) | {
        COMMON_CAUSE: best(*_SOURCES),
        NO_DIRECTION: best(Kind.COPULA, Kind.NORMAL),
        CURVED: best(Kind.CURVED),
        ALL_NORMAL: best(Kind.NORMAL),
    }
    # A cause with two states is also what crossing a threshold gives: the sharpest bend that a scale can have.
    likelier = best(Kind.CAUSE)
    has_two_states = _has_two_states(fitter.objective, likelier)
    if has_two_states and likelier.deviance < named[NO_DIRECTION].deviance:
        named[NO_DIRECTION] = likelier
    expected = {}
    for side, direction in enumerate(directions):
        rivals = {directions[1 - side]: causes[1 - side], NO_DIRECTION: named[NO_DIRECTION]}
        rivals[COMMON_CAUSE] = best(Kind.PLAIN_SOURCE, side=side)
        expected[direction] = {name: expected_lead(causes[side], rival) for name, rival in rivals.items()}
    # From worst to best, so that the better of two fits at one place stays.
    profile = {
        fit.explanation.place * (-1) ** answers.side(fit.explanation.near): fit.deviance - fits[0].deviance
        for fit in reversed(fits)
        if fit.explanation.kind in (Kind.CAUSE, *_SOURCES)
    }
    has_converged = all(fit.has_converged for fit in fits)
    description = None
    if with_description and has_converged:
        description = describe(fitter, fits[0], causes, items.xi + items.eta, runner.part(0.8, 1))
    deviances = {name: fit.deviance - fits[0].deviance for name, fit in named.items()}
    return ItemModel(
        round(items.n / answers.discount),
        has_converged,
        has_two_states,
        deviances,
        strength,
        rival_path(strength),
        np.array(sorted(profile.items())),
        expected,
        description,
    )


@single_blas_thread()
def latent_correlation(items: Items, runner: Runner) -> Estimate | None:
    """Given the covariates, without the explanations."""
    return correlation_of(_coded(items, runner), runner)


def _coded(items: Items, runner: Runner) -> Answers:
    return code_answers(items, [measure_held(items, each, runner) for each in items.held])


def _discounted_for_clusters(answers: Answers, runner: Runner) -> Answers:
    """By the largest design effect among the log-likelihood ratios of the better direction to its rivals.

    Each is taken one standard error high, since it rests on the few clusters that carry the shapes.
    The rows are weighted and fitted again, because dividing the deviances would shrink the priors with them.
    """
    fits = sorted(fit_explanations(Fitter(Objective(answers)), runner), key=lambda fit: fit.deviance)
    cause, reverse = (fit for fit in fits if fit.explanation.kind is Kind.CAUSE)
    rivals = [next(fit for fit in fits if fit.explanation.kind in kinds) for kinds in (_SOURCES, (Kind.COPULA,))]
    return answers.discounted(
        max(answers.design_effect(cause.row_logs - fit.row_logs, errors=1) for fit in (reverse, *rivals))
    )


def _has_two_states(objective: Objective, cause: Fit) -> bool:
    shares = objective.joint(cause.explanation, cause.structural).sum(axis=1 - cause.explanation.near)
    peaks = np.minimum(np.maximum.accumulate(shares), np.maximum.accumulate(shares[::-1])[::-1])
    is_inside = np.abs(shares.cumsum() - 0.5) < 0.5 - _SMALLEST_STATE
    return bool((is_inside & (shares < _DEEP_VALLEY * peaks)).any())
