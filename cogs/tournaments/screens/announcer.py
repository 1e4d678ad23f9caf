"""A tournament's two messages in its channel, and its prize role."""

from functools import partial
from typing import Any

import discord
from discord.utils import find

from bot.casino.casino import Casino
from bot.casino.scheduler import NotYet
from bot.store import FaultLog
from bot.ui import roles
from bot.ui.buttons import custom_id, view
from bot.ui.delivery import posts
from bot.ui.delivery.reply import REQUEST_SECONDS, TROUBLE
from bot.words import Language
from cogs.tournaments.queries import schedule
from cogs.tournaments.queries.schedule import State, Tournament
from cogs.tournaments.queries.standings import Standings
from cogs.tournaments.screens import standings as screens

_UNKNOWN_MESSAGE, _THREAD_ARCHIVED = 10008, 50083
_SLACK_MS = 5_000  # between our clock and Discord's


class Announcer:
    def __init__(self, client: discord.Client, casino: Casino) -> None:
        self._client, self._casino = client, casino
        self._faults = FaultLog()
        self.give_role = partial(roles.give, client)
        self.take_role = partial(roles.take, client)

    async def announce(self, standings: Standings) -> None:
        tournament = standings.tournament
        say, unit = await self._language_and_unit(tournament)
        now = self._casino.clock.now()
        embed = screens.standings_embed(standings, unit, now, say)
        buttons = screens.play_button(tournament, now, say)
        await self._put_up(tournament, is_podium=False, embed=embed, view=view(buttons))

    async def show_podium(self, standings: Standings) -> None:
        tournament = standings.tournament
        say, unit = await self._language_and_unit(tournament)
        embed = screens.podium_embed(standings, unit, say)
        buttons = [screens.standings_button(tournament, say)]
        await self._put_up(tournament, is_podium=True, embed=embed, view=view(buttons))

    async def _put_up(self, tournament: Tournament, is_podium: bool, **parts: Any) -> None:
        """Edit or post one of the two messages, and save its id.

        Only an open tournament replaces a deleted message. `/blackjack tournament` has the result.
        """
        column = "podium" if is_podium else "message"
        known, is_open = getattr(tournament, column), tournament.state is State.OPEN
        what = f"Showing the {column} of tournament {tournament.id}"
        try:
            if not (message := await self._edit(tournament, known, parts)):
                found = await self._find(tournament, is_podium)
                message = await self._edit(tournament, found, parts)
            if not message and (is_open or is_podium):
                key = f"{what} {tournament.ends_at} {known}"
                message = (await posts.post(self._client, tournament.channel, key, **parts)).id
        except TROUBLE as error:
            if isinstance(error, discord.NotFound) and not is_open:
                return
            self._faults.failed(what, error)  # once, though it may be tried each minute for weeks
            raise NotYet(error) from None
        self._faults.worked(what)
        if message != known:
            await self._casino.database.write(schedule.update, tournament.id, **{column: message})

    async def _edit(
        self, tournament: Tournament, message: int | None, parts: dict[str, Any]
    ) -> int | None:
        """Return the message's id, or None if there is none or it must be replaced."""
        if not message:
            return None
        channel = self._client.get_partial_messageable(tournament.channel)
        editing = channel.get_partial_message(message).edit(**parts)
        try:
            await posts.within(REQUEST_SECONDS, self._client, editing)
        except discord.HTTPException as error:
            is_gone = error.code in (_UNKNOWN_MESSAGE, _THREAD_ARCHIVED)
            if is_gone and tournament.state is State.OPEN:
                return None
            raise
        return message

    async def _find(self, tournament: Tournament, is_podium: bool) -> int | None:
        """Look among the latest messages for ours, in case we were killed just after posting it.

        Discord drops a second post with the same key, but only for some minutes.
        """
        since = tournament.ends_at if is_podium else tournament.announce_at
        wanted = custom_id(screens.STANDINGS if is_podium else screens.PLAY, tournament.id)

        def is_ours(message: discord.Message) -> bool:
            parts = [part for row in message.components for part in getattr(row, "children", ())]
            has_button = any(getattr(part, "custom_id", None) == wanted for part in parts)
            is_recent = posts.made_at(message.id) >= since - _SLACK_MS
            return has_button and is_recent and message.author == self._client.user

        latest = self._client.get_partial_messageable(tournament.channel).history()
        try:
            found = await posts.within(REQUEST_SECONDS, self._client, find(is_ours, latest))
        except discord.Forbidden:
            return None
        return found.id if found else None

    async def _language_and_unit(self, tournament: Tournament) -> tuple[Language, str]:
        await self._client.wait_until_ready()  # for the server's language, just after a start
        settings = (await self._casino.servers.get(tournament.guild)).settings
        return posts.language_of(self._client, tournament.guild, settings), settings.unit
