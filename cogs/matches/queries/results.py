"""Finished matches: head-to-head records, and the look-ups that other features use."""

from collections import Counter, defaultdict
from typing import NamedTuple

from bot.store import Transaction
from bot.store.database import marks
from bot.store.shares import Rows
from cogs.matches.logic.match import COACH, Match, Status


class Finisher(NamedTuple):
    """One seat of a finished match. `chips_before` is its stack before the last hand."""

    player: int
    user: int | None  # the coach and an erased player have no user or name
    name: str | None
    place: int
    chips: int
    chips_before: int
    prize: int
    played_on: bool  # False if they left, or were out for being idle

    @property
    def is_coach(self) -> bool:
        return self.player == COACH


class Result(NamedTuple):
    """`margin` is 0 after a tie, and where everyone else left. `finishers` are best first."""

    id: int
    channel: int
    ended_at: int
    hands: int  # that were played
    margin: int
    turned: bool  # the winner trailed before the last hand
    finishers: list[Finisher]

    @property
    def winners(self) -> list[Finisher]:
        return [one for one in self.finishers if one.place == 1]

    @property
    def is_won_from_last(self) -> bool:
        """Say whether the winner had the smallest stack of those who played the last hand."""
        winner, *others = self.finishers
        stacks = [one.chips_before for one in others if one.played_on and one.chips_before]
        return self.turned and winner.chips_before <= min(stacks, default=0)


class Record(NamedTuple):
    """A shared win counts as a win."""

    played: int
    won: int


async def ended_between(
    tx: Transaction, guild: int, since: int, until: int, player: int | None = None
) -> list[Result]:
    """Return the matches that a server finished from `since` to just before `until`, in order.

    With a `player`, return only theirs.
    """
    theirs = "AND m.id IN (SELECT match_id FROM match_seats WHERE player = ?)" if player else ""
    rows = await tx.run(
        "SELECT m.id, m.channel, m.ended_at, m.played, m.margin, m.turned, s.player, p.user_id,"
        " p.name, s.place, s.chips, s.chips_before, s.prize, s.status"
        " FROM matches m JOIN match_seats s ON s.match_id = m.id"
        " LEFT JOIN players p ON p.id = s.player"
        " WHERE m.guild = ? AND m.ended_at >= ? AND m.ended_at < ? AND m.state = 'ended'"
        f" {theirs} ORDER BY m.ended_at, m.id, s.place, s.seat",
        *(guild, since, until, *filter(None, [player])),
    )
    found: dict[int, Result] = {}
    for row in rows:
        result = found.setdefault(row[0], Result._make([*row[:5], bool(row[5]), []]))
        result.finishers.append(Finisher._make([*row[6:-1], row[-1] in (Status.IN, Status.BROKE)]))
    return list(found.values())


async def record_of(tx: Transaction, player: int) -> Record:
    (row,) = await tx.run(
        "SELECT COUNT(*), COUNT(CASE WHEN place = 1 THEN 1 END) FROM match_seats"
        " WHERE player = ? AND place > 0",
        player,
    )
    return Record(*row)


async def with_wins(tx: Transaction, match: Match) -> Match:
    """Count, up to this match, how often each seat beat the others when all of them played."""
    players = [seat.player for seat in match.seats]
    rows = await tx.run(
        "SELECT s.match_id, s.player, s.place FROM match_seats mine"
        " JOIN match_seats s ON s.match_id = mine.match_id"
        " WHERE mine.player = ? AND mine.match_id <= ? AND mine.place > 0"
        f" AND s.player IN ({marks(players)})",
        *(match.people[0].player, match.id, *players),
    )
    places: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for number, player, place in rows:
        places[number][player] = place
    wins: Counter[int] = Counter()
    for of_match in places.values():
        best = [player for player, place in of_match.items() if place == min(of_match.values())]
        if len(of_match) == len(players) and len(best) == 1:
            wins[best[0]] += 1
    return match._replace(seats=tuple([s._replace(wins=wins[s.player]) for s in match.seats]))


async def player_rows(tx: Transaction, player: int) -> Rows:
    """Return the matches that a player's rows of `match_seats` are part of."""
    columns = "id", "channel", "hands", "ante", "opened_at", "state", "played", "ended_at", "margin"
    rows = await tx.run(
        f"SELECT {', '.join(columns)} FROM matches"
        " WHERE id IN (SELECT match_id FROM match_seats WHERE player = ?) ORDER BY id",
        player,
    )
    return {"matches": [dict(zip(columns, row, strict=True)) for row in rows]}
