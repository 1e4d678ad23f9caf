"""An interaction as a cog sees it."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

import discord

from bot.casino.request import Person, Request
from bot.engine.refusal import Refusal
from bot.ui.delivery.reply import Reply


class Context(NamedTuple):
    """One interaction, as the casino and as Discord see it."""

    request: Request
    reply: Reply

    @property
    def interaction(self) -> discord.Interaction:
        return self.reply.interaction

    def check_owner(self, user: int) -> None:
        if user != self.request.person.user:
            raise Refusal("These buttons are someone else's. Use the command yourself.")


class Route(NamedTuple):
    """What a button does, how many numbers its id holds, and what it costs its user.

    A free press is never slowed: only its refusal is.
    """

    handler: Callable[..., Awaitable[None]]
    numbers: int
    points: int = 0


def person(user: discord.User | discord.Member) -> Person:
    if user.bot:
        raise Refusal("Bots don't hold chips. Choose a person.")
    return Person(user.id, user.display_name)


def request_of(interaction: discord.Interaction) -> Request:
    guild, channel = interaction.guild_id, interaction.channel
    if guild is None or channel is None:
        raise Refusal("Blackjack is played in servers. Use this command in one.")
    parent = channel.parent_id if isinstance(channel, discord.Thread) else None
    return Request(guild, channel.id, parent, person(interaction.user), interaction.id)
