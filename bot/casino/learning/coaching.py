"""The coach's answers to a player: a hint during a round, and a review after it."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from bot.casino.clock import Clock
from bot.casino.request import Request
from bot.casino.tables.table_runner import TableRunner
from bot.casino.workers import Worker
from bot.coach import grading
from bot.coach.grading import Advice, Graded
from bot.engine import commands
from bot.engine.refusal import Refusal
from bot.engine.transcript import Line
from bot.store import results
from bot.store.database import Database
from bot.store.faults import Fault
from bot.store.ledger.wallets import Wallets

Where = tuple[int, int, int]  # a round's channel, table and number


class Coaching:
    def __init__(
        self, database: Database, tables: TableRunner, quick: Worker, clock: Clock
    ) -> None:
        self._database = database
        self._tables = tables
        self._clock = clock
        self._quick = quick

    async def hint(
        self,
        request: Request,
        number: int,
        round_number: int,
        version: int,
        deliver: Callable[[Advice], Awaitable[bool]],
    ) -> None:
        """Advise on the player's decision. `deliver` shows the advice, and says if it arrived.

        Only then does the log note the hint, which keeps the move out of the player's accuracy.
        """
        live = await self._tables.get(request.guild, request.channel, number)
        player = live.player_of(request.user)
        hint = commands.TakeHint(player, round_number, version)
        self._tables.check(live, hint)
        table, now = live.state, self._clock.now()
        box = table.live.box(player) if table.live else None
        assert table.live  # or the check would have refused
        assert box
        seen = grading.situation(table.live, box, table.cards_since(version))
        account = await self._database.read(lambda tx: Wallets(tx, now).peek(player))
        advice = await self._quick.run(grading.advise, seen, account.balance)
        if live.state is not table:  # someone moved while the coach worked, perhaps this player
            self._tables.check(live, hint)
        if await deliver(advice):
            with suppress(Refusal, Fault):  # they have their answer, and a fault was logged
                await self._tables.apply(live, hint, request.interaction)

    async def review(self, lines: Sequence[Line], player: int, where: Where) -> list[Graded]:
        spare = await self._database.read(lambda tx: results.spare(tx, player, *where))
        return await self._quick.run(grading.review, lines, player, spare)
