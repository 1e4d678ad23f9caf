"""Who may press a manager's buttons.

Discord checks who may use a command, but not who presses its buttons later, and it does not say
why it let someone in: by a permission, a role or their name under Integrations. So the buttons
lapse, and stop working for someone who has lost any role or permission that they had at the start.
"""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

import discord

from bot.engine import Refusal
from bot.ui.routing.cog import BaseCog
from bot.ui.routing.context import Context
from bot.ui.routing.dispatcher import Route
from bot.ui.time_to_see import Waits
from bot.words import msg

PANEL_SECONDS, CONFIRMATION_SECONDS = 3600, 300


class Owner(NamedTuple):
    """Who may press a button, and until when. These are the first two numbers of its id."""

    user: int
    until: int


class ManagerCog(BaseCog):
    def owner(self, ctx: Context, seconds: int = PANEL_SECONDS) -> Owner:
        """Note the rights of a manager who is about to be given buttons."""
        owner = Owner(ctx.request.user, self.casino.clock.now() // 1000 + seconds)
        rights = roles_of(ctx), ctx.interaction.permissions
        self.dispatcher.rights[ctx.request.guild, *owner] = rights
        return owner

    def guarded(
        self,
        handler: Callable[..., Awaitable[None]],
        numbers: int,
        points: int = 1,
        waits: Waits = Waits.NEVER,
    ) -> Route:
        """Route a button whose id holds an Owner, which the handler gets, then more `numbers`."""

        async def checked(ctx: Context, user: int, until: int, *rest: int) -> None:
            owner = Owner(user, until)
            self._check(ctx, owner)
            await handler(ctx, owner, *rest)

        return Route(checked, len(Owner._fields) + numbers, points, waits)

    def _check(self, ctx: Context, owner: Owner) -> None:
        ctx.check_owner(owner.user)
        if self.casino.clock.now() // 1000 > owner.until:
            raise Refusal(
                msg(
                    "That button has expired. Confirmations last five minutes, and other manager "
                    "buttons last an hour. Use the command again."
                )
            )
        had = self.dispatcher.rights.get((ctx.request.guild, *owner))
        # A restart makes the bot forget what they had. Then Manage Server is asked of them.
        roles, permissions = had or (set(), discord.Permissions(manage_guild=True))
        if roles <= roles_of(ctx) and permissions <= ctx.interaction.permissions:
            return
        if not had:
            raise Refusal(
                msg("The bot has restarted since you opened this. Use the command again.")
            )
        raise Refusal(
            msg(
                "You have lost a role or a permission since you opened this, so nothing was done. "
                "If you are still a manager, use the command again."
            )
        )


def roles_of(ctx: Context) -> set[int]:
    """Return the ids of the asker's roles."""
    member = ctx.interaction.user
    return {role.id for role in member.roles} if isinstance(member, discord.Member) else set()
