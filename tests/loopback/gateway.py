"""The gateway: sessions, shards, heartbeats and RESUME. Frames are plain text, never compressed,
and only the events of the `guilds` intent and interactions are sent."""

import asyncio
import contextlib
import time
from collections import deque
from typing import NamedTuple

import orjson
from aiohttp import WSMsgType, web

from tests.loopback import payloads
from tests.loopback.errors import Violation

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11
DAILY_LOGINS, DAY_SECONDS = 1000, 86_400
REPLAYABLE_EVENTS = 2000


class Identify(NamedTuple):
    at: float
    shard: int
    shard_count: int
    intents: int
    accepted: bool


class Session:
    """One shard's stream of events, which outlives its connection."""

    def __init__(self, session_id, shard, shard_count):
        self.id, self.shard, self.shard_count = session_id, shard, shard_count
        self.sequence = 0
        self.replay = deque(maxlen=REPLAYABLE_EVENTS)
        self.connection = None

    def dispatch(self, event, payload, delay=0.0):
        self.sequence += 1
        frame = orjson.dumps({"t": event, "s": self.sequence, "op": DISPATCH, "d": payload})
        self.replay.append(frame)
        if self.connection:
            self.connection.send(frame, delay)


class Connection:
    def __init__(self, socket, transport):
        self.socket, self.transport = socket, transport
        self.session = None
        self.open = True
        self.silent = False
        self._outbox = asyncio.Queue()

    def send(self, frame, delay=0.0):
        if not self.silent:
            self._outbox.put_nowait((delay and time.monotonic() + delay, frame))

    def signal(self, opcode, data=None):
        self.send(orjson.dumps({"t": None, "s": None, "op": opcode, "d": data}))

    def detach(self):
        self.open = False
        if self.session and self.session.connection is self:
            self.session.connection = None

    async def write(self):
        with contextlib.suppress(ConnectionError):
            while True:
                due, frame = await self._outbox.get()
                if due:
                    await asyncio.sleep(due - time.monotonic())
                await self.socket.send_frame(frame, WSMsgType.TEXT)


class Gateway:
    """`identifies` lists every IDENTIFY with a good token, and `resumes` counts RESUMEs.

    Set `identify_seconds` to 5 to enforce Discord's spacing of IDENTIFYs. It is 0 at first,
    because tests restart a bot far sooner than that.
    """

    def __init__(self, world, network, token):
        self._world, self._network, self._token = world, network, token
        self.identifies = []
        self.resumes = self.heartbeats = self.turned_away = 0
        self.identify_seconds = 0.0
        self.guild_seconds = 0.0  # from READY until its servers arrive
        self.heartbeat_seconds = 41.25
        self.recommended_shards = 1
        self._sessions = {}
        self._connections = set()
        self._up = asyncio.Event()
        self._up.set()
        self._refusing = None
        self.set_logins(DAILY_LOGINS)

    @property
    def shards(self) -> list[int]:
        """The shards that are connected now."""
        return sorted(session.shard for session in self._sessions.values() if session.connection)

    @property
    def url(self):
        return self._world.url.replace("http", "ws", 1) + "/gateway"

    def set_logins(self, remaining, *, reset_after=DAY_SECONDS, max_concurrency=1):
        """Set the session start limit. After `reset_after` seconds it is full again."""
        self._remaining, self._max_concurrency = remaining, max_concurrency
        self._reset_at = time.monotonic() + reset_after

    def drop(self, shard=None, *, resumable=True):
        """Cut the connection of one shard, or of all, losing whatever was on its way."""
        for connection in list(self._connections):
            session = connection.session
            if shard is None or (session and session.shard == shard):
                connection.detach()
                connection.transport.abort()
                if session and not resumable:
                    self._sessions.pop(session.id, None)

    def silence(self):
        """Leave every connection open, but lose all that it carries. New ones work."""
        for connection in self._connections:
            connection.silent = True
            connection.detach()
            connection.transport.pause_reading()

    @contextlib.contextmanager
    def outage(self, how="hang"):
        """Cut every connection. Until this block ends, new ones "hang", get a "503", "hang up",
        or are "mute": accepted, but never greeted or read. `turned_away` counts the last three.
        """
        if how == "hang":
            self._up.clear()
        self._refusing = how
        self.drop()
        try:
            yield
        finally:
            self._refusing = None
            self._up.set()

    def describe(self, _request=None):
        if time.monotonic() >= self._reset_at:
            self.set_logins(DAILY_LOGINS, max_concurrency=self._max_concurrency)
        limit = {
            "total": DAILY_LOGINS,
            "remaining": self._remaining,
            "reset_after": int((self._reset_at - time.monotonic()) * 1000) + 1,
            "max_concurrency": self._max_concurrency,
        }
        return {"url": self.url, "shards": self.recommended_shards, "session_start_limit": limit}

    def publish(self, guild, event, payload):
        """Send an event to every session that has the server; return the live connections."""
        reached = []
        for session in self._sessions.values():
            if guild.shard(session.shard_count) == session.shard:
                session.dispatch(event, payload, self._network.event_delay())
                if session.connection:
                    reached.append(session.connection)
        return reached

    async def serve(self, request):
        await self._up.wait()
        self.turned_away += bool(self._refusing)
        if self._refusing == "503":
            return web.Response(status=503)
        socket = web.WebSocketResponse(compress=False, timeout=1)
        await socket.prepare(request)
        if self._refusing == "hang up":
            await socket.close(code=1001)
            return socket
        connection = Connection(socket, request.transport)
        self._connections.add(connection)
        writer = asyncio.create_task(connection.write())
        if self._refusing == "mute":
            connection.silent = True
            connection.transport.pause_reading()
        connection.signal(HELLO, {"heartbeat_interval": int(self.heartbeat_seconds * 1000)})
        try:
            while (frame := await socket.receive()).type is WSMsgType.TEXT:
                if close_code := self._receive(connection, orjson.loads(frame.data)):
                    await socket.close(code=close_code)
            if frame.type is WSMsgType.CLOSE and frame.data in (1000, 1001) and connection.session:
                self._sessions.pop(connection.session.id, None)
        finally:
            writer.cancel()
            connection.detach()
            self._connections.discard(connection)
        return socket

    def _receive(self, connection, frame):
        """Act on one frame; return a close code if it ends the connection."""
        opcode, data = frame["op"], frame.get("d")
        if opcode == HEARTBEAT:
            self.heartbeats += 1
            connection.signal(HEARTBEAT_ACK)
        elif opcode in (IDENTIFY, RESUME) and data["token"] != self._token:
            return 4004
        elif opcode == IDENTIFY:
            return self._identify(connection, data)
        elif opcode == RESUME:
            self._resume(connection, data)
        return None

    def _identify(self, connection, data):
        shard, count = data.get("shard") or (0, 1)
        if not 0 <= shard < count:
            return 4010
        now, lanes = time.monotonic(), self._max_concurrency
        spent = self.describe()["session_start_limit"]["remaining"] <= 0
        too_soon = any(
            earlier.accepted and now - earlier.at < self.identify_seconds
            for earlier in self.identifies
            if earlier.shard % lanes == shard % lanes
        )
        accepted = not (spent or too_soon)
        self.identifies.append(Identify(now, shard, count, data.get("intents", 0), accepted))
        if spent:
            self._world.violations.append(Violation("no logins left", f"shard {shard}"))
            return 4004
        self._remaining -= 1
        if too_soon:
            self._world.violations.append(Violation("identify too soon", f"shard {shard}"))
            connection.signal(INVALID_SESSION, False)
        else:
            self._open_session(connection, shard, count)
        return None

    def _open_session(self, connection, shard, count):
        # A killed bot's sessions would otherwise collect events for ever.
        for old in list(self._sessions.values()):
            if old.shard == shard and not old.connection:
                del self._sessions[old.id]
        session = Session(f"{self._world.snowflake():032x}", shard, count)
        self._sessions[session.id] = connection.session = session
        session.connection = connection
        guilds = [g for g in self._world.guilds if g.has_bot and g.shard(count) == shard]
        ready = {
            "v": 10,
            "user": payloads.bot_user(),
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
            "session_id": session.id,
            "resume_gateway_url": self.url,
            "shard": [shard, count],
            "application": {"id": str(payloads.APPLICATION_ID), "flags": 0},
        }
        session.dispatch("READY", ready)
        for guild in guilds:
            session.dispatch(
                "GUILD_CREATE", payloads.guild(guild) | {"unavailable": False}, self.guild_seconds
            )

    def _resume(self, connection, data):
        session = self._sessions.get(data["session_id"])
        missed = session.sequence - (data["seq"] or 0) if session else -1
        if not session or not 0 <= missed <= len(session.replay):
            connection.signal(INVALID_SESSION, False)
            return
        self.resumes += 1
        connection.session, session.connection = session, connection
        for frame in list(session.replay)[len(session.replay) - missed :]:
            connection.send(frame)
        session.dispatch("RESUMED", {})
