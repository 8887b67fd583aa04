import gzip
import io
import lzma
import subprocess
import sys
from compression import zstd

import pandas as pd
import pyreadstat
import pytest

from lc_core.base.errors import InputError
from lc_core.survey import ReadOptions, read_survey
from tests.survey import files
from tests.survey.files import notes, values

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
    script = "import sys, lc_core.survey; print({'pyreadstat', 'xlrd', 'python_calamine'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        lzma.compress,
        zstd.compress,
        lambda csv: files.zipped({"s.gz": gzip.compress(csv)}),
        lambda csv: files.zipped({"out/s.csv": csv}),
    ],
)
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
