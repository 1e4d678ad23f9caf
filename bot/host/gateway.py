"""Noticing a gateway that has gone silent, and coming back soon after an outage.

discord.py has no public way to do either, so this is the one module that reaches into its shards.
"""

import asyncio
import logging
import random
import time
from contextlib import suppress
from typing import Any

import discord
from discord.backoff import ExponentialBackoff
from discord.gateway import DiscordWebSocket, ReconnectWebSocket

log = logging.getLogger(__name__)

_RECENT_SECONDS = 2  # so checks use at most 30 of the 120 frames that we may send in a minute
_SILENT_SECONDS = 5
_POLL_SECONDS = 0.05
_HANDSHAKE_SECONDS = 15
_LONGEST_BACKOFF_SECONDS = 20


class Pulse:
    """Asks a shard's gateway for a sign of life. discord.py takes a minute to miss one."""

    def __init__(self, client: discord.AutoShardedClient) -> None:
        self._client = client
        self._checks: dict[int, asyncio.Task[bool]] = {}

    async def is_alive(self, shard: int) -> bool:
        """Say whether presses can arrive. A silent connection is cut, and so made anew."""
        check = self._checks.get(shard)
        if check is None or check.done():
            socket = self._client._get_websocket(shard_id=shard)
            check = self._checks[shard] = asyncio.create_task(_check(socket))
        return await asyncio.shield(check)


async def _check(socket: DiscordWebSocket) -> bool:
    heartbeats = socket._keep_alive
    if heartbeats is None or not socket.open:
        return False
    since = time.perf_counter() - _RECENT_SECONDS
    if heartbeats._last_recv > since:
        return True
    with suppress(OSError, discord.ConnectionClosed):
        await socket.send_heartbeat(heartbeats.beat())
    for _ in range(round(_SILENT_SECONDS / _POLL_SECONDS)):
        await asyncio.sleep(_POLL_SECONDS)
        if not socket.open:
            return False
        if heartbeats._last_recv > since:
            return True
    log.warning("The gateway of shard %s has gone silent. Connecting again.", socket.shard_id)
    # A normal close would wait for an answer. After an abort, the session can still be resumed,
    # and Discord then sends the presses that were missed.
    socket.socket._writer.transport.abort()
    return False


class ShortBackoff(ExponentialBackoff[Any]):
    """discord.py's own grows to 17 minutes. A try that cannot connect uses up no login."""

    def delay(self) -> Any:
        return min(super().delay(), _LONGEST_BACKOFF_SECONDS * random.uniform(0.5, 1))


def limit_handshakes(client: discord.AutoShardedClient) -> None:
    """Give up on a connection that hangs or never greets. discord.py would wait a minute."""
    connect = client.http.ws_connect

    async def connect_in_time(url: str, *, compress: int = 0) -> Any:
        socket: Any = await asyncio.wait_for(connect(url, compress=compress), _HANDSHAKE_SECONDS)

        async def receive_greeting(**_: object) -> Any:
            del socket.receive  # later frames have the usual time
            try:
                return await socket.receive(_HANDSHAKE_SECONDS)
            except TimeoutError:
                socket._writer.transport.abort()  # or closing it would wait for an answer too
                raise

        socket.receive = receive_greeting
        return socket

    client.http.ws_connect = connect_in_time  # type: ignore[method-assign]


def keep_trying(shard: discord.ShardInfo) -> None:
    """Have a shard that has been launched try again at short intervals whenever it is cut off."""
    shard._parent._backoff = ShortBackoff()
    # A gateway that hangs up before its greeting would otherwise be retried without a pause, or
    # end the process.
    shard._parent._handled_exceptions += (ReconnectWebSocket,)
