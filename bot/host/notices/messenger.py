"""Sending the owner one message a day at most for each cause, and one when it is over."""

import logging
from contextlib import suppress

import discord

from bot.casino.clock import Clock
from bot.casino.scheduler import NotYet
from bot.host.notices import causes
from bot.host.notices.causes import Cause
from bot.store import DAY_MS, Database, Transaction, Unavailable, meta
from bot.ui.application import owners
from bot.ui.delivery import posts
from bot.ui.delivery.reply import TROUBLE
from bot.words import Message, language

log = logging.getLogger(__name__)

_PREFIX = "notice_"
_LOCALE, _REFUSED, _NOT_OVER = "locale", "refused", "_not_over"
HOW_TO_OPEN_DMS = (
    "The bot could not send its owner a DM about a problem. Join a server that has the bot, allow "
    "direct messages from that server's members, unblock the bot, and then restart it."
)


async def was_refused(tx: Transaction) -> bool:
    """Say whether Discord refused the latest message to every owner."""
    return bool(await meta.get(tx, _PREFIX + _REFUSED))


class Notes:
    """Values that all processes share. They are in memory too, for while the database is away."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.values: dict[str, str] = {}
        self.unsaved: dict[str, str] = {}

    def set(self, key: str, value: str) -> None:
        """An empty value deletes the note."""
        if self.values.get(key, "") != value:
            self.values[key] = self.unsaved[key] = value

    async def sync(self) -> None:
        """Save this process's notes, and learn the others'."""
        saving = dict(self.unsaved)

        async def work(tx: Transaction) -> dict[str, str]:
            for key, value in saving.items():
                await (
                    meta.put(tx, _PREFIX + key, value) if value else meta.drop(tx, _PREFIX + key)
                )
            return await meta.starting_with(tx, _PREFIX)

        with suppress(Unavailable):
            stored = await self._database.write(work)
            self.unsaved = dict(self.unsaved.items() - saving.items())
            self.values = stored | self.unsaved


class Messenger:
    def __init__(self, client: discord.Client, notes: Notes, clock: Clock) -> None:
        self._client = client
        self._notes = notes
        self._clock = clock
        self._refused_at: dict[Cause, int] = {}  # not stored, so that a restart tries again

    def learn_language(self, interaction: discord.Interaction) -> None:
        """Discord tells a user's language only with their commands and presses."""
        if interaction.user.id in owners(self._client):
            self._notes.set(_LOCALE, interaction.locale.value)

    async def retry_closed_dms(self) -> None:
        if refused_at := self._notes.values.get(_REFUSED):
            await self._send(causes.REACHED, refused_at)

    async def report(self, cause: Cause, trouble: Message | None) -> None:
        """Say how things stand, as often as you like. Raise NotYet if Discord gives no answer."""
        if not self._is_due(cause, trouble):
            return
        await self._notes.sync()  # another process may have told them
        if not self._is_due(cause, trouble):
            return
        name, now = cause.name.lower(), self._clock.now()
        # Two processes that send at once have the same key, and Discord then posts one message.
        key = f"{name} {self._notes.values.get(name)} {bool(trouble)}"
        has_arrived = await self._send(trouble or causes.over(cause), key)
        if not trouble:
            self._notes.set(name + _NOT_OVER, "")
        elif has_arrived:
            self._notes.set(name, str(now))
            self._notes.set(name + _NOT_OVER, "1")
        else:
            self._refused_at[cause] = now

    def is_open(self, cause: Cause) -> bool:
        """Say whether the owner has heard of this trouble, and not yet of its end."""
        return bool(self._notes.values.get(cause.name.lower() + _NOT_OVER))

    def _is_due(self, cause: Cause, trouble: Message | None) -> bool:
        if not trouble:
            return self.is_open(cause)
        told_at = int(self._notes.values.get(cause.name.lower(), 0))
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
