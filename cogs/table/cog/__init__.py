from functools import partial

from bot.store import Kind
from bot.ui.routing import BaseCog, Parts
from bot.ui.table.picture import paint
from cogs.table.cog.betting import Betting
from cogs.table.cog.moves import Play
from cogs.table.cog.rules import HouseRules
from cogs.table.logic.seating import Seating


def setup(parts: Parts) -> list[BaseCog]:
    parts.presenter.painters[Kind.ORDINARY] = partial(paint, parts.cards)
    seating = parts.casino.games[Kind.ORDINARY] = Seating(parts.casino)
    return [Betting(parts, seating), Play(parts, seating), HouseRules(parts, seating)]
