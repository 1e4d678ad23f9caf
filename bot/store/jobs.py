"""Work that must happen once, such as giving a prize role. It is a row until it is done."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from bot.store.database import Transaction


class Job(NamedTuple):
    """`facts` are numbers and keys that say what to do. They never hold a person's id or name."""

    guild: int
    kind: str
    subject: int  # such as a tournament's id. A server has one job of a kind for each subject
    due: int
    facts: Mapping[str, Any] = {}


_WHICH = "guild = ? AND kind = ? AND subject = ?"


async def add(tx: Transaction, job: Job) -> None:
    """Store a job in the transaction that causes it, in place of any for the same subject."""
    await tx.insert(
        "jobs (guild, kind, subject, due, facts)",
        [(*job[:4], json.dumps(job.facts))],
        "ON CONFLICT (guild, kind, subject)"
        " DO UPDATE SET due = excluded.due, facts = excluded.facts",
    )


async def waiting(tx: Transaction, guild: int | None = None) -> list[Job]:
    """Return a server's jobs, or everyone's, the most urgent first."""
    only, parameters = ("WHERE guild = ?", [guild]) if guild else ("", [])
    rows = await tx.run(
        f"SELECT guild, kind, subject, due, facts FROM jobs {only} ORDER BY due, 1, 2, 3",
        *parameters,
    )
    return [Job._make([*row[:4], json.loads(row[4])]) for row in rows]


async def is_waiting(tx: Transaction, job: Job) -> bool:
    """Say whether a job has been neither done nor moved to another time."""
    return bool(await tx.one(f"SELECT 1 FROM jobs WHERE {_WHICH} AND due = ?", *job[:4]))


async def finish(tx: Transaction, job: Job) -> None:
    await tx.run(f"DELETE FROM jobs WHERE {_WHICH} AND due = ?", *job[:4])
