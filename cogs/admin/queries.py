"""What managers look up. A server's players are read a slice at a time, to let other reports in."""

import json
from collections import Counter
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bot.casino.request import Person
from bot.store import DAY_MS, Database, Reason, Transaction
from bot.store.account import week_of
from bot.store.database import marks
from bot.store.ledger.ledger_queries import Entry, entries
from bot.store.shares import StatusButton, shares

_SLICE = 500
_DAYS = 31  # of play that an overview covers, which is enough for any month
# An account that has not been used since a reset still holds its old balance.
_BALANCE = (
    "CASE WHEN p.has_wallet = 1 AND p.season <> s.season THEN s.season_chips ELSE p.balance END"
)


class Action(NamedTuple):
    """`facts` are numbers, ids and keys, as JSON holds them. Their keys depend on `action`."""

    at: int
    manager_name: str | None
    action: str
    target: int | None
    target_name: str | None
    facts: Mapping[str, Any]


class Holder(NamedTuple):
    id: int
    user: int
    name: str | None
    balance: int
    staked: int
    banned: int
    booked: int  # the balance as the ledger has it, before any reset that is yet to be entered
    week: int  # when the account was last changed
    has_wallet: int


@dataclass
class Overview:
    """Days are numbered from 1970, in UTC. Sums are made here, where they cannot overflow."""

    today: int
    wallets: int = 0
    held: int = 0
    staked: int = 0
    banned: list[Holder] = field(default_factory=list)
    made: Counter[str] = field(default_factory=Counter)  # by Reason; negative if destroyed
    rounds: Counter[int] = field(default_factory=Counter)  # by day, one for each player in it
    players: Counter[int] = field(default_factory=Counter)  # by day
    last_played: Counter[int] = field(default_factory=Counter)  # players, by their latest day

    @property
    def days(self) -> range:
        return range(self.today - _DAYS + 1, self.today + 1)

    @property
    def won(self) -> int:
        """Return the players' net winnings: any chips that were not made came from the tables."""
        return self.held + self.staked - sum(self.made.values())

    def since(self, day: int) -> tuple[int, int]:
        """Return how many people have played from this day on, and how many rounds."""
        players, rounds = (
            sum(count for at, count in days.items() if at >= day)
            for days in (self.last_played, self.rounds)
        )
        return players, rounds


async def overview(database: Database, guild: int, now: int) -> Overview:
    found = Overview(now // DAY_MS)
    async for some in holders(database, guild):
        await database.read(_add, found, some)
    return found


async def holders(database: Database, guild: int) -> AsyncIterator[list[Holder]]:
    """Yield a server's accounts a slice at a time, in the order of their owners' ids."""
    after = 0
    while found := await database.read(_slice, guild, after):
        yield found
        after = found[-1].user


async def _slice(tx: Transaction, guild: int, after: int) -> list[Holder]:
    rows = await tx.run(
        f"SELECT p.id, p.user_id, p.name, {_BALANCE}, p.staked, p.banned, p.balance, p.week,"
        " p.has_wallet FROM players p LEFT JOIN servers s ON s.guild = p.guild"
        f" WHERE p.guild = ? AND p.user_id > ? ORDER BY p.user_id LIMIT {_SLICE}",
        guild,
        after,
    )
    return [Holder(*row) for row in rows]


async def _add(tx: Transaction, overview: Overview, found: list[Holder]) -> None:
    overview.wallets += sum(holder.has_wallet for holder in found)
    overview.held += sum(holder.balance for holder in found)
    overview.staked += sum(holder.staked for holder in found)
    overview.banned += [holder for holder in found if holder.banned]
    overview.made[Reason.RESET] += sum(holder.balance - holder.booked for holder in found)
    ids = [holder.id for holder in found]
    for reason, amount in await tx.run(
        f"SELECT reason, SUM(mint) FROM ledger WHERE mint <> 0 AND player IN ({marks(ids)})"
        " GROUP BY reason",
        *ids,
    ):
        overview.made[reason] -= int(amount)
    first_week = week_of(overview.days[0] * DAY_MS)
    if recent := [holder.id for holder in found if holder.week >= first_week]:
        await _add_rounds(tx, overview, recent)


async def _add_rounds(tx: Transaction, overview: Overview, players: list[int]) -> None:
    # The inner query steps back from a player's newest round, so older history is never read.
    rows = await tx.run(
        f"SELECT p.id, r.at / {DAY_MS}, COUNT(*) FROM players p JOIN results r ON r.player = p.id"
        " AND r.n > COALESCE((SELECT n FROM results WHERE player = p.id AND at < ?"
        " ORDER BY n DESC LIMIT 1), 0)"
        f" WHERE p.id IN ({marks(players)}) GROUP BY 1, 2 ORDER BY 1, 2",
        overview.days[0] * DAY_MS,
        *players,
    )
    for _, day, rounds in rows:
        overview.rounds[day] += rounds
        overview.players[day] += 1
    overview.last_played.update({player: day for player, day, _ in rows}.values())


async def ledger(tx: Transaction, player: int, skip: int, most: int) -> list[Entry]:
    first = await tx.value(
        "SELECT id FROM ledger WHERE player = ? ORDER BY id DESC LIMIT 1 OFFSET ?", player, skip
    )
    return await entries(tx, player, first + 1, most) if first else []


async def banned(tx: Transaction, guild: int, skip: int, most: int) -> list[Person]:
    rows = await tx.run(
        "SELECT user_id, COALESCE(name, '') FROM players WHERE guild = ? AND banned = 1"
        " ORDER BY LOWER(name), id LIMIT ? OFFSET ?",
        *(guild, most, skip),
    )
    return [Person(*row) for row in rows]


async def actions(tx: Transaction, guild: int, skip: int, most: int) -> list[Action]:
    """Return managers' actions, newest first."""
    target = "COALESCE(NULLIF(t.name, ''), CAST(t.user_id AS TEXT))"  # an import may give no name
    rows = await tx.run(
        f"SELECT a.at, m.name, a.action, a.target, {target}, a.facts FROM actions a"
        " JOIN players m ON m.id = a.manager LEFT JOIN players t ON t.id = a.target"
        " WHERE a.guild = ? ORDER BY a.id DESC LIMIT ? OFFSET ?",
        *(guild, most, skip),
    )
    return [Action._make([*row[:-1], json.loads(row[-1])]) for row in rows]


async def post_refused_in(tx: Transaction, guild: int) -> int:
    """Return the channel where Discord refused the latest daily post, or 0."""
    return await tx.value("SELECT refused_in FROM clubs WHERE guild = ?", guild) or 0


async def leaders(tx: Transaction, guild: int, now: int) -> list[Person]:
    found = [await share.leaders(tx, guild, now) for share in shares() if share.leaders]
    return [Person(*leader) for some in found for leader in some]


async def status_buttons(tx: Transaction, guild: int, now: int) -> list[StatusButton]:
    found = [await share.status_button(tx, guild, now) for share in shares() if share.status_button]
    return list(filter(None, found))
