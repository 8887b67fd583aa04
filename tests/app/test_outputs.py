"""Nothing that the command line writes destroys a file, and nothing ends in a traceback."""

import os
import platform
import signal
import sys
from pathlib import Path
from types import SimpleNamespace

import docx
import pytest

import lc_core as lc
import start
from benchmarks import driver
from lc_app.cli.main import main
from lc_app.report.sections import SECTIONS
from lc_app.runs.pair import Pair
from lc_app.server import privacy
from tests.app.test_command_line import ITEMS, refusal, run_json

TINY = lc.Study({"mine": lc.Model()}, n=60, replications=6, n_boot=40, verdicts=())


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lc.simulate(n=80).to_csv("survey.csv", index=False)
    Path("study.json").write_text(TINY.to_json(), encoding="utf-8")
    return tmp_path


def edit(name):
    if name.endswith(".docx"):
        document = docx.Document(name)
        document.add_paragraph("Discussion")
        document.save(name)
    elif name.endswith(".json"):
        Path(name).write_bytes(Path(name).read_bytes().replace(b'"seed": 0', b'"seed": 7'))
    else:
        Path(name).write_bytes(b"my own words " + Path(name).read_bytes())


@pytest.mark.parametrize(
    ("flag", "name"), [("--save", "a.json"), ("--save", "other.csv"), ("--report", "a.html"), ("--report", "a.docx")]
)
def test_only_our_own_output_is_replaced(folder, capsys, monkeypatch, flag, name):
    monkeypatch.setattr("lc_app.report.sections.SECTIONS", SECTIONS[:2])  # the others take seconds, three times over
    monkeypatch.setattr(lc.Analysis, "variations", lambda self: [])
    command = ["run", "survey.csv", *ITEMS, flag, name]
    assert main(command) == main(command) == 0
    edit(name)
    edited = Path(name).read_bytes()
    assert "--force" in refusal(capsys, *command) and Path(name).read_bytes() == edited
    assert main([*command, "--force"]) == 0 and Path(name).read_bytes() != edited


def test_an_edited_saved_analysis_opens_and_an_edit_during_a_run_is_kept(folder, capsys, monkeypatch):
    command, run = ["run", "survey.csv", "--load", "a.json", "--save", "a.json"], Pair.run
    main(["run", "survey.csv", *ITEMS, "--save", "a.json"])
    monkeypatch.setattr(Pair, "run", lambda *arguments: edit("a.json") or run(*arguments))
    assert "--force" in refusal(capsys, *command)
    assert run_json(capsys, "survey.csv", "--load", "a.json")["settings"]["seed"] == 7


def test_a_failed_write_leaves_the_earlier_file_whole(folder, capsys, monkeypatch):
    command = ["run", "survey.csv", *ITEMS, "--save", "a.json"]
    main(command)
    before = {path: path.read_bytes() for path in folder.iterdir()}

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert "a.json: No space left" in refusal(capsys, *command, "--seed", "1")
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_an_edited_results_file_is_kept(folder, capsys):
    assert main(["study", "study.json"]) == main(["study", "study.json"]) == 0
    ours = Path("study.csv").read_bytes()
    Path("study.csv").write_bytes(edited := ours.replace(b"mine", b"Mine"))
    assert "--force" in refusal(capsys, "study", "study.json") and Path("study.csv").read_bytes() == edited
    assert main(["study", "study.json", "--force"]) == 0 and Path("study.csv").read_bytes() == ours


def test_a_locked_results_file_does_not_end_a_study(folder, capsys, monkeypatch):
    replace = Path.replace

    def locked(self, target):
        if target.name == "study.csv":
            raise PermissionError(13, "Permission denied")
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", locked)
    monkeypatch.setattr("lc_app.cli.study._SECONDS_BETWEEN_WRITES", 0)
    assert main(["study", "study.json"]) == 0 and "Wrote study (2).csv" in capsys.readouterr().out
    assert b",6," in Path("study (2).csv").read_bytes()


@pytest.mark.parametrize(
    "line",
    ['[0, 6, ["undecided", "undecided"]]', '[1, 0, ["undecided", "undecided"]]', '[0, 0, ["undecided", "confounder"]]'],
)
def test_an_impossible_line_of_progress_is_not_counted(folder, capsys, line):
    main(["study", "study.json"])
    with Path("study.csv.progress").open("a", encoding="utf-8") as file:
        file.write(f"{line}\n")
    assert "Line 8" in refusal(capsys, "study", "study.json")


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_stops_the_dashboard_quietly(tmp_path):
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job inherits "ignore"
    with (tmp_path / "log").open("wb") as log, driver.serve(log=log) as server:
        signal.signal(signal.SIGINT, earlier)
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) in (0, 130)
    assert "Traceback" not in (tmp_path / "log").read_text(encoding="utf-8")


def test_the_dashboard_does_not_start_if_it_cannot_keep_uploads_off_the_disk(monkeypatch):
    monkeypatch.delattr("starlette.formparsers.MultiPartParser.spool_max_size")
    with pytest.raises(SystemExit, match="uploads could be written to disk"):
        privacy.keep_data_private()


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (
            "WARNING: Retrying … NewConnectionError …\nERROR: No matching distribution found for numba",
            "internet connection",
        ),
        ("ERROR: No matching distribution found for numba>=0.62.1", "not available for Python"),
        ("ERROR: Failed building wheel for llvmlite", "not available for Python"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
    ],
)
def test_a_failed_set_up_names_its_cause(output, cause):
    assert cause in start.explained(output)


@pytest.mark.parametrize(
    ("release", "machine", "words"), [((3, 14, 2), "arm64", "needs Python 3.15"), ((3, 15, 0), "x86_64", "Intel")]
)
def test_a_python_that_cannot_run_us_is_told_what_to_do(monkeypatch, release, machine, words):
    monkeypatch.setattr(start, "sys", SimpleNamespace(version_info=release, exit=sys.exit))
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    monkeypatch.setattr("platform.machine", lambda: machine)
    with pytest.raises(SystemExit, match=words):
        start.main([])


@pytest.mark.parametrize(("release", "is_rebuilt"), [("3.11.2", True), (platform.python_version(), False)])
def test_an_environment_of_another_python_is_rebuilt(monkeypatch, tmp_path, release, is_rebuilt):
    monkeypatch.setattr(start, "ENVIRONMENT", tmp_path)
    monkeypatch.setattr(start, "PYTHON", tmp_path / "python")
    (tmp_path / "python").touch()
    (tmp_path / "pyvenv.cfg").write_text(f"home = somewhere\nversion = {release}\n")
    made = []
    monkeypatch.setattr("venv.create", lambda folder, clear, **options: made.append((folder, clear)))
    monkeypatch.setattr("subprocess.run", lambda *command, **options: SimpleNamespace(returncode=0))
    start.install("")
    assert made == ([(tmp_path, True)] if is_rebuilt else [])
