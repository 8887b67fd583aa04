"""The second time: another file, a changed mind, a lost connection."""

import re
import socket
import threading
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks import driver
from benchmarks.driver import answer, button, pick, settle, take_option, type_in, upload

FILES = Path(__file__).parents[1] / "awkward"

LATE_ANSWERS = """
const listen = WebSocket.prototype.addEventListener;
WebSocket.prototype.addEventListener = function (type, handle) {
    const hold = event => window.held?.push(() => handle(event)) ?? handle(event);
    listen.call(this, type, type == "message" ? hold : handle);
};
"""


def load(page, name, content=None):
    upload(page, name, content or (FILES / name).read_bytes())
    expect(page.get_by_text(f"{name} · ")).to_be_visible()
    settle(page)


def text(page, words):
    return page.get_by_text(words).first


def analyse_first_wave(page):
    page.goto("/")
    load(page, "qualtrics_a.csv")
    pick(page, "A whole scale for ξ", ["Q1_1"])
    pick(page, "A whole scale for η", ["Q2_1"])
    type_in(page, "Name of ξ", "Stress")
    text(page, "Covariates and groups").click()
    pick(page, "Covariates to hold constant", ["age"])
    text(page, "Choose rows").click()
    pick(page, "Add a condition", ["age"])
    type_in(page, "Limit for age", "30")
    expect(text(page, "Did not have at least 30 in age")).to_be_visible()
    button(page, "Run").click()
    expect(answer(page)).to_contain_text("Stress")


def test_choices_belong_to_one_file(page):
    analyse_first_wave(page)
    load(page, "esteem.sav")
    pick(page, "Items of ξ", ["v1"])
    expect(text(page, "5 = Strongly agree")).to_be_visible()
    expect(button(page, "Run")).to_be_disabled()

    load(page, "qualtrics_b.csv")
    expect(page.get_by_label("Name of ξ")).to_have_value("")
    expect(button(page, "Apply the earlier choices")).to_have_count(0)
    expect(answer(page)).to_have_count(0)

    second_wave = b"\n".join((FILES / "qualtrics_a.csv").read_bytes().splitlines()[:-100]) + b"\n"
    load(page, "wave2.csv", second_wave)
    button(page, "Apply the earlier choices").click()
    expect(text(page, "Did not have at least 30 in age")).to_be_visible()
    expect(text(page, re.compile(r"respondents of \d.*\d with the covariates held constant"))).to_be_visible()

    button(page, "Back to qualtrics_a.csv").click()
    expect(answer(page)).to_contain_text("Stress")
    expect(text(page, "Out of date")).to_have_count(0)
    button(page, "Close these data").first.click()
    expect(text(page, "2. Constructs")).to_have_count(0)
    page.reload()
    load(page, "qualtrics_a.csv")
    expect(page.get_by_label("Name of ξ")).to_have_value("")
    expect(text(page, "Back to")).to_have_count(0)


def test_reversing_one_item_moves_no_other_and_a_score_can_be_flipped(page):
    page.goto("/")
    load(page, "esteem.sav")
    pick(page, "Items of ξ", ["v1", "v2", "v3", "v4", "v5"])
    pick(page, "Items of η", ["v6", "v7", "v8", "v9"])
    text(page, "Reversed items, missing").click()
    box = page.locator("[class*=st-key-reverse-]")
    expect(box).to_contain_text("v2: At times I think")
    expect(text(page, "reversed: v2 and v4")).to_be_visible()
    expect(text(page, "r = .52")).to_be_visible()
    pick(page, "Reversed items", ["v1"])
    expect(text(page, "reversed: v1, v2 and v4")).to_be_visible()
    box.get_by_role("button", name="Remove v1").click()
    expect(text(page, "reversed: v2 and v4")).to_be_visible()
    button(page, "Flip ξ").first.click()
    expect(text(page, "reversed: v1, v3 and v5")).to_be_visible()
    expect(text(page, "r = −.52")).to_be_visible()
    expect(page.get_by_text("High = “Strongly agree” on “").first).to_contain_text(re.compile("no good|useless"))


def test_quick_picks_are_all_kept_when_the_server_answers_late(page):
    page.add_init_script(LATE_ANSWERS)
    page.goto("/")
    load(page, "esteem.sav")
    pick(page, "Items of ξ", ["v1", "v2", "v3", "v4", "v5"])
    pick(page, "Items of η", ["v6", "v7"])
    text(page, "Reversed items, missing").click()
    expect(text(page, "reversed: v2 and v4")).to_be_visible()
    box = page.get_by_role("combobox", name="Reversed items")
    expect(box).to_be_enabled()
    settle(page)
    page.evaluate("window.held = []")
    for item in ("v1", "v3", "v5", "v6", "v7"):
        earlier = page.evaluate("held.length")
        take_option(box, item)
        page.wait_for_function("count => held.length > count", arg=earlier)
        page.evaluate("count => held.splice(0, count).forEach(deliver => deliver())", earlier)
    page.evaluate("held.forEach(deliver => deliver()); window.held = null")
    box.blur()
    expect(text(page, "reversed: v1, v2, v3, v4 and v5")).to_be_visible()
    expect(text(page, "reversed: v6 and v7")).to_be_visible()


def test_the_answers_can_be_changed_and_the_choices_stay(page):
    page.goto("/")
    load(page, "sav_recoded.sav")
    pick(page, "Items of ξ", ["q1", "q2"])
    expect(text(page, "out of order")).to_be_visible()
    expect(page.get_by_label("6 Neutral")).to_have_value("3")
    button(page, "Use these numbers").click()
    expect(text(page, "3 = Neutral, coded 6")).to_be_visible()
    pick(page, "Items of η", ["q3", "q4"])
    expect(button(page, "Run")).to_be_enabled()
    text(page, "Change the answers of ξ").click()
    page.get_by_label("6 Neutral").fill("")
    text(page, "Treat the answers that I left blank").click()
    button(page, "Use these numbers").click()
    expect(text(page, "Missing answers (q1 and q2)")).to_be_visible()


class Cable:
    """A relay on this machine between the browser and the test's own server, which can be pulled."""

    def __init__(self, port):
        self.port, self.is_plugged_in, self.ends = port, True, []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while near := self.listener.accept()[0]:
                try:
                    far = socket.create_connection(("127.0.0.1", self.port)) if self.is_plugged_in else None
                except ConnectionError:
                    far = None
                if far is None:
                    near.close()
                    continue
                self.ends.append((near, far))
                for pair in ((near, far), (far, near)):
                    threading.Thread(target=self._pass_on, args=pair, daemon=True).start()

    def _pass_on(self, source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                target.sendall(data)
            if self.is_plugged_in:
                target.shutdown(socket.SHUT_WR)

    def pull(self, *, server_notices=True):
        self.is_plugged_in = False
        for near, far in self.ends:
            for end in (near, far) if server_notices else (near,):
                with suppress(OSError):
                    end.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def cable(server):
    relay = Cable(urlsplit(server.url).port)
    yield relay
    relay.pull()
    relay.listener.close()


@pytest.mark.parametrize("server_notices", [True, False])
def test_a_run_goes_on_through_a_cut_connection(page, cable, server_notices):
    page.goto(cable.url)
    button(page, "A true cause").click()
    type_in(page, "Resamples (B)", "10000")
    button(page, "Run").click()
    expect(button(page, "Cancel")).to_be_visible()
    cable.pull(server_notices=server_notices)
    for _ in range(4):  # through Playwright, which lets no request pass while this thread waits elsewhere
        page.wait_for_event("requestfailed")
    expect(answer(page)).to_have_count(0)
    cable.is_plugged_in = True
    expect(text(page, "from 10,000 resamples")).to_be_visible()
    expect(text(page, "are gone")).to_have_count(0)


def test_only_the_same_browser_gets_its_work_back(page, other_page):
    page.goto("/")
    button(page, "A true cause").click()
    button(page, "Run").click()
    expect(answer(page)).to_contain_text("Stress → Insomnia")
    second_tab = page.context.new_page()
    second_tab.goto("/")
    button(second_tab, "A hidden confounder").click()
    expect(second_tab.get_by_label("Name of ξ")).to_have_value("Gaming")
    page.reload()
    expect(answer(page)).to_contain_text("Stress → Insomnia")
    page.goto("about:blank")
    other_page.goto("/")
    expect(button(other_page, "A true cause")).to_be_visible()
    settle(other_page)
    expect(text(other_page, "2. Constructs")).to_have_count(0)
    page.goto("/")
    expect(answer(page)).to_contain_text("Stress → Insomnia")


def test_the_page_says_when_its_work_is_gone(page, cable):
    page.goto(cable.url)
    button(page, "A true cause").click()
    expect(button(page, "Run")).to_be_enabled()
    with driver.serve() as restarted:
        cable.pull()
        cable.port, cable.is_plugged_in = urlsplit(restarted.url).port, True
        expect(text(page, "Your earlier data and results are gone")).to_be_visible()
        expect(text(page, "2. Constructs")).to_have_count(0)


def test_two_waves_are_joined_after_a_look_at_who_matches(page, causal):
    data = causal[:200].set_axis([f"p{at}" for at in range(200)])
    first, second = data.filter(like="x"), data.filter(like="y")[20:].rename(index={"p30": "P 30"})
    page.goto("/")
    load(page, "first.csv", first.to_csv(index_label="id").encode())
    pick(page, "A whole scale for ξ", ["x1"])
    expect(text(page, "Join or stack files")).to_have_count(0)
    load(page, "second.csv", second[::-1].to_csv(index_label="code").encode())
    text(page, "Join or stack files").click()
    expect(text(page, "179 in both, 21 only in “first” and 1 only in “second”")).to_be_visible()
    expect(button(page, "Combine the files")).to_be_disabled()
    text(page, "The same person: match them").click()
    expect(text(page, "The result has 200 rows")).to_be_visible()
    button(page, "Combine the files").click()
    expect(text(page, "first.csv + second.csv · 200 rows")).to_be_visible()
    expect(text(page, "What to do")).to_have_count(0)
    pick(page, "A whole scale for η", ["y1"])
    expect(text(page, "180 respondents of 200")).to_be_visible()

    text(page, "Join or stack files").click()
    text(page, "Different people").click()
    expect(text(page, "The result has 201 rows")).to_be_visible()
    button(page, "Apply the change").click()
    expect(text(page, "179 respondents of 201")).to_be_visible()
