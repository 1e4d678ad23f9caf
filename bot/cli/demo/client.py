"""The bot as the demo runs it, with its long waits declared to SimCord.

After a press, SimCord holds the page until the bot is idle. It would sit out any timer that is due
within its time limit, and any job in a worker process. `external_wait` tells it not to.
"""

import asyncio
import contextvars
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, cast

import discord
import simcord

from bot.casino.clock import Timer
from bot.engine import Chance
from bot.host.client import Cutcard
from bot.store import Database

_Work = Callable[..., Coroutine[Any, Any, object]]


class DemoBot(Cutcard):
    env: simcord.Env

    def __init__(self, database: Database, locale: discord.Locale) -> None:
        super().__init__(database, Chance())
        self.locale = locale
        self.casino.clock.later = self._later  # type: ignore[method-assign]
        for worker in (self.casino.quick_worker, self.casino.slow_worker):
            worker.run = partial(self._outside, worker.run)  # type: ignore[method-assign,assignment]

    def dispatch(self, event: str, /, *args: Any, **options: Any) -> None:
        """Give each interaction the demo's language, since SimCord's are all American."""
        if event == "interaction":
            args[0].locale = args[0].guild_locale = self.locale
        super().dispatch(event, *args, **options)

    async def setup_hook(self) -> None:
        self._as_bot = contextvars.copy_context()  # SimCord knows the bot's tasks by their context
        await super().setup_hook()

    def _publish(self, seconds: float = 0) -> None:
        # SimCord allows a login five seconds, in which a slow machine may not draw the cards.
        super()._publish(0.001)

    def _later(self, seconds: float, work: _Work) -> Timer:
        """Set a timer that only `advance_time` fires."""

        async def wait() -> None:
            await self.env.external_wait(asyncio.sleep(seconds), reason="a casino timer")
            self.casino.clock.start(work())

        return cast(Timer, self._as_bot.run(asyncio.create_task, wait()))

    async def _outside(self, run: _Work, /, *args: object, **options: object) -> object:
        """Run a job unwatched. A slow one is acknowledged and answered later, as on Discord."""
        job = contextvars.Context().run(asyncio.create_task, run(*args, **options))
        return await self.env.external_wait(job, reason="a worker process")
