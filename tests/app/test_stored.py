"""What a release wrote opens whole. The files in tests/stored are as that release wrote them: never edit one."""

import json
from pathlib import Path

import pandas as pd
import pytest

import lc_core as lc
from lc_app.cli.main import main
from lc_app.runs.migration import from_version_2
from lc_app.runs.pair import Pair

STORED = Path(__file__).parents[1] / "stored"


def repeated(capsys, command, saved, *more, file="survey.csv"):
    assert main([command, str(STORED / file), "--load", str(saved), "--json", *more]) == 0
    return json.loads(capsys.readouterr().out)


def test_a_pair_of_version_2_keeps_every_choice(capsys):
    found = repeated(capsys, "run", STORED / "analysis-2.json")
    stored = json.loads((STORED / "analysis-2.json").read_bytes())["analysis"]["recipe"]["settings"]
    assert found["settings"].items() >= stored.items()
    assert [step["remaining"] for step in found["exclusions"]] == [420, 402, 361, 306, 300]
    assert "Treated -9 in y3 (11 cells) as missing: you chose so." in found["notes"]
    assert found["lc"]["ci"] == pytest.approx([0.0333551046, 0.1056189357])
    assert any("rule has changed" in warning for warning in found["warnings"])
    assert not any("not the data" in warning for warning in found["warnings"])


def test_a_filter_of_version_2_keeps_its_people_and_is_saved_by_its_answers(capsys, tmp_path):
    flags = ["run", str(STORED / "survey.csv"), "--load", str(STORED / "renumbered-2.json")]
    assert main([*flags, "--save", str(tmp_path / "again.json")]) == 0
    assert "Did not have at least 2, coded 4 in s1" in capsys.readouterr().out
    rows = json.loads((tmp_path / "again.json").read_bytes())["analysis"]["recipe"]["rows"]
    assert [each["values"] for each in rows["conditions"]] == [[4], [2, 3, 4], ["Rarely"]]
    for saved, more in ((STORED / "renumbered-2.json", []), (tmp_path / "again.json", ["--order=s1=1|2|3|4|5"])):
        found = repeated(capsys, "run", saved, *more)
        assert [step["remaining"] for step in found["exclusions"]] == [420, 382, 294, 239]


@pytest.mark.parametrize(
    ("condition", "rows"),
    [(("<", 6), [0, 1, 2]), (("!=", 6), [0, 1, 2]), (("=", 3), [2]), ((">", 1.5), [1, 2]), (("=", (1, 9)), [0])],
)
def test_numbers_of_version_2_are_not_taken_for_the_files_codes(condition, rows):
    reading = lc.ReadOptions(answer_codes={"q": {"1": 1, "2": 2, "6": 3, "9": None}})
    old = Pair(reading=reading, rows=lc.RowFilter(conditions=[lc.Condition("q", *condition)]))
    survey = lc.read_survey(b"q,x\n1,1\n2,1\n6,2\n9,2\n", options=reading)
    assert survey.select_rows(from_version_2(old).rows)[0].index.tolist() == rows


def test_a_map_of_version_2_keeps_every_choice(capsys):
    found = repeated(capsys, "map", STORED / "map-2.json")
    pairs = {(pair["xi"], pair["eta"]): pair for pair in found["pairs"]}
    assert {names: pair["n"] for names, pair in pairs.items()} == {
        ("Stress", "Sleep"): 366,
        ("Stress", "Mood"): 377,
        ("Sleep", "Mood"): 366,
    }
    first = pairs["Stress", "Sleep"]
    assert first["settings"]["covariates"] == ["site"] and first["explanations"]["eta->xi"]["is_impossible"]
    assert first["lc"]["ci"] == pytest.approx([0.2900879473, 2.1383090438])
    assert not any("not the data" in warning for warning in found["warnings"])


def test_a_join_of_version_3_keeps_every_choice(capsys):
    found = repeated(capsys, "run", STORED / "joined-3.json", file="wave1.csv")
    assert [step["remaining"] for step in found["exclusions"]] == [130, 125, 113]
    assert "Treated 9 in y1_t2 (4 cells) as missing: you chose so." in found["notes"]
    assert found["lc"]["ci"] == pytest.approx([-0.3504160322, 0.5757825752])
    assert not any("not the data" in warning for warning in found["warnings"])


def test_a_study_of_version_2_is_written_back_as_it_was():
    text = (STORED / "study-2.json").read_text(encoding="utf-8")
    study = lc.Study.from_json(text)
    model = study.models["styles"]
    assert (model.extremity, model.straight_liners, model.eta.bend, study.rulings) == (0.3, 0.03, 0.2, True)
    assert json.loads(study.to_json()) == json.loads(text)


def test_a_progress_file_of_version_2_resumes_with_its_verdicts_redone(tmp_path, capsys):
    header, *lines = (STORED / "progress-2.jsonl").read_text().splitlines()
    # Outcomes that no run would give, to see that they survive.
    marked = [[cell, number, ["not analysable"] * len(outcomes)] for cell, number, outcomes in map(json.loads, lines)]
    out = tmp_path / "out.csv"
    out.with_suffix(".csv.progress").write_text("\n".join([header, *map(json.dumps, marked), ""]))
    assert main(["study", str(STORED / "study-2.json"), "--out", str(out)]) == 0
    table = pd.read_csv(out)
    kept = table[table.outcome == "not analysable"].groupby("method")["count"].sum()
    assert kept.to_dict() == {"dda": len(lines), "lc": len(lines), "ruling": 0, "verdict": 0}
    assert "their verdicts are worked out again" in capsys.readouterr().err
    assert set(table.data_sets) == {3}
