"""What the cogs share: their commands and buttons all go through the desk."""

from collections.abc import Awaitable, Callable, Coroutine
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import discord
from discord.ext import commands

from cogs.call import Call, Route
from cogs.desk import Desk

COSTLY = 3  # throttle points for a picture, a file or a new message


class Section(commands.Cog):
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.casino = desk.casino
        desk.routes |= self.routes()

    def routes(self) -> dict[str, Route]:
        return {}

    async def unit(self, call: Call) -> str:
        """Return the server's name for chips."""
        return (await self.casino.servers.get(call.visit.guild)).settings.unit


S = TypeVar("S", bound=Section)
P = ParamSpec("P")


def served(
    points: int = 0,
) -> Callable[
    [Callable[Concatenate[S, Call, P], Awaitable[None]]],
    Callable[Concatenate[S, discord.Interaction, P], Coroutine[Any, Any, None]],
]:
    """Have a slash command go through the desk, and take a Call in place of its interaction."""

    def decorate(
        command: Callable[Concatenate[S, Call, P], Awaitable[None]],
    ) -> Callable[Concatenate[S, discord.Interaction, P], Coroutine[Any, Any, None]]:
        @wraps(command)
        async def wrapper(
            self: S, interaction: discord.Interaction, /, *args: P.args, **options: P.kwargs
        ) -> None:
            await self.desk.serve(interaction, points, partial(command, self), *args, **options)

        return wrapper

    return decorate
