"""Keeping an entrant's private table current. Its edits go one at a time, so none overtakes."""

import asyncio
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

from bot.casino.casino import Casino
from bot.casino.live_table import LiveTable
from bot.casino.tournaments.entrants import Seat
from bot.store.tournaments.schedule import State, Tournament
from bot.ui.delivery.reply import TROUBLE, Reply
from bot.ui.images.card_emojis import CardEmojis
from bot.ui.tournament.table import table_embed, table_view

_TOKEN_MS = 14 * 60_000  # a private message can be edited for 15 minutes after a press on it


class _Screen:
    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.reply: Reply | None = None  # the latest, through which the message can be edited
        self.tournament: Tournament | None = None
        self.answered_at = 0
        self.version = 0


class PrivateTables:
    def __init__(self, casino: Casino, emojis: CardEmojis) -> None:
        self._casino = casino
        self._emojis = emojis
        self._screens: WeakKeyDictionary[LiveTable, _Screen] = WeakKeyDictionary()

    async def answer(
        self, reply: Reply, seat: Seat, stake: int | None = None, anew: bool = False
    ) -> None:
        """Draw the table on the message that was pressed or, `anew`, in a private message."""
        screen = self._screens.get(seat.live) or self._screens.setdefault(seat.live, _Screen())
        if screen.lock.locked():
            reply.hurry()
        async with screen.lock:
            version, parts = seat.live.state.version, self._draw(reply, seat, stake)
            await (reply.private(**parts) if anew else reply.update(**parts))
            # After a slow Play, the interaction's own message is the announcement, not the table.
            screen.reply = None if anew and reply.deferred else reply
            screen.tournament = seat.tournament
            screen.answered_at, screen.version = self._casino.clock.elapsed(), version
        await self._shown(seat.live, version)

    async def show(self, live: LiveTable) -> bool:
        """Show what a clock did at a table, if Discord still allows it.

        The table counts as seen in any case, since Play always brings it back.
        """
        screen, version = self._screens.get(live), live.state.version
        if screen and screen.version < version:
            async with screen.lock:
                await self._edit(live, screen)
        await self._shown(live, version)
        return True

    async def _edit(self, live: LiveTable, screen: _Screen) -> None:
        reply, age_ms = screen.reply, self._casino.clock.elapsed() - screen.answered_at
        if reply and screen.tournament and live.players and age_ms < _TOKEN_MS:
            # The standings may have frozen since the clock acted.
            seat = self._casino.entrants.seat_at(live) or Seat(
                screen.tournament._replace(state=State.ENDED), live, *live.players
            )
            screen.version = live.state.version
            with suppress(*TROUBLE):  # they may have dismissed it
                await reply.update(**self._draw(reply, seat, None))

    async def _shown(self, live: LiveTable, version: int) -> None:
        live.shown_version = max(live.shown_version, version)
        await self._casino.visibility.shown(live)

    def _draw(self, reply: Reply, seat: Seat, stake: int | None) -> dict[str, Any]:
        now, place = self._casino.clock.now(), self._casino.entrants.place(seat)
        return {
            "embed": table_embed(seat, place, self._emojis, now, reply.say),
            "view": table_view(seat, stake, now, reply.say),
        }
