"""Every kind of exported lavaan script, run in lavaan: python -m benchmarks.lavaan

It needs Rscript on the PATH, with the package lavaan. It fails if R warns, or if a latent correlation is not ours.
"""

import io
import subprocess
import sys
import zipfile
from dataclasses import replace
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

import lc_core as lc
from benchmarks.timing import print_row
from lc_app.report.lavaan import lavaan_files
from lc_app.runs.pair import Pair, Run
from lc_core.analysis import analyse_pair
from lc_core.base import Runner, Settings, fraction

_N, _CLUSTER_SIZE = 2000, 10
_LARGEST_GAP, _LARGEST_RATIO = 0.03, 1.15  # between the estimates; between their standard errors
_READ_OUT = """options(warn = 2)
invisible(capture.output(source("model.R")))
cat(unlist(subset(standardizedSolution(fit), lhs == "xi" & op == "~~" & rhs == "eta")[c("est.std", "se")]))"""


def _items(stem: str, count: int = 3) -> tuple[str, ...]:
    return tuple(f"{stem}{number}" for number in range(1, count + 1))


_ONE_HELD = {"Mood": _items("m")}
_DESIGNS: dict[str, dict[str, Any]] = {
    "three items a side": {},
    "two items a side": {"xi": _items("x", 2), "eta": _items("y", 2)},
    "a reversed item": {"xi": ("turned", "x2", "x3")},
    "the first item keyed against its scale": {"reverse": ("x1",), "not_reversed": ("x2", "x3")},
    "amounts in large units": {"eta": _items("pay")},
    "yes/no items": {"eta": _items("yes")},
    "a single item": {"eta": ("y1",)},
    "a single item with its reliability": {"eta": ("y3",), "reliability": {"y3": 0.8}},
    "a held item with its reliability": {"construct_covariates": {"Mood": ("m3",)}, "reliability": {"m3": 0.8}},
    "weights": {"weights": "weight"},
    "a single yes/no item": {"xi": ("yes1",), "eta": _items("x")},
    "two single items": {"xi": ("x1",), "eta": ("y1",)},
    "covariates": {"covariates": ("age", "site")},
    "a single item and covariates": {"eta": ("y1",), "covariates": ("age", "site")},
    "a held construct": {"construct_covariates": _ONE_HELD},
    "a held single item": {"construct_covariates": {"Mood": ("m1",)}},
    "a held yes/no item": {"eta": _items("m"), "construct_covariates": {"Mood": ("yes1",)}},
    "two held constructs and covariates": {
        "construct_covariates": _ONE_HELD | {"Worry": _items("w")},
        "covariates": ("age", "site"),
    },
    "missing answers": {"xi": _items("gaps"), "min_answered": 0.6},
    "gaps filled with the mean": {"xi": _items("filled")},
    "clusters": {"cluster": "school"},
    "clusters and covariates": {"cluster": "school", "covariates": ("age", "site")},
    "clusters, covariates and missing answers": {
        "xi": _items("gaps"),
        "min_answered": 0.6,
        "cluster": "school",
        "covariates": ("age",),
    },
}


def survey(responses: str) -> pd.DataFrame:
    """Normal constructs, as lavaan assumes. Schools, age, site, mood and worry bear on both ξ and η."""
    rng = np.random.default_rng(0)
    age, site, mood, worry, xi, eta = rng.standard_normal((6, _N))
    school = np.arange(_N) // _CLUSTER_SIZE
    worry = 0.6 * mood + 0.8 * worry
    shared = 0.3 * (age + (site > 0) + mood + worry) + 0.8 * rng.standard_normal(_N)[school]
    columns: dict[str, Any] = {"age": 40 + 10 * age, "site": np.where(site > 0, "north", "south"), "school": school}
    for stem, latent in {"x": shared + xi, "y": shared + eta, "m": mood, "w": worry}.items():
        answers = lc.Construct(responses=responses).draw_items(latent / latent.std(), rng)
        columns |= dict(zip(_items(stem), answers, strict=True))
    data = pd.DataFrame(columns)
    x, y = data[list(_items("x"))], data[list(_items("y"))]
    gaps = x.mask(rng.random(x.shape) < 0.1)
    more = {
        "pay": 20_000 * (y + rng.normal(0, 0.1, y.shape)),
        "yes": (y > y.median()).astype(int),
        "gaps": gaps,
        "filled": gaps.fillna(gaps.mean()),
    }
    return data.assign(turned=data.x1.max() - data.x1, weight=rng.lognormal(0, 0.4, _N)).join(
        [table.set_axis(list(_items(stem)), axis=1) for stem, table in more.items()]
    )


def in_lavaan(run: Run) -> tuple[float, float] | str:
    """The latent correlation and its standard error, or what R said."""
    with TemporaryDirectory() as folder:
        zipfile.ZipFile(io.BytesIO(lavaan_files(run))).extractall(folder)
        done = subprocess.run(["Rscript", "-e", _READ_OUT], cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        return " ".join(done.stderr.partition("Error")[2].split())[:200]
    estimate, error = map(float, done.stdout.split())
    return estimate, error


def main() -> None:
    print_row(["script", "answers", "ours (SE)", "lavaan (SE)"], is_header=True)
    failures = 0
    for responses in ("mild", "continuous"):
        file = lc.read_survey(survey(responses).to_csv(index=False).encode())
        for title, design in _DESIGNS.items():
            settings = replace(Settings(_items("x"), _items("y"), n_boot=40), **design)
            run = Pair(settings).result(file, file.data, [], "", analyse_pair(file.data, settings, Runner()))
            ours, found = run.analysis.findings.correlation, in_lavaan(run)
            error = ours.error * (1 - ours.value**2)  # from Fisher's z
            if isinstance(found, str):
                agrees, said = False, found
            else:
                agrees = abs(found[0] - ours.value) < _LARGEST_GAP and abs(np.log(found[1] / error)) < np.log(
                    _LARGEST_RATIO
                )
                said = f"{fraction(found[0])} ({fraction(found[1], 3)})"
            failures += not agrees
            print_row([title, responses, f"{fraction(ours.value)} ({fraction(error, 3)})", said + " ✗" * (not agrees)])
    sys.exit(f"{failures} scripts failed or disagreed." if failures else 0)


if __name__ == "__main__":
    main()
