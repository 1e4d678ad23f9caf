"""Holding a member's own install of the app to the limits that a server's managers have set.

Discord applies Server Settings > Integrations only to the server's install. So where the server has
the bot, we apply the same limits to a command that may have come through the member's install.
"""

import logging
from collections.abc import Callable, Collection, Mapping

import discord
from cachetools import TTLCache
from discord import AppCommandPermissionType

from bot.engine import Refusal
from bot.ui.delivery import posts
from bot.ui.delivery.reply import TROUBLE
from bot.ui.routing.context import Context
from bot.words import msg

log = logging.getLogger(__name__)

_KEPT_MS = 60_000
_ASK_SECONDS = 2

# Whether each role, user or channel is allowed, by the id of a command or of the whole app.
_Limits = Mapping[int, Mapping[tuple[AppCommandPermissionType, int], bool]]


class UserInstalls:
    def __init__(self, elapsed: Callable[[], int]) -> None:
        self._limits = TTLCache[int, _Limits | None, int](10_000, _KEPT_MS, elapsed)

    async def check(self, ctx: Context) -> None:
        """Refuse a command that the server's own install would not have offered."""
        asked, member = ctx.interaction, ctx.interaction.user
        if ctx.is_personal or not (asked.command_id and asked.is_user_integration()):
            return
        if not isinstance(member, discord.Member) or asked.permissions.administrator:
            return
        guild = ctx.request.guild
        limits = self._limits.get(guild)
        if guild not in self._limits:
            limits = self._limits[guild] = await _fetch(asked, guild)
        # If the server's install vouches for it too, Discord's trouble must not lock them out.
        if limits is None and not asked.is_guild_integration():
            raise Refusal(msg("I can't check your permissions right now. Try again in a minute."))
        levels = [(limits or {}).get(id_, {}) for id_ in (asked.command_id, asked.application_id)]

        def allows(*steps: tuple[AppCommandPermissionType, Collection[int]]) -> bool:
            """The command's limits come before the app's. In each, the first step named decides."""
            for level in levels:
                for kind, ids in steps:
                    if found := [level[kind, id_] for id_ in ids if (kind, id_) in level]:
                        return any(found)
            return True

        kinds, roles = AppCommandPermissionType, {role.id for role in member.roles} - {guild}
        # The server's id stands for @everyone, and that id less one for all channels.
        here = ctx.request.parent or ctx.request.channel
        if not (
            asked.permissions.use_application_commands
            and allows((kinds.channel, [here]), (kinds.channel, [guild - 1]))
            and allows((kinds.user, [member.id]), (kinds.role, roles), (kinds.role, [guild]))
        ):
            raise Refusal(msg("This server's managers don't let you use that command here."))


async def _fetch(asked: discord.Interaction, guild: int) -> _Limits | None:
    # discord.py's public call gives one command's limits, without those of the whole app.
    request = asked.client.http.get_guild_application_command_permissions(
        asked.application_id, guild
    )
    try:
        found = await posts.within(_ASK_SECONDS, asked.client, request)
    except TROUBLE as error:
        log.warning("Cannot read who may use the commands in server %d: %r", guild, error)
        return None
    return {
        int(level["id"]): {
            (AppCommandPermissionType(limit["type"]), int(limit["id"])): limit["permission"]
            for limit in level["permissions"]
        }
        for level in found
    }
