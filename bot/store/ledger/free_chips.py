"""The daily gift and the rescue: what is due to a player now, or else when.

`/blackjack daily` pays what this says, and every screen that offers chips quotes it.
"""

from typing import NamedTuple

from bot.engine import CHIP, chips
from bot.store import servers
from bot.store.account import DAY_MS, Account
from bot.store.database import Transaction
from bot.store.ledger import ledger_queries
from bot.store.servers import Server
from bot.words import Message, joined, msg
from bot.words.times import countdown

RESCUE_EVERY_MS = 60 * 60 * 1000
STREAK_BONUS_DAYS = 10  # each adds a tenth of the daily gift


class FreeChips(NamedTuple):
    """`advice` tells the player how to get chips. Without a daily gift, all else is 0."""

    advice: Message
    due: int = 0  # what can be taken now
    streak: int = 0  # the days in a row that taking it makes; 0 for a rescue
    withheld: int = 0  # what gifts to others take off this rescue
    next_daily: int = 0


async def free_chips(
    tx: Transaction, account: Account, server: Server, least_here: int, now: int
) -> FreeChips:
    """Say what a player can have. `least_here` is the smallest bet where they are."""
    gift, today = server.settings.daily_chips, now // DAY_MS
    if not gift:
        return FreeChips(msg("Ask a manager for more."))
    tomorrow = (today + 1) * DAY_MS
    if account.daily_day < today:
        days = account.daily_streak if account.daily_day == today - 1 else 0
        if days and not await _played_on(tx, account.id, today - 1):
            days -= 1  # so the streak is kept, but does not grow
        due = gift + gift * min(days, STREAK_BONUS_DAYS) // (10 * CHIP) * CHIP
        advice = msg("You can claim {amount} with `/blackjack daily`.", amount=chips(due))
        return FreeChips(advice, due, days + 1, next_daily=tomorrow)

    def after_next_gift(note: Message | None) -> FreeChips:
        comes = msg("Your next daily gift comes {when}.", when=countdown(tomorrow))
        return FreeChips(joined([comes, note]), next_daily=tomorrow)

    full = max(gift // (5 * CHIP) * CHIP, server.lowest_bet)
    # A high-stakes channel must not make a well-off player count as broke.
    broke_below = min(full, least_here)
    if account.balance >= broke_below:
        lower = msg(
            "Until then, you can bet as little as {least} in other channels.",
            least=chips(server.lowest_bet),
        )
        return after_next_gift(lower if account.balance < least_here else None)
    if account.balance + account.staked >= broke_below:
        staked = chips(account.staked)
        return after_next_gift(
            msg("You can't claim a rescue while you have {amount} at stake.", amount=staked)
        )
    gifts = await ledger_queries.gifts_since(tx, account.id, now - DAY_MS)
    # A rescue that left the player still unable to bet would only use up their hour.
    needed = max(least_here if least_here <= full else 0, server.lowest_bet) - account.balance
    given, held_until = (
        sum(amount for _, amount in gifts),
        _held_until(gifts, full - max(needed, 1)),
    )
    if held_until > max(now, account.rescue_after):
        return after_next_gift(
            msg(
                "You spent {amount} on gifts or antes in the last day, so your next rescue comes "
                "{when}.",
                amount=chips(given),
                when=countdown(held_until),
            )
        )
    if account.rescue_after > now:
        when = countdown(account.rescue_after)
        return after_next_gift(msg("Your next rescue comes {when}.", when=when))
    advice = msg(
        "You can claim a rescue of {amount} with `/blackjack daily`.", amount=chips(full - given)
    )
    return FreeChips(advice, full - given, withheld=given, next_daily=tomorrow)


async def free_chips_if_broke(
    tx: Transaction, account: Account, least: int, now: int
) -> FreeChips | None:
    """Return what there is for a player whom a round has left short of a table's smallest bet."""
    if account.balance >= least or account.staked or not account.user_id or account.is_barred(now):
        return None
    return await free_chips(tx, account, await servers.load(tx, account.guild), least, now)


async def _played_on(tx: Transaction, player: int, day: int) -> bool:
    """Say whether a player played a round that day, with a free stack too, or its puzzle."""
    found = await tx.one(
        "SELECT 1 FROM players p WHERE (id = ? OR owner = ? AND owner <> 0) AND ? <="
        " (SELECT at FROM results WHERE player = p.id AND at < ? ORDER BY n DESC LIMIT 1)"
        " UNION ALL SELECT 1 FROM puzzles WHERE player = ? AND day = ? LIMIT 1",
        *(player, player, day * DAY_MS, (day + 1) * DAY_MS, player, day),
    )
    return bool(found)


def _held_until(gifts: list[tuple[int, int]], spare: int) -> int:
    """Return when the gifts of the day before will come to no more than `spare`."""
    for at, amount in gifts:
        spare -= amount
        if spare < 0:
            return at + DAY_MS
    return 0
