"""Sending the daily post, once a day whatever happens to the process."""

import logging

import discord

from bot.casino.scheduler import NotYet
from bot.store.days import Calendar
from bot.store.jobs import Job
from bot.store.servers import Settings
from bot.ui.channels import can_post
from bot.ui.delivery import posts
from bot.ui.delivery.reply import TROUBLE
from bot.ui.routing import BaseCog, Parts
from cogs.club import queries
from cogs.club.logic.counting import crown
from cogs.club.logic.post import JOB, due, report, schedule_post
from cogs.club.screens.post import is_post, post_screen

log = logging.getLogger(__name__)

_REFUSALS = 400, 403, 404
_SLACK_MS = 5_000  # between our clock and Discord's


class DailyPost(BaseCog):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self._database = parts.casino.database
        self.casino.stored_work.handle(JOB, self._run)

    async def _run(self, job: Job) -> None:
        """Settle today's post, and store the next job. A day that was missed is not made up for."""
        await self.client.wait_until_ready()
        guild, now = job.guild, self.casino.clock.now()
        settings = (await self.casino.servers.get(guild)).settings
        calendar = Calendar(settings.zone)
        today = calendar.day(now)
        club = await self._database.read(queries.club, guild)
        if settings.club_channel and club.posted < today and due(guild, calendar, today) <= now:
            sent_at = club.sent_at if calendar.day(club.sent_at) == today else None
            is_refused = not await self._post(guild, settings, now, sent_at)
            done = {"posted": today, "refused_in": settings.club_channel if is_refused else 0}
            await self._database.write(queries.update_club, guild, **done)
        await self._database.write(schedule_post, guild, now)

    async def _post(self, guild: int, settings: Settings, now: int, sent_at: int | None) -> bool:
        """Post what there is to tell, unless a try at `sent_at` did. False: Discord refuses."""
        server, channel = self.client.get_guild(guild), settings.club_channel
        if server and server.unavailable:
            raise NotYet
        if not (server and can_post(server, channel)):  # so a lost channel costs no request
            return False
        calendar = Calendar(settings.zone)
        await self.casino.grader.catch_up_server(guild)
        await self._database.write(crown, guild, calendar, now)
        if not (found := await self._database.read(report, guild, calendar, now)):
            return True
        parts = post_screen(found, settings, now, posts.language_of(self.client, guild, settings))
        try:
            if not sent_at:
                await self._database.write(queries.update_club, guild, sent_at=now)
            elif await self._has_arrived(channel, sent_at):
                return True
            await posts.post(self.client, channel, f"{JOB} {guild} {calendar.day(now)}", **parts)
        except TROUBLE as error:
            log.warning("The daily post of server %d did not go out: %r", guild, error)
            if isinstance(error, discord.HTTPException) and error.status in _REFUSALS:
                return False
            raise NotYet(error) from None
        return True

    async def _has_arrived(self, channel: int, sent_at: int) -> bool:
        """Look in the channel, since Discord drops a repeated post only for some minutes."""
        after = discord.Object((sent_at - _SLACK_MS - discord.utils.DISCORD_EPOCH) << 22)
        try:
            async for message in self.client.get_partial_messageable(channel).history(after=after):
                if message.author == self.client.user and is_post(message):
                    return True
        except discord.Forbidden:
            pass  # it may post there, but not read
        return False
