"""Studies on a real Dask cluster on this machine."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pandas as pd
import pytest

import lc_core as lc
from lc_app.cli.main import main
from tests.app.test_command_line import STUDY, assert_same_as_local, refusal, wait_for_lines

distributed = pytest.importorskip("distributed")
PROGRESS = Path("study.csv.progress")


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("logging.disable", lambda: None)
    Path("study.json").write_text(STUDY.to_json(), encoding="utf-8")
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as each:
        yield each


@pytest.fixture
def start(cluster):
    """Start a Python module, which is killed after the test."""
    with ExitStack() as stack:

        def started(*arguments, code=Path(lc.__file__).parents[1], stderr=subprocess.DEVNULL):
            command, environment = [sys.executable, "-m", *arguments], os.environ | {"PYTHONPATH": str(code)}
            process = stack.enter_context(subprocess.Popen(command, env=environment, stderr=stderr))
            stack.callback(process.kill)
            return process

        yield started


def worker(cluster):
    flags = ["--nthreads=1", "--no-nanny", "--no-dashboard", "--host=127.0.0.1"]
    return ["distributed.cli.dask_worker", cluster.scheduler_address, *flags]


def study(cluster):
    return ["study", "study.json", "--scheduler", cluster.scheduler_address]


def test_losing_a_worker_gives_the_same_numbers(cluster, start):
    workers = [start(*worker(cluster)) for _ in range(2)]
    cluster.wait_for_workers(2, timeout=60)
    process = start("lc_app", *study(cluster))
    wait_for_lines(PROGRESS, 4)
    workers[0].kill()
    assert PROGRESS.read_bytes().count(b"\n") <= STUDY.size
    assert process.wait(120) == 0
    assert_same_as_local("study.csv")


def test_losing_the_scheduler_gives_one_message(cluster, start):
    start(*worker(cluster))
    process = start("lc_app", *study(cluster), stderr=subprocess.PIPE)
    wait_for_lines(PROGRESS, 3)
    cluster.close()
    errors = process.communicate(timeout=90)[1].decode()
    assert process.returncode == 2 and "was lost" in errors and "Traceback" not in errors


def test_a_scheduler_without_workers_is_not_waited_on_for_good(cluster, capsys, monkeypatch):
    monkeypatch.setattr("lc_app.cli.cluster._SECONDS_WITHOUT_WORKERS", 0)
    with pytest.raises(SystemExit, match="2"):
        main(study(cluster))
    assert "has no workers. Start some" in capsys.readouterr().err and pd.read_csv("study.csv")["count"].sum() == 0


def test_a_worker_that_has_outlived_an_update_is_refused(cluster, start, capsys, tmp_path):
    ours = Path(lc.__file__).parent
    theirs = shutil.copytree(ours, tmp_path / "other" / "lc_core", ignore=shutil.ignore_patterns("__pycache__"))
    with (theirs / "dependence" / "gaussian.py").open("a", encoding="utf-8") as file:
        file.write("EARLIER = True\n")
    start(*worker(cluster), code=theirs.parent)
    cluster.wait_for_workers(1, timeout=60)
    assert "has other code" in refusal(capsys, *study(cluster)) and not PROGRESS.exists()
    shutil.copy(ours / "dependence" / "gaussian.py", theirs / "dependence")
    with distributed.Client(cluster) as client, pytest.raises(lc.InputError, match="has other code"):
        lc.run_study(STUDY, executor=client.get_executor())


def test_a_worker_of_an_earlier_release_is_refused_and_lives(cluster, start, capsys, tmp_path):
    (package := tmp_path / "other" / "lc_core").mkdir(parents=True)
    (package / "__init__.py").touch()
    process = start(*worker(cluster), code=package.parent)
    cluster.wait_for_workers(1, timeout=60)
    assert "has other code" in refusal(capsys, *study(cluster)) and process.poll() is None
