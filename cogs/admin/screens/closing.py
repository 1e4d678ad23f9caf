"""Telling a manager which tables were closed, and telling the players whose bets went back."""

from contextlib import suppress

import discord

from bot.casino.tables.live_table import LiveTable
from bot.engine import chips
from bot.ui.delivery import posts
from bot.ui.delivery.reply import TROUBLE
from bot.words import Message, joined, listed, msg, plural
from cogs.admin.logic.actions import numbers_in


def summary(closed: list[LiveTable], here: int) -> Message:
    numbers = numbers_in(here, closed)
    own = plural(
        "Closed table {tables}.",
        "Closed tables {tables}.",
        len(numbers),
        tables=listed(map(str, numbers)),
    )
    others = len(closed) - len(numbers)
    threads = plural(
        "Closed {count} table in this channel's threads.",
        "Closed {count} tables in this channel's threads.",
        others,
    )
    bets = sum([len(live.state.closed.refunds) for live in closed if live.state.closed])
    refunded = plural("{count} undealt bet went back.", "{count} undealt bets went back.", bets)
    playing = any(live.state.live for live in closed)
    return joined(
        [
            own if numbers else None,
            threads if others else None,
            msg("Hands that were dealt can be finished.") if playing else None,
            refunded if bets else None,
            msg("Players can open new tables, unless `/blackjack-admin setup` bars the channel."),
        ]
    )


async def tell_refunded(client: discord.Client, live: LiveTable) -> None:
    """Mention them, since an edit of the table alerts nobody. If this fails, the table says it."""
    closed = live.state.closed
    if not (closed and closed.refunds):
        return
    back = {user: r.amount for r in closed.refunds if (user := live.players[r.player].user)}
    lines = [msg("A manager closed table {table}.", table=live.address.number)]
    lines += [
        msg(
            "{name}, your {amount} is back in your wallet.", name=f"<@{user}>", amount=chips(amount)
        )
        for user, amount in back.items()
    ]
    say = posts.language_of(client, live.address.guild, live.settings)
    key, text = f"closed {live.address} {closed.at}", say(joined(lines, "\n"))
    pinged = discord.AllowedMentions(users=[discord.Object(user) for user in back])
    with suppress(*TROUBLE):
        await posts.post(client, live.address.channel, key, content=text, allowed_mentions=pinged)
