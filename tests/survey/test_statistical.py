import pandas as pd
import pyreadstat
import pytest

import lc_core as lc
from lc_core.survey import ReadOptions, read_survey
from tests.survey import files
from tests.survey.files import values

DAY = 86_400


def test_labels_and_missing_values_of_string_variables():
    frame = pd.DataFrame({"digits": ["1", "6", "3", ""], "letters": ["a", "x", "e", "z"]})
    labels = {"digits": {"1": "Never", "6": "Refused"}, "letters": {"a": "Never", "e": "Always", "x": "Refused"}}
    survey = read_survey(files.sav(frame, variable_value_labels=labels, missing_ranges={"letters": ["z"]}))
    assert (values(survey, "digits"), values(survey, "letters")) == ([1, None, 3, None], [1, None, 5, None])


def test_spss_dates_and_durations():
    leap_day = (pd.Timestamp("2024-02-29").toordinal() - pd.Timestamp("1582-10-14").toordinal()) * DAY
    frame = pd.DataFrame({"born": [leap_day, 1e12, 0], "slept": [25 * 3600, 60, None]}, dtype=float)
    formats = {"born": "DATE11", "slept": "TIME8"}
    survey = read_survey(files.sav(frame, variable_format=formats, missing_ranges={"born": [0]}))
    assert (values(survey, "born"), values(survey, "slept")) == (["2024-02-29", None, None], [90_000, 60, None])


@pytest.mark.parametrize(
    ("write", "stored", "form", "moment"),
    [
        (pyreadstat.write_dta, 366, "%td", "1961-01-01"),
        (pyreadstat.write_dta, 1000 * (DAY + 60), "%tc", "1960-01-02 00:01:00"),
        (pyreadstat.write_xport, 366, "DATE9.", "1961-01-01"),
        (pyreadstat.write_xport, DAY + 60, "DATETIME20.", "1960-01-02 00:01:00"),
    ],
)
def test_stata_and_sas_dates(write, stored, form, moment):
    frame = pd.DataFrame({"day": [float(stored)]})
    content = files.written(lambda path: write(frame, path, variable_format={"day": form}))
    assert values(read_survey(content), "day") == [moment]


def test_a_tagged_missing_value_among_dates():
    frame = pd.DataFrame({"day": ["a", 1]}, dtype=object)
    settings = {"missing_user_values": {"day": ["a"]}, "variable_format": {"day": "%td"}}
    survey = read_survey(files.written(lambda path: pyreadstat.write_dta(frame, path, **settings)))
    assert values(survey, "day") == [None, "1960-01-02"]


def test_select_cases_is_asked_about():
    content = files.sav(pd.DataFrame({"q": [1.0, 2, 3, 4], "filter_$": [1, 0, None, 1]}))
    assert "2 rows not selected" in read_survey(content).open_questions(["q"])[0]
    for choice, left in ((True, [1, 4]), (False, [1, 2, 3, 4])):
        survey = read_survey(content, options=ReadOptions(own_filter=choice))
        assert (values(survey, "q"), survey.open_questions(["q"])) == (left, [])


def test_a_filter_that_selects_all_or_nobody():
    assert read_survey(files.sav(pd.DataFrame({"q": [1.0], "filter_$": [1.0]}))).open_questions(["q"]) == []
    with pytest.raises(lc.InputError, match="leaves no rows"):
        read_survey(files.sav(pd.DataFrame({"filter_$": [0.0]})), options=ReadOptions(own_filter=True))


def test_a_filter_comes_before_waves_are_put_side_by_side():
    frame = pd.DataFrame({"id": [1, 1, 2, 2], "wave": [1, 2, 1, 2], "q": [1, 2, 3, 4], "filter_$": [1, 1, 1, 0]})
    survey = read_survey(files.sav(frame), options=ReadOptions(own_filter=True, long_format=("id", "wave")))
    assert (values(survey, "q_t2"), survey.exclusions()["remaining"].tolist()) == ([2, None], [2])


def test_the_weight_is_found_behind_long_text_labels_and_missing_values():
    frame = pd.DataFrame({"town": ["x" * 20], "q": [1.0], "design_weight": [2.0], "z": [1.0]})
    settings = {"column_labels": ["Town?", "Calm", "", ""], "missing_ranges": {"q": [{"lo": 7, "hi": 9}]}}
    (question,) = read_survey(files.sav(frame, weight_place=5, **settings)).open_questions(["q"])
    assert "“design_weight”" in question


def test_the_weight_of_a_portable_file():
    plain = files.written(lambda path: pyreadstat.write_por(pd.DataFrame({"Q": [1.0], "WT": [2.0]}), path))
    line = b"".join(plain.splitlines())
    at = line.index(b"70/1/Q")
    line = line[:at] + b"62/WT" + line[at:-5]
    weighted = b"".join(line[start : start + 80] + b"\r\n" for start in range(0, len(line), 80))
    assert "“WT”" in read_survey(weighted).open_questions(["Q"])[0]
    assert read_survey(plain).open_questions(["Q"]) == []
