"""Which roles may be a prize."""

import discord

from bot.words import Message, msg

# Anyone can win, so a prize may carry nothing beyond what ordinary members are often given. A
# permission that Discord adds later counts as a moderator's.
_HARMLESS = discord.Permissions(
    view_channel=True,
    create_instant_invite=True,
    change_nickname=True,
    send_messages=True,
    send_messages_in_threads=True,
    create_public_threads=True,
    create_private_threads=True,
    embed_links=True,
    attach_files=True,
    add_reactions=True,
    external_emojis=True,
    external_stickers=True,
    read_message_history=True,
    send_tts_messages=True,
    send_voice_messages=True,
    send_polls=True,
    use_application_commands=True,
    use_embedded_activities=True,
    use_external_apps=True,
    connect=True,
    speak=True,
    stream=True,
    use_soundboard=True,
    use_external_sounds=True,
    use_voice_activation=True,
    request_to_speak=True,
)


def why_not_a_prize(guild: discord.Guild, role: discord.Role) -> Message | None:
    """Say why the bot can't or won't give a role to a winner."""
    if role.is_default() or role.managed:
        return msg("Discord lets nobody hand out {role}. Choose another role.", role=role.mention)
    if _has_powers(guild, role):
        return msg(
            "{role} carries a moderator's powers, in the server or in a channel, and anyone can "
            "win. Choose a role without them.",
            role=role.mention,
        )
    if not _can_grant(guild, guild.me, role):
        return msg(
            "I can't grant {role}. In Server Settings, give me Manage Roles, and drag my role "
            "above that one.",
            role=role.mention,
        )
    return None


def why_not_theirs(
    guild: discord.Guild, manager: discord.Member, role: discord.Role
) -> Message | None:
    """Say why a manager may not offer a role: the bot must not grant what they could not."""
    if _can_grant(guild, manager, role):
        return None
    return msg(
        "You can't grant {role} yourself, so you can't offer it. That takes Manage Roles, and a "
        "role above that one.",
        role=role.mention,
    )


def _has_powers(guild: discord.Guild, role: discord.Role) -> bool:
    granted = role.permissions.value
    for channel in guild.channels:
        granted |= channel.overwrites_for(role).pair()[0].value
    return bool(granted & ~_HARMLESS.value & ~guild.default_role.permissions.value)


def _can_grant(guild: discord.Guild, member: discord.Member | None, role: discord.Role) -> bool:
    if member is None:
        return False
    is_above = member.guild_permissions.manage_roles and member.top_role > role
    return is_above or member.id == guild.owner_id
