"""How often the verdict is right, false or wrong, and what it rules out, where the truth is known.

python -m benchmarks.verdict                      every table, in per cent of 300 data sets a case
python -m benchmarks.verdict --only worlds,large  some of them
"""

import argparse
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.timing import print_row
from lc_core import Direction, Model
from lc_core.analysis import Methods, apply_methods
from lc_core.base import Runner, Settings, random_stream
from lc_core.scores import prepare_items
from lc_core.simulation.presets import CONFOUNDER_CELLS, PRESETS
from lc_core.simulation.worlds import CAUSAL, MIMICS, TRAPS, WEAK_SPOTS
from lc_core.verdict import Verdict

RIGHT, FALSE, WRONG = "right", "false", "wrong"
LARGE_N = 4000
DESIGNS = {"short": (500, (0.7, 0.8, 0.9)), "long": (1000, (0.7, 0.75, 0.8, 0.8, 0.85, 0.7, 0.75))}
Draw = Callable[[np.random.Generator], pd.DataFrame]
Shares = Callable[..., pd.Series]


def with_items(model: Model, loadings: tuple[float, ...]) -> Model:
    return replace(model, xi=replace(model.xi, loadings=loadings), eta=replace(model.eta, loadings=loadings))


def scales(preset: str, xi: str, eta: str) -> Model:
    model = PRESETS[preset].model
    return replace(model, xi=replace(model.xi, responses=xi), eta=replace(model.eta, responses=eta))


# The model, what is counted, and the target: at least for right verdicts, otherwise at most.
PAPER_CASES = {
    "Model 1": (PRESETS["model1"].model, RIGHT, 69),
    "Model 1, skewed ξ": (PRESETS["skewed"].model, RIGHT, 72),
    "Model 1, even items": (scales("model1", "even", "even"), RIGHT, 45),
    "Model 1, skewed ξ, even items": (scales("skewed", "even", "even"), RIGHT, 55),
    "Normal; ξ even, η floor": (scales("normal", "even", "floor"), FALSE, 5),
    "Normal; ξ even, η mild floor": (scales("normal", "even", "mild"), FALSE, 5),
    "Normal; ξ ceiling, η floor": (scales("normal", "ceiling", "floor"), FALSE, 5),
    "Normal; ξ floor, η mild floor": (scales("normal", "floor", "mild"), FALSE, 5),
    "Normal; ξ's items skewed": (scales("normal", "stretched", "continuous"), FALSE, 5),
    "Model 1; ξ even, η floor": (scales("model1", "even", "floor"), WRONG, 3),
    "Model 1, skewed ξ; ξ even, η floor": (scales("skewed", "even", "floor"), WRONG, 3),
    "Normal ξ, curved effect": (PRESETS["curved"].model, WRONG, 5),
    **{preset.label: (preset.model, FALSE, 10) for preset in CONFOUNDER_CELLS.values()},
}


def judge(draw: Draw, case: str, seed: int, statistics: tuple[str, ...], number: int) -> dict[str, bool]:
    data = draw(random_stream(seed, case, number))
    settings = Settings(*(tuple(data.filter(like=side).columns) for side in "xy"))  # type: ignore[arg-type]
    found = apply_methods(prepare_items(data, settings), Methods(statistics, verdict=True), settings, Runner(workers=1))
    verdict = Verdict(found.model, settings.alpha)
    return {
        RIGHT: verdict.direction is Direction.XI_TO_ETA,
        WRONG: verdict.direction is Direction.ETA_TO_XI,
        FALSE: bool(verdict.direction.sign),
        "truth out": verdict.standing(Direction.XI_TO_ETA).ruled_out,
        "reverse out": verdict.standing(Direction.ETA_TO_XI).ruled_out,
        "common cause out": verdict.standing("common cause").ruled_out,
        "not converged": not verdict.gaps,
        **{f"lc {way}": lc.direction == way for lc in found.lc.values() for way in ("xi->eta", "eta->xi")},
    }


def world_table(shares: Shares, worlds: Mapping[str, Model], counted: list[str], designs: dict[str, Any]) -> None:
    print_row(["", *(f"{what}, {design}" for what in counted for design in designs)], is_header=True)
    rows = []
    for name, world in worlds.items():
        found = [
            shares(partial(with_items(world, loadings).draw, n), f"{name} {label}")
            for label, (n, loadings) in designs.items()
        ]
        rows.append([each[what] for what in counted for each in found])
        print_row([name, *percents(rows[-1])])
    print_row(["**mean**", *percents(np.mean(rows, axis=0))])


def percents(values: Iterable[float]) -> list[str]:
    return [f"{value:.1f}" for value in values]


def worlds(shares: Shares) -> None:
    world_table(shares, CAUSAL, [RIGHT, WRONG, "reverse out", "truth out"], DESIGNS)
    world_table(shares, TRAPS, [FALSE, "common cause out"], DESIGNS)
    world_table(shares, MIMICS, [WRONG], DESIGNS)
    world_table(shares, WEAK_SPOTS, [FALSE], DESIGNS)


def large(shares: Shares) -> None:
    world_table(shares, TRAPS, [FALSE], {f"{name} scales": (LARGE_N, design[1]) for name, design in DESIGNS.items()})


def paper(shares: Shares) -> None:
    print_row(["", "LC ξ → η", "LC η → ξ", "verdict ξ → η", "verdict η → ξ", "target", "met"], is_header=True)
    for name, (model, counted, target) in PAPER_CASES.items():
        found = shares(partial(model.draw, 500), name, ("hsic",))
        sign, is_met = ("≥", found[counted] >= target) if counted == RIGHT else ("≤", found[counted] <= target)
        cells = percents(found[["lc xi->eta", "lc eta->xi", RIGHT, WRONG]])
        print_row([name, *cells, f"{counted} {sign} {target}", "yes" if is_met else "**no**"])


TABLES = {"worlds": worlds, "paper": paper, "large": large}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", default=",".join(TABLES))
    parser.add_argument("--data-sets", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    unconverged: list[bool] = []
    with ProcessPoolExecutor() as pool:

        def shares(draw: Draw, case: str, statistics: tuple[str, ...] = ()) -> pd.Series:
            found = pd.DataFrame(
                pool.map(partial(judge, draw, case, args.seed, statistics), range(args.data_sets), chunksize=5)
            )
            unconverged.extend(found["not converged"])
            return 100 * found.mean()

        for name in args.only.split(","):
            TABLES[name](shares)
    print(f"\nThe item model did not converge on {sum(unconverged)} of {len(unconverged):,} data sets.")


if __name__ == "__main__":
    main()
