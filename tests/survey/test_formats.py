import gzip
import io
import lzma
import subprocess
import sys

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import rdata

from lc_core.base.errors import InputError
from lc_core.survey import ReadOptions, read_survey
from tests.survey import files
from tests.survey.files import MISSING_INTEGER, notes, values

FRAME = pd.DataFrame({"calm": [1.0, 3.0, 5.0, 8.0, 0.0], "town": ["a", "b", "a", "b", "a"]})
CSV = b"a,b\n1,2\n3,4\n"


def test_paths_bytes_and_file_objects(tmp_path):
    path = tmp_path / "text named.xls"
    path.write_bytes(CSV)
    already_read = io.BytesIO(CSV)
    already_read.read()
    for source in (path, str(path), CSV, already_read):
        assert values(read_survey(source), "b") == [2, 4]


def test_importing_loads_no_format_library():
    script = "import sys, lc_core.survey; print({'pyreadstat', 'rdata', 'python_calamine'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress, lambda csv: files.zipped({"out/s.csv": csv})])
def test_packed_files(pack):
    assert values(read_survey(pack(CSV)), "b") == [2, 4]


def test_choice_of_file_in_a_zip_archive():
    content = files.zipped({"one.csv": CSV, "two.csv": CSV.replace(b"4", b"5"), "__MACOSX/._one.csv": b"\0"})
    survey = read_survey(content, options=ReadOptions(sheet="two.csv"))
    assert (values(survey, "b"), survey.layout.sheets) == ([2, 5], ["one.csv", "two.csv"])


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_choice_of_sheet(kind):
    data = [["a", "b"], [1.234, "2,5"], [3, "1,25"], [2, None], [4, "3"]]
    content = files.workbook({"About": [["note"], ["pilot"]], "Data": data}, kind)
    survey = read_survey(content)
    assert (values(survey, "a"), values(survey, "b")) == ([1.234, 3, 2, 4], [2.5, 1.25, None, 3])
    assert "“Data”" in notes(survey)
    assert list(read_survey(content, options=ReadOptions(sheet="About")).data) == ["note"]
    with pytest.raises(InputError, match="“About” and “Data”"):
        read_survey(content, options=ReadOptions(sheet="Other"))


@pytest.mark.parametrize("compress", [False, True])
def test_spss_labels_and_declared_codes(compress):
    labels = {1.0: "Not at all", 5.0: "Very much", 0.0: "Refused"}
    settings = {"variable_value_labels": {"calm": labels}, "missing_ranges": {"calm": [{"lo": 7, "hi": 9}]}}
    content = files.written(
        lambda path: pyreadstat.write_sav(FRAME, path, column_labels=["I am calm", ""], compress=compress, **settings)
    )
    survey = read_survey(content)
    assert values(survey, "calm") == [1, 3, 5, None, None]
    assert (survey.labels, survey.value_labels["calm"]) == ({"calm": "I am calm"}, labels)
    assert values(read_survey(content, options=ReadOptions(kept_codes={"calm": (8,)})), "calm")[3] == 8


def test_codes_that_contradict_their_labels_are_asked_about():
    labels = {"calm": {1: "Never", 2: "Rarely", 6: "Sometimes", 3: "Often", 4: "Always"}}
    content = files.written(
        lambda path: pyreadstat.write_sav(pd.DataFrame({"calm": [1.0, 6, 4]}), path, variable_value_labels=labels)
    )
    assert "out of order" in read_survey(content).open_questions(["calm"])[0]


def test_stata_special_missing_values():
    frame = pd.DataFrame({"x": [1, "a", 3]}, dtype=object)
    survey = read_survey(
        files.written(lambda path: pyreadstat.write_dta(frame, path, missing_user_values={"x": ["a"]}))
    )
    assert values(survey, "x") == [1, None, 3]
    assert ".a to .z" in notes(survey)


@pytest.mark.parametrize("write", [pyreadstat.write_xport, pyreadstat.write_por])
def test_transport_formats(write):
    survey = read_survey(files.written(lambda path: write(FRAME[:3], path)))
    assert survey.data.iloc[:, 0].tolist() == [1, 3, 5]


def test_r_workspace_with_a_choice_of_object():
    mood = pd.Categorical(["Often", None, "Never"])
    frame = pd.DataFrame({"n": pd.array([1, None, 3], dtype="Int32"), "mood": mood})
    content = files.written(lambda path: rdata.write_rda(path, {"k": np.arange(3), "one": frame, "two": frame[["n"]]}))
    survey = read_survey(content)
    assert (values(survey, "n"), values(survey, "mood")) == ([1, None, 3], [4, None, 1])
    assert survey.layout.sheets == ["one", "two"]
    assert list(read_survey(content, options=ReadOptions(sheet="two")).data) == ["n"]


def test_r_labels_and_ordered_factors():
    def text(*words):
        return f"16 {len(words)} " + " ".join(f"262153 {len(word)} {word}" for word in words)

    def attributes(**named):
        return " ".join(f"1026 1 262153 {len(name)} {name} {value}" for name, value in named.items()) + " 254"

    labelled = "526 3 1 2 4 " + attributes(
        label=text("Calm?"), na_values="14 1 4", labels="526 1 1 " + attributes(names=text("low"))
    )
    ordered = "781 3 3 1 3 " + attributes(levels=text("nie", "selten", "oft"), **{"class": text("ordered", "factor")})
    frame = f"787 2 {labelled} {ordered} " + attributes(names=text("a", "b"), **{"class": text("data.frame")})
    survey = read_survey(f"A 2 262658 131840 {frame} ".replace(" ", "\n").encode())
    assert (values(survey, "a"), values(survey, "b")) == ([1, 2, None], [3, 1, 3])
    assert (survey.labels, survey.value_labels["a"]) == ({"a": "Calm?"}, {1: "low"})


def test_jamovi():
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


def test_older_jasp():
    fields = [{"name": "q", "measureType": "Ordinal"}, {"name": "x", "measureType": "Continuous"}]
    levels = {"q": {"labels": [[1, "low", True], [3, "3", True]]}}
    survey = read_survey(files.column_archive(fields, [[3, 1], [0.5, 2.0]], levels, {"analyses.json": "{}"}))
    assert (values(survey, "q"), values(survey, "x"), survey.value_labels) == ([3, 1], [0.5, 2], {"q": {1: "low"}})


@pytest.mark.parametrize(
    ("columns", "rows"),
    [
        (
            "Column_1_DBL, Column_1_INT, Column_2_DBL, Column_2_INT",
            "(1, 1, 'nan', 0, 4.0, 2), (2, 0, 'nan', 1, 0.0, 1), (3, 1, 'nan', 0, 6.0, 3)",
        ),
        ("Column_1, Column_2", "(1, 1, 'Bern', 4.0), (2, 0, 'none', 0.0), (3, 1, 'Bern', 6.0)"),
    ],
)
def test_jasp_gives_values_and_not_the_keys_of_their_levels(columns, rows):
    content = files.jasp_archive(f"""
        CREATE TABLE DataSets (id, emptyValuesJson);
        INSERT INTO DataSets VALUES (1, '{{"strings": ["none", "6"]}}');
        CREATE TABLE Columns (id, dataSet, name, columnType, colIdx);
        INSERT INTO Columns VALUES (1, 1, 'town', 'nominal', 1), (2, 1, 'q', 'ordinal', 0);
        CREATE TABLE Labels (columnId, value, ordering, label, originalValueJson);
        INSERT INTO Labels VALUES (1, 0, 0, '', '"Bern"'), (1, 1, 1, '', '"none"'),
            (2, 1, 0, 'low', '0'), (2, 2, 1, '', '4'), (2, 3, 2, '', '6');
        CREATE TABLE DataSet_1 (rowNumber, Filter_1, {columns});
        INSERT INTO DataSet_1 VALUES {rows};
    """)
    survey = read_survey(content)
    assert list(survey.data) == ["q", "town"]
    assert (values(survey, "q"), values(survey, "town")) == ([4, 0, None], ["Bern", None, "Bern"])
    assert survey.value_labels == {"q": {0: "low"}}
    assert "filters set in JASP were not applied" in notes(survey)


@pytest.mark.parametrize(("top", "first"), [("Applies fully", 1), ("Very often", None)])
def test_does_not_apply_can_be_the_low_end_of_a_scale(top, first):
    labels = {"q": {1: "Does not apply", 5: top}}
    frame = pd.DataFrame({"q": [1.0, 3.0, 5.0]})
    content = files.written(lambda path: pyreadstat.write_sav(frame, path, variable_value_labels=labels))
    assert values(read_survey(content), "q") == [first, 3, 5]


@pytest.mark.parametrize(
    ("mark", "odd"), [(".", ""), (",", ""), (",", "NA"), (".", "inf"), (".", "-1.8e308"), (".", " ")]
)
def test_a_long_column_of_amounts_with_a_gap(mark, odd):
    amounts = [round(at * 1.37, 2) for at in range(300)]
    cells = [str(each).replace(".", mark) for each in amounts] + [odd]
    found = read_survey("\n".join(["id;amount", *(f"{at};{cell}" for at, cell in enumerate(cells))]).encode()).data[
        "amount"
    ]
    assert found[:300].tolist() == amounts and found.isna().sum() == 1
