"""The open decisions that a script must not pass over, each with the way to settle it in Python."""

from collections.abc import Iterable

import pandas as pd

from lc_core.base import Unsettled, carry_unsettled
from lc_core.survey.decisions import AnswerBlock, Decision, MissingCode, OwnSetting
from lc_core.survey.sentences import READING_NOTES

_IN_PYTHON = frozendict(
    own_filter="Read it with options=ReadOptions(own_filter=True) to leave them out, or False to keep them.",
    unweighted="Pass that column as `weights`, or read the file with options=ReadOptions(unweighted=True).",
    code="Read the file with missing_codes or kept_codes in ReadOptions.",
    order="Read the file with answer_codes in ReadOptions.",
    mark="Read the file with decimal in ReadOptions.",
)


def mark_unsettled(data: pd.DataFrame, decisions: Iterable[Decision]) -> None:
    found = []
    for each in decisions:
        if isinstance(each, OwnSetting):
            each.columns = list(data.columns)
        if each.is_open and (question := _as_unsettled(each, data)):
            found.append(question)
    carry_unsettled(data, found)


def _as_unsettled(decision: Decision, data: pd.DataFrame) -> Unsettled | None:
    """Cells that are still text need none: they are refused as items, and are categories as they stand."""

    def asked(way: str) -> str:
        return f"{decision.note.worded(READING_NOTES)} {_IN_PYTHON[way]}"

    match decision:
        case OwnSetting(option=option):
            return Unsettled(asked(option), is_about_weights=option == "unweighted")
        case MissingCode(columns=columns, codes=codes):
            return Unsettled(asked("code"), columns, codes)
    numeric = [name for name in decision.columns if name in data and data[name].dtype.kind in "if"]
    return Unsettled(asked("order" if isinstance(decision, AnswerBlock) else "mark"), numeric) if numeric else None
