"""Managers keep order: `grant`, `take`, `ban`, `unban`, `ledger`, `close` and `reset`."""

from typing import Any

import discord
from discord import app_commands

from bot.casino.records import PAGE
from bot.casino.visit import Person
from bot.engine.chips import chips
from bot.engine.refusal import Refusal
from bot.store.account import Account
from bot.store.books import Reason
from bot.ui.buttons import button, pager, view
from bot.ui.downloads import ledger_csv
from bot.ui.ledger import actions_embed, ledger_embed
from bot.ui.text import listed, named, plain
from cogs.call import Call, Route, person
from cogs.section import Section, served
from cogs.tables import Amount
from cogs.wallet import present

# Discord checks who may use a command, but not who may press its buttons later. So they lapse.
_BUTTON_SECONDS = 3600


class Members(Section):
    def routes(self) -> dict[str, Route]:
        return {
            "ledger": Route(self._turn_ledger, 4, points=1),
            "ledger-csv": Route(self._download_ledger, 3, points=10),
            "actions": Route(self._turn_actions, 3, points=1),
            "reset": Route(self._reset, 3, points=1),
        }

    @app_commands.command(description="Give a member new chips")
    @app_commands.describe(member="Who gets them", amount="How much: 100 or 2.5k")
    @served()
    async def grant(self, call: Call, member: discord.User, amount: Amount) -> None:
        await self._adjust(call, present(member), amount, Reason.GRANT, "Granted {} to {}")

    @app_commands.command(description="Take chips from a member's wallet")
    @app_commands.describe(member="Who loses them", amount="How much: 100, 2.5k, 25%, half or all")
    @served()
    async def take(self, call: Call, member: discord.User, amount: Amount) -> None:
        await self._adjust(call, person(member), amount, Reason.TAKE, "Took {} from {}")

    @app_commands.command(description="Stop a member from playing")
    @app_commands.describe(member="Who")
    @served()
    async def ban(self, call: Call, member: discord.User) -> None:
        await self.casino.office.set_banned(call.visit, person(member), True)
        await call.reply.private(
            f"{named(member.display_name)} is banned from blackjack. Their undealt bets are "
            "refunded, and they can finish a hand that was dealt."
        )

    @app_commands.command(description="Let a banned member play again")
    @app_commands.describe(member="Who")
    @served()
    async def unban(self, call: Call, member: discord.User) -> None:
        await self.casino.office.set_banned(call.visit, person(member), False)
        await call.reply.private(f"{named(member.display_name)} is no longer banned.")

    @app_commands.command(description="See each movement of a member's chips, or what managers did")
    @app_commands.describe(member="Whose chips; with nobody, the managers' actions")
    @served(1)
    async def ledger(self, call: Call, member: discord.User | None = None) -> None:
        owner = self._owner(call)
        page = self._ledger(call, owner, member.id, 0) if member else self._actions(call, owner, 0)
        await call.reply.private(**await page)

    @app_commands.command(description="Close tables here: hands stand, and undealt bets go back")
    @app_commands.describe(table="Which one; all in this channel unless you choose")
    @served()
    async def close(self, call: Call, table: app_commands.Range[int, 1, 25] | None = None) -> None:
        closed = await self.casino.office.close(call.visit, table)
        await call.reply.private(
            f"Closed table{'s' * (len(closed) > 1)} {listed(list(map(str, closed)))}. "
            "Any hands stood and were settled, and undealt bets were refunded."
        )

    @app_commands.command(description="Start this server's economy again, after you confirm")
    @served()
    async def reset(self, call: Call) -> None:
        server, owner = await self.casino.servers.get(call.visit.guild), self._owner(call)
        confirm = button(
            "Reset for good", "reset", *owner, server.season, style=discord.ButtonStyle.danger
        )
        await call.reply.private(
            "**Reset this server's economy?** Every table closes, every wallet goes back to "
            f"{chips(server.settings.starting_chips)} {plain(server.settings.unit)}, and "
            "statistics and leaderboards start again. Breaks, bans, history and the ledger stay. "
            "It can't be undone.",
            view=view([confirm, button("Cancel", "cancel", owner[0])]),
        )

    async def _adjust(self, call: Call, who: Person, typed: str, reason: Reason, done: str) -> None:
        amount, balance = await self.casino.office.adjust(call.visit, who, typed, reason)
        what = f"**{chips(amount)}** {plain(await self.unit(call))}"
        await call.reply.private(
            f"{done.format(what, named(who.name))}, who now has {chips(balance)}."
        )

    def _owner(self, call: Call) -> tuple[int, int]:
        """Return who may press a manager's button, and until when."""
        return call.visit.person.user, self.casino.clock.now() // 1000 + _BUTTON_SECONDS

    def _check(self, call: Call, user: int, until: int) -> None:
        call.check_owner(user)
        if self.casino.clock.now() // 1000 > until:
            raise Refusal("A manager's buttons last an hour. Use the command again.")

    async def _account(self, call: Call, member: int) -> Account:
        account = await self.casino.bank.look_up(call.visit.guild, member)
        if not account:
            raise Refusal("That member has no wallet in this server.")
        return account

    async def _ledger(
        self, call: Call, owner: tuple[int, int], member: int, page: int
    ) -> dict[str, Any]:
        account = await self._account(call, member)
        entries = await self.casino.records.ledger(account.id, page)
        buttons = pager("ledger", *owner, member, page=page, more=len(entries) > PAGE)
        buttons.append(button("Download CSV", "ledger-csv", *owner, member))
        return {"embed": ledger_embed(account.name, entries[:PAGE], page), "view": view(buttons)}

    async def _actions(self, call: Call, owner: tuple[int, int], page: int) -> dict[str, Any]:
        actions = await self.casino.records.actions(call.visit.guild, page)
        buttons = pager("actions", *owner, page=page, more=len(actions) > PAGE)
        return {"embed": actions_embed(actions[:PAGE], page), "view": view(buttons)}

    async def _turn_ledger(self, call: Call, user: int, until: int, member: int, page: int) -> None:
        self._check(call, user, until)
        await call.reply.update(**await self._ledger(call, (user, until), member, page))

    async def _turn_actions(self, call: Call, user: int, until: int, page: int) -> None:
        self._check(call, user, until)
        await call.reply.update(**await self._actions(call, (user, until), page))

    async def _download_ledger(self, call: Call, user: int, until: int, member: int) -> None:
        self._check(call, user, until)
        account = await self._account(call, member)
        file = await ledger_csv(self.casino.records, account.id, call.interaction.filesize_limit)
        await call.reply.private(f"The ledger of {named(account.name)}, newest first.", file=file)

    async def _reset(self, call: Call, user: int, until: int, season: int) -> None:
        self._check(call, user, until)
        await self.casino.office.reset(call.visit, season)
        await call.reply.update(content="The economy is reset.", view=None)
