from bot.ui.routing import BaseCog, Parts
from cogs.shop.cog.commands import AdminShop, Shopping


def setup(parts: Parts) -> list[BaseCog]:
    return [Shopping(parts), AdminShop(parts)]
