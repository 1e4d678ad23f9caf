"""Managers' commands: `grant`, `take`, `ban`, `unban`, `ledger`, `close` and `reset`."""

from dataclasses import replace
from typing import Any

import discord
from discord import app_commands

from bot.casino.admin import out_of_reach
from bot.casino.reports import PAGE
from bot.casino.request import Person
from bot.engine.chips import chips
from bot.engine.refusal import Refusal
from bot.store.account import Account
from bot.store.ledger.movements import Reason
from bot.ui.buttons import button, pager, view
from bot.ui.delivery import closing
from bot.ui.reports import bans
from bot.ui.reports.actions import actions_embed
from bot.ui.reports.downloads import ledger_csv
from bot.ui.reports.ledger import ledger_embed
from bot.ui.text import currency, named, named_or_mentioned
from bot.words import Message, joined, msg, msg_in
from cogs.admin.managers import CONFIRMATION_SECONDS, ManagerCog, Owner
from cogs.routing.base import Amount, served
from cogs.routing.context import Context, person, present
from cogs.routing.dispatcher import Route


class AdminMembers(ManagerCog):
    def routes(self) -> dict[str, Route]:
        return {
            "ledger": self.guarded(self._turn_ledger, 2),
            "ledger-csv": self.guarded(self._download_ledger, 1, points=10),
            "actions": self.guarded(self._turn_actions, 1),
            "bans": self.guarded(self._turn_bans, 1),
            "ban": self.guarded(self._ban_chosen, 0),
            "unban": self.guarded(self._unban_chosen, 0),
            "reset": self.guarded(self._reset, 1),  # as earlier releases posted it
            "reset-to": self.guarded(self._reset, 2),
        }

    @app_commands.command(description="Give a member new chips")
    @app_commands.describe(member="Who gets them", amount="How much: 100 or 2.5k")
    @served()
    async def grant(self, ctx: Context, member: discord.User, amount: Amount) -> None:
        await self._adjust(ctx, present(member), amount, Reason.GRANT)

    @app_commands.command(description="Take chips from a member's wallet")
    @app_commands.describe(member="Who loses them", amount="How much: 100, 2.5k, 25%, half or all")
    @served()
    async def take(self, ctx: Context, member: discord.User, amount: Amount) -> None:
        await self._adjust(ctx, person(member), amount, Reason.TAKE)

    @app_commands.command(description="Stop a member from playing, and hide them on leaderboards")
    @app_commands.describe(member="Who; with nobody, choose a leader, even one who has left")
    @served()
    async def ban(self, ctx: Context, member: discord.User | None = None) -> None:
        if member:
            await ctx.private(await self._ban(ctx, person(member)))
        else:
            leaders = await self.casino.reports.leaders(ctx.request.guild)
            await ctx.private(**bans.leaders_menu(leaders, self.owner(ctx), ctx.say))

    @app_commands.command(description="Let a banned member play again, or list the bans")
    @app_commands.describe(member="Who; with nobody, the list of bans")
    @served()
    async def unban(self, ctx: Context, member: discord.User | None = None) -> None:
        if member:
            await ctx.private(await self._unban(ctx, person(member)))
        else:
            await ctx.private(**await self._bans(ctx, self.owner(ctx), 0))

    @app_commands.command(description="See each movement of a member's chips, or what managers did")
    @app_commands.describe(member="Whose chips; with nobody, the managers' actions")
    @served(1)
    async def ledger(self, ctx: Context, member: discord.User | None = None) -> None:
        owner = self.owner(ctx)
        page = self._ledger(ctx, owner, member.id, 0) if member else self._actions(ctx, owner, 0)
        await ctx.private(**await page)

    @app_commands.command(description="Close tables here: hands finish, and undealt bets go back")
    @app_commands.describe(table="Which one; all in this channel and its threads unless you choose")
    @served()
    async def close(
        self, ctx: Context, table: app_commands.Range[int, 1, 25] | None = None
    ) -> None:
        closed = await self.casino.admin.close(ctx.request, table)
        await ctx.private(closing.summary(closed, ctx.request.channel))
        for live in closed:
            await closing.tell_refunded(ctx.interaction.client, live)

    @app_commands.command(description="Start this server's economy again, after you confirm")
    @served()
    async def reset(self, ctx: Context) -> None:
        server = await self.casino.servers.get(ctx.request.guild)
        owner = self.owner(ctx, CONFIRMATION_SECONDS)
        confirm = button(
            ctx.say(msg_in("button", "Reset for good")),
            "reset-to",
            *owner,
            server.season,
            server.settings.starting_chips,
            style=discord.ButtonStyle.danger,
        )
        await ctx.private(
            msg(
                "**Reset this server's economy?** Every round ends now, every wallet goes back to "
                "{amount} {unit}, and statistics and leaderboards start again. "
                "Breaks, bans, history and the ledger stay. It can't be undone.",
                amount=chips(server.settings.starting_chips),
                unit=currency(server.settings.unit),
            ),
            view=view([confirm, button(ctx.say(msg_in("button", "Cancel")), "cancel", owner.user)]),
        )

    async def _adjust(self, ctx: Context, who: Person, typed: str, reason: Reason) -> None:
        amount, account = await self.casino.admin.adjust(ctx.request, who, typed, reason)
        facts = {
            "amount": chips(amount),
            "unit": currency(await self.unit(ctx)),
            "name": named(who.name),
            "balance": chips(account.balance),
        }
        if reason is Reason.GRANT:
            done = msg("Granted **{amount}** {unit} to {name}, who now has {balance}.", **facts)
            staked = msg("They also have {amount} at stake.", amount=chips(account.staked))
            await ctx.private(joined([done, staked if account.staked else None]))
        else:
            done = msg("Took **{amount}** {unit} from {name}, who now has {balance}.", **facts)
            await ctx.private(joined([done, out_of_reach(account)]))

    async def _ban(self, ctx: Context, who: Person) -> Message:
        await self.casino.admin.set_banned(ctx.request, who, True)
        return msg(
            "{name} is banned from blackjack, and off the leaderboards. Their undealt bets are "
            "refunded, and they can finish a hand that was dealt. "
            "`/blackjack-admin unban` undoes it.",
            name=named_or_mentioned(who.name, who.user),
        )

    async def _unban(self, ctx: Context, who: Person) -> Message:
        await self.casino.admin.set_banned(ctx.request, who, False)
        return msg("{name} is no longer banned.", name=named_or_mentioned(who.name, who.user))

    async def _chosen(self, ctx: Context) -> Person:
        user = int(ctx.chosen[0])
        if not (account := await self.casino.bank.look_up(ctx.request.guild, user)):
            raise Refusal(msg("That member has erased their data since this list was made."))
        return Person(user, account.name or "")

    async def _ban_chosen(self, ctx: Context, _: Owner) -> None:
        done = await self._ban(ctx, await self._chosen(ctx))
        await ctx.update(content=ctx.say(done), view=None)

    async def _unban_chosen(self, ctx: Context, owner: Owner) -> None:
        done = await self._unban(ctx, await self._chosen(ctx))
        await ctx.update(**await self._bans(ctx, owner, 0, done))

    async def _bans(
        self, ctx: Context, owner: Owner, page: int, news: Message | None = None
    ) -> dict[str, Any]:
        banned = await self.casino.reports.bans(ctx.request.guild, page)
        return bans.ban_list(banned, page, owner, news, ctx.say)

    async def _turn_bans(self, ctx: Context, owner: Owner, page: int) -> None:
        await ctx.update(**await self._bans(ctx, owner, page))

    async def _account(self, ctx: Context, member: int) -> Account:
        account = await self.casino.bank.look_up(ctx.request.guild, member)
        if not (account and account.has_wallet):
            raise Refusal(msg("That member has no wallet in this server."))
        return replace(account, name=account.name or str(member))  # an import may give no name

    async def _ledger(self, ctx: Context, owner: Owner, member: int, page: int) -> dict[str, Any]:
        account = await self._account(ctx, member)
        entries = await self.casino.reports.ledger(account.id, page)
        buttons = pager("ledger", *owner, member, page=page, more=len(entries) > PAGE, say=ctx.say)
        buttons.append(
            button(ctx.say(msg_in("button", "Download CSV")), "ledger-csv", *owner, member)
        )
        return {
            "embed": ledger_embed(
                account.name, entries[:PAGE], page, await self.unit(ctx), ctx.say
            ),
            "view": view(buttons),
        }

    async def _actions(self, ctx: Context, owner: Owner, page: int) -> dict[str, Any]:
        actions = await self.casino.reports.actions(ctx.request.guild, page)
        buttons = pager("actions", *owner, page=page, more=len(actions) > PAGE, say=ctx.say)
        embed = actions_embed(actions[:PAGE], page, await self.unit(ctx), ctx.say)
        return {"embed": embed, "view": view(buttons)}

    async def _turn_ledger(self, ctx: Context, owner: Owner, member: int, page: int) -> None:
        await ctx.update(**await self._ledger(ctx, owner, member, page))

    async def _turn_actions(self, ctx: Context, owner: Owner, page: int) -> None:
        await ctx.update(**await self._actions(ctx, owner, page))

    async def _download_ledger(self, ctx: Context, _: Owner, member: int) -> None:
        account = await self._account(ctx, member)
        file = await ledger_csv(self.casino.reports, account, ctx.interaction.filesize_limit)
        await ctx.private(
            msg("The ledger of {name}, newest first.", name=named(account.name)), file=file
        )

    async def _reset(self, ctx: Context, _: Owner, season: int, amount: int | None = None) -> None:
        await self.casino.admin.reset(ctx.request, season, amount)
        done = msg("The economy is reset. Each player is told before their next bet.")
        await ctx.update(content=ctx.say(done), view=None)
