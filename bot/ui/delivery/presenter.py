"""Keeping each table's message current, wherever the table is.

A table's edits go one at a time, and each draws its newest state. So none overtakes another, and
presses that wait can share one. If a table cannot be shown, it pauses.
"""

import logging
from collections.abc import Awaitable, Callable
from functools import partial
from weakref import WeakKeyDictionary

import discord

from bot.casino.casino import Casino
from bot.casino.place_names import table_name
from bot.casino.tables.live_table import LiveTable
from bot.engine import Table
from bot.store import Kind
from bot.store.tables import Stored
from bot.ui.delivery import reminders, suspense
from bot.ui.delivery.by_channel import ByChannel
from bot.ui.delivery.by_token import ByToken
from bot.ui.delivery.channels import Channels
from bot.ui.delivery.reply import TROUBLE, Reply
from bot.ui.delivery.screen import Look, Rest, Screen, Transport
from bot.ui.time_to_see import TimeToSee
from bot.words import msg

log = logging.getLogger(__name__)


class Presenter:
    def __init__(self, client: discord.Client, casino: Casino, time_to_see: TimeToSee) -> None:
        self.looks: dict[Kind, Look] = {}
        self._casino = casino
        self._time_to_see = time_to_see
        self._channels = Channels(client, casino)
        self._transports: WeakKeyDictionary[LiveTable, Transport] = WeakKeyDictionary()
        casino.tables.loaded.listen(self._loaded)
        casino.tables.stepped.listen(self._stepped)

    def screen(self, live: LiveTable) -> Screen:
        return self._transport(live).screen

    def link(self, live: LiveTable) -> str | None:
        return self._transport(live).link()

    async def answer(self, reply: Reply, live: LiveTable) -> bool:
        """Answer a press on a table with its new picture, and say whether that is on screen."""
        return await self._answer(reply, live, self._transport(live).answer)

    async def answer_bet(self, reply: Reply, live: LiveTable) -> None:
        """Like `answer`, but a table that chat has buried moves down with its next round."""
        await self._transport(live).look_below(reply)
        await self.answer(reply, live)

    async def answer_anew(self, reply: Reply, live: LiveTable) -> None:
        """Answer with the table as a new message, at the bottom of the channel."""
        is_shown = await self._answer(reply, live, self._transport(live).answer_anew)
        is_waiting = reply.deferred and not (reply.latest or reply.interaction.message)
        if is_shown and is_waiting and (link := self.link(live)):  # it was posted by the channel
            here = msg("{table} is [here]({link}).", table=table_name(live.address), link=link)
            await reply.private(here)

    async def show(self, live: LiveTable) -> bool:
        """Show a table that no press is waiting for. False: it has paused instead."""
        screen = self.screen(live)
        begun = screen.begun
        async with screen.lock:
            return await self._show(live, begun)

    async def _answer(
        self,
        reply: Reply,
        live: LiveTable,
        send: Callable[[Reply, LiveTable, int], Awaitable[Rest]],
    ) -> bool:
        screen, rest = self.screen(live), None
        begun = screen.begun
        if screen.lock.locked():
            reply.hurry()
        async with screen.lock:
            shown, round_ = screen.shown, screen.round
            try:
                rest = await send(reply, live, begun)
            except TROUBLE as error:
                log.warning("An answer at %s did not arrive: %r", live.address, error)
                is_shown = await self._show(live, screen.begun, must_arrive=True)
            else:
                is_shown = True
                if screen.shown > shown:
                    await self._arrived(live, round_, reply.interaction.user.id)
        if rest:
            await rest()
        if not is_shown:
            await reply.private(
                msg(
                    "{table} is saved, but Discord won't let me show it right now. Any hand in "
                    "play waits for up to 15 minutes. Try `/blackjack table` in a moment.",
                    table=table_name(live.address),
                )
            )
        return is_shown

    async def _show(self, live: LiveTable, begun: int, must_arrive: bool = False) -> bool:
        transport, visibility = self._transport(live), self._casino.visibility
        round_, no_access = transport.screen.round, False
        try:
            if await transport.show(live, begun):
                await self._arrived(live, round_)
                return True
            # A hand may time out unseen, but a countdown to a deal must pause.
            if not must_arrive and (live.state.live or not live.state.bets):
                reminders.follow(self._casino, live, transport)
                visibility.out_of_reach(live)
                return True
        except TROUBLE as error:
            log.warning("Cannot show %s: %r", live.address, error)
            no_access = isinstance(error, discord.Forbidden | discord.NotFound)
        await visibility.failed(live, no_access)
        reminders.follow(self._casino, live, transport)
        return False

    async def _arrived(self, live: LiveTable, round_before: int, presser: int = 0) -> None:
        transport = self._transport(live)
        if transport.screen.round > round_before:
            for player in live.players.values():
                if player.user and player.user != presser:
                    self._time_to_see.dealt(player.user)
        reminders.follow(self._casino, live, transport)
        await self._casino.visibility.shown(live, transport.screen.version)

    def _transport(self, live: LiveTable) -> Transport:
        if not (transport := self._transports.get(live)):
            screen = Screen(self.looks[live.place.kind])
            if live.place.is_reached_by_token:
                transport = ByToken(self._channels.client, self._casino, screen)
            else:
                transport = ByChannel(self._channels, live.address, screen)
            self._transports[live] = transport
        return transport

    def _loaded(self, live: LiveTable, stored: Stored) -> None:
        transport = self._transport(live)
        screen = transport.screen
        screen.loaded_version = screen.loaded_version or stored.state.version
        screen.unseen, screen.ping = stored.state.overtaken, screen.ping or stored.ping
        transport.message = transport.message or stored.message

    def _stepped(self, live: LiveTable, before: Table) -> None:
        if live.state.seal is not before.seal:
            screen = self.screen(live)
            is_unseen = max(screen.version, screen.loaded_version) < before.ended_version
            screen.unseen = live.state.overtaken or (before.round if is_unseen else None)
        is_tense = self.looks[live.place.kind].is_tense
        if live.state.ended_version > before.version and is_tense and is_tense(live):
            self.screen(live).suspense = before
            key = "Showing the dealer's cards at", live.address
            self._casino.scheduler.after(suspense.SECONDS, key, partial(self._reveal, live))

    async def _reveal(self, live: LiveTable) -> None:
        self.screen(live).suspense = None
        await self._casino.visibility.show_again(live)
