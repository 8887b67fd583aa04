"""How often a scale raises a question before the run, clean or with a code beside it: python -m benchmarks.questions"""

from collections import defaultdict

import numpy as np
import pandas as pd

from benchmarks.timing import print_row
from lc_core import read_survey

FILES = 1500
_SCALES = ((1, 4), (1, 5), (1, 5), (1, 6), (1, 7), (1, 7), (0, 3), (0, 4), (0, 5), (0, 10), (-3, 3))
_CODE_SHARE = 0.03


def clean_scale(rng: np.random.Generator, lowest: int, highest: int) -> np.ndarray:
    """From even answers to heavy floors and ceilings, with reversed items and extreme responders."""
    n, items = rng.choice([50, 120, 300, 1000, 4000]), rng.integers(3, 13)
    loadings = rng.uniform(0.4, 0.85, items)
    values = np.outer(rng.standard_normal(n), loadings) + np.sqrt(1 - loadings**2) * rng.standard_normal((n, items))
    values = (values + rng.uniform(-1.3, 1.3) + rng.normal(0, 0.3, items)) * rng.lognormal(
        0, rng.uniform(0, 0.35), (n, 1)
    )
    values *= np.where(rng.random(items) < rng.choice([0, 0.4]), -1, 1)
    reach = rng.uniform(0.9, 2)
    return lowest + np.digitize(values, np.linspace(-reach, reach, highest - lowest)).astype(float)


def is_noticed(answers: np.ndarray) -> bool:
    survey = read_survey(pd.DataFrame(answers).add_prefix("q").to_csv(index=False).encode())
    return bool(survey.open_questions(survey.items) or survey.missing_codes)


def main() -> None:
    rng, found = np.random.default_rng(0), defaultdict(list)
    for _ in range(FILES):
        lowest, highest = _SCALES[rng.integers(len(_SCALES))]
        answers = clean_scale(rng, lowest, highest)
        found["clean", len(answers)].append(is_noticed(answers))
        for code in {(1, 5): (0, 6), (1, 7): (8,)}.get((lowest, highest), ()):
            with_code = np.where(rng.random(answers.shape) < _CODE_SHARE, code, answers)
            found[f"{code} on {lowest}–{highest}", len(answers)].append(is_noticed(with_code))
    sizes = sorted({n for _, n in found})
    print_row(["per cent noticed", *(f"n = {n:,}" for n in sizes)], is_header=True)
    for case in dict.fromkeys(case for case, _ in found):
        print_row([case, *(f"{100 * np.mean(found[case, n]):.1f}" for n in sizes)])


if __name__ == "__main__":
    main()
