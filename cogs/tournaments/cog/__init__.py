from typing import Any

from bot.casino.tables.live_table import LiveTable
from bot.store import Kind
from bot.ui.delivery.screen import Screen
from bot.ui.routing import BaseCog, Parts
from bot.words import Language
from cogs.tournaments.cog.managers import AdminTournament
from cogs.tournaments.cog.players import Tournament
from cogs.tournaments.logic.director import Director
from cogs.tournaments.logic.entrants import Entrants
from cogs.tournaments.screens.announcer import Announcer
from cogs.tournaments.screens.table import table_embed, table_view


def setup(parts: Parts) -> list[BaseCog]:
    casino = parts.casino
    director = Director(casino, Announcer(parts.client, casino.servers, casino.clock))
    entrants = casino.games[Kind.TOURNAMENT] = Entrants(casino, director)

    def paint(live: LiveTable, screen: Screen, say: Language) -> dict[str, Any]:
        seat, now = entrants.seat_at(live), casino.clock.now()
        return {
            "embed": table_embed(seat, entrants.place(seat), parts.cards, now, say),
            "view": table_view(seat, screen.stake(live.state), now, say),
        }

    parts.presenter.painters[Kind.TOURNAMENT] = paint
    return [Tournament(parts, entrants), AdminTournament(parts, director)]
