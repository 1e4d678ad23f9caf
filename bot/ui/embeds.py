"""Parts of embeds that several screens share."""

import io
from collections.abc import Iterable

import discord

from bot.words import Language, Text, joined

# The colours of the stripe down an embed's side.
FELT = 0x1F8B4C  # a round in play, and every screen that is not a result
WON = 0xF1C40F
LOST = 0xC0392B
EVEN = 0x95A5A6
# In place of FELT, by the number that is stored for a player. None looks like a result's colour.
TABLE_COLOURS = FELT, 0x2E86F0, 0xF57C1F, 0x9B51E0, 0xFF6FB5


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
