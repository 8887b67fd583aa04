from pathlib import Path

import pytest

from lc_core.base.errors import InputError
from lc_core.survey import Condition, ReadOptions, RowFilter, read_survey

QUALTRICS = b"""ResponseId,Status,Finished,PROLIFIC_PID,arm,consent
R_1,Survey Preview,True,,a,Yes
R_2,IP Address,True,p1,a,Yes
R_3,IP Address,False,p2,b,No
R_4,IP Address,True,p1,b,Yes
"""


def selected(content, **wanted):
    rows, notes = read_survey(content).select_rows(RowFilter(**wanted))
    return rows.index.tolist(), " ".join(notes)


def test_previews_go_and_the_rest_is_pointed_out():
    rows, notes = selected(QUALTRICS)
    assert rows == [1, 2, 3]
    for said in ("Left out 1 preview", "include 1 unfinished", "1 row with the same PROLIFIC_PID"):
        assert said in notes


@pytest.mark.parametrize(
    ("wanted", "rows"),
    [
        ({"keep_previews": True}, [0, 1, 2, 3]),
        ({"drop_unfinished": True}, [1, 3]),
        ({"drop_repeats": True}, [1, 2]),
        ({"column": "arm", "values": ("b",), "drop_repeats": True}, [2, 3]),
        ({"column": "consent", "values": ("yes",)}, [1, 3]),
        ({"column": "consent", "values": (0,)}, [2]),
        ({"column": "consent", "values": ("0",)}, [2]),
    ],
)
def test_filters(wanted, rows):
    assert selected(QUALTRICS, **wanted)[0] == rows


def test_previews_stay_if_there_is_nothing_else():
    rows, notes = selected(QUALTRICS.replace(b"IP Address", b"Survey Test"))
    assert len(rows) == 4
    assert "nothing else" in notes


def test_a_numeric_status_means_preview_in_qualtrics_only():
    assert selected(b"ResponseID,Finished,Status\nR_1,1,1\nR_2,1,0\n")[0] == [1]
    assert selected(b"id,status\n1,1\n2,0\n")[0] == [0, 1]


def test_redcap_events_repeat_people_until_one_is_chosen():
    content = b"code,redcap_event_name,q\n7,pre,1\n7,post,2\n8,pre,3\n8,post,4\n"
    assert "2 rows with the same code" in selected(content)[1]
    assert "same code" not in selected(content, column="redcap_event_name", values=("pre",))[1]


def test_limesurvey_rows_without_a_submit_date_are_unfinished():
    assert selected(b"id,submitdate,q\n1,2024-01-05,3\n2,,4\n", drop_unfinished=True)[0] == [0]


@pytest.mark.parametrize(("column", "cause"), [("arm", "No row has"), ("wave", "no such column")])
def test_a_filter_that_cannot_match_is_refused(column, cause):
    with pytest.raises(InputError, match=cause):
        selected(QUALTRICS, column=column, values=("z",))


PEOPLE = b"""ResponseId,Status,Finished,Duration (in seconds),age,check,q1,q2
R_1,Survey Preview,True,300,30,ok,1,2
R_2,IP Address,True,120,30,ok,1,2
R_3,IP Address,True,121,17,ok,1,2
R_4,IP Address,True,200,,ok,1,2
R_5,IP Address,True,200,18,failed,1,2
R_6,IP Address,True,200,18,ok,3,3
R_7,IP Address,True,121,18,ok,2,3
"""


def test_several_conditions_and_the_table_of_exclusions():
    conditions = (Condition("Duration (in seconds)", ">", 120), Condition("age", ">=", "18"))
    wanted = RowFilter("check", ("ok",), conditions=conditions, drop_same_answer_on=("q1", "q2"))
    survey = read_survey(PEOPLE)
    assert survey.select_rows(wanted)[0].index.tolist() == [6]
    assert survey.exclusions(wanted).to_numpy().tolist() == [
        ["Rows in the file", 0, 7],
        ["Did not have “ok” in check", 1, 6],
        ["Did not have more than 120 in Duration (in seconds)", 1, 5],
        ["Did not have at least 18 in age", 2, 3],
        ["Previews and tests (Status)", 1, 2],
        ["The same answer throughout (q1 and q2)", 1, 1],
    ]
    assert selected(PEOPLE, conditions=[Condition("age", "!=", (30, 17))])[0] == [4, 5, 6]


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        (("check", ">", 1), "holds text"),
        (("age", ">", "old"), "one number"),
        (("age", ">", 99), "No rows are left"),
        (("check", "!=", "faild"), "No row has"),
    ],
)
def test_a_condition_that_cannot_work_is_refused(condition, cause):
    with pytest.raises(InputError, match=cause):
        selected(PEOPLE, conditions=[Condition(*condition)])


def test_one_of_stacked_imputations_can_be_chosen():
    content = b".imp,q\n1,1\n1,2\n2,1\n2,3\n3,1\n3,4\n"
    assert selected(content)[0] == [0, 1] and "stacks 3 copies" in selected(content)[1]
    assert selected(content, column=".imp", values=(3,))[0] == [4, 5]


@pytest.mark.parametrize(
    ("comparison", "rows"), [("<", [0]), ("<=", [0, 1]), ("=", [1]), (">=", [1, 2]), (">", [2]), ("!=", [0, 2])]
)
def test_each_comparison_at_its_boundary(comparison, rows):
    assert selected(b"age,q\n17,1\n18,2\n19,3\n,4\n", conditions=[Condition("age", comparison, 18)])[0] == rows


def test_a_single_answer_is_no_straight_line():
    content = b"id,q1,q2,q3\na,2,2,2\nb,2,,\nc,2,,2\nd,2,2,3\n"
    assert selected(content, drop_same_answer_on=("q1", "q2", "q3"))[0] == [1, 3]


def test_any_progress_short_of_100_is_unfinished():
    assert selected(b"Progress,q\n100,1\n99,2\n10,3\n", drop_unfinished=True)[0] == [0]


def test_an_identifier_with_one_value_names_the_study():
    assert selected(b"study_id,q\n7,1\n7,2\n7,3\n", drop_repeats=True)[0] == [0, 1, 2]


def test_the_codes_of_a_numeric_qualtrics_export():
    statuses = (0, 1, 2, 4, 9, 16, 17)
    content = "ResponseID,Finished,Status\n" + "".join(f"R_{code},{int(code != 4)},{code}\n" for code in statuses)
    assert selected(content.encode())[0] == [0, 3, 5]
    assert selected(content.encode(), drop_unfinished=True)[0] == [0, 5]


def test_someone_screened_out_early_has_finished():
    assert selected(b"Progress,Finished,q\n100,True,1\n20,True,2\n50,False,3\n", drop_unfinished=True)[0] == [0, 1]


def test_a_row_counts_under_its_first_reason_only():
    wanted = RowFilter(conditions=(Condition("age", ">=", 18), Condition("age", ">=", 30)))
    assert read_survey(PEOPLE).exclusions(wanted)["left_out"].tolist() == [0, 2, 3, 1]


def test_a_filter_follows_its_columns_to_their_new_names():
    wanted = RowFilter("arm", ("a",), conditions=(Condition("gone", ">", 1),), drop_same_answer_on=("q1", "gone"))
    moved = RowFilter(conditions=(Condition("Arm", "=", "a"),), drop_same_answer_on=("Q1",))
    assert wanted.for_columns({"arm": "Arm", "q1": "Q1"}) == moved


EFFORT = b"effort,code\nNever,1\nRarely,2\nSometimes,6\nOften,3\nAlways,4\nOften,4\n"
REVERSED = ReadOptions(
    answer_codes={
        "effort": {"Never": 5, "Rarely": 4, "Sometimes": 3, "Often": 2, "Always": 1},
        "code": {"1": 1, "2": 2, "6": 3, "3": 4, "4": 5},
    }
)


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        (("effort", "=", 4), [3, 5]),
        (("effort", "!=", ("1", 2)), [2, 3, 4, 5]),
        (("effort", ">=", 4), [3, 4, 5]),
        (("effort", "<", "sometimes"), [0, 1]),
        (("code", "=", 3), [3]),
        (("code", ">", 3), [2, 4, 5]),
    ],
)
def test_a_filter_keeps_its_people_when_the_answers_are_renumbered(condition, rows):
    before, after = read_survey(EFFORT), read_survey(EFFORT, options=REVERSED)
    wanted = RowFilter(conditions=[Condition(*condition)])
    assert before.select_rows(wanted)[0].index.tolist() == rows
    assert after.select_rows(before.in_answers(wanted, after))[0].index.tolist() == rows


def test_a_filter_keeps_its_answer_in_a_file_that_numbers_it_otherwise():
    pilot = read_survey(b"q,\nStrongly disagree,\nDisagree,\nAgree,\nStrongly agree,\n")
    main = read_survey(b"q,\nStrongly disagree,\nDisagree,\nNeutral,\nAgree,\nStrongly agree,\n")
    for comparison, rows in (("=", [3]), (">=", [3, 4])):
        wanted = pilot.in_answers(RowFilter(conditions=[Condition("q", comparison, 3)]))
        assert main.select_rows(wanted)[0].index.tolist() == rows


def test_a_filter_that_was_set_before_the_numbering():
    options = ReadOptions(answer_codes={"q": {"nie": 1, "oft": 2, "immer": 2, "egal": None}})
    survey = read_survey(b"q\nnie\noft\nimmer\negal\noft\n", options=options)
    assert survey.select_rows(RowFilter("q", ("oft", "egal")))[0].index.tolist() == [1, 3, 4]


def test_words_among_ages_are_named_until_they_have_numbers():
    content = ("age\n" + "\n".join(map(str, [*range(10, 40), "twenty", "old"]))).encode()
    wanted = RowFilter(conditions=[Condition("age", ">=", 20)])
    with pytest.raises(InputError, match="“old”"):
        read_survey(content).select_rows(wanted)
    survey = read_survey(content, options=ReadOptions(answer_codes={"age": {"twenty": 20, "old": None}}))
    assert len(survey.select_rows(survey.in_answers(wanted))[0]) == 21


def test_a_limit_follows_the_order_that_settles_a_question():
    file = Path(__file__).parents[1] / "awkward" / "sav_recoded.sav"
    before = read_survey(file)
    (question,) = (each.about for each in before.open_questions(["q1"]))
    after = read_survey(file, options=ReadOptions().with_answers(question.columns, question.codes))
    wanted = before.in_answers(RowFilter(conditions=[Condition("q1", ">=", "Agree")]), after)
    assert {after.value_labels["q1"][code] for code in after.select_rows(wanted)[0].q1} == {"Agree", "Strongly agree"}
