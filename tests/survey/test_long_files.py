import io

import numpy as np
import pandas as pd
import pytest

import lc_core as lc

WIDE = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (30, 5)), columns=["m1", "m2", "m3", "s1", "s2"])
WIDE.insert(0, "Participant Private ID", range(101, 131))
LONG = WIDE.melt("Participant Private ID", var_name="Question Key", value_name="Response")
REDCAP = b"""id,redcap_repeat_instrument,redcap_repeat_instance,redcap_data_access_group,age,q1,q2,pill,diary_complete
1,,,north,30,,,,
1,diary,1,north,,1,2,,2
1,diary,2,north,,3,4,,2
1,meds,1,north,,,,7,
2,,,south,40,,,,
2,diary,2,south,,5,1,,0
3,,,south,50,,,,
"""


def read(data, **options):
    return lc.read_survey(data.to_csv(index=False).encode(), options=lc.ReadOptions(**options))


def test_a_row_for_each_answer_opens_like_the_wide_file():
    markers = WIDE.iloc[:, :1].assign(**{"Question Key": "BEGIN QUESTIONNAIRE"})
    survey = read(pd.concat([markers, LONG]))
    pd.testing.assert_frame_equal(survey.data, read(WIDE).data, check_dtype=False)
    assert survey.scales == read(WIDE).scales and survey.respondents.id_column is None
    assert "180 rows became 30" in " ".join(survey.notes)
    assert len(read(LONG, keep_long=True).data) == 150


def test_each_question_gets_its_own_kind_of_answer_and_its_text():
    words = LONG["Response"].map(dict(enumerate(["Never", "Rarely", "Sometimes", "Often", "Always"], 1)))
    export = LONG.assign(
        Response=words.where(LONG["Question Key"] < "s", LONG["Response"]),
        wording="How about " + LONG["Question Key"],
        time=np.arange(150) * 7.5,
        arm=np.where(LONG.iloc[:, 0] % 2, "a", "b"),
    )
    survey = read(export.sample(frac=1, random_state=0))
    found = survey.data.sort_values("Participant Private ID")
    assert (found[WIDE.columns].to_numpy() == WIDE.to_numpy()).all() and found["arm"].tolist() == ["a", "b"] * 15
    assert survey.labels["s2"] == "How about s2" and "Skipped time" in " ".join(survey.notes)


def test_of_two_answers_the_last_counts_and_it_is_said():
    survey = read(pd.concat([LONG, LONG[:1].assign(Response=1.5)]))
    assert survey.data["m1"][0] == 1.5 and "Left out 1 answer" in " ".join(survey.notes)


def test_answers_from_several_waves_go_side_by_side():
    survey = read(pd.concat([LONG.assign(wave=1), LONG.assign(wave=2, Response=6 - LONG["Response"])]))
    assert survey.data["s2_t1"].tolist() == WIDE["s2"].tolist() == (6 - survey.data["s2_t2"]).tolist()


def test_contents_decide_and_the_user_can_name_the_columns():
    unnamed = LONG.set_axis(["wer", "was", "wie"], axis=1)
    assert read(unnamed).data.shape == (30, 6)
    trials = LONG.assign(confidence=np.random.default_rng(1).integers(1, 6, 150))
    assert read(trials).data.shape == (150, 4)
    assert read(trials, answer_rows=tuple(LONG)).data.shape == (30, 6)
    diary = pd.concat(
        WIDE.assign(day=day, name=[f"n{at}" for at in range(30)]).iloc[:, [0, 6, 7]].assign(score=day) for day in (1, 2)
    )
    assert len(read(diary).data) == 60
    people = WIDE.assign(item=["a", "b"] * 15, score=WIDE["m1"] * 2)
    assert read(people).data.shape == people.shape


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        (("Response", "Question Key", "Participant Private ID"), "does not hold one answer"),
        (("id", "Question Key", "Response"), "no column “id”"),
        (("Response", "Question Key", "Response"), "three different"),
    ],
)
def test_refusals(columns, words):
    with pytest.raises(lc.InputError, match=words):
        read(LONG, answer_rows=columns)


def test_redcaps_repeating_instruments():
    survey = lc.read_survey(REDCAP)
    assert survey.data.drop(columns=survey.metadata[1:]).fillna(0).to_dict("list") == {
        "id": [1, 2, 3],
        "age": [30, 40, 50],
        "pill": [7, 0, 0],
        "q1_t1": [1, 0, 0],
        "q2_t1": [2, 0, 0],
        "q1_t2": [3, 5, 0],
        "q2_t2": [4, 1, 0],
    }
    assert list(survey.scales) == ["q1_t1…q2_t1", "q1_t2…q2_t2"]
    labelled = pd.read_csv(io.BytesIO(REDCAP)).rename(columns={"redcap_repeat_instance": "Repeat Instance"})
    assert read(labelled.iloc[:, ::-1]).data["q1_t2"].tolist()[:2] == [3, 5]
    assert len(lc.read_survey(REDCAP, options=lc.ReadOptions(keep_long=True)).data) == 7


def test_repeating_instruments_within_events():
    content = b"""record_id,redcap_event_name,redcap_repeat_instrument,redcap_repeat_instance,age,q1
1,start,,,30,1
1,later,,,,
1,later,diary,1,,2
1,later,diary,2,,3
2,start,,,40,4
2,later,diary,1,,5
"""
    found = lc.read_survey(content).data.fillna(0).to_dict("list")
    assert found == {
        "record_id": [1, 2],
        "age": [30, 40],
        "q1_t2": [3, 0],
        "q1_t1_start": [1, 4],
        "q1_t1_later": [2, 5],
    }
