"""After “Close these data” nothing that came from them can be reached, and before it only by their visitor."""

from playwright.sync_api import expect

from benchmarks.driver import answer, button, settle
from lc_core import Model
from tests.browser.test_dashboard import choose_scales, downloaded, load, visit


def new_tab(page):
    tab = page.context.new_page()
    tab.goto("/")
    expect(button(tab, "A true cause")).to_be_visible()
    settle(tab)
    return tab


def test_closing_reaches_other_tabs_downloads_and_the_pilot_model(page, other_page, causal):
    mine, unrelated = causal[:300], causal[:100]
    other_page.goto("/")
    load(other_page, mine)
    page.goto("/")
    load(page, unrelated, "unrelated.csv")
    load(page, mine)
    choose_scales(page)
    button(page, "Run").click()
    expect(answer(page)).to_be_visible()
    page.get_by_role("tab", name="Report and save").click()
    scores = downloaded(page, button(page, "Scores (CSV)"))
    served = page.request.get(scores.url)
    assert served.body() == scores.path().read_bytes() and served.text().count("\n") == 301
    assert served.headers["cache-control"] == "no-store"
    assert other_page.request.get(scores.url).status == 404
    button(page, "Plan a study from these data").click()
    expect(page.get_by_text("fitted to your pilot")).to_be_visible()
    path, usual = page.get_by_role("slider", name="Causal path"), str(Model().path)
    expect(path).not_to_have_value(usual)

    closing, left = new_tab(page), new_tab(page)
    load(closing, mine, "copy.csv")
    load(left, causal[:200], "left.csv")
    left.close()
    button(page, "Find the sample size").click()
    expect(button(page, "Cancel")).to_be_visible()
    assert page.request.get(scores.url).ok
    button(closing, "Close these data").first.click()
    expect(closing.get_by_text("2. Constructs")).to_have_count(0)
    assert page.request.get(scores.url).status == 404

    expect(page.get_by_text("closed in another tab")).to_be_visible()
    expect(page.get_by_text("To start from a pilot")).to_be_visible()
    settle(page)
    expect(page.get_by_role("combobox", name="Start from")).not_to_have_value("Like your own data")
    expect(path).to_have_value(usual)
    expect(button(page, "Cancel")).to_have_count(0)
    visit(page, "Analyse")
    expect(page.get_by_text("unrelated.csv · ")).to_be_visible()
    expect(page.get_by_text("Back to")).to_have_count(0)
    expect(new_tab(page).get_by_text("2. Constructs")).to_have_count(0)
    other_page.reload()
    expect(other_page.get_by_text("survey.csv · ")).to_be_visible()


def test_the_pilot_model_goes_with_the_data_of_its_own_tab(page):
    page.goto("/")
    button(page, "A true cause").click()
    button(page, "Run").click()
    page.get_by_role("tab", name="Report and save").click()
    button(page, "Plan a study from these data").click()
    expect(page.get_by_text("assumes that Stress → Insomnia is true")).to_be_visible()
    visit(page, "Analyse")
    button(page, "Close these data").first.click()
    expect(page.get_by_text("2. Constructs")).to_have_count(0)
    visit(page, "Simulate")
    for _ in ("at once", "after a reload"):
        expect(page.get_by_text("To start from a pilot")).to_be_visible()
        expect(page.get_by_text("Insomnia")).to_have_count(0)
        page.reload()


def test_a_browser_with_a_cached_page_and_no_cookie_gets_one(page):
    headers = {"accept": "text/html", "if-none-match": page.request.get("/").headers["etag"]}
    page.context.clear_cookies()
    assert page.request.get("/", headers=headers).status == 304
    assert any(each["name"].startswith("latent_causation") for each in page.context.cookies())
