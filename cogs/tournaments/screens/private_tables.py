"""Keeping an entrant's private table current. Its edits go one at a time, so none overtakes."""

import asyncio
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

from bot.casino.casino import Casino
from bot.casino.tables.live_table import LiveTable
from bot.ui.delivery.answer import Answer
from bot.ui.delivery.reply import TROUBLE, Reply
from bot.ui.images.card_emojis import CardEmojis
from cogs.tournaments.logic.entrants import Entrants, Seat
from cogs.tournaments.queries.schedule import State, Tournament
from cogs.tournaments.screens.table import table_embed, table_view


class _Screen:
    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.reply: Reply | None = None  # the latest, for its language
        self.message: Answer | None = None
        self.tournament: Tournament | None = None
        self.version = 0


class PrivateTables:
    def __init__(self, casino: Casino, entrants: Entrants, emojis: CardEmojis) -> None:
        self._entrants = entrants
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
            screen.reply, screen.message = reply, reply.latest
            screen.tournament, screen.version = seat.tournament, version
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
        reply, table, now = screen.reply, screen.message, self._casino.clock.now()
        if reply and table and screen.tournament and live.players and not table.has_lapsed(now):
            # The standings may have frozen since the clock acted.
            seat = self._entrants.seat_at(live) or Seat(
                screen.tournament._replace(state=State.ENDED), live, *live.players
            )
            screen.version = live.state.version
            with suppress(*TROUBLE):  # they may have dismissed it
                await table.edit(**self._draw(reply, seat, None))

    async def _shown(self, live: LiveTable, version: int) -> None:
        live.shown_version = max(live.shown_version, version)
        await self._casino.visibility.shown(live)

    def _draw(self, reply: Reply, seat: Seat, stake: int | None) -> dict[str, Any]:
        now, place = self._casino.clock.now(), self._entrants.place(seat)
        return {
            "embed": table_embed(seat, place, self._emojis, now, reply.say),
            "view": table_view(seat, stake, now, reply.say),
        }
