"""How often a scale raises a question before the run, clean or with a code beside it: python -m benchmarks.questions"""

from collections import defaultdict

import numpy as np
import pandas as pd

from benchmarks.timing import print_row
from lc_core import read_survey

FILES = 1500
_SCALES = ((1, 4), (1, 5), (1, 5), (1, 6), (1, 7), (1, 7), (1, 9), (0, 3), (0, 4), (0, 5), (0, 10), (-3, 3))
_CODES = frozendict(
    {(1, 5): ((0,), (6,), (6, 7), (6, 7, 8, 9), (-5, -4, -2, -1)), (1, 7): ((8,),), (0, 4): ((-2, -1),)}
)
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


def noticed(answers: np.ndarray) -> set[object]:
    """The codes that are removed or in a first question."""
    survey = read_survey(pd.DataFrame(answers).add_prefix("q").to_csv(index=False).encode())
    asked = [each.about for each in survey.open_questions(survey.items, [survey.items])]
    return {code for each in (*asked, *survey.missing_codes) for code in getattr(each, "codes", ())}


def main() -> None:
    rng, found = np.random.default_rng(0), defaultdict(list)
    for _ in range(FILES):
        lowest, highest = _SCALES[rng.integers(len(_SCALES))]
        answers = clean_scale(rng, lowest, highest)
        found["clean", len(answers)].append(bool(noticed(answers)))
        for codes in _CODES.get((lowest, highest), ()):
            with_codes = np.where(rng.random(answers.shape) < _CODE_SHARE, rng.choice(codes, answers.shape), answers)
            is_whole = noticed(with_codes) >= set(codes) & set(with_codes.flat)
            found[f"{', '.join(map(str, codes))} on {lowest}–{highest}", len(answers)].append(is_whole)
    sizes = sorted({n for _, n in found})
    print_row(["per cent noticed", *(f"n = {n:,}" for n in sizes)], is_header=True)
    for case in dict.fromkeys(case for case, _ in found):
        print_row([case, *(f"{100 * np.mean(found[case, n]):.1f}" for n in sizes)])


if __name__ == "__main__":
    main()
