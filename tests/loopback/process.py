"""A bot in a process of its own, connected to the fake."""

import asyncio
import contextlib
import os
import signal
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
# A developer's own settings must not reach a bot under test.
SETTINGS = ("DATABASE_URL", "SHARD_COUNT", "SHARD_IDS", "HTTP_PORT", "PORT")
KEPT_OUTPUT_BYTES = 4 << 20


class BotExited(AssertionError):
    """The process ended before its gateway was ready."""


class BotProcess:
    """`async with` starts it, waits for its gateway, and kills it at the end if it still runs.

    It can be started again once it has ended; `output` is both streams of all its runs. With
    `ready=False` it is not waited for, as suits a bot that should refuse to start.
    """

    def __init__(self, discord, module, *arguments, cwd, env=None, ready=True):
        self._discord, self._cwd, self._ready = discord, cwd, ready
        self._arguments = [discord.url, module, *arguments]
        inherited = {key: value for key, value in os.environ.items() if key not in SETTINGS}
        path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
        own = {"DISCORD_TOKEN": discord.token, "PYTHONPATH": path, "PYTHONUNBUFFERED": "1"}
        self.env = inherited | own | (env or {})
        self.started_at = None
        self._process = self._reader = None
        self._output = bytearray()

    async def __aenter__(self):
        try:
            await self.start(ready=self._ready)
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_):
        if self._process:
            await self.kill()

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def returncode(self) -> int | None:
        """None while it runs, and minus the signal's number if one ended it."""
        return self._process.returncode

    @property
    def output(self) -> str:
        return self._output.decode(errors="replace")

    async def start(self, *, ready: bool = True):
        if self._process and self.returncode is None:
            raise RuntimeError("the bot is still running")
        self.started_at = time.monotonic()
        self._process = await self._spawn()
        self._reader = asyncio.create_task(self._read(self._process.stdout))
        if ready:
            await self.ready()

    async def ready(self, within: float = 60):
        """Wait until each of its shards, by SHARD_IDS or SHARD_COUNT, has been sent READY.

        Whatever a user does after that reaches it. A bot that registers its commands later
        needs `await discord.until(lambda: discord.commands)` as well.
        """
        listed = self.env.get("SHARD_IDS")
        count = int(self.env.get("SHARD_COUNT") or 1)
        shards = set(map(int, listed.split(",")) if listed else range(count))

        def identified():
            logins = self._discord.gateway.identifies
            return shards <= {i.shard for i in logins if i.accepted and i.at > self.started_at}

        try:
            await self._discord.until(lambda: identified() or self.returncode is not None, within)
        except TimeoutError:
            raise TimeoutError(f"not ready in {within} s:\n{self.output}") from None
        if self.returncode is not None:
            raise BotExited(f"exit status {await self.wait()}:\n{self.output}")

    async def kill(self) -> int:
        """kill -9, and wait until it is gone."""
        return await self._signal(signal.SIGKILL, 60)

    async def terminate(self, within: float = 60) -> int:
        """SIGTERM, and wait for its exit status."""
        return await self._signal(signal.SIGTERM, within)

    async def wait(self, within: float = 60) -> int:
        """Wait for its exit status, and for the last of its output."""
        process, reader = self._process, self._reader
        try:
            await asyncio.wait_for(process.wait(), within)
        except TimeoutError:
            raise TimeoutError(f"still running after {within} s:\n{self.output}") from None
        await asyncio.wait([reader], timeout=1)
        return process.returncode

    async def _spawn(self):
        return await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "tests.loopback.launch", *self._arguments),
            cwd=self._cwd,
            env=self.env,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )

    async def _signal(self, number, within):
        if self.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                self._process.send_signal(number)
        return await self.wait(within)

    async def _read(self, stream):
        while chunk := await stream.read(1 << 16):
            self._output += chunk
            del self._output[:-KEPT_OUTPUT_BYTES]
