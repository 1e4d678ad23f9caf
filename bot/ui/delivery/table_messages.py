"""Keeping the one message of each table in a server current.

A table's edits go one at a time, and each draws the newest state, so none overtakes another and
presses that wait share one.
"""

import logging
from contextlib import suppress
from functools import partial
from typing import Any

import discord

from bot.casino.casino import Casino
from bot.casino.last_restore import LastRestore
from bot.casino.tables.live_table import LiveTable
from bot.engine.table import Table
from bot.ui.delivery import posts
from bot.ui.delivery.channel_pings import ChannelPings
from bot.ui.delivery.drawing import Drawing, cannot_show, moved_down
from bot.ui.delivery.old_messages import OldMessage, OldMessages
from bot.ui.delivery.posts import link_to
from bot.ui.delivery.reminders import Reminders
from bot.ui.delivery.reply import TROUBLE, Reply
from bot.ui.delivery.screen import Screen
from bot.words import msg

log = logging.getLogger(__name__)

# A table with something below it moves down at most this often: sooner for chat than for another
# table, or tables would leapfrog each other. Finding out costs a request, so that is rationed too.
_UNDER_CHAT_SECONDS, _UNDER_TABLE_SECONDS = 30, 180
_MS_BETWEEN_LOOKS = 200
_TOO_OLD_TO_EDIT_SECONDS = 55 * 60  # Discord rations edits of hour-old messages
_RECHECK_SECONDS = 15


class TableMessages:
    def __init__(
        self, client: discord.Client, casino: Casino, drawing: Drawing, last_restore: LastRestore
    ) -> None:
        self._client = client
        self._tables = casino.tables
        self._visibility = casino.visibility
        self._clock = casino.clock
        self._last_restore = last_restore
        self._drawing = drawing
        self._looked = 0
        self._old = OldMessages(client, casino.clock)
        self._reminders = Reminders(ChannelPings(client), casino.tables, casino.clock)

    async def answer(self, reply: Reply, live: LiveTable) -> bool:
        """Answer a press on a table with its new picture, and say whether that is on screen."""
        screen, pressed = self._drawing.screen(live), reply.interaction.message
        begun_before = screen.begun
        if screen.lock.locked() or _must_move(live, screen):
            reply.hurry()
        async with screen.lock:
            newest = max(pressed.id if pressed else 0, live.message or 0)
            moves = _must_move(live, screen) or self.predates_restore(newest)
            if pressed and moves and await self._move(live, screen, pressed.id):
                await self._leave_link(reply, live, pressed.id)
                return True
            # Either the table is in a newer message, or an edit that began while this press waited
            # has shown its result already, or this press must show it.
            superseded = pressed is None or self._is_outdated(live, screen, pressed.id)
            shared = screen.shown > begun_before and pressed and pressed.id == live.message
            if pressed and not (superseded or shared):
                state, parts = self._draw(live)
                try:
                    await reply.update(**parts)
                except TROUBLE as error:
                    if await self._fall_back(live, screen, error):
                        return True
                else:
                    await self._arrived(live, screen, state, pressed.id)
                    return True
        if superseded:
            self._tables.redraw(live)
            if pressed:
                await self._leave_link(reply, live, pressed.id)
        elif shared:
            await reply.acknowledge()
        else:
            await reply.private(cannot_show(live))
        return bool(superseded or shared)

    async def bring_down(self, reply: Reply, live: LiveTable) -> None:
        """Answer with the table as a new message, at the bottom of the channel."""
        screen, before = self._drawing.screen(live), live.message
        if screen.lock.locked():
            reply.hurry()
        begun_before = screen.begun
        async with screen.lock:
            if reply.deferred:  # a follow-up has no nonce, so a retry could post it twice
                # Commands that have waited together share one new message.
                stays = live.message != before
                is_drawn = stays and screen.shown > begun_before
                shown = is_drawn or await self._show(live, screen, repost=not stays)
            else:
                shown = await self._post_as_answer(reply, live, screen)
        if not shown:
            await reply.private(cannot_show(live))
        elif reply.deferred and not reply.interaction.message:
            number = live.address.number
            await reply.private(
                msg("Table {table} is [here]({link}).", table=number, link=link_to(live))
            )

    def link(self, live: LiveTable) -> str:
        return link_to(live)

    async def look_for_chat(self, reply: Reply, live: LiveTable) -> None:
        """Find out, now and then, whether a table is buried. It then moves with its next round."""
        screen, now = self._drawing.screen(live), self._clock.elapsed()
        age = self._age(live.message)
        if (
            screen.is_buried
            or age < _UNDER_CHAT_SECONDS
            or (screen.looked and now - screen.looked < _UNDER_CHAT_SECONDS * 1000)
            or now - self._looked < _MS_BETWEEN_LOOKS
        ):
            return
        screen.looked = self._looked = now
        reply.hurry()
        with suppress(*TROUBLE):  # the bot receives no messages, so it has to ask
            asking = self._client.fetch_channel(live.address.channel)
            last = getattr(await posts.within(1, self._client, asking), "last_message_id", None)
            tables = self._tables.room(*live.address[:2]).tables.values()
            is_table = any(last in (t.message, self._reminders.latest_ping(t)) for t in tables)
            is_below = last is not None and last > (live.message or 0)
            screen.is_buried = is_below and (not is_table or age >= _UNDER_TABLE_SECONDS)

    async def show(self, live: LiveTable) -> bool:
        """Show a table that no press is waiting for. Say whether that worked."""
        screen = self._drawing.screen(live)
        begun_before = screen.begun
        async with screen.lock:
            strays = await self._search(live, screen) if live.may_have_strays else []
            moves = _must_move(live, screen) or self.predates_restore(live.message)
            shown = screen.shown > begun_before or await self._show(live, screen, moves)
        for stray in strays:
            is_true = stray.keeps_result and not self.predates_restore(stray.id)
            self._old.retire(stray._replace(keeps_result=is_true), self._link(live))
        return shown

    def predates_restore(self, message: int | None) -> bool:
        """Say whether a message is too old to be trusted with a table's buttons."""
        return bool(message and self._last_restore.came_after(posts.made_at(message)))

    async def _search(self, live: LiveTable, screen: Screen) -> list[OldMessage]:
        """Return the table's other messages with buttons. After a kill, carry on in the newest."""
        live.may_have_strays, channel, saved = False, live.address.channel, live.message
        found = await self._old.find(channel, live.address.number)
        if found is None:
            screen.unknown_after = None if screen.shown else saved or 0
            return []
        messages = {old.id: old for old, _ in found}
        if found and not screen.shown and found[0].message.id >= (saved or 0):
            newest, screen.version = found[0]
            live.message, screen.mid_round = newest.id, not newest.keeps_result
            if newest.id != saved:
                await self._tables.save_messages(live)
            if saved:
                messages.setdefault(saved, OldMessage(channel, saved, keeps_result=True))
        return [old for old in messages.values() if old.id != live.message]

    def _is_outdated(self, live: LiveTable, screen: Screen, message: int) -> bool:
        """Say whether a table has left a message behind, and not merely lost track of it."""
        is_lost = screen.unknown_after is not None and message > screen.unknown_after
        return message < (live.message or 0) and (not is_lost or self.predates_restore(message))

    def _age(self, message: int | None) -> float:
        return (self._clock.now() - posts.made_at(message or 0)) / 1000

    def _draw(self, live: LiveTable) -> tuple[Table, dict[str, Any]]:
        return self._drawing.draw(
            live, posts.language_of(self._client, live.address.guild, live.settings)
        )

    def _link(self, live: LiveTable) -> str:
        """Return what is left where a table was."""
        text = moved_down(live, link_to(live))
        return posts.language_of(self._client, live.address.guild, live.settings)(text)

    async def _leave_link(self, reply: Reply, live: LiveTable, pressed: int) -> None:
        try:
            await reply.update(content=self._link(live), embed=None, view=None)
        except TROUBLE:
            self._old.retire(OldMessage(live.address.channel, pressed, False), self._link(live))

    async def _move(self, live: LiveTable, screen: Screen, pressed: int) -> bool:
        """Post a buried table at the channel's bottom. If that fails, it stays where it is."""
        screen.is_buried = False
        state, parts = self._draw(live)
        try:
            posted = await posts.post(self._client, live.address.channel, _key(live), **parts)
        except TROUBLE as error:
            log.warning("Cannot move %s down: %r", live.address, error)
            screen.unsure |= not posts.is_final(error)
            return False
        await self._arrived(live, screen, state, posted.id, retire=live.message != pressed)
        return True

    async def _post_as_answer(self, reply: Reply, live: LiveTable, screen: Screen) -> bool:
        state, parts = self._draw(live)
        try:
            message = await reply.public(**parts)
        except TROUBLE as error:
            return await self._fall_back(live, screen, error, repost=True)
        if message <= (live.message or 0):  # a redelivery, which the last run answered
            return await self._show(live, screen)
        await self._arrived(live, screen, state, message)
        screen.command = reply.latest
        return True

    async def _fall_back(
        self, live: LiveTable, screen: Screen, error: Exception, repost: bool = False
    ) -> bool:
        log.warning("An answer at %s did not arrive: %r", live.address, error)
        screen.unsure |= not posts.is_final(error)
        return await self._show(live, screen, repost)

    async def _show(self, live: LiveTable, screen: Screen, repost: bool = False) -> bool:
        """Show a table with no interaction to answer: by its message's id, or as a new one."""
        state, parts = self._draw(live)
        client, channel, message = self._client, live.address.channel, live.message
        if not (screen.shown or repost):
            screen.mid_round |= bool(state.deadline)  # as the last run left it
        try:
            editable = not repost and self._age(message) < _TOO_OLD_TO_EDIT_SECONDS
            if not (message and editable and await posts.edit(client, channel, message, **parts)):
                if not repost and not state.deadline and screen.version == state.version:
                    await self._visibility.shown(live)
                    return True  # nothing new, and nothing at stake: not worth a message
                posted = await posts.post(client, channel, _key(live), **parts)
                message = posted.id
                if not posted.embeds or posted.embeds[0].description != parts["embed"].description:
                    await posts.edit(client, channel, message, **parts)  # it is the earlier one
        except TROUBLE as error:
            await self._failed(live, screen, error)
            return False
        await self._arrived(live, screen, state, message)
        return True

    async def _arrived(
        self, live: LiveTable, screen: Screen, state: Table, message: int, retire: bool = True
    ) -> None:
        old = live.message
        # A result may stay where it was, unless the new message shows the same one.
        keeps_result = not (screen.mid_round or self.predates_restore(old)) and (
            not screen.round or screen.round < state.seal.round
        )
        screen.shown, screen.version = screen.begun, state.version
        screen.mid_round = bool(state.deadline or state.gathering)
        if screen.unsure:
            screen.unsure = False
            self._clock.later(_RECHECK_SECONDS, partial(self._recheck, live))
        live.message, live.shown_version, screen.round = message, state.version, state.seal.round
        if message != old:
            channel, command = live.address.channel, screen.command
            screen.is_buried, screen.command = False, None
            # A lost message is awaited only until the stand-in posted for it is replaced.
            if screen.unknown_after != (old or 0):
                screen.unknown_after = None
            if old and old > message:  # the stand-in for a message that has turned up after all
                self._clock.start(posts.delete(self._client, channel, old))
            elif old and retire:
                self._old.retire(OldMessage(channel, old, keeps_result, command), self._link(live))
            await self._tables.save_messages(live)
        self._reminders.follow(live)
        await self._tables.note_shown_rules(live, screen.rules)
        await self._visibility.shown(live)

    async def _recheck(self, live: LiveTable) -> None:
        """Undo what a request that was given up on may have done: an old picture, or a twin."""
        live.may_have_strays = True
        await self._visibility.retry(live)

    async def _failed(self, live: LiveTable, screen: Screen, error: Exception) -> None:
        log.warning("Cannot show %s: %r", live.address, error)
        screen.unsure |= not posts.is_final(error)
        await self._visibility.failed(live, isinstance(error, discord.Forbidden | discord.NotFound))
        self._reminders.follow(live)


def _must_move(live: LiveTable, screen: Screen) -> bool:
    return screen.is_buried and live.state.seal.round > screen.round


def _key(live: LiveTable) -> str:
    """Name a table's next message. After a crash or a lost reply, Discord posts it only once."""
    return f"{live.address}{live.state.seal.round}{live.message}"
