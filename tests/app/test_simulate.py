"""What Simulate and Learn tell their reader, against numbers that are known."""

import json
import re
import time
from dataclasses import fields, replace
from pathlib import Path

import pandas as pd
import pytest

import lc_core as lc
from lc_app.charts.diagram import model_diagram
from lc_app.charts.study import cells_chart, errors_chart
from lc_app.cli.main import main
from lc_app.report.spreadsheets import to_csv
from lc_app.runs import duration
from lc_app.simulate.preregistration import paragraph, plan_file
from lc_app.text.markup import markdown
from lc_app.widgets.outcomes import outcomes
from lc_core.analysis import Methods
from lc_core.simulation import OUTCOMES, PRESETS, Tally, model_text, wrong_claims
from tests.app.test_pages import _wait_for_jobs, opened, press, show  # noqa: F401

STORED = Path(__file__).parents[1] / "stored"
RIGHT, WRONG, UNDECIDED = map(OUTCOMES.index, ("xi->eta", "eta->xi", "undecided"))
MIMIC = PRESETS["mimic: weak effect, skewed confounder"].model


def planned(rights, wrongs=0):
    """A finished plan with so many right verdicts out of 100 at each size, and wrong one-sided claims at the first."""
    plan = lc.Plan(lc.Model(), names=("Stress", "Sleep"))
    for tally, right in zip(plan.tallies, rights, strict=False):
        for number in range(100):
            claim = WRONG if tally is plan.tallies[0] and number >= 100 - wrongs else UNDECIDED
            tally.add(0, number, [RIGHT, RIGHT] if number < right else [UNDECIDED, claim])
    plan.is_complete = True
    return plan


@pytest.mark.parametrize(
    ("rights", "words"),
    [
        # Wilson's intervals: 50 is .404 to .596, 80 is .711 to .867, and 95 is .888 to .978.
        ((10, 20, 50, 80, 95), "About 500 respondents (range: 450 to 650) give"),
        ((99,), "About 100 respondents (range: 100 or fewer) give"),
        ((0,) * 7 + (50, 80), "About 5,000 respondents (range: 4,200 to over 5,000) give"),
        ((0,) * 8 + (75,), "No practical sample clearly reaches"),
        ((0,) * 9, "in 0 of 100 studies (0%, 95% CI 0% to 4%)"),
    ],
)
def test_a_plan_gives_a_range(rights, words):
    assert words in planned(rights).headline


def test_a_plan_counts_wrong_claims_and_is_written_up():
    text = paragraph(planned((10, 95), wrongs=7), "From theory.")
    assert "7 of 100 studies (7%, 95% CI 3% to 14%) at worst, with 100 respondents" in text
    assert "seed 0. From theory. In the model, the standardised effect of Stress on Sleep was .49." in text


def test_a_downloaded_plan_repeats_its_counts(monkeypatch):
    monkeypatch.setattr("lc_core.simulation.planning.SAMPLE_SIZES", (300,))
    plan = lc.Plan(lc.Model(0.6, xi=lc.Construct(lc.Source("uniform"), (0.95,) * 3)), replications=2, seed=7).run()
    text = plan_file(plan, "")
    study = lc.Study.from_json(text.splitlines()[-1])
    again = lc.run_study(study).query("method == 'verdict' and outcome == truth")
    assert (study.seed, study.models["model"], again["count"].tolist()) == (7, plan.model, [2])
    assert "n = 300: 2 of 2 studies (100%, 95% CI 34% to 100%)" in text


def test_ruling_out_the_truth_is_an_error_in_one_data_set():
    analysis = lc.analyse(lc.simulate(MIMIC, 1000), *MIMIC.columns, n_boot=40)
    assert (analysis.direction, analysis.verdict.claim) == ("undecided", "eta->xi")
    for truth, mark in (("xi->eta", "wrong"), ("undecided", "wrong"), ("eta->xi", "right")):
        words, badge = outcomes(analysis, lc.Direction(truth))["Verdict"]
        assert words == "ξ → η ruled out" and mark in markdown(badge)


def test_every_study_of_the_verdict_counts_wrong_claims():
    models = {"cause": lc.Model(), "none": PRESETS["model0"].model}
    tally = Tally(lc.Study(models, statistics=(), dda_tests=()))
    for number, claim in enumerate((RIGHT, WRONG, WRONG, UNDECIDED)):
        for cell in (0, 1):
            tally.add(cell, number, [UNDECIDED, claim])
    assert wrong_claims(tally.table())["share"].tolist() == [0, 0.5, 0, 0.75]
    assert errors_chart(tally.table()).to_dict()["data"][-1]["name"] == "One-sided claim"
    assert cells_chart(tally.table()).data[-1].text == ("0/4", "0/4", "2/4", "2/4")


def test_results_of_a_release_without_rulings_are_still_known_as_ours(tmp_path):
    out, study = tmp_path / "out.csv", lc.Study.from_json((STORED / "study-1.json").read_bytes())
    earlier = Tally(study)
    for cell, number, names in map(json.loads, (STORED / "progress-1.jsonl").read_text().splitlines()[1:]):
        earlier.add(cell, number, list(map(OUTCOMES.index, names)))
    assert "ruling" not in set(earlier.table()["method"])
    out.write_bytes(to_csv(earlier.table()))
    out.with_suffix(".csv.progress").write_bytes((STORED / "progress-1.jsonl").read_bytes())
    assert main(["study", str(STORED / "study-1.json"), "--out", str(out)]) == 0
    assert set(pd.read_csv(out).query("method == 'ruling'")["data_sets"]) == {study.replications}


def test_the_diagram_and_the_paragraph_show_every_part_of_a_model():
    skewed = lc.Source("chi2", 2)
    side = lc.Construct(responses="even")
    model = lc.Model(0.3, confounder_to_xi=0.2, xi=side, eta=side, second_group=0.2, extremity=0.3)
    of_a_side = {
        "source": replace(skewed, mirrored=True),
        "loadings": (0.7, -0.8, 0.9),
        "responses": "mild",
        "options": 7,
        "errors": skewed,
    }
    of_the_model = {"direction": "eta->xi", "confounder": skewed}
    changed = [
        replace(model, **{name: replace(side, **{each.name: of_a_side.get(each.name, 0.1)})})
        for name in ("xi", "eta")
        for each in fields(side)
        if each.name != "shares"
    ] + [
        replace(model, **{each.name: of_the_model.get(each.name, 0.1)})
        for each in fields(model)
        if each.name not in ("xi", "eta")
    ]
    texts = {model_text(each, ("A", "B")) for each in (model, *changed)}
    diagrams = {str(model_diagram(each).layout.annotations) for each in (model, *changed)}
    assert len(texts) == len(diagrams) == len(changed) + 1


def test_a_changed_model_is_no_longer_the_pilots_fit():
    page = opened("simulate", **{"for simulate": (lc.Model(0.4), 321, ("A", "B"))})

    def is_called_the_fit(page):
        return any("fitted to your pilot" in each.value for each in page.markdown)

    assert is_called_the_fit(page) and not is_called_the_fit(show(page, **{"model.path": 0.5}))
    assert is_called_the_fit(press(page, "Reset to the preset"))


@pytest.mark.parametrize(
    ("step", "change"), [("Through the floor", {"learn.has_floor": True}), ("Footprint", {"learn.shape": "normal"})]
)
def test_a_lessons_axes_stay_put(step, change):
    def ranges(page):
        layouts = (json.loads(chart.proto.spec)["layout"] for chart in page.get("plotly_chart"))
        return [axis["range"] for layout in layouts for name, axis in layout.items() if "axis" in name]

    page = opened("learn", step=step)
    assert ranges(page) == ranges(show(page, **change)) != []


def test_the_lesson_on_styles_shows_what_its_text_says():
    page = opened("learn", step="Response styles", **{"learn.liners": 10})
    allowing, ignoring = map(float, re.findall(r"(\.\d\d) with", page.caption[0].value.replace("\\", "")))
    assert allowing == pytest.approx(0.3, abs=0.03) and ignoring > 0.45


def test_time_that_a_busy_machine_spends_elsewhere_is_not_expected_of_a_study(monkeypatch):
    clock = [0.0]

    def interrupted(*trial):
        clock[0] += 0.2
        time.sleep(0.01)

    monkeypatch.setattr(duration, "thread_time", lambda: clock[0])
    monkeypatch.setattr(duration, "apply_methods", interrupted)
    assert duration._seconds_per_row.__wrapped__(Methods(verdict=True)) == pytest.approx(0.2 / 200)
