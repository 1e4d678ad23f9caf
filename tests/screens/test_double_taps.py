"""Double taps in a real browser at a phone's width: twice on one spot, whatever is there."""

import os

import pytest

from bot.cli.demo.extras import STYLE
from bot.engine.events import BetPlaced, Left, Moved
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


async def acts(club):
    """Count the moves, bets and departures in the table's log."""
    (live,) = club.bot.casino.tables.in_memory(club.guild.id)
    where = club.channel.id, 1, 1, live.state.version
    lines = await club.database.read(lambda tx: event_log.read_all(tx, *where))
    return sum(isinstance(line.event, Moved | BetPlaced | Left) for line in lines)


async def tap(page, spot):
    """Tap a spot, and wait for the answer if a button was there."""
    is_button = await page.evaluate(
        "([x, y]) => !!document.elementFromPoint(x, y)?.closest('.component-button:enabled')", spot
    )
    if is_button:
        async with page.expect_response("**/api/action"):
            await page.mouse.click(*spot)
        await page.wait_for_function("() => window.simcordPreview?.ready")


@pytest.mark.parametrize("has_chat_below", [True, False])
async def test_a_second_tap_never_moves_bets_or_leaves(has_chat_below):
    if not chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    async with open_page() as page, open_stage() as club:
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
            presses = [label for cards, *moves in ROUNDS for label in ("Again", *moves)]
            club.cards.next(*[cards for cards, *_ in ROUNDS])
            for number, label in enumerate(presses):
                await club.env.advance_time(1)
                before = await acts(club)
                button = page.locator(".component-button:enabled", has_text=label).last
                await button.scroll_into_view_if_needed()
                box = await button.bounding_box()
                spot = box["x"] + box["width"] * 0.8, box["y"] + box["height"] / 2
                await tap(page, spot)
                await club.env.advance_time(GAPS[number % len(GAPS)])
                await tap(page, spot)
                assert await acts(club) == before + 1, f"press {number}, on {label}"
