"""How a server's casino is doing, for its managers."""

from collections import Counter
from collections.abc import AsyncIterator
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple

from bot.casino.casino import Casino
from bot.store.account import DAY_MS
from cogs.admin import queries as overview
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


class Status:
    def __init__(self, casino: Casino) -> None:
        self._database = casino.database
        self._tables = casino.tables
        self._clock = casino.clock

    async def report(self, guild: int) -> Report:
        today = self._clock.now() // DAY_MS
        found = Overview(today - _DAYS + 1)
        add = partial(overview.add_slice, overview=found, guild=guild)
        after: int | None = 0
        while after is not None:
            after = await self._database.read(partial(add, after=after))
        tables, now = await self._tables.in_use(guild), self._clock.now()
        channels = Counter(live.address.channel for live in tables if live.state.seated(now))
        day = date_of(today)
        return Report(found, today, today - day.weekday(), today - day.day + 1, channels)

    async def balances(self, guild: int) -> AsyncIterator[list[Holder]]:
        after = 0
        while found := await self._database.read(
            partial(overview.holders, guild=guild, after=after)
        ):
            yield [holder for holder in found if holder.has_wallet]
            after = found[-1].user
