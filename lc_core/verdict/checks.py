"""The explanations and the checks, as charts, tables and sentences name them."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from lc_core.base import Direction, Names, decimal
from lc_core.item_model import RIVALS
from lc_core.verdict.rule import HURDLES, Criterion, Standing, Verdict

_CHECK_TITLES = frozendict(
    {"reverse": "Reverse direction"} | {each.key: RIVALS[name].title for name, each in HURDLES.items()}
)


class Status(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    NOT_APPLICABLE = "not applicable"


@dataclass(frozen=True)
class Check:
    """A criterion in words. It passes when the statistic exceeds the threshold."""

    key: str
    title: str
    status: Status
    statistic: float | None
    threshold: float | None
    sentence: str


def explanation_title(name: str, names: Names) -> str:
    return RIVALS[name].title if name in RIVALS else Direction(name).describe(names)


def explanation_phrase(name: str, names: Names) -> str:
    return RIVALS[name].phrase if name in RIVALS else Direction(name).describe(names)


class Shown(NamedTuple):
    name: str
    title: str
    gap: float
    standing: Standing | str


def shown_explanations(verdict: Verdict, names: Names, wanted: Iterable[str]) -> list[Shown]:
    """Directions whose difference says nothing are shown as one, unless the design tells them apart."""
    rows = [Shown(name, explanation_title(name, names), verdict.gaps[name], verdict.standing(name)) for name in wanted]
    rows = [row._replace(standing="not judged") if _is_unjudged(verdict, row.name) else row for row in rows]
    if verdict.impossible or not verdict.has_no_side:
        return rows
    either = next(row for row in rows if row.name == verdict.leaning)._replace(
        name="either", title="A straight effect, either way"
    )
    return [either, *(row for row in rows if row.name in RIVALS)]


def _is_unjudged(verdict: Verdict, name: str) -> bool:
    return verdict.misfits(name) and not verdict.standing(name).ruled_out


def worded_checks(verdict: Verdict, names: Names) -> list[Check]:
    if not verdict.criteria:
        sentence = "The explanations could not be compared."
        return [Check(key, title, Status.NOT_APPLICABLE, None, None, sentence) for key, title in _CHECK_TITLES.items()]
    return [
        Check(
            key,
            _CHECK_TITLES[key],
            (Status.NOT_APPLICABLE if verdict.is_set_aside else Status.PASS) if each.passes else Status.FAIL,
            each.lead,
            each.threshold,
            _check_sentence(each, verdict, names),
        )
        for key, each in verdict.criteria.items()
    ]


def leaning_phrase(verdict: Verdict, names: Names) -> str:
    return "the better straight effect" if verdict.has_no_side else verdict.leaning.describe(names)


def _check_sentence(criterion: Criterion, verdict: Verdict, names: Names) -> str:
    lead, threshold, subject = criterion.lead, criterion.threshold, leaning_phrase(verdict, names)
    rival = explanation_phrase(criterion.rival, names)
    if verdict.has_no_side:
        subject, rival = subject.capitalize(), rival if criterion.rival in RIVALS else "its reverse"
    places = 2 if round(lead, 1) == round(threshold, 1) else 1
    needs = (
        f"must lead by {decimal(threshold, places)}" if threshold > 0 else f"may trail by {decimal(-threshold, places)}"
    )
    said = f"{subject} {'leads' if lead >= 0 else 'trails'} {rival} by {decimal(abs(lead), places)}"
    return f"{said}; it {needs if round(threshold, 1) else 'must not trail'}."
