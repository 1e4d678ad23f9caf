"""Roles that members can win or buy: checking a manager's offer, giving and taking."""

import logging
from collections.abc import Awaitable, Callable, Collection

import discord
from cachetools import LRUCache

from bot.casino.role_trouble import RoleTrouble
from bot.engine import Refusal
from bot.ui.channels import mentions
from bot.ui.delivery import posts
from bot.ui.delivery.reply import REQUEST_SECONDS, TROUBLE
from bot.ui.routing import Context, ManagerCog, Owner, Parts, Route, Waits
from bot.ui.routing.managers import CONFIRMATION_SECONDS
from bot.words import Message, msg, msg_in

log = logging.getLogger(__name__)

_MOST_WAITING = 1000
_MOST_NAMED = 50  # channels, of which more would not fit in a message
_BY_CODE = {
    10007: RoleTrouble.LEFT,
    10011: RoleTrouble.DELETED,
    50013: RoleTrouble.PERMISSION,
    60003: RoleTrouble.TWO_FACTOR,
}

# Anyone can get such a role, so it may carry nothing beyond what ordinary members are often
# given. A permission that Discord adds later counts as a moderator's.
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


Accept = Callable[[Context], Awaitable[Message]]


class RoleCog(ManagerCog):
    """For a manager's command that offers a role. A subclass adds to its `routes`."""

    role_action: str  # of the button that confirms a role. Each cog needs its own

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self._waiting = LRUCache[int, tuple[int, Accept]](_MOST_WAITING)  # by command

    def routes(self) -> dict[str, Route]:
        return {self.role_action: self.guarded(self._confirm_role, 1, waits=Waits.ALWAYS)}

    async def offer_role(self, ctx: Context, role: discord.Role, accept: Accept) -> None:
        """Refuse an unsafe role, or else call `accept` and answer with what it returns.

        If there are channels where the role can't be checked, the manager must first confirm.
        """
        unseen = unseen_channels(_check_offer(ctx.interaction, role.id))
        if not unseen:
            await ctx.private(await accept(ctx))
            return
        self._waiting[ctx.interaction.id] = role.id, accept
        question = msg(
            "**Is {role} safe to hand out?** I can't see these channels, so I could not check the "
            "role's permissions there: {channels}\n"
            "Anyone could get this role. Continue only if it has no moderator permissions in "
            "those channels.",
            role=role.mention,
            channels=mentions(unseen, _MOST_NAMED),
        )
        yes, owner = msg_in("button", "Use this role"), self.owner(ctx, CONFIRMATION_SECONDS)
        await ctx.private(
            **ctx.confirmation(question, yes, self.role_action, *owner, ctx.interaction.id)
        )

    async def _confirm_role(self, ctx: Context, _: Owner, command: int) -> None:
        if not (waiting := self._waiting.get(command)):
            raise Refusal(
                msg("The bot has restarted since you opened this. Use the command again.")
            )
        role, accept = waiting
        _check_offer(ctx.interaction, role)
        await ctx.update(content=ctx.say(await accept(ctx)), view=None)


async def give(client: discord.Client, guild: int, role: int, user: int) -> RoleTrouble | None:
    """Give a member a role, or say why not. It may have gained powers since it was offered."""
    return await _change(client, guild, role, user, giving=True)


async def take(client: discord.Client, guild: int, role: int, user: int) -> RoleTrouble | None:
    """Take a role from a member, or say why not."""
    return await _change(client, guild, role, user, giving=False)


async def holds(client: discord.Client, guild_id: int, role: int, user: int) -> bool:
    """Say whether Discord confirms that a member has a role."""
    if not (guild := client.get_guild(guild_id)):
        return False
    try:
        member = await posts.within(REQUEST_SECONDS, client, guild.fetch_member(user))
    except TROUBLE:
        return False
    return member.get_role(role) is not None


def why_not_now(guild: discord.Guild, role_id: int, vouched_for: Collection[int]) -> Message | None:
    """Check a role again. `vouched_for` are the channels that were unseen when it was offered."""
    role = guild.get_role(role_id)
    if trouble := _why_not(role) if role else RoleTrouble.DELETED:
        return explain(trouble, role_id)
    if unseen := [channel for channel in unseen_channels(guild) if channel not in vouched_for]:
        return msg(
            "I can't check the permissions of {role} in {channels}. Let me view those channels, "
            "or offer the role again.",
            role=f"<@&{role_id}>",
            channels=mentions(unseen, 3),
        )
    return None


def explain(trouble: RoleTrouble, role: int) -> Message:
    """Say what is in the way, and what a manager can do about it."""
    name = f"<@&{role}>"
    return {
        RoleTrouble.LEFT: msg("That member has left the server."),
        RoleTrouble.DELETED: msg("The role has been deleted."),
        RoleTrouble.MANAGED: msg(
            "Discord doesn't let anyone hand out {role}. Choose another role.", role=name
        ),
        RoleTrouble.POWERS: msg(
            "{role} has moderator permissions, in the server or in a channel. I can't hand out "
            "roles like that.",
            role=name,
        ),
        RoleTrouble.PERMISSION: msg(
            "I can't grant {role}. In Server Settings, give me Manage Roles, and drag my role "
            "above that role.",
            role=name,
        ),
        RoleTrouble.TWO_FACTOR: msg(
            "This server requires two-factor authentication for moderation, so the bot's owner "
            "must turn it on for their own account."
        ),
        RoleTrouble.DISCORD: msg("Discord did not answer, or answered with an error."),
    }[trouble]


async def _change(
    client: discord.Client, guild_id: int, role_id: int, user: int, giving: bool
) -> RoleTrouble | None:
    await client.wait_until_ready()  # for the server's roles, just after a start
    guild = client.get_guild(guild_id)
    if not guild or guild.unavailable:
        return RoleTrouble.DISCORD
    if not (role := guild.get_role(role_id)):
        return RoleTrouble.DELETED
    # Taking a role away is safe, whatever it carries.
    if trouble := _why_not(role, mind_powers=giving):
        return trouble
    try:
        member = await posts.within(REQUEST_SECONDS, client, guild.fetch_member(user))
        change = member.add_roles if giving else member.remove_roles
        await posts.within(REQUEST_SECONDS, client, change(role))
    except TROUBLE as error:
        trouble = _BY_CODE.get(getattr(error, "code", 0), RoleTrouble.DISCORD)
        if trouble is not RoleTrouble.LEFT:
            log.warning("Cannot give or take role %d in server %d: %r", role_id, guild_id, error)
    return trouble


def _check_offer(interaction: discord.Interaction, role_id: int) -> discord.Guild:
    """Refuse a role that the bot can't or won't grant, or that the manager could not."""
    guild, manager = interaction.guild, interaction.user
    if not (guild and guild.roles and isinstance(manager, discord.Member)):
        raise Refusal(msg("I can't see this server's roles right now. Try again in a moment."))
    if not (role := guild.get_role(role_id)):
        raise Refusal(explain(RoleTrouble.DELETED, role_id))
    if trouble := _why_not(role):
        raise Refusal(explain(trouble, role_id))
    if not _can_grant(guild, manager, role):
        raise Refusal(
            msg(
                "You can't grant {role} yourself, so you can't offer it. You need Manage Roles, "
                "and a higher role.",
                role=role.mention,
            )
        )
    return guild


def _why_not(role: discord.Role, mind_powers: bool = True) -> RoleTrouble | None:
    guild = role.guild
    if role.is_default() or role.managed:
        return RoleTrouble.MANAGED
    if mind_powers and _has_powers(guild, role):
        return RoleTrouble.POWERS
    return None if _can_grant(guild, guild.me, role) else RoleTrouble.PERMISSION


def unseen_channels(guild: discord.Guild) -> list[int]:
    """Return the channels that the bot can't view, for which Discord sends false overwrites."""
    return [at.id for at in guild.channels if not at.permissions_for(guild.me).view_channel]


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
