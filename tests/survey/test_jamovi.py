import numpy as np
import pytest

from lc_core.base import InputError
from lc_core.survey import ReadOptions, read_survey
from tests.survey import files
from tests.survey.files import MISSING_INTEGER, values

GERMAN = ["nie", "selten", "manchmal", "oft", "immer"]


def one_column(cells, levels=(), kind="Integer", rules=(), **more):
    field = {"name": "q", "dataType": kind, "measureType": "Ordinal", "missingValues": rules}
    return files.column_archive([field], [cells], {"q": {"labels": levels}}, **more)


def test_each_kind_of_column():
    fields = [
        {"name": "who", "dataType": "Text", "measureType": "ID"},
        {"name": "q", "dataType": "Integer", "measureType": "Continuous", "missingValues": ["== 4"]},
        {"name": "score", "dataType": "Decimal", "measureType": "Continuous", "description": "Mean"},
        {"name": "mood", "dataType": "Text", "measureType": "Nominal"},
    ]
    cells = [[0, 3, 0], [2, 4, MISSING_INTEGER], [1.5, np.nan, 2.0], [1, 0, MISSING_INTEGER]]
    levels = {"mood": {"labels": [[0, "Always", "Always"], [1, "Never", "Never"]]}}
    survey = read_survey(files.column_archive(fields, cells, levels, {"strings.bin": b"p1\0p2\0"}))
    expected = [["p1", "p2", "p1"], [2, None, None], [1.5, None, 2], [1, 5, None]]
    assert [values(survey, name) for name in survey.data] == expected
    assert survey.labels == {"score": "Mean"}


@pytest.mark.parametrize(
    ("rule", "left"),
    [
        ("== 'high'", [1, 2, None]),
        ('== "3"', [1, 2, None]),
        ("!= 1", [1, None, None]),
        ("!= 'low'", [1, None, None]),
        ("> 2", [1, 2, None]),
        ("<= 2", [None, None, 3]),
        ("== 'absent'", [1, 2, 3]),
    ],
)
def test_missing_rules(rule, left):
    levels = [[1, "low", "1", True], [2, "mid", "2", True], [3, "high", "3", True]]
    assert values(read_survey(one_column([1, 2, 3], levels, rules=[rule])), "q") == left


@pytest.mark.parametrize("rule", ["== 'X'", "== 'übersprungen'"])
def test_a_rule_on_text_matches_the_label_or_the_import(rule):
    levels = [[at, *pair] for at, pair in enumerate(zip([*GERMAN, "übersprungen"], "ABCDEX", strict=True))]
    assert values(read_survey(one_column([0, 5, 4, 2], levels, "Text", [rule])), "q") == [1, None, 5, 3]


def test_a_numeric_rule_on_text_concerns_the_import_and_not_our_numbers():
    levels = [[at, word, word] for at, word in enumerate(GERMAN)] + [[5, "weg", "1"]]
    assert values(read_survey(one_column([0, 5, 4], levels, "Text", ["== 1"])), "q") == [1, None, 5]


def test_levels_in_another_order_than_their_codes_are_asked_about():
    levels = [[code, word, str(code)] for code, word in zip([1, 2, 5, 3, 4], GERMAN, strict=True)]
    content = one_column([1, 2, 3, 4, 5], levels)
    (question,) = read_survey(content).open_questions(["q"])
    assert question.about.codes == {"1": 1, "2": 2, "5": 3, "3": 4, "4": 5}
    settled = read_survey(content, options=ReadOptions().with_answers(["q"], question.about.codes))
    assert (values(settled, "q"), settled.open_questions(["q"])) == ([1, 2, 4, 5, 3], [])


def test_a_missing_code_has_no_place_in_the_order():
    levels = [[code, str(code), str(code)] for code in (1, 2, 3, -9)]
    assert read_survey(one_column([1, 2, 3, -9], levels, rules=["== -9"])).open_questions(["q"]) == []


def test_only_active_filters_are_applied():
    fields = [
        {"name": name, "columnType": "Filter", "dataType": "Integer", "measureType": "Nominal", "active": is_on}
        for name, is_on in (("Filter 1", True), ("Filter 2", False), ("Filter 3", True))
    ] + [{"name": "q", "dataType": "Integer", "measureType": "Continuous"}]
    content = files.column_archive(fields, [[0, 1, 1, 1], [1, 0, 1, 1], [1, 1, MISSING_INTEGER, 1], [1, 2, 3, 4]])
    survey = read_survey(content)
    assert (values(survey, "q"), survey.open_questions(["q"])) == ([2, 4], [])
    assert survey.exclusions()[["left_out", "remaining"]].to_numpy().tolist() == [[0, 4], [2, 2]]
    assert values(read_survey(content, options=ReadOptions(own_filter=False)), "q") == [1, 2, 3, 4]


def test_a_weight_is_asked_about():
    assert "weights its rows by “q”" in read_survey(one_column([1, 2], weights="q")).open_questions(["q"])[0]
    assert read_survey(one_column([1, 2], weights=None)).open_questions(["q"]) == []


@pytest.mark.parametrize("change", [{"more": {"meta": "jamovi-Archive-Version: 13.0\n"}}, {"rules": ["in (1, 2)"]}])
def test_what_is_not_known_is_refused(change):
    with pytest.raises(InputError, match="Export the data from jamovi"):
        read_survey(one_column([1, 2], **change))
