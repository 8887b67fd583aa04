"""Maps, suspects, clusters and waves through the command line, the reports and the pages."""

import json
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pytest

import lc_core as lc
from lc_app.analyse.work import Work
from lc_app.cli.main import main
from lc_app.examples import EXAMPLES
from lc_app.report.document import document_of
from lc_app.runs.pair import Pair
from lc_app.runs.saved import SavedAnalysis
from lc_core.base import Settings
from tests.app.test_pages import _wait_for_jobs, choose, opened, press, show, upload, warnings, work  # noqa: F401
from tests.core.test_designs import X, Y, pooled  # noqa: F401

pytestmark = pytest.mark.usefixtures("brief_dda")
FIVE = EXAMPLES[-1]
XI, ETA = ["x1", "x2", "x3"], ["y1", "y2", "y3"]
ITEMS = ["--xi", "x1,x2,x3", "--eta", "y1,y2,y3", "--n-boot", "40"]


def printed(capsys, *arguments):
    assert main([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def saved(data, path):
    data.to_csv(path, index=False)
    return path


def diary():
    data = lc.simulate("floor", n=240).astype(int)
    return data.assign(id=np.arange(240) // 3 + 100, day=np.arange(240) % 3 + 1, age=np.arange(240) // 3 % 40 + 20)


def test_a_map_is_saved_reported_and_repeated(tmp_path, capsys):
    file, report, store = tmp_path / "five.csv", tmp_path / "map.docx", tmp_path / "map.json"
    file.write_bytes(FIVE.content())
    flags = [f"--construct={name}={','.join(items)}" for name, items in list(FIVE.constructs.items())[:3]]
    found = printed(
        capsys, "map", file, *flags, "--n-boot=40", "--time=Workload=1", "--save", store, "--report", report
    )
    assert [(each["direction"], each["direct"]) for each in found["pairs"]] == [
        ("xi->eta", way) for way in (True, False, True)
    ]
    assert printed(capsys, "map", file, "--load", store) == found
    text = " ".join(each.text for each in docx.Document(report).paragraphs)
    assert "Bonferroni correction for 3 pairs" in text and "it vanished after controlling for Stress" in text

    run = SavedAnalysis.from_json(store.read_bytes()).recipe.run(lc.read_survey(file), file.name)
    store.write_text(SavedAnalysis.of(run.runs["Stress", "Insomnia"]).to_json(), encoding="utf-8")
    pair = printed(capsys, "run", file, "--load", store)
    assert pair["checks"] == found["pairs"][2]["checks"] and not pair["warnings"]


def test_run_tries_the_other_columns_unasked(pooled, tmp_path, capsys):  # noqa: F811
    arguments = ["run", saved(pooled, tmp_path / "a.csv"), "--xi", ",".join(X), "--eta", ",".join(Y), "--n-boot=40"]
    for more in ([], ["--group=diagnosis"]):
        found = printed(capsys, *arguments, *more)
        assert (found["direction"], found["answer"]) == ("undecided", "withheld")
        assert [each["columns"] for each in found["suspects"] if each["removes_it"]] == [["diagnosis"]]
    assert printed(capsys, *arguments, "--not-suspects=diagnosis")["direction"] == "eta->xi"
    assert printed(capsys, *arguments, "--covariates=diagnosis")["direction"] != "eta->xi"


def test_the_manuscript_says_why_a_groups_direction_was_withheld(pooled):  # noqa: F811
    survey = lc.read_survey(pooled.assign(clinic="north").to_csv(index=False).encode())
    run = Pair(Settings(tuple(X), tuple(Y), n_boot=40, group="clinic")).run(survey)
    assert "η → ξ passed every check, but not after controlling for diagnosis." in document_of(run).results[-1]


def test_the_page_asks_what_a_suspect_is(pooled):  # noqa: F811
    page = upload(opened("analyse"), "clinic.csv", pooled.to_csv(index=False).encode())
    press(choose(page, xi=X, eta=Y, n_boot=40), "Run")
    assert "could explain the direction" in page.subheader[0].value
    assert "favour η → ξ" in press(page, "A consequence, or another measure of one").subheader[0].value
    choose(choose(page, xi=["other0"]), xi=X)  # another construct voids the answer
    press(press(page, "Run"), "It comes before both: hold it constant")
    assert work(page).parts[Pair].run.analysis.items.covariates == ("diagnosis",) and "Out of date" not in warnings(
        page
    )


def test_a_repeating_person_is_a_cluster_on_the_command_line_unless_told_otherwise(tmp_path, capsys):
    file = saved(diary(), tmp_path / "diary.csv")
    assert printed(capsys, "run", file, *ITEMS)["settings"]["cluster"] == "id"
    assert printed(capsys, "run", file, *ITEMS, "--independent-rows")["settings"]["cluster"] is None
    wide = printed(
        capsys, "run", file, "--long=id,day", "--xi=x1_t1,x2_t1", "--eta=y1_t2,y2_t2", "--known-order=xi-first"
    )
    assert wide["n"] == 80 and wide["explanations"]["eta->xi"]["is_impossible"]
    school = saved(diary().rename(columns={"id": "school_id"}), tmp_path / "pupils.csv")
    assert "name it as the cluster" in printed(capsys, "run", school, *ITEMS)["warnings"][0]


def test_the_page_asks_about_a_repeating_identifier_and_keeps_corrections_through_a_reshape():
    page = choose(upload(opened("analyse"), "diary.csv", diary().to_csv(index=False).encode()), xi=XI, eta=ETA)
    assert next(each for each in page.button if each.label == "Run").disabled
    work(page).reread(lc.ReadOptions(missing_codes={"x1": (5,)}))
    press(show(page), "They are waves (day): put them side by side")
    assert work(page).choices.reading.missing_codes == {f"x1_t{day}": (5,) for day in (1, 2, 3)}
    assert work(page).survey.data.shape == (80, 20) and "no longer have “x1”" in warnings(page)
    press(choose(page, xi=["y1_t2", "y2_t2"], eta=["x2_t1", "x3_t1"]), "Use this order")
    assert work(page).choices.settings.known_order == "eta first"
    assert work(page).recipe(Pair).with_suspects(work(page).survey).suspects == ("age", ("y1_t1", "y2_t1", "y3_t1"))
    work(page).name_side(0, "Sleep t2")
    work(page).reread(lc.ReadOptions())
    assert (work(page).choices.settings.known_order, work(page).choices.settings.names) == (None, ("ξ", "η"))


def test_the_map_page_shares_its_constructs_and_opens_a_pair():
    page = press(opened("map"), "Five constructs")
    page.text_input[0].set_value("Stress").run()  # a name that is taken
    assert list(work(page).choices.constructs)[:2] == ["Stress (2)", "Stress"]
    [each for each in page.button if each.label == "Remove"][-1].click().run()
    press(choose(page, n_boot=40, construct_covariates={"Shyness": FIVE.constructs["Shyness"]}), "Run")
    assert page.subheader[0].value == "3 of the 6 pairs show a direction"
    work(page).open_pair = "Stress", "Insomnia"
    show(page, **{"panel-direct": True, "panel-map_export": True, "result_tab": "Report and save"})
    assert page.subheader[2].value == "The data favour Stress → Insomnia"
    assert "Out of date" in warnings(press(page, "Remove"))


def test_every_export_says_why_a_group_was_left_out(causal):
    data = causal.assign(site=["north"] * 1180 + ["south"] * 20, school=np.arange(1200) // 10)
    settings = lc.base.Settings(
        tuple(XI), tuple(ETA), n_boot=40, group="site", cluster="school", known_order="xi first"
    )
    document = document_of(Pair(settings).run(lc.read_survey(data.to_csv(index=False).encode())))
    tables = {table.title: table.formatted() for table in document.tables()}
    why = "Only 20 usable rows; a group needs 50."
    assert tables["Results by site"].iloc[1][["Group", "n", "Verdict"]].tolist() == ["south", "20", f"Left out. {why}"]
    assert (
        "“south” (n = 20) was too small" in document.results[-1]
        and len(tables["Latent Causation Under Other Choices"]) == 12
    )
    assert all(words in " ".join(document.method) for words in ("in 120 clusters", "treated η → ξ as impossible"))


def test_a_covariate_of_site_codes_is_held_as_categories_unless_the_user_objects(capsys, tmp_path):
    data = lc.simulate(lc.Model(0.0), 600)
    data = data.add([0, 2, 0] * 200, axis=0).assign(site=[1, 2, 3] * 200)  # only the middle site differs
    data.to_csv(file := tmp_path / "sites.csv", index=False)
    arguments = ["run", file, "--xi=x1,x2,x3", "--eta=y1,y2,y3", "--n-boot=40", "--covariates=site"]
    assert printed(capsys, *arguments)["latent_correlation"] == pytest.approx(0, abs=0.1)
    assert printed(capsys, *arguments, "--categorical=")["latent_correlation"] > 0.4
    opened_file = Work.of("sites.csv", file.read_bytes(), lc.ReadOptions())
    opened_file.choose(covariates=["site"])
    assert opened_file.choices.settings.categorical == ("site",)
    opened_file.choose(categorical=[])
    opened_file.choose(covariates=["site", "y3"])
    assert opened_file.choices.settings.categorical == ()


def test_a_guessed_order_goes_with_the_items_that_it_came_from():
    waves = lc.simulate(n=60).set_axis([f"q{item}_t{wave}" for wave in (1, 2) for item in "abc"], axis=1)
    own = Work.of("waves.csv", waves.to_csv(index=False).encode(), lc.ReadOptions())
    own.choose(xi=["qa_t1", "qb_t1"], eta=["qa_t2", "qb_t2"])
    own.choose(known_order=own.guessed_order(own.choices.settings))
    own.choose(xi=["qa_t1", "qb_t1", "qc_t1"])
    assert own.choices.settings.known_order == "xi first"
    own.choose(xi=["qa_t1", "qc_t2"])
    assert own.choices.settings.known_order is None


def test_a_few_clusters_are_spoken_of_until_they_are_held_constant(causal):
    survey = lc.read_survey(causal[:300].assign(school=np.arange(300) % 8).to_csv(index=False).encode())
    pair = Pair(Settings(*map(tuple, lc.Model().columns)))
    assert [note.facts for note in pair.select(survey)[1] if note.kind == "few clusters"] == [
        {"column": "school", "count": 8}
    ]
    assert not pair.with_settings(covariates=("school",)).select(survey)[1]


def test_weights_and_single_columns_are_saved_and_repeated(tmp_path, capsys):
    file, store = Path(__file__).parents[1] / "reference" / "complex_sample.csv", tmp_path / "saved.json"
    design = "--weights=weight", "--strata=stratum", "--cluster=psu", "--reliability=y1=0.7", "--n-boot=40"
    found = printed(capsys, "run", file, "--xi=x1,x2,x3,x4", "--eta=y1", *design, "--save", store)
    assert found["settings"]["reliability"] == {"y1": 0.7}
    assert found["effective_n"] < found["n"] == 600
    assert printed(capsys, "run", file, "--load", store) == found


@pytest.mark.parametrize(
    ("stems", "names"), [(("Mood", "Mood"), ["Mood, facet 1", "Mood, facet 2"]), (("Sad", "Worry"), ["Sad", "Worry"])]
)
def test_a_construct_splits_into_facets_that_keep_its_time(stems, names):
    data = pd.read_csv(Path(__file__).parents[1] / "reference" / "complex_sample.csv").filter(like="y")
    data.columns = [f"{stems[at // 3]}{at + 1}" for at in range(6)]
    page = upload(opened("map"), "survey.csv", data.to_csv(index=False).encode())
    work(page).change(constructs={"Mood": tuple(data)}, times={"Mood": 2.0})
    chosen = work(press(show(page), "Split it into 2 facets")).choices
    assert chosen.constructs == dict(zip(names, (tuple(data)[:3], tuple(data)[3:]), strict=True))
    assert chosen.times == dict.fromkeys(names, 2.0)
