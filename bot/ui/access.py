"""What the bot needs in a channel to run a table there, and how to fix what is missing."""

import discord

from bot.engine import Refusal
from bot.ui.delivery import posts
from bot.ui.delivery.reply import TROUBLE, is_personal
from bot.words import Message, listed, msg, msg_in

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
)
_ASK_SECONDS = 5


def invite_link(client: discord.Client) -> str:
    return discord.utils.oauth_url(client.application_id or 0, permissions=PERMISSIONS)


def install_link(client: discord.Client) -> str | None:
    """Return the link that adds the app to a user's account, if the portal allows that."""
    if not (client.application and client.application.user_integration_config):
        return None
    return (
        f"https://discord.com/oauth2/authorize?client_id={client.application_id}"
        "&integration_type=1&scope=applications.commands"
    )


async def check_access(interaction: discord.Interaction) -> None:
    """Take no bet where the dealer could not update the table by itself."""
    client, channel, have = interaction.client, interaction.channel, interaction.app_permissions
    if is_personal(interaction):  # where a table needs no permission
        if not interaction.guild_id or interaction.message or interaction.is_user_integration():
            return
        # Nobody chose personal play: a manager meant to add the bot, and must hear of the slip.
        raise Refusal(
            msg(
                "I was added to this server without my bot user, so I can't run a table. A "
                "manager can fix that by [adding me again]({link}).",
                link=f"<{invite_link(client)}>",
            )
        )
    if missing := missing_permissions(interaction):
        raise Refusal(
            msg(
                "To run a table here I need {permissions}. "
                "Ask a manager, or play in another channel.",
                permissions=listed(missing),
            )
        )
    if not isinstance(channel, discord.Thread) or have.manage_threads:
        return
    if channel.locked:
        raise Refusal(
            msg(
                "This thread is locked, so I can't show a table in it. "
                "Ask a moderator to unlock it, or play in another channel."
            )
        )
    if channel.is_private() and not await _has_joined(client, channel):
        raise Refusal(
            msg(
                "I'm not in this private thread, so I can't run a table in it. "
                "Mention {bot} here to add me, then try again.",
                bot=client.user.mention if client.user else "",
            )
        )


def missing_permissions(interaction: discord.Interaction) -> list[Message]:
    """Name what the bot lacks to run a table where this interaction took place."""
    channel, have = interaction.channel, interaction.app_permissions
    view = msg_in("Discord permission", "View Channel")
    needs = [(have.view_channel, view)]
    if isinstance(channel, discord.VoiceChannel | discord.StageChannel):
        needs.append((have.connect, msg_in("Discord permission", "Connect")))
    if isinstance(channel, discord.Thread):
        send = msg_in("Discord permission", "Send Messages in Threads")
        needs.append((have.send_messages_in_threads, send))
    else:
        needs.append((have.send_messages, msg_in("Discord permission", "Send Messages")))
    needs.append((have.embed_links, msg_in("Discord permission", "Embed Links")))
    return [name for granted, name in needs if not granted]


async def _has_joined(client: discord.Client, thread: discord.Thread) -> bool:
    """Commands arrive from any private thread, but the gateway lists only those that we are in."""
    if thread.guild.get_thread(thread.id):
        return True
    try:  # the list has no archived threads, and is empty for a moment after a start
        await posts.within(_ASK_SECONDS, client, client.fetch_channel(thread.id))
    except TROUBLE:
        return False
    return True
