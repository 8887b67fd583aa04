"""The pages without a browser: every branch draws, and state survives."""

from functools import partial
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

import lc_core as lc
from lc_core.simulation.paper import EXPERIMENTS
from lc_core.simulation.presets import PRESETS

PAGES = Path(__file__).parents[2] / "pages"


@pytest.fixture(autouse=True)
def _wait_for_jobs(monkeypatch):
    for module in ("lc_app.widgets.progress", "lc_app.analyse.run"):
        monkeypatch.setattr(f"{module}.PATIENCE_SECONDS", 120)


def opened(name, **state):
    page = AppTest.from_file(str(PAGES / f"{name}.py"), default_timeout=180)
    return show(page, **state)


def show(page, **state):
    for key, value in state.items():
        page.session_state[key] = value
    page.run()
    assert not page.exception
    return page


def press(page, label):
    next(button for button in page.button if button.label == label).click()
    return show(page)


def upload(page, name, content, index=0):
    page.file_uploader[index].set_value((name, content, "text/plain"))
    return show(page)


def warnings(page):
    return " ".join(each.value for each in page.warning).replace("\\", "")


def test_every_tab_and_panel_of_a_result_draws():
    page = press(opened("analyse"), "A true cause")
    press(show(page, group="wave", covariates=["age", "wave"], n_boot=100), "Run")
    assert page.subheader[0].value == "The data favour Stress → Insomnia"
    panels = {
        f"panel-{key}": True for key in ("preview", "reading", "choose_rows", "item_options", "items", "covariates")
    }
    for tab in (
        "Item model",
        "Residuals",
        "DDA tests",
        "All of DDA",
        "All five statistics",
        "By group",
        "Report and save",
        "Technical details",
    ):
        show(page, result_tab=tab, **panels)
        assert len(next(each for each in page.tabs if each.label == tab).children) > 1
    assert not page.error and "Out of date" not in warnings(page)


def test_alpha_and_names_need_no_run_but_the_seed_does():
    page = press(press(opened("analyse"), "A true cause"), "Run")
    differences = page.session_state["result"][1].analysis.lc.differences
    show(page, alpha=0.01, xi_name="Strain")
    analysis = page.session_state["result"][1].analysis
    assert analysis.lc.differences is differences and (analysis.lc.alpha, analysis.names[0]) == (0.01, "Strain")
    assert "Out of date" not in warnings(page)
    assert "Out of date" in warnings(show(page, seed=1))
    assert "too few" in show(page, alpha=0.0001).error[0].value


def test_a_bad_file_keeps_the_data_and_a_new_one_drops_absent_columns():
    page = press(press(opened("analyse"), "A true cause"), "Run")
    upload(page, "empty.csv", b"")
    assert "empty" in page.error[0].value and page.subheader and page.session_state["xi"]
    upload(page, "other.csv", lc.simulate(n=50).to_csv(index=False).encode())
    assert not page.error and page.session_state["xi"] == [] and "Out of date" in warnings(page)


def test_an_unreadable_text_file_gets_a_second_try():
    page = upload(opened("analyse"), "survey.txt", lc.simulate(n=50).to_csv(index=False).encode("utf_16_le"))
    assert page.error
    next(box for box in page.selectbox if box.label == "Encoding").set_value("utf_16_le")
    assert not press(page, "Read it again").error and page.session_state["dataset"].survey.data.shape == (50, 6)


def test_a_saved_analysis_loads_before_its_data():
    tests = Path(__file__).parents[1]
    page = upload(opened("analyse"), "analysis.json", (tests / "stored" / "analysis-1.json").read_bytes(), 1)
    upload(page, "mine.csv", (tests / "reference" / "likert_reversed.csv").read_bytes())
    assert (
        "rule has changed" in warnings(page)
        and "not the data" not in warnings(page)
        and page.session_state["seed"] == 7
    )
    upload(page, "other.csv", (tests / "reference" / "single_items.csv").read_bytes())
    assert "no column “x2”" in warnings(page)


def test_every_preset_arrives_unchanged_in_the_builder():
    panels = {f"panel-model_{key}": True for key in ("xi", "eta", "confounder")}
    page = opened("simulate", **panels)
    for name, preset in PRESETS.items():
        page.selectbox(key="model.preset").set_value(name)
        assert show(page, **panels).session_state["visit"].jobs["one"].subject[0].model == preset.model
    assert "Lower the causal path" in show(page, **{"model.confounder_to_eta": 0.9}).error[0].value


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_the_papers_experiments_draw(name, monkeypatch):
    from dataclasses import replace

    tiny = property(lambda self: replace(self.full, replications=1, n=60, n_boot=200))
    monkeypatch.setattr(type(EXPERIMENTS[name]), "quick", tiny)
    page = opened("simulate", simulate_tab="The paper", **{"paper.experiment": name})
    press(page, "Start").session_state["visit"].jobs[f"paper-{name}"].finished.wait(120)
    assert len(show(page).get("plotly_chart")) == 2 and not page.error


def test_every_lesson_draws_a_chart_and_the_game_keeps_score():
    page = opened("learn")
    for _ in range(6):
        assert len(page.get("plotly_chart")) == 1
        press(page, "Next")
    press(page, page.session_state["learn.game"].model.truth.describe())
    assert "You have 1 of 1" in page.success[0].value


def test_the_lessons_show_what_their_text_says():
    def badges(page):
        return ["fooled" in each.value for each in page.markdown if "-badge" in each.value]

    page = opened("learn", step="Confounder")
    assert badges(page) == [True, False, False]  # DDA, LC, the verdict
    assert badges(show(page, **{"learn.is_skewed": True}))[1:] == [True, False]
    assert badges(show(page, step="Floor effect")) == [False, False]
    assert badges(show(page, **{"learn.responses": "floor"})) == [True, False]


def test_an_example_sets_the_users_own_file_aside():
    content = lc.simulate(n=60).assign(arm=[1, 2] * 30).to_csv(index=False).encode()
    page = show(upload(opened("analyse"), "mine.csv", content), xi=["x1"], eta=["y1"], rows=lc.RowFilter("arm", (1,)))
    assert upload(page, "copy.csv", content).session_state["rows"].column == "arm"
    press(press(page, "A true cause"), "Back to copy\\.csv")
    assert (page.session_state["xi"], page.session_state["rows"].column) == (["x1"], "arm")
    assert "dataset" not in press(page, "Close these data").session_state


def test_a_closed_tab_lets_go_of_its_survey():
    page = press(press(opened("analyse"), "A true cause"), "Run")
    tab = page.session_state["visit"]
    state = tab.state._state  # Streamlit's private parts: this test notices when a release moves them
    assert "dataset" in state and state._new_widget_state.widget_metadata
    tab.drop_data()
    assert "dataset" not in state and not state._new_widget_state.widget_metadata and not tab.kept


def test_find_the_sample_size(monkeypatch):
    monkeypatch.setattr("lc_core.simulation.planning.SAMPLE_SIZES", (100, 1500))
    monkeypatch.setattr("lc_app.simulate.plan.Plan", partial(lc.Plan, replications=10))
    page = press(opened("simulate", simulate_tab="Plan a study"), "Find the sample size")
    job = page.session_state["visit"].jobs["plan"]
    job.finished.wait(120)
    small, large = job.subject.curve()["share"]
    assert small < 0.5 and large >= 0.8 and 100 < job.subject.n_needed <= 1500
    assert any(f"About {job.subject.n_needed:,} respondents" in each.value for each in show(page).markdown)
