"""How a server's casino is doing, for its managers."""

from collections import Counter
from collections.abc import AsyncIterator
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple

from bot.casino.casino import Casino
from bot.store import DAY_MS
from cogs.admin import queries
from cogs.admin.queries import Holder, Overview

_DAYS = 31  # enough for any month


class Report(NamedTuple):
    """`today`, `monday` and `first_of_month` are numbered as the overview's days are."""

    overview: Overview
    today: int
    monday: int
    first_of_month: int
    tables: Counter[int]  # those with somebody seated, by channel


def date_of(day: int) -> date:
    return date(1970, 1, 1) + timedelta(day)


async def read_report(casino: Casino, guild: int) -> Report:
    today = casino.clock.now() // DAY_MS
    found = Overview(today - _DAYS + 1)
    add = partial(queries.add_slice, overview=found, guild=guild)
    after: int | None = 0
    while after is not None:
        after = await casino.database.read(partial(add, after=after))
    tables, now = await casino.tables.in_use(guild), casino.clock.now()
    channels = Counter(live.address.channel for live in tables if live.state.seated(now))
    day = date_of(today)
    return Report(found, today, today - day.weekday(), today - day.day + 1, channels)


async def balances(casino: Casino, guild: int) -> AsyncIterator[Holder]:
    after = 0
    while found := await casino.database.read(partial(queries.holders, guild=guild, after=after)):
        for holder in found:
            if holder.has_wallet:
                yield holder
        after = found[-1].user
