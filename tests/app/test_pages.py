"""The pages without a browser: every branch draws, and state survives."""

import gc
import re
import weakref
from functools import partial
from pathlib import Path

import pytest
from streamlit.runtime.state.common import TESTING_KEY
from streamlit.testing.v1 import AppTest

import lc_core as lc
from lc_app.analyse.picker import likely_name
from lc_app.analyse.work import TAB_JOBS, Work
from lc_app.examples import EXAMPLES
from lc_app.runs.map import Map
from lc_app.runs.pair import Pair
from lc_app.runs.saved import SavedAnalysis
from lc_app.server import privacy
from lc_app.simulate.many import parse_values
from lc_core.simulation import PARAMETERS, Conditions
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


def work(page):
    return page.session_state["visit"].store["analyse"].current


def choose(page, **settings):
    work(page).choose(**settings)
    return show(page)


def warnings(page):
    return " ".join(each.value for each in page.warning).replace("\\", "")


def test_every_tab_and_panel_of_a_result_draws():
    page = press(opened("analyse"), "A true cause")
    press(choose(page, group="wave", covariates=["age", "wave"], n_boot=100), "Run")
    assert page.subheader[0].value == "The data favour Stress → Insomnia"
    panels = {
        f"panel-{key}": True
        for key in (
            "preview",
            "reading",
            "choose_rows",
            "item_options",
            "answers_xi",
            "items",
            "covariates",
            "structure",
        )
    }
    for tab in (
        "Relation",
        "LC's options",
        "Item model",
        "Residuals",
        "DDA tests",
        "All of DDA",
        "Robustness",
        "By group",
        "Report and save",
        "Technical details",
    ):
        show(page, result_tab=tab, **panels)
        assert len(next(each for each in page.tabs if each.label == tab).children) > 1
    assert not page.error and "Out of date" not in warnings(page)


def test_alpha_and_names_need_no_run_but_the_seed_does():
    page = press(press(opened("analyse"), "A true cause"), "Run")
    differences = work(page).parts[Pair].run.analysis.lc.differences
    work(page).name_side(0, "Strain")
    choose(page, alpha=0.01)
    analysis = work(page).parts[Pair].run.analysis
    assert analysis.lc.differences is differences and (analysis.lc.alpha, analysis.names[0]) == (0.01, "Strain")
    assert "Out of date" not in warnings(page)
    assert "Out of date" in warnings(choose(page, seed=1))
    assert "too few" in choose(page, alpha=0.0001).error[0].value


def test_a_bad_or_tiny_file_replaces_nothing():
    page = press(press(opened("analyse"), "A true cause"), "Run")
    for content, cause in ((b"", "empty"), (b"a,b\n1,2\n3,4\n", "at least 20 rows")):
        upload(page, "other.csv", content)
        assert cause in page.error[0].value and page.subheader and work(page).example and not warnings(page)


def test_an_unreadable_text_file_gets_a_second_try():
    page = upload(opened("analyse"), "survey.txt", lc.simulate(n=50).to_csv(index=False).encode("utf_16_le"))
    assert page.error
    next(box for box in page.selectbox if box.label == "Encoding").set_value("utf_16_le")
    assert not press(page, "Read it again").error and work(page).survey.data.shape == (50, 6)


def test_a_saved_analysis_loads_before_its_data():
    tests = Path(__file__).parents[1]
    page = upload(opened("analyse"), "analysis.json", (tests / "stored" / "analysis-1.json").read_bytes(), 1)
    upload(page, "other.csv", (tests / "reference" / "single_items.csv").read_bytes())
    assert "no column “x2”" in warnings(page)
    upload(page, "mine.csv", (tests / "reference" / "likert_reversed.csv").read_bytes())
    assert (
        "rule has changed" in warnings(page)
        and "not the data" not in warnings(page)
        and work(page).choices.settings.seed == 7
    )


def test_every_preset_arrives_unchanged_in_the_builder(monkeypatch):
    monkeypatch.setattr("lc_app.simulate.one._analyse", lambda *_: None)
    panels = {f"panel-model_{key}": True for key in ("xi", "eta", "confounder", "people")}
    page = opened("simulate", **panels)
    show(page, **{"model.n": 50})
    for name, preset in PRESETS.items():
        page.selectbox(key="model.preset").set_value(name)
        assert show(page, **panels).session_state["visit"].jobs["one"].subject[0].model == preset.model
    assert "Lower the causal path" in show(page, **{"model.path": 0.9, "model.confounder_to_eta": 0.9}).error[0].value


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
    for _ in range(8):
        assert page.get("plotly_chart")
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
    assert badges(show(page, step="Through the floor", **{"learn.has_floor": True})) == [True, False]

    def error_and_footprint(count):
        text = show(page, step="Items", **{"learn.count": count}).markdown[1].value
        return [float(each.replace("−", "-")) for each in re.findall(r"\*\*(−?[\d.]+)", text)]

    errors, footprints = zip(*map(error_and_footprint, (1, 3, 10)), strict=True)
    assert list(errors) == [64, 37, 15] and list(footprints) == sorted(footprints)
    for n, words in ((60, "includes zero"), (800, "clear of zero")):
        assert words in show(page, step="Bootstrap", **{"learn.shown": 1000, "learn.n": n}).caption[0].value


@pytest.mark.parametrize("name", PARAMETERS)
def test_every_sweep_accepts_its_own_values(name):
    for preset in ("model1", "model0a_chi2", "trap: curve"):
        conditions = PARAMETERS[name].made_to_matter(Conditions(PRESETS[preset].model, 500, 1000))[0]
        values = PARAMETERS[name].usual_for(conditions)
        assert len(lc.Study({preset: conditions.model}, sweep=name, values=values).cells) > 1


def test_swept_values_as_people_type_them():
    assert parse_values("500 1,000 2.000; 200,300", is_whole=True) == (500, 1000, 2000, 200, 300)
    assert parse_values("0,3 −0.5, .1,.2", is_whole=False) == (0.3, -0.5, 0.1, 0.2)
    with pytest.raises(lc.InputError, match="“1k” is not a number"):
        parse_values("500 1k", is_whole=True)
    with pytest.raises(lc.InputError, match=r"value 1\.2 does not work"):
        lc.Study({"mine": lc.Model()}, sweep="path", values=(0.3, 1.2))


def test_a_threshold_that_is_off_the_page_does_not_apply():
    page = choose(press(opened("analyse"), "A true cause"), statistic="hsic_p", p_threshold=7.0)
    assert page.error
    assert not choose(page, statistic="hsic").error and work(page).recipe(Pair).settings.p_threshold == 0


def test_a_new_result_stops_the_jobs_of_the_old_ones_tabs():
    page = press(press(opened("analyse"), "A true cause"), "Run")
    job = page.session_state["visit"].start(f"{TAB_JOBS} slow", lambda runner: runner.cancel.wait(60), None)
    press(choose(page, seed=1), "Run")
    assert job.cancel.is_set()


def test_earlier_files_stay_one_click_away_until_all_are_closed():
    content = lc.simulate(n=60).assign(arm=[1, 2] * 30).to_csv(index=False).encode()
    page = choose(upload(opened("analyse"), "mine.csv", content), xi=["x1"], eta=["y1"], alpha=0.2)
    work(page).change(rows=lc.RowFilter("arm", (1,)))
    assert work(upload(page, "copy.csv", content)).choices.rows.column == "arm"
    for example in EXAMPLES:
        assert work(press(page, example.title)).recipe(Pair).settings == example.settings
    press(page, "Back to copy.csv")
    assert (work(page).choices.settings.xi, work(page).choices.rows.column) == (("x1",), "arm")
    assert not press(page, "Close these data").session_state["visit"].store


def attended():
    script = f"""import runpy; from lc_app.server import visit
with visit.attended(): runpy.run_path({str(PAGES / "analyse.py")!r})"""
    return show(AppTest.from_string(script, default_timeout=180))


def test_close_these_data_lets_go_of_the_survey_at_once():
    page = press(press(attended(), "A true cause"), "Run")
    held = [weakref.ref(each) for each in (work(page).survey, work(page).parts[Pair].run.analysis.items)]
    press(page, "Close these data")
    page._session_state[TESTING_KEY].clear()  # only AppTest keeps the labelling functions of old widgets
    gc.collect()
    assert [each() for each in held] == [None, None]


def test_a_session_that_is_over_can_be_emptied():
    page = press(opened("analyse"), "A true cause")
    safe = page._session_state
    state = safe._state  # Streamlit's private parts: this test notices when a release moves them
    assert "visit" in state and state._new_widget_state.widget_metadata
    privacy.empty_session(safe)
    assert "visit" not in state and not state._new_widget_state.widget_metadata


def test_another_encoding_keeps_every_choice():
    data = lc.simulate("floor", 100).set_axis([f"{side}{at}" for side in ("Стресс", "Сон") for at in (1, 2, 3)], axis=1)
    page = upload(opened("analyse"), "опрос.csv", data.to_csv(index=False).encode("cp1251"))
    garbled = list(work(page).survey.data)
    work(page).reread(lc.ReadOptions(missing_codes={garbled[0]: (5,)}))
    work(page).change(rows=lc.RowFilter(conditions=(lc.Condition(garbled[5], "<", 4),)))
    box = next(each for each in choose(page, xi=garbled[:3], eta=garbled[3:5]).selectbox if "alphabet" in each.label)
    assert any(option.startswith("Стресс1,Стресс2") for option in box.options)
    box.set_value("cp1251")
    recipe = work(show(page)).recipe(Pair)
    assert recipe.settings.columns == list(data)[:5] and recipe.rows.conditions[0].column == "Сон3"
    assert recipe.reading.missing_codes == {"Стресс1": (5,)} and not page.error


def test_a_separator_that_leaves_one_column_changes_nothing():
    page = press(opened("analyse"), "A true cause")
    show(page, **{"panel-reading": True}).selectbox(key=f"{work(page).key}-layout-separator").set_value(";")
    assert (
        "nothing was changed" in show(page, **{"panel-reading": True}).error[0].value and work(page).choices.settings.xi
    )


def test_a_saved_analysis_of_an_example_brings_its_data():
    page = press(choose(press(opened("analyse"), "A hidden confounder"), n_boot=40, seed=5), "Run")
    saved = SavedAnalysis.of(work(page).parts[Pair].run)
    page = upload(opened("analyse"), "analysis.json", saved.to_json().encode())
    assert work(page).recipe(Pair) == saved.recipe and "these are its data" in page.success[0].value


def test_find_the_sample_size(monkeypatch):
    monkeypatch.setattr("lc_core.simulation.planning.SAMPLE_SIZES", (100, 1500))
    monkeypatch.setattr("lc_app.simulate.plan.Plan", partial(lc.Plan, replications=10))
    page = press(opened("simulate", simulate_tab="Plan a study"), "Find the sample size")
    job = page.session_state["visit"].jobs["plan"]
    job.finished.wait(120)
    small, large = job.subject.curve()["share"]
    assert small < 0.5 and large >= 0.8 and 100 < job.subject.n_needed <= 1500
    assert any(f"About {job.subject.n_needed:,} respondents" in each.value for each in show(page).markdown)


def test_a_visit_to_the_map_leaves_what_analyse_holds_constant():
    page = press(opened("analyse"), "Five constructs")
    panel = {"panel-covariates": True, "visit": page.session_state["visit"]}
    show(page, **panel).multiselect(f"construct_covariates-{work(page).key}").select("Shyness")
    before = work(show(page, **panel)).recipe(Pair)
    assert list(before.settings.construct_covariates) == ["Shyness"]
    on_the_map = opened("map", **panel)
    assert any("Held constant in Analyse only" in each.value for each in on_the_map.caption)
    assert work(page).recipe(Map).settings.construct_covariates == {}
    work(page).choose_among(work(page).recipe(Map), "construct_covariates", {})
    assert work(opened("analyse", **panel)).recipe(Pair) == before


def test_a_fifth_file_closes_none_until_the_user_says_so():
    page = opened("analyse")
    for seed in range(5):
        upload(page, f"{seed}.csv", lc.simulate(n=60, seed=seed).to_csv(index=False).encode())

    def names():
        return [each.name for each in page.session_state["visit"].store["analyse"].works]

    assert names() == ["3.csv", "2.csv", "1.csv", "0.csv"] and "closes 0.csv" in page.info[0].value
    press(page, "A true cause")
    assert "closes 1.csv" in press(page, "Back to 0.csv").info[0].value
    press(page, "Close it and go on")
    assert names() == ["4.csv", "0.csv", "3.csv", "2.csv"]


@pytest.mark.parametrize("go_on", [partial(choose, seed=1), partial(press, label="Run")])
def test_an_error_goes_once_the_user_goes_on(go_on):
    page = upload(press(opened("analyse"), "A true cause"), "empty.csv", b"a,b\n1,2\n")
    assert "empty.csv" in show(page).error[0].value
    assert not go_on(page).error and not any(each.label == "Read it again" for each in page.button)


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ("Q1_1 Q1_2 Q1_3", "Q12_1 Q12_2 Q12_3", ["Q1", "Q12"]),
        ("phq10 phq11 phq12", "gad7_1 gad7_2 gad7_3", ["phq", "gad"]),
    ],
)
def test_a_suggested_name_tells_a_scale_from_the_others(first, second, names):
    data = lc.simulate(n=60).set_axis(f"{first} {second}".split(), axis=1)
    file = Work.of("a.csv", data.to_csv(index=False).encode(), lc.ReadOptions())
    assert [likely_name(file, tuple(items)) for items in file.survey.scales.values()] == names
