import numpy as np
import pandas as pd
import pytest

import lc_core as lc


def read(data, **options):
    return lc.read_survey(data.to_csv(index=False).encode(), options=lc.ReadOptions(**options))


def answers(names, n=40):
    return pd.DataFrame(np.random.default_rng(0).integers(1, 6, (n, len(names))), columns=names)


@pytest.mark.parametrize(
    ("shape", "stems", "waves"),
    [
        ("{stem}_{wave}", ("tense", "calm", "upset"), ("t1", "t2")),
        ("{stem}.{wave}", ("I1", "I2", "I3"), ("1999", "2000", "2001")),
        ("{wave}_{stem}", ("phq1", "phq2", "phq3"), ("W1", "W2")),
        ("{stem}{wave}", ("gad1", "gad2", "gad3"), ("T1", "T2")),
        ("{stem}_{wave}", ("q1", "q2", "q3"), ("pre", "post", "fu")),
        ("pss_{wave}_{stem}", ("1", "2", "3"), ("t1", "t2")),
    ],
)
def test_each_wave_is_a_scale(shape, stems, waves):
    survey = read(answers([shape.format(stem=stem, wave=wave) for stem in stems for wave in waves]))
    scales = list(survey.scales.values())
    assert scales == [[shape.format(stem=stem, wave=wave) for stem in stems] for wave in waves]
    assert np.all(np.diff([survey.wave_of(scale).time for scale in scales]) > 0)


def test_two_scales_stay_apart_within_a_wave_and_other_names_are_no_waves():
    survey = read(answers([f"{stem}{n}_t{wave}" for wave in (1, 2) for stem in ("phq", "gad") for n in (1, 2)]))
    assert list(survey.scales) == ["phq1_t1…phq2_t1", "gad1_t1…gad2_t1", "phq1_t2…phq2_t2", "gad1_t2…gad2_t2"]
    assert not read(answers(["cat1", "cat2", "t1", "t2", "W1_1", "W1_2", "trait1", "trait2", "mood_t1"])).waves


LONG = pd.DataFrame(
    {
        "id": ["a", "b", "a", "c", "b", None],
        "wave": [2, 1, 1, 2, 2, 1],
        "sex": [None, "m", "f", "f", "m", "m"],
        "q1": [5, 1, 4, 2, 3, 1],
        "q2": ["Never", "Often", "Rarely", "Always", "Sometimes", "Never"],
        "q3": [1, 2, 3, 4, 5, 1],
    }
)


def test_a_long_file_gets_a_row_for_each_person():
    survey = read(LONG, long_format=("id", "wave"))
    assert survey.data.fillna(0).to_dict("list") == {
        "id": ["a", "b", "c"],
        "sex": ["f", "m", "f"],
        "q1_t1": [4, 1, 0],
        "q2_t1": [2, 4, 0],
        "q3_t1": [3, 2, 0],
        "q1_t2": [5, 3, 2],
        "q2_t2": [1, 3, 5],
        "q3_t2": [1, 5, 4],
    }
    assert list(survey.scales) == ["q1_t1…q3_t1", "q1_t2…q3_t2"]
    assert any("5 rows became 3" in note and "Left out 1 row" in note for note in survey.notes)


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        (("id", "sex"), "id b has more than one row with sex m"),
        (("id", "day"), "no column “day”"),
        (("id", "id"), "another"),
    ],
)
def test_refusals(columns, words):
    with pytest.raises(lc.InputError, match=words):
        read(LONG, long_format=columns)
