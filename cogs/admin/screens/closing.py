"""Telling a manager which tables were closed, and telling the players whose bets went back."""

from contextlib import suppress

import discord

from bot.casino.tables.live_table import LiveTable
from bot.engine import chips
from bot.ui.delivery import posts
from bot.ui.delivery.reply import TROUBLE
from bot.words import Message, joined, listed, msg, plural
from cogs.admin.logic import numbers_in


def summary(closed: list[LiveTable], matches: int, here: int) -> Message:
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
    refunded = plural(
        "{count} waiting bet was refunded.", "{count} waiting bets were refunded.", bets
    )
    ended = plural(
        "Ended {count} match, and returned any antes.",
        "Ended {count} matches, and returned any antes.",
        matches,
    )
    playing = any(live.state.live for live in closed)
    return joined(
        [
            own if numbers else None,
            threads if others else None,
            ended if matches else None,
            msg("Hands that were dealt can be finished.") if playing else None,
            refunded if bets else None,
            msg("Players can still open new tables. To stop that, use `/blackjack-admin setup`."),
        ]
    )


async def tell_refunded(client: discord.Client, live: LiveTable) -> None:
    """Mention them, since an edit of the table alerts nobody. If this fails, the table says it."""
    closed = live.state.closed
    if not (closed and closed.refunds):
        return
    back = {user: r.amount for r in closed.refunds if (user := live.players[r.player].user)}
    why = msg("A manager closed table {table}.", table=live.address.number)
    await _tell(client, live, f"closed {live.address} {closed.at}", why, back)


async def tell_removed(ban: discord.Interaction, live: LiveTable, user: int, amount: int) -> None:
    """Tell a banned player of their bet. The channel reads it too, so the ban is not named."""
    why = msg("A manager took a bet off table {table}.", table=live.address.number)
    await _tell(ban.client, live, f"removed {live.address} {ban.id}", why, {user: amount})


async def _tell(
    client: discord.Client, live: LiveTable, key: str, why: Message, back: dict[int, int]
) -> None:
    lines = [
        msg(
            "{name}, your {amount} is back in your wallet.", name=f"<@{user}>", amount=chips(amount)
        )
        for user, amount in back.items()
    ]
    say = posts.language_of(client, live.address.guild, live.settings)
    text = say(joined([why, *lines], "\n"))
    pinged = discord.AllowedMentions(users=[discord.Object(user) for user in back])
    with suppress(*TROUBLE):
        await posts.post(client, live.address.channel, key, content=text, allowed_mentions=pinged)
