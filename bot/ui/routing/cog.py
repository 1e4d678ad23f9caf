"""What the cogs share: their commands and buttons all go through the dispatcher."""

from collections.abc import Awaitable, Callable, Coroutine
from functools import partial, wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

import discord
from discord import app_commands
from discord.ext import commands

from bot.casino.casino import Casino
from bot.casino.parsing.amounts import MAX_LENGTH
from bot.ui.delivery.presenter import Presenter
from bot.ui.images.card_emojis import CardEmojis
from bot.ui.routing.context import Context
from bot.ui.routing.dispatcher import Dispatcher, Route

COSTLY = 3  # throttle points for a picture, a file or a new message

Amount = app_commands.Range[str, 1, MAX_LENGTH]


class Parts(NamedTuple):
    """What the core hands to each feature."""

    client: commands.AutoShardedBot
    casino: Casino
    dispatcher: Dispatcher
    presenter: Presenter
    cards: CardEmojis


class BaseCog(commands.Cog):
    # Unless a cog says otherwise, its commands and buttons work only in a server that has the bot.
    works_anywhere = False

    def __init__(self, parts: Parts) -> None:
        self.client = parts.client
        self.dispatcher = parts.dispatcher
        self.casino = parts.casino
        self.presenter = parts.presenter
        self.cards = parts.cards
        for action, route in self.routes().items():
            handler = partial(self.run, route.handler)
            self.dispatcher.routes[action] = route._replace(handler=handler)

    async def run(
        self, handler: Callable[..., Awaitable[None]], ctx: Context, /, *args: Any, **options: Any
    ) -> None:
        if not self.works_anywhere:
            ctx.need_server()
        await handler(ctx, *args, **options)

    def routes(self) -> dict[str, Route]:
        """Return what each of this cog's buttons and forms does, by the action in its id."""
        return {}

    async def unit(self, ctx: Context) -> str:
        """Return the server's name for chips."""
        return (await self.casino.servers.get(ctx.request.guild)).settings.unit


S = TypeVar("S", bound=BaseCog)
P = ParamSpec("P")
_Command = Callable[Concatenate[S, Context, P], Awaitable[None]]
_Callback = Callable[Concatenate[S, discord.Interaction, P], Coroutine[Any, Any, None]]


def served(points: int = 0) -> Callable[[_Command[S, P]], _Callback[S, P]]:
    """Send a slash command through the dispatcher, which hands it a Context."""

    def decorate(command: _Command[S, P]) -> _Callback[S, P]:
        @wraps(command)
        async def wrapper(
            self: S, interaction: discord.Interaction, /, *args: P.args, **options: P.kwargs
        ) -> None:
            route = Route(partial(self.run, partial(command, self)), 0, points)
            await self.dispatcher.serve(interaction, route, *args, **options)

        return wrapper

    return decorate
