"""Telling a server that has the bot from everywhere else, where the personal wallet is used."""

import discord


def is_personal(interaction: discord.Interaction) -> bool:
    """Go by where the bot is, and never by who installed the app."""
    guild = interaction.guild_id
    if guild is None:
        return True
    # A server that has just added the bot may not be listed yet, but then it has installed the app.
    is_new = interaction.is_guild_integration() and interaction.app_permissions.view_channel
    return not (interaction.client.get_guild(guild) or is_new)


def predates_bot(interaction: discord.Interaction) -> bool:
    """Say whether a press in a server is on a message from the time before it had the bot."""
    message, guild = interaction.message, interaction.guild
    origin = message and message.interaction_metadata
    if not (message and origin and guild) or origin.is_guild_integration():
        return False
    joined = guild.me and guild.me.joined_at
    return bool(origin.is_user_integration() and joined and message.created_at < joined)
