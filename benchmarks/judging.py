"""What the verdict says about a data set at default settings, for the benchmarks that count it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from lc_core import Direction, Model
from lc_core.analysis import Methods, apply_methods
from lc_core.base import Runner, Settings
from lc_core.scores import prepare_items

RIGHT, FALSE, WRONG = "right", "false", "wrong"
DESIGNS = {"short": (500, (0.7, 0.8, 0.9)), "long": (1000, (0.7, 0.75, 0.8, 0.8, 0.85, 0.7, 0.75))}
type Mapper = Callable[[Callable[[Any], dict[str, Any]], Iterable[Any]], pd.DataFrame]


def with_items(model: Model, loadings: tuple[float, ...]) -> Model:
    return replace(model, xi=replace(model.xi, loadings=loadings), eta=replace(model.eta, loadings=loadings))


def judge(
    data: pd.DataFrame, xi: Sequence[str], eta: Sequence[str], statistics: tuple[str, ...] = (), **options: Any
) -> dict[str, Any]:
    """Right and wrong are as if ξ were the cause. A claim is a named direction, or one ruled out alone."""
    settings = Settings(tuple(xi), tuple(eta), **options)
    found = apply_methods(prepare_items(data, settings), Methods(statistics, verdict=True), settings, Runner(workers=1))
    verdict = found.verdict(settings.alpha)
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
