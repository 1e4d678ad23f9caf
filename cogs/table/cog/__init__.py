from bot.store.places import Kind
from bot.ui.routing.cog import BaseCog, Parts
from cogs.table.cog.betting import Betting
from cogs.table.cog.moves import Play
from cogs.table.cog.rules import HouseRules
from cogs.table.logic.seating import Seating


def setup(parts: Parts) -> list[BaseCog]:
    seating = parts.casino.games[Kind.ORDINARY] = Seating(parts.casino)
    return [Betting(parts, seating), Play(parts, seating), HouseRules(parts, seating)]
