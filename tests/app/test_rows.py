"""Codes, copies and the choice of rows, through the pages and the command line."""

import json

import numpy as np
import pandas as pd
import pytest

import lc_core as lc
from lc_app.cli.main import main
from lc_app.report.document import document_of
from lc_app.runs.pair import Pair
from lc_app.runs.saved import SavedAnalysis
from lc_core.base import Settings
from tests.app.test_designs import ETA, ITEMS, XI, printed, saved
from tests.app.test_pages import choose, opened, press, show, upload, warnings, work
from tests.core.test_designs import X, Y, pooled  # noqa: F401
from tests.survey.test_panels import labelled

AGREE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def answers(n=200, **more):
    return lc.simulate("floor", n=n).astype(int).assign(**more)


def content(frame):
    return frame.to_csv(index=False).encode()


def with_condition(frame, column, comparison):
    page = show(upload(opened("analyse"), "a.csv", content(frame)), **{"panel-choose_rows": True})
    labelled(page.selectbox, "Add a condition that rows must meet").select(column)
    labelled(show(page, **{"panel-choose_rows": True}).selectbox, f"Keep rows where {column}").select(comparison)
    return show(page, **{"panel-choose_rows": True})


def chosen(page, column):
    return set(work(page).survey.select_rows(work(page).choices.rows)[0][column])


def test_a_filter_keeps_its_answers_through_a_renumbering_and_in_the_next_file():
    four = [each for each in AGREE if each != "Neutral"]
    page = with_condition(answers(check=four * 50, step=[1, 2, 4, 5] * 50), "check", ">=")
    labelled(page.selectbox, "Limit for check").select("Agree")
    assert chosen(choose(show(page), xi=XI, eta=ETA), "step") == {4, 5}
    press(
        upload(page, "b.csv", content(answers(check=AGREE * 40, step=[1, 2, 3, 4, 5] * 40))),
        "Apply the earlier choices",
    )
    assert chosen(page, "step") == {4, 5}
    work(page).reread(lc.ReadOptions(answer_codes={"check": dict(zip(AGREE, [5, 4, 3, 2, 1], strict=True))}))
    assert chosen(show(page), "step") == {4, 5}


def test_comparing_ages_asks_about_the_words_among_them_in_one_form():
    page = with_condition(answers(age=[*range(11, 49), "twenty", "old"] * 5), "age", ">=")
    labelled(page.number_input, "Limit for age").set_value(48)
    show(page, **{"panel-reading": True})
    assert "words among the numbers" in warnings(page)
    assert [each.label for each in page.button].count("Use these numbers") == 1
    labelled(page.checkbox, "Treat the answers that I left blank as missing").check()
    assert chosen(press(page, "Use these numbers"), "age") == {48}


def test_a_saved_analysis_opens_although_its_data_raise_a_new_question():
    frame = answers()
    frame.loc[7, "x1"] = 44
    stored = SavedAnalysis(Pair(Settings(tuple(XI), tuple(ETA))), "a.csv", "").to_json().encode()
    page = upload(upload(opened("analyse"), "a.json", stored), "a.csv", content(frame))
    assert work(page).choices.settings.xi == tuple(XI) and "The value 44 in x1" in warnings(page)


def test_the_command_line_names_the_flag_that_settles_a_question(tmp_path, capsys):
    frame = answers()
    frame.loc[7, "x1"] = 44
    with pytest.raises(SystemExit):
        main(["run", str(saved(frame, tmp_path / "a.csv")), *ITEMS])
    assert '--missing "x1=44"' in capsys.readouterr().err


def test_pasted_rows_count_once_unless_kept_or_saved_by_an_earlier_version(tmp_path, capsys):
    file, store = saved(pd.concat([answers(), answers()]), tmp_path / "a.csv"), tmp_path / "a.json"
    assert printed(capsys, "run", file, *ITEMS, "--save", store)["n"] == 200
    run = SavedAnalysis.from_json(store.read_bytes()).recipe.run(lc.read_survey(file))
    assert "200 that were exact copies of other cases" in " ".join(document_of(run).method)
    assert printed(capsys, "run", file, *ITEMS, "--keep-copies")["n"] == 400
    store.write_text(json.dumps(json.loads(store.read_bytes()) | {"version": 2}))
    assert printed(capsys, "run", file, "--load", store)["n"] == 400


def test_rows_that_answer_alike_are_clusters_under_any_name(tmp_path, capsys):
    rng, team = np.random.default_rng(1), np.arange(600) // 15
    shared = 0.55 * rng.standard_normal(40)[team, None] + 0.6 * rng.standard_normal((600, 1))
    frame = pd.DataFrame((3 + shared + 0.9 * rng.standard_normal((600, 6))).round().clip(1, 5), columns=XI + ETA)
    file = saved(frame.assign(einheit=team), tmp_path / "a.csv")
    assert lc.read_survey(file).respondents.cluster_column == "einheit"
    assert printed(capsys, "run", file, *ITEMS)["settings"]["cluster"] == "einheit"


def test_a_grouping_is_tried_whatever_it_is_called(pooled):  # noqa: F811
    names = ["arm", "Status", "case", "mode"]
    groups = np.where(pooled.diagnosis == pooled.diagnosis.iloc[0], "clinic", "community")
    survey = lc.read_survey(content(pooled[[*X, *Y]].assign(**dict.fromkeys(names, groups))))
    assert Pair(Settings(tuple(X), tuple(Y))).with_suspects(survey).suspects == tuple(names)


def test_an_items_reversed_copy_is_no_suspect():
    survey = lc.read_survey(content(answers(x2R=lambda own: 6 - own.x2, age=np.arange(200) % 37 + 20)))
    assert Pair(Settings(tuple(XI), tuple(ETA))).with_suspects(survey).suspects == ("age",)
