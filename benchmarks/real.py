"""The tables of `benchmarks.verdict` that rest on real people's answers. docs/validation.md describes their folder."""

import json
import sys
from functools import cache, partial
from importlib import import_module
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import lc_core as lc
from benchmarks.judging import FALSE, RIGHT, WRONG, Mapper, judge, percents
from benchmarks.timing import print_row
from lc_core.base import fraction, random_stream

_PANEL_BLOCK = 700
_CHANCES = (0, 0.35, 0.5, 0.65, 0.8, 1)


@cache
def _read(file: Path) -> pd.DataFrame:
    return pd.read_csv(file)


def _planting(folder: Path) -> Any:
    sys.path.append(str(folder.parent))
    return import_module("planted")


def _judge_planted(folder: Path, seed: int, case: tuple[str, int, int]) -> dict[str, Any]:
    (world, n, number), planting = case, _planting(folder)
    source = planting.SOURCES[number % len(planting.SOURCES)]
    own_seed = int(random_stream(seed, f"{world} {n}", number).integers(2**32))
    drawn = planting.survey(own_seed, _read(planting.DONORS / f"{source}.csv"), n, **planting.WORLDS[world])
    return {"world": world, "population": f"{world} {source}", **judge(*drawn)}


def _judge_rows(case: tuple[str, Path, list[str], list[str], slice]) -> dict[str, Any]:
    name, file, xi, eta, rows = case
    return {"population": name, **judge(_read(file)[xi + eta].dropna()[rows], xi, eta, ("hsic",))}


def planted(folder: Path, each: Mapper, count: int, seed: int) -> None:
    planting, columns = _planting(folder), [RIGHT, WRONG, "right claim", "any claim", "truth out"]
    print_row(["planted", "n", "data sets", *columns], is_header=True)
    for n, worlds, sets in (1000, planting.WORLDS, count), (5000, planting.CAUSAL, -(-count // 3)):
        found = each(partial(_judge_planted, folder, seed), product(worlds, [n], range(sets)))
        for world, own in [
            *found.groupby("world", sort=False),
            ("**any cause**", found[found["world"].isin(planting.CAUSAL)]),
        ]:
            print_row([world, f"{n:,}", len(own), *percents(own[columns].mean())])
        if n == 1000:
            claims = _repeats(found)
    _calibration("planted", claims)


def panels(folder: Path, each: Mapper, count: int, seed: int) -> None:
    """Each pair with two items a side, whole and in disjoint blocks."""
    cases = []
    for pair in json.loads((folder / "known.json").read_text(encoding="utf-8")):
        file, xi, eta = folder / pair["file"], pair["cause"], pair["effect"]
        starts = range(0, len(_read(file)[xi + eta].dropna()) - _PANEL_BLOCK + 1, _PANEL_BLOCK)
        blocks = [slice(start, start + _PANEL_BLOCK) for start in starts if len(starts) > 1]
        cases += [(pair["name"], file, xi, eta, rows) for rows in (slice(None), *blocks) if min(len(xi), len(eta)) > 1]
    found, columns = (
        each(_judge_rows, cases),
        ["lc xi->eta", "lc eta->xi", RIGHT, WRONG, "right claim", "wrong claim", "truth out"],
    )
    print_row(["panel", "analyses", *columns], is_header=True)
    for name, own in [*found.groupby("population", sort=False), ("**all**", found)]:
        print_row([name, len(own), *own[columns].sum()])


def replications(folder: Path, each: Mapper, count: int, seed: int) -> None:
    print_row(["disjoint samples of", "samples", "named", "claims", "reversed by another sample"], is_header=True)
    for n in 5000, 1000:
        cases = [
            (name, file, xi, eta, slice(start, start + n))
            for name, file, xi, eta in _pairs_of_scales(folder)
            for start in range(0, len(_read(file)) - n + 1, n)
        ]
        found = each(_judge_rows, cases)
        claims = _repeats(found)
        print_row([f"{n:,}", len(found), found[FALSE].sum(), len(claims), claims["is reversed"].sum()])
    _calibration("real", claims)


def styles(folder: Path, each: Mapper, count: int, seed: int) -> None:
    bfi, dass = (_read(folder / f"{name}.csv") for name in ("bfi", "dass"))
    a, c, e, n = ([f"{trait}{number}" for number in range(1, 6)] for trait in "ACEN")
    anxiety, depression, stress = (list(dass.filter(regex=f"_{scale}$").columns) for scale in "ADS")
    analyse = partial(lc.analyse, n_boot=100, workers=1)
    cases = {
        "bfi: A and E": partial(analyse, bfi, a, e),
        "bfi: N and C": partial(analyse, bfi, n, c),
        "dass: anxiety and depression": partial(analyse, dass, anxiety, depression),
        "the same, given stress": partial(analyse, dass, anxiety, depression, construct_covariates={"Stress": stress}),
        **{name: partial(analyse, _read(file), xi, eta) for name, file, xi, eta in _pairs_of_scales(folder)},
    }
    print_row(
        ["", "n", "extremity", "pivot", "straight-liners", "latent r", "without styles", "answer"], is_header=True
    )
    for name, case in cases.items():
        found = case()
        described = found.description
        assert described is not None
        numbers = *vars(described.styles).values(), found.latent_correlation, described.plain_correlation
        print_row([name, f"{found.n:,}", *map(fraction, numbers), found.headline])


def _pairs_of_scales(folder: Path) -> list[tuple[str, Path, list[str], list[str]]]:
    return [
        (f"{Path(file).stem}: {first} and {second}", folder / file, survey["scales"][first], survey["scales"][second])
        for file, survey in json.loads((folder / "scales.json").read_text(encoding="utf-8")).items()
        for first, second in survey["pairs"]
    ]


def _repeats(found: pd.DataFrame) -> pd.DataFrame:
    """For each claim, what the other samples of its population say."""
    totals = found.groupby("population")[[RIGHT, WRONG, "right claim", "wrong claim"]].transform("sum")
    is_right = found["right claim"]
    named = np.where(is_right, totals[RIGHT], totals[WRONG])
    same = np.where(found[FALSE], named, np.where(is_right, totals["right claim"], totals["wrong claim"]))
    return found.assign(
        **{
            "repeated": (same - 1) / (found.groupby("population").transform("size") - 1),
            "is reversed": np.where(is_right, totals["wrong claim"], totals["right claim"]) > 0,
        }
    )[found["any claim"]]


def _calibration(title: str, claims: pd.DataFrame) -> None:
    print_row([f"{title} claims with a chance in", "claims", "stated", "repeated"], is_header=True)
    for span, own in [*claims.groupby(pd.cut(claims["chance"], _CHANCES)), ("**all**", claims)]:
        print_row([span, len(own), *percents(own[["chance", "repeated"]].mean())])


REAL_TABLES = frozendict(planted=planted, panels=panels, replications=replications, styles=styles)
