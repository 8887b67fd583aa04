"""What each feature costs in Python, on the command line and in the dashboard: python -m benchmarks.features"""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from playwright.sync_api import Browser

import lc_core as lc
from benchmarks.dashboard import MAP, RESULT, click_seconds, timed_page
from benchmarks.driver import browser, button, serve, upload
from benchmarks.studies import SKEWED, idle_columns, ratings
from benchmarks.timing import print_row, seconds, survey

SIZES = (400, 4000)


def five_scales(n: int) -> tuple[pd.DataFrame, dict[str, list[str]]]:
    """A chain of five constructs with six items each, with clusters and thirty other columns."""
    rng = np.random.default_rng(3)
    blocks, value = {}, SKEWED.draw(rng, n)
    for name in "abcde":
        blocks[name], value = ratings(name, value, "even", rng, 6), 0.6 * value + 0.8 * SKEWED.draw(rng, n)
    data = pd.concat([*blocks.values(), idle_columns(n, rng)], axis=1)
    data = data.assign(unit=np.arange(n) // 5, weight=rng.lognormal(0, 0.5, n), total=blocks["b"].sum(axis=1))
    return data, {name: list(each.columns) for name, each in blocks.items()}


def dashboard_seconds(chromium: Browser, url: str, file: Path, saved: Path, words: list[str]) -> float:
    """From Run to the charts, with the choices of a saved analysis."""
    is_map = words[0] == "map"
    with timed_page(chromium) as page:
        page.goto(f"{url}/map" if is_map else url)
        for each, said in ((saved, "Now upload its data"), (file, "these are its data")):
            upload(page, each.name, each.read_bytes())
            page.get_by_text(said).wait_for()
        page.wait_for_function("window.drawn()")
        spent = click_seconds(page, button(page, "Run").click, MAP if is_map else RESULT)
        if "--robustness" in words:
            tab = page.get_by_role("tab", name="Robustness")
            spent += click_seconds(page, tab.click, "[role=tabpanel] tbody tr:nth-child(12)")
    return spent


def feature_times(n: int, folder: Path, in_dashboard: Callable[..., float]) -> dict[str, tuple[float, ...]]:
    (data, scales), file, saved = five_scales(n), folder / "survey.csv", folder / "analysis.json"
    data.to_csv(file, index=False)
    lists = {name: ",".join(items) for name, items in scales.items()}
    others = [*data.filter(like="other").columns, *(scales[name] for name in "cde")]
    alone = ["--not-suspects", ",".join(data.columns[12:])]
    one_column = ["run", "--eta=total", "--not-suspects", ",".join(data.columns[6:])]

    def pair(eta: list[str] = scales["b"], **options: Any) -> lc.Analysis:
        return lc.analyse(data, scales["a"], eta, **options)

    def command(*arguments: str) -> None:
        sides = ["--xi", lists["a"], "--eta", lists["b"]] * (arguments[0] == "run")
        words = [sys.executable, "-m", "lc_app", arguments[0], str(file), *sides, *arguments[1:], f"--save={saved}"]
        subprocess.run(words, check=True, capture_output=True)

    cases: dict[str, tuple[Any, list[str]]] = {
        "one pair": (pair, ["run", *alone]),
        "a construct as covariate": (
            partial(pair, construct_covariates={"c": scales["c"]}),
            ["run", *alone, f"--construct-covariate=c={lists['c']}"],
        ),
        "clusters": (partial(pair, cluster="unit"), ["run", *alone, "--cluster=unit"]),
        "weights": (partial(pair, weights="weight"), ["run", *alone, "--weights=weight"]),
        "a total": (partial(pair, ["total"], reliability={"total": 0.9}), [*one_column, "--reliability=total=0.9"]),
        "a quantity": (partial(pair, ["total"], quantities=["total"]), [*one_column, "--quantities=total"]),
        "a column of unknown reliability": (partial(pair, ["total"]), one_column),
        "33 suspects": (partial(pair, suspects=others), ["run", "--not-suspects=total,weight"]),
        "thirds": (
            lambda: (pair(), lc.analyse_groups(data, scales["a"], scales["b"], "other0", thirds=True)),
            ["run", *alone, "--group=other0", "--thirds"],
        ),
        "robustness": (lambda: pair().variations(), ["run", *alone, "--robustness"]),
        "a map of five": (
            partial(lc.analyse_pairs, data, scales),
            ["map", *(f"--construct={name}={items}" for name, items in lists.items()), "--not-suspects=total"],
        ),
    }
    return {
        name: (seconds(work), seconds(partial(command, *words)), in_dashboard(file, saved, words))
        for name, (work, words) in cases.items()
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, browser() as chromium, serve() as server:
        data, scales = five_scales(200)
        lc.analyse(data, scales["a"], scales["b"], cluster="unit").robustness()  # compiles
        with timed_page(chromium) as page:  # lets the server warm up
            page.goto(server.url)
            page.wait_for_timeout(5000)
        in_dashboard = partial(dashboard_seconds, chromium, server.url)
        times = [feature_times(n, Path(folder), in_dashboard) for n in SIZES]
    print_row(
        ["s", *(f"{where}, n = {n:,}" for n in SIZES for where in ("Python", "command", "dashboard"))], is_header=True
    )
    for name in times[0]:
        print_row([name, *(spent for each in times for spent in each[name])])
    counts = (7, 15, 30, 60, 100)
    print_row(["n = 1,000, s", *(f"{count} items a side" for count in counts)], is_header=True)
    print_row(
        [
            "the whole analysis",
            *(seconds(partial(lc.analyse, *survey(1000, 2 * count, "Likert")), 2) for count in counts),
        ]
    )


if __name__ == "__main__":
    main()
