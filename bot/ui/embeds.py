"""Parts of embeds that several screens share."""

import io
from collections.abc import Iterable

import discord

from bot.ui.theme import FELT
from bot.words import Language, Text, joined


def text_embed(
    say: Language, *paragraphs: Iterable[Text | None], title: Text = "", footer: Text = ""
) -> discord.Embed:
    """Return paragraphs of lines as an embed, leaving out whatever is empty."""
    texts = [say(joined(lines, "\n")) for lines in paragraphs]
    embed = discord.Embed(description="\n\n".join(filter(None, texts)), colour=FELT)
    embed.title = say(title) or None
    return embed.set_footer(text=say(footer)) if footer else embed


def illustrate(embed: discord.Embed, png: bytes) -> discord.File:
    """Show a chart in an embed. Return the file that must be sent with it."""
    embed.set_image(url="attachment://chart.png")
    return discord.File(io.BytesIO(png), "chart.png")
