"""The roles and permissions that managers had when they were given buttons."""

from collections.abc import Callable
from typing import NamedTuple

import discord
from cachetools import TTLCache

PANEL_SECONDS = 3600  # the longest that a manager's button lasts
_MOST_REMEMBERED = 10_000


class Rights(NamedTuple):
    roles: frozenset[int]
    permissions: discord.Permissions


def rights_of(interaction: discord.Interaction) -> Rights:
    member = interaction.user
    roles = [role.id for role in member.roles] if isinstance(member, discord.Member) else ()
    return Rights(frozenset(roles), interaction.permissions)


def remembered_rights(elapsed: Callable[[], int]) -> "TTLCache[tuple[int, ...], Rights, int]":
    """All cogs share one, as a cog may offer another's button. Keys are a server and an Owner."""
    return TTLCache(_MOST_REMEMBERED, (PANEL_SECONDS + 1) * 1000, elapsed)
