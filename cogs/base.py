"""What the cogs share: their commands and buttons all go through the dispatcher."""

from collections.abc import Awaitable, Callable, Coroutine
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import discord
from discord.ext import commands

from cogs.context import Context, Route
from cogs.dispatcher import Dispatcher

COSTLY = 3  # throttle points for a picture, a file or a new message


class BaseCog(commands.Cog):
    def __init__(self, dispatcher: Dispatcher) -> None:
        self.dispatcher = dispatcher
        self.casino = dispatcher.casino
        dispatcher.routes |= self.routes()

    def routes(self) -> dict[str, Route]:
        return {}

    async def unit(self, ctx: Context) -> str:
        """Return the server's name for chips."""
        return (await self.casino.servers.get(ctx.request.guild)).settings.unit


S = TypeVar("S", bound=BaseCog)
P = ParamSpec("P")


def served(
    points: int = 0,
) -> Callable[
    [Callable[Concatenate[S, Context, P], Awaitable[None]]],
    Callable[Concatenate[S, discord.Interaction, P], Coroutine[Any, Any, None]],
]:
    """Send a slash command through the dispatcher, which hands it a Context."""

    def decorate(
        command: Callable[Concatenate[S, Context, P], Awaitable[None]],
    ) -> Callable[Concatenate[S, discord.Interaction, P], Coroutine[Any, Any, None]]:
        @wraps(command)
        async def wrapper(
            self: S, interaction: discord.Interaction, /, *args: P.args, **options: P.kwargs
        ) -> None:
            await self.dispatcher.serve(
                interaction, points, partial(command, self), *args, **options
            )

        return wrapper

    return decorate
