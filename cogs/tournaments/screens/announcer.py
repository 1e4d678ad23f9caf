"""A tournament's two messages in its channel, and its prize role."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import discord

from bot.casino.clock import Clock
from bot.casino.scheduler import NotYet
from bot.casino.servers import Servers
from bot.store import FaultLog
from bot.ui import roles
from bot.ui.buttons import custom_id, view
from bot.ui.delivery import posts
from bot.ui.delivery.reply import REQUEST_SECONDS, TROUBLE
from bot.words import Language
from cogs.tournaments.queries.schedule import Tournament
from cogs.tournaments.queries.standings import Standings
from cogs.tournaments.screens import standings as screens

log = logging.getLogger(__name__)

_UNKNOWN_MESSAGE, _THREAD_ARCHIVED = 10008, 50083
_SEARCHED = 100  # of a channel's latest messages
_SLACK_MS = 5_000  # between our clock and Discord's


class Announcer:
    def __init__(self, client: discord.Client, servers: Servers, clock: Clock) -> None:
        self._client = client
        self._servers = servers
        self._clock = clock
        self._faults = FaultLog()
        self.give_role = partial(roles.give, client)
        self.take_role = partial(roles.take, client)

    async def announce(self, standings: Standings) -> int | None:
        # This is tried each minute, for weeks if the channel is gone or the bot was removed.
        what = f"Announcing tournament {standings.tournament.id}"
        try:
            message = await self._put_up(standings.tournament, await self._draw(standings))
        except TROUBLE as error:
            self._faults.failed(what, error)
            return None
        self._faults.worked(what)
        return message

    async def close_announcement(self, standings: Standings) -> None:
        tournament = standings.tournament
        with _or_later(tournament):
            if message := tournament.message or await self._find(tournament, screens.PLAY):
                await self._edit(tournament, message, await self._draw(standings))

    async def show_podium(self, standings: Standings) -> int | None:
        tournament = standings.tournament
        say, unit = await self._language_and_unit(tournament)
        parts = {
            "embed": screens.podium_embed(standings, unit, say),
            "view": view([screens.standings_button(tournament, say)]),
        }
        with _or_later(tournament):
            if message := tournament.podium or await self._find(tournament, screens.STANDINGS):
                await self._edit(tournament, message, parts)
                return message
            key = f"podium {tournament.id} {tournament.ends_at}"
            return (await posts.post(self._client, tournament.channel, key, **parts)).id
        return None

    async def _put_up(self, tournament: Tournament, parts: dict[str, Any]) -> int:
        if tournament.message and await self._is_edited(tournament, tournament.message, parts):
            return tournament.message
        earlier = await self._find(tournament, screens.PLAY)
        if earlier and await self._is_edited(tournament, earlier, parts):
            return earlier
        key = f"tournament {tournament.id} {tournament.announce_at} {tournament.message}"
        return (await posts.post(self._client, tournament.channel, key, **parts)).id

    async def _is_edited(self, tournament: Tournament, message: int, parts: dict[str, Any]) -> bool:
        """Edit the announcement. False: it is gone, so post it anew. Other failures are raised."""
        try:
            await self._edit(tournament, message, parts)
        except discord.HTTPException as error:
            if error.code in (_UNKNOWN_MESSAGE, _THREAD_ARCHIVED):
                return False
            raise
        return True

    async def _edit(self, tournament: Tournament, message: int, parts: dict[str, Any]) -> None:
        channel = self._client.get_partial_messageable(tournament.channel)
        editing = channel.get_partial_message(message).edit(**parts)
        await posts.within(REQUEST_SECONDS, self._client, editing)

    async def _find(self, tournament: Tournament, action: str) -> int | None:
        """Find our message with this button, in case we were killed just after posting it.

        Discord drops a second post with the same key, but only for some minutes.
        """
        since = tournament.announce_at if action == screens.PLAY else tournament.ends_at
        wanted, me = custom_id(action, tournament.id), self._client.user
        asking = self._client.http.logs_from(tournament.channel, _SEARCHED)
        try:
            latest: list[Any] = await posts.within(REQUEST_SECONDS, self._client, asking)
        except discord.Forbidden:
            return None
        for message in latest:
            rows = message.get("components", ())
            ids = [part.get("custom_id") for row in rows for part in row.get("components", ())]
            is_recent = posts.made_at(int(message["id"])) >= since - _SLACK_MS
            if wanted in ids and is_recent and me and int(message["author"]["id"]) == me.id:
                return int(message["id"])
        return None

    async def _draw(self, standings: Standings) -> dict[str, Any]:
        tournament, now = standings.tournament, self._clock.now()
        say, unit = await self._language_and_unit(tournament)
        return {
            "embed": screens.standings_embed(standings, unit, now, say),
            "view": view(screens.play_button(tournament, now, say)),
        }

    async def _language_and_unit(self, tournament: Tournament) -> tuple[Language, str]:
        await self._client.wait_until_ready()  # for the server's language, just after a start
        settings = (await self._servers.get(tournament.guild)).settings
        return posts.language_of(self._client, tournament.guild, settings), settings.unit


@contextmanager
def _or_later(tournament: Tournament) -> Iterator[None]:
    """Have a job tried again if Discord fails it, unless the message or channel was deleted."""
    try:
        yield
    except discord.NotFound:
        pass  # `/blackjack tournament` has the result
    except TROUBLE as error:
        log.warning("Cannot announce the end of tournament %d yet: %r", tournament.id, error)
        raise NotYet(error) from None
