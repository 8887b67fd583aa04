import json

import pytest

from lc_core.base import InputError
from lc_core.survey import ReadOptions, read_survey
from tests.survey import files
from tests.survey.files import MISSING_INTEGER, notes, values

LAYOUTS = ["0.96", "0.97.1", "0.99.0"]
# Keys are given out as values first occur, so they say nothing about the values or their order.
PHQ = {2: (0, "Not at all"), 3: (1, ""), 1: (2, ""), 4: (3, "Nearly every day")}


def sql(*cells):
    return "(" + ", ".join("NULL" if cell is None else repr(cell) for cell in cells) + ")"


def jasp(version, columns, shared=("NA",), own=None, filters=None, more=""):
    """`columns` has each one's cells and its levels, if any, as key: (value, label); then the cells are keys."""
    rows = len(next(iter(columns.values()))[0])
    filters = filters or {"DEFAULT_FILTER": [1] * rows}
    empty = own and json.dumps({"custom": True, "strings": own})
    script = f"""
        CREATE TABLE DataSets (id, emptyValuesJson, rowCount, title);
        INSERT INTO DataSets VALUES {sql(1, json.dumps({"strings": shared}), rows, "")};
        CREATE TABLE Filters (id, dataSet, name);
        INSERT INTO Filters VALUES {", ".join(sql(at, 1, name) for at, name in enumerate(filters, 1))};
        CREATE TABLE Columns (id, dataSet, name, columnType, colIdx, emptyValuesJson, hasLabels);
        CREATE TABLE Labels (columnId, value, ordering, label, originalValueJson);
    """
    stored = {f"Filter_{at}": passes for at, passes in enumerate(filters.values(), 1)}
    for at, (name, (cells, levels)) in enumerate(columns.items(), 1):
        script += f"INSERT INTO Columns VALUES {sql(at, 1, name, 'ordinal', at, empty, int(bool(levels)))};"
        for place, (key, (value, label)) in enumerate(levels.items()):
            script += f"INSERT INTO Labels VALUES {sql(at, key, place, label, json.dumps(value))};"
        if version == "0.96":
            numbers = [levels.get(cell, ["nan"])[0] if levels else cell for cell in cells]
            stored[f"Column_{at}_DBL"] = ["nan" if isinstance(each, str) else each for each in numbers]
            stored[f"Column_{at}_INT"] = cells if levels else [-1] * rows
        else:
            stored[f"Column_{at}"] = cells
    if version == "0.99.0":
        script += """CREATE TABLE Workspace (id); CREATE TABLE DataSet_1_Values (columnId, rowNumber, value NUM);
            CREATE TABLE DataSet_1_FilterValues (filterId, rowNumber, value);"""
        for name, cells in stored.items():
            table, unwritten = ("Values", (MISSING_INTEGER, "nan")) if "Column" in name else ("FilterValues", (1,))
            for row, cell in enumerate(cells, 1):
                if cell not in unwritten:
                    script += f"INSERT INTO DataSet_1_{table} VALUES {sql(int(name[7:]), row, cell)};"
    else:
        script += f"CREATE TABLE DataSet_1 (rowNumber, {', '.join(stored)});"
        for row in zip(range(1, rows + 1), *stored.values(), strict=True):
            script += f"INSERT INTO DataSet_1 VALUES {sql(*row)};"
    return files.jasp_archive(script + more, version)


@pytest.mark.parametrize("version", LAYOUTS)
def test_values_and_not_the_keys_of_their_levels(version):
    towns = {1: ("Bern", ""), 2: ("NA", ""), 3: ("z", "Zug")}
    columns = {
        "q": ([1, 2, 4, 3, MISSING_INTEGER], PHQ),
        "town": ([1, 2, 3, 1, 3], towns),
        "hours": ([7.5, 1.0, "nan", 2.0, "nan"], {}),
    }
    survey = read_survey(jasp(version, columns))
    assert values(survey, "q") == [2, 0, 3, 1, None]
    assert values(survey, "town") == ["Bern", None, "Zug", "Bern", "Zug"]
    assert values(survey, "hours") == [7.5, 1, None, 2, None]
    assert survey.value_labels == {"q": {0: "Not at all", 3: "Nearly every day"}}


@pytest.mark.parametrize("version", LAYOUTS[1:])
def test_words_without_levels(version):
    survey = read_survey(jasp(version, {"town": (["Bern", "none", "Zug", "nan"], {})}, shared=["none"]))
    assert values(survey, "town") == ["Bern", None, "Zug", None]
    assert "“none” in town as missing" in notes(survey)


def test_stale_keys_give_way_to_the_numbers():
    change = "UPDATE DataSet_1 SET Column_1_DBL = rowNumber + 0.5;"
    assert values(read_survey(jasp("0.96", {"q": ([1, 1, 2], PHQ)}, more=change)), "q") == [1.5, 2.5, 3.5]


@pytest.mark.parametrize(("version", "zero"), [("0.96", 0), ("0.97.1", 0), ("0.99.0", None)])
def test_a_columns_own_empty_values_replace_the_shared_ones_until_0_99(version, zero):
    survey = read_survey(jasp(version, {"q": ([2, 3, 1, 4], PHQ)}, shared=["0"], own=["2.0"]))
    assert values(survey, "q") == [zero, 1, None, 3]


@pytest.mark.parametrize("version", LAYOUTS)
def test_empty_values_match_labels_but_not_numbers_given_later(version):
    answers = ["Not at all", "Several days", "More than half the days", "Nearly every day"]
    words = {key: (answer, "") for key, answer in enumerate(answers, 1)}
    columns = {"a": ([1, 2, 3, 4], words), "b": ([1, 2, 1, 2], {1: (5, "Always"), 2: (6, "Skip")})}
    survey = read_survey(jasp(version, columns, shared=["0", "Skip"]))
    assert (values(survey, "a"), values(survey, "b")) == ([0, 1, 2, 3], [5, None, 5, None])


@pytest.mark.parametrize("version", LAYOUTS)
def test_the_default_filter_is_applied_and_another_is_asked_about(version):
    columns = {"q": ([2, 3, 1, 4], PHQ)}
    survey = read_survey(jasp(version, columns, filters={"DEFAULT_FILTER": [1, 0, 1, 1]}))
    assert (values(survey, "q"), survey.open_questions(["q"])) == ([0, 2, 3], [])
    content = jasp(version, columns, filters={"DEFAULT_FILTER": [1] * 4, "Adults": [0, 0, 1, 1]})
    assert "“Adults”" in read_survey(content).open_questions(["q"])[0]
    assert values(read_survey(content, options=ReadOptions(own_filter=True)), "q") == [2, 3]


def test_choice_of_data_set():
    second = """
        INSERT INTO DataSets VALUES (2, NULL, 2, 'Follow-up');
        INSERT INTO Columns VALUES (9, 2, 'later', 'scale', 0, NULL, 0);
        CREATE TABLE DataSet_2_Values AS SELECT 9 AS columnId, 2 AS rowNumber, 4.5 AS value;
        CREATE TABLE DataSet_2_FilterValues (filterId, rowNumber, value);
    """
    content = jasp("0.99.0", {"q": ([2, 3], PHQ)}, more=second)
    assert read_survey(content).layout.sheets == ["DataSet 1", "Follow-up"]
    assert values(read_survey(content, options=ReadOptions(sheet="Follow-up")), "later") == [None, 4.5]


@pytest.mark.parametrize(
    "content",
    [
        jasp("0.100.0", {"q": ([1], PHQ)}),
        jasp("1.0", {"q": ([1], PHQ)}),
        files.jasp_archive("CREATE TABLE Columns (id)", archive="7"),
        jasp("0.97.1", {"q": ([17], PHQ)}),
        jasp("0.97.1", {"q": ([1], PHQ)}, more="ALTER TABLE Columns DROP COLUMN hasLabels;"),
        jasp("0.97.1", {"q": ([1], PHQ)}, more="ALTER TABLE DataSet_1 RENAME TO Cells;"),
    ],
    ids=["0.100", "1.0", "archive 7", "unknown key", "keys or values", "other table"],
)
def test_what_is_not_known_is_refused(content):
    with pytest.raises(InputError, match="Export the data from JASP"):
        read_survey(content)


def test_before_0_18():
    fields = [{"name": "q", "measureType": "Ordinal"}, {"name": "x", "measureType": "Continuous"}]
    levels = {"q": {"labels": [[1, "low", True], [3, "3", True]]}}
    content = files.column_archive(
        fields, [[3, 1, 1], [0.5, 2.0, 9.0]], levels, {"analyses.json": "{}"}, filterVector=[True, True, False]
    )
    survey = read_survey(content)
    assert (values(survey, "q"), values(survey, "x"), survey.value_labels) == ([3, 1], [0.5, 2], {"q": {1: "low"}})
