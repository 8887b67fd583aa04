"""Runs of codes, words at a scale's ends, rows and items that are there twice, and columns with misleading names."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from lc_core import InputError, ReadOptions, RowFilter, latent_causation, read_survey
from tests.survey import files
from tests.survey.files import csv_bytes, notes, read_columns, values

ITEMS = ["q1", "q2", "q3", "q4"]


def ratings(n=600, lowest=1, highest=5, items=4, shared=0.0, seed=0):
    rng = np.random.default_rng(seed)
    trait = rng.standard_normal((n, 1)) + np.reshape(shared, (-1, 1))
    answers = (lowest + highest) / 2 + (highest - lowest) / 5.5 * (trait + 0.7 * rng.standard_normal((n, items)))
    return pd.DataFrame(
        answers.round().clip(lowest, highest).astype(int), columns=[f"q{at + 1}" for at in range(items)]
    )


def read(frame, options=None):
    return read_survey(frame.to_csv(index=False).encode(), options=options)


def with_codes(frame, codes, share=0.06):
    rng = np.random.default_rng(1)
    return frame.mask(rng.random(frame.shape) < share, rng.choice(codes, frame.shape))


@pytest.mark.parametrize(
    ("ends", "codes"),
    [
        ((1, 4), (-5, -4, -2, -1)),
        ((1, 5), (-5, -4, -3, -2, -1)),
        ((1, 5), (-10, -4, -3)),
        ((0, 10), (-8, -6, -2, -1)),
        ((0, 4), (-2, -1)),
        ((1, 5), (6, 7, 8, 9)),
        ((1, 5), (6, 7)),
        ((1, 4), (5, 6)),
        ((1, 5), (6, 8, 9)),
        ((1, 5), (0, 6, 44)),
    ],
)
def test_one_answer_removes_all_codes_of_a_scale(ends, codes):
    frame = with_codes(ratings(1200, *ends), codes)
    (question,) = (each.about for each in read(frame).open_questions(ITEMS, [ITEMS]))
    survey = read(frame, ReadOptions().with_code(question.columns, *question.codes, missing=True))
    assert survey.data.astype(float).equals(frame.mask(frame.isin(codes)).astype(float))
    assert survey.open_questions(ITEMS, [ITEMS]) == []
    real = read(frame, ReadOptions().with_code(question.columns, *question.codes, missing=False))
    assert not any(hasattr(each.about, "cells") for each in real.open_questions(ITEMS, [ITEMS]))


def test_a_code_that_adjoins_others_needs_little_evidence_of_its_own():
    frame = with_codes(ratings(300), (7, 8, 9))
    frame.iloc[[3, 50, 120], 1] = 6
    assert [each.about.codes for each in read(frame).open_questions(ITEMS)] == [(6, 7, 8, 9)]


def test_a_scale_around_zero_without_a_middle_is_left_alone():
    frame = ratings(lowest=-4, highest=3)
    assert read(frame.mask(frame >= 0, frame + 1)).open_questions(ITEMS) == []


@pytest.mark.parametrize(("label", "is_asked"), [("IAP", False), ("XQ", True), (None, True)])
def test_a_third_who_were_not_asked(label, is_asked):
    frame = ratings().astype(float)
    frame.iloc[::3] = 0
    scale = dict(enumerate([label, "strongly agree", "agree", "neither", "disagree", "strongly disagree"]))
    labels = dict.fromkeys(ITEMS, scale) if label else None
    survey = read_survey(files.written(lambda path: pyreadstat.write_sav(frame, path, variable_value_labels=labels)))
    assert [each.about.codes for each in survey.open_questions(ITEMS)] == ([(0,)] if is_asked else [])
    assert survey.data.q1.count() == (600 if is_asked else 400)


def test_one_ten_on_a_short_scale_is_asked_about_but_a_real_pile_is_not():
    frame = ratings(250, 0, 3)
    frame.loc[7, "q2"] = 10
    assert [each[:27] for each in read(frame).open_questions(ITEMS)] == ["The value 10 in q2 (1 cell)"]
    assert read(frame).open_questions(["q1", "q3"]) == []
    assert read((ratings(400, 0, 10) + 3).clip(upper=10)).open_questions(ITEMS) == []


def test_an_answer_does_not_reach_a_namesake_with_other_answers():
    frame = with_codes(ratings(), (6,)).join(ratings(lowest=0, highest=10, items=8, seed=3).iloc[:, 4:])
    assert [each.about.columns for each in read(frame).open_questions(["q1"])] == [ITEMS]
    assert read(frame).open_questions(["q5", "q6"]) == []


def test_blocks_with_the_same_words_are_one_question():
    columns = {name: ["nie", "oft", "immer"] * 4 for name in ("a1", "a2", "b1", "b2")}
    assert [each.about.columns for each in read_columns(columns).open_questions(columns)] == [list(columns)]


@pytest.mark.parametrize(
    ("ends", "words"),
    [
        ((1, 5), dict(enumerate(["Very bad", "Bad", "Fair", "Good", "Very good"], 1))),
        ((0, 10), {0: "No trust at all", 10: "Complete trust"}),
        ((0, 10), {0: "Links", 10: "Rechts"}),
        ((0, 10), {0: "Rechts", 10: "Links"}),
        ((1, 6), {1: "(Not at all) 1", 6: "(Very much) 6"}),
    ],
)
def test_words_that_need_no_question(ends, words):
    frame = ratings(600, *ends)
    frame["q4"] = sum(ends) - frame.q4
    survey = read(frame.map(lambda answer: words.get(answer, answer)))
    assert survey.open_questions(ITEMS) == [] and survey.data.equals(frame.astype(float))


def test_a_word_that_comes_from_anywhere_is_no_end_of_the_scale():
    frame = with_codes(ratings(600, 1, 9), (0,))
    frame = frame.mask(ratings(600, 1, 9).sum(axis=1).gt(31).to_numpy()[:, None] & (frame == 9), 10)
    assert len(read(frame.map(lambda answer: {0: "egal", 10: "ganz"}.get(answer, answer))).open_questions(ITEMS)) == 1


def test_ages_in_words_are_numbers_unless_the_unit_is_in_doubt():
    typed = [*range(18, 60), "Twenty-one", "thirty", *(f"{age} years old" for age in range(20, 60)), "19yrs"]
    survey = read_columns({"age": typed, "age in months": [*range(1, 60), "2 years"]})
    assert values(survey, "age") == [*range(18, 60), 21, 30, *range(20, 60), 19]
    assert len(survey.open_questions(survey.items)) == 1


@pytest.mark.parametrize(
    "pasted",
    [
        lambda own: pd.concat([own, own]),
        lambda own: pd.concat([own, own, own]),
        lambda own: pd.concat([own[:120], own]),
        lambda own: pd.concat([own, own]).sort_values(ITEMS),
        lambda own: pd.concat([own, own]).assign(row=range(1, 601)),
    ],
)
def test_rows_that_were_pasted_again_count_once(pasted):
    frame = ratings(300)
    survey = read(pasted(frame))
    assert sorted(survey.select_rows()[0][ITEMS].to_numpy().tolist()) == sorted(frame.to_numpy().tolist())
    assert survey.exclusions().iloc[1].tolist() == ["Copies of earlier rows", len(survey.data) - 300, 300]
    assert len(survey.select_rows(RowFilter(keep_copies=True))[0]) == len(survey.data)


def test_equal_answers_are_no_copies():
    frame = ratings(20_000, items=3)
    for rows in (frame, frame.sort_values(ITEMS[:3])):
        assert len(read(rows).select_rows()[0]) == len(frame)


@pytest.mark.parametrize(("name", "days"), [("connectionId", 25), ("kode", 4), ("school", 25)])
def test_rows_that_belong_together_are_found_under_any_name(name, days):
    rng = np.random.default_rng(0)
    who = rng.permutation(np.repeat(np.arange(1000 // days), days))
    frame = ratings(1000, shared=1.3 * rng.standard_normal(1000)[who])
    found = read(frame.assign(age=rng.integers(18, 40, 1000)[who], **{name: 7 * who + 100})).respondents
    assert name == (found.cluster_column if name == "school" else found.id_column)


def test_an_age_or_a_total_is_no_identifier():
    age = np.random.default_rng(5).integers(18, 70, 3000)
    frame = ratings(3000, shared=(age - 44) / 10)
    found = read(frame.assign(age=age, total=frame.sum(axis=1))).respondents
    assert (found.id_column, found.cluster_column) == (None, None)


@pytest.mark.parametrize("header", [[[101, 102, 201, 202]], [[1.1, 1.2, 2.1, 2.2]], [[1, 3, 7, 9]]])
def test_a_header_of_numbers_is_no_respondent(header):
    survey = read_survey(csv_bytes([*header, *ratings(60).to_numpy()]))
    assert (list(survey.data), len(survey.data)) == (list(map(str, header[0])), 60)


def test_item_numbers_under_the_names_are_no_respondent():
    frame = ratings(60, items=8)
    assert read_survey(csv_bytes([frame.columns, range(1, 9), *frame.to_numpy()])).data.equals(frame.astype(float))


@pytest.mark.parametrize("label", ["", "Yhteensä", 61])
@pytest.mark.parametrize("summaries", [["sum"], ["mean", "std"], ["sum", "mean"]])
def test_totals_are_known_by_their_arithmetic(label, summaries):
    frame = ratings(60)
    totals = frame.agg(summaries).round(2).assign(id=label)
    survey = read(pd.concat([frame.assign(id=range(1, 61)), totals])[["id", *ITEMS]])
    assert survey.data[ITEMS].equals(frame.astype(float)) and survey.is_numeric("id")
    assert len(read(pd.concat([frame.agg(["sum"]), frame])).data) == 60


def test_a_reversed_copy_is_neither_offered_nor_accepted_beside_its_item():
    frame = ratings(items=6).rename(columns={"q5": "y1", "q6": "y2"}).assign(q2R=lambda own: 6 - own.q2)
    survey = read(frame)
    assert list(survey.scales.values()) == [ITEMS, ["y1", "y2"]] and "Left q2R out" in notes(survey)
    with pytest.raises(InputError, match="“q2R” is a copy of “q2”"):
        latent_causation(frame, [*ITEMS, "q2R"], ["y1", "y2"])
    with pytest.raises(InputError, match="“q2R” is a copy of “q2”"):
        latent_causation(frame, ITEMS, ["y1", "y2", "q2R"])


@pytest.mark.parametrize("name", ["Status", "case", "mode", "subject", "id", "date", "Finished", "Progress", "REF"])
@pytest.mark.parametrize("groups", [("clinic", "community"), (0, 1), ("pretest", "posttest")])
def test_groups_are_groups_under_any_name(name, groups):
    survey = read(ratings(100).assign(**{name: groups * 50}))
    assert survey.metadata == [] and len(survey.select_rows()[0]) == 100 and survey.respondents.id_column is None


def test_a_duration_is_bookkeeping_only_in_an_export():
    frame = ratings(100).assign(duration=np.arange(100) * 7 % 53)
    assert "duration" in read(frame).items
    assert "duration" in read(frame.assign(StartDate="2024-01-05", Progress=100)).metadata
