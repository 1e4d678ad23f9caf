"""The real `cutcard demo` process, played in a real Chromium."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from bot.cli import main
from tests.browser import OFFLINE, chromium
from tests.loopback.process import ROOT

PATIENCE_SECONDS = 90  # only a failure waits this long
AT_THE_BOTTOM = """() => {
    const list = document.getElementById("channel-timeline");
    return list.scrollHeight - list.scrollTop - list.clientHeight <= 1;
}"""
HOLD_POLLS = """() => {
    const plain = window.fetch;
    const released = new Promise(resolve => { window.release = resolve; });
    window.isHeld = false;
    window.fetch = async (address, options) => {
        if (address === "/api/state") {
            window.isHeld = true;
            await released;
        }
        return plain(address, options);
    };
}"""
RESULT = re.compile("won|lost|push", re.IGNORECASE)


class Demo:
    """The process, with a folder of its own for everything that it might write."""

    def __init__(self, folder, *words, module="tests.cli.steady_demo", browser="false"):
        self.folder = folder / "home"
        self.folder.mkdir()
        settings = {
            "TMPDIR": str(self.folder),
            "DATABASE_URL": f"sqlite:///{self.folder / 'real.db'}",
            "DISCORD_TOKEN": "",
            "BROWSER": browser,
            "PYTHONUNBUFFERED": "",
            "PYTHONPATH": str(ROOT),
        }
        self.process = subprocess.Popen(
            [sys.executable, "-m", module, *words],
            cwd=self.folder,
            env=os.environ | settings,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def __enter__(self):
        self.said = ""
        for line in self.process.stdout:
            self.said += line
            if found := re.search(r"http://127\.0\.0\.1:\S+", line):
                self.url = found[0]
                return self
        raise AssertionError(self.process.stderr.read())

    def __exit__(self, *_):
        if self.process.returncode is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.communicate()

    def check_ends_cleanly(self):
        # Its child processes share its pipes, so these close only when all of them have gone.
        _, errors = self.process.communicate(timeout=PATIENCE_SECONDS)
        assert (self.process.returncode, errors) == (0, "")
        assert list(self.folder.iterdir()) == []


class Tab:
    def __init__(self, browser, url):
        self.page = browser.new_page(viewport={"width": 1000, "height": 600})
        self.page.set_default_timeout(PATIENCE_SECONDS * 1000)
        self.page.goto(url)
        self.messages = self.page.locator(".channel-message")
        self.table = self.messages.filter(has=self.buttons("Join"))
        self.wait()

    def wait(self):
        self.page.wait_for_function("() => window.simcordPreview?.ready")

    def buttons(self, label):
        return self.page.locator(".component-button:enabled", has_text=re.compile(f"^({label})"))

    @contextmanager
    def accepted(self):
        with self.page.expect_response("**/api/action") as answer:
            yield
        assert (answer.value.json()["settlement"], answer.value.json()["diagnostics"]) == (
            "settled",
            [],
        )
        self.wait()

    def press(self, label):
        self.page.wait_for_timeout(900)  # or it could pass for the second of a double tap
        with self.accepted():
            self.buttons(label).click()

    def enter(self):
        with self.accepted():
            self.page.keyboard.press("Enter")

    def begin(self, command):
        self.page.locator("#channel-composer-input").click()
        self.page.keyboard.type(command)
        expect(self.page.locator(".command-popup")).to_contain_text(command)
        self.page.keyboard.press("Enter")
        expect(self.page.locator(".command-chip")).to_have_text(command)

    def ask(self, line):
        """Paste a whole command, and leave the picker alone."""
        self.page.locator("#channel-composer-input").fill(line)
        with self.accepted():
            self.page.locator("#send-message").click()

    def open_form(self):
        self.press("Bet")
        field = self.page.locator("#modal-root input").first
        field.click()
        return field

    def stand(self):
        while not self.buttons("Again").count():
            self.press("Stand|No insurance")

    def wait_for_timers(self):
        expect(self.table.locator(".discord-timestamp")).to_have_count(0)
        expect(self.table).to_contain_text(RESULT)

    def check_pictures(self, pictures, at_least):
        expect(pictures.nth(at_least - 1)).to_be_visible()
        self.wait()
        assert all(pictures.evaluate_all("all => all.map(each => each.naturalWidth)"))
        assert not self.page.locator(".emoji-unavailable").count()

    @contextmanager
    def lagging(self):
        """Keep the page on the picture that it has, as it is between two of its polls."""
        self.page.evaluate(HOLD_POLLS)
        self.page.wait_for_function("() => window.isHeld")
        yield
        self.page.evaluate("() => window.release()")

    def is_refused(self, label):
        with self.page.expect_response("**/api/action") as answer:
            self.buttons(label).click()
        return answer.value.json()["rejected"]


@pytest.fixture(scope="module")
def browser():
    if not chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium(), args=OFFLINE)


def test_a_newcomer_plays_a_round_and_asks_the_coach_then_presses_ctrl_c(browser, tmp_path):
    with Demo(tmp_path, "demo", "--no-browser") as demo:
        ann = Tab(browser, demo.url)
        expect(ann.messages.last).to_contain_text("/blackjack play")
        expect(ann.buttons("Play")).to_have_count(2)  # on the daily post and the tournament
        players = ann.page.locator("#viewer-picker option").all_inner_texts()
        assert players == ["Ann", "Bob", "Cleo"]

        ann.ask("/blackjack-admin rules turn_seconds:60")  # so that a lone hand has a countdown
        ann.page.locator("#channel-composer-input").press_sequentially("/blackjack play 10")
        ann.enter()
        ann.check_pictures(ann.table.locator("img.custom-emoji"), at_least=4)
        while not ann.buttons("Stand").count():  # a natural, or an ace showing
            ann.press("Again|No insurance")

        countdown, stand = ann.table.locator(".discord-timestamp").first, ann.buttons("Stand")
        deadline = datetime.fromisoformat(countdown.get_attribute("datetime")).timestamp()
        assert abs(deadline - time.time()) < 2 * PATIENCE_SECONDS
        button = stand.element_handle()
        expect(countdown).not_to_have_text(countdown.inner_text())
        assert button.evaluate("button => button.isConnected"), "rebuilding it loses a click"
        ann.press("Hint")
        expect(ann.table).to_contain_text("best move", ignore_case=True)

        ann.stand()
        expect(ann.table).to_contain_text(RESULT)
        ann.check_pictures(ann.table.locator("img.custom-emoji"), at_least=4)

        ann.ask("/blackjack rules")
        ann.press("Strategy chart")
        ann.check_pictures(ann.messages.locator(".embed-card img:not(.custom-emoji)"), at_least=1)
        ann.page.wait_for_function(AT_THE_BOTTOM)
        ann.page.locator("#channel-composer-input").press_sequentially("/blackjack stats")
        ann.enter()
        expect(ann.messages.last.locator(".embed-card")).to_contain_text("Ann")
        ann.page.locator("#channel-composer-input").fill("/blackjack give member:Zed amount:50")
        ann.page.keyboard.press("Enter")
        expect(ann.messages.last).to_contain_text("not sent: member")
        ann.wait()
        ann.ask("/blackjack give member:bob amount:50")
        expect(ann.messages.last).to_contain_text("gave @Bob 50")
        ann.ask("/blackjack history")
        expect(ann.messages.last.locator(".embed-card")).to_contain_text("#casino")
        ann.page.set_viewport_size({"width": 390, "height": 600})
        ann.wait()
        ann.begin("/blackjack-admin import")
        expect(ann.page.locator("#send-message")).to_be_in_viewport(ratio=1)
        os.killpg(demo.process.pid, signal.SIGINT)  # as a terminal does, to the workers too
        demo.check_ends_cleanly()
        ann.page.close()


def test_timers_play_on_and_disturb_nobody_until_the_page_ends_the_session(browser, tmp_path):
    with Demo(tmp_path, "demo", "--no-browser") as demo:
        ann, bob = Tab(browser, demo.url), Tab(browser, demo.url)
        with bob.accepted():
            bob.page.locator("#viewer-picker").select_option(label="Bob")
        ann.ask("/blackjack-admin rules bet_seconds:1 turn_seconds: 1 hints:False")
        ann.ask("/blackjack table")

        # Ann is halfway through the form while Bob's round is dealt and stood by the clock.
        field = ann.open_form()
        field.fill("12")
        bob.open_form().fill("50")
        bob.enter()
        expect(ann.table).to_contain_text(RESULT)
        expect(ann.table).to_contain_text("Bob")
        expect(field).to_be_focused()
        ann.page.keyboard.type("3")
        expect(field).to_have_value("123")

        # Bob has scrolled up and is halfway through a command during hers.
        bob.wait_for_timers()
        bob.page.set_viewport_size({"width": 1000, "height": 400})
        bob.page.wait_for_function("() => simcordPreview.presentation.host.height < 400")
        bob.wait()
        bob.begin("/blackjack break")
        bob.page.keyboard.type("7")
        timeline = bob.page.locator("#channel-timeline")
        timeline.evaluate("list => { list.scrollTop = 20 }")
        ann.enter()
        ann.wait_for_timers()
        expect(bob.table.locator(".embed-card")).to_have_text(
            ann.table.locator(".embed-card").text_content()
        )
        bob.page.keyboard.type("5")
        expect(bob.page.locator("input[data-option=duration]")).to_have_value("75")
        assert timeline.evaluate("list => list.scrollTop") == 20

        # A click on an older picture counts, unless it would land on another button.
        with bob.lagging():
            ann.ask("/blackjack balance")
            assert not bob.is_refused("Review")
        bob.wait()
        with bob.lagging():
            ann.press("Again")
            ann.wait_for_timers()
            assert bob.is_refused("Again")

        ann.page.get_by_text("More", exact=True).click()
        ann.page.get_by_text("End preview session").click()
        demo.check_ends_cleanly()
        ann.page.close()
        bob.page.close()


def post(url, path, body, page=""):
    address = urlsplit(url)
    headers = {"X-Simcord-Capability": address.fragment, "X-Simcord-Context": page}
    connection = HTTPConnection(address.netloc, timeout=PATIENCE_SECONDS)
    connection.request("POST", path, json.dumps(body), headers)
    with connection.getresponse() as response:
        answer = json.load(response)
    connection.close()
    return answer


def test_bare_cutcard_opens_the_demo_which_refuses_no_action_and_obeys_sigterm(tmp_path):
    opened = tmp_path / "opened"
    os.mkfifo(opened)
    with Demo(tmp_path, module="bot.cli", browser=f"sh -c 'echo $0 > {opened}' %s") as demo:
        assert "DISCORD_TOKEN" in demo.said
        assert opened.read_text().strip() == demo.url

        page = post(demo.url, "/api/pages", {})
        for number in range(1, 151):  # back to back, so that some meet the clock being wound
            action = {
                "protocol_version": 3,
                "kind": "browse_messages",
                "query": "",
                "filter": "all",
                "sequence": number,
                "request_id": str(number),
                "generation": page["context"]["generation"],
                "bot_generation": page["botGeneration"],
                "published_revision": page["publishedRevision"],
            }
            answer = post(demo.url, "/api/action", action, page["context"]["id"])
            assert answer.get("settlement") == "settled", answer

        demo.process.terminate()
        demo.check_ends_cleanly()


@pytest.mark.parametrize(("words", "advice"), [(["demo"], '".[demo]"'), ([], "DISCORD_TOKEN")])
def test_without_the_extra_one_line_says_what_to_do(words, advice, monkeypatch, tmp_path, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)
    monkeypatch.setitem(sys.modules, "simcord", None)
    with ThreadPoolExecutor() as pool:  # Playwright may be running an event loop on this thread
        assert pool.submit(main, words).result() == 2
    out, errors = capsys.readouterr()
    assert (out, errors.count("\n")) == ("", 1)
    assert advice in errors
