"""Nothing overprints or is cut off, text has a contrast of 4.5:1, and figures are saved on white."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.driver import answer, button, pick, settle, type_in, upload

HERE = Path(__file__).parent
NAMES = (
    "Adolescent internalizing symptoms",
    "Adolescent externalizing symptoms, as rated by the class teacher in spring of 2024",
)


def faults(page):
    settle(page)
    page.wait_for_function("[...document.querySelectorAll('.stPlotlyChart')].every(it => it.querySelector('.trace'))")
    page.wait_for_function("document.getAnimations().length == 0")
    return page.evaluate((HERE / "legibility.js").read_text(encoding="utf-8"))


@pytest.mark.parametrize(("width", "scheme"), [(683, "light"), (901, "dark")], ids=["stacked", "side by side"])
def test_a_result_with_long_names_in_a_narrow_window(page, width, scheme):
    page.set_viewport_size({"width": width, "height": 1000})
    page.emulate_media(color_scheme=scheme)
    page.goto("/")
    upload(page, "survey.csv", (HERE.parent / "awkward" / "long_headers.csv").read_bytes())
    for letter, words, name in zip("ξη", ("nervous", "asleep"), NAMES, strict=True):
        pick(page, f"A whole scale for {letter}", [words])
        type_in(page, f"Name of {letter}", name)
    button(page, "Run").click()
    expect(answer(page)).to_contain_text(NAMES[1])
    expect(page.locator(".st-key-chart-lc-regressions .js-fill").first).to_be_attached()
    assert faults(page) == []

    chart = page.locator(".st-key-chart-lc-bootstrap")
    chart.hover()
    with page.expect_download() as event:
        chart.locator(".modebar-btn").first.click()
    svg = event.value.path().read_text(encoding="utf-8")
    assert "fill: rgb(255, 255, 255); fill-opacity: 1" in svg[:600] and "fill: rgb(31, 38, 48)" in svg


def test_a_sweep_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto("/simulate")
    page.get_by_role("tab", name="Many data sets").click()
    type_in(page, "Data sets", "1")
    pick(page, "Sweep a parameter", ["Distribution of ξ"])
    button(page, "Start").click()
    expect(button(page, "Results (CSV)")).to_be_visible()
    assert faults(page) == []
