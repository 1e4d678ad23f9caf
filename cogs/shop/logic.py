"""Buying, choosing what shows on a table, and listing roles."""

from typing import NamedTuple

from bot.casino.casino import Casino
from bot.casino.request import Request
from bot.casino.unseen_changes import check_seen
from bot.engine import Refusal, chips
from bot.engine.money import MAX_BALANCE
from bot.store import DAY_MS, Account, Reason, Transaction, Wallets, jobs, servers
from bot.store.jobs import Job
from bot.store.servers import Settings
from bot.words import msg
from cogs.shop import queries
from cogs.shop.queries import END_ROLE, GIVE_ROLE, Item, Kind, Purchase, State

MOST_ROLES = 10  # with the backs and colours, they must fit one select

# Prices by each item's number. They are in daily gifts, so that they suit any server's economy.
_PRICES = {Kind.BACK: (0, 7, 14, 30, 60, 120), Kind.COLOUR: (0, 7, 14, 30, 60)}
_GIVE_AGAIN_MS = 10_000  # the press itself gives a role, so the job is for when that fails


class Outdated(Refusal):
    """The shop that the buyer was looking at no longer holds."""


class Shop(NamedTuple):
    """The shop as one player finds it."""

    account: Account
    items: list[Item]
    purchases: list[Purchase]
    now: int

    def find(self, item: Item) -> Item | None:
        """Return an item on today's terms, if it is still for sale."""
        return next((one for one in self.items if one[:2] == item[:2]), None)

    def bought(self, item: Item) -> list[Purchase]:
        return [purchase for purchase in self.purchases if purchase.is_of(*item[:2])]

    def waiting(self, item: Item) -> Purchase | None:
        return next((one for one in self.bought(item) if one.state == State.WAITING), None)

    def owns(self, item: Item) -> bool:
        """Say whether a back or colour is theirs to use. Only Discord knows who has a role."""
        return item.kind is not Kind.ROLE and bool(not item.number or self.bought(item))

    def uses(self, item: Item) -> bool:
        chosen = {Kind.BACK: self.account.card_back, Kind.COLOUR: self.account.table_colour}
        return chosen.get(item.kind) == item.number

    def ends(self, item: Item) -> int:
        """Return when their time with a role ends, or 0 if none is running."""
        delivered = [one for one in self.bought(item) if one.state == State.DELIVERED]
        return delivered[-1].ends if delivered and delivered[-1].ends > self.now else 0


async def read(tx: Transaction, account: Account, now: int) -> Shop:
    gift = (await servers.load(tx, account.guild)).settings.daily_chips or Settings.daily_chips
    items = [
        Item(kind, number, min(gifts * gift, MAX_BALANCE))
        for kind, prices in _PRICES.items()
        for number, gifts in enumerate(prices)
    ]
    items += await queries.roles(tx, account.guild)
    return Shop(account, items, await queries.purchases(tx, account.id), now)


async def buy(
    casino: Casino, request: Request, shown: Item, times: int, has_role: bool
) -> Job | None:
    """Pay for an item on the terms that were shown. For a role, return the job that gives it.

    `times` is how often they had bought it by then, so one screen never buys twice.
    """

    async def work(tx: Transaction, wallets: Wallets, _: Account) -> Job | None:
        account, now = await request.account(wallets), wallets.now
        account.check_welcome(now)
        check_seen(account, now, stopped=msg("Nothing was bought."))
        shop = await read(tx, account, now)
        item = shop.find(shown)
        if len(shop.bought(shown)) != times or shop.waiting(shown) or shop.owns(shown):
            raise Outdated(msg("You already bought that, and were not charged again."))
        if not item or (item.price, item.days) != (shown.price, shown.days):
            raise Outdated(msg("That offer has changed, so nothing was bought."))
        if has_role and not shop.ends(item):
            raise Outdated(msg("You have this role already."))
        if account.balance < item.price:
            amounts = {"needed": chips(item.price), "balance": chips(account.balance)}
            raise Outdated(msg("You need {needed} and you have {balance}.", **amounts))
        wallets.mint(account, Reason.SHOP, -item.price)
        state = State.WAITING if item.kind is Kind.ROLE else State.DELIVERED
        await queries.save(tx, Purchase(account.id, request.interaction, *item[:3], state))
        if item.kind is not Kind.ROLE:
            _use(account, item)
            return None
        buyer = {"player": account.id, "season": account.season}
        facts = buyer | {"role": item.number, "days": item.days}
        job = Job(request.guild, GIVE_ROLE, request.interaction, now + _GIVE_AGAIN_MS, facts)
        await jobs.add(tx, job)
        return job

    return await casino.bank.transact(request, work)


async def settle(casino: Casino, job: Job, is_given: bool) -> None:
    """End the wait for a role: start its days, or give the chips back."""
    player, days = job.facts["player"], job.facts["days"]

    async def work(tx: Transaction, wallets: Wallets) -> None:
        await jobs.finish(tx, job)
        await wallets.load([player])
        account = wallets.accounts[player]
        shop, role = await read(tx, account, wallets.now), Item(Kind.ROLE, job.facts["role"])
        purchase = shop.waiting(role)
        if not purchase or purchase.id != job.subject:
            return  # it is settled already, or its buyer is erased
        if not is_given:
            # A reset since then would have taken these chips, so they must not come back.
            refund = purchase.paid if account.season == job.facts["season"] else 0
            wallets.mint(account, Reason.SHOP_BACK, refund)
            failed = purchase._replace(state=State.FAILED, paid=purchase.paid - refund)
            await queries.save(tx, failed)
            return
        for one in shop.bought(role):
            await jobs.finish(tx, Job(job.guild, END_ROLE, one.id, one.ends))
        ends = (shop.ends(role) or wallets.now) + days * DAY_MS if days else 0
        await queries.save(tx, purchase._replace(state=State.DELIVERED, ends=ends))
        if ends:
            await jobs.add(tx, job._replace(kind=END_ROLE, due=ends))

    await casino.bank.with_wallets(casino.clock.now(), work)


async def use(casino: Casino, request: Request, item: Item) -> None:
    async def work(tx: Transaction, wallets: Wallets, account: Account) -> None:
        if not (await read(tx, account, wallets.now)).owns(item):
            raise Refusal(msg("You don't own that. You can buy it in `/blackjack shop`."))
        _use(account, item)

    await casino.bank.transact(request, work)


def _use(account: Account, item: Item) -> None:
    if item.kind is Kind.BACK:
        account.card_back = item.number
    else:
        account.table_colour = item.number


async def set_role(casino: Casino, request: Request, item: Item) -> None:
    """List a role, in place of any earlier terms for it. Without a price, stop selling it."""

    async def work(tx: Transaction, wallets: Wallets, manager: Account) -> None:
        await queries.remove_role(tx, request.guild, item.number)
        if item.price:
            if len(await queries.roles(tx, request.guild)) >= MOST_ROLES:
                full = msg(
                    "The shop sells at most {most} roles. Remove one first, under **Shop** in "
                    "`/blackjack-admin setup`.",
                    most=MOST_ROLES,
                )
                raise Refusal(full)
            await queries.add_role(tx, request.guild, item)
        facts = {"role": item.number, "price": item.price, "days": item.days}
        await servers.record_action(tx, request.guild, wallets.now, manager.id, "shop", None, facts)

    await casino.bank.transact(request, work)
