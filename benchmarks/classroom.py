"""Thirty browsers press Run together while another visitor simulates: python -m benchmarks.classroom

All clients are on loopback. The script stops by itself, and fails if anybody gets a wrong answer.
"""

import time

import psutil
from playwright.sync_api import Browser, Page, expect

import lc_core as lc
from benchmarks.dashboard import wide_survey
from benchmarks.driver import answer, browser, button, pick, serve, type_in, upload
from benchmarks.timing import print_row
from lc_app.visit import FORGET_AFTER_SECONDS, STOP_WORK_AFTER_SECONDS
from lc_core.wording import number

STUDENTS = 30
_MODELS = ("skewed", "reversed", "floor", "model0a_chi2", "model1")


def visitor(chromium: Browser, url: str) -> Page:
    page = chromium.new_page(viewport={"width": 1100, "height": 700}, reduced_motion="reduce")
    page.set_default_timeout(60_000)
    page.goto(url)
    return page


def student(chromium: Browser, url: str, seat: int) -> tuple[Page, lc.Analysis]:
    """A browser that is ready to run its own file, and what it should then show."""
    content = lc.simulate(_MODELS[seat % len(_MODELS)], 500 + seat, seat).to_csv(index=False).encode()
    page = visitor(chromium, url)
    upload(page, f"seat{seat}.csv", content)
    pick(page, "A whole scale for ξ", ["x1"])
    pick(page, "A whole scale for η", ["y1"])
    page.locator(".js-plotly-plot").first.wait_for()
    return page, lc.analyse(lc.read_survey(content).data, *lc.Model().columns)


def main() -> None:
    expect.set_options(timeout=120_000)
    with serve("--host", "0.0.0.0", NUMBA_THREADING_LAYER="workqueue") as server, browser() as chromium:
        process = psutil.Process(server.process.pid)

        def memory(when: str) -> None:
            print_row([f"server's memory {when}, MB", process.memory_info().rss // 10**6])

        print_row(["", "measured"], is_header=True)
        students = [student(chromium, server.url, seat) for seat in range(STUDENTS)]
        simulator = visitor(chromium, f"{server.url}/simulate")
        simulator.get_by_role("tab", name="Many data sets").click()
        type_in(simulator, "Data sets", "10000")
        button(simulator, "Start").click()
        button(simulator, "Cancel").wait_for()

        together = time.time() + 5
        for page, _ in students:
            button(page, "Run").evaluate(
                "(run, when) => setTimeout(() => run.click(), when - Date.now())", together * 1000
            )
        for page, expected in students:
            expect(answer(page)).to_contain_text(expected.headline)
            expect(page.get_by_text(f"[{number(expected.lc.ci[0])}, {number(expected.lc.ci[1])}]")).to_be_visible()
        print_row([f"all {STUDENTS} have their own right answer after, s", time.time() - together])
        memory("with the class")

        large = visitor(chromium, server.url)
        upload(large, "large.csv", wide_survey(50_000, 200))
        large.get_by_text("50,000 rows").wait_for()
        memory("with a 50,000 × 200 file too")
        for page in (large, simulator, *(page for page, _ in students)):
            page.context.close()
        time.sleep(STOP_WORK_AFTER_SECONDS + 3)
        print_row(["server's CPU after the tabs closed, %", process.cpu_percent(2)])
        time.sleep(FORGET_AFTER_SECONDS)
        memory("a minute later")


if __name__ == "__main__":
    main()
