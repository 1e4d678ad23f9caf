"""Drawing screens in Chromium, through SimCord's page, at a phone's width."""

import io
from contextlib import asynccontextmanager
from pathlib import Path

from PIL import Image
from playwright.async_api import async_playwright
from simcord.backend.access import can_access_message
from simcord.backend.cdn import CDN_BASE

from bot.cli.demo.extras import STYLE
from bot.cli.demo.page import TrustedPictures, show_mentions_in_embeds
from bot.ui.images.card_art import card_png
from bot.ui.images.card_emojis import EMOJI_NAMES
from tests.browser import OFFLINE, chromium
from tests.screens.stage import CARD_IDS

WIDTH = 390
_TALLEST = 2400
_ONE_SCREEN = """
.channel-message:not([data-message-id="%s"]) { display: none; }
aside[data-workbench] { display: none !important; }
.modal-dialog { max-height: none; }
"""


@asynccontextmanager
async def open_page():
    show_mentions_in_embeds()
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium(), args=OFFLINE)
        yield await browser.new_page(
            viewport={"width": WIDTH, "height": _TALLEST}, bypass_csp=True, reduced_motion="reduce"
        )


def preview_of(club, channel, viewer, said=None):
    """Return SimCord's page of a channel, with all the card art, or with what `said` holds."""
    art = {
        f"{CDN_BASE}/emojis/{id_}.png": (f"{id_}.png", card_png(EMOJI_NAMES[name]))
        for name, id_ in CARD_IDS.items()
        if said is None or str(id_) in said
    }
    preview = club.env.preview(
        channel, viewers=[viewer], layout="channel", locale="en-GB", assets=art
    )
    preview._media_worker = TrustedPictures({picture for _, picture in art.values()})
    return preview


async def draw(page, club, screen):
    """Return a screen's picture in the dark theme and in the light one."""
    message = screen.message
    async with preview_of(club, *_place(club, screen), repr(screen)) as preview:
        await preview.show(screen.source)
        await page.goto(preview.url)
        light = Path(__file__).with_name("light.css").read_text()
        await page.add_style_tag(content=STYLE + light + _ONE_SCREEN % (message and message.id))
        await page.wait_for_function("() => window.simcordPreview?.ready")
        shown = page.locator(".channel-message:visible" if message else ".modal-dialog")
        pictures = [await shown.screenshot()]
        await page.evaluate("() => document.documentElement.classList.add('light')")
        pictures.append(await shown.screenshot())
        await page.goto("about:blank")
    return [Image.open(io.BytesIO(picture)) for picture in pictures]


def _place(club, screen):
    """Return the channel that a screen is in, and a member who can see it."""
    message = screen.message
    where = message.channel_id if message else screen.source._interaction.channel_id
    place = club.env.backend.get_channel(where)
    if place.guild_id is None:
        owner = next(m.user for m in club.members if m.id in place.recipient_ids)
        return owner.dm_channel, owner
    if message:
        viewers = (m for m in club.members if can_access_message(club.env, where, message, m))
    else:
        viewers = (m for m in club.members if m.id == screen.source._interaction.user_id)
    channels = [*club.guild.channels.values(), *club.channel.threads]
    return next(channel for channel in channels if channel.id == where), next(viewers)
