"""A large SQLite casino for benchmarks: real rounds, multiplied with SQL.

Every table loads and every round reads. The copies still name the original players and channels
inside their events, so they neither verify nor pass an audit.

    python -m benchmarks.history FILE [PLAYERS ROUNDS]
"""

import asyncio
import os
import sqlite3
import sys
import time
from collections.abc import Mapping
from contextlib import closing
from functools import partial
from pathlib import Path
from random import Random

from bot.engine.fairness import SECRET_BYTES, Chance
from bot.engine.hands import Move
from bot.engine.round import Round, legal_moves
from bot.engine.rules import Rules
from bot.store.account import DAY_MS, week_of
from bot.store.days import month_of
from tests.store.pit import Pit, opened

HEAVY = 1  # player n is Discord user USERS + n, and plays at table n of CHANNEL if n is small
_SAMPLE = 200


async def play_rounds(pit: Pit, players: int, rounds_each: int, now: int) -> None:
    """Have each player play alone at a table of their own, all at once, with real cards."""
    seeded = Chance(partial(Random(1).randbytes, SECRET_BYTES))
    pit.chance, pit.rules, pit.now = seeded, Rules(), now

    async def play(player: int, number: int) -> None:
        for _ in range(rounds_each):
            await pit.do(pit.betting(player), number)
            while live := pit.state(number).live:
                await pit.do(pit.moving(player, _choose(live), number), number)

    ids = await pit.join(*range(1, players + 1))
    await asyncio.gather(*[play(player, number) for number, player in enumerate(ids, start=1)])


def _choose(live: Round) -> Move:
    """Play roughly as basic strategy does, so that rounds have a usual number of moves."""
    (box,) = live.boxes
    legal = legal_moves(live, box)
    if Move.DECLINE in legal:
        return Move.DECLINE
    hand, weak = box.hands[box.active], live.dealer[0].rank in "23456"
    if Move.SPLIT in legal and hand.cards[0].rank in ("A", "8"):
        return Move.SPLIT
    if Move.DOUBLE in legal and hand.score.total in (10, 11):
        return Move.DOUBLE
    return Move.HIT if Move.HIT in legal and hand.score.total < (12 if weak else 17) else Move.STAND


async def build(path: Path, players: int, rounds: int, now: int) -> None:
    """Make one server with about so many players and rounds, all of this week and graded.

    On top of those, player HEAVY has a history of a tenth as many rounds again.
    """
    sample = min(players, _SAMPLE)
    async with opened(f"sqlite:///{path}") as pit:
        await play_rounds(pit, sample, max(rounds // players, 1), now)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(
            "PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-500000"
        )
        _multiply(database, sample, players // sample)
        _add_heavy_player(database, rounds // 10)
        _add_grades_and_actions(database, now)
        _add_points(database, now)
        database.commit()
        database.execute("PRAGMA journal_mode=WAL")
    _flush(path)


def _flush(path: Path) -> None:
    """Wait for the disk now, or the first checkpoint of a benchmark would."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def _multiply(database: sqlite3.Connection, sample: int, times: int) -> None:
    database.execute("CREATE TEMP TABLE copies (k INTEGER PRIMARY KEY)")
    database.executemany("INSERT INTO copies VALUES (?)", [(k,) for k in range(1, times)])
    moved = {"channel": "channel + k", "player": f"player + k * {sample}"}

    def copy(table: str, **changed: str) -> None:
        # Each row's copies come together, so a player's rows lie scattered as they do in life.
        columns = columns_with(database, table, moved | changed)
        database.execute(f"INSERT INTO {table} SELECT {columns} FROM {table} CROSS JOIN copies")

    luck = f"((id + k * {sample}) * 7919 % 2000) * 100"  # spreads the boards, and leaves ties
    copy(
        "players",
        id=f"id + k * {sample}",
        user_id=f"user_id + k * {sample}",
        name=f"'Player ' || (id + k * {sample})",
        **{name: f"{name} + {luck}" for name in ("balance", "profit", "week_chips", "week_profit")},
    )
    copy("ledger", id="NULL")
    for table in ("tables", "log", "rounds", "results"):
        copy(table)


def _add_heavy_player(database: sqlite3.Connection, rounds: int) -> None:
    """Give one player the results and ledger entries of many others' rounds too."""
    (played,) = database.execute("SELECT played FROM players WHERE id = ?", [HEAVY]).fetchone()
    for table, changed, rows in [
        ("results", {"n": f"{played} + ROW_NUMBER() OVER ()"}, rounds),
        ("ledger", {"id": "NULL"}, 2 * rounds),
    ]:
        columns = columns_with(database, table, changed | {"player": str(HEAVY)})
        database.execute(f"INSERT INTO {table} SELECT {columns} FROM {table} LIMIT {rows}")
    database.execute(
        "UPDATE players SET played = ?1, rounds = ?1 WHERE id = ?2", [played + rounds, HEAVY]
    )


def _add_grades_and_actions(database: sqlite3.Connection, now: int) -> None:
    accuracy = "(50 + id * 31 % 51) * 10000"
    database.executescript(
        f"""
        UPDATE players SET graded = played;
        UPDATE results SET expected = -5 * n;
        INSERT INTO skills (id, guild, season, decisions, correct, week, week_decisions,
            week_correct, edge_cost, mistake_cost, accuracy, week_accuracy)
            SELECT id, guild, season, 100, {accuracy} / 10000, {week_of(now)},
            100, {accuracy} / 10000, 40, 90, {accuracy}, {accuracy} FROM players;
        INSERT INTO mistakes (player, season, move, hand, total, upcard, best, times)
            SELECT id, season, 'stand', 'hard', 16, 10, 'hit', 3 FROM players;
        INSERT INTO actions (guild, at, manager, action, target, facts)
            SELECT guild, {now}, 2, 'grant', id, '{{"amount": 10000}}' FROM players
            WHERE id % 10 = 1;
        """
    )


def _add_points(database: sqlite3.Connection, now: int) -> None:
    """Give everyone points on each of five days. HEAVY ranks last, with a year of puzzles."""
    today = now // DAY_MS
    database.executescript(
        f"""
        INSERT INTO profiles SELECT id, played, 3, 12, 0, 0 FROM players;
        INSERT INTO points SELECT id, {today} - column1, 'table', guild, {month_of(today)},
            {today} - column1, 20, IIF(id = {HEAVY}, 1, 2 + id * (7 + column1) % 19)
            FROM players, (VALUES (0), (1), (2), (3), (4));
        INSERT INTO scores SELECT player, month, guild, SUM(points), 0 FROM points GROUP BY player;
        INSERT INTO puzzles SELECT player, {today} - n, 0, 'hit hit hit hit hit', '00000', 0
            FROM results WHERE player = {HEAVY} AND n <= 365;
        """
    )


def columns_with(database: sqlite3.Connection, table: str, changed: Mapping[str, str]) -> str:
    names = database.execute("SELECT name FROM pragma_table_info(?)", [table])
    return ", ".join(changed.get(name, name) for (name,) in names)


if __name__ == "__main__":
    size = [int(word) for word in sys.argv[2:]] or [100_000, 1_000_000]
    if Path(sys.argv[1]).exists():
        sys.exit(f"{sys.argv[1]} exists already.")
    asyncio.run(build(Path(sys.argv[1]), *size, time.time_ns() // 10**6))
