"""What each player has answered in the trainer. A reset of the server's economy leaves it alone."""

from collections import Counter
from typing import NamedTuple

from bot.coach.practice.drills import Memories, Memory
from bot.coach.practice.lessons import Course, Kind, Spot
from bot.engine import Move
from bot.store import Account, Transaction, results


class Progress(NamedTuple):
    """`question` and `answer` are the latest ones, by their numbers in a button's id."""

    answered: int = 0
    correct: int = 0
    streak: int = 0
    best_streak: int = 0
    question: int = 0
    answer: int = 0

    def after(self, question: int, answer: int, right: bool) -> "Progress":
        streak = self.streak + 1 if right else 0
        best = max(self.best_streak, streak)
        return Progress(self.answered + 1, self.correct + right, streak, best, question, answer)


_PROGRESS = ", ".join(Progress._fields)


async def progress(tx: Transaction, account: Account | None) -> Progress:
    if not account:
        return Progress()
    row = await tx.one(f"SELECT {_PROGRESS} FROM training WHERE player = ?", account.id)
    return Progress(*row or ())


async def save_progress(tx: Transaction, player: int, latest: Progress) -> None:
    await tx.run("DELETE FROM training WHERE player = ?", player)
    await tx.insert(f"training (player, {_PROGRESS})", [(player, *latest)])


async def memories(tx: Transaction, account: Account | None, course: Course) -> Memories:
    """Return how well a player knows each cell, counting their mistakes at the tables."""
    if not account:
        return dict.fromkeys(course.lessons, Memory())
    rows = await tx.run(
        "SELECT hand, total, upcard, move, run, missed, at_tables FROM training_cells"
        " WHERE player = ?",
        account.id,
    )
    drilled = {tuple(row[:4]): Memory(row[4], bool(row[5]), row[6]) for row in rows}
    at_tables: Counter[Spot] = Counter()
    for made, times in await results.mistakes(tx, account):
        at_tables[Spot.of(Kind(made.hand), made.total, made.upcard)] += times
    return {
        spot: drilled.get((*spot, lesson.move), Memory()).played(at_tables[spot])
        for spot, lesson in course.lessons.items()
    }


async def save_memory(tx: Transaction, player: int, spot: Spot, move: Move, memory: Memory) -> None:
    cell = player, spot.kind.value, spot.row, spot.upcard, move.value
    await tx.insert(
        "training_cells (player, hand, total, upcard, move, run, missed, at_tables)",
        [(*cell, memory.run, int(memory.missed), memory.at_tables)],
        "ON CONFLICT (player, hand, total, upcard, move) DO UPDATE"
        " SET run = excluded.run, missed = excluded.missed, at_tables = excluded.at_tables",
    )
