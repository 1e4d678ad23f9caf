"""Using the shop as a member would."""

from tests.cogs.panel import Panel
from tests.cogs.tournaments.holding import prize_role
from tests.simulated import buttons, private

RUBY, BLUE = "back:1", "colour:1"


async def grant(club, who, amount="10k"):
    await club.manage("grant", member=who, amount=amount)


async def on_sale(club, price="300", **options):
    role = prize_role(club)
    assert "Now in" in private(await club.manage("shop", role=role, price=price, **options))
    return role


class Visit(Panel):
    @classmethod
    async def to(cls, club, who, item=None):
        """Open the shop, and choose a role or an item such as `RUBY`."""
        visit = cls(club, await club.ask(who, "shop"), who)
        if item:
            await visit.choose("Choose", item if isinstance(item, str) else f"role:{item.id}")
        return visit

    @property
    def buy_id(self):
        (found,) = buttons(self.message, enabled_only=False).values()
        return found

    async def buy(self, custom_id=None):
        return await self.club.press_id(self.who, self.message, custom_id or self.buy_id)


async def buy(club, who, item):
    visit = await Visit.to(club, who, item)
    await visit.buy()
    return visit
