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
from cogs.learning import queries
from cogs.learning.queries import Marks, Try

_SHARE_EVERY_MS = 10 * 60_000


class Attempt(NamedTuple):
    """A player's try at a day's puzzle. Only a finished one has streaks and `server`.

    `server` counts the server's finished tries by their marks, the player's own included. It is
    empty outside a server, where the others would be strangers.
    """

    player: int
    day: int
    today: int
    puzzle: Puzzle
    mine: Try
    yesterday_waits: bool  # they began yesterday's, and can still finish it
    streak: int
    best_streak: int
    server: Counter[Marks]


async def look(casino: Casino, request: Request, day: int | None = None) -> Attempt:
    """Return the asker's try at a day's puzzle, or today's. Looking stores nothing."""
    now = casino.clock.now()
    day = now // DAY_MS if day is None else day
    made = await _puzzle(casino, day)

    async def work(tx: Transaction) -> Attempt:
        account = await Wallets(tx, now).preview(request.guild, request.user, request.name)
        return await _attempt(tx, account, day, made, now)

    return await casino.database.read(work)


async def answer(
    casino: Casino, request: Request, day: int, index: int, move: Move | None
) -> Attempt:
    """Answer the hand at this index. Nothing changes unless it is the one that waits."""
    now, made = casino.clock.now(), await _puzzle(casino, day)

    async def work(tx: Transaction) -> Attempt:
        wallets = Wallets(tx, now)
        account = await wallets.register(request.guild, request.user, request.name)
        mine = await _try(tx, account, day, now)
        if move and index == len(mine.moves) < len(made) and move in made[index].values:
            mine = Try((*mine.moves, move), (*mine.marks, move is made[index].values.best))
            await queries.save_try(tx, account, day, mine)
            if not index:
                account.puzzle_day = day
            if mine.is_finished:
                await tell_finished(tx, [account.id], now)
        await wallets.save()
        return await _attempt(tx, account, day, made, now)

    return await casino.database.write(work)


async def share(casino: Casino, attempt: Attempt) -> None:
    """Note that a result is about to be posted. A second tap is refused, for a while."""
    now = casino.clock.now()
    if not attempt.mine.is_finished:
        raise Refusal(msg("Finish the puzzle first. `/blackjack puzzle` opens it."))

    async def work(tx: Transaction) -> None:
        mine = await queries.find_try(tx, attempt.player, attempt.day)
        if abs(now - mine.shared_at) < _SHARE_EVERY_MS:
            raise Refusal(msg("You shared this result in the last ten minutes."))
        await queries.note_shared(tx, attempt.player, attempt.day, now)

    await casino.database.write(work)


async def unshare(casino: Casino, attempt: Attempt) -> None:
    """Let a player share again at once, as their result was not posted."""
    await casino.database.write(queries.note_shared, attempt.player, attempt.day, 0)


async def _puzzle(casino: Casino, day: int) -> Puzzle:
    if day > casino.clock.now() // DAY_MS:
        raise Refusal(
            msg("That puzzle is not out yet. Use `/blackjack puzzle` for today's puzzle.")
        )
    return await casino.slow_worker.shared(puzzle, day)


async def _try(tx: Transaction, account: Account, day: int, now: int) -> Try:
    """Return a player's try, or refuse if it is unfinished and they may not go on with it."""
    account.check_welcome(now)
    mine = await queries.find_try(tx, account.id, day)
    has_closed = day < now // DAY_MS - 1 or (not mine.moves and account.puzzle_day == day + 1)
    if has_closed and not mine.is_finished:
        raise Refusal(msg("That puzzle has closed. Use `/blackjack puzzle` for today's puzzle."))
    # `puzzle_day` outlasts an erasure, so erasing gives no second try with the answers known.
    if not mine.moves and account.puzzle_day == day:
        raise Refusal(
            msg(
                "You already played this puzzle before your data was erased. There is a new one "
                "each day at 00:00 UTC."
            )
        )
    return mine


async def _attempt(tx: Transaction, account: Account, day: int, made: Puzzle, now: int) -> Attempt:
    today, mine = now // DAY_MS, await _try(tx, account, day, now)
    before = await queries.find_try(tx, account.id, day - 1) if day == today else Try()
    waits = bool(before.moves) and not before.is_finished
    streaks, server = (0, 0), Counter[Marks]()
    if mine.is_finished:
        streaks = await queries.streaks(tx, account.id, day)
        if not Place(account.guild, 0).is_personal:
            server = await queries.finished_in(tx, account.guild, day)
    return Attempt(account.id, day, today, made, mine, waits, *streaks, server)
