"""What the host has set in Discord's developer portal: who runs the bot, and its privacy policy."""

import discord

from bot.words import Message, msg

_MAY_RUN_IT = discord.TeamMemberRole.admin, discord.TeamMemberRole.developer


def owners(client: discord.Client) -> list[int]:
    """Return the ids of the application's owner, or of those in its team who can run the bot."""
    if not (application := client.application):
        return []
    if not (team := application.team):
        return [application.owner.id]
    joined = [m for m in team.members if m.membership_state is discord.TeamMembershipState.accepted]
    return [m.id for m in joined if m.role in _MAY_RUN_IT or m.id == team.owner_id]


def privacy_link(client: discord.Client) -> Message | None:
    url = client.application and client.application.privacy_policy_url
    return msg("Read the [privacy policy]({link}).", link=f"<{url}>") if url else None


def privacy_policy(client: discord.Client) -> Message:
    """Return a link to the host's policy, or else a short one of our own."""
    return privacy_link(client) or msg(
        "**Privacy:** the bot stores your Discord id, your display name and your games, only to "
        "run blackjack. It reads no messages, and sends data only to Discord. The bot's host can "
        "see your data. Your data is kept until you erase it with `/blackjack mydata`, or until "
        "30 days after your server removes the bot. Backups keep it a while longer."
    )
