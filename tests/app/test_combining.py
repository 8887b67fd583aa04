"""Several files on the command line and on the pages."""

import gc
import json
import runpy
import weakref

import docx
import pandas as pd
import pytest
from streamlit.runtime.state.common import TESTING_KEY

import lc_core as lc
from lc_app.cli.main import main
from lc_app.report.script import python_script
from lc_app.runs.files import read_files
from lc_app.runs.pair import Pair
from lc_app.runs.saved import SavedAnalysis
from tests.app.test_command_line import refusal, run_json
from tests.app.test_pages import _wait_for_jobs, attended, choose, opened, press, show, upload, warnings, work  # noqa: F401
from tests.survey.files import sav, workbook

XI, ETA = ["q1", "q2", "q3"], ["q1_wave2", "q2_wave2", "q3_wave2"]
ITEMS = ["--xi", ",".join(XI), "--eta", ",".join(ETA), "--n-boot", "100"]


@pytest.fixture(scope="module")
def waves():
    """Of 200 people, 10 miss the second wave and 5 the first; one writes her code in capitals, one answers twice."""
    data = lc.simulate("skewed", n=200, seed=3).rank(pct=True).mul(4.99).astype(int).add(1)
    data.index = [f"p{at}" for at in range(200)]
    first, second = (data.filter(like=side).set_axis(XI, axis=1) for side in "xy")
    second = second[10:].rename(index={"p20": "P20"})
    second = pd.concat([second, second[-1:]])[::-1]
    return first[:195].to_csv(index_label="id").encode(), second.to_csv(index_label="PID").encode()


@pytest.fixture
def joining(waves, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in zip(("wave1.csv", "wave2.csv"), waves, strict=True):
        (tmp_path / name).write_bytes(content)
    return ["wave1.csv", "--join", "wave2.csv", "--on", "id,PID"]


def test_a_join_is_reported_saved_and_scripted(capsys, joining, tmp_path):
    assert "“p199”" in refusal(capsys, "run", *joining, *ITEMS)
    flags = [*joining, *ITEMS, "--repeats", "first"]
    assert "--loose-ids" in run_json(capsys, *flags)["warnings"][0]
    found = run_json(capsys, *flags, "--loose-ids", "--save", "saved.json", "--report", "report.docx")
    assert [step["remaining"] for step in found["exclusions"]] == [200, 195, 185]
    method = " ".join(each.text for each in docx.Document("report.docx").paragraphs)
    assert "185 occurred in both, 10 only in the former, and 5 only in the latter" in method
    assert "kept its first record, which left out one record" in method and "p199" not in method
    again = run_json(capsys, "wave1.csv", "--load", "saved.json")
    assert (again["lc"], again["warnings"]) == (found["lc"], found["warnings"])
    (tmp_path / "later.csv").write_bytes((tmp_path / "wave2.csv").read_bytes())
    assert run_json(capsys, "wave1.csv", "--join", "later.csv", "--load", "saved.json")["lc"] == found["lc"]
    assert "data file" in refusal(capsys, "run", *flags, "--save", "wave2.csv", "--force")

    recipe = SavedAnalysis.from_json((tmp_path / "saved.json").read_bytes()).recipe
    run = recipe.run(read_files(recipe.files, [tmp_path / "wave1.csv", tmp_path / "wave2.csv"]))
    (tmp_path / "script.py").write_text(python_script(run), encoding="utf-8")
    assert list(runpy.run_path("script.py")["analysis"].lc.ci) == found["lc"]["ci"]
    assert capsys.readouterr().err == ""


def test_corrections_reach_the_right_file(capsys, joining, tmp_path):
    run_json(capsys, *joining, *ITEMS, "--repeats=last", "--missing=q1_wave2=8", "--with=--missing q2=9", "--save=s")
    readings = [each["reading"] for each in json.loads((tmp_path / "s").read_bytes())["analysis"]["recipe"]["files"]]
    assert [each["missing_codes"] for each in readings] == [{}, {"q1": [8], "q2": [9]}]


def test_the_command_line_lists_who_would_match(capsys, joining):
    assert main(["match", *joining]) == 0
    summary, _, *lines = capsys.readouterr().out.splitlines()
    assert "184 in both" in summary and len(lines) == 17 and "p20 / P20" in lines[0]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--join", "wave2.csv"], "--on id"),
        (["--on", "id"], "need --join"),
        (["--stack", "wave2.csv", "--with=--what"], "--what"),
        (["--stack", "absent.csv"], "absent.csv"),
        (["--stack", "wave2.csv", "--missing", "q9=1"], "“q9”"),
    ],
)
def test_refusals(capsys, joining, flags, words):
    assert words in refusal(capsys, "run", "wave1.csv", *flags, *ITEMS)


def answer(page, label, value):
    next(each for each in page.radio if label in each.label).set_value(value)
    return combining(page)


def combining(page):
    return show(page, **{"panel-combine": True})


def click(page, label):
    page.session_state["panel-combine"] = True
    return press(page, label)


def joined_page(waves):
    page = choose(upload(attended(), "wave1.csv", waves[0]), xi=XI, n_boot=100)
    assert "Join or stack files" not in [each.label for each in page.expander]
    choose(upload(page, "wave2.csv", waves[1]), eta=XI)
    work(page).reread(lc.ReadOptions(missing_codes={"q3": (9,)}))
    answer(answer(combining(page), "Who is in", "join"), "Case, spaces", True)
    assert next(each for each in page.button if each.label == "Combine the files").disabled
    return click(answer(page, "several rows", "first"), "Combine the files")


def desk(page):
    return page.session_state["visit"].store["analyse"]


def test_choices_follow_their_columns_through_every_change(waves):
    page = joined_page(waves)
    chosen = work(page).choices.settings
    assert (list(chosen.xi), list(chosen.eta), len(desk(page).works)) == (XI, ETA, 1)
    desk(page).reread(lc.ReadOptions(missing_codes={"q3_wave2": (8,), "q1": (7,)}))
    codes = [{"q1": (7,)}, {"q3": (8, 9)}]
    assert [each.reading.missing_codes for each in work(page).files] == codes

    click(answer(combining(page), "Case, spaces", False), "Apply the change")
    assert (len(work(page).survey.data), work(page).choices.settings) == (201, chosen)

    combining(upload(page, "final.csv", waves[1] + b"p1,1,2,3\n"))
    next(each for each in page.selectbox if each.label == "What to do").select("Put final in place of wave2")
    next(each for each in combining(page).text_input if each.label == "Short name for final").set_value("t 2")
    click(combining(page), "Combine the files")
    assert work(page).choices.settings.eta == ("q1_t_2", "q2_t_2", "q3_t_2")
    assert work(page).name == "wave1.csv + final.csv"

    click(combining(page), "Take t 2 out")
    first, second = desk(page).works
    assert (first.name, first.choices.settings.xi, first.choices.reading.missing_codes) == (
        "wave1.csv",
        chosen.xi,
        codes[0],
    )
    assert (second.name, list(second.choices.settings.eta), first.choices.settings.eta) == ("final.csv", XI, ())


def test_a_saved_join_waits_for_each_file_and_closing_frees_them(waves):
    page = press(joined_page(waves), "Run")
    saved = SavedAnalysis.of(work(page).parts[Pair].run)
    survey = weakref.ref(work(page).survey)
    press(page, "Close these data")
    page._session_state[TESTING_KEY].clear()
    gc.collect()
    assert survey() is None and "analyse" not in page.session_state["visit"].store

    upload(upload(page, "analysis.json", saved.to_json().encode()), "wave2.csv", waves[1])
    assert "“wave1.csv”." in page.info[0].value
    upload(page, "wrong.csv", b"a,b\n" + b"1,2\n" * 30)
    assert "does not fit wrong.csv" in warnings(page)
    upload(page, "renamed.csv", waves[0])
    assert "these are its data" in page.success[0].value and work(page).recipe(Pair).settings == saved.recipe.settings


def test_two_sheets_are_stacked_and_one_answer_settles_both():
    rows = [[["nie", "oft", "immer"][at % 3], at % 5 + 1] for at in range(31)]
    book = workbook({"north": [["q", "x"], *rows], "south": [["q", "x"], *([3, 1] for _ in range(20))]})
    page = click(combining(upload(opened("map"), "sites.xlsx", book)), "Combine the files")
    (question,) = work(page).survey.open_questions(["q"])
    desk(page).reread(lc.ReadOptions().with_answers(question.about.columns, {"nie": 1, "oft": 2, "immer": 3}))
    assert work(page).survey.categories["q"] == {1: 11, 2: 10, 3: 30}
    assert work(page).survey.categories["file"] == {"north": 31, "south": 20}


def test_a_files_weight_is_offered(causal, capsys, tmp_path):
    content = sav(causal[:100].assign(w=[1.0, 3] * 50), weight_place=7)
    page = choose(upload(opened("analyse"), "s.sav", content), xi=["x1", "x2"], eta=["y1", "y2"])

    def is_blocked():
        return next(each for each in page.button if each.label == "Run").disabled

    assert is_blocked() and "rescaling them changes nothing" in warnings(page)
    answer(page, "weight", "w")
    assert work(page).choices.settings.weights == "w" and not is_blocked()
    show(page, **{"panel-reading": True})
    answer(page, "weight", "")
    assert work(page).choices.settings.weights is None and not is_blocked()

    (tmp_path / "s.sav").write_bytes(content)
    flags = [tmp_path / "s.sav", "--xi=x1,x2", "--eta=y1,y2", "--n-boot=100"]
    assert '--weights "w"' in refusal(capsys, "run", *flags)
    assert "may be frequencies" in run_json(capsys, *flags, "--weights=w")["warnings"][0]
