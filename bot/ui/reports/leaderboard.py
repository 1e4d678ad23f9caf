"""The leaderboards."""

import discord

from bot.engine.chips import chips, signed
from bot.store.results import MIN_DECISIONS
from bot.store.standings import Board, Standing, Standings
from bot.ui.reports.pages import page_of
from bot.ui.reports.stats import share
from bot.ui.text import named
from bot.ui.theme import FELT

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def leaderboard_embed(found: Standings, board: Board, weekly: bool, page: int) -> discord.Embed:
    def line(standing: Standing) -> str:
        if board is Board.ACCURACY:
            value = share(standing.value, 10**6)
        else:
            value = (chips if board is Board.CHIPS and not weekly else signed)(standing.value)
        rank = _MEDALS.get(standing.rank, f"`#{standing.rank:,}`")
        return f"{rank} {named(standing.name)} · {value}"

    what = {
        Board.PROFIT: "Table profit",
        Board.CHIPS: "Chips gained" if weekly else "Chips",
        Board.ACCURACY: "Accuracy",
    }[board]
    lines = [line(standing) for standing in found.rows] or [
        "The board ends before this page." if found.players else "Nobody is on this board yet."
    ]
    if found.mine:
        lines.append(f"\nYour rank, of {found.players:,}:\n{line(found.mine)}")
    elif board is Board.ACCURACY:
        lines.append(
            f"\nYou need {MIN_DECISIONS} graded decisions, made without a hint, for a rank."
        )
    else:
        lines.append("\nPlay a round to get your rank.")
    embed = discord.Embed(
        title=f"{what}, {'this week' if weekly else 'all time'}",
        description="\n".join(lines),
        colour=FELT,
    )
    note = " · Weeks start on Monday, 00:00 UTC" if weekly else ""
    return embed.set_footer(text=f"{page_of(page, found.players)}{note}")
