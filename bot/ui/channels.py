"""The channels that a manager can choose, and which of them are still there."""

from collections.abc import Iterable, Sequence

import discord
from discord import ChannelType

from bot.ui import limits
from bot.words import Text, plural

# Those that can hold a table, themselves or in their threads and posts.
KINDS = (
    ChannelType.text,
    ChannelType.news,
    ChannelType.voice,
    ChannelType.stage_voice,
    ChannelType.forum,
    ChannelType.media,
)
MOST_ALLOWED = limits.SELECT_OPTIONS  # one select in `setup` holds them all


def is_deleted(guild: discord.Guild | None, channel: int) -> bool:
    """Say whether a channel is known to be gone. This cannot judge a thread."""
    return bool(guild and guild.channels and not guild.get_channel(channel))


def existing(guild: discord.Guild | None, channels: Iterable[int]) -> tuple[int, ...]:
    return tuple(channel for channel in channels if not is_deleted(guild, channel))


def mentions(channels: Sequence[int], most: int = 5) -> Text:
    return first_few([f"<#{channel}>" for channel in channels[:most]], len(channels))


def first_few(names: Sequence[str], total: int) -> Text:
    """Write the first names of a longer list, and count the rest."""
    first = ", ".join(names)
    if more := total - len(names):
        return plural("{first} and {count} more", "{first} and {count} more", more, first=first)
    return first


def parent_of(guild: discord.Guild | None, channel: int) -> int | None:
    """Return the channel or forum of a thread that is not archived."""
    thread = guild.get_thread(channel) if guild else None
    return thread.parent_id if thread else None


def can_post(guild: discord.Guild, channel: int) -> bool:
    """Say whether a channel is still there, and the bot may post an embed in it."""
    if not (found := guild.get_channel(channel)):
        return False
    may = found.permissions_for(guild.me)
    return may.view_channel and may.send_messages and may.embed_links
