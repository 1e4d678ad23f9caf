"""Looking up players' records. None of it holds up a press."""

from enum import IntEnum
from typing import NamedTuple

from bot.casino.casino import Casino
from bot.casino.request import Request
from bot.casino.resets import reset_wallets
from bot.coach.grading import Mistake
from bot.engine import Round
from bot.engine.transcript import replay_round
from bot.store import Account, Transaction, Wallets, grading, results
from bot.store.account import week_of
from bot.store.days import Calendar
from bot.store.results import Result, Skill
from cogs.records.queries import Board, Standings, current, ended, of_points, standings

_CHART_POINTS = 200


class Period(IntEnum):
    """Button ids hold these numbers."""

    ALL_TIME = 0
    THIS_WEEK = 1
    LAST_SEASON = 2
    LAST_WEEK = 3
    THIS_MONTH = 4
    LAST_MONTH = 5

    def on(self, board: Board) -> "Period":
        """Return this period if the board has it, or else the board's usual one."""
        if self.is_month == (board is Board.POINTS):
            return self
        return Period.ALL_TIME if self.is_month else Period.THIS_MONTH

    @property
    def is_month(self) -> bool:
        return self in (Period.THIS_MONTH, Period.LAST_MONTH)

    @property
    def is_week(self) -> bool:
        return self in (Period.THIS_WEEK, Period.LAST_WEEK)

    @property
    def has_ended(self) -> bool:
        return self in (Period.LAST_SEASON, Period.LAST_WEEK, Period.LAST_MONTH)


class Leaderboard(NamedTuple):
    board: Board
    period: Period
    standings: Standings
    was_reset: bool  # so there is a last season
    is_asker_barred: bool
    decisions_needed: int  # to put the asker on the accuracy board


class Stats(NamedTuple):
    """`points` are for the chart: some of the season's rounds, and the last graded one."""

    account: Account
    skill: Skill
    mistake: tuple[Mistake, int] | None
    points: list[Result]
    regrading: bool = False  # these are old grades, which new ones are about to replace


# One of a player's rounds, and its state when it ended. A damaged log gives no state.
Played = tuple[Result, Round | None]


async def leaderboard(
    casino: Casino, request: Request, board: Board, period: Period, skip: int, most: int
) -> Leaderboard:
    guild, now = request.guild, casino.clock.now()
    me = await casino.bank.find(guild, request.user)
    if board is Board.CHIPS:
        await reset_wallets(casino, guild)
    elif board is not Board.PROFIT and not skip:
        if me and me.graded < me.played:
            await casino.grader.catch_up(me.id)
        await casino.grader.catch_up_server(guild)
    server, period = await casino.servers.get(guild), period.on(board)
    season, week = server.season, week_of(now)
    if board is Board.POINTS:
        query = of_points(guild, Calendar(server.settings.zone).month(now) - period.has_ended)
    else:
        of_period = ended if period.has_ended else current
        query = of_period(board, guild, season, week if period.is_week else None)

    async def work(tx: Transaction) -> Leaderboard:
        found = await standings(tx, query, me.id if me else None, skip, most)
        skill = await results.skill(tx, me) if me else Skill()
        this_week = skill.week_decisions if skill.week == week else 0
        needed = max(results.MIN_DECISIONS - (this_week if period.is_week else skill.decisions), 0)
        return Leaderboard(board, period, found, season > 0, bool(me and me.is_barred(now)), needed)

    return await casino.database.read(work)


async def stats(casino: Casino, account: Account) -> Stats:
    """Return a player's season, grading their latest rounds first."""
    progress = await casino.database.read(grading.load, account)
    if progress.is_regrade or progress.graded < account.played:
        await casino.grader.catch_up(account.id)
    now = casino.clock.now()
    return await casino.database.read(_read_stats, account.id, now)


async def _read_stats(tx: Transaction, player: int, now: int) -> Stats:
    account = await Wallets(tx, now).peek(player)
    first = account.played - account.rounds + 1
    spread = range(first, account.played + 1, account.rounds // _CHART_POINTS + 1)
    numbers = {n for n in (*spread, account.graded, account.played) if n >= first}
    commonest = next(iter(await results.mistakes(tx, account)), None)
    skill, points = await results.skill(tx, account), await results.results(tx, player, numbers)
    progress = await grading.load(tx, account)
    if progress.is_regrade:
        # These rounds have their new expectation already, which would not fit the old totals.
        points = [p._replace(expected=None) if p.n <= progress.graded else p for p in points]
    return Stats(account, skill, commonest, points, progress.is_regrade)


async def history(casino: Casino, account: Account, skip: int, most: int) -> list[Played]:
    """Return some of a player's rounds, newest first."""
    numbers = range(account.played, 0, -1)[skip : skip + most]
    found = await casino.database.read(results.with_events, account, numbers)
    return [
        (result, [None, *(after for _, _, after in replay_round(lines))][-1])
        for result, lines in reversed(found)
    ]
