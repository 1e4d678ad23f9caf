"""Players' tries at the daily puzzle."""

from collections import Counter
from typing import NamedTuple

from bot.coach.practice.puzzle import HANDS
from bot.engine import Move
from bot.store import Account, Transaction

Marks = tuple[bool, ...]  # for each hand so far, whether the answer was right


class Try(NamedTuple):
    moves: tuple[Move, ...] = ()
    marks: Marks = ()
    shared_at: int = 0

    @property
    def is_finished(self) -> bool:
        return len(self.moves) == HANDS


async def find(tx: Transaction, account: Account | None, day: int) -> Try:
    sql = "SELECT moves, marks, shared_at FROM puzzles WHERE player = ? AND day = ?"
    if account and (row := await tx.one(sql, account.id, day)):
        return Try(tuple(map(Move, row[0].split())), _marks(row[1]), row[2])
    return Try()


async def save(tx: Transaction, account: Account, day: int, attempt: Try) -> None:
    marks = "".join("1" if right else "0" for right in attempt.marks)
    await tx.insert(
        "puzzles (player, day, guild, moves, marks, shared_at)",
        [(account.id, day, account.guild, " ".join(attempt.moves), marks, attempt.shared_at)],
        "ON CONFLICT (player, day) DO UPDATE"
        " SET moves = excluded.moves, marks = excluded.marks, shared_at = excluded.shared_at",
    )


async def finished_puzzles(tx: Transaction, player: int) -> dict[int, Marks]:
    """Return a player's marks by day, oldest first."""
    sql = "SELECT day, marks FROM puzzles WHERE player = ? AND LENGTH(marks) = ? ORDER BY day"
    return {day: _marks(marks) for day, marks in await tx.run(sql, player, HANDS)}


async def streaks(tx: Transaction, player: int, day: int) -> tuple[int, int]:
    """Return how many days in a row, up to this one, a player finished; and their longest run."""
    runs: dict[int, int] = {}
    for finished in await finished_puzzles(tx, player):
        runs[finished] = runs.get(finished - 1, 0) + 1
    return runs.get(day, 0), max(runs.values(), default=0)


async def finished_in(tx: Transaction, guild: int, day: int) -> Counter[Marks]:
    """Return how many of a server's players finished with each row of marks."""
    rows = await tx.run(
        "SELECT marks, COUNT(*) FROM puzzles WHERE guild = ? AND day = ? GROUP BY marks", guild, day
    )
    return Counter({_marks(marks): players for marks, players in rows if len(marks) == HANDS})


def _marks(digits: str) -> Marks:
    return tuple(digit == "1" for digit in digits)
