import io
import json
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import docx
import numpy as np
import openpyxl
import pandas as pd
import pytest

import lc_core as lc
import lc_core.analysis
from benchmarks import plain
from lc_app.charts.diagram import result_diagram
from lc_app.charts.verdict import checks_chart, explanations_chart
from lc_app.cli.numbers import run_json
from lc_app.examples import EXAMPLES
from lc_app.report.document import document_of
from lc_app.report.lavaan import lavaan_model
from lc_app.report.page import html_report
from lc_app.report.script import python_script
from lc_app.report.sections import Chart
from lc_app.report.spreadsheets import scores_table, stacked, to_csv, to_xlsx
from lc_app.report.table import Table
from lc_app.report.tables import checks_table, explanations_table
from lc_app.report.word import word_report
from lc_app.runs.pair import Pair
from lc_core.base import Settings, number

NASTY = ("=1+1 </script><img src=x>", '"""\\ $x$ %{y} \x07{{7*7}}')


def run_on(data, settings, **recipe):
    return Pair(settings, **recipe).run(lc.read_survey(data.to_csv(index=False).encode()), "survey's.csv")


@pytest.fixture(scope="module")
def data(causal):
    return causal.rename(columns={"x1": "@item <b>"}).assign(site=["=north", "south"] * 600)


@pytest.fixture(scope="module")
def run(data):
    return run_on(data, Settings(("@item <b>", "x2", "x3"), ("y1", "y2", "y3"), NASTY, n_boot=100, group="site"))


def test_examples_show_what_their_titles_promise():
    found = [Pair(each.settings).run(lc.read_survey(each.content())).analysis for each in EXAMPLES]
    assert [each.direction for each in found] == ["xi->eta", "undecided", "undecided", "xi->eta"]
    assert all(each.lc.direction.sign for each in found) and "as a covariate" in found[1].reason


def test_the_report_keeps_text_as_text_and_holds_no_respondent(run):
    body = html_report(run).split("<body>")[1]
    assert "<img" not in body and "$x$ %{y}" not in "".join(re.findall(r"<script.*?</script>", body, re.S))
    assert "&lt;/script&gt;" in body and "{{7*7}}" in body
    assert not re.search(r"<(script|link|img)[^>]* (src|href)=", body)
    assert (
        max(len(json.loads(each)) for each in re.findall(r'"bdata":("[^"]*")', body)) < run.analysis.n
    )  # no array has a row for everybody


def test_the_word_file_has_the_paragraphs_and_every_table(run):
    document = docx.Document(io.BytesIO(word_report(run)))
    texts = [paragraph.text for paragraph in document.paragraphs]
    assert {"Method", "Results", "Limitations", "References", "Table S9", "Figure 3", "Appendix"} <= set(texts)
    assert document_of(run).results[0].replace("\x07", " ") in " ".join(texts)
    tables = [*document_of(run).tables(), document_of(run).appendix, document_of(run).settings]
    assert sorted(len(table.rows) - 1 for table in document.tables) == sorted(len(each.numbers) for each in tables)
    assert all(row._tr.xpath("w:trPr/w:cantSplit") for table in document.tables for row in table.rows)
    assert all(len(table._tbl.xpath(".//w:tblHeader")) == 1 for table in document.tables)
    assert len(document.inline_shapes) == 3 and any(text.startswith("Note. ξ = =1+1 </script>") for text in texts)


def test_spreadsheets_hold_no_formula(run):
    tables = [*document_of(run).tables(), Table("Arrays", pd.DataFrame({"a": ["{=1+1}"]})), scores_table(run.analysis)]
    book = openpyxl.load_workbook(io.BytesIO(to_xlsx(tables)))
    assert book.worksheets[-1]["B1"].value == f"{NASTY[0]} score"
    assert {cell.data_type for sheet in book for row in sheet.rows for cell in row} <= {"s", "n"}
    for frame in (stacked(tables[:-1]), tables[-1].numbers):
        cells = pd.read_csv(io.BytesIO(to_csv(frame)), header=None, dtype=str, keep_default_na=False).to_numpy().ravel()
        assert any(cell.startswith("'=1+1") for cell in cells)
        assert not any(cell.startswith(("=", "@", "+", "'-")) for cell in cells)


def test_the_script_repeats_the_analysis(data, run, tmp_path):
    filtered = run_on(
        data, run.settings, rows=lc.RowFilter("site", ("south",), conditions=(lc.Condition("x2", ">", -99),))
    )
    data.to_csv(tmp_path / "survey's.csv", index=False)
    (tmp_path / "analysis.py").write_text(python_script(filtered), encoding="utf-8")
    script = partial(
        subprocess.run, [sys.executable, "analysis.py"], cwd=tmp_path, capture_output=True, check=True, encoding="utf-8"
    )
    same = script()
    assert same.stdout.startswith(str(filtered.analysis)) and "n = 600" in same.stdout and not same.stderr
    data.assign(y1=data.y1[::-1].to_numpy()).to_csv(tmp_path / "survey's.csv", index=False)
    assert "not the data" in script().stderr


@pytest.mark.parametrize(
    ("model", "phrase"),
    [
        ("skewed", "the data therefore favour Stress → Sleep"),
        ("reversed", "the data therefore favour Sleep → Stress"),
        ("floor", "Neither construct departed detectably from normality"),
        ("model0_chi2", "ruled out in both directions"),
        ("model0d", "we neither named a direction nor ruled one out"),
        ("cause: skewed disturbance", "The linear model Sleep → Stress was thus ruled out as the sole explanation"),
    ],
)
def test_the_wording_fits_each_outcome(model, phrase):
    run = run_on(
        lc.simulate(model, 1500, seed=4 if "disturbance" in model else 3),
        Settings(("x1", "x2", "x3"), ("y1", "y2", "y3"), ("Stress", "Sleep"), n_boot=100),
    )
    text = " ".join(document_of(run).method + document_of(run).results)
    assert phrase in text and ("therefore favour" in text) == bool(run.analysis.direction.sign)
    assert not re.search(r"\b(prov(e|es|ed|en)|proof|nan|None)\b", text)


def test_the_paragraphs_give_the_numbers_of_the_data(causal):
    data = causal.copy()
    data.loc[:6, "y2"] = None
    run = run_on(
        data, Settings(("x1", "x2", "x3"), ("y1", "y2", "y3"), ("Stress", "Sleep"), alpha=0.1, n_boot=200, seed=4)
    )
    text, rows = " ".join(document_of(run).method + document_of(run).results), data.dropna()
    published = lc.latent_causation(rows, *lc.Model().columns, alpha=0.1, n_boot=200, seed=4)
    forward = sorted(each.p_forward for each in run.analysis.dda.values())

    def numbers(pattern):
        return [
            float(each.replace("−", "-")) for each in re.search(pattern.replace("#", r"(−?\d*\.\d+)"), text).groups()
        ]

    assert (
        "1,200 cases. We excluded 7 with missing answers on Sleep, leaving N = 1,193" in text
        and "B = 200, seed 4" in text
    )
    items = rows[["x1", "x2", "x3"]]
    alpha = 1.5 * (1 - items.var().sum() / items.sum(axis=1).var())
    assert numbers(r"Stress with three items [^.]*. Cronbach's α was #") == pytest.approx([alpha], abs=0.005)
    r = np.corrcoef(plain.score(items.to_numpy()), plain.score(rows[["y1", "y2", "y3"]].to_numpy()))[0, 1]
    assert numbers("r = #") == pytest.approx([abs(r)], abs=0.005)
    assert numbers(r"difference in dependence was #, 90% CI \[#, #\]") == pytest.approx(
        [published.difference, *published.ci], rel=0.005
    )
    for name, words in (("eta->xi", "Sleep → Stress"), ("common cause", "a common cause")):
        assert numbers(f"# for {words}") == pytest.approx([run.analysis.explanations[name].gap], abs=0.05)
    for estimate in (
        r"latent correlation between Stress and Sleep was #, 90% CI \[#, #\]",
        r"effect of #, 90% CI \[#, #\]",
    ):
        value, low, high = numbers(estimate)
        assert low < value < high and low < 0.49 < high and high - low < 0.12
    assert numbers("for Stress → Sleep, p [=<] # to p [=<] #") == pytest.approx(forward[::2], abs=0.001)


def test_the_method_paragraph_says_when_there_are_only_previews(causal):
    run = run_on(causal.head(100).assign(Status="Survey Preview"), Settings(("x1", "x2"), ("y1", "y2"), n_boot=40))
    assert "These are not real respondents" in document_of(run).method[0]


def test_the_rest_of_dda_is_computed_once_for_all_downloads(data, monkeypatch):
    calls, original = [], lc_core.analysis.full_dda
    monkeypatch.setattr("lc_core.analysis.full_dda", lambda *arguments: calls.append(1) or original(*arguments))
    run = run_on(data, Settings(("x2", "x3"), ("y1", "y2"), n_boot=100))
    html_report(run), word_report(run)
    renamed = run.under(run.recipe.with_settings(alpha=0.2, names=("A", "B")))
    assert (
        any("80% percentile" in each.note for each in document_of(renamed).tables() if "DDA" in each.title)
        and len(calls) == 1
    )


def test_a_single_item_gets_a_whole_report(causal):
    run = run_on(causal, Settings(("x1",), ("y1", "y2"), n_boot=40))
    assert "The Verdict at Other Reliabilities" in html_report(run)
    assert "also had to hold at reliabilities of .50 and .75" in " ".join(document_of(run).method)
    assert len(docx.Document(io.BytesIO(word_report(run))).tables) == len(document_of(run).tables()) + 2


@pytest.mark.parametrize("model", ["model1", "cause: skewed disturbance", "normal"])
def test_the_charts_show_the_rule_that_decided(model):
    analysis = lc.analyse(lc.simulate(model, 1000), *lc.Model().columns, n_boot=40)
    for figure, past_the_mark in (
        (checks_chart(analysis), [check.status != "fail" for check in analysis.checks]),
        (explanations_chart(analysis), [each.ruled_out for each in analysis.explanations.values()]),
    ):
        drawn = [end > mark.x0 for end, mark in zip(figure.data[0].x, figure.layout.shapes, strict=True)]
        assert drawn[:5] == past_the_mark
    labels = [each.text for each in result_diagram(analysis).layout.annotations]
    assert f"latent<br>r = {analysis.latent_correlation:.2f}".replace("0.", ".") in labels


def test_nothing_takes_a_side_where_a_rival_fits_as_well():
    run = run_on(
        lc.simulate("model0a", 1500, seed=2), Settings(*map(tuple, lc.Model().columns), ("A", "B"), n_boot=100)
    )
    analysis, found = run.analysis, run_json(run)
    assert found["answer"] == "rival fits" and analysis.verdict.misfits("eta->xi")
    assert not any(found["explanations"][way]["ruled_out"] for way in ("xi->eta", "eta->xi"))
    assert found["item_model"]["better_direction"] is found["chance_of_repeating"] is None
    shown = [each.to_json() for each in (explanations_chart(analysis), checks_chart(analysis))]
    shown += [repr(each(analysis)) for each in (explanations_table, checks_table)]
    assert not re.search(r"→|u2192", " ".join([*shown, analysis.answer, document_of(run).results[1]]))


def test_the_manuscript_speaks_of_constructs_and_keeps_the_items_for_the_appendix():
    survey = lc.read_survey(Path(__file__).parents[1] / "awkward" / "long_headers.csv")
    settings = Settings(*map(tuple, survey.scales.values()), ("Stress", "Sleep"), n_boot=100)
    document = document_of(Pair(settings).run(survey))
    text = " ".join(document.method + document.results + document.limitations)
    assert (
        "Stress with four items (e.g., “I felt nervous and stressed”), with answers from 1 (Strongly disagree) to 7"
        in text
    )
    assert not re.search(r"…|In the last month|Somewhat|forward|\de[−+-]\d", text)
    assert "all three tests rejected both directions" in text and "not been peer reviewed" in text
    assert document.appendix.numbers["Coding"].str.contains("3 = Somewhat disagree").sum() == 2
    cited = {(author, year) for author, year in re.findall(r"([A-Z]\w+)(?: et al\.| & \w+), (\d{4}|n\.d\.)", text)}
    assert len(cited) == 7 and all(
        any(each[0].startswith(author) and f"({year})" in each[0] for each in document.references)
        for author, year in cited
    )


@pytest.mark.parametrize(
    ("value", "text"), [(6.69e-06, "0.000007"), (-3e-40, "> −0.000001"), (0.0999999, "0.100"), (1234.5, "1,234")]
)
def test_numbers_have_no_exponent(value, text):
    assert number(value) == text


def test_correlations_have_no_leading_zero(causal):
    run = run_on(causal.head(200), Settings(("x1", "x2"), ("y1", "y2"), statistic="spearman", n_boot=40))
    tables = {each.title: each.formatted() for each in document_of(run).tables()}
    cells = [
        *tables["Latent Causation"]["Forward"],
        *tables["DDA Tests of Homoscedasticity and Non-Linear Correlation"]["Reverse"][2:],
    ]
    assert all(re.fullmatch(r"−?\.\d{3}", cell) for cell in cells)


def test_lavaan_gets_the_analysed_rows_under_plain_names(causal):
    data = causal.assign(x2=-causal.x2, arm=["a'", "b\\"] * 600).rename(columns={"x1": "x'; system('x')"})
    data.loc[:9, "y1"] = None
    syntax, items = lavaan_model(
        run_on(
            data, Settings((data.columns[0], "x2", "x3"), ("y1", "y2"), ("A\nB", "C"), n_boot=40, covariates=("arm",))
        )
    )
    code = [line.strip() for line in syntax.splitlines() if not line.startswith("#")]
    assert (
        code[2:6] == ["xi =~ xi_1 + xi_2 + xi_3", "eta =~ eta_1 + eta_2", "xi + eta ~ c1", "xi ~~ eta"]
        and len(code) == 9
    )
    assert items.shape == (1190, 6) and items.xi_2.corr(items.xi_1) > 0.4 and "system" not in "".join(code)


@pytest.mark.parametrize(
    ("design", "present", "absent"),
    [
        ({}, "ordered = c('xi_1', 'xi_2', 'xi_3', 'eta_1', 'eta_2')", "missing ="),
        ({"eta": ("y1",)}, "eta =~ eta_1\n", "ordered ="),
        ({"construct_covariates": {"A": ("y3",)}}, "xi + eta ~ c1", "z1"),
        ({"construct_covariates": {"A": ("zx1", "zx2"), "B": ("zy1", "zy2")}}, "z1 ~~ z2", "c1"),
        ({"reverse": ("x1",), "not_reversed": ("x2", "x3")}, "xi_3: x1 (reversed)", "xi_1: x1"),
        ({"cluster": "school"}, """'eta_2'), cluster = "cluster")""", "missing ="),
        ({"cluster": "school", "xi": ("gaps", "x2"), "min_answered": 0.5}, 'missing = "ml"', "ordered ="),
    ],
)
def test_lavaan_gets_a_model_that_it_can_fit(design, present, absent):
    """benchmarks/lavaan.py runs such scripts in R."""
    likert = lc.Construct(responses="even")
    data, more = (lc.simulate(lc.Model(xi=likert, eta=likert), 150, seed) for seed in (0, 1))
    data = data.join(more.add_prefix("z")).assign(school=data.index // 3, gaps=data.x1[10:])
    settings = Settings(**{"xi": ("x1", "x2", "x3"), "eta": ("y1", "y2"), "n_boot": 40} | design)
    syntax = lavaan_model(run_on(data, settings))[0]
    assert present in syntax and absent not in syntax


def test_a_held_constructs_reversed_item_is_reported_as_reversed(causal):
    third = lc.simulate(n=len(causal), seed=5).add_prefix("z")
    data = causal.join(third.assign(zx2=-third.zx2))
    held = {"Mood": ("zx1", "zx2", "zx3")}
    run = run_on(data, Settings(("x1", "x2"), ("y1", "y2"), n_boot=40, construct_covariates=held))
    document, items = document_of(run), lavaan_model(run)[1]
    assert document.appendix.numbers["Item"].tolist()[-3:] == ["zx1", "zx2 (R)", "zx3"]
    assert document.settings.numbers.set_index("Setting").loc["Reversed", "Value"] == "zx2"
    assert items.z1_2.corr(items.z1_1) > 0.4


def test_long_names_never_read_the_same_in_a_chart(causal):
    names = "Adolescent internalizing symptoms", "Adolescent externalizing symptoms"
    run = run_on(causal.head(300), Settings(("x1", "x2"), ("y1", "y2"), names, n_boot=40))
    charts = [block for blocks in document_of(run).sections().values() for block in blocks if isinstance(block, Chart)]
    for chart in (each for each in charts if not each.key.startswith(("score", "items"))):
        text = re.sub(r"\\u003cbr\\u003e", " ", chart.build().to_json())
        assert all(name in text for name in names) and "…" not in text, chart.key
