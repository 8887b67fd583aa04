"""Seconds from a click to the redrawn page, in a real browser: python -m benchmarks.dashboard"""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, Page

from benchmarks.driver import browser, button, pick, serve, settle, type_in, upload
from benchmarks.timing import print_row, survey

_WIDE = 100  # columns, most of which then belong to other scales
# The browser's own clock, so that Playwright's waiting is not counted.
_STOPWATCH = """
for (const name of ["click", "keydown", "input"])
  addEventListener(name, () => { window.asked = performance.now() }, true);
new MutationObserver(changes => {
  if (changes.some(change => change.target.closest?.('[data-testid="stMain"], [role="dialog"]')))
    window.changed = performance.now();
}).observe(document, {subtree: true, childList: true});
window.drawn = () => document.querySelector('[data-test-script-state="notRunning"]')
  && performance.now() - Math.max(window.changed, window.asked) > 600 && Math.max(window.changed, window.asked + 1);
"""
RESULT, MAP = ".st-key-chart-lc-bootstrap .barlayer .point", ".st-key-map .annotation"


def timed_page(chromium: Browser) -> Page:
    context = chromium.new_context(viewport={"width": 1366, "height": 800})
    context.set_default_timeout(120_000)
    context.add_init_script(_STOPWATCH)
    return context.new_page()


def click_seconds(page: Page, action: Callable[[], object], until: str | None = None) -> float:
    """Until the page's last change or, if given, until the selector matches."""
    action()
    end = f"document.querySelector({until!r}) && performance.now()" if until else "window.drawn()"
    milliseconds = page.wait_for_function(f"Math.max(0, ({end}) - window.asked)", polling=25).json_value()
    page.wait_for_function("window.drawn()", polling=25)
    return milliseconds / 1000


def wide_survey(n: int, columns: int) -> bytes:
    items = columns if columns < _WIDE else 6
    data = survey(n, items)[0].round(4)
    others = np.random.default_rng(0).integers(1, 6, (n, columns - items))
    names = [f"scale{chr(97 + index // 10)}_{index % 10 + 1}" for index in range(columns - items)]
    return pd.concat([data, pd.DataFrame(others, columns=names)], axis=1).to_csv(index=False).encode()


def analyse_page(page: Page, n: int, columns: int) -> dict[str, float]:
    def text(label: str) -> Callable[[], None]:
        return page.get_by_text(label).first.click

    def tab(name: str) -> Callable[[], None]:
        return page.get_by_role("tab", name=name).click

    click_seconds(page, button(page, "Close these data").first.click)  # the tab gets its earlier work back
    times = {
        "upload": click_seconds(
            page, partial(upload, page, "survey.csv", wide_survey(n, columns)), "[class*=st-key-xi-]"
        )
    }
    pick(page, "A whole scale for ξ", ["x1"])
    pick(page, "A whole scale for η", ["y1"])
    page.locator(".js-plotly-plot").first.wait_for()
    actions: dict[str, Callable[[], object]] = {
        "remove an item": button(page, "Remove y1").click,
        "Run to charts": button(page, "Run").click,
        "change α": partial(type_in, page, "α", "0.01"),
        "rename": partial(type_in, page, "Name of ξ", "Stress"),
        "open the preview": text("Preview"),
        "open how it was read": text("How your file was read"),
        "open the item histograms": text("Item histograms"),
        "DDA tab": tab("DDA tests"),
        "report tab": tab("Report and save"),
    }
    for name, action in actions.items():
        times[name] = click_seconds(page, action, RESULT if "Run" in name else None)
    return times


def other_pages(page: Page) -> dict[str, float]:
    def slide(name: str) -> float:
        return click_seconds(page, partial(page.get_by_role("slider", name=name).press, "ArrowRight"))

    page.get_by_role("link", name="Simulate").click()
    page.locator(".st-key-chart-one-residuals .scatterlayer").first.wait_for(state="attached")
    page.wait_for_function("window.drawn()")
    times = {"Simulate: move a slider": max(slide("Causal path") for _ in range(3))}
    page.get_by_role("link", name="Learn").click()
    steps = []
    for slider in ("Strength of the effect", "Shape of the cause", "Items for each construct", "Resamples so far"):
        settle(page)
        steps += [slide(slider), click_seconds(page, button(page, "Next").click)]
    times |= {"Learn: slowest slider": max(steps[::2]), "Learn: slowest Next": max(steps[1::2])}
    page.get_by_role("link", name="Map").click()
    click_seconds(page, button(page, "Five constructs").click)
    times["Map: the example's ten pairs"] = click_seconds(page, button(page, "Run").click, MAP)
    return times


def main() -> None:
    sizes = ((100, 6), (1000, 14), (5000, 6), (50_000, 200))
    with browser() as chromium:
        page, start = timed_page(chromium), time.perf_counter()
        with serve() as server:
            page.goto(server.url)
            button(page, "A true cause").wait_for()
            single = {"launch to a usable page": time.perf_counter() - start}
            page.wait_for_timeout(3000)
            single |= other_pages(page)
            columns = []
            for n, width in sizes:
                page.goto(server.url)
                columns.append(analyse_page(page, n, width))
    print_row(["", "s"], is_header=True)
    for row in single.items():
        print_row([row[0], f"{row[1]:.2f}"])
    print_row(["Analyse, s", *(f"{n:,} × {width}" for n, width in sizes)], is_header=True)
    for name in columns[0]:
        print_row([name, *(f"{times[name]:.2f}" for times in columns)])


if __name__ == "__main__":
    main()
