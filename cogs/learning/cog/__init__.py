from bot.ui.routing import BaseCog, Parts
from cogs.learning.cog.help import Help
from cogs.learning.cog.puzzle import Puzzle
from cogs.learning.cog.train import Train


def setup(parts: Parts) -> list[BaseCog]:
    return [Help(parts), Train(parts), Puzzle(parts)]
