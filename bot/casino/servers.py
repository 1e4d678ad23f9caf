"""Servers' settings and rules, kept in memory. Only the process that owns a server changes them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cachetools import FIFOCache

from bot.casino.outside import Outside
from bot.casino.request import Request
from bot.engine import Refusal, Rules
from bot.store import Account, Database, Transaction, servers
from bot.store.servers import Server, Settings
from bot.store.shares import shares
from bot.words import Message, msg

_MOST_KEPT = 20_000


class Servers:
    def __init__(self, database: Database, outside: Outside) -> None:
        self._database = database
        self._known: FIFOCache[int, Server] = FIFOCache(_MOST_KEPT)
        self._changes = 0
        self._outside = outside
        self.parent_of = outside.parent_of

    async def get(self, guild: int) -> Server:
        if server := self._known.get(guild):
            return server
        changes = self._changes
        server = await self._database.read_latest(servers.load, guild)
        if changes == self._changes:  # or else what we read may be old already
            self._known[guild] = server
        return server

    def forget(self, guild: int | None = None) -> None:
        """Drop what is known of one server, or of all."""
        self._changes += 1
        if guild is None:
            self._known.clear()
        else:
            self._known.pop(guild, None)

    def is_behind(self, guild: int, season: int) -> bool:
        """Say whether what is known of a server dates from before this season."""
        known = self._known.get(guild)
        return known is not None and known.season < season

    async def rules_for_betting(self, request: Request) -> Rules:
        """Return the rules here, or refuse if this channel is not for blackjack."""
        server = await self.get(request.guild)
        if elsewhere := self.where_to_play(request, server.settings):
            raise Refusal(elsewhere)
        return server.rules(request.channel, request.parent)

    def where_to_play(self, request: Request, settings: Settings) -> Message | None:
        """Say where to go instead, if no bets are taken where this request was made."""
        if allows(settings, request.channel, request.parent):
            return None
        is_deleted = self._outside.is_deleted
        if left := [at for at in settings.channels if not is_deleted(request.guild, at)]:
            places = ", ".join(f"<#{channel}>" for channel in left)
            return msg(
                "You can't play blackjack in this channel. Go to {channels}.", channels=places
            )
        return msg(
            "The blackjack channels were deleted. A manager can choose new ones with "
            "`/blackjack-admin setup`."
        )

    async def drop_channel(self, guild: int, channel: int) -> None:
        """Forget a deleted channel's rules, and take it off the list of allowed channels.

        The last one stays on the list, since an empty list would allow every channel.
        """

        async def work(tx: Transaction) -> None:
            await servers.save_rules(tx, guild, channel, None)
            settings = (await servers.load(tx, guild)).settings
            if others := tuple(other for other in settings.channels if other != channel):
                await servers.save_settings(tx, guild, replace(settings, channels=others))

        server = await self.get(guild)
        if channel in server.channel_rules or channel in server.settings.channels:
            try:
                await self._database.write(work)
            finally:
                self.forget(guild)


async def change_settings(
    tx: Transaction, manager: Account, wanted: Mapping[str, Any], now: int
) -> None:
    """Save and record those settings that differ. Features may store jobs because of them."""
    guild = manager.guild
    old = (await servers.load(tx, guild)).settings
    if changes := {key: value for key, value in wanted.items() if value != getattr(old, key)}:
        await servers.save_settings(tx, guild, replace(old, **changes))
        await servers.record_action(
            tx, guild, now, manager.id, "settings", None, {"changes": changes}
        )
        for share in shares():
            if share.settings_changed:
                await share.settings_changed(tx, guild, changes, now)


def allows(settings: Settings, channel: int, parent: int | None) -> bool:
    """Say whether bets are taken in a channel. A thread or a post follows its parent."""
    return not settings.channels or channel in settings.channels or parent in settings.channels
