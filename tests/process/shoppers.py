"""The shop for the kill run: each shopper buys one thing, and presses Buy again after the kill."""

import asyncio
import math
from collections import Counter
from typing import NamedTuple

from tests.loopback.payloads import APPLICATION_ID, MANAGE_GUILD, MANAGE_ROLES
from tests.process.unhurried import PATIENCE

LOOKS = ("back:1", "back:4", "colour:2", "colour:3")


class Order(NamedTuple):
    item: str
    shop: object
    buy: object


class Shoppers:
    """Make it before the bot connects. Discord refuses to give one of its two roles."""

    def __init__(self, discord, random, sql):
        self._discord, self._random, self._sql = discord, random, sql
        self._channel = discord.add_channel("shop")
        self._manager = discord.add_user("Shopkeeper", permissions=MANAGE_GUILD)
        guild = self._channel.guild
        self._good, self._bad = guild.add_role("Regular"), guild.add_role("Refused")
        guild.add_role("Keepers", MANAGE_ROLES, [APPLICATION_ID, self._manager.id])
        self.good_role, self.bad_role = f"role:{self._good.id}", f"role:{self._bad.id}"
        refused = f"PUT /guilds/*/members/*/roles/{self._bad.id}"
        discord.network.fail(refused, 403, code=50013, times=math.inf)
        self._orders, self._pressed_again = {}, 0

    async def stock(self):
        for role in self._good, self._bad:
            offer = self._manager.command(
                self._channel, "blackjack-admin shop", role=role, price="300"
            )
            await offer.answer(PATIENCE)

    async def buy(self, item=None):
        """Have a newcomer choose something. Return their press of Buy, which is on its way."""
        item = item or self._random.choice([*LOOKS, *[self.good_role, self.bad_role] * 2])
        user = self._discord.add_user(f"S{len(self._discord.world.users)}")
        shop = await user.command(self._channel, "blackjack shop").answer(PATIENCE)
        await user.choose(shop, item)
        self._orders[user] = Order(item, shop, shop.buttons[0])
        return user.press(shop, shop.buttons[0])

    async def press_again(self):
        """Those who bought since the last call press the same button, as if unsure of it."""
        recent = list(self._orders.items())[self._pressed_again :]
        self._pressed_again = len(self._orders)
        await asyncio.gather(*(user.press(order.shop, order.buy) for user, order in recent))

    async def check(self, starting_chips):
        """Each has what they ordered and has paid once, or has neither. Return a tally."""
        for _ in range(PATIENCE * 2):
            if not await self._sql("SELECT 1 FROM jobs WHERE kind = 'shop-give-role'"):
                break
            await asyncio.sleep(0.5)
        rows = await self._sql("SELECT user_id, balance, card_back, table_colour FROM players")
        accounts, tally = {user: rest for user, *rest in rows}, Counter()
        for user, (item, _, buy) in self._orders.items():
            balance, back, colour = accounts[user.id]
            has = {f"back:{back}", f"colour:{colour}"} - {"back:0", "colour:0"}
            has |= {f"role:{role.id}" for role in self._channel.guild.roles_of(user.id)}
            price = int(buy.label.removeprefix("Buy for ").replace(",", ""))
            due = (set(), 0) if item == self.bad_role else ({item}, price)
            paid = starting_chips - balance / 100
            assert (has, paid) == due, f"{user} ordered {item} at {price}, paid {paid}, has {has}"
            tally[f"{item.partition(':')[0]}s {'delivered' if has else 'refunded'}"] += 1
        return tally
