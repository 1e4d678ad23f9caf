"""Running matches: keeping each in step with its table, and doing whatever is due.

A match in memory is `LiveTable.game`, and changes only while its table is held. `_due` looks at
nothing but the match and its table, and each thing that it finds is one transaction. So a match
carries on after a press, a time-out and a kill alike.
"""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial

from bot.casino.casino import Casino
from bot.casino.tables.live_table import LiveTable
from bot.engine import Bet, Refusal, Stale, commands
from bot.engine.table import PAUSE_MS
from bot.store import Account, Address, Fault, Kind, Transaction, Wallets, interactions
from bot.store.event_log import Damaged
from bot.words import msg
from cogs.matches.logic import coach
from cogs.matches.logic import match as game
from cogs.matches.logic.match import BET_SECONDS, STAKES, Match, State
from cogs.matches.queries import matches

log = logging.getLogger(__name__)

Change = Callable[[Wallets], Awaitable[Match]]

# Between looks at a channel that is out of reach. Visits this often also keep a table in memory,
# and with it the token that can edit its message.
_LONGEST_WAIT_MS = 120_000


def match_at(live: LiveTable) -> Match:
    if not isinstance(live.game, Match):
        raise Refusal(msg("That match is gone. `/blackjack match` opens a new one."))
    return live.game


class Referee:
    def __init__(self, casino: Casino) -> None:
        self._casino, self._database = casino, casino.database
        self._tables, self._clock = casino.tables, casino.clock
        self._tables.game_readers[Kind.MATCH] = matches.load
        self._tables.loaded.listen(self._follow)
        self._tables.stepped.listen(self._follow)
        casino.bank.barred.listen(self._barred)
        casino.on_open("Taking up the matches", self._recover)

    async def take_on(self, guild: int, adding: Awaitable[Address]) -> LiveTable:
        """Return the table of a match that is being stored. Whatever fails, it gets its timer."""
        try:
            live = await self._tables.get(*await adding)
        except Fault:
            key = "Taking up the matches of server", guild
            self._casino.scheduler.after(0, key, partial(self._recover, guild))
            raise
        if not live.game:  # looked for by a button whose match a restore undid, with the same id
            live.loaded = False
        async with self.changing(live):  # which opens the table
            return live

    @asynccontextmanager
    async def changing(self, live: LiveTable) -> AsyncIterator[Match]:
        """Hold a match for a change, and afterwards do whatever that has made due."""
        try:
            async with self._tables.holding(live):
                yield match_at(live)
                # The change is saved, so a fault from here on must not pass for its own.
                with suppress(Refusal, Fault):
                    await self._advance(live)
        finally:
            self._visit_when_due(live)

    async def save(self, live: LiveTable, change: Match | Change, interaction: int = 0) -> None:
        """Store a change to a held match. One that needs wallets is made in the transaction."""
        old, now = match_at(live), self._clock.now()

        async def work(tx: Transaction, wallets: Wallets) -> Match:
            if interaction:
                await interactions.claim(tx, interaction, now)
            new = change if isinstance(change, Match) else await change(wallets)
            return await matches.save(tx, wallets, old, new)

        async with self._reloading_if_unsure(live):
            self._adopt(live, await self._casino.bank.with_wallets(now, work))

    async def save_pick(self, live: LiveTable, match: Match, interaction: int) -> None:
        """Save a held match with a secret bet that is not the hand's last. No chip moves."""
        save = partial(matches.save, old=match_at(live), new=match)
        async with self._reloading_if_unsure(live):
            await self._tables.save_beside(live, save, interaction)
        self._adopt(live, match._replace(version=match.version + 1))

    async def deal(self, live: LiveTable, match: Match, interaction: int | None = None) -> None:
        """Save a held match with its last pick, place every bet and deal, all in one commit."""
        old, rules, bets = match_at(live), live.state.rules, []
        for seat in match.still_in:
            stake = await self._coach_bet(match) if seat.is_coach else seat.pick or STAKES[0]
            bets.append((Bet(seat.stack, stake), live.seeds.get(seat.stack)))
        if match.is_alone:
            rules = replace(rules, turn_seconds=rules.solo_seconds)
        save = partial(matches.save, old=old, new=match)
        async with self._reloading_if_unsure(live):
            await self._tables.step(live, commands.DealTo(tuple(bets), rules), interaction, save)
        self._adopt(live, match._replace(version=old.version + 1))

    async def call_off(self, guild: int, channel: int | None, why: State) -> int:
        """End a server's matches, or those of a channel and its threads. Return how many."""
        ended, parent_of = 0, self._casino.servers.parent_of
        for found in await self._database.read_latest(matches.unfinished, guild):
            is_meant = not channel or channel in (found.channel, parent_of(guild, found.channel))
            if not (is_meant and (live := await self._undamaged(found.address))):
                continue
            async with self.changing(live) as match:
                if not match.ended_at:
                    await self.save(live, game.called_off(match, why, self._clock.now()))
                    ended += 1
            self._tables.redraw(live)
        return ended

    async def _advance(self, live: LiveTable) -> None:
        while work := self._due(live):
            await work()

    def _due(self, live: LiveTable) -> Callable[[], Awaitable[object]] | None:
        """Return the next thing that waits for nobody, if there is any."""
        match, table, now = match_at(live), live.state, self._clock.now()
        save, step = partial(self.save, live), partial(self._tables.step, live)
        if match.ended_at:
            return partial(step, commands.Close()) if table.live else None
        if barred := [seat for seat in match.still_in if seat.is_barred(now)]:
            return partial(save, game.without(match, barred[0]))
        if not table.version:
            return partial(self._open_table, live)
        if match.state is State.LOBBY and match.has_everyone:
            return partial(save, game.started(match))
        if match.state is State.LOBBY:
            why = State.EMPTY if not match.people else State.LAPSED if now >= match.due else None
            return partial(save, game.called_off(match, why, now)) if why else None
        if table.round and game.was_abandoned(match, table.round):
            return partial(save, game.called_off(match, State.LOST, now))
        if match.is_decided:
            return partial(save, game.finished(match, now))
        if not table.live:
            return partial(self.deal, live, match) if match.has_all_bets else None
        awaited = {box.player for box in table.live.awaited}
        for seat in match.seats:
            if seat.stack in awaited and not seat.is_in:
                return partial(step, commands.Leave(seat.stack))
            if seat.stack in awaited and seat.is_coach and not table.paused_until:
                return partial(self._coach_move, live, seat.stack)
        return None

    async def _open_table(self, live: LiveTable) -> None:
        guild, channel, _ = live.address
        servers = self._casino.servers
        rules = (await servers.get(guild)).rules(channel, servers.parent_of(guild, channel))
        await self._tables.step(live, commands.Open(game.table_rules(rules)))

    async def _coach_bet(self, match: Match) -> int:
        """The coach is told the standings and nothing else, so it cannot know anyone's pick."""
        (mine,) = [seat.chips for seat in match.seats if seat.is_coach]
        others = tuple([seat.chips for seat in match.people if seat.is_in])
        whim = f"{match.opened_at} {match.played}"
        left = match.hands - match.played
        return await self._casino.quick_worker.run(coach.bet, mine, others, left, whim)

    async def _coach_move(self, live: LiveTable, stack: int) -> None:
        match, table = match_at(live), live.state
        assert table.live
        stacks = {seat.stack: seat.chips for seat in match.still_in}
        seen = coach.seen_at(table.live, stack, stacks, match.is_last_hand)
        move = await self._casino.quick_worker.run(coach.move, seen)
        await self._tables.step(live, commands.Play(stack, move, table.live.number, table.version))

    def _follow(self, live: LiveTable, _: object) -> None:
        if isinstance(live.game, Match):
            self._adopt(live, live.game)
            self._visit_when_due(live)

    def _adopt(self, live: LiveTable, match: Match) -> None:
        """Keep a match in memory, brought up to date with its table.

        What a finished hand does to a match follows from the log. So it needs no commit of its
        own, and is saved with the next change.
        """
        table = live.state
        if match.state is State.PLAYING and not table.live:
            if table.round and table.round.number > match.played:
                match = game.after_hand(match, table.round)._replace(due=0)
            if not match.due:
                seconds = table.rules.solo_seconds if match.is_alone else BET_SECONDS
                match = match._replace(due=self._clock.now() + seconds * 1000, unseen_since=0)
        live.game, live.game_waits = match, not match.ended_at
        for seat in match.seats:
            if (player := live.players.get(seat.stack)) and player.user != seat.user:
                live.players[seat.stack] = player._replace(user=seat.user, name=seat.name)

    def _visit_when_due(self, live: LiveTable) -> None:
        if not isinstance(match := live.game, Match):
            return
        key, visit = ("Running match", match.id), partial(self._visit, live.address)
        scheduler = self._casino.scheduler
        if not live.loaded or self._due(live):
            # Whoever holds the table is about to do it, unless they have just failed to.
            scheduler.after(1, key, visit)
        elif match.ended_at or live.state.live:  # a hand's timer is its table's
            scheduler.cancel(key)
        else:
            wait_ms = min(max(match.due - self._clock.now(), 0) + 1, _LONGEST_WAIT_MS)
            scheduler.after(wait_ms / 1000, key, visit)

    async def _visit(self, address: Address) -> None:
        """Do what no press is waiting for. The scheduler tries again if this fails."""
        is_ours = await self._casino.deadlines.is_ours(address)
        if not (is_ours and (live := await self._undamaged(address)) and live.game):
            return
        # Nobody misses a bet at a table that they could not see, or whose buttons were dead.
        is_seen = not self._is_overdue(live) or await self._casino.visibility.can_press(live)
        with suppress(Stale):  # it is being loaded again, and is then visited
            async with self._tables.holding(live):
                before = live.game, live.state
                await self._advance(live)
                if self._is_overdue(live):
                    await self._close_bets(live, is_seen)
                    await self._advance(live)
            if is_seen and before != (live.game, live.state):
                self._tables.redraw(live)
        self._visit_when_due(live)

    def _is_overdue(self, live: LiveTable) -> bool:
        match = match_at(live)
        return match.takes_bets(live.state) and match.due <= self._clock.now()

    async def _close_bets(self, live: LiveTable, is_seen: bool) -> None:
        match, now = match_at(live), self._clock.now()
        since = match.unseen_since or now
        if is_seen and not (match.unseen_since or live.owed_time):
            await self.deal(live, match)
        elif is_seen:
            live.owed_time = False
            self._adopt(live, match._replace(due=0))
        elif now - since < PAUSE_MS:
            self._adopt(live, match._replace(due=now + _LONGEST_WAIT_MS, unseen_since=since))
        else:
            await self.save(live, game.called_off(match, State.LOST, now))

    async def _undamaged(self, address: Address) -> LiveTable | None:
        """Return a match's table or, if its log is damaged, call the match off."""
        with suppress(Damaged):
            return await self._tables.get(*address)
        if await self._database.write(
            matches.call_off, address.guild, damaged=address.game, now=self._clock.now()
        ):
            log.warning("Match %d has a damaged log, so its antes went back", address.game)
        return None

    def _barred(self, account: Account) -> None:
        """Have a person's matches read again. They are then out, and if erased have no name."""
        for live in self._tables.memory:
            if isinstance(match := live.game, Match) and match.guild == account.guild:
                is_named = any(seat.player == account.id for seat in match.seats + match.rivals)
                if is_named or match.opponent or live.lock.locked():
                    key = "Reading again", live.address
                    self._casino.scheduler.after(0, key, partial(self._read_again, live))

    async def _read_again(self, live: LiveTable) -> None:
        async with live.lock:
            live.loaded = False
        await self._visit(live.address)
        self._tables.outdated.send(live)

    @asynccontextmanager
    async def _reloading_if_unsure(self, live: LiveTable) -> AsyncIterator[None]:
        try:
            yield
        except BaseException as error:
            if isinstance(error, matches.Outdated) or not isinstance(error, Refusal):
                self._tables.distrust(live)  # a commit that failed may have been made all the same
            raise

    async def _recover(self, guild: int | None = None) -> None:
        for match in await self._database.read_latest(matches.unfinished, guild):
            if await self._casino.deadlines.is_ours(match.address):
                self._casino.deadlines.pick_up(match.address)
                visit = partial(self._visit, match.address)  # in case its log is damaged
                self._casino.scheduler.within(BET_SECONDS, ("Running match", match.id), visit)
