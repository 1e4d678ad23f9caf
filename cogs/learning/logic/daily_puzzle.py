"""The daily puzzle: one try a day for each player, and how their server did. It pays no chips.

A puzzle takes answers on its own day and the next, so midnight cuts nobody off.
"""

from collections import Counter
from typing import NamedTuple

from bot.casino.casino import Casino
from bot.casino.request import Request
from bot.coach.practice.puzzle import Puzzle, puzzle
from bot.engine import Move, Refusal
from bot.store import DAY_MS, Account, Place, Transaction, Wallets
from bot.store.shares import tell_finished
from bot.words import msg
from cogs.learning.queries import puzzles
from cogs.learning.queries.puzzles import Marks, Try

_SHARE_EVERY_MS = 10 * 60_000
_CLOSED = msg("That puzzle has closed. Use `/blackjack puzzle` for today's puzzle.")


class Outcome(NamedTuple):
    """`server` counts the server's finished tries by their marks, the player's own included.

    It is empty outside a server, where the others would be strangers.
    """

    streak: int
    best_streak: int
    server: Counter[Marks]


class Attempt(NamedTuple):
    """A player's try at a day's puzzle. It has an `outcome` once it is finished."""

    day: int
    today: int
    puzzle: Puzzle
    mine: Try
    outcome: Outcome | None
    yesterday_waits: bool  # they began yesterday's, and can still finish it


async def look(casino: Casino, request: Request, day: int | None = None) -> Attempt:
    """Return the asker's try at a day's puzzle, or today's. Looking stores nothing."""
    now = casino.clock.now()
    day = now // DAY_MS if day is None else day
    made = await _puzzle(casino, day)

    async def work(tx: Transaction) -> Attempt:
        account = await Wallets(tx, now).preview(request.guild, request.user, request.name)
        return await _attempt(tx, account, day, made, await _try(tx, account, day, now), now)

    return await casino.database.read(work)


async def answer(
    casino: Casino, request: Request, day: int, index: int, move: Move | None
) -> Attempt:
    """Answer the hand at this index. Nothing changes unless it is the one that waits."""
    now = casino.clock.now()
    made = await _puzzle(casino, day)

    async def work(tx: Transaction) -> Attempt:
        wallets = Wallets(tx, now)
        account = await wallets.find(request.guild, request.user, to_change=True)
        if not account and not index:
            account = await wallets.register(request.guild, request.user, request.name)
        mine = await _try(tx, account, day, now)
        waits = index == len(mine.moves) < len(made)
        if account and waits and move and move in made[index].values:
            mine = Try((*mine.moves, move), (*mine.marks, move is made[index].values.best))
            await puzzles.save(tx, account, day, mine)
            if not index:
                account.puzzle_day = day
            if mine.is_finished:
                await tell_finished(tx, [account.id], now)
        await wallets.save()
        return await _attempt(tx, account, day, made, mine, now)

    return await casino.database.write(work)


async def share(casino: Casino, request: Request, day: int) -> tuple[Marks, int]:
    """Return a finished try's marks and streak. A second tap is refused, for a while."""
    now = casino.clock.now()

    async def work(tx: Transaction) -> tuple[Marks, int]:
        account = await Wallets(tx, now).find(request.guild, request.user, to_change=True)
        mine = await _try(tx, account, day, now)
        if not account or not mine.is_finished:
            raise Refusal(msg("Finish the puzzle first. `/blackjack puzzle` opens it."))
        if abs(now - mine.shared_at) < _SHARE_EVERY_MS:
            raise Refusal(msg("You shared this result in the last ten minutes."))
        await puzzles.save(tx, account, day, mine._replace(shared_at=now))
        streak, _ = await puzzles.streaks(tx, account.id, day)
        return mine.marks, streak

    return await casino.database.write(work)


async def unshare(casino: Casino, request: Request, day: int) -> None:
    """Let a player share again at once, as their result was not posted."""

    async def work(tx: Transaction) -> None:
        wallets = Wallets(tx, casino.clock.now())
        account = await wallets.find(request.guild, request.user, to_change=True)
        mine = await puzzles.find(tx, account, day)
        if account and mine.is_finished:
            await puzzles.save(tx, account, day, mine._replace(shared_at=0))

    await casino.database.write(work)


async def _puzzle(casino: Casino, day: int) -> Puzzle:
    if day > casino.clock.now() // DAY_MS:
        raise Refusal(
            msg("That puzzle is not out yet. Use `/blackjack puzzle` for today's puzzle.")
        )
    return await casino.slow_worker.shared(puzzle, day)


async def _try(tx: Transaction, account: Account | None, day: int, now: int) -> Try:
    """Return a player's try, or refuse if it is unfinished and they may not go on with it."""
    if account:
        account.check_welcome(now)
    mine = await puzzles.find(tx, account, day)
    if not mine.is_finished and day < now // DAY_MS - 1:
        raise Refusal(_CLOSED)
    # `puzzle_day` outlasts an erasure, so erasing gives no second try with the answers known.
    if account and not mine.moves and account.puzzle_day == day:
        raise Refusal(
            msg(
                "You already played this puzzle before your data was erased. There is a new one "
                "each day at 00:00 UTC."
            )
        )
    if account and not mine.moves and account.puzzle_day == day + 1:
        raise Refusal(_CLOSED)
    return mine


async def _attempt(
    tx: Transaction, account: Account | None, day: int, made: Puzzle, mine: Try, now: int
) -> Attempt:
    today, outcome = now // DAY_MS, None
    if account and mine.is_finished:
        streaks = await puzzles.streaks(tx, account.id, day)
        outcome = Outcome(*streaks, Counter())
        if not Place(account.guild, 0).is_personal:
            outcome = Outcome(*streaks, await puzzles.finished_in(tx, account.guild, day))
    before = await puzzles.find(tx, account, day - 1) if day == today else Try()
    return Attempt(day, today, made, mine, outcome, bool(before.moves) and not before.is_finished)
