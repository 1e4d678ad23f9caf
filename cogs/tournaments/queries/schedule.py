"""A tournament's terms, and how far it has got."""

import json
from datetime import datetime, timedelta
from enum import IntEnum, StrEnum
from itertools import count
from typing import NamedTuple

from bot.engine import Rules
from bot.engine.codec import read_rules, write_rules
from bot.store import DAY_MS, Transaction, servers

WEEK_MS = 7 * DAY_MS


class State(StrEnum):
    """These words are stored."""

    OPEN = "open"  # from when it is made until its standings freeze
    ENDED = "ended"
    CANCELLED = "cancelled"


class RolePassed(IntEnum):
    """How passing on the prize role went. These numbers are stored."""

    NO = 0  # and it is tried no more
    YES = 1
    TO_THOSE_PRESENT = 2  # a winner had left the server, and all else worked
    TO_A_LATER_WINNER = 3  # another tournament had ended before it could pass


class Tournament(NamedTuple):
    """Times are in milliseconds, and amounts in hundredths of a chip."""

    id: int
    guild: int
    channel: int
    announce_at: int
    starts_at: int
    ends_at: int
    hands: int
    stack: int  # what each entrant starts with
    rules: Rules
    prizes: tuple[int, ...] = ()  # from first place down
    role: int | None = None
    repeat_ms: int = 0  # how long each one of a weekly series lasts; 0 if it is held once
    state: State = State.OPEN
    message: int | None = None  # the announcement
    role_passed: int | None = None  # a `RolePassed`, once that is settled
    told: int = 0  # 1 once the jobs that follow its end are stored
    podium: int | None = None  # that message
    role_trouble: str | None = None  # a `RoleTrouble`
    series_start: int = 0  # when the first of its weekly series started, unless this is that one

    def is_running(self, now: int) -> bool:
        """Say whether it takes entries and bets."""
        return self.state is State.OPEN and self.starts_at <= now < self.ends_at


_FIELDS = Tournament._fields


async def create(tx: Transaction, new: Tournament) -> Tournament:
    """Store a tournament in a server that has no open one, and return it with its id."""
    stored = {"rules": json.dumps(write_rules(new.rules)), "prizes": json.dumps(new.prizes)}
    values = list((new._asdict() | stored).values())
    await tx.insert(f"tournaments ({', '.join(_FIELDS[1:])})", [values[1:]])
    made = await current(tx, new.guild)
    assert made
    return made


async def repeat(tx: Transaction, ended: Tournament, now: int) -> None:
    """Store the next of a weekly series. Weeks that passed while the bot was down are left out.

    It starts when the server's clocks show what they did at the start of the first.
    """
    zone = (await servers.load(tx, ended.guild)).settings.zone
    first = ended.series_start or ended.starts_at
    local = datetime.fromtimestamp(first / 1000, zone)
    for weeks in count(round((ended.starts_at - first) / WEEK_MS) + 1):
        starts = round((local + timedelta(weeks=weeks)).timestamp() * 1000)
        if (ends := starts + ended.repeat_ms) > now:
            break
    following = ended._replace(announce_at=starts, starts_at=starts, ends_at=ends)
    await create(tx, following._replace(message=None, series_start=first))


async def get(tx: Transaction, guild: int, number: int, lock: bool = False) -> Tournament | None:
    ending = tx.FOR_UPDATE if lock else ""
    return next(iter(await _select(tx, f"guild = ? AND id = ? {ending}", guild, number)), None)


async def current(tx: Transaction, guild: int) -> Tournament | None:
    return next(iter(await _select(tx, "guild = ? AND state = 'open'", guild)), None)


async def past(tx: Transaction, guild: int, most: int) -> list[Tournament]:
    """Return a server's ended tournaments, newest first."""
    return await _select(tx, "guild = ? AND state = 'ended' ORDER BY id DESC LIMIT ?", guild, most)


async def unfinished(tx: Transaction) -> list[Tournament]:
    """Return those that are open, or that are over and have yet to have their jobs stored."""
    return await _select(tx, "told = 0 ORDER BY id")


async def every(tx: Transaction) -> list[Tournament]:
    return await _select(tx, "TRUE ORDER BY id")


async def update(tx: Transaction, number: int, /, **values: int | str | None) -> None:
    assignments = ", ".join(f"{column} = ?" for column in values)
    await tx.run(f"UPDATE tournaments SET {assignments} WHERE id = ?", *values.values(), number)


async def cancel(tx: Transaction, guild: int) -> None:
    """Cancel a server's open tournament, if it has one, and with it any weekly series."""
    await tx.run(
        "UPDATE tournaments SET state = 'cancelled' WHERE guild = ? AND state = 'open'", guild
    )


async def _select(tx: Transaction, where: str, *parameters: int) -> list[Tournament]:
    rows = await tx.run(f"SELECT {', '.join(_FIELDS)} FROM tournaments WHERE {where}", *parameters)
    found = []
    for row in rows:
        values = dict(zip(_FIELDS, row, strict=True))
        values["rules"] = read_rules(json.loads(values["rules"]))
        values["prizes"] = tuple(json.loads(values["prizes"]))
        values["state"] = State(values["state"])
        found.append(Tournament(**values))
    return found
