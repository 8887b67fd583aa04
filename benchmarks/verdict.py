"""How often published LC and the verdict name a direction, in cases where the truth is known.

python -m benchmarks.verdict            the main table, at default settings
python -m benchmarks.verdict --variants other items, sample sizes and statistics
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from lc_core import Model, Source, run_study
from lc_core.simulation.parameters import resized
from lc_core.simulation.presets import CONFOUNDER_CELLS, PRESETS

POWER, SCALES, WRONG, CONFOUNDER = "right", "false, from scales", "wrong way", "false, from a confounder"


@dataclass(frozen=True)
class Case:
    model: Model
    family: str
    target: int  # per cent: at least for power, otherwise at most


def both_sides(model: Model, **changes: Any) -> Model:
    return replace(model, xi=replace(model.xi, **changes), eta=replace(model.eta, **changes))


def scales(preset: str, xi: str, eta: str) -> Model:
    model = PRESETS[preset].model
    return replace(model, xi=replace(model.xi, responses=xi), eta=replace(model.eta, responses=eta))


CASES = {
    "Model 1": Case(PRESETS["model1"].model, POWER, 50),
    "Model 1, skewed ξ": Case(PRESETS["skewed"].model, POWER, 72),
    "Model 1, even items": Case(scales("model1", "even", "even"), POWER, 45),
    "Model 1, skewed ξ, even items": Case(scales("skewed", "even", "even"), POWER, 55),
    "Normal; ξ even, η floor": Case(scales("normal", "even", "floor"), SCALES, 5),
    "Normal; ξ even, η mild floor": Case(scales("normal", "even", "mild"), SCALES, 5),
    "Normal; ξ ceiling, η floor": Case(scales("normal", "ceiling", "floor"), SCALES, 5),
    "Normal; ξ floor, η mild floor": Case(scales("normal", "floor", "mild"), SCALES, 5),
    "Normal; ξ's items skewed": Case(scales("normal", "stretched", "continuous"), SCALES, 5),
    "Model 1; ξ even, η floor": Case(scales("model1", "even", "floor"), WRONG, 3),
    "Model 1, skewed ξ; ξ even, η floor": Case(scales("skewed", "even", "floor"), WRONG, 3),
    "Normal ξ, curved effect": Case(PRESETS["curved"].model, WRONG, 5),
    **{preset.label: Case(preset.model, CONFOUNDER, 10) for preset in CONFOUNDER_CELLS.values()},
}

# Outside the targets: where the checks are known to let a wrong direction through.
WEAK_SPOTS = {
    "Normal ξ, gently curved effect, even items": both_sides(Model(0.5, curve=0.6), responses="even"),
    "ξ → η (.2), and a χ² confounder with paths .3 and .8": Model(0.2, "xi->eta", 0, 0.3, 0.8, Source("chi2", 1)),
    "ξ → η (.2), and a χ² confounder with paths .3 and .88": Model(0.2, "xi->eta", 0, 0.3, 0.88, Source("chi2", 1)),
    "Only a χ² confounder, with paths .95 and .52": Model(0, "xi->eta", 0, 0.95, 0.52, Source("chi2", 1)),
}


def with_items(loadings: tuple[float, ...], count: int) -> Callable[[Model], Model]:
    return lambda model: both_sides(model, loadings=resized(loadings, count))


def likert(options: int) -> Callable[[Model], Model]:
    def change(model: Model) -> Model:
        is_continuous = model.xi.responses == "continuous"
        return both_sides(both_sides(model, responses="even") if is_continuous else model, options=options)

    return change


def unequal_scales(model: Model) -> Model:
    if model.xi.responses != "continuous":
        return model
    return replace(model, xi=replace(model.xi, responses="even"), eta=replace(model.eta, responses="mild"))


def negative(model: Model) -> Model:
    return replace(model, path=-model.path, confounder_to_eta=-model.confounder_to_eta)


VARIANTS: dict[str, tuple[Callable[[Model], Model], dict[str, Any]]] = {
    "Likert, 4 options": (likert(4), {}),
    "Likert, 7 options": (likert(7), {}),
    "Likert, mild floor on η alone": (unequal_scales, {}),
    "1 item a side": (with_items((0.9,), 1), {}),
    "2 items a side": (with_items((0.8, 0.9), 2), {}),
    "10 items a side, a third reversed": (with_items((0.7, -0.8, 0.75), 10), {}),
    "Negative correlation": (negative, {}),
    **{name: (replace, {"statistics": name, "verdicts": name}) for name in ("dcor", "spearman")},
    **{f"n = {n}": (replace, {"n": n}) for n in (200, 1000, 5000)},
}


def measure(cases: dict[str, Case], change: Callable[[Model], Model], **settings: Any) -> pd.DataFrame:
    """Per cent of data sets: a row for each case, a column for each method and direction."""
    table = run_study({name: change(case.model) for name, case in cases.items()}, dda_tests=(), **settings)
    shares = 100 * table.pivot_table("share", "model", ["method", "outcome"], sort=False)
    right, wrong = shares["verdict", "xi->eta"], shares["verdict", "eta->xi"]
    family = pd.Series({name: case.family for name, case in cases.items()})
    shares["judged"] = right.where(family == POWER, wrong.where(family == WRONG, right + wrong))
    return shares


def main_table(replications: int, seed: int) -> None:
    shares = measure(CASES, replace, replications=replications, seed=seed)
    print("| case | LC ξ → η | LC η → ξ | verdict ξ → η | verdict η → ξ | target | met |\n" + "|---" * 7 + "|")
    for name, case in CASES.items():
        row, judged = shares.loc[name], shares["judged"][name]
        cells = [f"{row[method, side]:.1f}" for method in ("lc", "verdict") for side in ("xi->eta", "eta->xi")]
        sign, is_met = ("≥", judged >= case.target) if case.family == POWER else ("≤", judged <= case.target)
        target = f"{case.family.split(',')[0]} {sign} {case.target}"
        print(f"| {name} | {' | '.join(cells)} | {target} | {'yes' if is_met else '**no**'} |")


def variants_table(replications: int, seed: int) -> None:
    lopsided = {name: case for name, case in CASES.items() if case.family != CONFOUNDER or "close to" in name}
    print(f"| variant | Model 1 | skewed ξ | {SCALES} | {WRONG} | {CONFOUNDER} |\n" + "|---" * 6 + "|")
    for variant, (change, settings) in VARIANTS.items():
        cases = {name: case for name, case in lopsided.items() if case.family != POWER or "even" not in name}
        count = replications // 2 if settings.get("n", 0) > 1000 else replications
        judged = measure(cases, change, replications=count, n_boot=100, seed=seed, **settings)["judged"]
        families = judged.groupby(lambda name: CASES[name].family).agg(["mean", "max"]).loc[[SCALES, WRONG, CONFOUNDER]]
        cells = [f"{judged[name]:.0f}" for name in ("Model 1", "Model 1, skewed ξ")]
        cells += [f"{mean:.1f} ({worst:.0f})" for mean, worst in families.to_numpy()]
        print(f"| {variant} | {' | '.join(cells)} |", flush=True)

    print("\n| weak spot, n = 1000 | LC names a false direction | the verdict does |\n" + "|---" * 3 + "|")
    table = run_study(WEAK_SPOTS, n=1000, replications=replications, n_boot=100, dda_tests=(), seed=seed)
    false = table[(table["outcome"] != table["truth"]) & (table["outcome"] != "undecided")]
    for name, row in (100 * false.pivot_table("share", "model", "method", aggfunc="sum", sort=False)).iterrows():
        print(f"| {name} | {row['lc']:.1f} | {row['verdict']:.1f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--variants", action="store_true")
    parser.add_argument("--data-sets", type=int, help="for each case (500; for the variants 60)")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if args.variants:
        variants_table(args.data_sets or 60, args.seed)
    else:
        main_table(args.data_sets or 500, args.seed)
