"""What each player has answered, in the trainer, the course and the puzzle. It outlasts a reset."""

import json
from collections import Counter
from enum import IntEnum
from typing import NamedTuple

from bot.coach.grading import Mistake
from bot.coach.position import open_moves, row_of
from bot.coach.practice.drills import Memory, MissedHand, Subject
from bot.coach.practice.lessons import INSURANCE, Course, Spot
from bot.coach.practice.puzzle import HANDS
from bot.engine import Move, Refusal, Rules
from bot.store import Account, Transaction
from bot.store.days import days_in_a_row
from bot.store.shares import GradedRounds, tell_finished

Marks = tuple[bool, ...]  # for each answer so far, whether it was right


class Stage(IntEnum):
    """Buttons and the database hold these numbers."""

    CHART = 1
    RUNNING_COUNT = 2
    TRUE_COUNT = 3
    INDEX_PLAYS = 4
    BETTING = 5
    WHOLE_SHOE = 6


class Step(NamedTuple):
    """An answer in a whole shoe, and the one that was due. Both are places among the choices."""

    answer: int
    due: int
    is_right: bool
    is_index_play: bool = False  # the count called for another move than the chart's


class Sitting(NamedTuple):
    """A whole shoe, as far as it has been played. `rules` is their fingerprint."""

    seed: int
    rules: int
    is_test: bool
    steps: tuple[Step, ...] = ()


class Learner(NamedTuple):
    """`rules` is None for those of the channel. `marks` are those of the latest test so far."""

    rules: Rules | None = None
    marks: Marks = ()
    shoe: Sitting | None = None
    bets: tuple[int, ...] = ()  # for "What is it worth?". With none, it takes the course's
    bankroll: int = 1000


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


class Try(NamedTuple):
    moves: tuple[Move, ...] = ()
    marks: Marks = ()
    shared_at: int = 0

    @property
    def is_finished(self) -> bool:
        return len(self.moves) == HANDS


_PROGRESS = ", ".join(Progress._fields)


async def stages_passed(tx: Transaction, player: int) -> dict[Stage, int]:
    """Return when a player first passed each stage that they have, which can be in any order."""
    sql = "SELECT stage, passed_at FROM course_stages WHERE player = ? ORDER BY stage"
    return {Stage(stage): at for stage, at in await tx.run(sql, player)}


async def pass_stage(tx: Transaction, player: int, stage: Stage, now: int) -> None:
    row = player, stage.value, now
    await tx.insert("course_stages (player, stage, passed_at)", [row], "ON CONFLICT DO NOTHING")
    await tell_finished(tx, [player], now)


async def learner(tx: Transaction, player: int) -> Learner | None:
    """Return a player's place in the course, if they have begun it."""
    sql = "SELECT rules, marks, shoe, bets, bankroll FROM learners WHERE player = ?"
    return _read(*row) if (row := await tx.one(sql, player)) else None


async def save_learner(tx: Transaction, player: int, saved: Learner) -> None:
    rules = json.dumps(saved.rules.of_play()) if saved.rules else ""
    shoe, bets = json.dumps(saved.shoe) if saved.shoe else "", " ".join(map(str, saved.bets))
    await tx.run("DELETE FROM learners WHERE player = ?", player)
    await tx.insert(
        "learners (player, rules, marks, shoe, bets, bankroll)",
        [(player, rules, _digits(saved.marks), shoe, bets, saved.bankroll)],
    )


async def problems(tx: Transaction) -> list[str]:
    """Name what the trainer could not read, for the audit."""
    sql = "SELECT player, stage FROM course_stages WHERE stage NOT BETWEEN 1 AND ?"
    found = [
        f"Player {player} has passed stage {stage} of the course, which has no such stage."
        for player, stage in await tx.run(sql, len(Stage))
    ]
    sql = "SELECT player, rules, marks, shoe, bets, bankroll FROM learners"
    for player, *row in await tx.run(sql):
        try:
            _read(*row)
        except (ValueError, TypeError, Refusal) as error:
            found.append(f"Player {player}'s place in the course cannot be read: {error}")
    return found


def _read(rules: str, marks: str, shoe: str, bets: str, bankroll: int) -> Learner:
    sitting = None
    if shoe:
        *about, steps = json.loads(shoe)
        sitting = Sitting(*about)._replace(steps=tuple(Step(*step) for step in steps))
    own = Rules(**json.loads(rules)) if rules else None
    return Learner(own, _marks(marks), sitting, tuple(map(int, bets.split())), bankroll)


async def progress(tx: Transaction, player: int) -> Progress:
    row = await tx.one(f"SELECT {_PROGRESS} FROM training WHERE player = ?", player)
    return Progress(*row or ())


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


async def find_try(tx: Transaction, player: int, day: int) -> Try:
    sql = "SELECT moves, marks, shared_at FROM puzzles WHERE player = ? AND day = ?"
    moves, marks, shared_at = await tx.one(sql, player, day) or ("", "", 0)
    return Try(tuple(map(Move, moves.split())), _marks(marks), shared_at)


async def save_try(tx: Transaction, account: Account, day: int, mine: Try) -> None:
    await tx.insert(
        "puzzles (player, day, guild, moves, marks, shared_at)",
        [(account.id, day, account.guild, " ".join(mine.moves), _digits(mine.marks), 0)],
        "ON CONFLICT (player, day) DO UPDATE SET moves = excluded.moves, marks = excluded.marks",
    )


async def note_shared(tx: Transaction, player: int, day: int, at: int) -> None:
    await tx.run("UPDATE puzzles SET shared_at = ? WHERE player = ? AND day = ?", at, player, day)


async def finished_puzzles(tx: Transaction, player: int) -> dict[int, Marks]:
    """Return a player's marks by day, oldest first."""
    sql = "SELECT day, marks FROM puzzles WHERE player = ? AND LENGTH(marks) = ? ORDER BY day"
    return {day: _marks(marks) for day, marks in await tx.run(sql, player, HANDS)}


async def streaks(tx: Transaction, player: int, day: int) -> tuple[int, int]:
    """Return how many days in a row, up to this one, a player finished; and their longest run."""
    runs = days_in_a_row(await finished_puzzles(tx, player))
    return runs.get(day, 0), max(runs.values(), default=0)


async def finished_in(tx: Transaction, guild: int, day: int) -> Counter[Marks]:
    """Return how many of a server's players finished with each row of marks."""
    rows = await tx.run(
        "SELECT marks, COUNT(*) FROM puzzles WHERE guild = ? AND day = ? GROUP BY marks", guild, day
    )
    return Counter({_marks(marks): players for marks, players in rows if len(marks) == HANDS})


def _marks(digits: str) -> Marks:
    return tuple(digit == "1" for digit in digits)


def _digits(marks: Marks) -> str:
    return "".join(str(int(right)) for right in marks)
