"""The verdict against one model in R's mirt: python -m benchmarks.mirt

It needs Rscript on the PATH, with the package mirt. R's start and its reading of the file are not counted.
"""

import subprocess
from dataclasses import replace
from functools import partial

import pandas as pd

import lc_core as lc
from benchmarks.judging import with_items
from benchmarks.timing import print_row, seconds
from lc_core.analysis import Methods, apply_methods
from lc_core.base import Runner, Settings
from lc_core.scores import prepare_items
from lc_core.simulation.worlds import CAUSAL

# Graded items, two correlated normal constructs, mirt's defaults. The best of three, as for ours.
_FIT = r"""
answers <- read.csv(file("stdin"))
k <- ncol(answers)
model <- mirt::mirt.model(sprintf("X = 1-%d\nY = %d-%d\nCOV = X*Y", k / 2, k / 2 + 1, k))
cat(min(replicate(3, system.time(mirt::mirt(answers, model, "graded", verbose = FALSE))[["elapsed"]])))
"""


def mirt_seconds(data: pd.DataFrame) -> float:
    command = ["Rscript", "-e", _FIT]
    return float(
        subprocess.run(command, input=data.to_csv(index=False), capture_output=True, text=True, check=True).stdout
    )


def verdict_alone(data: pd.DataFrame, xi: list[str], eta: list[str]) -> None:
    """Every explanation, with the loadings, the latent correlation and their intervals."""
    settings = Settings(tuple(xi), tuple(eta))
    apply_methods(prepare_items(data, settings), Methods(verdict=True, description=True), settings, Runner())


def main() -> None:
    print_row(
        ["n", "items a side", "mirt, s", "the verdict, s", "times faster", "with LC and DDA, s", "times faster"],
        is_header=True,
    )
    world = replace(CAUSAL["skewed, mild floor on the effect"], extremity=0.35)
    for n, items in ((500, 3), (1000, 7), (5000, 7), (2000, 20)):
        model = with_items(world, (0.75,) * items)
        data = lc.simulate(model, n, seed=11)
        theirs = mirt_seconds(data)
        ours = (seconds(partial(work, data, *model.columns), 3) for work in (verdict_alone, lc.analyse))
        print_row([f"{n:,}", items, theirs, *(cell for spent in ours for cell in (spent, round(theirs / spent)))])


if __name__ == "__main__":
    main()
