import pytest

from lc_core.base.errors import InputError
from lc_core.survey import ReadOptions
from tests.survey.files import notes, read_columns, values

RATINGS = [1, 2, 3, 4, 5] * 10


@pytest.mark.parametrize(
    ("answers", "code"),
    [(RATINGS, code) for code in (-1, -9, -77, -99, -999, 88, 98, 99, 999, 9999)]
    + [(range(-3, 4), -9), (range(-3, 4), 99), (range(18, 70), 999), (range(18, 70), -1), (range(101), -99)]
    + [([1.25, 2.5, 4.75], 99)],
)
def test_codes_clearly_off_the_scale_are_missing_and_can_be_undone(answers, code):
    columns = {"q": [code, *answers]}
    survey = read_columns(columns)
    assert values(survey, "q") == [None, *answers]
    assert f"{code} in q (1 cell)" in notes(survey)
    assert survey.open_questions(["q"]) == []
    assert values(read_columns(columns, ReadOptions(kept_codes={"q": (code,)})), "q")[0] == code


@pytest.mark.parametrize(
    "columns",
    [
        {"q": range(-3, 4)},
        {"q": [-3, -2, -1, 1, 2, 3]},
        {"q": [-1, 1, 1]},
        {"q": [-1, 0, 1]},
        {"q": [18, 19, 22, 25, 99]},
        {"q": range(101)},
        {"q": range(-100, 101)},
        {"q": range(1, 10)},
        {"q": [1, 2, 3, 4, 5, 7]},
        {"q": [450, 620, 999, 1310]},
        {"q": [-1, -0.31, 0.2, 1.7]},
        {"q1": [-1, 0, 1, 2, 3], "q2": [-3, -2, 0, 1, 3]},
        {"age": [4, 6, 9, 99]},
        {"id": [1, 2, 3, 99]},
    ],
)
def test_real_answers_are_left_alone(columns):
    survey = read_columns(columns)
    assert {name: values(survey, name) for name in columns} == {name: list(v) for name, v in columns.items()}
    assert survey.open_questions(columns) == []


@pytest.mark.parametrize(
    ("answers", "code"),
    [([0, 1, 2, 3], -1), (range(1, 8), 9), (RATINGS, 9), (range(28), 99), (RATINGS, 44), (range(-50, 51), -99)],
)
def test_an_ambiguous_value_stays_until_the_user_says(answers, code):
    columns = {"q": [code, *answers]}
    survey = read_columns(columns)
    assert values(survey, "q")[0] == code
    assert f"{code} in q" in survey.open_questions(["q"])[0]
    for missing in (True, False):
        settled = read_columns(columns, ReadOptions().with_code(["q"], code, missing=missing))
        assert (values(settled, "q")[0], settled.open_questions(["q"])) == (None if missing else code, [])


@pytest.mark.parametrize("zero", [0, 5.397605346934028e-79])
def test_seven_and_nine_are_codes_in_a_block_that_ends_at_three(zero):
    survey = read_columns({f"dpq{item}": [7, 9, *[zero, 1, 2, 3] * 10] for item in range(1, 4)})
    assert values(survey, "dpq2")[:4] == [None, None, zero, 1]


def test_a_code_among_words_is_found_too():
    assert values(read_columns({"q": ["Never", "-99", "Often", "Always"]}), "q") == [1, None, 4, 5]


def test_a_correction_for_an_unknown_column_is_refused():
    with pytest.raises(InputError, match="“p”"):
        read_columns({"q": RATINGS}, ReadOptions(missing_codes={"p": (5,)}))


@pytest.mark.parametrize(
    "answers",
    [
        [*[0, 1, 1, 2, 3] * 20, 4, 5, 6, 8],
        [*[0, 0, 1, 2, 3] * 20, 4, 7],
        [-3, -2, -1, -1, *[0, 1, 2, 5, 9, 14] * 3],
        [-7, -2.5, -0.3, 1.2, 4.4, 8.1],
    ],
)
def test_the_thin_tail_of_counts_and_differences_is_data(answers):
    survey = read_columns({f"q{item}": answers for item in range(3)})
    assert (values(survey, "q1"), survey.open_questions(["q1"])) == (answers, [])


@pytest.mark.parametrize("lone", [-8, -1])
def test_a_lone_negative_on_a_slider_is_not_removed_unasked(lone):
    survey = read_columns({"q": [lone, *range(2, 51)]})
    assert (values(survey, "q")[0], len(survey.open_questions(["q"]))) == (lone, 1)


def test_nine_is_a_code_even_where_few_chose_five():
    survey = read_columns({f"q{item}": [9, 5, *[1, 2, 3, 4] * 20] for item in range(3)})
    assert values(survey, "q1")[:2] == [None, 5]
