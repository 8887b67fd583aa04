"""Timing and test data that the benchmarks share."""

from collections.abc import Callable, Iterable
from time import perf_counter

import numpy as np
import pandas as pd

from lc_core import Construct, Model, Source

KINDS = ("continuous", "Likert", "heavy floor", "outliers")


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The best of so many runs."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return min(times)


def survey(n: int, items: int = 6, kind: str = "continuous") -> tuple[pd.DataFrame, list[str], list[str]]:
    """Data with a true cause, and the two constructs' columns."""
    rng, responses = np.random.default_rng(11), "even" if kind == "Likert" else "continuous"
    columns = {}
    for side, latent in zip("xy", Model(xi=Construct(Source("chi2"))).draw_constructs(n, rng), strict=True):
        for at in range(items // 2):  # one at a time, since a simulated construct has at most 30
            item = Construct(loadings=((0.7, 0.8, 0.9)[at % 3],), responses=responses)
            columns[f"{side}{at + 1}"] = item.draw_items(latent, rng)[0]
    data, xi, eta = pd.DataFrame(columns), list(columns)[: items // 2], list(columns)[items // 2 :]
    if kind == "heavy floor":  # most people answer 0 throughout; the rest vary freely
        data.loc[data[eta].mean(axis=1).rank(pct=True) < 0.8, eta] = 0.0
    if kind == "outliers":
        data *= np.where(np.random.default_rng(0).random(data.shape) < 0.005, 1000, 1)
    return data, xi, eta


def print_row(cells: Iterable[object], *, is_header: bool = False) -> None:
    texts = [f"{cell:.3g}" if isinstance(cell, float) and cell < 1000 else str(cell) for cell in cells]
    if is_header:
        print()
    print(f"| {' | '.join(texts)} |" + ("\n" + "|---" * len(texts) + "|") * is_header, flush=True)
