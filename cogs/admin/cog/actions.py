"""What managers do to members and tables: `grant`, `take`, `ban`, `unban`, `close` and `reset`."""

import discord
from discord import app_commands

from bot.casino.request import Person
from bot.engine import Refusal, chips
from bot.store import Reason
from bot.ui import limits
from bot.ui.buttons import Option, select, view
from bot.ui.embeds import text_embed
from bot.ui.pages import read_page, show_page
from bot.ui.routing import Amount, Context, ManagerCog, Owner, Route, Waits, served
from bot.ui.routing.context import person, present
from bot.ui.routing.managers import CONFIRMATION_SECONDS
from bot.ui.text import currency, named, named_or_mentioned
from bot.words import Message, joined, msg, msg_in
from cogs.admin import logic, queries
from cogs.admin.screens import closing


class AdminActions(ManagerCog):
    def routes(self) -> dict[str, Route]:
        return {
            "bans": self.guarded(self._bans, 1),
            "ban": self.guarded(self._ban_chosen, 0),
            "unban": self.guarded(self._unban_chosen, 0),
            "reset-to": self.guarded(self._reset, 2, waits=Waits.ALWAYS),
        }

    @app_commands.command(description="Give a member new chips")
    @app_commands.describe(member="Who gets the chips", amount="How much: 100 or 2.5k")
    @served()
    async def grant(self, ctx: Context, member: discord.User, amount: Amount) -> None:
        await self._adjust(ctx, present(member), amount, Reason.GRANT)

    @app_commands.command(description="Take chips from a member's wallet")
    @app_commands.describe(
        member="Who loses the chips", amount="How much: 100, 2.5k, 25%, half or all"
    )
    @served()
    async def take(self, ctx: Context, member: discord.User, amount: Amount) -> None:
        await self._adjust(ctx, person(member), amount, Reason.TAKE)

    async def _adjust(self, ctx: Context, who: Person, typed: str, reason: Reason) -> None:
        amount, account = await logic.adjust(self.casino, ctx.request, who, typed, reason)
        facts = {
            "amount": chips(amount),
            "unit": currency(await self.unit(ctx)),
            "name": named(who.name),
            "balance": chips(account.balance),
        }
        if reason is Reason.GRANT:
            done = msg("Granted **{amount}** {unit} to {name}, who now has {balance}.", **facts)
            staked = msg("That member also has {amount} at stake.", amount=chips(account.staked))
            await ctx.private(joined([done, staked if account.staked else None]))
        else:
            done = msg("Took **{amount}** {unit} from {name}, who now has {balance}.", **facts)
            await ctx.private(joined([done, logic.out_of_reach(account)]))

    @app_commands.command(description="Stop a member from playing, and hide them on leaderboards")
    @app_commands.describe(
        member="Who to ban. Leave empty to pick from the leaderboard, even someone who left"
    )
    @served()
    async def ban(self, ctx: Context, member: discord.User | None = None) -> None:
        if member:
            await ctx.private(await self._ban(ctx, person(member)))
            return
        guild, now = ctx.request.guild, self.casino.clock.now()
        people = await self.casino.database.read(queries.leaders, guild, now)
        if not people:
            raise Refusal(msg("Nobody is on the leaderboards. Name a `member` to ban."))
        text = msg(
            "Choose someone to ban and take off the leaderboards, even if they have left the "
            "server. They keep their balance. To ban anyone else, put their user id in `member`."
        )
        options = map(_option, people[: limits.SELECT_OPTIONS])
        menu = select(ctx.say(msg("Ban a leader")), "ban", *self.owner(ctx), options=options, row=0)
        await ctx.private(text, view=view([menu]))

    @app_commands.command(description="Let a banned member play again, or list the bans")
    @app_commands.describe(member="Who to unban. Leave empty to see who is banned")
    @served()
    async def unban(self, ctx: Context, member: discord.User | None = None) -> None:
        if member:
            await ctx.private(await self._unban(ctx, person(member)))
        else:
            await self._bans(ctx, self.owner(ctx), 0)

    async def _ban(self, ctx: Context, who: Person) -> Message:
        for live, amount in (await logic.set_banned(self.casino, ctx.request, who, True)).items():
            self.casino.clock.start(closing.tell_removed(ctx.interaction, live, who.user, amount))
        return msg(
            "{name} is banned from blackjack, and off the leaderboards. Bets that are waiting for "
            "cards are refunded, and a hand in play can be finished. To undo this, use "
            "`/blackjack-admin unban`.",
            name=named_or_mentioned(who.name, who.user),
        )

    async def _unban(self, ctx: Context, who: Person) -> Message:
        await logic.set_banned(self.casino, ctx.request, who, False)
        return msg("{name} is no longer banned.", name=named_or_mentioned(who.name, who.user))

    async def _chosen(self, ctx: Context) -> Person:
        user = int(ctx.chosen[0])
        if not (account := await self.casino.bank.look_up(ctx.request.guild, user)):
            raise Refusal(msg("That member has erased their data since this list was made."))
        return Person(user, account.name or "")

    async def _ban_chosen(self, ctx: Context, _: Owner) -> None:
        await ctx.update(content=ctx.say(await self._ban(ctx, await self._chosen(ctx))), view=None)

    async def _unban_chosen(self, ctx: Context, owner: Owner) -> None:
        await self._bans(ctx, owner, 0, await self._unban(ctx, await self._chosen(ctx)))

    async def _bans(
        self, ctx: Context, owner: Owner, number: int, news: Message | None = None
    ) -> None:
        page = await read_page(self.casino.database, queries.banned, ctx.request.guild, number)
        nobody = msg("There is no such page.") if number else msg("Nobody is banned.")
        lines = [joined(["-", named_or_mentioned(name, user)]) for user, name in page.rows]
        embed = text_embed(ctx.say, [news], lines or [nobody], title=msg("Banned from blackjack"))
        parts = page.buttons(ctx.say, "bans", *owner, row=1)
        if options := list(map(_option, page.rows)):
            label = ctx.say(msg("Unban someone"))
            parts.append(select(label, "unban", *owner, options=options, row=0))
        await show_page(ctx, embed=embed, view=view(parts))

    @app_commands.command(
        description="Close tables here. Hands in play finish, and waiting bets are refunded"
    )
    @app_commands.describe(table="Which table. Default: all tables in this channel and its threads")
    @served()
    async def close(
        self, ctx: Context, table: app_commands.Range[int, 1, 25] | None = None
    ) -> None:
        closed, matches = await logic.close(self.casino, ctx.request, table)
        await ctx.private(closing.summary(closed, matches, ctx.request.channel))
        for live in closed:
            await closing.tell_refunded(ctx.interaction.client, live)

    @app_commands.command(
        description="Reset all balances, stats and leaderboards, after you confirm"
    )
    @served()
    async def reset(self, ctx: Context) -> None:
        server = await self.casino.servers.get(ctx.request.guild)
        amount = server.settings.starting_chips
        question = msg(
            "**Reset all balances in this server?** Hands in play are cancelled, every wallet "
            "goes back to {amount} {unit}, and stats and leaderboards start again, except for "
            "points. Breaks, bans, history and the ledger stay. This can't be undone.",
            amount=chips(amount),
            unit=currency(server.settings.unit),
        )
        yes, terms = msg_in("button", "Reset permanently"), (server.season, amount)
        owner = self.owner(ctx, CONFIRMATION_SECONDS)
        await ctx.private(**ctx.confirmation(question, yes, "reset-to", *owner, *terms))

    async def _reset(self, ctx: Context, _: Owner, season: int, amount: int) -> None:
        await logic.reset(self.casino, ctx.request, season, amount)
        done = msg("All balances are reset. Each player is told before their next bet.")
        await ctx.update(content=ctx.say(done), view=None)


def _option(who: Person) -> Option:
    return Option(str(who.user), who.name.strip() or str(who.user), str(who.user))
