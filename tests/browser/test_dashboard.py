import io
import re

import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect

import lc_core as lc
from benchmarks.driver import answer, button, pick, settle, type_in, upload

ODD = "**a** <b> $x$ :smile: ![](http://example.invalid/x.png)"


def load(page, data, name="survey.csv"):
    upload(page, name, data.to_csv(index=False).encode())
    expect(page.get_by_text(f"{len(data):,} rows")).to_be_visible()


def choose_scales(page):
    pick(page, "A whole scale for ξ", ["x1"])
    pick(page, "A whole scale for η", ["y1"])
    expect(button(page, "Run")).to_be_enabled()


def downloaded(page, control):
    with page.expect_download() as event:
        control.click()
    return event.value


def visit(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    settle(page)


def test_from_upload_to_charts_and_downloads(page, causal, tmp_path):
    page.goto("/")
    load(page, causal)
    choose_scales(page)
    type_in(page, "Name of ξ", "Stress")
    type_in(page, "Name of η", "Insomnia")
    button(page, "Run").dblclick()
    expect(answer(page)).to_contain_text("The data favour Stress → Insomnia")
    expect(answer(page)).to_be_in_viewport()
    chart = page.locator(".st-key-chart-lc-bootstrap")
    expect(chart.locator(".barlayer .point").first).to_be_attached()
    chart.hover()
    assert downloaded(page, chart.locator(".modebar-btn").first).path().read_text(encoding="utf-8").startswith("<svg")
    expect(page.locator(".st-key-chart-lc-explanations")).to_contain_text("Insomnia → Stress: ruled out")
    expect(page.locator(".st-key-chart-lc-regressions .scatterlayer .js-fill").first).to_be_attached()

    page.get_by_role("tab", name="Report and save").click()
    differences = pd.read_csv(downloaded(page, button(page, "Differences (CSV)")).path())["difference"]
    assert differences.tolist() == pytest.approx(lc.latent_causation(causal, *lc.Model().columns).differences.tolist())
    downloaded(page, button(page, "Report (HTML)")).save_as(tmp_path / "report.html")
    report = page.context.new_page()
    report.goto((tmp_path / "report.html").as_uri())
    expect(report.locator(".js-plotly-plot")).to_have_count(15)
    report.close()

    button(page, "Plan a study from these data").click()
    expect(page.get_by_text("How many respondents do I need?")).to_be_visible()
    page.go_back()
    expect(answer(page)).to_contain_text("Stress → Insomnia")
    expect(page.get_by_text("Out of date")).to_have_count(0)


def test_a_run_survives_a_page_switch_and_a_new_upload_and_can_be_cancelled(page, causal):
    page.goto("/analyse")
    load(page, causal)
    choose_scales(page)
    type_in(page, "Resamples (B)", "100000")
    button(page, "Run").click()
    expect(button(page, "Cancel")).to_be_visible()
    visit(page, "Learn")
    visit(page, "Analyse")
    expect(page.get_by_label("Resamples (B)", exact=True)).to_have_value("100000")
    button(page, "Cancel").click()
    expect(page.get_by_text("The run was cancelled.")).to_be_visible()

    type_in(page, "Resamples (B)", "3000")
    button(page, "Run").click()
    load(page, causal.head(300).add_prefix("other_"), "other.csv")
    expect(answer(page)).to_have_count(0)
    button(page, "Back to survey.csv").click()
    expect(page.get_by_text("from 3,000 resamples of 1,200 respondents")).to_be_visible()


def test_users_text_stays_text(page, causal):
    page.goto("/")
    load(page, causal.rename(columns={"x1": ODD}))
    pick(page, "Items of ξ", ["**a**", "x2"])
    pick(page, "Items of η", ["y1", "y2"])
    type_in(page, "Name of ξ", "**a** <b> $x$")
    page.get_by_text("Item histograms").click()
    button(page, "Run").click()
    expect(answer(page).get_by_role("heading")).to_contain_text("**a** <b> $x$")
    expect(answer(page).locator(".annotation-text").filter(has_text="**a** <b> $x$")).to_have_count(1)
    page.get_by_role("tab", name="Technical details").click()
    expect(page.get_by_text("Fingerprint")).to_be_visible()
    expect(page.get_by_test_id("stMain").locator("img, .katex, a[href*=example]")).to_have_count(0)


def test_answers_in_another_language_are_asked_about_before_a_run(page):
    words = {1: "nie", 2: "selten", 3: "manchmal", 4: "oft"}
    data = lc.simulate("floor", 200)
    page.goto("/")
    load(page, data.assign(**{name: data[name].map(words) for name in ("y1", "y2", "y3")}))
    pick(page, "A whole scale for ξ", ["x1"])
    pick(page, "Items of η", ["y1"])
    expect(page.get_by_text("Give each answer its number")).to_be_visible()
    expect(button(page, "Run")).to_be_disabled()
    for code, word in words.items():
        page.get_by_role("spinbutton", name=word).fill(str(code))
        page.keyboard.press("Enter")
    page.get_by_test_id("stFormSubmitButton").first.get_by_role("button").click()
    expect(page.get_by_text(f"floor {(data.y1 == 1).mean():.0%} and")).to_be_visible()


def test_simulate_by_deep_link_then_send_to_analyse(page):
    page.goto("/")
    button(page, "A true cause").click()
    type_in(page, "α", "0.2")
    page.goto("/simulate")
    pick(page, "Start from", ["Floor effect"])
    expect(page.get_by_text("at the lowest option").first).to_be_visible()
    assert pd.read_csv(io.BytesIO(downloaded(page, button(page, "Download the data")).path().read_bytes())).shape == (
        500,
        6,
    )
    button(page, "Send to Analyse").click()
    expect(page.get_by_label("α", exact=True)).to_have_value("0.05")
    button(page, "Run").click()
    expect(answer(page)).to_contain_text("Undecided")


def test_a_study_fills_in_and_goes_on_through_a_reload(page):
    page.goto("/simulate")
    page.get_by_role("tab", name="Many data sets").click()
    type_in(page, "Data sets", "5000")
    button(page, "Start").click()
    expect(page.get_by_text(re.compile(r"\d+ of 5,000 data sets"))).to_be_visible()
    button(page, "Cancel").click()
    assert 0 < pd.read_csv(downloaded(page, button(page, "Results (CSV)")).path())["data_sets"][0] < 5000
    button(page, "Continue").click()
    expect(button(page, "Cancel")).to_be_visible()
    page.reload()
    expect(page.get_by_label("Data sets", exact=True)).to_have_value("5000")
    button(page, "Cancel").click()
    expect(button(page, "Continue")).to_be_visible()
    expect(page.get_by_text("Out of date")).to_have_count(0)


def test_learn_makes_no_outside_request(page):
    page.goto("/learn")
    for _ in range(9):
        expect(page.locator(".js-plotly-plot").first).to_be_visible()
        title = page.get_by_role("heading", level=1)
        before = title.inner_text()
        button(page, "Next").click()
        expect(title).not_to_have_text(before)  # a busy machine can look settled before the step has begun
        settle(page)
    page.get_by_text("Try it on your own data").click()
    expect(button(page, "A true cause")).to_be_visible()


def test_learn_by_keyboard(page):
    page.goto("/learn?step=")
    expect(page.get_by_text("A correlation has no direction")).to_be_visible()
    page.get_by_role("slider").focus()
    for key in ("ArrowLeft", "ArrowRight") * 2:
        for _ in range(20):  # a held key repeats
            page.keyboard.down(key)
            page.evaluate("new Promise(requestAnimationFrame)")
        page.keyboard.up(key)
    settle(page)
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_text("Your turn").click()
    button(page, "ξ → η").press("Enter")
    expect(page.get_by_text(re.compile(r"You have \d of 1"))).to_be_visible()
    expect(button(page, "ξ → η")).to_be_focused()


def test_a_click_on_the_map_opens_that_pair(page):
    page.goto("/map")
    button(page, "Five constructs").click()
    for _ in ("Shyness", "Loneliness"):
        button(page, "Remove").nth(3).click()
        settle(page)
    type_in(page, "Resamples (B)", "100")
    button(page, "Run").click()
    label = page.locator(".st-key-map .annotation-text", has_text=".37")
    expect(label).to_be_in_viewport()
    settle(page)
    label.click(force=True, delay=100)
    expect(answer(page)).to_contain_text("Workload → Insomnia")
    visit(page, "Analyse")
    expect(page.get_by_label("Resamples (B)", exact=True)).to_have_value("100")
    expect(page.get_by_label("α", exact=True)).to_have_value("0.05")
    pick(page, "A whole scale for η", ["Stress"])
    expect(page.get_by_label("Name of η")).to_have_value("Stress")


def test_visitors_share_nothing(page, other_page, causal):
    visitors = {"Alpha": (page, causal), "Beta": (other_page, causal.head(700))}
    for name, (own, data) in visitors.items():
        own.goto("/")
        expect(button(own, "A true cause")).to_be_visible()
        expect(own.get_by_text("2. Constructs")).to_have_count(0)
        load(own, data, f"{name}.csv")
        choose_scales(own)
        type_in(own, "Name of ξ", name)
        button(own, "Run").click()
    for (name, (own, data)), other in zip(visitors.items(), reversed(visitors), strict=True):
        expect(answer(own)).to_contain_text(name)
        own.get_by_role("tab", name="Report and save").click()
        assert len(pd.read_csv(downloaded(own, button(own, "Scores (CSV)")).path())) == len(data)
        assert other not in own.locator("body").inner_text()


def test_the_server_listens_on_loopback_only(server):
    listening = [
        each.laddr.ip for each in psutil.Process(server.process.pid).net_connections() if each.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]
