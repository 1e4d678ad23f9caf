"""Database time of players' and managers' commands in a large SQLite casino, and disk per round.

Commands run through the real casino, and the time inside its transactions is added up, durable
commits included. The file was just written, so it is in the system's cache. Downloads are read in
chunks that let other commands in, so a chunk's time stands beside their total. On a busy machine,
trust the CPU column.
"""

import itertools
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.history import HEAVY, play_rounds
from bot.casino.casino import Casino
from bot.casino.request import Person, Request
from bot.store import tables
from bot.store.database import Database
from bot.store.ledger import ledger_queries
from bot.store.ledger.movements import Reason
from bot.store.places import Address
from bot.ui.pages import ROWS, read_page
from cogs.admin import logic as actions
from cogs.admin import queries
from cogs.club.logic import profile
from cogs.privacy import logic as privacy
from cogs.privacy.screens import my_data
from cogs.proof.logic import rounds
from cogs.records import logic as records
from cogs.records.logic import Period
from cogs.records.queries import Board
from cogs.wallet import logic as wallet
from tests.store.pit import CHANNEL, GUILD, USERS, opened
from tests.unwatched import unwatched_casino

TARGET_MS = 50
TARGET_BYTES = 1000
REPEATS = 5
Command = Callable[[], Awaitable[object]]


async def commands(database: Database, casino: Casino, players: int) -> dict[str, Command]:
    """Return each command at its worst: the heaviest player, the last page, the lowest rank."""
    bank = casino.bank
    interactions, others = itertools.count(2 * 10**18), itertools.count(players // 2)
    heavy = await bank.find(GUILD, USERS + HEAVY)
    count = "SELECT COUNT(*) FROM ledger WHERE player = ?"
    entries = await database.read(lambda tx: tx.value(count, HEAVY))

    def person(n: int) -> Person:
        return Person(USERS + n, f"Player {n}")

    def request(n: int = HEAVY) -> Request:
        return Request(GUILD, CHANNEL, None, *person(n), next(interactions))

    async def erase() -> None:
        n = next(others)
        await privacy.erase(casino, request(n), n)

    async def stats() -> None:
        await records.stats(casino, await bank.find(GUILD, USERS + HEAVY))

    async def stats_behind() -> None:
        behind = "UPDATE players SET graded = played - 1000 WHERE id = ?"
        await database.write(lambda tx: tx.run(behind, HEAVY))
        await stats()

    async def reset() -> None:
        server = await casino.servers.get(GUILD)
        await actions.reset(casino, request(), server.season, server.settings.starting_chips)

    found: dict[str, Command] = {}
    for board, asked in itertools.product(Board, (Period.ALL_TIME, Period.THIS_WEEK)):
        period = asked.on(board)
        name = f"leaderboard {board}, {period.name.lower().replace('_', ' ')}"
        last = board, period, (players - 1) // ROWS * ROWS, ROWS
        lowest = (await records.leaderboard(casino, request(), *last)).standings.rows[-1].player
        found[f"{name}, last page"] = partial(records.leaderboard, casino, request(lowest), *last)
    return found | {
        "leaderboard, first page": lambda: records.leaderboard(
            casino, request(), Board.PROFIT, Period.ALL_TIME, 0, ROWS
        ),
        "balance": lambda: bank.preview(request()),
        "daily": lambda: wallet.daily(casino, request(next(others))),
        "daily, a rescue's look at gifts": lambda: database.read(
            lambda tx: ledger_queries.gifts_since(tx, HEAVY, 0)
        ),
        "give": lambda: wallet.give(casino, request(), person(2), "1"),
        "stats, a profile": lambda: profile.look(casino, heavy),
        "stats, its record": stats,
        "stats, with rounds to grade": stats_behind,
        "history, last page": lambda: records.history(casino, heavy, heavy.played - ROWS, ROWS),
        "history, open a round": lambda: rounds.read_round(casino, request(), CHANNEL, 1, 1),
        "verify": lambda: rounds.find_round(casino, request(), None, None),
        "break": lambda: wallet.take_break(casino, request(next(others)), 2**42),
        "mydata, download of a usual player": lambda: _download(casino, USERS + 3),
        "mydata, erase": erase,
        "admin rules": lambda: actions.set_rules(casino, request(), 0, None, {"decks": 2}, False),
        "admin settings": lambda: actions.set_settings(
            casino, request(), {"daily_chips": next(others)}
        ),
        "admin grant": lambda: actions.adjust(casino, request(), person(2), "5", Reason.GRANT),
        "admin take": lambda: actions.adjust(casino, request(), person(2), "5", Reason.TAKE),
        "admin ban": lambda: actions.set_banned(casino, request(), person(next(others)), True),
        "admin ledger, last page": lambda: read_page(
            database, queries.ledger, HEAVY, (entries - 1) // ROWS
        ),
        "admin actions, last page": lambda: read_page(
            database, queries.actions, GUILD, (players // 10 - 1) // ROWS
        ),
        "admin close, load a table": lambda: database.write(
            lambda tx: tables.load(tx, Address(GUILD, CHANNEL, 1), 0)
        ),
        "admin ledger, CSV (a download)": lambda: _drain(ledger_queries.whole(database, HEAVY)),
        "admin reset": reset,  # last, as it empties the boards
    }


async def _download(casino: Casino, user: int) -> None:
    account = await casino.bank.find(GUILD, user)
    await my_data(casino.database, account, casino.clock.now(), 2**30)


async def _drain(chunks: AsyncIterator[object]) -> None:
    async for _ in chunks:
        pass


async def time_commands(path: Path, players: int, now: int) -> None:
    spent: list[tuple[float, float]] = []

    async def timed(
        transact: Callable[..., Awaitable[object]], *work: object, **named: object
    ) -> object:
        wall, cpu = time.perf_counter(), time.process_time()
        try:
            return await transact(*work, **named)
        finally:
            spent.append((1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)))

    async with opened(f"sqlite:///{path}") as pit:
        database = pit.database
        for name in ("read", "write", "scrub"):
            setattr(database, name, partial(timed, getattr(database, name)))
        casino = unwatched_casino(database, lambda: now)
        print(f"{f'Milliseconds, target {TARGET_MS}':48}  median   worst     CPU")
        for name, command in (await commands(database, casino, players)).items():
            walls, cpus, chunks = [], [], []
            for _ in range(REPEATS):
                spent.clear()
                await command()
                walls.append(sum(wall for wall, _ in spent))
                cpus.append(sum(cpu for _, cpu in spent))
                chunks += [wall for wall, _ in spent]
            note = "  over" if median(walls) > TARGET_MS else ""
            if "download" in name:
                note += f"  chunks: median {median(chunks):.1f}, longest {max(chunks):.1f}"
            print(f"{name:48}{median(walls):8.1f}{max(walls):8.1f}{median(cpus):8.1f}{note}")
        await casino.close()


async def bytes_per_round(path: Path, now: int, players: int = 50, each: int = 60) -> float:
    """Return how much the file grows with each real solo round, indexes and all."""
    async with opened(f"sqlite:///{path}") as pit:
        # Players' numbers get six digits, as in a large casino.
        await pit.sql("INSERT INTO players (id, guild, season) VALUES (100000, 0, 0)")
        size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        ((before,),) = await pit.sql(size)
        await play_rounds(pit, players, each, now)
        ((after,),) = await pit.sql(size)
    return (after - before) / (players * each)
