"""How often the verdict is right, false or wrong, and what it rules out, where the truth is known.

python -m benchmarks.verdict --real FOLDER        every table, in per cent of 200 data sets a case
python -m benchmarks.verdict --only worlds,paper  some of them
"""

import argparse
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.judging import DESIGNS, FALSE, RIGHT, WRONG, Mapper, judge, percents, with_items
from benchmarks.real import REAL_TABLES
from benchmarks.single import single
from benchmarks.timing import print_row
from lc_core import Model
from lc_core.base import random_stream
from lc_core.simulation.presets import CONFOUNDER_CELLS, PRESETS
from lc_core.simulation.worlds import CAUSAL, MIMICS, TRAPS, WEAK_SPOTS

_EXTREMITY = 0.4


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


def _judge_drawn(seed: int, statistics: tuple[str, ...], case: tuple[str, Model, int, int]) -> dict[str, Any]:
    name, model, n, number = case
    return judge(model.draw(n, random_stream(seed, name, number)), *model.columns, statistics)


def _world_table(each: Mapper, count: int, seed: int, worlds: Mapping[str, Model], counted: list[str]) -> None:
    print_row(["", *(f"{what}, {design}" for what in counted for design in DESIGNS)], is_header=True)
    rows = []
    for name, world in worlds.items():
        found = [
            each(
                partial(_judge_drawn, seed, ()),
                ((f"{name} {label}", with_items(world, loadings), n, at) for at in range(count)),
            )
            for label, (n, loadings) in DESIGNS.items()
        ]
        rows.append([design[what].mean() for what in counted for design in found])
        print_row([name, *percents(rows[-1])])
    print_row(["**mean**", *percents(np.mean(rows, axis=0))])


def worlds(each: Mapper, count: int, seed: int) -> None:
    table = partial(_world_table, each, count, seed)
    table(CAUSAL, [RIGHT, WRONG, "right claim", "truth out"])
    table(TRAPS, [FALSE, "any claim"])
    table(MIMICS, [WRONG])
    table(WEAK_SPOTS, [FALSE])


def mixed(each: Mapper, count: int, seed: int) -> None:
    """Seven items a side, with extreme responding. The worlds of a kind take turns."""
    columns = {"ξ → η": RIGHT, "either direction": FALSE, "any claim": "any claim", "ξ → η ruled out": "truth out"}
    print_row([f"extremity {_EXTREMITY}", "n", "data sets", *columns], is_header=True)
    for kind, models, n, sets in (
        ("true causes", CAUSAL, 1000, 2 * count),
        ("traps", TRAPS, 1000, 3 * count),
        ("true causes", CAUSAL, 10_000, count // 4),
        ("traps", TRAPS, 4000, 3 * count // 4),
    ):
        turns = [replace(with_items(world, DESIGNS["long"][1]), extremity=_EXTREMITY) for world in models.values()]
        cases = ((f"{kind} {n}", turns[at % len(turns)], n, at) for at in range(sets))
        found = each(partial(_judge_drawn, seed, ()), cases)[list(columns.values())]
        print_row([kind, f"{n:,}", sets, *percents(found.mean())])


def paper(each: Mapper, count: int, seed: int) -> None:
    print_row(["", "LC ξ → η", "LC η → ξ", "verdict ξ → η", "verdict η → ξ", "target", "met"], is_header=True)
    for name, (model, counted, target) in PAPER_CASES.items():
        found = each(partial(_judge_drawn, seed, ("hsic",)), ((name, model, 500, at) for at in range(count))).mean()
        share = 100 * found[counted]
        sign, is_met = ("≥", share >= target) if counted == RIGHT else ("≤", share <= target)
        cells = percents(found[["lc xi->eta", "lc eta->xi", RIGHT, WRONG]])
        print_row([name, *cells, f"{counted} {sign} {target}", "yes" if is_met else "**no**"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--real", type=Path, metavar="FOLDER")
    parser.add_argument("--only")
    parser.add_argument("--data-sets", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()
    tables: dict[str, Callable[[Mapper, int, int], None]] = {
        name: partial(table, args.real) for name, table in REAL_TABLES.items() if args.real
    }
    tables |= {"worlds": worlds, "mixed": mixed, "paper": paper, "single": single}
    unconverged: list[bool] = []
    with ProcessPoolExecutor(args.workers) as pool:

        def each(work: Callable[[Any], dict[str, Any]], cases: Iterable[Any]) -> pd.DataFrame:
            found = pd.DataFrame(pool.map(work, cases, chunksize=5))
            unconverged.extend(found["not converged"])
            return found

        for name in args.only.split(",") if args.only else tables:
            tables[name](each, args.data_sets, args.seed)
    print(f"\nThe item model did not converge on {sum(unconverged)} of {len(unconverged):,} data sets.")


if __name__ == "__main__":
    main()
