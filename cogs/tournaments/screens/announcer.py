"""What a tournament's channel is told, and its prize role."""

import logging
from collections.abc import Awaitable, Sequence
from typing import Any

import discord

from bot.casino.clock import Clock
from bot.casino.servers import Servers
from bot.store import FaultLog
from bot.ui.buttons import custom_id, view
from bot.ui.delivery import posts
from bot.ui.delivery.reply import REQUEST_SECONDS, TROUBLE
from bot.ui.roles import why_not_a_prize
from bot.words import Language
from cogs.tournaments.queries.schedule import RolePassed, State, Tournament
from cogs.tournaments.queries.standings import Standings
from cogs.tournaments.screens import standings as screens

log = logging.getLogger(__name__)

_UNKNOWN_MEMBER, _UNKNOWN_MESSAGE, _THREAD_ARCHIVED = 10007, 10008, 50083
_SEARCHED = 100  # of a channel's latest messages
_SLACK_MS = 5_000  # between our clock and Discord's


class Announcer:
    def __init__(self, client: discord.Client, servers: Servers, clock: Clock) -> None:
        self._client = client
        self._servers = servers
        self._clock = clock
        self._faults = FaultLog()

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

    async def _put_up(self, tournament: Tournament, parts: dict[str, Any]) -> int | None:
        if await self._edit(tournament, tournament.message, parts):
            return tournament.message
        since = tournament.announce_at
        earlier = await self._find(tournament, screens.PLAY, since)
        if await self._edit(tournament, earlier, parts):
            return earlier
        key = f"tournament {tournament.id} {since} {tournament.message}"
        return (await posts.post(self._client, tournament.channel, key, **parts)).id

    async def conclude(self, standings: Standings) -> bool:
        tournament = standings.tournament
        try:
            if tournament.state is State.ENDED:
                await self._post_podium(standings)
            await self._edit(tournament, tournament.message, await self._draw(standings))
        except TROUBLE as error:
            log.warning("Cannot announce the end of tournament %d: %r", tournament.id, error)
            # The channel is gone or closed to the bot. `/blackjack tournament` has the result.
            return isinstance(error, discord.Forbidden | discord.NotFound)
        return True

    async def pass_role(
        self, tournament: Tournament, winners: Sequence[int], holders: Sequence[int]
    ) -> RolePassed:
        http, guild = self._client.http, tournament.guild
        await self._client.wait_until_ready()  # for the server's roles, just after a start
        server = self._client.get_guild(guild)
        role = server.get_role(tournament.role or 0) if server else None
        # The role may have been given more powers since the start.
        if problem := why_not_a_prize(server, role) if server and role else "it is gone":
            log.warning("Cannot pass on the role of tournament %d: %s", tournament.id, problem)
            return RolePassed.NO
        assert role
        given = [await self._change(http.add_role(guild, user, role.id)) for user in winners]
        taken = [
            await self._change(http.remove_role(guild, user, role.id))
            for user in set(holders) - set(winners)
        ]
        if False in given + taken:
            return RolePassed.NO
        return RolePassed.TO_THOSE_PRESENT if None in given else RolePassed.YES

    async def _change(self, request: Awaitable[None]) -> bool | None:
        """Say whether a member's role was changed. None: they have left the server."""
        try:
            await posts.within(REQUEST_SECONDS, self._client, request)
        except TROUBLE as error:
            if getattr(error, "code", None) == _UNKNOWN_MEMBER:
                return None
            log.warning("Cannot pass on a tournament's role: %r", error)
            return False
        return True

    async def _draw(self, standings: Standings) -> dict[str, Any]:
        tournament, now = standings.tournament, self._clock.now()
        say, unit = await self._language_and_unit(tournament)
        return {
            "embed": screens.standings_embed(standings, unit, now, say),
            "view": view(screens.play_button(tournament, now, say)),
        }

    async def _post_podium(self, standings: Standings) -> None:
        tournament = standings.tournament
        if not await self._find(tournament, screens.STANDINGS, tournament.ends_at):
            say, unit = await self._language_and_unit(tournament)
            await posts.post(
                self._client,
                tournament.channel,
                f"podium {tournament.id} {tournament.ends_at}",
                embed=screens.podium_embed(standings, unit, say),
                view=view([screens.standings_button(tournament, say)]),
            )

    async def _edit(
        self, tournament: Tournament, message: int | None, parts: dict[str, Any]
    ) -> bool:
        """Edit the announcement. False: it is gone, so post it anew. Other failures are raised."""
        if not message:
            return False
        channel = self._client.get_partial_messageable(tournament.channel)
        try:
            editing = channel.get_partial_message(message).edit(**parts)
            await posts.within(REQUEST_SECONDS, self._client, editing)
        except discord.HTTPException as error:
            if error.code in (_UNKNOWN_MESSAGE, _THREAD_ARCHIVED):
                return False
            raise
        return True

    async def _find(self, tournament: Tournament, action: str, since: int) -> int | None:
        """Find our message with this button, in case we were killed just after posting it.

        Discord drops a second post with the same key, but only for some minutes.
        """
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

    async def _language_and_unit(self, tournament: Tournament) -> tuple[Language, str]:
        settings = (await self._servers.get(tournament.guild)).settings
        return posts.language_of(self._client, tournament.guild, settings), settings.unit
