"""One case of each kind of answer, and what must hold between its sentences, charts and tables.

`python -m tests.app.test_gallery FOLDER` writes each case's report and manuscript, to be read.
"""

import io
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pytest

import lc_core as lc
from benchmarks.studies import SKEWED, ratings
from lc_app.charts.verdict import explanations_chart
from lc_app.examples import EXAMPLES
from lc_app.report import robustness
from lc_app.report.design_tables import ruled_out_text, short_verdict
from lc_app.report.document import document_of
from lc_app.report.page import html_report
from lc_app.report.script import python_script
from lc_app.report.tables import checks_table, estimates_table, explanations_table
from lc_app.report.word import word_report
from lc_app.runs.map import Map
from lc_app.runs.pair import Pair
from lc_core.base import Settings, fraction
from lc_core.item_model import RIVALS
from lc_core.verdict import COMPARED, DIRECTIONS, HEADLINES

pytestmark = pytest.mark.usefixtures("brief_dda")
XI, ETA = ("x1", "x2", "x3"), ("y1", "y2", "y3")
LONG = (
    "Perceived_organisational_support_from_the_line_manager_2024",
    "Work-related rumination in the evenings, by self-report only",
)


def related(effect, n=800):
    rng = np.random.default_rng(0)
    xi, own = rng.standard_normal((2, n))
    eta = effect(xi) + own
    return pd.concat([ratings("x", xi, "even", rng, 3), ratings("y", eta / eta.std(), "even", rng, 3)], axis=1)


def pooled():
    rng = np.random.default_rng(1)
    is_ill = rng.random(400) < 0.3
    xi = rng.standard_normal(400) + is_ill
    eta = 0.3 * xi + 0.95 * rng.standard_normal(400) + 4 * is_ill
    scales = (
        ratings(name, (each - each.mean()) / each.std(), "even", rng, 3) for name, each in (("x", xi), ("y", eta))
    )
    return pd.concat(scales, axis=1).assign(diagnosis=np.where(is_ill, "ill", "well"))


def noisy_total():
    """Both directions are ruled out at a reliability of 1, and by a margin that no rounding in the fits can close."""
    rng = np.random.default_rng(36)
    xi = SKEWED.draw(rng, 2000)
    data = ratings("y", 0.6 * xi + 0.8 * rng.standard_normal(2000), "even", rng, 3)
    return data.assign(x1=np.round(20 + 3 * (xi + rng.standard_normal(2000))))


def causal():
    rng = np.random.default_rng(0)
    data = lc.simulate("skewed", n=1200, seed=3)
    return data.assign(age=rng.integers(18, 70, 1200), sex=rng.choice(["f", "m"], 1200))


def with_arms():
    return causal().assign(arm=lambda data: 1 * (data["x1"] > 0))


def complex_sample():
    return pd.read_csv(Path(__file__).parents[1] / "reference" / "complex_sample.csv")


# The kind of answer, the data, and the settings.
CASES = {
    "favoured": ("favoured", causal, {}),
    "one ruled out": ("one ruled out", lambda: lc.simulate("cause: skewed disturbance", 1500, seed=4), {}),
    "rival fits": ("rival fits", lambda: lc.simulate("model0a", 1500, seed=2), {}),
    "a U": ("neither", lambda: related(lambda xi: 0.4 * xi**2), {}),
    "too little": ("too little", lambda: lc.simulate("model1", 80), {}),
    "normal": ("normal", lambda: lc.simulate("floor", 1500, seed=3), {}),
    "unrelated": ("unrelated", lambda: related(lambda xi: 0), {}),
    "withheld": ("withheld", pooled, {}),
    "against the order": ("against the order", causal, {"known_order": "eta first"}),
    "yes or no": ("effect", with_arms, {"xi": ("arm",)}),
    "randomised": ("effect", with_arms, {"xi": ("arm",), "randomised": ("arm",), "covariates": ("age",)}),
    "reliability": ("reliability", noisy_total, {"xi": ("x1",)}),
    "weighted": ("too little", complex_sample, {"weights": "weight", "strata": "stratum", "cluster": "psu"}),
    "groups and long names": ("favoured", causal, {"names": LONG, "group": "sex", "covariates": ("age",)}),
}


def survey_of(data):
    return lc.read_survey(data.to_csv(index=False).encode())


@cache
def run_of(case):
    if case == "real":
        return (
            Pair(EXAMPLES[2].settings).with_settings(n_boot=100).run(lc.read_survey(EXAMPLES[2].content()), "phq.csv")
        )
    if case == "map":
        scales = dict(list(EXAMPLES[3].constructs.items())[:3])
        recipe = Map(
            Settings(n_boot=40), constructs=scales, not_suspects=(*EXAMPLES[3].constructs["Shyness"], "loneliness_1")
        )
        return recipe.run(lc.read_survey(EXAMPLES[3].content()), "five.csv")
    _, data, options = CASES[case]
    settings = Settings(**{"xi": XI, "eta": ETA, "names": ("Stress", "Sleep"), "n_boot": 100} | options)
    return Pair(settings).run(survey_of(data()), "survey.csv")


def word_file(case):
    return docx.Document(io.BytesIO(word_report(run_of(case))))


def test_the_gallery_has_every_kind_of_answer():
    assert {kind for kind, *_ in CASES.values()} == set(HEADLINES) - {"not converged"}


@pytest.mark.parametrize("case", [*CASES, "real"])
def test_sentences_charts_and_tables_tell_one_story(case):
    run = run_of(case)
    analysis, document, names = run.analysis, document_of(run), run.analysis.names
    verdict, kind, results = analysis.verdict, analysis.findings.answer.kind, " ".join(document.results)
    assert kind == CASES.get(case, [kind])[0]
    assert not re.search(r"\b(nan|None(?! of)|inf)\b|  ", " ".join([document.answer, *document.method, results]))
    assert results.count("Controlling for") <= 1

    # Only a named direction has passes throughout, an arrow, and an "effect".
    is_named = bool(analysis.direction.sign)
    assert all(check.status == "pass" for check in analysis.checks) == (kind == "favoured")
    assert verdict.claim.sign or "→" not in checks_table(analysis).note
    assert not any(check.status == "pass" for check in analysis.checks) or analysis.checks[0].status == "pass"
    assert ("→" in short_verdict(analysis.findings, names)) == is_named
    estimates = estimates_table(analysis).numbers
    assert estimates["Quantity"].str.contains("effect").any() == is_named
    assert f"was {fraction(estimates['Estimate'][0])}, 95% CI" in results

    if kind in ("withheld", "reliability", "against the order"):
        assert not any(check.status == "pass" for check in analysis.checks)
        assert "Ruled out" not in set(explanations_table(analysis).numbers["Standing"])
        assert ruled_out_text(analysis.findings, names) == "—" or verdict.impossible
    if kind == "neither":
        assert all(analysis.explanations[way].ruled_out for way in DIRECTIONS)
    if verdict.gaps:
        labels = [each.text for each in explanations_chart(analysis).layout.annotations]
        best = min(COMPARED, key=verdict.gaps.get)
        if best in RIVALS:
            assert any(RIVALS[best].title in each for each in labels)
            assert (
                re.search(rf"smallest penalised deviance was [^.]*{RIVALS[best].phrase}", results)
                or verdict.gaps[best] > 0.05
            )
            assert RIVALS[best].phrase in analysis.answer.lower() or kind not in (
                "favoured",
                "one ruled out",
                "neither",
            )

    # Whatever points elsewhere is explained; whatever stays open says what would decide it.
    assert ("Published LC" in analysis.comparison) or analysis.lc.direction in (analysis.direction, "undecided")
    if any(test.direction.sign and test.direction is not analysis.direction for test in analysis.dda.values()):
        assert "DDA" in analysis.comparison
    if verdict.gaps and all(test.direction == "confounder" for test in analysis.dda.values()):
        assert "DDA suspects" in analysis.comparison or "common cause" in analysis.headline or kind == "withheld"
    assert verdict.model or "item model" not in results
    assert ("n experiment" in results) == (not is_named and kind != "unrelated")


@pytest.mark.parametrize("case", ["withheld", "groups and long names", "map"])
def test_the_manuscript_has_a_journals_length_and_cites_each_table_in_order(case):
    file = word_file(case)
    headings = [each.text for each in file.paragraphs if each.style.name == "Heading 1"]
    assert headings == ["Method", "Results", "Limitations", "References", "Appendix", "Supplement"]
    captions = [each.text for each in file.paragraphs if each.style.name == "Caption"]
    text = " ".join(each.text for each in file.paragraphs if each.style.name == "Normal")
    for kind, most in ("Table", 4), ("Figure", 3):
        own = [each for each in captions if re.fullmatch(rf"{kind} \d", each)]
        assert 0 < len(own) <= most
        assert re.findall(rf"{kind} \d", text) == own
    assert f"Tables S1 to {captions[-1].split()[1]})" in text
    assert "PAGE" in file.sections[0].header._element.xml
    for table in file.tables:
        assert sum(column.width.inches for column in table.columns) == pytest.approx(6.5, abs=0.01)
        for cell in (cell for row in table.rows for cell in row.cells if re.fullmatch(r"−?[\d.,]+", cell.text)):
            assert cell.width.pt - 6 >= 4.5 * len(cell.text)


def test_robustness_varies_the_verdict_and_keeps_a_withheld_one_withheld():
    found = run_of("groups and long names").analysis.variations()
    assert [each.label for each in found] == [
        *(f"Without item {name}" for name in XI + ETA),
        "Without the covariate age",
        "In one random half",
        "In the other random half",
    ]
    alone = lc.analyse(causal(), XI[1:], ETA, covariates=["age"], n_boot=40)
    assert found[0].findings.verdict.gaps == pytest.approx(alone.verdict.gaps)
    assert found[-1].findings.measurement.n + found[-2].findings.measurement.n == 1200
    assert not any(each.findings.direction.sign for each in run_of("withheld").analysis.variations())


def test_the_robustness_summary_names_what_was_varied_and_what_differs():
    text = robustness.summary(run_of("one ruled out").analysis)
    assert "the result was the same: Sleep → Stress alone was ruled out." in text
    assert "covariate" not in text and "Without item x2, the data favoured Stress → Sleep." in text
    assert "both directions were ruled out at .90 to 1.00" in robustness.summary(run_of("reliability").analysis)


def test_people_without_symptoms_are_no_straight_liners():
    data = lc.simulate("model1", 300).rank(pct=True).mul(3).round()
    data.iloc[:40], data.iloc[40:50] = 0, 1
    is_line = data.nunique(axis=1) == 1

    def left(**keying):
        found = lc.analyse(data, XI, ETA, n_boot=40, **keying).variations()
        return next(each.findings.measurement.n for each in found if each.left_out == "straight-liners")

    assert left() == 300 - (is_line & data["x1"].isin([1, 2])).sum()
    assert left(reverse=["x1"]) == 300 - is_line.sum()
    run = Pair(Settings(XI, ETA, n_boot=40), rows=lc.RowFilter(drop_same_answer_on=XI + ETA)).run(survey_of(data))
    assert f"{(is_line & data['x1'].isin([0, 3])).sum()} gave the lowest or the highest answer" in run.warnings[0]


def test_a_maps_reports_keep_what_is_not_direct_and_what_was_dismissed(tmp_path):
    run = run_of("map")
    indirect = document_of(run.runs["Workload", "Insomnia"])
    assert "not shown to be direct" in indirect.answer
    assert "was not shown to be direct" in " ".join(indirect.results)
    for document in (indirect, document_of(run)):
        assert "We exempted shyness_1, shyness_2, shyness_3, and shyness_4 from" in " ".join(document.method)
    results = " ".join(document_of(run).results)
    assert "Of DDA's 9 tests" in results and "a curved or uneven effect for three links" in results
    (tmp_path / "five.csv").write_bytes(EXAMPLES[3].content())
    (tmp_path / "map.py").write_text(python_script(run), encoding="utf-8")
    assert subprocess.check_output([sys.executable, "map.py"], cwd=tmp_path, encoding="utf-8") == f"{run.found}\n"


if __name__ == "__main__":
    for name in sys.argv[2:] or [*CASES, "real", "map"]:
        (Path(sys.argv[1]) / f"{name}.html").write_text(html_report(run_of(name)), encoding="utf-8")
        (Path(sys.argv[1]) / f"{name}.docx").write_bytes(word_report(run_of(name)))
