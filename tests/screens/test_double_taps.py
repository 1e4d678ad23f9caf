"""Double taps in a real browser at a phone's width: twice on one spot, whatever is there.

SimCord's clock moves only when a test moves it, so the gaps between taps are exact.
"""

import os
from contextlib import asynccontextmanager
from unittest.mock import Mock

import pytest

from bot.cli.demo.extras import STYLE
from tests.browser import chromium
from tests.cogs.rounds import NATURAL, TWO_WIN, WIN, finish
from tests.cogs.tournaments.holding import start
from tests.screens.camera import open_page, preview_of
from tests.screens.stage import open_stage
from tests.simulated import buttons

# What each round is dealt, and the buttons that are then double tapped, Again first.
ROUNDS = (
    ("TS AH 6D 8C", "No insurance", "Surrender"),
    ("8S 6H 8D TC TD TH 9C", "Split", "Stand", "Stand"),
    (NATURAL,),
)
GAPS = (0.12, 0.4, 0.7)
CHAT = "document.getElementById('channel-timeline')"
MORE_CHAT_BELOW = "#channel-message-list { padding-bottom: 2000px; overflow-anchor: none; }"
LABEL_AT = "([x, y]) => document.elementFromPoint(x, y)?.closest('button:enabled')?.innerText"


class Phone:
    """Ann's view of the channel. When messages change, either its top or its bottom stays put."""

    def __init__(self, club, page, preview, anchor):
        self.club, self.page, self.preview, self.anchor = club, page, preview, anchor
        self.scrolled = 0

    async def spot_of(self, label):
        """Return a point towards the right of the last button with this label."""
        button = self.page.locator("button:enabled:visible", has_text=label).last
        await button.scroll_into_view_if_needed()
        self.scrolled = await self.page.evaluate(f"() => {CHAT}.scrollTop")
        box = await button.bounding_box()
        return box["x"] + box["width"] * 0.8, box["y"] + box["height"] / 2

    async def settle(self):
        await self.page.wait_for_function("() => window.simcordPreview?.ready")
        top = self.scrolled if self.anchor == "top" else 10**6
        await self.page.evaluate(f"() => {{ {CHAT}.scrollTop = {top} }}")

    async def tap(self, spot):
        """Tap a point. Return the label of the button that was there, if any."""
        if label := await self.page.evaluate(LABEL_AT, spot):
            async with self.page.expect_response("**/api/action"):
                await self.page.mouse.click(*spot)
            await self.settle()
        return label

    async def press(self, label):
        """Press a button unhurriedly, and return where that was."""
        await self.club.env.advance_time(2)
        spot = await self.spot_of(label)
        assert label in await self.tap(spot)
        return spot

    async def catch_up(self):
        """Show what has happened away from this page."""
        await self.settle()
        shown = await self.page.evaluate("() => window.simcordPreview.publishedRevision")
        await self.preview.refresh()
        await self.page.wait_for_function(
            f"() => window.simcordPreview.publishedRevision > {shown}"
        )
        await self.settle()

    def state(self):
        """Return what any stray move, bet, hint, departure or change of stake would change."""
        tables = self.club.bot.casino.tables.memory
        screen = self.club.bot.presenter.screen
        return [(live.state.version, screen(live).stake(live.state)) for live in tables]

    async def stray(self, spot, then=None, gap=0.4):
        """Tap again too soon. Layouts differ, so `then` names a button to hit as well."""
        before = self.state()
        await self.club.env.advance_time(gap)
        found = await self.tap(spot)
        if then:
            assert then in await self.tap(await self.spot_of(then))
        assert self.state() == before, f"a stray tap on {found} or {then} counted"
        return found


@asynccontextmanager
async def open_phone(anchor, monkeypatch):
    if not chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    async with open_page() as page, open_stage(browser=True) as club:
        page.set_default_timeout(60_000)  # only a failure waits this long
        # After a press, SimCord's page skips ahead to a timer that is near, stretching the gap.
        later = club.bot.casino.clock.later
        monkeypatch.setattr(
            club.bot.casino.clock, "later", lambda s, work: later(s, work) if s < 1 else Mock()
        )
        await page.set_viewport_size({"width": 390, "height": 700})
        for number in range(2):
            await club.cy.send(club.channel, f"Line {number} of chat\n" * 12)
        async with preview_of(club, club.channel, club.ann) as preview:
            await page.goto(preview.url)
            await page.add_style_tag(content=STYLE + MORE_CHAT_BELOW * (anchor == "top"))
            phone = Phone(club, page, preview, anchor)
            await phone.settle()
            yield phone


@pytest.mark.parametrize("anchor", ["top", "bottom"])
async def test_no_stray_tap_costs_chips_or_confirms(anchor, monkeypatch, time_to_see):
    async with open_phone(anchor, monkeypatch) as phone:
        for part in _moves, _the_form, _a_friends_deal, _a_tournament, _confirmations:
            await part(phone, phone.club)


async def _moves(phone, club):
    await club.manage("rules", decks=8)  # the chosen rounds use some cards seven times
    await finish(club, club.ann, bet="10")
    await phone.catch_up()
    club.cards.next(*[cards for cards, *_ in ROUNDS])
    presses = [label for _, *moves in ROUNDS for label in ("Again", *moves)]
    for number, label in enumerate(presses):
        before = phone.state()
        spot = await phone.press(label)
        assert phone.state() != before
        await phone.stray(spot, "×2" if label == "Surrender" else None, GAPS[number % len(GAPS)])


async def _the_form(phone, club):
    club.cards.next(WIN)
    await phone.press("Bet")
    await phone.stray(await phone.press("Submit"), "Surrender")
    await phone.press("Stand")


async def _a_friends_deal(phone, club):
    """Ann has bet and is going for Bet, to change it, when Bob's bet brings the cards."""
    table = club.channel.history()[-1]
    club.cards.next(TWO_WIN, TWO_WIN)
    for who, label in (club.bob, "Join"), (club.ann, "Again"), (club.bob, "Stand"):
        await club.env.advance_time(1)
        await club.press(who, table, label)
    for label in "Stand", "Again":
        await club.env.advance_time(1)
        await club.press(club.ann, table, label)
    await phone.catch_up()
    spot = await phone.spot_of("Bet")
    await club.env.advance_time(2)
    await club.press(club.bob, table, "Again")
    await phone.catch_up()
    assert await phone.stray(spot, "Surrender") == "Surrender"
    await phone.press("Stand")
    await club.press(club.bob, table, "Stand")

    # Again, with Cy's table below, which is where the buttons may then be.
    await club.ask(club.bob, "leave")
    await club.play(club.cy, cards=WIN)
    await phone.catch_up()
    club.cards.next(NATURAL)
    await phone.stray(await phone.press("Again"), "Join")


async def _a_tournament(phone, club):
    await start(club)
    await phone.catch_up()
    await phone.stray(await phone.press("Play"), "Deal")


async def _confirmations(phone, club):
    """Where a button asked, the answer is elsewhere. Even a tap right on it must wait 1.5 s."""

    async def check(asking=None):
        spot = await phone.press(asking) if asking else None
        yes, _cancel = offered_privately()
        if spot:
            box = await phone.page.locator("button:visible", has_text=yes).last.bounding_box()
            assert not box["y"] <= spot[1] <= box["y"] + box["height"], f"{yes} is on that row"
        else:
            await phone.catch_up()
        await club.env.advance_time(1.4)
        assert yes in await phone.tap(await phone.spot_of(yes))
        assert yes in offered_privately()

    def offered_privately():
        return buttons(club.channel.history(viewer=club.ann)[-1])

    await club.ask(club.ann, "mydata")
    await phone.catch_up()
    await check("Erase")
    for asking in "Cancel tournament", "End now":
        await club.manage("tournament")
        await phone.catch_up()
        await check(asking)
    await club.manage("reset")
    await check()
    await club.ask(club.ann, "break", duration="1 year")
    await check()
    await phone.press("Start the break")
    assert "Start the break" not in offered_privately()
