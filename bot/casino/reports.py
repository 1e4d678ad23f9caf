"""Looking things up. All of it stays inside one server, and none of it holds up a press."""

from collections.abc import AsyncIterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from bot.casino.clock import Clock
from bot.casino.grading.grader import Grader
from bot.casino.request import Person, Request
from bot.casino.servers import Servers
from bot.coach.mistakes import Mistake
from bot.engine.events import Dealt
from bot.engine.refusal import Refusal
from bot.engine.round import Box, Round
from bot.engine.transcript import Line, replay_round
from bot.store import event_log, player_rows, regrades, results, servers, standings
from bot.store.account import Account, week_of
from bot.store.database import Database, Transaction
from bot.store.ledger import ledger_queries
from bot.store.ledger.ledger_queries import Entry
from bot.store.ledger.wallets import Wallets
from bot.store.player_rows import stacks_of
from bot.store.results import Result, Skill
from bot.store.servers import Action
from bot.store.standings import Board, Standings
from bot.words import msg

PAGE = 10
_CHART_POINTS = 200
_CHUNK = 200  # rows of a download that are read at once


class Stats(NamedTuple):
    """`points` are for the chart: some of the season's rounds, and the last graded one."""

    account: Account
    skill: Skill
    mistake: tuple[Mistake, int] | None
    points: list[Result]
    regrading: bool = False  # these are old grades, which new ones are about to replace


class Played(NamedTuple):
    """One of a player's rounds as it ended, and their part in it. A damaged log gives neither."""

    result: Result
    round: Round | None
    box: Box | None


class PastRound(NamedTuple):
    """`me` is the asker's number if they played in it."""

    channel: int
    table: int
    number: int
    lines: list[Line]
    names: Mapping[int, str | None]
    me: int | None


class Reports:
    def __init__(self, database: Database, known: Servers, grader: Grader, clock: Clock) -> None:
        self._database = database
        self._servers = known
        self._grader = grader
        self._clock = clock

    async def account(self, guild: int, user: int) -> Account | None:
        now = self._clock.now()
        return await self._database.read(lambda tx: Wallets(tx, now).find(guild, user))

    async def leaderboard(
        self, request: Request, board: Board, weekly: bool, page: int, ended: bool = False
    ) -> Standings:
        me = await self.account(request.guild, request.user)
        if board is Board.ACCURACY and not page:
            if me and me.graded < me.played:
                await self._grader.catch_up(me.id)
            await self._grader.catch_up_server(request.guild)
        season = (await self._servers.get(request.guild)).season
        scope = board, request.guild, season, week_of(self._clock.now()) if weekly else None
        return await self._database.read(
            lambda tx: standings.standings(
                tx, *scope, me.id if me else None, page * PAGE, PAGE, ended
            )
        )

    async def leaders(self, guild: int) -> list[Person]:
        """Return everyone on the first page of any board, the highest ranks first."""
        season = (await self._servers.get(guild)).season
        week = week_of(self._clock.now())
        rows = await self._database.read(
            lambda tx: standings.leaders(tx, guild, season, week, PAGE)
        )
        return list(dict.fromkeys(Person(row.user, row.name or "") for row in sorted(rows)))

    async def bans(self, guild: int, page: int) -> list[Person]:
        """Return a page of banned members, and one more if there is a next page."""
        found = await self._database.read(
            lambda tx: standings.banned(tx, guild, page * PAGE, PAGE + 1)
        )
        return [Person(*row) for row in found]

    async def decisions_needed(self, request: Request, weekly: bool) -> int:
        """Return how many more graded decisions would put the asker on the accuracy board."""
        me = await self.account(request.guild, request.user)
        skill = await self._database.read(lambda tx: results.skill(tx, me)) if me else Skill()
        this_week = skill.week_decisions if skill.week == week_of(self._clock.now()) else 0
        return max(results.MIN_DECISIONS - (this_week if weekly else skill.decisions), 0)

    async def stats(self, guild: int, user: int) -> Stats | None:
        """Return a member's season, grading their latest rounds first. None: no round yet."""
        found = await self.account(guild, user)
        if not found or not found.rounds:
            return None
        regrade = await self._database.read(partial(regrades.load, player=found.id))
        if regrade or found.graded < found.played:
            await self._grader.catch_up(found.id)
        return await self._database.read(
            partial(read_stats, player=found.id, now=self._clock.now())
        )

    async def history(self, request: Request, page: int) -> tuple[list[Played], int]:
        """Return a page of the asker's rounds, newest first, and how many there are."""
        me = await self.account(request.guild, request.user)
        if not me:
            return [], 0
        numbers = range(me.played, 0, -1)[page * PAGE : (page + 1) * PAGE]
        found = await self._database.read(lambda tx: results.with_events(tx, me, numbers))
        played = []
        for result, lines in reversed(found):
            states = [after for _, _, after in replay_round(lines)]
            ended = states[-1] if states else None
            played.append(Played(result, ended, ended.box(me.id) if ended else None))
        return played, me.played

    async def find_round(
        self, request: Request, table: int | None, number: int | None
    ) -> PastRound:
        """Return a round of this channel, taking a missing `table` or `number` from recent play.

        If the asker's latest hand was in a tournament, their table there is the one meant.
        """
        recent = [played.result for played in (await self.history(request, 0))[0]]
        hand = None if table else await self._last_tournament_hand(request)
        if hand and not (recent and recent[0].at > hand.at):
            return await self.round(request, hand.channel, hand.table, number or hand.round)
        here = [r for r in recent if r.channel == request.channel and table in (None, r.table)]
        if number is not None:
            mine = [result for result in here if result.round == number] + here
            return await self.round(
                request, request.channel, table or (mine[0].table if mine else 1), number
            )
        if latest := here or ([] if table else recent):
            return await self.round(request, latest[0].channel, latest[0].table, latest[0].round)
        raise Refusal(
            msg(
                "You have no finished round to check. Play one, or give the `round` and `table` "
                "that a table's title shows."
            )
        )

    async def _last_tournament_hand(self, request: Request) -> Result | None:
        me = await self.account(request.guild, request.user)
        if not (me and me.entered):
            return None
        now = self._clock.now()

        async def work(tx: Transaction) -> Result | None:
            if not (stacks := await stacks_of(tx, me.id)):
                return None
            stack = await Wallets(tx, now).peek(stacks[-1])
            found = await results.results(tx, stack.id, [stack.played])
            return found[0] if found else None

        return await self._database.read(work)

    async def round(self, request: Request, channel: int, table: int, number: int) -> PastRound:
        now = self._clock.now()

        async def work(tx: Transaction) -> PastRound:
            lines = await event_log.read_round(tx, request.guild, channel, table, number)
            if not lines:
                raise Refusal(
                    msg(
                        "Table {table} has no finished round {number}. "
                        "A round can be checked as soon as it ends.",
                        table=table,
                        number=number,
                    )
                )
            bets = next(line.event.bets for line in lines if isinstance(line.event, Dealt))
            wallets = Wallets(tx, now)
            players = [await wallets.peek(bet.player) for bet in bets]
            people = {p.id: await wallets.peek(p.owner) if p.owner else p for p in players}
            me = next((n for n, person in people.items() if person.user_id == request.user), None)
            names = {n: person.name for n, person in people.items()}
            return PastRound(channel, table, number, lines, names, me)

        return await self._database.read(work)

    async def ledger(self, player: int, page: int) -> list[Entry]:
        """Return a page of entries, and one more if there is a next page."""
        return await self._database.read(
            lambda tx: ledger_queries.page(tx, player, page * PAGE, PAGE + 1)
        )

    async def actions(self, guild: int, page: int) -> list[Action]:
        """Return a page of managers' actions, and one more if there is a next page."""
        return await self._database.read(
            lambda tx: servers.actions(tx, guild, page * PAGE, PAGE + 1)
        )

    async def whole_ledger(self, player: int) -> AsyncIterator[list[Entry]]:
        """Yield every entry, newest first, in chunks small enough to leave the bot responsive."""
        read = partial(ledger_queries.entries, player=player, most=_CHUNK)
        before = None
        while entries := await self._database.read(partial(read, before=before)):
            yield entries
            before = entries[-1].id

    async def all_rounds(self, account: Account) -> AsyncIterator[tuple[Result, list[Line]]]:
        for n in range(1, account.played + 1, PAGE):
            numbers = range(n, n + PAGE)
            for found in await self._database.read(
                partial(results.with_events, account=account, numbers=numbers)
            ):
                yield found

    async def stacks(self, player: int) -> list[Account]:
        """Return the accounts that have held a player's tournament chips."""
        now = self._clock.now()

        async def work(tx: Transaction) -> list[Account]:
            return [await Wallets(tx, now).peek(stack) for stack in await stacks_of(tx, player)]

        return await self._database.read(work)

    async def other_rows(self, player: int) -> dict[str, list[dict[str, Any]]]:
        """Return, by table, whatever else is stored under a player's number."""
        return await self._database.read(lambda tx: player_rows.rows(tx, player))

    async def grades_and_actions(
        self, account: Account
    ) -> tuple[Skill, list[tuple[Mistake, int]], list[Action]]:
        everything = 2**31

        async def work(tx: Transaction) -> tuple[Skill, list[tuple[Mistake, int]], list[Action]]:
            return (
                await results.skill(tx, account),
                await results.mistakes(tx, account, everything),
                await servers.actions(tx, account.guild, 0, everything, about=account.id),
            )

        return await self._database.read(work)


async def read_stats(tx: Transaction, player: int, now: int) -> Stats:
    account = await Wallets(tx, now).peek(player)
    first = account.played - account.rounds + 1
    spread = range(first, account.played + 1, account.rounds // _CHART_POINTS + 1)
    numbers = {n for n in (*spread, account.graded, account.played) if n >= first}
    mistakes = await results.mistakes(tx, account, 1)
    skill, points = await results.skill(tx, account), await results.results(tx, player, numbers)
    if regrade := await regrades.load(tx, player):
        # These rounds have their new expectation already, which would not fit the old totals.
        points = [p._replace(expected=None) if p.n <= regrade.graded else p for p in points]
    return Stats(account, skill, mistakes[0] if mistakes else None, points, bool(regrade))
