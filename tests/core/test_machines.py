"""What users' own computers do to the core: odd encodings, damaged caches, and values that are not finite."""

import os
import subprocess
import sys

import numpy as np
import pytest

import lc_core as lc
from lc_core.dependence import STATISTICS, unweighted_pairs

XI, ETA = ["x1", "x2", "x3"], ["y1", "y2", "y3"]
KERNEL = "from lc_core.base import kernel\n\n@kernel\ndef twice(x):\n    return 2 * x\n\nprint(twice(21))\n"


def run(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *map(str, arguments)], env=os.environ | environment, capture_output=True, check=True
    ).stdout


def test_printing_to_a_file_on_windows():
    code = "import lc_core as lc; print(lc.analyse(lc.simulate('skewed', 1200, 3), *lc.Model().columns, n_boot=40))"
    assert run("-c", code, PYTHONIOENCODING="cp1252").startswith(b"The data favour xi -> eta.")


def test_a_damaged_or_unwritable_cache_costs_only_a_recompile(tmp_path):
    (script := tmp_path / "script.py").write_text(KERNEL, encoding="utf-8")
    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    run(script, **cache)
    for pattern in ("*.nbc", "*.nbi"):
        (file,) = (tmp_path / "cache").rglob(pattern)
        file.write_bytes(file.read_bytes()[:40])
        assert run(script, **cache).strip() == b"42" and file.stat().st_size > 40
    (tmp_path / "__pycache__").touch()  # files where the folders should be
    nowhere = dict.fromkeys(("NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"), str(script))
    assert run(script, **nowhere).strip() == b"42"


def test_a_kernel_is_compiled_again_when_another_file_changes(tmp_path):
    (script := tmp_path / "script.py").write_text("from other import FACTOR\n" + KERNEL.replace("2 * x", "FACTOR * x"))
    for factor in (2, 10):
        (tmp_path / "other.py").write_text(f"FACTOR = {factor}\n")
        assert int(run(script)) == 21 * factor
    assert list(tmp_path.rglob("*.nbc"))


@pytest.mark.parametrize("statistic", STATISTICS)
def test_a_value_that_is_not_finite_makes_a_statistic_undefined(statistic):
    variables = np.random.default_rng(0).normal(size=(6, 2, 50))
    variables[0, 0, 3], variables[1, 1], variables[2, 0, :2], variables[3, 1, :2] = (
        np.nan,
        np.nan,
        -np.inf,
        (1e308, -1e308),
    )
    found = STATISTICS[statistic].both_ways(unweighted_pairs(variables), np.random.default_rng(0))
    assert np.isnan(found).tolist() == [[True, True], [True, True], [False, False]]


def test_spss_missing_values_that_were_written_out_are_named(causal):
    data = causal.assign(age=np.r_[-1.797e308, -1.797e308, np.arange(1198.0)])
    with pytest.raises(lc.InputError, match=r"“age” holds -1\.8e\+308"):
        lc.analyse(data, XI, ETA, covariates=["age"])
    assert lc.analyse(data, XI, ETA, suspects=["age"], n_boot=40).direction == "xi->eta"


def test_the_numbers_do_not_depend_on_how_many_resamples_are_regressed_at_once(causal, monkeypatch):
    data, options = (
        causal.assign(site=np.arange(1200) % 9),
        {"covariates": ["site"], "categorical": ["site"], "n_boot": 70},
    )
    together = lc.latent_causation(data, XI, ETA, **options).differences
    monkeypatch.setattr("lc_core.scores.regression._CELLS_AT_ONCE", 1000)
    assert np.array_equal(lc.latent_causation(data, XI, ETA, **options).differences, together)
