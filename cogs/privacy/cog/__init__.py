from bot.ui.routing import BaseCog, Parts
from cogs.privacy.cog.departures import Departures
from cogs.privacy.cog.my_data import MyData


def setup(parts: Parts) -> list[BaseCog]:
    return [MyData(parts), Departures(parts)]
