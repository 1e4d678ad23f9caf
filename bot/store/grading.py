"""Who has rounds to be graded, and how far the grading of each has got.

A migration lists players in `regrades` when a release changes how rounds are graded. Their new
totals are kept there until they cover the same rounds as the old ones, which they then replace.
"""

import json
from collections import Counter
from dataclasses import asdict
from typing import NamedTuple

from bot.coach.grading import Mistake
from bot.store import results
from bot.store.account import Account
from bot.store.database import Transaction
from bot.store.results import Skill


class Cursor(NamedTuple):
    """A position in the order in which players are graded. Player 0 starts a server."""

    guild: int = 0
    player: int = 0


class Progress(NamedTuple):
    """`skill` covers the season's rounds up to number `graded`. `mistakes` are not stored yet."""

    graded: int
    skill: Skill
    mistakes: Counter[Mistake]
    is_regrade: bool


async def next_after(tx: Transaction, cursor: Cursor) -> Cursor | None:
    """Return the next player who has rounds to be graded, for the first time or again."""
    found = []
    for sql in (
        "SELECT guild, id FROM players WHERE graded < played AND (guild, id) > (?, ?)",
        "SELECT guild, player FROM regrades WHERE (guild, player) > (?, ?)",
    ):
        found += [Cursor(*row) for row in await tx.run(f"{sql} ORDER BY 1, 2 LIMIT 1", *cursor)]
    return min(found, default=None)


async def load(tx: Transaction, account: Account) -> Progress:
    sql = "SELECT graded, totals FROM regrades WHERE player = ? AND season = ?"
    if not (row := await tx.one(sql, account.id, account.season)):
        return Progress(account.graded, await results.skill(tx, account), Counter(), False)
    totals = json.loads(row[1])
    made = Counter({Mistake(*facts): times for *facts, times in totals.pop("mistakes", ())})
    return Progress(row[0], Skill(**totals), made, True)


async def save(tx: Transaction, account: Account, progress: Progress) -> None:
    """Store the totals. It may change `account`, which the caller then saves."""
    graded, skill, mistakes, is_regrade = progress
    if graded < account.graded:
        made = [[*mistake, times] for mistake, times in mistakes.items()]
        sql = "UPDATE regrades SET graded = ?, totals = ? WHERE player = ?"
        await tx.run(sql, graded, json.dumps(asdict(skill) | {"mistakes": made}), account.id)
        return
    if is_regrade:
        sql = "DELETE FROM mistakes WHERE player = ? AND season = ?"
        await tx.run(sql, account.id, account.season)
    await tx.run("DELETE FROM regrades WHERE player = ?", account.id)  # even an old season's
    await results.save_grades(tx, account, skill, mistakes)
    account.graded = graded
