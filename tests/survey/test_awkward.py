"""Files that were once misread. tests/awkward/expected.json has the right values."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from benchmarks.questions import clean_scale, noticed
from lc_core import InputError, ReadOptions, read_survey, simulate
from lc_core.survey.decisions import AnswerBlock
from tests.survey import files
from tests.survey.files import notes, read_columns, values

FOLDER = Path(__file__).parents[1] / "awkward"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
MUST_ASK = {
    "age_typos.csv",
    "csv_codes_with_gap.csv",
    "nine_on_a_high_item.csv",
    "sav_recoded.sav",
    "sav_unlabelled_zero.sav",
    "six_dont_know.csv",
    "zero_is_missing.csv",
}


@pytest.mark.parametrize("name", EXPECTED)
def test_right_values_at_once_or_after_taking_the_suggestions(name):
    expected, options = EXPECTED[name], ReadOptions()
    questions = [each.about for each in read_survey(FOLDER / name).open_questions([expected["column"]])]
    assert bool(questions) == (name in MUST_ASK)
    for each in questions:
        is_order = isinstance(each, AnswerBlock)
        options = (
            options.with_answers(each.columns, each.codes)
            if is_order
            else options.with_code(each.columns, *each.codes, missing=True)
        )
    survey = read_survey(FOLDER / name, options=options)
    column = survey.select_rows()[0][expected["column"]]
    assert (len(column), column.isna().sum(), survey.open_questions([column.name])) == (
        expected["rows"],
        expected["missing"],
        [],
    )
    assert column.mean() == pytest.approx(expected["mean"], abs=1e-4)


@pytest.mark.parametrize(
    ("name", "code"), [("zero_is_missing.csv", 0), ("six_dont_know.csv", 6), ("sav_unlabelled_zero.sav", 0)]
)
def test_a_code_that_is_called_real_is_not_asked_about_again(name, code):
    columns = read_survey(FOLDER / name).items
    survey = read_survey(FOLDER / name, options=ReadOptions().with_code(columns, code, missing=False))
    assert survey.open_questions(columns) == [] and survey.data.notna().all(axis=None)


def test_clean_scales_seldom_raise_a_question():
    rng = np.random.default_rng(5)
    assert sum(bool(noticed(clean_scale(rng, *ends))) for ends in [(1, 5), (0, 5), (1, 6), (1, 7), (0, 3)] * 30) <= 3


@pytest.mark.parametrize("codes", [(0,), (8,), (8, 9)])
def test_codes_beside_a_scale_that_the_user_puts_together(codes):
    rng = np.random.default_rng(0)
    answers = (4 + 1.3 * rng.standard_normal((600, 1)) + rng.standard_normal((600, 4))).round().clip(1, 7)
    answers = np.where(rng.random(answers.shape) < 0.04, rng.choice(codes, answers.shape), answers)
    names = ["calm", "rested", "safe", "well"]
    survey = read_columns(dict(zip(names, answers.T, strict=True)))
    assert [each.about.codes for each in survey.open_questions(names, [names])] == [codes]


def test_swapped_codes_in_the_middle_are_noticed_without_labels():
    rng = np.random.default_rng(0)
    answers = (2 + rng.standard_normal((800, 1)) + 0.7 * rng.standard_normal((800, 5))).round().clip(0, 4).astype(int)
    survey = read_columns({f"q{at}": np.array([1, 3, 2, 4, 5])[item] for at, item in enumerate(answers.T)})
    assert survey.open_questions(["q0"])[0].about.codes == {"1": 1, "3": 2, "2": 3, "4": 4, "5": 5}


@pytest.mark.parametrize(
    "label", ["Ne sait pas", "Затрудняюсь ответить", "weet ik niet", "No sabe / No contesta", "不知道"]
)
def test_labels_that_say_no_answer(label):
    frame, labels = pd.DataFrame({"q": [1.0, 2, 3, 4]}), {"q": {1: "a", 2: "b", 3: "c", 4: label}}
    content = files.written(lambda path: pyreadstat.write_sav(frame, path, variable_value_labels=labels))
    assert values(read_survey(content), "q") == [1, 2, 3, None]


def test_the_set_of_answers_has_counts_and_labels_and_leaves_out_the_rest():
    options = ReadOptions().with_answers(["q1", "q2"], {"1": 1, "2": 2, "6": 3, "3": 4})
    survey, stored = (
        read_survey(FOLDER / "sav_recoded.sav", options=options),
        pyreadstat.read_sav(FOLDER / "sav_recoded.sav")[0],
    )
    found = survey.answers(["q1", "q2"])
    assert found["label"].tolist() == ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
    assert found["count"].tolist() == [(stored[["q1", "q2"]] == code).sum().sum() for code in (1, 2, 6, 3, 4)]
    assert found["number"].fillna(0).tolist() == [1, 2, 3, 4, 0] and survey.value_labels["q1"][3] == "Neutral"
    assert survey.data.q3.equals(stored.q3) and "4 = missing" in notes(survey)
    with pytest.raises(InputError, match="must list numbers"):
        read_survey(FOLDER / "sav_recoded.sav", options=ReadOptions(answer_codes={"q1": {"low": 1}}))


@pytest.mark.parametrize("other", ['"1,3"', '"7,5"', '"1,250"', "0.5"])
@pytest.mark.parametrize("separator", ",;")
def test_no_column_changes_anothers_numbers(other, separator):
    survey = read_survey(f"mean|other\n2.333|{other}\n3|1\n4.667|2\n".replace("|", separator).encode())
    assert values(survey, "mean") == [2.333, 3, 4.667]
    assert bool(survey.open_questions(["mean"])) == (other == '"7,5"' or (separator == ";" and other != "0.5"))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [("1|1,3|2|2,4", ["1", "1,3", "2", "2,4"]), ("1|1,3|1,7|2", [1, 1.3, 1.7, 2]), ("1,5|2,5|4", [1.5, 2.5, 4])],
)
def test_tick_all_answers_stay_text_but_grades_and_half_steps_do_not(cells, expected):
    assert (
        values(read_survey(("a;b\n" + "".join(f"{cell};1\n" for cell in cells.split("|"))).encode()), "a") == expected
    )


def test_codes_among_categories_and_absurd_amounts():
    columns = {
        "gender": ["f", "m", "-99", "f", "5"] * 8,
        "age": ["-1.8e308", *range(20, 59)],
        "income": [4e9, *range(900, 4800, 100)],
    }
    survey = read_columns(columns)
    assert values(survey, "gender")[:5] == ["f", "m", None, "f", "5"] and values(survey, "age")[:2] == [None, 20]
    assert "4000000000 in income" in survey.open_questions(["income"])[0]
    assert values(read_columns(columns, ReadOptions(missing_codes={"gender": (5,)})), "gender")[4] is None


def test_scales_on_offer_hold_no_total_and_no_other_kind_of_question():
    assert list(read_survey(FOLDER / "total_among_items.csv").scales) == ["stress_tense…stress_rushed", "isi_1…isi_4"]
    assert list(read_survey(FOLDER / "one_scale_from_unrelated_items.csv").scales.values()) == [["q1", "q3"]]
    start = "Thinking about the last month, how much do you agree with these statements about"
    names = [f"{start} {topic}? [{item}]" for topic, items in (("work", "AB"), ("home", "CD")) for item in items]
    assert list(read_columns(dict.fromkeys(names, (1, 2, 3))).scales) == ["A…B", "C…D"]


def test_blocks_with_the_same_answers_are_numbered_once():
    survey = read_survey(FOLDER / "deutsch.csv")
    block = survey.open_questions(["Stress1"])[0].about
    codes = {answer: number for number, answer in enumerate(block.codes, 1)}
    numbered = read_survey(FOLDER / "deutsch.csv", options=ReadOptions().with_answers(block.columns, codes))
    assert "Schlaf1" not in block.columns and numbered.data.Schlaf1.equals(survey.data.Schlaf1.map(codes).astype(float))


@pytest.mark.parametrize(
    "text", ['"a;""b"""\n"1;""2"""\n"3;4,5"\n', '"a,b"\n"1,2"\n"3,4.5"\n', '"Wave 1, May"\na,b\n1,2\n3,"4,5"\n']
)
def test_quoted_lines_and_a_quoted_title(text):
    assert values(read_survey(text.encode()), "b") == [2, 4.5]


def test_a_file_that_crashes_its_reader_is_refused_and_the_next_is_read():
    folder = Path(__file__).parents[1] / "awkward"
    with pytest.raises(InputError, match="damaged"):
        read_survey(folder / "one_flipped_bit.zsav")
    assert read_survey(folder / "esteem.sav").data.shape == (500, 11)


@pytest.mark.parametrize(("version", "columns"), [(5, 3), (8, 3), (8, 10), (5, 10)])
def test_a_transport_file_that_is_cut_off_never_passes_in_silence(tmp_path, version, columns):
    pyreadstat.write_xport(
        simulate(n=333).iloc[:, [0] * columns].set_axis(list("abcdefghij")[:columns], axis=1),
        tmp_path / "a.xpt",
        file_format_version=version,
    )
    content = (tmp_path / "a.xpt").read_bytes()
    assert len(read_survey(content).data) == 333
    for records in (40, 41, 42):
        try:
            said = read_survey(content[: -80 * records]).notes[1]
        except InputError as error:
            said = str(error)
        assert "cut off" in said or (version == 5 and "a cut-off one can look whole" in said)
