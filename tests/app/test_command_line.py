import json
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import docx
import pandas as pd
import pytest

import lc_core as lc
from lc_app.cli.main import main
from lc_app.runs.saved import RULE_HAS_CHANGED, SavedAnalysis
from tests.survey.files import sav

ITEMS = ["--xi", "x1,x2,x3", "--eta", "y1,y2,y3", "--n-boot", "100"]
TESTS = Path(__file__).parents[1]
STUDY = lc.Study(
    {"skewed": lc.Model(xi=lc.Construct(lc.Source("chi2")))},
    n=150,
    replications=20,
    n_boot=40,
    dda_tests=("hsic_gamma",),
    alphas=(0.05, 0.5),
)


@pytest.fixture
def file(causal, tmp_path):
    causal.to_csv(tmp_path / "survey.csv", index=False)
    return str(tmp_path / "survey.csv")


@pytest.fixture
def study_file(tmp_path):
    (tmp_path / "study.json").write_text(STUDY.to_json(), encoding="utf-8")
    return tmp_path / "study.json"


def run_json(capsys, *arguments):
    assert main(["run", *map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def refusal(capsys, *arguments):
    capsys.readouterr()
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, arguments)))
    printed = capsys.readouterr()
    assert (stop.value.code, printed.out, printed.err.count("\n")) == (2, "", 1)
    return printed.err


def wait_for_lines(path, count):
    for _ in range(2400):
        if path.exists() and path.read_bytes().count(b"\n") >= count:
            return
        time.sleep(0.05)
    pytest.fail("The study made no progress")


@cache
def local_counts():
    return lc.run_study(STUDY)["count"].tolist()


def assert_same_as_local(path):
    assert pd.read_csv(path)["count"].tolist() == local_counts()


def test_a_files_filter_and_weight_are_asked_about_and_saved(capsys, causal, tmp_path):
    file, saved, report = tmp_path / "s.sav", tmp_path / "saved.json", tmp_path / "report.docx"
    data = causal[:200].assign(**{"filter_$": [0.0, 1, 1, 1] * 50, "w": 2.0})
    file.write_bytes(sav(data, weight_place=data.shape[1]))
    assert "--no-own-filter" in refusal(capsys, "run", file, *ITEMS, "--unweighted")
    assert "--unweighted" in refusal(capsys, "run", file, *ITEMS, "--no-own-filter")
    first = run_json(capsys, file, *ITEMS, "--own-filter", "--unweighted", "--save", saved, "--report", report)
    assert [step["remaining"] for step in first["exclusions"]][:2] == [200, 150]
    assert (first["n"], run_json(capsys, file, "--load", saved)["lc"]) == (150, first["lc"])
    assert run_json(capsys, file, "--load", saved, "--no-own-filter")["n"] == 200
    method = " ".join(each.text for each in docx.Document(report).paragraphs)
    assert "We excluded 50 not selected by the data set's filter" in method and "were unweighted" in method


@pytest.mark.parametrize("command", [[], ["run"]])
def test_version(capsys, command):
    assert main([*command, "--version"]) == 0
    assert capsys.readouterr().out == f"Latent Causation {lc.__version__}\n"


def test_json_has_the_numbers_of_the_python_call(capsys, file, causal):
    found, expected = run_json(capsys, file, *ITEMS), lc.analyse(causal, *lc.Model().columns, n_boot=100)
    assert (found["direction"], found["n"]) == ("xi->eta", 1200)
    assert [found["lc"]["forward"], *found["lc"]["ci"]] == pytest.approx([expected.lc.forward, *expected.lc.ci])
    assert found["explanations"]["eta->xi"] == {
        "gap": pytest.approx(expected.explanations["eta->xi"].gap, abs=0.01),
        "ruled_out": True,
        "is_impossible": False,
    }
    assert found["checks"]["common_cause"]["threshold"] == pytest.approx(expected.checks[1].threshold, abs=1e-3)
    assert all(each["statistic"] >= each["threshold"] for each in found["checks"].values())
    assert found["latent_correlation"] == pytest.approx(expected.latent_correlation, abs=1e-3)


def test_refusals_exit_2_with_one_message(capsys, file, tmp_path):
    assert "no column “nope”" in refusal(capsys, "run", file, "--xi", "nope", "--eta", "y1")
    assert "cannot be opened" in refusal(capsys, "run", tmp_path / "absent.csv", *ITEMS)
    assert "--xi" in refusal(capsys, "run", file)
    assert "is the data file" in refusal(capsys, "run", file, *ITEMS, "--save", file)
    assert ".html or .docx" in refusal(capsys, "run", file, *ITEMS, "--report", "report.pdf")
    assert "not valid JSON" in refusal(capsys, "study", file)
    assert "port" in refusal(capsys, "--port", "99999")


def test_a_saved_analysis_repeats_and_notices_other_data(capsys, file, causal, tmp_path):
    saved = tmp_path / "saved.json"
    first = run_json(capsys, file, *ITEMS, "--seed", 7, "--scoring", "factor", "--save", saved)
    causal.iloc[:, ::-1].to_excel(tmp_path / "same.xlsx", index=False)
    assert run_json(capsys, file, "--load", saved) == first
    assert run_json(capsys, tmp_path / "same.xlsx", "--load", saved)["warnings"] == []
    causal.head(900).to_csv(file, index=False)
    assert "not the data" in run_json(capsys, file, "--load", saved)["warnings"][0]
    causal.drop(columns="y2").to_csv(file, index=False)
    assert "no column “y2”" in refusal(capsys, "run", file, "--load", saved)


@pytest.mark.parametrize(
    "command", [["run", *ITEMS], ["map", "--construct=A=x1,x2", "--construct=B=y1,y2", "--construct=C=y3,x3"]]
)
def test_a_saved_analysis_notices_a_change_in_the_columns_that_it_screened(capsys, causal, tmp_path, command):
    data, file, saved = (
        causal[:100].assign(sex=[0, 1] * 50, age=[20, 31, 45, 58] * 25),
        tmp_path / "a.csv",
        tmp_path / "a",
    )
    data.to_csv(file, index=False)
    assert main([command[0], str(file), *command[1:], "--n-boot=40", f"--save={saved}"]) == 0

    def warnings(other):
        return " ".join(
            SavedAnalysis.from_json(saved.read_bytes()).warnings(lc.read_survey(other.to_csv(index=False).encode()))
        )

    assert warnings(data.iloc[:, ::-1]) == ""
    assert "not the data" in warnings(data.assign(sex=[0, 0, 1, 1] * 25))
    assert "not the data" in warnings(data.drop(columns="age"))
    assert "check “clinic”" in warnings(data.assign(clinic=[0, 0, 0, 1] * 25))


def test_saved_analysis_of_version_1_gives_its_numbers(capsys):
    found = run_json(
        capsys, TESTS / "reference" / "likert_reversed.csv", "--load", TESTS / "stored" / "analysis-1.json"
    )
    assert found["warnings"] == [RULE_HAS_CHANGED] and found["settings"]["names"] == ["Stress", "Sleep"]
    assert found["lc"]["ci"] == pytest.approx([-0.12568557, 1.04677095])


def test_a_killed_study_resumes(capsys, study_file):
    progress = study_file.with_suffix(".csv.progress")
    with subprocess.Popen([sys.executable, "-m", "lc_app", "study", study_file], stderr=subprocess.DEVNULL) as process:
        wait_for_lines(progress, 4)
        process.kill()
    before = progress.read_bytes()
    assert before.count(b"\n") <= STUDY.size
    progress.write_bytes(before + b'[0, 19, ["und')
    assert main(["study", str(study_file)]) == 0
    assert progress.read_bytes().count(b"\n") == STUDY.size + 1
    assert_same_as_local(study_file.with_suffix(".csv"))
    capsys.readouterr()
    study_file.write_text(STUDY.to_json().replace('"seed": 0', '"seed": 1'), encoding="utf-8")
    assert "another study" in refusal(capsys, "study", study_file)


def test_groups_and_a_word_report(capsys, causal, tmp_path):
    data = causal.assign(site=["north"] * 700 + ["south"] * 480 + ["west"] * 20)
    data.to_csv(tmp_path / "sites.csv", index=False)
    found = run_json(capsys, tmp_path / "sites.csv", *ITEMS, "--group", "site", "--report", tmp_path / "x.docx")
    south = lc.latent_causation(data[data.site == "south"], *lc.Model().columns, n_boot=100)
    assert found["groups"]["south"]["lc"]["ci"] == pytest.approx(south.ci)
    assert {name: each["n"] for name, each in found["groups"].items()} == {"north": 700, "south": 480}
    assert list(found["groups_left_out"]) == ["west"]
    rows = [
        [cell.text for cell in row.cells[:2]]
        for table in docx.Document(tmp_path / "x.docx").tables
        for row in table.rows
    ]
    assert ["south", "480"] in rows


def test_a_progress_file_of_version_1_keeps_lc_and_redoes_the_verdicts(capsys, tmp_path):
    study = lc.Study.from_json((TESTS / "stored" / "study-1.json").read_bytes())
    header, *lines = (TESTS / "stored" / "progress-1.jsonl").read_text().splitlines()
    assert 0 < len(lines) < study.size
    # Outcomes that no run would give, to see which of them survive.
    marked = [[cell, number, ["not analysable"] * len(outcomes)] for cell, number, outcomes in map(json.loads, lines)]
    out, fresh = tmp_path / "out.csv", lc.run_study(study)
    for kept, text in ((0, lines), (len(lines), map(json.dumps, marked))):
        out.unlink(missing_ok=True)
        out.with_suffix(".csv.progress").write_text("\n".join([header, *text, ""]))
        for is_first in (True, False):
            assert main(["study", str(TESTS / "stored" / "study-1.json"), "--out", str(out)]) == 0
            assert ("rule has changed" in capsys.readouterr().err) == is_first
            table = pd.read_csv(out)
            refused = table[table.outcome == "not analysable"].groupby("method")["count"].sum()
            assert refused.get("lc", 0) == kept * len(study.statistics) * len(study.alphas) and not refused.get(
                "verdict"
            )
            assert kept or table["count"].tolist() == fresh["count"].tolist()


def test_conditions_exclusions_and_reading_warnings(capsys, causal, tmp_path):
    data = causal.assign(age=[17, 30, 40] * 400, check=[1, 1, 1, 0] * 300, last=1)
    data.loc[[1, 2], "y2"] = None
    path, saved = tmp_path / "people.csv", tmp_path / "saved.json"
    path.write_text(data.to_csv(index=False).replace(",30,1,1\n", ",30,1\n", 1))
    found = run_json(capsys, path, *ITEMS, "--where", "age>=18", "--where", "check=1", "--save", saved)
    assert [list(step.values()) for step in found["exclusions"]] == [
        ["Rows in the file", 0, 1200],
        ["Did not have at least 18 in age", 400, 800],
        ["Did not have “1” in check", 200, 600],
        ["Missing answers (y2)", 2, 598],
    ]
    assert (
        found["n"] == 598
        and "fewer cells" in found["warnings"][0]
        and found["reading_notes"] == lc.read_survey(path).notes
    )
    assert run_json(capsys, path, "--load", saved) == found
    main(["run", str(path), *ITEMS])
    printed = capsys.readouterr()
    assert "fewer cells" in printed.out and "fewer cells" in printed.err


def test_questions_about_items_groups_and_totals_stop_a_run(capsys, causal, tmp_path):
    gap, sides = TESTS / "awkward" / "csv_codes_with_gap.csv", ["--xi", "q1,q2", "--eta", "q3,q4", "--n-boot", "40"]
    assert "skip 2 and 3" in refusal(capsys, "run", gap, *sides)
    assert run_json(capsys, gap, *sides, "--order", "q1,q2,q3,q4=1|4|5|6|7")["n"] == 120
    causal.assign(site=[1, 2] * 599 + [9, 9]).to_csv(tmp_path / "sites.csv", index=False)
    assert "9 in site" in refusal(capsys, "run", tmp_path / "sites.csv", *ITEMS, "--group", "site")
    total = TESTS / "awkward" / "total_among_items.csv"
    assert "is a total" in refusal(capsys, "run", total, "--xi", "stress_tense,stress_total", "--eta", "isi_1,isi_2")
