"""An interaction as a cog sees it: who asked and where, and the ways to answer."""

from functools import cached_property
from typing import Any

import discord

from bot.casino.request import Person, Request
from bot.engine import Refusal
from bot.store import Place
from bot.ui.access import invite_link
from bot.ui.buttons import button, view
from bot.ui.delivery.reply import Reply
from bot.words import Text, msg, msg_in

_CANCEL = msg_in("button", "Cancel")


class Context(Reply):
    game = ""  # names the game, if the private answer is one to play on and not just a note
    asks_to_confirm = False  # its answer has a button that cannot be undone

    @cached_property
    def request(self) -> Request:
        """Return what the casino needs to know of this interaction."""
        interaction = self.interaction
        guild, channel, user = interaction.guild_id, interaction.channel, interaction.user
        if not (guild and channel) or self.is_personal:
            return self.personal_request
        if _predates_bot(interaction):
            raise Refusal(
                msg(
                    "That button is from before this server added me, so it did nothing. Any hand "
                    "in play there stands when time runs out, and winnings go to your personal "
                    "wallet. Use `/blackjack play` to play with your wallet in this server."
                )
            )
        parent = channel.parent_id if isinstance(channel, discord.Thread) else None
        return Request(guild, channel.id, parent, *person(user), interaction.id)

    @property
    def personal_request(self) -> Request:
        """Return this interaction as one about the asker's personal wallet, wherever they are."""
        interaction, user = self.interaction, self.interaction.user
        guild, channel, _ = Place.personal(interaction.channel_id or 0, bool(interaction.guild_id))
        name = user.global_name or user.name  # a nickname must not follow them out of its server
        return Request(guild, channel, None, user.id, name, interaction.id)

    def need_server(self) -> None:
        if self.is_personal:
            raise Refusal(
                msg(
                    "That works only in a server that has [added me]({link}).",
                    link=f"<{invite_link(self.interaction.client)}>",
                )
            )

    @property
    def is_on_a_note(self) -> bool:
        """Say whether a press is on a private note, which its answer may replace."""
        pressed = self.interaction.message
        return bool(pressed and pressed.flags.ephemeral and not pressed.embeds)

    @property
    def chosen(self) -> list[str]:
        """Return the values that were chosen in a select."""
        data: Any = self.interaction.data
        return list(data.get("values", ()))

    def confirmation(
        self, question: Text, yes: Text, action: str, *numbers: int, no: Text = _CANCEL
    ) -> dict[str, Any]:
        """Return a message that asks before something that cannot be undone.

        A chat grows upwards, so the bottom row lies where the button that asked lay. Cancel has it.
        """
        self.asks_to_confirm = True
        buttons = [
            button(self.say(yes), action, *numbers, style=discord.ButtonStyle.danger),
            button(self.say(no), "cancel", self.request.user, row=1),
        ]
        return {"content": self.say(question), "view": view(buttons)}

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


def _predates_bot(interaction: discord.Interaction) -> bool:
    """Say whether a press in a server is on a message from the time before it had the bot."""
    message, guild = interaction.message, interaction.guild
    origin = message and message.interaction_metadata
    if not (message and origin and guild) or origin.is_guild_integration():
        return False
    joined = guild.me and guild.me.joined_at
    return bool(origin.is_user_integration() and joined and message.created_at < joined)
