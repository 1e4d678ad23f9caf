"""Grading stored rounds again, after a release has changed the rule of grading.

A migration lists the players. Their old grades stay on the boards and in `stats` until the new
ones cover the same rounds, and one transaction then swaps them.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from bot.casino.clock import Clock
from bot.casino.grading import grades
from bot.casino.workers import Worker
from bot.engine.refusal import Refusal
from bot.engine.transcript import Line
from bot.store import regrades, results
from bot.store.database import Database, Transaction
from bot.store.faults import Fault
from bot.store.ledger.wallets import Wallets
from bot.store.results import Result

_PAUSE_SECONDS = 0.25  # between batches, which leaves the database and the worker mostly free
_RETRY_SECONDS = 30


class Regrading:
    """Servers take turns, a batch of rounds each, so that a large one keeps none waiting."""

    def __init__(
        self, database: Database, worker: Worker, clock: Clock, is_ours: Callable[[int], bool]
    ) -> None:
        self._database = database
        self._worker = worker
        self._clock = clock
        self._is_ours = is_ours
        self._started = False
        self._last_guild = 0

    def start(self) -> None:
        """Work until nobody is left. Only a migration adds players, so once is enough."""
        if not self._started:
            self._started = True
            self._clock.start(self._take_turn())

    async def some(self, player: int) -> bool:
        """Grade a batch of a player's rounds again. Say whether there are more."""
        now = self._clock.now()
        found = await self._database.read(partial(_next_batch, player=player, now=now))
        if not found:
            return False
        numbers, rounds = found
        batch = await grades.grade(self._worker, player, rounds)
        return await self._database.write(lambda tx: _save(tx, player, numbers, batch, now))

    async def _take_turn(self) -> None:
        wait: float | None = _RETRY_SECONDS
        try:
            # If the coach is busy, or there is a fault, which was logged, try again later.
            with suppress(Refusal, Fault):
                if player := await self._next_player():
                    await self.some(player)
                wait = _PAUSE_SECONDS if player else None
        finally:
            if wait:
                self._clock.later(wait, self._take_turn)

    async def _next_player(self) -> int | None:
        """Find a player in the next of this process's servers, going round to the first."""
        for guild in (self._last_guild, 0):
            after = guild
            while found := await self._database.read(partial(regrades.first_after, guild=after)):
                if self._is_ours(found.guild):
                    self._last_guild = found.guild
                    return found.player
                after = found.guild
        return None


async def _next_batch(
    tx: Transaction, player: int, now: int
) -> tuple[range, list[tuple[Result, list[Line]]]] | None:
    if not (regrade := await regrades.load(tx, player)):
        return None
    account = await Wallets(tx, now).peek(player)
    numbers = range(regrade.graded + 1, account.graded + 1)[: grades.ROUNDS_AT_ONCE]
    return numbers, await results.with_events(tx, account, numbers)


async def _save(
    tx: Transaction, player: int, numbers: range, batch: grades.Batch, now: int
) -> bool:
    wallets = Wallets(tx, now)
    await wallets.load([player])  # which locks out other grading of this player
    account, regrade = wallets.accounts[player], await regrades.load(tx, player)
    if not regrade or regrade.season != account.season:  # finished, erased or reset meanwhile
        await regrades.drop(tx, player)
        return False
    if regrade.graded != numbers.start - 1:  # someone else has graded this batch
        return True
    await results.save_expected(tx, player, grades.add_up(batch, regrade.skill, regrade.mistakes))
    regrade = regrade._replace(graded=regrade.graded + len(numbers))
    if regrade.graded < account.graded:
        await regrades.save(tx, player, regrade)
        return True
    await regrades.finish(tx, account, regrade)
    return False
