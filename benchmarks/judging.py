"""What the verdict says about a data set at default settings, for the benchmarks that count it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import pandas as pd

from lc_core import Direction
from lc_core.analysis import Methods, apply_methods
from lc_core.base import Runner, Settings
from lc_core.scores import prepare_items
from lc_core.verdict import Verdict

RIGHT, FALSE, WRONG = "right", "false", "wrong"
type Mapper = Callable[[Callable[[Any], dict[str, Any]], Iterable[Any]], pd.DataFrame]


def judge(
    data: pd.DataFrame, xi: Sequence[str], eta: Sequence[str], statistics: tuple[str, ...] = ()
) -> dict[str, Any]:
    """Right and wrong are as if ξ were the cause. A claim is a named direction, or one ruled out alone."""
    settings = Settings(tuple(xi), tuple(eta))
    found = apply_methods(prepare_items(data, settings), Methods(statistics, verdict=True), settings, Runner(workers=1))
    verdict = Verdict(found.model, settings.alpha)
    return {
        RIGHT: verdict.direction is Direction.XI_TO_ETA,
        WRONG: verdict.direction is Direction.ETA_TO_XI,
        FALSE: bool(verdict.direction.sign),
        "right claim": verdict.claim is Direction.XI_TO_ETA,
        "wrong claim": verdict.claim is Direction.ETA_TO_XI,
        "any claim": bool(verdict.claim.sign),
        "truth out": verdict.standing(Direction.XI_TO_ETA).ruled_out,
        "not converged": not verdict.gaps,
        "chance": verdict.chance_of_repeating or 0.0,
        **{f"lc {way}": lc.direction == way for lc in found.lc.values() for way in ("xi->eta", "eta->xi")},
    }


def percents(shares: Iterable[float]) -> list[str]:
    return [f"{100 * share:.1f}" for share in shares]
