"""What tables share in the channels that the bot can read, such as clearing up old messages."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import discord
from cachetools import LRUCache

from bot.casino.casino import Casino
from bot.store import Address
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
    version: int = 0  # that its buttons were drawn at, if a search found it


class Channels:
    def __init__(self, client: discord.Client, casino: Casino) -> None:
        self.client = client
        self.casino = casino
        # By channel, the last table or ping that the bot posted there.
        self.last_posts: LRUCache[int, int] = LRUCache(20_000)
        self.looked = 0  # when Discord was last asked what lies below any table
        self._queues: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def retire(self, old: OldMessage, link: str) -> None:
        """Swap an old message's buttons for a link. If every try fails, its next press does it."""
        parts = {"content": link, "view": None} | ({} if old.keeps_result else {"embed": None})
        self.casino.scheduler.after(0, (_RETIRING, old.id), partial(self._try, old, parts))

    async def find(self, address: Address, marks: Collection[str]) -> list[OldMessage] | None:
        """Return a table's recent messages that have buttons, newest first. None: we can't look."""
        _, channel, table = address
        try:
            asking = self.client.http.logs_from(channel, _LOOK_BACK)
            latest = await posts.within(_LOOK_SECONDS, self.client, asking)
        except TROUBLE:
            return None
        found = []
        for message in latest:
            is_ours = self.client.user and int(message["author"]["id"]) == self.client.user.id
            versions = _versions(message, table) if is_ours else {}
            if marked := versions.keys() & marks:
                is_result, version = "review" in versions, versions[marked.pop()]
                found.append(OldMessage(channel, int(message["id"]), is_result, version=version))
        return found if latest else None  # without Read Message History, Discord lists nothing

    async def _try(self, old: OldMessage, parts: dict[str, Any]) -> None:
        if old.command and not old.command.has_lapsed(self.casino.clock.now()):
            with suppress(*TROUBLE):  # the channel's rate limit doesn't count this
                await old.command.edit(**parts)
                return
        # One at a time, so that none runs out of time in the queue, or holds up a table in play.
        where = self.client, old.channel, old.id
        async with self._queues.setdefault(old.channel, asyncio.Lock()):
            try:
                if not await posts.edit(*where, **parts) and not old.keeps_result:
                    await posts.delete(*where)
            except TROUBLE as error:
                if not posts.is_final(error):
                    again = partial(self._try, old._replace(command=None), parts)
                    self.casino.scheduler.retry((_RETIRING, old.id), again)


def _versions(message: Any, table: int) -> dict[str, int]:
    """Return the last number of each button that names this table, by the button's action."""
    buttons = [part for row in message.get("components", ()) for part in row.get("components", ())]
    ids = [read_id(button.get("custom_id", "")) for button in buttons]
    return {action: at[2] for action, at in ids if len(at) == 3 and at[0] == table}
