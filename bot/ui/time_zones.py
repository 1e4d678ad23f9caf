"""The slash option `time_zone`, which suggests zones as it is typed."""

from zoneinfo import ZoneInfo

import discord
from discord import app_commands

from bot.casino.parsing.time_zones import MAX_LENGTH, matching_time_zones
from bot.ui import limits

TimeZone = app_commands.Range[str, 1, MAX_LENGTH]


async def suggest_time_zones(_: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
    """Show each zone with its time now, by which a manager can tell that it is theirs."""
    now = discord.utils.utcnow()
    return [
        app_commands.Choice(name=f"{zone} · {now.astimezone(ZoneInfo(zone)):%H:%M}", value=zone)
        for zone in matching_time_zones(typed)[: limits.SELECT_OPTIONS]
    ]
