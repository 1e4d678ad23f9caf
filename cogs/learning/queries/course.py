"""Where each player stands in the course."""

import json
from enum import IntEnum
from typing import NamedTuple

from bot.engine import Refusal, Rules
from bot.store import Transaction
from bot.store.shares import tell_finished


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
    marks: tuple[bool, ...] = ()
    shoe: Sitting | None = None
    bets: tuple[int, ...] = ()  # for "What is it worth?". With none, it takes the course's
    bankroll: int = 1000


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
    marks = "".join(str(int(right)) for right in saved.marks)
    shoe, bets = json.dumps(saved.shoe) if saved.shoe else "", " ".join(map(str, saved.bets))
    await tx.run("DELETE FROM learners WHERE player = ?", player)
    await tx.insert(
        "learners (player, rules, marks, shoe, bets, bankroll)",
        [(player, rules, marks, shoe, bets, saved.bankroll)],
    )


async def problems(tx: Transaction) -> list[str]:
    """Name what the trainer could not read, for the audit."""
    sql = "SELECT player, stage FROM course_stages WHERE stage NOT BETWEEN 1 AND ?"
    found = [
        f"Player {player} has passed stage {stage} of the course, which has no such stage."
        for player, stage in await tx.run(sql, len(Stage))
    ]
    for player, *row in await tx.run(
        "SELECT player, rules, marks, shoe, bets, bankroll FROM learners"
    ):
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
    passed = tuple(mark == "1" for mark in marks)
    return Learner(own, passed, sitting, tuple(map(int, bets.split())), bankroll)
