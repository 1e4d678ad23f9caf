"""Each player's rounds, and what grading has made of them."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass
from typing import NamedTuple

from bot.coach.grading import Mistake
from bot.engine import Move
from bot.engine.transcript import Line
from bot.store import event_log
from bot.store.account import Account
from bot.store.database import Transaction, marks
from bot.words import Message, figure, msg, plural

MIN_DECISIONS = 50  # for a place on the accuracy leaderboard
_MISTAKE = "move, hand, total, upcard, best"


class Result(NamedTuple):
    n: int
    at: int
    channel: int
    table: int
    round: int
    bet: int
    net: int
    spare: int
    profit: int
    expected: int | None


@dataclass
class Skill:
    """The costs are expected values, in hundredths of a chip. They are never paid."""

    decisions: int = 0
    correct: int = 0
    week: int = 0
    week_decisions: int = 0
    week_correct: int = 0
    edge_cost: float = 0.0
    mistake_cost: float = 0.0
    forced_cost: float = 0.0  # of the moves that the table made for the player
    last_week_accuracy: int | None = None  # in the week before `week`

    def in_words(self) -> Message:
        if not self.decisions:
            return msg("No moves have been graded yet.")
        return plural(
            "Accuracy: **{share}** of {count} move.",
            "Accuracy: **{share}** of {count} moves.",
            self.decisions,
            # Rounded down, so that only a perfect record shows as 100%.
            share=figure(self.correct * 1000 // self.decisions / 1000, ".1%"),
        )

    def begin_week(self, week: int) -> None:
        follows, ended = self.week == week - 1, _accuracy(self.week_correct, self.week_decisions)
        self.last_week_accuracy = ended if follows else None
        self.week, self.week_decisions, self.week_correct = week, 0, 0


def _accuracy(correct: int, decisions: int) -> int | None:
    return correct * 10**6 // decisions if decisions >= MIN_DECISIONS else None


async def results(tx: Transaction, player: int, numbers: Collection[int]) -> list[Result]:
    """Return those of a player's rounds that have these numbers, oldest first."""
    if not numbers:
        return []
    rows = await tx.run(
        "SELECT n, at, channel, table_no, round, bet, net, spare, profit, expected FROM results"
        f" WHERE player = ? AND n IN ({marks(numbers)}) ORDER BY n",
        player,
        *numbers,
    )
    return [Result(*row) for row in rows]


async def spare(tx: Transaction, player: int, channel: int, table: int, round_: int) -> int:
    """Return what a player's wallet held just before one of their rounds was paid."""
    found: int = await tx.value(
        "SELECT spare FROM results WHERE player = ? AND channel = ? AND table_no = ? AND round = ?"
        " ORDER BY n DESC LIMIT 1",
        player,
        channel,
        table,
        round_,
    )
    return found


async def with_events(
    tx: Transaction, account: Account, numbers: Collection[int]
) -> list[tuple[Result, list[Line]]]:
    """Return rounds with their events, of which there are none where the log is damaged."""
    found = []
    for result in await results(tx, account.id, numbers):
        lines = None
        with suppress(event_log.Damaged):
            where = result.channel, result.table, result.round
            lines = await event_log.read_round(tx, account.guild, *where)
        found.append((result, lines or []))
    return found


async def skill(tx: Transaction, account: Account) -> Skill:
    row = await tx.one(
        "SELECT decisions, correct, week, week_decisions, week_correct, edge_cost, mistake_cost,"
        " forced_cost, last_week_accuracy FROM skills WHERE id = ? AND season = ?",
        account.id,
        account.season,
    )
    return Skill(*row) if row else Skill()


async def mistakes(tx: Transaction, account: Account) -> list[tuple[Mistake, int]]:
    """Return the season's mistakes and how often each was made, the commonest first."""
    rows = await tx.run(
        f"SELECT {_MISTAKE}, times FROM mistakes WHERE player = ? AND season = ?"
        f" ORDER BY times DESC, {_MISTAKE}",
        account.id,
        account.season,
    )
    return [
        (Mistake(Move(move), hand, total, upcard, Move(best)), times)
        for move, hand, total, upcard, best, times in rows
    ]


async def save_grades(
    tx: Transaction, account: Account, totals: Skill, made: Counter[Mistake]
) -> None:
    """Store a player's totals, and add to their mistakes."""
    ranks = [_accuracy(totals.correct, totals.decisions)]
    ranks.append(_accuracy(totals.week_correct, totals.week_decisions))
    await tx.run("DELETE FROM skills WHERE id = ?", account.id)
    await tx.insert(
        "skills (id, guild, season, decisions, correct, week, week_decisions, week_correct,"
        " edge_cost, mistake_cost, forced_cost, last_week_accuracy, accuracy, week_accuracy)",
        [(account.id, account.guild, account.season, *astuple(totals), *ranks)],
    )
    await tx.insert(
        f"mistakes (player, season, {_MISTAKE}, times)",
        [(account.id, account.season, *mistake, times) for mistake, times in made.items()],
        f"ON CONFLICT (player, season, {_MISTAKE})"
        " DO UPDATE SET times = mistakes.times + excluded.times",
    )


async def save_expected(tx: Transaction, player: int, expected: Sequence[tuple[int, int]]) -> None:
    """Store the season's expected result after each round n."""
    await tx.run_many(
        "UPDATE results SET expected = ? WHERE player = ? AND n = ?",
        [(amount, player, n) for n, amount in expected],
    )
