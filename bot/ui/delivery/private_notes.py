"""Private notes about a table. Each replaces that player's last, so that none piles up or lies."""

from collections import OrderedDict
from contextlib import suppress
from typing import Any, NamedTuple

from bot.casino.clock import Clock
from bot.ui.delivery.reply import TROUBLE, Reply
from bot.words import Text

_TOKEN_MS = 14 * 60_000  # Discord lets an answer be deleted for 15 minutes


class _Note(NamedTuple):
    reply: Reply
    sent: int
    is_passing: bool  # the player's next act at a table would make it untrue


class PrivateNotes:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._last: OrderedDict[tuple[int | None, int], _Note] = OrderedDict()

    async def send(
        self, reply: Reply, text: Text | None = None, is_passing: bool = False, **parts: Any
    ) -> bool:
        """Tell the asker alone, and say whether that arrived."""
        await reply.private(text, **parts)
        self.keep(reply, is_passing)
        return reply.has_told

    def keep(self, reply: Reply, is_passing: bool = False) -> None:
        """Make a reply's private answer, if it gave one, the asker's only note in the channel."""
        last, now = self._last.get(_key(reply)), self._clock.elapsed()
        if not reply.has_told or (last and last.reply is reply):
            return
        self._clear(reply)
        self._last[_key(reply)] = _Note(reply, now, is_passing)
        while now - next(iter(self._last.values())).sent > _TOKEN_MS:
            self._last.popitem(last=False)

    def clear_passing(self, reply: Reply) -> None:
        """Delete the asker's earlier hint, refusal or goodbye, now that they have acted again."""
        note = self._last.get(_key(reply))
        if note and note.is_passing and note.reply is not reply:
            self._clear(reply)

    def _clear(self, reply: Reply) -> None:
        note = self._last.pop(_key(reply), None)
        if note and self._clock.elapsed() - note.sent < _TOKEN_MS:
            self._clock.start(_delete(note.reply))


def _key(reply: Reply) -> tuple[int | None, int]:
    return reply.interaction.channel_id, reply.interaction.user.id


async def _delete(reply: Reply) -> None:
    with suppress(*TROUBLE):  # they may have dismissed it
        await reply.take_back()
