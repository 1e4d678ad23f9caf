"""The way of one HTTP request: delay, fault, token, rate limit, body, effect, delay, reply."""

import asyncio
import re
import socket
import struct
import time
import traceback
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import orjson
from aiohttp import web

from tests.loopback import openapi
from tests.loopback.errors import ApiError, Violation, invalid
from tests.loopback.network import Reset

PREFIX = "/api/v10"
MAX_REQUEST_BYTES = 25 << 20
UNKNOWN_ROUTE = "unknown route"


@dataclass(slots=True, eq=False)
class Request:
    """One line of the log. `status` is None while it is on its way, and 0 after a reset."""

    line: str  # As "PATCH /channels/1/messages/2".
    route: str  # As "PATCH /channels/*/messages/*".
    query: Mapping
    at: float
    body: object = None
    uploads: dict = field(default_factory=dict, repr=False)
    status: int | None = None
    code: int | None = None


class Rest:
    def __init__(self, world, network, rate_limits, routes, token, check_openapi):
        self._world, self._network, self._rate_limits = world, network, rate_limits
        self._authorisation = f"Bot {token}"
        self._routes = [
            (re.compile(route.replace("*", "([^/]+)")), route, handler)
            for route, handler in routes.items()
        ]
        # Read now, so that the file's size is not charged to the first press.
        self.checks_openapi = check_openapi and bool(openapi.components())
        self.log = []
        self.counts = Counter()
        self.in_flight = set()
        self.last_active = 0.0

    async def serve(self, http):
        line = f"{http.method} {http.path.removeprefix(PREFIX)}"
        route, handler, parameters = self._find(line)
        request = Request(line, route, http.query, time.monotonic())
        if self._world.record:
            self.log.append(request)
        self.in_flight.add(task := asyncio.current_task())
        # Both are drawn on arrival, so that a seed gives the nth request the same delays.
        delays = self._network.request_delay(), self._network.request_delay()
        headers = {"Via": "1.1 google", "Content-Type": "application/json"}
        try:
            try:
                result = await self._perform(http, request, handler, parameters, headers, delays[0])
                request.status = 204 if result is None else 200
            except (Reset, ConnectionError):
                request.status = 0
                return _reset(http)
            except ApiError as error:
                result = error.body
                request.status, request.code = error.status, error.body["code"]
                headers = {k: v for k, v in (headers | error.headers).items() if v is not None}
            finally:
                self.counts[route, request.status] += 1
            if result is None:
                del headers["Content-Type"]
            body = None if result is None else orjson.dumps(result)
            if delays[1]:
                await asyncio.sleep(delays[1])
            return web.Response(status=request.status, body=body, headers=headers)
        finally:
            self.in_flight.discard(task)
            self.last_active = time.monotonic()

    def _find(self, line):
        for pattern, route, handler in self._routes:
            if match := pattern.fullmatch(line):
                return route, handler, match.groups()
        return UNKNOWN_ROUTE, None, ()

    async def _perform(self, http, request, handler, parameters, headers, delay):
        fault = None
        try:
            await _read(http, request)
            delay += self._network.upload_seconds if request.uploads else 0
            if delay:
                await asyncio.sleep(delay)
            fault = self._network.fault_for(request)
            if fault and not fault.after_effect:
                await fault.strike()
            if handler is None:
                raise ApiError(status=404, violation=UNKNOWN_ROUTE)
            by_token = " /interactions/" in request.route or " /webhooks/" in request.route
            if not by_token and http.headers.get("Authorization") != self._authorisation:
                raise ApiError(status=401)
            headers |= self._rate_limits.admit(request.route, parameters)
            return self._apply(request, handler, parameters)
        except ApiError as error:
            if error.violation:
                where = request.line if handler is None else request.route
                self._world.violations.append(Violation(error.violation, f"{where}: {error}"))
            raise
        except (Reset, ConnectionError):
            raise
        except Exception as error:
            # A test's hook or the fake itself broke, which must not pass for an injected 500.
            self._world.violations.append(Violation("fake failed", traceback.format_exc()))
            raise ApiError(status=500) from error
        finally:
            if fault and fault.after_effect and not asyncio.current_task().cancelling():
                await fault.strike()

    def _apply(self, request, handler, parameters):
        try:
            if self.checks_openapi:
                openapi.check(request.route, request.body)
            return handler(request, *parameters)
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            where = traceback.extract_tb(error.__traceback__)[-1]
            raise invalid(f"malformed: {error!r} in {where.name}") from error


async def _read(http, request):
    if (http.content_length or 0) > MAX_REQUEST_BYTES:
        raise invalid("the request is over 25 MiB", 40005)
    text = b""
    if http.content_type == "multipart/form-data":
        async for part in await http.multipart():
            # By chunks, because `read` stops at aiohttp's own limit, far below Discord's.
            chunks = []
            while not part.at_eof():
                chunks.append(await part.read_chunk(1 << 18))
            data = b"".join(chunks)
            if part.name == "payload_json":
                text = data
            elif index := re.fullmatch(r"files\[(\d+)]", part.name):
                request.uploads[int(index[1])] = (part.filename, data)
    elif http.body_exists:
        text = await http.content.read()
    try:
        request.body = orjson.loads(text) if text else {}
    except orjson.JSONDecodeError:
        raise invalid("not JSON", 50109) from None


def _reset(http):
    if http.transport is not None and not http.transport.is_closing():
        # Lingering for no time makes the close a real RST, which Linux reports as errno 104.
        linger = struct.pack("ii", 1, 0)
        raw = http.transport.get_extra_info("socket")
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
        http.transport.abort()
    return web.Response()
