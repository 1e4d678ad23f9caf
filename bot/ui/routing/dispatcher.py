"""What every interaction passes through: routing, duplicates, floods, refusals and errors."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

import discord
from cachetools import FIFOCache
from discord import app_commands
from prometheus_client import CollectorRegistry, Counter, Histogram

from bot.casino.casino import Casino
from bot.casino.unseen_changes import UnseenChanges
from bot.engine import Refusal
from bot.store import Fault
from bot.store.commits import Broke
from bot.store.database import Unchanged
from bot.store.interactions import Redelivered
from bot.ui.buttons import read_id, view
from bot.ui.delivery.patience import Patience
from bot.ui.delivery.private_notes import PrivateNotes
from bot.ui.delivery.reply import TROUBLE, Reply, is_our_fault
from bot.ui.routing.backlog import Backlog
from bot.ui.routing.context import Context
from bot.ui.routing.throttle import Throttle
from bot.ui.routing.user_installs import UserInstalls
from bot.ui.shortcuts import claim_button
from bot.ui.time_to_see import TimeToSee, Waits
from bot.words import language, msg, plural

log = logging.getLogger(__name__)

_DRAIN_SECONDS = 2
_RECENT_IDS = 20_000  # the store remembers, for a day, every one that changed anything
_OUTCOMES = (
    "done",
    "refused",
    "slowed",
    "redelivered",
    "dropped",
    "unavailable",
    "undelivered",
    "error",
)
_PART_WAY = msg(
    "The casino's database failed part way, so that may have counted. Nothing is lost. Check "
    "before you try again."
)
_PRESSES = discord.InteractionType.component, discord.InteractionType.modal_submit


class Route(NamedTuple):
    """What a button does, how many numbers its id holds, and its cost in throttle points.

    A button that costs nothing, such as Hit, is always acted on, even for a user who is flooding.
    If it is then refused, that user gets a bare acknowledgement instead of the reason.
    """

    handler: Callable[..., Awaitable[None]]
    numbers: int
    points: int = 0
    waits: Waits = Waits.NEVER
    is_move: bool = False  # in a live hand, so it goes first when the bot is behind


class Dispatcher:
    def __init__(self, casino: Casino, registry: CollectorRegistry) -> None:
        self._servers, self._database, self._bank = casino.servers, casino.database, casino.bank
        self._clock = clock = casino.clock
        self.routes: dict[str, Route] = {"cancel": Route(_cancel, 1)}
        self.time_to_see = TimeToSee(clock.elapsed)
        # What managers had when they were given buttons, for managers.py. All cogs share it.
        self.rights = FIFOCache[tuple[int, ...], tuple[set[int], discord.Permissions]](10_000)
        self.notes = PrivateNotes(clock)
        self._user_installs = UserInstalls(clock.elapsed)
        self._refusals = Throttle(clock.elapsed)
        self._costs = Throttle(clock.elapsed)
        self._recent: FIFOCache[int, None] = FIFOCache(_RECENT_IDS)
        self._patience = Patience(clock.elapsed)
        self.backlog = Backlog(clock.elapsed, self._patience, casino.tables.steps_waiting)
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
            is_new = interaction.id not in self._recent
            if is_new and not self.time_to_see.admits(interaction, action, route.waits):
                route, numbers = Route(Context.acknowledge, 0), []
            await self.serve(interaction, route, *numbers)

    async def unreadable(self, interaction: discord.Interaction, error: Exception) -> None:
        """Answer a command that discord.py could not match to one of ours."""

        async def refuse(_: Context) -> None:
            if isinstance(error, app_commands.TransformerError):
                raise Refusal(
                    msg("Choose a member or a channel of this server from Discord's list.")
                )
            if isinstance(
                error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch
            ):
                raise Refusal(msg("That command has changed. Reload Discord and try again."))
            raise error

        await self.serve(interaction, Route(refuse, 0))

    async def serve(
        self, interaction: discord.Interaction, route: Route, /, *args: object, **options: object
    ) -> None:
        if interaction.id in self._recent:
            self._outcomes["redelivered"].inc()
            return
        self._recent[interaction.id] = None
        began = self._clock.elapsed()
        if not await self.backlog.admits(interaction.id, route.is_move):
            self._outcomes["dropped"].inc()
            return
        ctx = Context(interaction, self._patience)
        self._serving[ctx] = asyncio.current_task()
        try:
            self._admit(interaction, route.points)
            if interaction.type not in _PRESSES:
                await self._user_installs.check(ctx)
            await self._use_servers_language(ctx)
            await route.handler(ctx, *args, **options)
            outcome = "done"
        except Exception as error:
            outcome = await self._explain(ctx, error)
        finally:
            ctx.abandon()
            del self._serving[ctx]
        if ctx.asks_to_confirm:
            self.time_to_see.asked(interaction.user.id)
        if interaction.message and not interaction.message.flags.ephemeral:
            # Without this, answers to a table's buttons would push it off the screen.
            self.notes.keep(ctx, is_passing=outcome == "refused", game=ctx.game)
        self._outcomes[outcome].inc()
        self._seconds.observe((self._clock.elapsed() - began) / 1000)

    def tolerates_refusal(self, ctx: Context) -> bool:
        """Count a press that did nothing. False: there have been too many to answer in full."""
        return self._refusals.spend(ctx.interaction.user.id)

    async def close(self) -> None:
        """Turn newcomers away, give answers under way a moment, and drop the rest."""
        self._closing = True
        if tasks := [task for task in self._serving.values() if task]:
            await asyncio.wait(tasks, timeout=_DRAIN_SECONDS)
        for reply, task in self._serving.items():
            reply.cancel()
            if task:
                task.cancel()

    def _admit(self, interaction: discord.Interaction, points: int) -> None:
        user = interaction.user.id
        if self._closing:
            raise Refusal(msg("The bot is restarting. Your hand is saved: try again in a moment."))
        judged_anyway = not points and interaction.type is discord.InteractionType.component
        if not judged_anyway and (wait := self._refusals.wait_ms(user)):
            raise _Flood(wait)
        if points and not self._costs.spend(user, points):
            raise _Flood(self._costs.wait_ms(user, points))

    async def _use_servers_language(self, ctx: Context) -> None:
        """Let a language that the managers chose replace the one that Discord has for a server."""
        guild = None if ctx.is_personal else ctx.interaction.guild_id
        if guild and (chosen := (await self._servers.get(guild)).settings.language):
            ctx.say_publicly = language(chosen)

    async def _explain(self, reply: Reply, error: Exception) -> str:
        """Tell the user privately what went wrong. Return the outcome for the metrics."""
        interaction = reply.interaction
        if isinstance(error, Redelivered):
            return "redelivered"
        if isinstance(error, Fault):  # it was logged where it arose
            is_untrue = isinstance(error, Unchanged) and interaction.id in self._bank.done
            await reply.private(_PART_WAY if is_untrue else error.message)
            return "unavailable"
        if isinstance(error, Refusal):
            flooding = isinstance(error, _Flood) or not self._refusals.spend(interaction.user.id)
            is_press = interaction.type is discord.InteractionType.component
            if flooding and is_press and not isinstance(error, _Flood):
                await reply.acknowledge()
            elif isinstance(error, Broke) and error.can_claim:
                claim = claim_button(reply.say, error.can_claim)
                await reply.private(error.message, view=view([claim]))
            else:
                await reply.private(error.message)
            if isinstance(error, UnseenChanges) and reply.has_told:
                await error.note_told(self._database, self._clock.now())
            return "slowed" if flooding else "refused"
        if isinstance(error, TROUBLE) and not is_our_fault(error):
            log.warning("An answer did not arrive: %r", error)
            if reply.deferred:
                await reply.private(
                    msg(
                        "Discord did not accept my answer. What you did may have counted, so "
                        "check before you try again."
                    )
                )
            return "undelivered"
        reference = secrets.token_hex(4)
        log.error("Unexpected error, reference %s", reference, exc_info=error)
        await reply.private(
            msg(
                "Something went wrong on our side. Your balance is safe, and `/blackjack table` "
                "shows your hand. The bot's host can look up the error with the reference "
                "`{reference}`.",
                reference=reference,
            )
        )
        return "error"


class _Flood(Refusal):
    def __init__(self, wait_ms: int) -> None:
        super().__init__(
            plural(
                "That's a lot of requests at once. Try again in {count} second.",
                "That's a lot of requests at once. Try again in {count} seconds.",
                -(-wait_ms // 1000),
            )
        )


async def _unknown_button(_: Context) -> None:
    raise Refusal(msg("This bot doesn't know that button. `/blackjack table` shows your table."))


async def _cancel(ctx: Context, user: int) -> None:
    ctx.check_owner(user)
    await ctx.update(content=ctx.say(msg("Cancelled. Nothing has changed.")), view=None)
