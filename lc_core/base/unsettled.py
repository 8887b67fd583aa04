"""A script hands on a survey's table alone, so the table carries the questions that stop its analysis."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

lazy import pandas as pd

from lc_core.base.errors import InputError

_KEY = "unsettled"


class Unsettled(NamedTuple):
    question: str
    #: Without any, it concerns the whole table.
    columns: Sequence[str] = ()
    #: If it is about these alone, a script can also settle it by removing them.
    codes: Sequence[float] = ()
    is_about_weights: bool = False


def carry_unsettled(data: pd.DataFrame, questions: Iterable[Unsettled]) -> None:
    # As text, because pandas copies attrs deeply at every step, and writes them into Parquet files as JSON.
    data.attrs = {_KEY: json.dumps(found)} if (found := list(questions)) else {}


def check_settled(data: pd.DataFrame, in_use: Collection[str], is_weighted: bool) -> None:
    def stands(each: Unsettled) -> bool:
        if each.columns:
            return any(not each.codes or data[name].isin(each.codes).any() for name in each.columns if name in in_use)
        return not (each.is_about_weights and is_weighted)

    carried = (Unsettled(*each) for each in json.loads(data.attrs.get(_KEY, "[]")))
    if questions := [each.question for each in carried if stands(each)]:
        raise InputError(" ".join(questions))
