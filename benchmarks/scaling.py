"""Time and memory by size and kind of data, in Python and on the command line: python -m benchmarks.scaling"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
import psutil

import lc_core as lc
from benchmarks.timing import KINDS, print_row, seconds, survey
from lc_app.report.page import html_report
from lc_app.report.word import word_report
from lc_app.runs.pair import Pair
from lc_core.base import Settings
from lc_core.dependence import STATISTICS

SIZES = (100, 500, 5000, 50_000)
RESAMPLES = 96  # for dcor_p in the largest sample, scaled to 1,000, so that the whole script takes minutes


def timed(work: Callable[[], object], n: int) -> float:
    return seconds(work, 3 if n < SIZES[-1] else 1)


def lc_seconds(arguments: tuple[pd.DataFrame, list[str], list[str]], statistic: str) -> float:
    n = len(arguments[0])
    n_boot = RESAMPLES if (statistic, n) == ("dcor_p", SIZES[-1]) else 1000
    return timed(partial(lc.latent_causation, *arguments, statistic=statistic, n_boot=n_boot), n) * 1000 / n_boot


def kinds_of_data() -> None:
    print_row(
        ["LC with HSIC, s", *(f"n = {n:,}" for n in SIZES), "worst ÷ continuous", "worst tenfold"], is_header=True
    )
    for items in (2, 30):
        for kind in KINDS:
            times = [lc_seconds(survey(n, items, kind), "hsic") for n in SIZES]
            if kind == "continuous":
                baseline = times
            against = max(own / base for own, base in zip(times, baseline, strict=True))
            tenfold = max(times[2] / times[1], times[3] / times[2])
            print_row([f"{items} items, {kind}", *times, f"{against:.1f}", f"{tenfold:.1f}"])


def each_part() -> None:
    rows: dict[str, list[float]] = {}
    for n in SIZES:
        data, xi, eta = survey(n)
        read = lc.read_survey(data.to_csv(index=False).encode())
        start = time.perf_counter()
        run = Pair(Settings(tuple(xi), tuple(eta))).run(read)
        middle = time.perf_counter()
        run.analysis.full_dda()
        times = {
            "the whole analysis": middle - start,
            "the rest of DDA": time.perf_counter() - middle,
            **{f"LC, {name}": lc_seconds((data, xi, eta), name) for name in STATISTICS},
            "LC under other choices": seconds(run.analysis.robustness),
            "the verdict under variations": seconds(run.analysis.variations),
            "HTML report": timed(partial(html_report, run), n),
            "Word file": timed(partial(word_report, run), n),
        }
        for name, spent in times.items():
            rows.setdefault(name, []).append(spent)
    print_row(["6 items, s", *(f"n = {n:,}" for n in SIZES)], is_header=True)
    for name, row in rows.items():
        print_row([name, *row])


def command_line() -> None:
    print_row(["`latent-causation run`", "s", "peak memory, MB"], is_header=True)
    with tempfile.TemporaryDirectory() as folder:
        file, empty_cache = Path(folder, "survey.csv"), {"NUMBA_CACHE_DIR": folder}
        for n, items, environment in (
            (500, 6, empty_cache),
            (500, 6, {}),
            (5000, 6, {}),
            (50_000, 30, {}),
            (100_000, 6, {}),
        ):
            data, xi, eta = survey(n, items)
            data.to_csv(file, index=False)
            command = [sys.executable, "-m", "lc_app", "run", str(file), "--xi", ",".join(xi), "--eta", ",".join(eta)]
            start, peak = time.perf_counter(), 0
            with psutil.Popen(command, env=os.environ | environment, stdout=subprocess.DEVNULL) as process:
                while process.poll() is None:
                    peak = max(peak, process.memory_info().rss)
                    time.sleep(0.02)
            if process.returncode:
                raise SystemExit("The command failed.")
            name = f"n = {n:,}, {items} items" + ", with nothing compiled" * bool(environment)
            print_row([name, time.perf_counter() - start, peak // 10**6])


if __name__ == "__main__":
    lc.analyse(*survey(100)).robustness()
    kinds_of_data()
    each_part()
    command_line()
