"""Error rates for the features of real studies, in per cent: python -m benchmarks.studies [--only maps,clusters]"""

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import lc_core as lc
from benchmarks.judging import DESIGNS, with_items
from benchmarks.timing import print_row
from lc_core.base import Floats, random_stream
from lc_core.simulation.worlds import CAUSAL, TRAPS

Case = Callable[[np.random.Generator], dict[str, Any]]
NORMAL, UNIFORM, SKEWED, VERY_SKEWED = lc.Source(), lc.Source("uniform"), lc.Source("chi2", 4), lc.Source("chi2", 2)
_LOADINGS = (0.7, 0.75, 0.8, 0.85, 0.8)
_QUICK: dict[str, Any] = {"n_boot": 200, "workers": 1}


def ratings(name: str, construct: Floats, scale: str, rng: np.random.Generator, count: int = 5) -> pd.DataFrame:
    items = lc.Construct(loadings=(_LOADINGS * count)[:count], responses=scale).draw_items(construct, rng)
    return pd.DataFrame({f"{name}{at}": item for at, item in enumerate(items, 1)})


def analysed(data: pd.DataFrame, **options: Any) -> lc.Analysis:
    xi, eta = (list(data.filter(regex=rf"^{side}\d").columns) for side in "xy")
    return lc.analyse(data, xi, eta, **_QUICK, **options)


def measured_confounder(
    source: lc.Source, paths: tuple[float, float], effect: float, scale: str, count: int, rng: np.random.Generator
) -> dict[str, Any]:
    n, (to_xi, to_eta) = 1000, paths
    shared = source.draw(rng, n)
    xi = to_xi * shared + np.sqrt(1 - to_xi**2) * (SKEWED if effect else NORMAL).draw(rng, n)
    own = np.sqrt(1 - effect**2 - to_eta**2 - 2 * effect * to_xi * to_eta)
    eta = effect * xi + to_eta * shared + own * rng.standard_normal(n)
    held = ratings("z", shared, scale, rng, count)
    data = pd.concat([ratings("x", xi, "even", rng, 7), ratings("y", eta, "even", rng, 7), held], axis=1)
    alone, given = analysed(data), analysed(data, construct_covariates={"Z": list(held.columns)})
    partial_r = effect * np.sqrt(1 - to_xi**2) / np.hypot(effect * np.sqrt(1 - to_xi**2), own)
    low, high = given.findings.correlation.interval(0.05)
    return {
        "a direction, without it": bool(alone.direction.sign),
        "ξ → η, with it": given.direction.sign > 0,
        "η → ξ, with it": given.direction.sign < 0,
        "partial r less the true one (× 100)": given.latent_correlation - partial_r,
        "its interval covers": low < partial_r < high,
    }


def pooled(share: float, higher: tuple[float, float], design: str, rng: np.random.Generator) -> dict[str, Any]:
    n, count = DESIGNS[design][0], len(DESIGNS[design][1])
    is_patient = rng.random(n) < share
    xi = rng.standard_normal(n) + higher[0] * is_patient
    eta = 0.3 * xi + 0.95 * rng.standard_normal(n) + higher[1] * is_patient
    sides = (
        ratings(name, (each - each.mean()) / each.std(), "even", rng, count) for name, each in (("x", xi), ("y", eta))
    )
    others = idle_columns(n, rng).assign(diagnosis=np.where(is_patient, "patient", "control"))
    found = analysed(pd.concat([*sides, others], axis=1), suspects=list(others.columns))
    return {"wrong, alone": found.verdict.passing.sign < 0, "wrong, with suspects": found.direction.sign < 0}


def idle_columns(n: int, rng: np.random.Generator) -> pd.DataFrame:
    """Thirty that have nothing to do with anything: amounts, yes/no, categories, and amounts with gaps."""
    kinds = (
        lambda: rng.lognormal(size=n),
        lambda: rng.integers(2, size=n),
        lambda: rng.choice(list("abcde"), n),
        lambda: np.where(rng.random(n) < 0.4, np.nan, rng.normal(size=n)),
    )
    return pd.DataFrame({f"other{at}": kinds[at % len(kinds)]() for at in range(30)})


def true_direction(world: lc.Model, rng: np.random.Generator) -> dict[str, Any]:
    data = with_items(world, DESIGNS["long"][1]).draw(DESIGNS["long"][0], rng)
    others = idle_columns(len(data), rng)
    found = analysed(data.join(others), suspects=list(others.columns))
    return {"right, alone": found.verdict.passing.sign > 0, "withheld": bool(found.verdict.removed_by)}


def diary(world: lc.Model, rng: np.random.Generator) -> dict[str, Any]:
    """150 people, each with their own constructs, answer on six days."""
    xi, eta = (each.repeat(6) for each in world.draw_constructs(150, rng))
    data = with_items(world, DESIGNS["long"][1]).draw_answers(xi, eta, rng).assign(person=np.arange(900) // 6)
    plain, clustered = analysed(data), analysed(data, cluster="person")
    return {
        "LC": bool(plain.lc.direction.sign),
        "LC, clustered": bool(clustered.lc.direction.sign),
        "verdict": bool(plain.direction.sign),
        "verdict, clustered": bool(clustered.direction.sign),
    }


def covers(found: lc.Analysis, truth: float) -> dict[str, Any]:
    low, high = found.findings.correlation.interval(0.05)
    return {"r less the true one (× 100)": found.latent_correlation - truth, "its interval covers": low < truth < high}


def informative(design: str, rng: np.random.Generator) -> dict[str, Any]:
    """Normal constructs with r = .5. People who are high on both are far more likely to be sampled."""
    size, shared = 5000, 0.1 * (design == "strata and clusters")
    unit = rng.integers(40, size=size)
    own = np.sqrt(shared) * rng.standard_normal((2, 40))[:, unit] + np.sqrt(1 - shared) * rng.standard_normal((2, size))
    xi, eta = own[0], 0.5 * own[0] + np.sqrt(0.75) * own[1]
    chance = np.where((xi > 0) & (eta > 0), 0.4, 0.1)
    data = pd.concat([ratings("x", xi, "even", rng, 4), ratings("y", eta, "mild", rng, 4)], axis=1)
    data = data.assign(weight=1 / chance, stratum=unit // 2, unit=unit % 2)[rng.random(size) < chance]
    found = analysed(data, weights="weight", **({"strata": "stratum", "cluster": "unit"} if shared else {}))
    unweighted = lc.describe_items(data, *(found.items.xi, found.items.eta)).correlation - found.measurement.correlation
    return {**covers(found, 0.5), "a direction": bool(found.direction.sign), "unweighted scores, more": unweighted}


def in_clusters(sizes: list[int], shared: float, rng: np.random.Generator) -> dict[str, Any]:
    """A normal ξ causes η, so DDA should reject in 5%. The share `shared` of each source is the cluster's."""
    unit = np.repeat(np.arange(len(sizes)), sizes)
    between, within = rng.standard_normal((2, len(sizes)))[:, unit], rng.standard_normal((2, len(unit)))
    own = np.sqrt(shared) * between + np.sqrt(1 - shared) * within
    xi, eta = own[0], 0.5 * own[0] + np.sqrt(0.75) * own[1]
    data = pd.concat([ratings("x", xi, "continuous", rng, 3), ratings("y", eta, "continuous", rng, 3)], axis=1)
    plain, found = analysed(data), analysed(data.assign(unit=unit), cluster="unit")
    assert found.model is not None
    return {
        **covers(found, 0.5),
        "effective n": found.model.n / found.n,
        "LC's width, of the plain one": np.ptp(found.lc.ci) / np.ptp(plain.lc.ci),
        "DDA rejects, plain": np.mean([each.p_forward < 0.05 for each in plain.dda.values()]),
        **{f"{test} rejects": each.p_forward < 0.05 for test, each in found.dda.items()},
    }


def regression(bend: float, slope: float, scale: str, rng: np.random.Generator) -> dict[str, Any]:
    def mean(xi: Floats) -> Floats:
        return slope * xi + bend * (xi**2 - 1) / np.sqrt(2)

    xi, error = rng.standard_normal((2, 1000))
    eta = mean(xi) + np.sqrt(1 - slope**2 - bend**2) * error
    found = analysed(pd.concat([ratings("x", xi, "even", rng), ratings("y", eta, scale, rng)], axis=1))
    curve = found.findings.curves[0]
    (low, high), true = curve.band(0.05), mean(curve.predictor)
    return {
        "called bent": curve.is_bent,
        "called a U": curve.form == "U",
        "called uneven": curve.widening != 1,
        "called unrelated": found.findings.answer.kind == "unrelated",
        "the band covers": np.mean((low < true) & (true < high)),
    }


def without_directions(n: int, count: int, rng: np.random.Generator) -> dict[str, Any]:
    shared = rng.standard_normal(n)
    scales = dict(zip("abcde", ("floor", "floor", "mild", "even", "ceiling"), strict=True))
    blocks = {
        name: ratings(name, 0.7 * shared + np.sqrt(0.51) * rng.standard_normal(n), scale, rng, count)
        for name, scale in scales.items()
    }
    table = lc.analyse_pairs(
        pd.concat(blocks.values(), axis=1), {name: list(each.columns) for name, each in blocks.items()}, **_QUICK
    ).table
    return {
        "any direction in LC": (table["lc"] != "undecided").any(),
        "any arrow": (table["direction"] != "undecided").any(),
    }


def chain(n: int, rng: np.random.Generator) -> dict[str, Any]:
    """A → M → B."""
    constructs = {"a": VERY_SKEWED.draw(rng, n)}
    for name, cause in ("ma", "bm"):
        constructs[name] = 0.65 * constructs[cause] + np.sqrt(1 - 0.65**2) * SKEWED.draw(rng, n)
    blocks = {name: ratings(name, each, "even", rng, 7) for name, each in constructs.items()}
    found = lc.analyse_pairs(
        pd.concat(blocks.values(), axis=1), {name: list(each.columns) for name, each in blocks.items()}, **_QUICK
    )
    first, whole, last = found.links.values()
    return {
        "A → M drawn": first.is_direct and first.analysis.direction.sign > 0,
        "M → B drawn": last.is_direct and last.analysis.direction.sign > 0,
        "A → B named": whole.analysis.direction.sign > 0,
        "A → B drawn as direct": whole.is_direct,
        "any backwards": (found.table["direction"] == "eta->xi").any(),
    }


_EXTREME = lc.Source("chi2", 1)
TABLES: dict[str, dict[str, Case]] = {
    "covariates": {
        "χ²(1) confounder (.95, .52), 5 items": partial(measured_confounder, _EXTREME, (0.95, 0.52), 0, "even", 5),
        "χ²(2) confounder (.95, .52), 3 items with a floor": partial(
            measured_confounder, VERY_SKEWED, (0.95, 0.52), 0, "floor", 3
        ),
        "uniform confounder (.875, .56), 3 items": partial(measured_confounder, UNIFORM, (0.875, 0.56), 0, "even", 3),
        "ξ → η (.45) beside a normal one (.4, .3), 5 items": partial(
            measured_confounder, NORMAL, (0.4, 0.3), 0.45, "even", 5
        ),
        "ξ → η (.4) beside a χ²(2) one (.4, .5), 5 items with a floor": partial(
            measured_confounder, VERY_SKEWED, (0.4, 0.5), 0.4, "floor", 5
        ),
    },
    "pooled": {
        f"{share:.0%} patients, {higher[0]} higher on ξ and {higher[1]} on η, {design}": partial(
            pooled, share, higher, design
        )
        for share, higher, design in (
            (0.25, (0.5, 2.5), "long"),
            (0.15, (1.0, 3.0), "long"),
            (0.3, (1.0, 4.0), "short"),
        )
    },
    "idle": {name: partial(true_direction, CAUSAL[name]) for name in ("skewed", "uniform, floor on the effect")},
    "clusters": {name: partial(diary, world) for name, world in TRAPS.items()},
    "weights": {design: partial(informative, design) for design in ("weights alone", "strata and clusters")},
    "units": {
        "30 random clusters": partial(in_clusters, [30] * 30, 0),
        "half of the rows in one of them": partial(in_clusters, [450] + [15] * 30, 0),
        "30 schools, ICC .2": partial(in_clusters, [30] * 30, 0.2),
        "150 diaries, ICC .7": partial(in_clusters, [6] * 150, 0.7),
    },
    "curves": {
        "straight, floor": partial(regression, 0, 0.5, "floor"),
        "a U": partial(regression, 0.4, 0, "even"),
        "a gentle bend, mild floor": partial(regression, 0.2, 0.5, "mild"),
    },
    "maps": {
        f"n = {n:,}, {count} items each": partial(without_directions, n, count) for n, count in ((500, 3), (2000, 5))
    },
    "chains": {f"n = {n:,}": partial(chain, n) for n in (1000, 3000)},
}


def judge(case: Case, name: str, seed: int, number: int) -> dict[str, Any]:
    return case(random_stream(seed, name, number))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default=",".join(TABLES))
    parser.add_argument("--data-sets", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()
    with ProcessPoolExecutor(args.workers) as pool:
        for table in args.only.split(","):
            for at, (name, case) in enumerate(TABLES[table].items()):
                found = pd.DataFrame(pool.map(partial(judge, case, name, args.seed), range(args.data_sets)))
                if not at:
                    print_row([table, *found.columns], is_header=True)
                print_row([name, *(f"{100 * share:.0f}" for share in found.mean())])


if __name__ == "__main__":
    main()
