"""Parts of embeds that several screens share."""

import io
from collections.abc import Iterable

import discord

from bot.ui.theme import FELT
from bot.words import Language, Text, joined


def text_embed(say: Language, *paragraphs: Iterable[Text | None]) -> discord.Embed:
    """Return paragraphs of lines as an embed, leaving out whatever is empty."""
    texts = [say(joined(lines, "\n")) for lines in paragraphs]
    return discord.Embed(description="\n\n".join(filter(None, texts)), colour=FELT)


def illustrate(embed: discord.Embed, png: bytes) -> discord.File:
    """Show a chart in an embed. Return the file that must be sent with it."""
    embed.set_image(url="attachment://chart.png")
    return discord.File(io.BytesIO(png), "chart.png")
