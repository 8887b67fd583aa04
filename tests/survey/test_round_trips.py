"""One table, written in many ways, gives the same numbers."""

import csv

import numpy as np
import pandas as pd
import pyreadstat
import rdata
from hypothesis import given, settings
from hypothesis import strategies as st

from lc_core.survey import read_survey
from tests.survey import files

WORDS = {
    "agreement": ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"],
    "frequency": ["NEVER", "rarely", "Sometimes", "Often", "Always"],
    "numbered": ["1 - Not at all", "2", "3", "4", "5 - Very much"],
    "digits": [1, 2, 3, 4, 5],
}
NAMES = ["id", "größe", "item_1", "item_2", "item_3"]
seeded = settings(derandomize=True, deadline=None, database=None)


@st.composite
def tables(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    rows = draw(st.sampled_from([6, 30, 170]))
    items = rng.integers(1, 6, size=(rows, 3)).astype(float)
    items[rng.random(items.shape) < 0.15] = np.nan
    items[:5, 0] = rng.permutation(5) + 1
    return np.column_stack([np.arange(rows) + 101, rng.normal(size=rows).round(2) + 0.005, items]).round(3)


@st.composite
def sheets(draw):
    table = draw(tables())
    words = WORDS[draw(st.sampled_from(sorted(WORDS)))]
    blank = draw(st.sampled_from(["", " ", "NA", ".", "#NULL!", "Don't know", -99, 999]))
    body = [
        [int(who), float(score), *(blank if np.isnan(item) else words[int(item) - 1] for item in items)]
        for who, score, *items in table
    ]
    questions = ["Number", "Size, in\nall", *(f'Say "how"; - part {n}' for n in "ABC")]
    import_ids = [f'{{"ImportId":"QID{n}"}}' for n in range(5)]
    title = draw(st.sampled_from([[], [["Study 2, wave 1"]], [["Export"], []]]))
    header = [NAMES, questions, import_ids][: draw(st.integers(1, 3))]
    return table, [*title, *header, *body, *[[]] * draw(st.integers(0, 2))]


def assert_reads_as(content, table):
    np.testing.assert_array_equal(read_survey(content).data.to_numpy(dtype=float), table)


@settings(seeded, max_examples=250)
@given(
    sheet=sheets(),
    delimiter=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    lineterminator=st.sampled_from(["\n", "\r\n"]),
    padding=st.sampled_from(["", " "]),
)
def test_text_files(sheet, delimiter, decimal, encoding, quoting, lineterminator, padding):
    table, rows = sheet
    spelled = [[str(c).replace(".", decimal) if isinstance(c, float) else c for c in row] for row in rows]
    padded = [[f"{padding}{cell}{padding}" for cell in row] for row in spelled]
    dialect = {"delimiter": delimiter, "quoting": quoting, "lineterminator": lineterminator}
    assert_reads_as(files.csv_bytes(padded, encoding, **dialect), table)


@settings(seeded, max_examples=30)
@given(sheet=sheets(), kind=st.sampled_from(["xlsx", "xls", "ods"]))
def test_spreadsheets(sheet, kind):
    table, rows = sheet
    assert_reads_as(files.workbook({"Sheet": rows}, kind), table)


@settings(seeded, max_examples=30)
@given(table=tables(), kind=st.sampled_from(["sav", "dta", "rds"]), code=st.sampled_from([np.nan, -9, 99]))
def test_statistics_programs(table, kind, code):
    frame = pd.DataFrame(np.nan_to_num(table, nan=code), columns=[name.replace("öß", "oss") for name in NAMES])
    writers = {
        "sav": lambda path: pyreadstat.write_sav(frame, path),
        "dta": lambda path: pyreadstat.write_dta(frame, path),
        "rds": lambda path: rdata.write_rds(path, frame),
    }
    assert_reads_as(files.written(writers[kind]), table)
