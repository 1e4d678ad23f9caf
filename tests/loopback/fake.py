"""A fake Discord on loopback, gateway and REST, for a real bot process to connect to.

    async with FakeDiscord(jitter=0.1, seed=7) as discord:
        channel, ann = discord.add_channel(), discord.add_user("Ann")
        async with BotProcess(discord, "bot.cli", "run", cwd=tmp_path) as bot:
            table = await ann.command(channel, "blackjack play", bet="100").answer()
            old = table.button("Hit")
            hit = await ann.press(table, "Hit")     # sent at once; awaiting waits for the callback
            print(hit.latency, table.text, table.labels, table.history)

            discord.network.on_request(CALLBACK, bot.kill, drop=True)
            ann.press(table, old)                   # an old id, with the newest message
            await bot.wait()
            await bot.start()
        assert discord.violations == []

Where to look:

    user.py         command, press, choose, submit, say; each user's ephemeral messages
    interaction.py  what those return: await, answer, latency, redeliver, expire
    screen.py       a message's text, buttons and history; changed, until, delete, age
    world.py        channels, threads, servers: delete, archive, revoke_access, add_role, remove_bot
    network.py      `discord.network`: latency, fail, rate_limit, reset, hang, on_request
    gateway.py      `discord.gateway`: drop, outage, silence, set_logins, identifies, shards
    rate_limits.py  `discord.rate_limits`: enabled, buckets
    process.py      BotProcess: start, kill, terminate, wait, output, pid
    forked.py       ForkedBot: the same, but quick to start
    unguarded.py    `cutcard` without its guard against double taps, for whoever presses quickly

Kinds of violation: "late acknowledgement", "double acknowledgement", "never acknowledged" (only
while the bot stayed connected), "invalid body", "broken image", "expired token" (by age, not by
`expire`), "unknown interaction", "ephemeral by id", "not the bot's message", "unknown route",
"identify too soon", "no logins left", "too many follow-ups", "deprecated" and "fake failed".
Refusals that a bot cannot
foresee, such as a 429 or a deleted message, are not among them: count those with `count`.

It follows Discord's documentation and has never been compared with Discord itself. It has no
autocomplete, message events or CDN.
"""

import asyncio
import contextlib
import time
from fnmatch import fnmatchcase

from aiohttp import web

from tests.loopback.gateway import Gateway
from tests.loopback.network import Network
from tests.loopback.rate_limits import RateLimits
from tests.loopback.rest import Rest
from tests.loopback.routes_application import ApplicationRoutes
from tests.loopback.routes_channels import ChannelRoutes
from tests.loopback.routes_interactions import InteractionRoutes
from tests.loopback.routes_members import MemberRoutes
from tests.loopback.user import User
from tests.loopback.world import Channel, Chat, Guild, World

FIRST_USER_ID = 1_100_000_000_000_000_000


class FakeDiscord:
    """For a benchmark, switch off `rate_limits`, `openapi` and `record`.

    Without `record`, memory stays flat: requests are only counted, a message keeps only its newest
    picture, and old tokens and old messages without buttons are forgotten. `emojis` names the
    application emojis that are there from the start.
    """

    token = "loopback-only.never-a-real-token.0123456789abcdefghijklmnopqrstuvwxyz"

    def __init__(
        self,
        *,
        seed=0,
        latency=0.0,
        jitter=0.0,
        emojis=(),
        rate_limits=True,
        openapi=True,
        record=True,
        acknowledge_seconds=3.0,
        token_seconds=900.0,
        user_installs=True,  # as in a new application
    ):
        world = self.world = World(record, acknowledge_seconds, token_seconds)
        world.user_installs = user_installs
        self.network = Network(seed, latency, jitter)
        self.gateway = world.gateway = Gateway(world, self.network, self.token)
        self.rate_limits = RateLimits(rate_limits)
        routes = InteractionRoutes(world).table() | ChannelRoutes(world).table()
        routes |= MemberRoutes(world).table()
        routes |= ApplicationRoutes(world, emojis).table()
        self._rest = Rest(world, self.network, self.rate_limits, routes, self.token, openapi)
        self.violations = world.violations
        self.requests = self._rest.log
        self.commands = world.commands
        self.emojis = world.emojis

    async def __aenter__(self):
        self._runner = web.ServerRunner(
            web.Server(self._serve, access_log=None), shutdown_timeout=0.1
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=4096).start()
        self.url = self.world.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        for interaction in list(self.world.unacknowledged):
            interaction.stop_waiting()
        for task in self._rest.in_flight:
            task.cancel()
        self.gateway.drop()
        await self._runner.cleanup()

    def add_guild(self, name: str = "Server") -> Guild:
        """Add a server. The nth, counting from 0, is on shard n % count."""
        return Guild(self.world, name)

    def add_channel(self, name: str = "casino") -> Channel:
        """Add a channel to the first server, which is made if there is none."""
        return (self.world.guilds[0] if self.world.guilds else self.add_guild()).add_channel(name)

    def add_chat(self, *, with_bot: bool = False) -> Channel:
        """Add a DM with the bot, or else a group, where commands need `user.has_installed`."""
        return Chat(self.world, with_bot=with_bot).add_channel("chat")

    def add_user(self, name: str = "Player", *, permissions: int = 0, bot: bool = False) -> User:
        """Add a member with these further permissions, such as `payloads.MANAGE_GUILD`."""
        self.world.users.append(User(FIRST_USER_ID + len(self.world.users), name, permissions, bot))
        return self.world.users[-1]

    def expire_tokens(self):
        """End the token of every interaction so far."""
        for interaction in self.world.interactions.values():
            interaction.expire()

    @contextlib.contextmanager
    def backdated(self, seconds: float = 3601):
        """Messages made in this block are that old, by their ids too."""
        self.world.backdate_seconds = seconds
        try:
            yield
        finally:
            self.world.backdate_seconds = 0

    def count(self, pattern: str = "*", *, status: int | None = None) -> int:
        """Count the requests that match a glob over "METHOD /path". A reset has status 0."""
        if self.world.record:
            tally = (((request.line, request.status), 1) for request in self.requests)
        elif any(map(str.isdigit, pattern)):
            raise ValueError("without `record`, requests are counted by route and not by id")
        else:
            tally = self._rest.counts.items()
        return sum(
            number
            for (line, answered), number in tally
            if status in (None, answered) and fnmatchcase(line, pattern)
        )

    async def until(self, condition, within: float = 5, slack: float = 0):
        """Poll until `condition()` gives something true, and return that.

        It may notice that late by the share `slack` of the wait, which makes a long wait cheap.
        """
        began = time.monotonic()
        while not (outcome := condition()):
            if (waited := time.monotonic() - began) > within:
                raise TimeoutError(f"not within {within} s; violations: {self.violations}")
            await asyncio.sleep(max(0.005, waited * slack))
        return outcome

    async def settle(self, quiet: float = 0.2, within: float = 10):
        """Wait until nothing awaits its acknowledgement and no request has come for a while."""
        began = time.monotonic()

        def settled():
            busy = self.world.unacknowledged or self._rest.in_flight
            return not busy and time.monotonic() - max(began, self._rest.last_active) >= quiet

        await self.until(settled, within)

    async def _serve(self, request):
        if request.path.rstrip("/") == "/gateway":
            return await self.gateway.serve(request)
        return await self._rest.serve(request)
