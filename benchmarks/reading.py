"""Time read_survey against pandas.read_csv on 50,000 rows × 200 columns: python -m benchmarks.reading"""

import io
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pandas import read_csv

from lc_core.survey import read_survey

ROWS, COLUMNS, REPEATS = 50_000, 200, 3
NAMES = [f"scale{position // 10}_{position % 10 + 1}" for position in range(COLUMNS)]
FREQUENCY = ["Never", "Rarely", "Sometimes", "Often", "Always"]


def csv_file(answers: list[str], separator: str = ",", more_header: tuple[list[str], ...] = ()) -> bytes:
    rng = np.random.default_rng(0)
    columns = [pa.array(answers).take(rng.integers(len(answers), size=ROWS)) for _ in NAMES]
    header = [separator.join(row) for row in (NAMES, *more_header)]
    return "\n".join([*header, *pc.binary_join_element_wise(*columns, separator).to_pylist(), ""]).encode()


def cases() -> Iterator[tuple[str, bytes, dict[str, Any]]]:
    """Each with the settings that pandas needs to read it rightly."""
    ratings = list("12345")
    decimals = [f"{value:.4f}" for value in np.random.default_rng(0).normal(size=20_000)]
    questions = [f"How much do you agree? - Statement {name}" for name in NAMES]
    import_ids = [f'"{{""ImportId"":""QID{position}""}}"' for position in range(COLUMNS)]
    yield "ratings", csv_file(ratings), {}
    yield "ratings, blanks and −99", csv_file([*ratings * 10, "", "NA", "-99"]), {}
    yield "Qualtrics header", csv_file(ratings, more_header=(questions, import_ids)), {"skiprows": [1, 2]}
    yield "answers in words", csv_file(FREQUENCY), {}
    yield "decimals", csv_file(decimals), {}
    commas = [text.replace(".", ",") for text in decimals]
    yield "decimal commas", csv_file(commas, ";"), {"sep": ";", "decimal": ","}


def seconds(read: Callable[[io.BytesIO], object], content: bytes) -> float:
    start = time.perf_counter()
    read(io.BytesIO(content))
    return time.perf_counter() - start


def main() -> None:
    print(f"{'file':<26}{'MB':>5}{'pandas s':>10}{'ours s':>9}{'ratio':>7}")
    for name, content, settings in cases():
        readers = (partial(read_csv, **settings), read_survey)
        # Alternating, so that other load on the machine falls on both.
        theirs, ours = np.min([[seconds(read, content) for read in readers] for _ in range(REPEATS)], axis=0)
        print(f"{name:<26}{len(content) / 2**20:>5.0f}{theirs:>10.2f}{ours:>9.2f}{ours / theirs:>7.2f}")


if __name__ == "__main__":
    main()
