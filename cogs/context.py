"""An interaction as a cog sees it: who asked and where, and the ways to answer."""

from functools import cached_property
from typing import Any

import discord

from bot.casino.request import Person, Request
from bot.engine.refusal import Refusal
from bot.ui.delivery.reply import Reply
from bot.words import msg


class Context(Reply):
    @cached_property
    def request(self) -> Request:
        """Return what the casino needs to know of this interaction."""
        interaction = self.interaction
        guild, channel = interaction.guild_id, interaction.channel
        if guild is None or channel is None:
            raise Refusal(msg("Blackjack is played in servers. Use this command in one."))
        parent = channel.parent_id if isinstance(channel, discord.Thread) else None
        return Request(guild, channel.id, parent, *person(interaction.user), interaction.id)

    @property
    def chosen(self) -> list[str]:
        """Return the values that were chosen in a select."""
        data: Any = self.interaction.data
        return list(data.get("values", ()))

    def check_owner(self, user: int) -> None:
        if user != self.request.user:
            raise Refusal(msg("These buttons are someone else's. Use the command yourself."))


def person(user: discord.User | discord.Member) -> Person:
    if user.bot:
        raise Refusal(msg("Bots have no wallet. Choose a person."))
    return Person(user.id, user.display_name)


def present(user: discord.User | discord.Member) -> Person:
    """Refuse someone outside the server, whom Discord lets a command name by their id."""
    if not isinstance(user, discord.Member):
        raise Refusal(msg("That person is not in this server. Choose a member."))
    return person(user)
