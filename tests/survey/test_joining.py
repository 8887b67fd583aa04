from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import lc_core as lc
from lc_core.survey import READING_WARNINGS, likely_identifiers, limits
from lc_core.survey.columns import FileLayout, RawTable, column_of
from lc_core.survey.interpret import interpret
from tests.survey import files

AGREE = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]


def read(name, options=None, **columns):
    content = pd.DataFrame(columns).to_csv(index=False).encode()
    return lc.read_survey(content, name=f"{name}.csv", options=options)


def items(answers, n=120, seed=0, stem="q"):
    rng = np.random.default_rng(seed)
    level = rng.normal(size=n)
    ranks = (pd.Series(level + 0.6 * rng.normal(size=n)).rank().to_numpy(int) - 1 for _ in range(3))
    return {f"{stem}{at}": np.array(answers)[own * len(answers) // n] for at, own in enumerate(ranks, 1)}


def table(survey):
    return survey.data.fillna({name: 0 if survey.is_numeric(name) else "" for name in survey.data}).to_dict("list")


def warnings(survey):
    return [note.kind for note in survey.handling if note.kind in READING_WARNINGS]


def test_everybody_stays_and_blank_identifiers_match_nobody():
    first = read("a", id=[3, 1, None, 2, -99], q=[1, 2, 3, 4, 5], x=[5, 6, 7, 8, 9])
    second = read("b", PID=[2, None, 4, 3, -99], q=[1, 2, 3, 4, 5])
    joined = lc.join_surveys(first, second, on="id", second_on="PID")
    assert table(joined) == {
        "id": [3, 1, 0, 2, -99, 0, 4, -99],
        "q": [1, 2, 3, 4, 5, 0, 0, 0],
        "x": [5, 6, 7, 8, 9, 0, 0, 0],
        "q_b": [4, 0, 0, 1, 0, 2, 3, 5],
    }
    assert "2 in both, 1 only in “a” and 1 only in “b”. No match is possible for 4 rows" in " ".join(joined.notes)
    assert table(first)["id"] == [3, 1, 0, 2, -99] and list(second.data) == ["PID", "q"]


def test_identifiers_that_are_written_differently():
    first = read("a", id=["AB 01", "cd2", "ef3", "007"], x=[1, 2, 3, 4])
    second = read("b", id=["ab1", "cd2", "ef30", "7"], y=[1, 2, 3, 4])
    strict, loose = (lc.join_surveys(first, second, on="id", loose=each) for each in (None, True))
    assert (table(strict)["y"], warnings(strict)) == ([0, 2, 0, 0, 1, 3, 4], ["alike in doubt"])
    assert (table(loose)["y"], warnings(loose)) == ([1, 2, 0, 4, 3], [])
    assert not warnings(lc.join_surveys(first, second, on="id", loose=False))
    found = lc.match_surveys(first, second, "id", loose=True).findings
    assert found["spellings"].tolist()[:2] == ["AB 01 / ab1", "007 / 7"]
    assert found["finding"].tolist()[2:] == ["only in a", "only in b", "matched"]
    assert not any("AB 01" in note or "ef3" in note for note in strict.notes + loose.notes)


def test_a_stray_word_among_numbers_and_long_numbers_change_no_match():
    joined = lc.join_surveys(
        read("a", id=["007", "010"], x=[1, 2]), read("b", id=["010", "t", "007"], y=[1, 2, 3]), "id"
    )
    assert table(joined)["y"] == [3, 1, 2]
    long = ["12345678901234567891", "12345678901234567892"]
    assert table(lc.join_surveys(read("a", id=long, x=[1, 2]), read("b", id=long[::-1], y=[1, 2]), "id"))["y"] == [2, 1]


@pytest.mark.parametrize(
    ("repeats", "x", "y", "said"),
    [
        ("first", [1, 2], [3, 5], "left out 1 row"),
        ("last", [1, 2], [4, 5], "left out 1 row"),
        ("all", [1, 1, 2], [3, 4, 5], "made 2 rows share"),
    ],
)
def test_repeated_identifiers_need_a_choice(repeats, x, y, said):
    first, second = read("a", id=["p", "q"], x=[1, 2]), read("b", id=["p", "p", "q"], y=[3, 4, 5])
    with pytest.raises(lc.InputError, match="same identifier: “p”"):
        lc.join_surveys(first, second, on="id")
    joined = lc.join_surveys(first, second, on="id", repeats=repeats)
    assert (table(joined)["x"], table(joined)["y"]) == (x, y) and said in " ".join(joined.notes)
    assert joined.respondents.id_column == ("id" if repeats == "all" else None)


def test_previews_take_no_part_and_are_left_out():
    first = read("a", id=[1, 2], x=[1, 2])
    second = read("b", id=[1, 1, 2], Status=["Survey Preview", "IP Address", "IP Address"], y=[3, 4, 5])
    joined = lc.join_surveys(first, second, on="id")
    assert joined.select_rows()[0]["y"].tolist() == [4, 5] and joined.exclusions()["remaining"].tolist() == [3, 2]


def test_labels_codes_answers_and_questions_follow_their_columns():
    ids = range(120)
    first = read("wave1", id=ids, **items(AGREE))
    coded = pd.DataFrame({"id": ids} | items([0.0, 1, 2, 3], seed=1) | items([0.0, 1, 2, 3], seed=2, stem="z"))
    coded.loc[:4, ["q1", "z1"]] = -1
    content = files.sav(coded[::-1], column_labels={"q1": "Calm"}, variable_value_labels={"q2": {0: "never"}})
    options = lc.ReadOptions(missing_codes={"q1": (-1,)})
    joined = lc.join_surveys(first, lc.read_survey(content, name="wave2.sav", options=options), on="id")
    assert (joined.labels["q1_wave2"], joined.value_labels["q2_wave2"]) == ("Calm", {0: "never"})
    assert joined.data["q1_wave2"].isna().tolist() == [True] * 5 + [False] * 115
    assert [each.about.columns for each in joined.open_questions(["q1", "q1_wave2", "z1"])] == [["z1"]]
    assert list(joined.scales) == ["q1…q3", "q1_wave2…q3_wave2", "z1…z3"]
    assert joined.waves["q1"].time < joined.waves["q1_wave2"].time
    assert len(joined.select_rows(lc.RowFilter("q1", ("Agree",)))[0]) == 24


def test_three_files_and_names_that_are_taken():
    first, more = read("a", id=[1, 2], q=[1, 2], q_b=[3, 4]), read("b", id=[1, 2], q=[5, 6])
    joined = lc.join_surveys(lc.join_surveys(first, more, "id"), more, "id")
    assert list(joined.data) == ["id", "q", "q_b", "q_b (2)", "q_file_3"]


def test_stacking_says_where_each_row_came_from():
    first, second = read("north", q=[1, 2], file=[7, 8]), read("south", Q=[3, 4], z=["u", "v"])
    stacked = lc.join_surveys(lc.join_surveys(first, second, on=None), read("west", q=[5], z=["w"]), on=None)
    assert table(stacked) == {
        "q": [1, 2, 3, 4, 5],
        "file": [7, 8, 0, 0, 0],
        "z": ["", "", "u", "v", "w"],
        "file (2)": ["north", "north", "south", "south", "west"],
    }
    assert stacked.categories["file (2)"] == {"north": 2, "south": 2, "west": 1}


def test_an_answer_that_nobody_chose_at_one_site_shifts_nothing():
    four, five = items([*AGREE[:2], *AGREE[3:]], n=20), items(AGREE, seed=1)
    assert read("a", **four).data["q1"].max() == 4
    stacked = lc.join_surveys(read("a", **four), read("b", **five))
    whole = read("all", **{name: [*four[name], *five[name]] for name in four})
    pd.testing.assert_frame_equal(stacked.data[list(four)], whole.data)
    assert stacked.value_labels == whole.value_labels and list(stacked.scales) == ["q1…q3"]


def test_an_order_that_was_set_in_one_file_holds_for_the_same_words_in_the_other():
    words, order = ["nie", "selten", "oft"], lc.ReadOptions(answer_codes={"q1": {"nie": 0, "selten": 1, "oft": 2}})
    second = read("b", **items(words, seed=1))
    assert len(lc.join_surveys(read("a", **items(words)), second).open_questions(["q1", "q2"])) == 1
    stacked = lc.join_surveys(read("a", order, **items(words)), second)
    assert stacked.categories["q3"] == {0: 80, 1: 80, 2: 80} and not stacked.open_questions(["q1", "q2"])


def test_a_doubt_about_a_files_own_order_survives_stacking():
    words = items(AGREE)
    columns = [
        replace(column_of(name, pd.Series(words[name])), declared_order=[*AGREE[1:], AGREE[0]]) for name in words
    ]
    site = interpret(RawTable(columns, FileLayout("R")), lc.ReadOptions())
    assert "own order" in lc.join_surveys(site, site).open_questions(["q1"])[0]


def test_other_codes_for_the_same_answers_are_not_mixed():
    def site(name, labels):
        return lc.read_survey(
            files.sav(pd.DataFrame({"sex": [1.0, 2], "x": [3, 4]}), variable_value_labels={"sex": labels}), name=name
        )

    first = site("a", {1: "male", 2: "female"})
    stacked = lc.join_surveys(first, site("b", {1: "female", 2: "male"}))
    assert (table(stacked)["sex_b"], warnings(stacked)) == ([0, 0, 1, 2], ["coded differently"])
    translated = lc.join_surveys(first, site("b", {1: "Mann", 2: "Frau"}))
    assert (table(translated)["sex"], warnings(translated)) == ([1, 2, 1, 2], ["worded differently"])
    assert warnings(lc.join_surveys(read("a", **items(range(5))), read("b", **items(range(1, 6))))) == [
        "shifted answers"
    ]


def test_sites_that_each_count_from_one_are_other_people_but_waves_and_copies_are_not():
    own = {"id": range(1, 121)} | items(range(1, 6)) | items(range(1, 6), seed=5, stem="z")
    other = {"id": range(1, 121)} | items(range(1, 6), seed=1) | items(range(1, 6), seed=2, stem="z")
    sites = lc.join_surveys(read("a", **own), read("b", **other))
    assert (sites.respondents.id_column, warnings(sites)) == (None, ["same identifiers"])
    waves = lc.join_surveys(read("a", **own), read("b", **own | {"q1": other["q1"]}))
    assert (waves.respondents.id_column, warnings(waves)) == ("id", [])
    assert len(lc.join_surveys(read("a", **own), read("b", **own)).select_rows()[0]) == 120


def test_a_files_own_filter_comes_first_and_its_weight_is_still_asked_about():
    content = files.sav(pd.DataFrame({"id": [1, 2, 3], "x": [0.5, 1, 2], "filter_$": [1, 0, 1]}), weight_place=2)
    first = read("a", id=[1, 2, 3], x=[4, 5, 6])
    with pytest.raises(lc.InputError, match="Settle this about “file 2”"):
        lc.join_surveys(first, lc.read_survey(content), "id")
    joined = lc.join_surveys(first, lc.read_survey(content, options=lc.ReadOptions(own_filter=True)), "id")
    assert "“x_file_2”" in joined.open_questions(["x"])[0] and joined.exclusions()["remaining"].tolist() == [3]
    assert "before the files were combined" in " ".join(joined.notes)


def test_the_likely_identifier_goes_by_contents():
    codes = [f"k{at}" for at in range(120)]
    first = read("a", ResponseId=[f"R_{each}" for each in codes], code=codes, **items(range(5)))
    second = read("b", ResponseId=[f"S_{each}" for each in codes], **items(range(5)), Kennung=codes[::-1])
    assert likely_identifiers(first, second) == ("code", "Kennung")
    assert likely_identifiers(read("a", **items(range(5))), read("b", **items(range(5)))) is None


def test_refusals(monkeypatch):
    first, twice = read("a", id=["p", "q"], x=[1, 2]), read("b", id=["p", "p"], y=[1, 2])
    for arguments, keywords, words in (
        ((first, twice, "x"), {}, "“b” has no column “x”"),
        ((twice, twice, "id"), {"repeats": "all"}, "same identifier"),
        ((first, twice, "id"), {"repeats": "any"}, "first, last, all"),
        ((first, read("b", id=["P", "Q"], y=[1, 2]), "id"), {}, "No identifier is in both.*only by case"),
        ((first, read("b", id=["P", "Q"], y=[1, 2]), "id"), {"loose": False}, "in both.*Choose other columns"),
        ((first, read("b", u=[1, 2], v=[3, 4])), {}, "cannot be stacked"),
        ((first, twice.data), {}, "read_survey"),
        ((first, twice), {"names": ("a", "a")}, "different names"),
    ):
        with pytest.raises(lc.InputError, match=words):
            lc.join_surveys(*arguments, **keywords)
    monkeypatch.setattr(limits, "MAX_ROWS", 2)
    for on in (None, "id"):
        with pytest.raises(lc.InputError, match="combined table has more rows"):
            lc.join_surveys(first, read("b", id=["q", "r"], y=[1, 2]), on)
