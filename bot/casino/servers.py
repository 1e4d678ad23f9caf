"""Servers' settings and rules, kept in memory. Only the process that owns a server changes them."""

from bot.casino.request import Request
from bot.engine.refusal import Refusal
from bot.engine.rules import Rules
from bot.store import servers
from bot.store.database import Database
from bot.store.servers import Server
from bot.words import msg

_MOST_KEPT = 20_000


class Servers:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._known: dict[int, Server] = {}
        self._changes = 0

    async def get(self, guild: int) -> Server:
        if server := self._known.get(guild):
            return server
        changes = self._changes
        server = await self._database.read_latest(lambda tx: servers.load(tx, guild))
        if changes == self._changes:  # or else what we read may be old already
            if len(self._known) >= _MOST_KEPT:
                self._known.clear()
            self._known[guild] = server
        return server

    def forget(self, guild: int | None = None) -> None:
        """Drop what is known of one server, or of all."""
        self._changes += 1
        if guild is None:
            self._known.clear()
        else:
            self._known.pop(guild, None)

    async def rules_for_betting(self, request: Request) -> Rules:
        """Return the rules here, or refuse if this channel is not for blackjack."""
        server = await self.get(request.guild)
        allowed = server.settings.channels
        if allowed and request.channel not in allowed and request.parent not in allowed:
            places = ", ".join(f"<#{channel}>" for channel in allowed)
            raise Refusal(
                msg("Blackjack isn't played in this channel. Go to {channels}.", channels=places)
            )
        return server.rules(request.channel, request.parent)
