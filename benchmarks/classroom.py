"""Thirty browsers press Run together: python -m benchmarks.classroom

All clients are on loopback. The script stops by itself, and fails if anybody gets a wrong answer.
"""

import time
from collections.abc import Sequence

import psutil
from playwright.sync_api import Browser, Page, expect

import lc_core as lc
from benchmarks.dashboard import wide_survey
from benchmarks.driver import answer, browser, button, pick, serve, type_in, upload
from benchmarks.timing import print_row
from lc_core.base.wording import number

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


def press_run(page: Page, when: float) -> None:
    """By the browser's own timer, so that all can press at once; it also notes when the answer appears."""
    script = """(run, when) => {
      setTimeout(() => run.click(), when - Date.now());
      new MutationObserver(() => { window.answered ||= document.querySelector(".st-key-answer h3") && Date.now() })
        .observe(document, {subtree: true, childList: true});
    }"""
    button(page, "Run").evaluate(script, when * 1000)


def answered(page: Page) -> float:
    return page.wait_for_function("window.answered", polling=500, timeout=180_000).json_value() / 1000


def run_together(pages: Sequence[Page], server: psutil.Process) -> dict[str, float]:
    together, before = time.time() + 3, sum(server.cpu_times()[:2])
    for page in pages:
        press_run(page, together)
    return {
        f"the last of {len(pages)} has an answer after, s": max(map(answered, pages)) - together,
        "the server's own work in that, processor s": sum(server.cpu_times()[:2]) - before,
    }


def main() -> None:
    expect.set_options(timeout=120_000)
    with serve("--host", "0.0.0.0", NUMBA_THREADING_LAYER="workqueue") as server, browser() as chromium:
        process = psutil.Process(server.process.pid)

        def memory(when: str) -> None:
            print_row([f"server's memory {when}, MB", process.memory_info().rss // 10**6])

        print_row(["", "measured"], is_header=True)
        students = [student(chromium, server.url, seat) for seat in range(STUDENTS)]
        for row in run_together([page for page, _ in students], process).items():
            print_row(row)
        for page, expected in students:
            expect(answer(page)).to_contain_text(expected.headline)
            expect(page.get_by_text(f"[{number(expected.lc.ci[0])}, {number(expected.lc.ci[1])}]")).to_be_visible()
        memory("with the class")

        simulator = visitor(chromium, f"{server.url}/simulate")
        simulator.get_by_role("tab", name="Many data sets").click()
        type_in(simulator, "Data sets", "10000")
        button(simulator, "Start").click()
        button(simulator, "Cancel").wait_for()
        late, pressed = student(chromium, server.url, STUDENTS)[0], time.time()
        press_run(late, pressed)
        print_row(["an answer during another visitor's long simulation, s", answered(late) - pressed])

        large = visitor(chromium, server.url)
        upload(large, "large.csv", wide_survey(50_000, 200))
        large.get_by_text("50,000 rows").wait_for()
        memory("with a 50,000 × 200 file too")
        button(large, "Close these data").click()
        time.sleep(5)
        memory("after Close these data")


if __name__ == "__main__":
    main()
