"""Taking the buttons off the messages that a table has left behind, however busy the channel."""

import asyncio
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import discord

from bot.casino.clock import Clock
from bot.casino.scheduler import Scheduler
from bot.ui.buttons import read_id
from bot.ui.delivery import posts
from bot.ui.delivery.reply import TROUBLE, Answer

_RETIRING = "Taking the buttons off message"
_LOOK_BACK, _LOOK_SECONDS = 100, 5


class OldMessage(NamedTuple):
    channel: int
    id: int
    keeps_result: bool  # a result may stay, but an old hand, countdown or invitation would mislead
    command: Answer | None = None  # if it answered a command, whose token can edit it


class Found(NamedTuple):
    """A table's message that still has buttons, and the version that they were drawn at."""

    message: OldMessage
    version: int


class OldMessages:
    def __init__(self, client: discord.Client, scheduler: Scheduler, clock: Clock) -> None:
        # The actions of which a table's message always has one. A feature adds its own.
        self.table_marks = {"stand", "decline", "bet"}
        self._scheduler = scheduler
        self._client = client
        self._clock = clock
        self._queues: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def retire(self, old: OldMessage, link: str) -> None:
        """Swap an old message's buttons for a link. If every try fails, its next press does it."""
        parts = {"content": link, "view": None} | ({} if old.keeps_result else {"embed": None})
        self._scheduler.after(0, (_RETIRING, old.id), partial(self._try, old, parts))

    async def find(self, channel: int, table: int) -> list[Found] | None:
        """Return a table's recent messages that have buttons, newest first. None: we can't look."""
        try:
            asking = self._client.http.logs_from(channel, _LOOK_BACK)
            latest = await posts.within(_LOOK_SECONDS, self._client, asking)
        except TROUBLE:
            return None
        found = []
        for message in latest:
            is_ours = self._client.user and int(message["author"]["id"]) == self._client.user.id
            versions = _versions(message, table) if is_ours else {}
            if marks := versions.keys() & self.table_marks:
                old = OldMessage(channel, int(message["id"]), "review" in versions)
                found.append(Found(old, versions[marks.pop()]))
        return found if latest else None  # without Read Message History, Discord lists nothing

    async def _try(self, old: OldMessage, parts: dict[str, Any]) -> None:
        if old.command and not old.command.has_lapsed(self._clock.now()):
            with suppress(*TROUBLE):  # the channel's rate limit doesn't count this
                await old.command.edit(**parts)
                return
        # One at a time, so that none runs out of time in the queue, or holds up a table in play.
        async with self._queues.setdefault(old.channel, asyncio.Lock()):
            try:
                await self._edit_by_id(old, parts)
            except TROUBLE as error:
                if not posts.is_final(error):
                    again = partial(self._try, old._replace(command=None), parts)
                    self._scheduler.retry((_RETIRING, old.id), again)

    async def _edit_by_id(self, old: OldMessage, parts: dict[str, Any]) -> None:
        where = self._client, old.channel, old.id
        if not await posts.edit(*where, **parts) and not old.keeps_result:
            await posts.delete(*where)


def _versions(message: Any, table: int) -> dict[str, int]:
    """Return the last number of each button that names this table, by the button's action."""
    buttons = [part for row in message.get("components", ()) for part in row.get("components", ())]
    ids = [read_id(button.get("custom_id", "")) for button in buttons]
    return {action: at[2] for action, at in ids if len(at) == 3 and at[0] == table}
