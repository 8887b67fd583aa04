import io
import re
import subprocess
import sys

import docx
import openpyxl
import pandas as pd
import pytest

import lc_core as lc
from lc_app.examples import EXAMPLES
from lc_app.report import paragraphs
from lc_app.report.page import html_report
from lc_app.report.script import python_script
from lc_app.report.spreadsheets import scores_table, stacked, to_csv, to_xlsx
from lc_app.report.tables import result_tables
from lc_app.report.word import word_report
from lc_core.recipe import Recipe, Settings

NASTY = ("=1+1 </script><img src=x>", '"""\\ $x$ %{y} \x07{{7*7}}')


def run_on(data, settings, **recipe):
    return Recipe(settings, **recipe).run(lc.read_survey(data.to_csv(index=False).encode()), "survey's.csv")


@pytest.fixture(scope="module")
def data(causal):
    return causal.rename(columns={"x1": "@item <b>"}).assign(site=["=north", "south"] * 600)


@pytest.fixture(scope="module")
def run(data):
    return run_on(data, Settings(("@item <b>", "x2", "x3"), ("y1", "y2", "y3"), NASTY, n_boot=100, group="site"))


@pytest.fixture(scope="module")
def dda(run):
    return run.analysis.full_dda()


def test_examples_show_what_their_titles_promise():
    found = [Recipe(each.settings).run(lc.read_survey(each.content())).analysis for each in EXAMPLES]
    assert [each.direction for each in found] == ["xi->eta", "undecided", "undecided"]
    assert [each.failed[0].key for each in found[1:]] == ["common_cause", "response_scale"]


def test_the_report_keeps_text_as_text_and_holds_no_respondent(run, dda):
    body = html_report(run, dda).split("<body>")[1]
    assert "<img" not in body and "$x$ %{y}" not in "".join(re.findall(r"<script.*?</script>", body, re.S))
    assert "&lt;/script&gt;" in body and "{{7*7}}" in body
    assert not re.search(r"<(script|link|img)[^>]* (src|href)=", body)
    assert max(map(len, re.findall(r'"bdata":"([^"]*)"', body))) < run.analysis.n  # no array has a row for everybody


def test_the_word_file_has_the_paragraphs_and_every_table(run, dda):
    document = docx.Document(io.BytesIO(word_report(run, dda)))
    texts = [paragraph.text for paragraph in document.paragraphs]
    assert {"Method", "Results", "References", "Table 9"} <= set(texts)
    assert paragraphs.results(run)[0].replace("\x07", " ") in texts
    assert [len(table.rows) - 1 for table in document.tables] == [len(each.numbers) for each in result_tables(run, dda)]


def test_spreadsheets_hold_no_formula(run, dda):
    tables = [*result_tables(run, dda), scores_table(run.analysis)]
    book = openpyxl.load_workbook(io.BytesIO(to_xlsx(tables)))
    assert book.worksheets[0]["A2"].value == NASTY[0]
    assert {cell.data_type for sheet in book for row in sheet.rows for cell in row} <= {"s", "n"}
    for frame in (stacked(tables[:-1]), tables[-1].numbers):
        cells = pd.read_csv(io.BytesIO(to_csv(frame)), header=None, dtype=str, keep_default_na=False).to_numpy().ravel()
        assert any(cell.startswith("'=1+1") for cell in cells)
        assert not any(cell.startswith(("=", "@", "+", "'-")) for cell in cells)


def test_the_script_repeats_the_analysis(data, run, tmp_path):
    filtered = run_on(data, run.settings, rows=lc.RowFilter("site", ("south",)))
    data.to_csv(tmp_path / "survey's.csv", index=False)
    (tmp_path / "analysis.py").write_text(python_script(filtered.saved), encoding="utf-8")
    printed = subprocess.check_output([sys.executable, "analysis.py"], cwd=tmp_path, encoding="utf-8")
    assert printed.startswith(str(filtered.analysis)) and "n = 600" in printed


@pytest.mark.parametrize(
    ("model", "phrase"),
    [
        ("skewed", "The data therefore favour Stress → Sleep"),
        ("reversed", "The data therefore favour Sleep → Stress"),
        ("floor", "pointed to Sleep → Stress, but this result did not pass"),
        ("normal", "the direction remained undecided"),
    ],
)
def test_the_wording_fits_each_outcome(model, phrase):
    run = run_on(
        lc.simulate(model, 1500, seed=3),
        Settings(("x1", "x2", "x3"), ("y1", "y2", "y3"), ("Stress", "Sleep"), n_boot=100),
    )
    text = " ".join(paragraphs.method(run) + paragraphs.results(run))
    assert phrase in text and ("therefore favour" in text) == bool(run.analysis.direction.sign)
    assert not re.search(r"\b(prov(e|es|ed|en)|proof|nan|None)\b", text)
