"""What every interaction passes through: routing, duplicates, floods, refusals and errors."""

import asyncio
import logging
import secrets
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

import discord
from discord import app_commands
from prometheus_client import CollectorRegistry, Counter, Histogram

from bot.casino.casino import Casino
from bot.engine.refusal import Refusal
from bot.store.database import Unavailable
from bot.store.interactions import Redelivered
from bot.ui.buttons import read_id
from bot.ui.delivery.reply import TROUBLE, Reply, is_our_fault
from bot.ui.delivery.table_messages import TableMessages
from bot.ui.text import counted
from cogs.context import Context, Route, request_of
from cogs.throttle import Throttle

log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 1.5
_DRAIN_SECONDS = 2
_RECENT_IDS = 20_000  # the store remembers, for a day, every one that changed anything
_OUTCOMES = "done", "refused", "slowed", "redelivered", "unavailable", "undelivered", "error"
_PRESSES = discord.InteractionType.component, discord.InteractionType.modal_submit


class Dispatcher:
    def __init__(self, casino: Casino, screens: TableMessages, registry: CollectorRegistry) -> None:
        self.casino = casino
        self.screens = screens
        self.routes: dict[str, Route] = {}
        self.refusals = Throttle(casino.clock.now)
        self._costs = Throttle(casino.clock.now)
        self._recent: set[int] = set()
        self._recent_order: deque[int] = deque()
        self._least_delay = float("inf")
        self._measured_at = 0
        self._serving: dict[Reply, asyncio.Task[Any] | None] = {}
        self._closing = False
        outcomes = Counter(
            "cutcard_interactions", "Interactions, by outcome", ["outcome"], registry=registry
        )
        self._outcomes = {name: outcomes.labels(name) for name in _OUTCOMES}
        self._seconds = Histogram(
            "cutcard_answer_seconds", "From an interaction to its answer", registry=registry
        )

    async def press(self, interaction: discord.Interaction) -> None:
        """Route a press or a form by its id alone, whatever message it arrives with."""
        if interaction.type in _PRESSES and interaction.data:
            action, numbers = read_id(str(interaction.data.get("custom_id")))
            route = self.routes.get(action)
            if not route or len(numbers) != route.numbers:
                route, numbers = Route(_unknown_button, 0), []
            await self.serve(interaction, route.points, route.handler, *numbers)

    async def unreadable(self, interaction: discord.Interaction, error: Exception) -> None:
        """Answer a command that discord.py could not match to one of ours."""

        async def refuse(_: Context) -> None:
            if isinstance(error, app_commands.TransformerError):
                raise Refusal("Choose a member or a channel of this server from Discord's list.")
            if isinstance(
                error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch
            ):
                raise Refusal("That command has changed. Reload Discord and try again.")
            raise error

        await self.serve(interaction, 0, refuse)

    async def serve(
        self,
        interaction: discord.Interaction,
        points: int,
        handler: Callable[..., Awaitable[None]],
        *args: object,
        **options: object,
    ) -> None:
        if not self._is_new(interaction.id):
            self._outcomes["redelivered"].inc()
            return
        began = self.casino.clock.now()
        reply = Reply(interaction, self._patience(interaction.id, began))
        self._serving[reply] = asyncio.current_task()
        try:
            self._admit(interaction, points)
            await handler(Context(request_of(interaction), reply), *args, **options)
            outcome = "done"
        except Exception as error:
            outcome = await self._explain(reply, error)
        finally:
            reply.abandon()
            del self._serving[reply]
        self._outcomes[outcome].inc()
        self._seconds.observe((self.casino.clock.now() - began) / 1000)

    async def close(self) -> None:
        """Turn newcomers away, give answers under way a moment, and drop the rest."""
        self._closing = True
        if tasks := [task for task in self._serving.values() if task]:
            await asyncio.wait(tasks, timeout=_DRAIN_SECONDS)
        for reply, task in self._serving.items():
            reply.cancel()
            if task:
                task.cancel()

    def _is_new(self, interaction: int) -> bool:
        if interaction in self._recent:
            return False
        self._recent.add(interaction)
        self._recent_order.append(interaction)
        if len(self._recent_order) > _RECENT_IDS:
            self._recent.remove(self._recent_order.popleft())
        return True

    def _patience(self, interaction: int, now: int) -> float:
        """Allow for time lost on the way here, measured so that a wrong clock does not matter."""
        delay = (now - (interaction >> 22) - discord.utils.DISCORD_EPOCH) / 1000
        # The least delay is the clocks' difference. It is let rise slowly, since clocks get set.
        drift, self._measured_at = abs(now - self._measured_at) / 100_000, now
        self._least_delay = min(self._least_delay + drift, delay)
        return max(_PATIENCE_SECONDS - (delay - self._least_delay), 0)

    def _admit(self, interaction: discord.Interaction, points: int) -> None:
        user = interaction.user.id
        if self._closing:
            raise Refusal("The bot is restarting. Your hand is saved: try again in a moment.")
        judged_anyway = not points and interaction.type is discord.InteractionType.component
        if not judged_anyway and (wait := self.refusals.wait_ms(user)):
            raise _Flood(wait)
        if points and not self._costs.spend(user, points):
            raise _Flood(self._costs.wait_ms(user, points))

    async def _explain(self, reply: Reply, error: Exception) -> str:
        """Tell the user privately what went wrong. Return the outcome for the metrics."""
        interaction = reply.interaction
        if isinstance(error, Redelivered):
            return "redelivered"
        if isinstance(error, Unavailable):
            log.error("The database refused: %r", error.cause)
            await reply.private(str(error))
            return "unavailable"
        if isinstance(error, Refusal):
            flooding = isinstance(error, _Flood) or not self.refusals.spend(interaction.user.id)
            is_press = interaction.type is discord.InteractionType.component
            if flooding and is_press and not isinstance(error, _Flood):
                await reply.acknowledge()
            else:
                await reply.private(str(error))
            return "slowed" if flooding else "refused"
        if isinstance(error, TROUBLE) and not is_our_fault(error):
            log.warning("An answer did not arrive: %r", error)
            if reply.deferred:
                await reply.private(
                    "Discord did not take my answer. It may have counted: check before you retry."
                )
            return "undelivered"
        reference = secrets.token_hex(4)
        log.error("Unexpected error, reference %s", reference, exc_info=error)
        await reply.private(
            f"Something went wrong on our side. Your chips are safe, and `/blackjack table` shows "
            f"your hand. The bot's host can look it up with the reference `{reference}`."
        )
        return "error"


class _Flood(Refusal):
    def __init__(self, wait_ms: int) -> None:
        seconds = counted(-(-wait_ms // 1000), "second")
        super().__init__(f"That's a lot of requests at once. Try again in {seconds}.")


async def _unknown_button(_: Context) -> None:
    raise Refusal("This bot doesn't know that button. `/blackjack table` shows your table.")
