"""Telling the application's owner, in a DM, when a person is needed.

Every process watches its own tables. What all of them share is left to the one that makes the
backups. While nothing is wrong, a look costs a serverless database no query. No error's own text is
passed on, as it could hold a secret or a name.
"""

import logging
import shutil
from contextlib import suppress

import discord

from bot.casino.clock import Clock
from bot.casino.scheduler import NotYet
from bot.host.backups import files
from bot.host.backups.daily import DailyBackups
from bot.host.client import Cutcard
from bot.host.health import DatabaseCheck
from bot.host.settings import Settings
from bot.store import DAY_MS, Database, Fault, Transaction, Unavailable, meta, tables
from bot.store.connect import sqlite_path
from bot.store.event_log import Damaged
from bot.ui.application import owners
from bot.ui.delivery import posts
from bot.ui.delivery.reply import TROUBLE
from bot.words import Message, figure, joined, language, msg

log = logging.getLogger(__name__)

_LOOK_SECONDS = 20
_AWAY_MS = 5 * 60 * 1000
_WARNING_BYTES = 200 * 10**6  # before the disk is too full for a backup
_PREFIX = "notice_"  # of each note's key in `meta`
_LOCALE, _REFUSED, _NOT_OVER, _DAMAGED = "locale", "refused", "_not_over", "damaged_"
DMS_REFUSED = _PREFIX + _REFUSED  # it is set while no owner can be reached
HOW_TO_OPEN_DMS = (
    "The bot could not send its owner a DM about a problem. Join a server that has the bot, allow "
    "direct messages from that server's members, unblock the bot, and then restart it."
)
_FAILED = {
    "backup": msg(
        "**Today's backup failed.** Players can still play, and I will try again every hour. To "
        "find the cause, run `cutcard doctor` where I am hosted, and check my log."
    ),
    "audit": msg(
        "**The daily audit failed.** The casino's records, and any new backup, may be damaged. Run "
        "`cutcard audit` where I am hosted to see what is wrong. If it finds damage but names no "
        "table to release, restore an earlier backup."
    ),
    "database": msg(
        "**I have not been able to use my database for five minutes**, so nobody can play. Check "
        "that the database is running and has free space. For details, run `cutcard doctor` where "
        "I am hosted."
    ),
}
_OVER = {
    "backup": msg("Backups work again."),
    "audit": msg("The audit passes again."),
    "database": msg("My database works again, and everyone can play."),
    "disk": msg("My disk has enough free space again."),
    "table": msg("No damaged tables are left."),
}


class Watch:
    """Looks for trouble three times a minute."""

    def __init__(
        self, bot: Cutcard, settings: Settings, check: DatabaseCheck, backups: DailyBackups
    ) -> None:
        self._database, self._clock = bot.casino.database, bot.casino.clock
        self._scheduler = bot.casino.scheduler
        self._settings = settings
        self._check = check
        self._backups = backups
        self._notes = _Notes(self._database)
        self._messenger = _Messenger(bot, self._notes, self._clock)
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
            await report("database", None)
        elif self._clock.elapsed() - away_since >= _AWAY_MS:
            await report("database", _FAILED["database"])
        for cause, has_failed in dict(self._backups.has_failed).items():
            await report(cause, _FAILED[cause] if has_failed else None)
        url = self._settings.database_url
        if self._settings.backups_kept or sqlite_path(url):
            free = shutil.disk_usage(files.disk_of(files.home_of(url))).free
            is_low = free < files.room_needed(self._backups.stored_bytes) + _WARNING_BYTES
            low = msg(
                "**My disk is nearly full:** {free} MB is left. When it runs out, backups and then "
                "play will stop. Delete something, or give me a larger disk.",
                free=figure(free // 10**6),
            )
            await report("disk", low if is_low else None)

    async def _look_at_tables(self) -> None:
        """Load each table that was found damaged, as `cutcard release` may have fixed it."""
        if not (self._damaged() or self._messenger.is_open("table")):
            return
        await self._notes.sync()
        for key in self._damaged():
            channel, number = map(int, key.removeprefix(_DAMAGED).split("_"))
            try:
                await self._database.read(_load, channel, number)
            except Damaged:
                stopped = msg(
                    "**A table's record is damaged**, so I have stopped that table. To refund its "
                    "bets and reopen it, run this where I am hosted: `{command}`",
                    command=f"cutcard release --channel {channel} --table {number}",
                )
                await self._messenger.report("table", stopped)
                return
            self._notes.set(key, "")
        await self._messenger.report("table", None)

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


class _Notes:
    """Values that all processes share. They are in memory too, for while the database is away."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.values: dict[str, str] = {}
        self.unsaved: dict[str, str] = {}

    def set(self, key: str, value: str) -> None:
        """An empty value cancels the note."""
        if self.values.get(key, "") != value:
            self.values[key] = self.unsaved[key] = value

    async def sync(self) -> None:
        """Save this process's notes, and learn the others'."""
        saving = dict(self.unsaved)

        async def work(tx: Transaction) -> dict[str, str]:
            for key, value in saving.items():
                await meta.put(tx, _PREFIX + key, value)
            return await meta.starting_with(tx, _PREFIX)

        with suppress(Unavailable):
            stored = await self._database.write(work)
            self.unsaved = dict(self.unsaved.items() - saving.items())
            self.values = stored | self.unsaved


class _Messenger:
    """Sends one message a day at most for each cause, and one when it is over."""

    def __init__(self, client: discord.Client, notes: _Notes, clock: Clock) -> None:
        self._client = client
        self._notes = notes
        self._clock = clock
        self._refused_at: dict[str, int] = {}  # not stored, so that a restart tries again

    def learn_language(self, interaction: discord.Interaction) -> None:
        """Discord tells a user's language only with their commands and presses."""
        if interaction.user.id in owners(self._client):
            self._notes.set(_LOCALE, interaction.locale.value)

    async def retry_closed_dms(self) -> None:
        if refused_at := self._notes.values.get(_REFUSED):
            reached = msg("My messages reach you now. I will write here whenever I need your help.")
            await self._send(reached, refused_at)

    async def report(self, cause: str, trouble: Message | None) -> None:
        """Say how things stand, as often as you like. Raise NotYet if Discord gives no answer."""
        if not self._is_due(cause, trouble):
            return
        await self._notes.sync()  # another process may have told them
        if not self._is_due(cause, trouble):
            return
        now, text = self._clock.now(), joined(["⚠️", trouble] if trouble else ["✅", _OVER[cause]])
        # Two processes that send at once have the same key, and Discord then posts one message.
        key = f"{cause} {self._notes.values.get(cause)} {bool(trouble)}"
        has_arrived = await self._send(text, key)
        if not trouble:
            self._notes.set(cause + _NOT_OVER, "")
        elif has_arrived:
            self._notes.set(cause, str(now))
            self._notes.set(cause + _NOT_OVER, "1")
        else:
            self._refused_at[cause] = now

    def is_open(self, cause: str) -> bool:
        """Say whether the owner has heard of this trouble, and not yet of its end."""
        return bool(self._notes.values.get(cause + _NOT_OVER))

    def _is_due(self, cause: str, trouble: Message | None) -> bool:
        if not trouble:
            return self.is_open(cause)
        told_at = int(self._notes.values.get(cause, 0))
        return abs(self._clock.now() - max(told_at, self._refused_at.get(cause, 0))) >= DAY_MS

    async def _send(self, message: Message, key: str) -> bool:
        """Say whether any owner got it."""
        text, has_arrived = language(self._notes.values.get(_LOCALE))(message), False
        for owner in owners(self._client):
            try:
                chat = await self._client.create_dm(discord.Object(owner))
                await posts.post(self._client, chat.id, f"{key} {owner}", content=text)
                has_arrived = True
            except TROUBLE as error:
                if getattr(error, "status", 0) not in (400, 403, 404):
                    raise NotYet from error
        if has_arrived:
            self._notes.set(_REFUSED, "")
        elif not self._notes.values.get(_REFUSED):
            log.warning(HOW_TO_OPEN_DMS)
            self._notes.set(_REFUSED, str(self._clock.now()))
        return has_arrived
