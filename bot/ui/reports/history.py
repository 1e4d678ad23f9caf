"""The list of a player's rounds."""

from collections.abc import Sequence

import discord

from bot.engine.chips import chips, signed
from bot.store.results import Result
from bot.ui.reports.pages import page_of
from bot.ui.text import countdown
from bot.ui.theme import FELT


def history_embed(rounds: Sequence[Result], total: int, page: int) -> discord.Embed:
    lines = [
        f"`#{result.n}` **{signed(result.net)}** on {chips(result.bet)} · <#{result.channel}> "
        f"table {result.table}, round {result.round} · {countdown(result.at)}"
        for result in rounds
    ]
    text = "\n".join(lines) or "You haven't finished a round yet. Try `/blackjack play`."
    embed = discord.Embed(title="Your rounds", description=text, colour=FELT)
    hint = " · Press a number to open that round" if rounds else ""
    return embed.set_footer(text=f"{page_of(page, total)}{hint}")
