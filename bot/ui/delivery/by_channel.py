"""Reaching a table's message through its channel, in a server that has the bot."""

import logging
from collections.abc import Awaitable
from contextlib import suppress
from functools import partial
from typing import TypeVar

import discord

from bot.casino.tables.live_table import LiveTable
from bot.engine import Table
from bot.store import Address, Unavailable, table_messages
from bot.ui.delivery import posts
from bot.ui.delivery.channels import Channels, OldMessage
from bot.ui.delivery.reply import TROUBLE, Answer, Reply
from bot.ui.delivery.screen import Drawing, Rest, Screen, Transport, moved_down
from bot.words import Language

log = logging.getLogger(__name__)

T = TypeVar("T")

# A table with something below it moves down at most this often: sooner for chat than for another
# table, or tables would leapfrog each other. Finding out costs a request, so that is rationed too.
_UNDER_CHAT_SECONDS, _UNDER_TABLE_SECONDS = 30, 180
_MS_BETWEEN_LOOKS = 200
_TOO_OLD_TO_EDIT_SECONDS = 55 * 60  # Discord rations edits of hour-old messages
_RECHECK_SECONDS = 15


class ByChannel(Transport):
    def __init__(self, channels: Channels, address: Address, screen: Screen) -> None:
        self._channels, self._client, self._casino = channels, channels.client, channels.casino
        self.address = address
        self.screen = screen
        self._looked = 0  # when Discord was last asked what lies below the message
        self._is_buried = False
        self._posted = 0  # the number of the drawing that the message was posted with
        self._must_repost = False  # an answer with a new message has failed
        self._is_unsure = False  # a request was given up on, and may yet land on a newer picture
        self._command: Answer | None = None  # set if the message is the answer to a command
        # Set when the channel could not be searched after a kill: a message with a later id than
        # this may be the table's own, whose id was never saved.
        self._unknown_after: int | None = None

    async def look_below(self, reply: Reply) -> None:
        now, age, channel = self._casino.clock.elapsed(), self._age_seconds, self.address.channel
        if (
            self._is_buried
            or age < _UNDER_CHAT_SECONDS
            or (self._looked and now - self._looked < _UNDER_CHAT_SECONDS * 1000)
            or now - self._channels.looked < _MS_BETWEEN_LOOKS
        ):
            return
        self._looked = self._channels.looked = now
        reply.hurry()
        with suppress(*TROUBLE):  # it has to ask, because the bot receives no messages
            found = await posts.within(1, self._client, self._client.fetch_channel(channel))
            last = getattr(found, "last_message_id", None)
            is_chat = last != self._channels.last_posts.get(channel)
            is_below = last is not None and last > (self.message or 0)
            self._is_buried = is_below and (is_chat or age >= _UNDER_TABLE_SECONDS)

    async def answer(self, reply: Reply, live: LiveTable, begun: int) -> Rest:
        if not reply.interaction.message:
            self._casino.tables.redraw(live)
            return None
        pressed = reply.interaction.message.id
        leave_link = partial(self._leave_link, reply, live, pressed)
        if self._must_move(live, max(pressed, self.message or 0)):
            reply.hurry()
            if await self._move(live, pressed):
                return leave_link
        if self._has_left(pressed):
            self._casino.tables.redraw(live)
            return leave_link
        if self.screen.shown > begun and pressed == self.message:
            return reply.acknowledge
        state, parts = self._draw(live)
        await self._request(reply.update(**parts))
        await self._arrived(live, state, pressed)
        return None

    async def answer_anew(self, reply: Reply, live: LiveTable, begun: int) -> Rest:
        if reply.deferred:  # a follow-up has no nonce, so a retry could post it twice
            # Commands that have waited together share one new message.
            self._must_repost = self._posted <= begun
            await self.show(live, begun)
            return None
        state, parts = self._draw(live)
        self._must_repost = True
        message = await self._request(reply.public(**parts))
        if (answer := reply.latest) and answer.is_private:  # Discord can do that to a user install
            await self.show(live, begun)
            return partial(answer.edit, content=self._note(live), embed=None, view=None)
        self._must_repost = False
        if message <= (self.message or 0):  # a redelivery, which the last run answered
            await self.show(live, self.screen.begun)
        else:
            await self._arrived(live, state, message)
            self._command = reply.latest
        return None

    async def show(self, live: LiveTable, begun: int) -> bool:
        strays = await self._search(live) if live.may_have_strays else []
        repost, self._must_repost = self._must_repost, False
        try:
            if repost or self.screen.shown <= begun:
                await self._request(self._show(live, repost or self._must_move(live, self.message)))
        finally:
            for stray in strays:
                is_true = stray.keeps_result and not self._predates_restore(stray.id)
                self._channels.retire(stray._replace(keeps_result=is_true), self._note(live))
        return True

    def link(self) -> str:
        guild, channel, _ = self.address
        return f"https://discord.com/channels/{guild}/{channel}/{self.message}"

    def language(self, live: LiveTable) -> Language:
        return posts.language_of(self._client, self.address.guild, live.settings)

    async def ping(self, key: str, content: str, mentions: discord.AllowedMentions) -> int | None:
        channel, parts = self.address.channel, {"content": content, "allowed_mentions": mentions}
        # If the first reply was lost, the second try only learns the ping's id.
        ping = await posts.in_two_tries(lambda: posts.post(self._client, channel, key, **parts))
        if not ping:
            return None
        self._channels.last_posts[channel] = ping.id
        return ping.id

    async def set_ping(self, ping: int | None) -> None:
        old, self.screen.ping = self.screen.ping, ping
        if old:
            await posts.delete(self._client, self.address.channel, old)
        await self._save()

    @property
    def _age_seconds(self) -> float:
        return (self._casino.clock.now() - posts.made_at(self.message or 0)) / 1000

    async def _request(self, request: Awaitable[T]) -> T:
        try:
            return await request
        except TROUBLE as error:
            self._is_unsure |= not posts.is_final(error)
            raise

    async def _show(self, live: LiveTable, repost: bool) -> None:
        """Edit the message by its id or, if that cannot be done, post a new one."""
        screen, (state, parts) = self.screen, self._draw(live)
        where, message = (self._client, self.address.channel), self.message
        if not (screen.shown or repost) and state.deadline:
            screen.is_result = False  # as the last run left it
        is_editable = not repost and self._age_seconds < _TOO_OLD_TO_EDIT_SECONDS
        if not (message and is_editable and await posts.edit(*where, message, **parts)):
            if (
                not (repost or state.deadline or live.game_waits)
                and screen.version == state.version
            ):
                return  # nothing new, and nobody is awaited: not worth a message
            posted = await posts.post(*where, self._key(live), **parts)
            if not posted.embeds or posted.embeds[0].description != parts["embed"].description:
                await posts.edit(*where, posted.id, **parts)  # it is the earlier one with this key
            if not repost:
                self._casino.visibility.message_was_lost(live)
            message = posted.id
        await self._arrived(live, state, message)

    async def _move(self, live: LiveTable, pressed: int) -> bool:
        """Post a buried table at the channel's bottom. If that fails, it stays where it is."""
        self._is_buried = False
        state, parts = self._draw(live)
        posting = posts.post(self._client, self.address.channel, self._key(live), **parts)
        try:
            posted = await self._request(posting)
        except TROUBLE as error:
            log.warning("Cannot move %s down: %r", self.address, error)
            return False
        await self._arrived(live, state, posted.id, retire=self.message != pressed)
        return True

    async def _arrived(
        self, live: LiveTable, state: Table, message: int, retire: bool = True
    ) -> None:
        old, channel = self.message, self.address.channel
        keeps_result = self.screen.may_stay(state) and not self._predates_restore(old)
        self.message = message
        self.screen.arrived(state)
        if self._is_unsure:
            self._is_unsure = False
            key = "Checking the messages of", self.address
            self._casino.scheduler.after(_RECHECK_SECONDS, key, partial(self._recheck, live))
        if message == old:
            return
        command, self._command = self._command, None
        self._is_buried, self._posted = False, self.screen.shown
        self._channels.last_posts[channel] = message
        # A lost message is awaited only until the stand-in posted for it is replaced.
        if self._unknown_after != (old or 0):
            self._unknown_after = None
        if old and old > message:  # the stand-in for a message that has turned up after all
            self._casino.clock.start(posts.delete(self._client, channel, old))
        elif old and retire:
            left = OldMessage(channel, old, keeps_result, command)
            self._channels.retire(left, self._note(live))
        await self._save()

    async def _recheck(self, live: LiveTable) -> None:
        """Undo what a request that was given up on may have done: an old picture, or a twin."""
        live.may_have_strays = True
        await self._casino.visibility.show_again(live)

    async def _search(self, live: LiveTable) -> list[OldMessage]:
        """Return the table's other messages with buttons. After a kill, carry on in the newest."""
        screen, saved, live.may_have_strays = self.screen, self.message, False
        found = await self._channels.find(self.address, screen.look.marks)
        if found is None:
            self._unknown_after = None if screen.shown else saved or 0
            return []
        messages = {old.id: old for old in found}
        if found and not screen.shown and found[0].id >= (saved or 0):
            newest = found[0]
            self.message = newest.id
            screen.version, screen.is_result = newest.version, newest.keeps_result
            if newest.id != saved:
                await self._save()
            if saved:
                messages.setdefault(saved, OldMessage(newest.channel, saved, keeps_result=True))
        return [old for old in messages.values() if old.id != self.message]

    async def _leave_link(self, reply: Reply, live: LiveTable, pressed: int) -> None:
        try:
            await reply.update(content=self._note(live), embed=None, view=None)
        except TROUBLE:
            left = OldMessage(self.address.channel, pressed, keeps_result=False)
            self._channels.retire(left, self._note(live))

    async def _save(self) -> None:
        """Remember where the table is shown. If that fails, its next press says where."""
        shown = self.address, self.message, self.screen.ping
        with suppress(Unavailable):
            await self._casino.database.write(table_messages.save, *shown)

    def _must_move(self, live: LiveTable, message: int | None) -> bool:
        has_new_round = live.state.seal.round > self.screen.round
        return (self._is_buried and has_new_round) or self._predates_restore(message)

    def _has_left(self, message: int) -> bool:
        """Say whether the table has left a message behind, and not merely lost track of it."""
        is_lost = self._unknown_after is not None and message > self._unknown_after
        return message < (self.message or 0) and (not is_lost or self._predates_restore(message))

    def _predates_restore(self, message: int | None) -> bool:
        return bool(message and posts.made_at(message) < self._casino.restored_at)

    def _draw(self, live: LiveTable) -> Drawing:
        return self.screen.draw(live, self.language(live))

    def _note(self, live: LiveTable) -> str:
        """Return what is left where the table was."""
        return self.language(live)(moved_down(live, self.link()))

    def _key(self, live: LiveTable) -> str:
        """Name the table's next message. After a crash or a lost reply, Discord posts it once."""
        return f"{self.address}{live.state.seal.round}{self.message}"
