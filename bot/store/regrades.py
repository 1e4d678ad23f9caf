"""New grades for a player's season, kept aside until they can replace the old ones whole."""

import json
from collections import Counter
from dataclasses import asdict
from typing import NamedTuple

from bot.coach.mistakes import Mistake
from bot.store import results
from bot.store.account import Account
from bot.store.database import Transaction
from bot.store.results import Skill
from bot.store.ungraded import Place


class Regrade(NamedTuple):
    """The totals of the season's rounds up to number `graded`."""

    season: int
    graded: int
    skill: Skill
    mistakes: Counter[Mistake]


async def first_after(tx: Transaction, guild: int) -> Place | None:
    """Return a player to grade again, from the next server that has one."""
    row = await tx.one(
        "SELECT guild, player FROM regrades WHERE guild > ? ORDER BY guild, player LIMIT 1", guild
    )
    return Place(*row) if row else None


async def load(tx: Transaction, player: int) -> Regrade | None:
    row = await tx.one("SELECT season, graded, totals FROM regrades WHERE player = ?", player)
    if not row:
        return None
    totals = json.loads(row[2])
    made = Counter({Mistake(*facts): times for *facts, times in totals.pop("mistakes", ())})
    return Regrade(row[0], row[1], Skill(**totals), made)


async def save(tx: Transaction, player: int, regrade: Regrade) -> None:
    made = [[*mistake, times] for mistake, times in regrade.mistakes.items()]
    totals = json.dumps(asdict(regrade.skill) | {"mistakes": made})
    await tx.run(
        "UPDATE regrades SET graded = ?, totals = ? WHERE player = ?",
        regrade.graded,
        totals,
        player,
    )


async def finish(tx: Transaction, account: Account, regrade: Regrade) -> None:
    """Put the new grades in the place of the old."""
    await tx.run("DELETE FROM mistakes WHERE player = ? AND season = ?", account.id, account.season)
    await results.save_grades(tx, account, regrade.skill, [], regrade.mistakes)
    await drop(tx, account.id)


async def drop(tx: Transaction, player: int) -> None:
    await tx.run("DELETE FROM regrades WHERE player = ?", player)
