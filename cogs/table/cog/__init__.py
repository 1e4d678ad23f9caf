from typing import Any

from bot.casino.tables.live_table import LiveTable
from bot.store import Kind
from bot.ui.delivery.screen import Look, Screen
from bot.ui.delivery.suspense import is_lone_all_in
from bot.ui.routing import BaseCog, Parts
from bot.ui.table.buttons import table_view
from bot.ui.table.embed import table_embed
from bot.words import Language
from cogs.table.cog.betting import Betting
from cogs.table.cog.moves import Play
from cogs.table.cog.rules import HouseRules
from cogs.table.logic import Seating


def setup(parts: Parts) -> list[BaseCog]:
    def paint(live: LiveTable, screen: Screen, say: Language) -> dict[str, Any]:
        return {
            "embed": table_embed(live, parts.cards, say, screen.hint(live.state), screen.unseen),
            "view": table_view(live, say, screen.stake(live.state)),
        }

    parts.presenter.looks[Kind.ORDINARY] = Look(paint, ("stand", "decline", "bet"), is_lone_all_in)
    seating = parts.casino.games[Kind.ORDINARY] = Seating(parts.casino)
    return [Betting(parts, seating), Play(parts, seating), HouseRules(parts)]
