"""Noticing that a server has removed the bot, and erasing its people 30 days later.

A server is absent only while its own shard is connected, Discord's list for that shard lacks it,
and this very application was the last to be seen in it. Absence is counted in running time on a
monotonic clock. So no outage, other token, other shard or wrong date can add to it.
"""

import logging
from collections.abc import Awaitable, Callable, Iterable
from functools import partial

from bot.casino.casino import Casino
from bot.casino.server_erasure import erase_everyone
from bot.engine import Refusal
from bot.store import DAY_MS, FaultLog
from cogs.privacy import queries

log = logging.getLogger(__name__)

_GRACE_DAYS = 30
_CHECK_SECONDS = 3600
_CHECK = ("Checking which servers have removed the bot",)
_MOST_LOGGED = 10

# Asks Discord whether the bot is in a server. None: it gave no clear answer.
IsMember = Callable[[int], Awaitable[bool | None]]


class _Shard:
    """The servers that Discord lists for a shard, and how long it has been connected in all."""

    def __init__(self, elapsed: Callable[[], int]) -> None:
        self.guilds: set[int] = set()
        self.online = False
        self._elapsed = elapsed
        self._online_ms = 0
        self._since = 0

    def online_ms(self) -> int:
        return self._online_ms + (self._elapsed() - self._since if self.online else 0)

    def set_online(self, online: bool) -> None:
        self._online_ms, self._since, self.online = self.online_ms(), self._elapsed(), online


class Departures:
    def __init__(self, casino: Casino, is_member: IsMember) -> None:
        self._casino = casino
        self._is_member = is_member
        self._application = 0
        self._listed: dict[int, _Shard] = {}
        self._unsaved: set[int] = set()  # servers seen, which the database does not know yet
        self._counted_to: dict[int, int] = {}  # by absent server, in its shard's `online_ms`
        self._unknown_logged = False
        self._faults = FaultLog()

    def listed(self, application: int, shard: int, guilds: Iterable[int]) -> None:
        """Take a new session's list of servers, which includes those that are in an outage."""
        self._application = application
        known = self._listed.setdefault(shard, _Shard(self._casino.clock.elapsed))
        known.guilds = set(guilds)
        known.set_online(True)
        self._unsaved |= known.guilds
        self._casino.scheduler.after(0, _CHECK, self._check)

    def set_online(self, shard: int, online: bool) -> None:
        if known := self._listed.get(shard):
            known.set_online(online)

    def joined(self, guild: int) -> None:
        if (shard := self._shard(guild)) and guild not in shard.guilds:
            shard.guilds.add(guild)
            self._unsaved.add(guild)
            self._casino.scheduler.after(0, _CHECK, self._check)

    def removed(self, guild: int) -> None:
        if shard := self._shard(guild):
            shard.guilds.discard(guild)
            log.info(
                "Server %d removed the bot. Unless it returns, its people will be erased after "
                "%d days of running time.",
                guild,
                _GRACE_DAYS,
            )
            self._casino.scheduler.after(0, _CHECK, self._check)

    def _shard(self, guild: int) -> _Shard | None:
        return self._listed.get(self._casino.shards.of(guild))

    def _is_absent(self, guild: int) -> bool:
        shard = self._shard(guild)
        return bool(shard and shard.online and guild not in shard.guilds)

    async def _check(self) -> None:
        await self._save_seen()
        for guild in await self._count():
            await self._erase(guild)
        await self._log_unknown_servers()
        if self._counted_to:
            self._casino.scheduler.within(_CHECK_SECONDS, _CHECK, self._check)

    async def _save_seen(self) -> None:
        if seen := set(self._unsaved):
            await self._casino.database.write(
                lambda tx: queries.note_present(tx, self._application, seen)
            )
            self._unsaved -= seen
            for guild in seen:
                self._counted_to.pop(guild, None)

    async def _count(self) -> list[int]:
        """Add the time since the last check to each absence. Return those that are long enough."""
        stored = await self._casino.database.read(
            lambda tx: queries.absences(tx, self._application)
        )
        counted_to, more = {}, {}
        for guild in stored:
            if (shard := self._shard(guild)) and guild not in shard.guilds:
                counted_to[guild] = now = shard.online_ms()
                if since := now - self._counted_to.get(guild, now):
                    # Some systems' monotonic clocks run on while the machine sleeps.
                    more[guild] = min(since, 2 * _CHECK_SECONDS * 1000)
        self._counted_to = counted_to
        if more:
            await self._casino.database.write(partial(queries.add_absence, more_ms=more))
        return [guild for guild in more if stored[guild] + more[guild] >= _GRACE_DAYS * DAY_MS]

    async def _erase(self, guild: int) -> None:
        def still_gone() -> bool:
            return self._is_absent(guild) and guild not in self._unsaved

        # This cannot be undone, and Discord may have lost the news of a return. So ask it.
        if is_member := await self._is_member(guild):
            self.joined(guild)
        if is_member is not False:
            return
        what = f"Erasing the people of server {guild}"
        try:
            people = await erase_everyone(
                self._casino.database, guild, self._casino.clock.now(), still_gone
            )
        except Refusal as refusal:
            self._faults.failed(what, refusal.message)
            return
        finally:
            self._casino.servers.forget(guild)
        self._faults.worked(what)
        if people:
            log.info("Server %d removed the bot long ago. People erased: %d", guild, people)
        if still_gone():
            await self._casino.database.write(partial(queries.drop, guild=guild))

    async def _log_unknown_servers(self) -> None:
        """Tell the host, once, of servers whose people will never be erased automatically."""
        if self._unknown_logged or len(self._listed) < len(self._casino.shards.ids):
            return
        peopled = await self._casino.database.read(queries.peopled)
        self._unknown_logged = True
        if found := sorted(g for g in peopled if self._is_absent(g) and g not in self._counted_to):
            log.warning(
                "The database holds people of servers that this bot is not in, and has no record "
                "of leaving (%d in all): %s. Is DISCORD_TOKEN the right application's? If they "
                "are gone for good, use `cutcard erase --server ID --everyone`.",
                len(found),
                ", ".join(map(str, found[:_MOST_LOGGED])),
            )
