"""The explanations and the checks, as charts, tables and sentences name them."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from lc_core.base import DEFAULT_NAMES, Direction, Names, decimal, fraction
from lc_core.item_model import COMMON_CAUSE, RIVALS
from lc_core.verdict.rule import HURDLES, LARGEST_N, Criterion, Standing, Verdict

_CHECK_TITLES = frozendict(
    {"reverse": "Against its reverse"} | {each.key: f"Against {RIVALS[name].phrase}" for name, each in HURDLES.items()}
)
_BETTER_ONE = "the better linear effect"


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
    rows = [row._replace(standing="set aside") if _is_set_aside(verdict, row.name) else row for row in rows]
    if not _shows_one_direction(verdict):
        return rows
    either = next(row for row in rows if row.name == verdict.leaning)
    return [
        either._replace(name="either", title=_BETTER_ONE.capitalize()),
        *(row for row in rows if row.name in RIVALS),
    ]


def _shows_one_direction(verdict: Verdict) -> bool:
    return verdict.has_no_side and not verdict.impossible


def _is_set_aside(verdict: Verdict, name: str) -> bool:
    return verdict.misfits(name) and not verdict.standing(name).ruled_out


def fit_note(verdict: Verdict) -> str:
    """How to read `shown_explanations`, in any chart or table."""
    assert verdict.model is not None
    limit = decimal(verdict.limit, 0)
    sentences = {
        "A gap is the penalised deviance less that of the best fit.": True,
        f"Beyond {limit} an explanation is ruled out.": not verdict.is_set_aside,
        f"“Set aside” marks a gap beyond {limit} from which nothing is concluded.": any(
            _is_set_aside(verdict, row.name) for row in shown_explanations(verdict, DEFAULT_NAMES, verdict.gaps)
        ),
        "The other direction fits worse; that counts only where the better one holds up against every rival.": (
            _shows_one_direction(verdict)
        ),
        f"A common cause that correlates above {lower_limit(verdict.model.rival_path)} with either construct passes "
        "for that construct, and is never ruled out.": verdict.rules_out(COMMON_CAUSE),
        f"Gaps are scaled down to {LARGEST_N:,} respondents.": verdict.is_scaled,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def worded_checks(verdict: Verdict) -> list[Check]:
    """Each is about `leaning_phrase`."""
    if not verdict.criteria:
        sentence = "The explanations could not be compared."
        return [Check(key, title, Status.NOT_APPLICABLE, None, None, sentence) for key, title in _CHECK_TITLES.items()]
    # To pass against a rival means nothing for a direction that cannot be told from its own reverse.
    is_moot = verdict.is_set_aside or not verdict.criteria["reverse"].passes
    return [
        Check(
            key,
            _CHECK_TITLES[key],
            (Status.NOT_APPLICABLE if is_moot else Status.PASS) if each.passes else Status.FAIL,
            each.lead,
            each.threshold,
            _check_sentence(each),
        )
        for key, each in verdict.criteria.items()
    ]


def leaning_phrase(verdict: Verdict, names: Names) -> str:
    """The direction by its name only where something is said for it."""
    return verdict.leaning.describe(names) if verdict.claim.sign else _BETTER_ONE


def beside(value: float, mark: float) -> str:
    """With enough decimals to show on which side of the mark it lies."""
    return decimal(value, 2 if round(value, 1) == round(mark, 1) else 1)


def lower_limit(correlation: float) -> str:
    return fraction(min(int(100 * correlation + 1e-6) / 100, 0.99))


def _check_sentence(criterion: Criterion) -> str:
    lead, threshold = criterion.lead, criterion.threshold
    needs = f"{'must lead' if threshold > 0 else 'may trail'} by {beside(abs(threshold), abs(lead))}"
    size = beside(abs(lead), abs(threshold))
    said = "It is level" if size == "0.0" else f"It {'leads' if lead >= 0 else 'trails'} by {size}"
    return f"{said}, and {needs if round(threshold, 1) else 'must not trail'}."
