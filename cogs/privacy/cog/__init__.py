from bot.ui.routing import BaseCog, Parts
from cogs.privacy.cog.membership import watch_membership
from cogs.privacy.cog.my_data import MyData


def setup(parts: Parts) -> list[BaseCog]:
    watch_membership(parts.client, parts.casino)
    return [MyData(parts)]
