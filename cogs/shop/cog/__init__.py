from bot.ui.routing import BaseCog, Parts
from cogs.shop.cog.managers import AdminShop
from cogs.shop.cog.players import Shopping


def setup(parts: Parts) -> list[BaseCog]:
    return [Shopping(parts), AdminShop(parts)]
