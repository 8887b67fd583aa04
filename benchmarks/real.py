"""The verdict and published LC on real pairs whose order is known: python -m benchmarks.real FOLDER

The folder holds the data files, and known.json with each pair's name, file, and items of the cause and the effect.
It also holds bfi.csv and dass.csv, for the latent correlations.
"""

import argparse
import json
from functools import partial
from itertools import product
from pathlib import Path

import pandas as pd

import lc_core as lc
from benchmarks.timing import print_row, seconds
from lc_core.base import fraction
from lc_core.dependence import STATISTICS
from lc_core.scores import SCORINGS

_OUTCOMES = {1: "right", 0: "undecided", -1: "**backwards**"}


def latent_correlations(folder: Path) -> None:
    bfi, dass = (pd.read_csv(folder / f"{name}.csv") for name in ("bfi", "dass"))
    a, c, e, n = ([f"{trait}{number}" for number in range(1, 6)] for trait in "ACEN")
    anxiety, depression, stress = (list(dass.filter(regex=f"_{scale}$").columns) for scale in "ADS")
    cases = {
        "bfi: Agreeableness and Extraversion": partial(lc.analyse, bfi, a, e),
        "bfi: Neuroticism and Conscientiousness": partial(lc.analyse, bfi, n, c),
        "DASS: Anxiety and Depression": partial(lc.analyse, dass, anxiety, depression),
        "the same, with the construct Stress held constant": partial(
            lc.analyse, dass, anxiety, depression, construct_covariates={"Stress": stress}
        ),
    }
    print_row(["latent correlation", "n", "ours", "s"], is_header=True)
    for name, analyse in cases.items():
        found = analyse()
        print_row([name, f"{found.n:,}", fraction(found.latent_correlation), seconds(analyse)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    header = ["pair", "n", "LC", "LC backwards, of 15", "verdict, all 15", "ruled out", "answer"]
    print_row(header, is_header=True)
    for pair in json.loads((folder / "known.json").read_text(encoding="utf-8")):
        data = pd.read_csv(folder / pair["file"])
        runs = [
            lc.analyse(data, pair["cause"], pair["effect"], scoring=scoring, statistic=statistic)
            for scoring, statistic in product(SCORINGS, STATISTICS)
        ]
        default = runs[0]
        ruled_out = [
            way for way, name in (("true", "xi->eta"), ("backward", "eta->xi")) if default.explanations[name].ruled_out
        ]
        print_row(
            [
                pair["name"],
                f"{default.n:,}",
                _OUTCOMES[default.lc.direction.sign],
                sum(run.lc.direction.sign < 0 for run in runs),
                ", ".join(sorted({_OUTCOMES[run.direction.sign] for run in runs})),
                " and ".join(ruled_out) or "neither",
                default.findings.answer.kind,
            ]
        )
    latent_correlations(folder)


if __name__ == "__main__":
    main()
