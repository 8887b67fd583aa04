"""Time joining, stacking and long files against the analysis that follows: python -m benchmarks.combining"""

from functools import partial

import numpy as np
import pandas as pd

from benchmarks.timing import print_row, seconds, survey
from lc_core import analyse, join_surveys, read_survey

MORE_ITEMS = 44  # that are in the files, but not analysed
MOST_LONG_ROWS = 500_000


def csv(data: pd.DataFrame) -> bytes:
    return data.to_csv(index=False).encode()


def measure(n: int) -> list[object]:
    data, xi, eta = survey(n, kind="Likert")
    more = np.random.default_rng(0).integers(1, 6, (n, MORE_ITEMS))
    data = data.join(pd.DataFrame(more).add_prefix("q"))
    data.insert(0, "id", [f"P{at:06}" for at in range(n)])
    waves = read_survey(csv(data)), read_survey(csv(data.sample(frac=0.9, random_state=0)))
    sites = read_survey(csv(data[: n // 2])), read_survey(csv(data[n // 2 :]))
    long = csv(data.iloc[:, : 1 + MOST_LONG_ROWS // n].melt("id", var_name="question", value_name="answer"))
    repeated = data.assign(
        id=np.arange(n) // 5, redcap_repeat_instrument="diary", redcap_repeat_instance=np.arange(n) % 5 + 1
    )
    steps = (
        partial(join_surveys, *waves, on="id"),
        partial(join_surveys, *sites),
        partial(read_survey, long),
        partial(read_survey, csv(repeated)),
    )
    return [f"{n:,}", *(seconds(step, 3) for step in steps), seconds(partial(analyse, data, xi, eta))]


def main() -> None:
    measure(100)  # compiles
    print_row(["rows", "join, s", "stack, s", "a row an answer, s", "REDCap, s", "analysis, s"], is_header=True)
    for n in (300, 50_000):
        print_row(measure(n))


if __name__ == "__main__":
    main()
