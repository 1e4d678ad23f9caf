"""Double taps in a real browser at a phone's width: twice on one spot, whatever is there."""

import os
from contextlib import asynccontextmanager
from unittest.mock import Mock

import pytest

from bot.cli.demo.extras import STYLE
from bot.engine.events import BetPlaced, Hinted, Left, Moved
from bot.store import event_log
from tests.browser import chromium
from tests.cogs.rounds import NATURAL, finish
from tests.screens.camera import open_page, preview_of
from tests.screens.stage import open_stage

# What each round is dealt, and the buttons that are then double tapped, Again first.
ROUNDS = (
    ("TS AH 6D 8C", "No insurance", "Surrender"),
    ("8S 6H 8D TC TD TH 9C", "Split", "Stand", "Stand"),
    (NATURAL,),
)
GAPS = (0.12, 0.4, 0.7)
NOTE_TAPS = "() => addEventListener('pointerdown', e => { window.lastTap = [e.x, e.y] }, true)"
IS_BUTTON = "([x, y]) => !!document.elementFromPoint(x, y)?.closest('.component-button:enabled')"


async def acts(club):
    """Count the moves, hints, bets and departures in the table's log."""
    (live,) = club.bot.casino.tables.in_memory(club.guild.id)
    where = club.channel.id, 1, 1, live.state.version
    lines = await club.database.read(lambda tx: event_log.read_all(tx, *where))
    return sum(isinstance(line.event, Moved | Hinted | BetPlaced | Left) for line in lines)


@asynccontextmanager
async def answered(page):
    async with page.expect_response("**/api/action"):
        yield
    await page.wait_for_function("() => window.simcordPreview?.ready")


async def tap_again(page):
    """Tap where the last tap was, if a button is there now."""
    spot = await page.evaluate("() => window.lastTap")
    if await page.evaluate(IS_BUTTON, spot):
        async with answered(page):
            await page.mouse.click(*spot)


@pytest.mark.parametrize("has_chat_below", [True, False])
async def test_a_second_tap_never_moves_bets_or_leaves(has_chat_below, monkeypatch, time_to_see):
    if not chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    async with open_page() as page, open_stage(browser=True) as club:
        page.set_default_timeout(90_000)  # only a failure waits this long
        # After a press, SimCord's page skips ahead to a timer that is near, stretching the gap.
        monkeypatch.setattr(club.bot.casino.clock, "later", lambda *_: Mock())
        await page.set_viewport_size({"width": 390, "height": 700})
        for number in range(2):  # enough to scroll, so that the channel's bottom stays put
            await club.cy.send(club.channel, f"Line {number} of chat\n" * 12)
        await finish(club, club.bob, bet="10")
        if has_chat_below:
            await page.set_viewport_size({"width": 390, "height": 2000})  # so the top stays put
            await club.cy.send(club.channel, "Lunch?")
        async with preview_of(club, club.channel, club.bob) as preview:
            await page.goto(preview.url)
            await page.add_style_tag(content=STYLE)
            await page.wait_for_function("() => window.simcordPreview?.ready")
            await page.evaluate(NOTE_TAPS)
            presses = [label for cards, *moves in ROUNDS for label in ("Again", *moves)]
            club.cards.next(*[cards for cards, *_ in ROUNDS])
            for number, label in enumerate(presses):
                await club.env.advance_time(1)
                before, began = await acts(club), club.bot.casino.clock.now()
                button = page.locator(".component-button:enabled", has_text=label).last
                size = await button.bounding_box()
                async with answered(page):
                    await button.click(position={"x": size["width"] * 0.8, "y": size["height"] / 2})
                assert await acts(club) == before + 1, f"press {number}, on {label}"
                await club.env.advance_time(GAPS[number % len(GAPS)])
                await tap_again(page)
                assert club.bot.casino.clock.now() - began < 1000, "the taps were too far apart"
                assert await acts(club) == before + 1, f"second tap {number}, after {label}"
