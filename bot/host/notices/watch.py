"""Looking, three times a minute, for trouble that needs a person.

Every process watches its own tables. What all of them share is left to the one that makes the
backups. While nothing is wrong, a look costs a serverless database no query.
"""

import shutil
from contextlib import suppress
from functools import partial

from bot.host.backups import files
from bot.host.backups.daily import DailyBackups
from bot.host.client import Cutcard
from bot.host.database_check import DatabaseCheck
from bot.host.notices.causes import Cause, trouble
from bot.host.notices.messenger import Messenger, Notes
from bot.host.settings import Settings
from bot.store import Fault, Transaction, Unavailable, tables
from bot.store.connect import sqlite_path
from bot.store.event_log import Damaged
from bot.words import figure

_LOOK_SECONDS = 20
_AWAY_MS = 5 * 60 * 1000
_WARNING_BYTES = 200 * 10**6  # before the disk is too full for a backup
_DAMAGED = "damaged_"  # with a channel and a table's number, the key of a note


class Watch:
    def __init__(
        self, bot: Cutcard, settings: Settings, check: DatabaseCheck, backups: DailyBackups
    ) -> None:
        self._database, self._clock = bot.casino.database, bot.casino.clock
        self._scheduler = bot.casino.scheduler
        self._settings = settings
        self._check = check
        self._backups = backups
        self._notes = Notes(self._database)
        self._messenger = Messenger(bot, self._notes, self._clock)
        self._transactions = 0  # as they stood when damaged tables were last looked at
        self._database.failed.listen(self._note_damage)
        bot.interacted.listen(self._messenger.learn_language)

    async def start(self) -> None:
        """Call it once the bot has logged in."""
        await self._notes.sync()
        self._scheduler.every(_LOOK_SECONDS, ("Looking for trouble",), self._look)
        if self._settings.holds_backups:
            self._scheduler.after(0, ("Writing to the owner",), self._messenger.retry_closed_dms)

    async def _look(self) -> None:
        is_writable = await self._check.is_writable()
        if self._settings.holds_backups:
            await self._look_at_shared()
        if is_writable and self._transactions != self._database.transactions:
            with suppress(Unavailable):
                await self._look_at_tables()
        if self._notes.unsaved:
            await self._notes.sync()
        self._transactions = self._database.transactions

    async def _look_at_shared(self) -> None:
        report, away_since = self._messenger.report, self._check.away_since
        if away_since is None:
            await report(Cause.DATABASE, None)
        elif self._clock.elapsed() - away_since >= _AWAY_MS:
            await report(Cause.DATABASE, trouble(Cause.DATABASE))
        for cause, is_wrong in self._backups.is_wrong.items():
            await report(cause, trouble(cause) if is_wrong else None)
        url = self._settings.database_url
        if self._settings.backups_kept or sqlite_path(url):
            home = files.home_of(url).resolve()
            free = shutil.disk_usage(next(path for path in home.parents if path.exists())).free
            is_low = free < files.room_needed(self._backups.stored_bytes) + _WARNING_BYTES
            low = trouble(Cause.DISK, free=figure(free // 10**6))
            await report(Cause.DISK, low if is_low else None)

    async def _look_at_tables(self) -> None:
        """Load each table that was found damaged, as `cutcard release` may have mended it."""
        if not (self._damaged() or self._messenger.is_open(Cause.TABLE)):
            return
        await self._notes.sync()
        for key in self._damaged():
            channel, number = map(int, key.removeprefix(_DAMAGED).split("_"))
            try:
                await self._database.read(partial(_load, channel=channel, number=number))
            except Damaged:
                stopped = trouble(Cause.TABLE, channel=channel, table=number)
                await self._messenger.report(Cause.TABLE, stopped)
                return
            self._notes.set(key, "")
        await self._messenger.report(Cause.TABLE, None)

    def _damaged(self) -> list[str]:
        return [key for key, kept in self._notes.values.items() if kept and _DAMAGED in key]

    def _note_damage(self, fault: Fault) -> None:
        if isinstance(fault, Damaged):
            self._notes.set(_DAMAGED + "_".join(map(str, fault.table)), "1")
            self._transactions = 0


async def _load(tx: Transaction, channel: int, number: int) -> None:
    for address, *_ in await tables.extents(tx, channel):
        if address.number == number:
            await tables.load(tx, address, 0)
