"""The table of `benchmarks.verdict` for constructs that are one column, in the long design."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.judging import DESIGNS, FALSE, RIGHT, WRONG, Mapper, judge, percents, with_items
from benchmarks.timing import print_row
from lc_core import Model
from lc_core.base import Floats, random_stream
from lc_core.simulation.worlds import CAUSAL, TRAPS

type Column = tuple[Floats, dict[str, Any]]


def _total(construct: Floats, items: pd.DataFrame, rng: np.random.Generator, off: float | None = 0) -> Column:
    count, total = items.shape[1], items.sum(axis=1)
    alpha = count / (count - 1) * (1 - items.var().sum() / total.var())
    return total.to_numpy(), {} if off is None else {"reliability": {"one": min(alpha + off, 1)}}


def _hours(
    construct: Floats, items: pd.DataFrame, rng: np.random.Generator, flaw: str = "", true: float = 1, stated: float = 1
) -> Column:
    n = len(construct)
    hours = np.round(40 + 10 * (true**0.5 * construct + (1 - true) ** 0.5 * rng.standard_normal(n)))
    if flaw == "heaps":
        hours = np.where(rng.random(n) < 0.6, 5 * np.round(hours / 5), hours)
    if flaw == "logarithm":
        hours = np.exp((hours - 40) / 10)
    if flaw == "outliers":
        hours = np.where(rng.random(n) < 0.02, 10 * hours, hours)
    return hours, {"quantities": ("one",), "reliability": {"one": stated}}


# What the column is, and the construct that it stands for.
CASES: dict[str, tuple[Callable[..., Column], int]] = {
    "a total as η": (_total, 1),
    "the same, stated .1 too low": (partial(_total, off=-0.1), 1),
    "the same, stated .1 too high": (partial(_total, off=0.1), 1),
    "the same, nothing stated": (partial(_total, off=None), 1),
    "a total as ξ": (_total, 0),
    "a quantity as ξ": (_hours, 0),
    "the same, 60% heaped on fives": (partial(_hours, flaw="heaps"), 0),
    "the same, 2% ten times too large": (partial(_hours, flaw="outliers"), 0),
    "the same, .9 stated as 1": (partial(_hours, true=0.9), 0),
    "the same, where its logarithm is what counts": (partial(_hours, flaw="logarithm"), 0),
    "a quantity as η": (_hours, 1),
    "the same, .9 stated as .8": (partial(_hours, true=0.9, stated=0.8), 1),
}


def _judge_column(seed: int, case: tuple[str, str, Model, int]) -> dict[str, Any]:
    (kind, name, world, number), (n, loadings) = case, DESIGNS["long"]
    (make, side), rng, model = CASES[kind], random_stream(seed, name, number), with_items(world, loadings)
    constructs = model.draw_constructs(n, rng)
    data, columns = model.draw_answers(*constructs, rng), list(model.columns)
    data["one"], options = make(constructs[side], data[columns[side]], rng)
    columns[side] = ["one"]
    return {"world": name, **judge(data, columns[0], columns[1], **options)}


def single(each: Mapper, count: int, seed: int) -> None:
    """A tenth of `count` data sets in each world."""
    print_row(["", "right", "wrong", "truth out", "false in a trap", "at worst", "in"], is_header=True)
    for kind in CASES:
        causes, traps = (
            each(
                partial(_judge_column, seed),
                ((kind, *world, at) for world in worlds.items() for at in range(count // 10)),
            )
            for worlds in (CAUSAL, TRAPS)
        )
        false = traps.groupby("world")[FALSE].mean()
        print_row(
            [kind, *percents([*causes[[RIGHT, WRONG, "truth out"]].mean(), false.mean(), false.max()]), false.idxmax()]
        )
