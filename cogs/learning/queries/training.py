"""What each player has answered in the trainer. A reset of the server's economy leaves it alone."""

from typing import NamedTuple

from bot.coach.grading import Mistake
from bot.coach.position import open_moves, row_of
from bot.coach.practice.drills import Memory, MissedHand, Subject
from bot.coach.practice.lessons import INSURANCE, Course, Spot
from bot.engine import Move
from bot.store import Account, Transaction
from bot.store.shares import GradedRounds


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


async def progress(tx: Transaction, player: int) -> Progress:
    return Progress(
        *await tx.one(f"SELECT {_PROGRESS} FROM training WHERE player = ?", player) or ()
    )


async def save_progress(tx: Transaction, player: int, latest: Progress) -> None:
    await tx.run("DELETE FROM training WHERE player = ?", player)
    await tx.insert(f"training (player, {_PROGRESS})", [(player, *latest)])


async def memories(tx: Transaction, player: int, course: Course) -> dict[Subject, Memory]:
    """Return how well a player knows each cell of a course, and each hand that they missed."""
    sql = "SELECT hand, total, upcard, move, run, missed FROM training_cells WHERE player = ?"
    cells = {tuple(row[:4]): Memory(row[4], bool(row[5])) for row in await tx.run(sql, player)}
    known: dict[Subject, Memory] = {
        spot: cells.get((*spot, lesson.move), Memory()) for spot, lesson in course.lessons.items()
    }
    sql = "SELECT cards, upcard, moves, run FROM missed_hands WHERE player = ? ORDER BY 1, 2, 3"
    for cards, upcard, moves, run in await tx.run(sql, player):
        hand = MissedHand(tuple(map(int, cards.split())), upcard, tuple(moves.split()))
        known[hand] = Memory(run, True)
    return known


async def save_memory(
    tx: Transaction, player: int, subject: Subject, chart: Move, memory: Memory
) -> None:
    if isinstance(subject, Spot):
        cell = player, subject.kind.value, subject.row, subject.upcard, chart.value
        await tx.insert(
            "training_cells (player, hand, total, upcard, move, run, missed, at_tables)",
            [(*cell, memory.run, int(memory.missed), 0)],
            "ON CONFLICT (player, hand, total, upcard, move) DO UPDATE"
            " SET run = excluded.run, missed = excluded.missed",
        )
        return
    key = player, *row_of(subject.cards), subject.upcard, " ".join(subject.moves)
    await tx.insert(
        "missed_hands (player, hand, total, upcard, moves, cards, run)",
        [(*key, " ".join(map(str, subject.cards)), memory.run)],
        "ON CONFLICT (player, hand, total, upcard, moves) DO UPDATE"
        " SET cards = excluded.cards, run = excluded.run",
    )


async def note_mistakes(tx: Transaction, account: Account, rounds: GradedRounds, _now: int) -> None:
    """Put the mistakes that a player made at a table, after a hint too, into their drill."""
    for mistake in (one for _, grade in rounds for one in grade.decisions if one.cost):
        advice, move = mistake.advice, mistake.move
        position = advice.situation.position
        subject: Subject = Spot.of(*Mistake.made(move, advice.situation, advice.chart)[1:4])
        is_opening = advice.values.keys() == open_moves(position.rules, position.hand)
        if subject != INSURANCE and not (len(position.hand) == 2 and is_opening):
            subject = MissedHand(position.hand, position.upcard, tuple(sorted(advice.values)))
        await save_memory(tx, account.id, subject, advice.chart, Memory(0, True))
