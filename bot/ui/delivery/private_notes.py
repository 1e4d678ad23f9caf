"""Private notes about a table. Each replaces that player's last, so that none piles up or lies."""

from contextlib import suppress
from typing import Any, NamedTuple

from cachetools import TTLCache

from bot.casino.clock import Clock
from bot.ui.delivery.reply import TOKEN_MS, TROUBLE, Reply
from bot.words import Text

_MOST_KEPT = 20_000
_Key = tuple[int | None, int, str]  # the channel, the user, and any game


class _Note(NamedTuple):
    reply: Reply
    is_passing: bool  # the player's next act at a table would make it untrue


class PrivateNotes:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._last: TTLCache[_Key, _Note] = TTLCache(_MOST_KEPT, TOKEN_MS, clock.elapsed)

    async def send(
        self, reply: Reply, text: Text | None = None, is_passing: bool = False, **parts: Any
    ) -> bool:
        """Tell the asker alone, and say whether that arrived."""
        await reply.private(text, **parts)
        self.keep(reply, is_passing)
        return reply.has_told

    def keep(self, reply: Reply, is_passing: bool = False, game: str = "") -> None:
        """Make a reply's private answer, if it gave one, the asker's only note in the channel.

        The screen of a `game` is still in use, so only a newer one of that game replaces it.
        """
        key = _key(reply, game)
        if not reply.has_told or ((last := self._last.get(key)) and last.reply is reply):
            return
        self.clear_passing(reply)
        self._clear(key)
        self._last[key] = _Note(reply, is_passing)

    def clear_passing(self, reply: Reply) -> None:
        """Delete the asker's earlier hint, refusal or goodbye, now that they have acted again."""
        note = self._last.get(_key(reply))
        if note and note.is_passing and note.reply is not reply:
            self._clear(_key(reply))

    def _clear(self, key: _Key) -> None:
        note = self._last.pop(key, None)
        if note:
            self._clock.start(_delete(note.reply))


def _key(reply: Reply, game: str = "") -> _Key:
    return reply.interaction.channel_id, reply.interaction.user.id, game


async def _delete(reply: Reply) -> None:
    with suppress(*TROUBLE):  # they may have dismissed it
        await reply.take_back()
