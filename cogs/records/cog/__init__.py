from bot.ui.routing.cog import BaseCog, Parts
from cogs.records.cog.history import History
from cogs.records.cog.leaderboard import Leaderboard
from cogs.records.cog.stats import Stats


def setup(parts: Parts) -> list[BaseCog]:
    return [Stats(parts), Leaderboard(parts), History(parts)]
