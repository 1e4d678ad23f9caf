"""Keeping each tournament's announcement current, and bringing it to its end.

A timer visits each unfinished tournament: it reads it from the database and does whatever is due.
A step is either one transaction or safe to repeat, so after a kill or a fault the next visit
simply carries on.
"""

from bisect import bisect_left, bisect_right, insort
from contextlib import suppress
from functools import partial

from cachetools import LRUCache

from bot.casino.casino import Casino
from bot.casino.scheduler import NotYet
from bot.casino.tables.live_table import LiveTable
from bot.engine import Refusal, commands
from bot.store import Kind
from bot.store.event_log import Damaged
from cogs.tournaments.logic.ending import Announcer, Ending
from cogs.tournaments.queries import entries, schedule
from cogs.tournaments.queries import standings as places
from cogs.tournaments.queries.schedule import State, Tournament
from cogs.tournaments.queries.standings import Entrant, Standings, score

SHOWN_PLACES = 10
_MOST_KNOWN = 20_000
_LOOK_MS = 60_000  # the longest time between visits, since `cutcard erase` tells nobody
_RESTING_LOOK_MS = 3_600_000  # instead, where more visits would keep a serverless database awake
_GRACE_MS = 60_000  # for the hands in play at the end


class Ranking:
    """A running tournament's scores in memory, so that a press can show a place without a query.

    Each visit makes it anew. In between, a stack's score is noted whenever its table is drawn.
    """

    def __init__(self, tournament: Tournament, entrants: list[Entrant]) -> None:
        self.tournament = tournament
        self.by_stack = {e.stack: score(tournament, e.chips, e.played) for e in entrants}
        self._sorted = sorted(self.by_stack.values())

    def put(self, stack: int, chips: int, played: int) -> tuple[int, int]:
        """Note how a stack stands now. Return its place, and how many there are."""
        old, new = self.by_stack.get(stack), score(self.tournament, chips, played)
        if old != new:
            if old:
                del self._sorted[bisect_left(self._sorted, old)]
            insort(self._sorted, new)
            self.by_stack[stack] = new
        return len(self._sorted) - bisect_right(self._sorted, new) + 1, len(self._sorted)


class Director:
    edit_ms = 5_000  # the least time between two edits for a change of standings

    def __init__(self, casino: Casino, announcer: Announcer) -> None:
        self._casino, self._database, self._clock = casino, casino.database, casino.clock
        self._announcer = announcer
        self._ending = Ending(casino, announcer)
        self._opened_at = 0
        self._shown: dict[int, object] = {}  # what each announcement was last drawn from
        self.rankings: dict[int, Ranking] = {}  # of the open tournaments, by id
        self.known: LRUCache[int, Tournament] = LRUCache(_MOST_KNOWN)  # as last read, by id
        casino.on_open("Taking up the tournaments", self._recover)
        casino.tables.stepped.listen(self._stepped)
        casino.bank.ban_changed.listen(lambda account: self._rank_again(account.guild))
        casino.bank.erased.listen(lambda guild, *_: self._rank_again(guild))

    def attend(self, tournament: Tournament) -> None:
        """Visit a tournament now, and from then on whenever something is due."""
        self._visit_within(0, tournament.guild, tournament.id)

    def changed(self, guild: int, number: int) -> None:
        """Have the standings shown soon, or in a minute if the announcement is failing."""
        self._visit_within(self.edit_ms if number in self._shown else _LOOK_MS, guild, number)

    def _stepped(self, live: LiveTable, _: object) -> None:
        guild, number, _ = live.address
        if live.place.kind is Kind.TOURNAMENT and number in self.rankings and not live.state.live:
            self.changed(guild, number)

    def _rank_again(self, guild: int) -> None:
        """Read a server's standings anew, as a ban, its lifting or an erasure has changed them."""
        for ranking in self.rankings.values():
            if ranking.tournament.guild == guild:
                self.attend(ranking.tournament)

    async def _recover(self) -> None:
        self._opened_at = self._clock.now()
        for tournament in await self._database.read(schedule.unfinished):
            if self._casino.shards.serves(tournament.guild):
                self.attend(tournament)

    def _visit_within(self, wait_ms: int, guild: int, number: int) -> None:
        visit = partial(self._visit, guild, number)
        self._casino.scheduler.within(wait_ms / 1000, ("Running tournament", number), visit)

    async def _visit(self, guild: int, number: int) -> None:
        if (wait_ms := await self._advance(guild, number)) is not None:
            self._visit_within(max(wait_ms, 1), guild, number)

    async def _advance(self, guild: int, number: int) -> int | None:
        """Do what is due. Return how long until the next visit, or None if all is done."""
        standings = await self._database.read(places.read, guild, number)
        now = self._clock.now()
        assert standings  # no tournament is ever deleted
        tournament = self.known[number] = standings.tournament
        if tournament.state is not State.OPEN:
            await self._conclude(standings)
            return None
        self.rankings[number] = Ranking(tournament, standings.entrants)
        if now < tournament.announce_at:
            return tournament.announce_at - now
        if now < tournament.ends_at:
            await self._announce(standings)
            coming = tournament.starts_at if now < tournament.starts_at else tournament.ends_at
            may_rest = self._database.MAY_SLEEP and tournament.id in self._shown
            return min(coming - self._clock.now(), _RESTING_LOOK_MS if may_rest else _LOOK_MS)
        # Players who could not press while the bot was down get their minute after its start.
        grace_ms = max(tournament.ends_at, self._opened_at) + _GRACE_MS - now
        if await self._finish_hands(tournament, by_force=grace_ms <= 0):
            await self._announce(standings)
            return grace_ms  # or sooner, when one of them ends
        freeze = partial(places.freeze, guild=guild, number=number)
        await self._casino.bank.with_wallets(now, freeze)
        return await self._advance(guild, number)

    async def _finish_hands(self, tournament: Tournament, by_force: bool) -> bool:
        """Say whether hands are still in play. By force, they all stand."""
        # The latest state has every bet that beat the end, and the store refuses any later one.
        playing = await self._database.read_latest(entries.in_play, tournament.id)
        for stack, table in playing if by_force else ():
            # A refusal means that the hand has just ended. If a table's log is damaged, its hand
            # can't be finished, and the stake counts as part of the stack.
            with suppress(Refusal, Damaged):
                live = await self._casino.tables.get(tournament.guild, tournament.id, table)
                await self._casino.tables.apply(live, commands.Leave(stack))
                self._casino.tables.redraw(live)
        return bool(playing) and not by_force

    async def _announce(self, standings: Standings) -> None:
        tournament, entrants, _ = standings
        is_running = tournament.is_running(self._clock.now())
        drawn_from = is_running, len(entrants), entrants[:SHOWN_PLACES]
        if drawn_from == self._shown.get(tournament.id):
            return
        try:
            await self._announcer.announce(standings)
            self._shown[tournament.id] = drawn_from
        except NotYet:
            self._shown.pop(tournament.id, None)

    async def _conclude(self, standings: Standings) -> None:
        tournament, _, following = standings
        self.rankings.pop(tournament.id, None)
        self._shown.pop(tournament.id, None)
        if following and following.id not in self.rankings:
            self.attend(following)
        if not tournament.told:
            await self._ending.begin(tournament)
        self._casino.stored_work.look(tournament.guild)
