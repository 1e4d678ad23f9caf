"""Telling players of seeds that will not go into the round that they were set for.

A seed serves one seal. Once that is no longer its table's next, for whatever reason, a seed that
still waits was dropped, and its player is told so at their next act.
"""

from contextlib import suppress

from bot.casino.place_names import table_name
from bot.casino.request import Request
from bot.casino.tables.live_table import LiveTable
from bot.casino.tables.table_runner import TableRunner
from bot.engine import Refusal, Table
from bot.engine.seals import coming_seal
from bot.store import Database, Fault, seeds
from bot.words import Message, joined, msg


class DroppedSeeds:
    def __init__(self, database: Database, tables: TableRunner) -> None:
        self._database = database
        self._tables = tables
        # The server and user of all who may have a seed waiting. Nobody else's press costs a read.
        self._holders: set[tuple[int, int]] = set()
        self._has_read_holders = False
        tables.stepped.listen(self._watch_bets)

    def watch(self, guild: int, user: int) -> None:
        """Call it once a seed has been saved."""
        self._holders.add((guild, user))

    async def take(self, request: Request) -> Message | None:
        """Return what to tell a player whose seeds were dropped, once."""
        news = []
        with suppress(Refusal, Fault):  # a seed stays until it has been told of
            for seed in await self._held_by(request.guild, request.user):
                live = await self._tables.get(request.guild, seed.channel, seed.table)
                async with live.lock:
                    if not (why := self._why_dropped(live, seed)):
                        continue
                    if await self._database.write(seeds.take, seed):
                        live.seeds.pop(seed.player, None)
                        news.append(why)
        what_next = msg("You can set a new seed in Verify, between rounds.")
        return joined([*news, what_next]) if news else None

    async def _held_by(self, guild: int, user: int) -> list[seeds.Waiting]:
        if not self._has_read_holders:
            self._holders.update(await self._database.read_latest(seeds.holders))
            self._has_read_holders = True
        if (guild, user) not in self._holders:
            return []
        held = await self._database.read_latest(seeds.held_by, guild, user)
        if not held:
            self._holders.discard((guild, user))
        return held

    def _why_dropped(self, live: LiveTable, seed: seeds.Waiting) -> Message | None:
        state = live.state
        coming = coming_seal(state, live.offered or state.rules)
        is_next = bool(coming and coming.round == seed.round)
        seal = coming if coming and is_next else state.seal
        restarted = msg("The bot restarted, so that round got a new seal.")
        if is_next and self._tables.has_old_secret(live):
            why = restarted
        elif seal.round == seed.round and seal.commitment != seed.seal:
            why = restarted if seal.after_restart else msg("That round got a new seal.")
            if seal.resealed:
                why = msg("The rules changed, so that round got a new seal.")
        elif is_next:
            return None
        else:
            why = msg("That round was dealt without your seed.")
        dropped = msg(
            "Your seed for round {number} was dropped at {table}.",
            number=seed.round,
            table=table_name(live.address, in_sentence=True),
        )
        return joined([dropped, why])

    def _watch_bets(self, live: LiveTable, _: Table) -> None:
        for seat in live.state.seats:
            if seat.bet and seat.bet.seed and (player := live.players.get(seat.player)):
                self.watch(live.address.guild, player.user or 0)
