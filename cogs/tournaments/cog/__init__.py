from bot.store.places import Kind
from bot.ui.routing.cog import BaseCog, Parts
from cogs.tournaments.cog.managers import AdminTournament
from cogs.tournaments.cog.players import Tournament
from cogs.tournaments.logic.director import Director
from cogs.tournaments.logic.entrants import Entrants
from cogs.tournaments.logic.organiser import Organiser
from cogs.tournaments.screens.announcer import Announcer
from cogs.tournaments.screens.private_tables import PrivateTables


def setup(parts: Parts) -> list[BaseCog]:
    casino = parts.casino
    director = Director(casino, Announcer(parts.client, casino.servers, casino.clock))
    entrants = casino.games[Kind.TOURNAMENT] = Entrants(casino, director)
    tables = parts.messages.private = PrivateTables(casino, entrants, parts.cards)
    return [
        Tournament(parts, entrants, tables),
        AdminTournament(parts, entrants, Organiser(casino, director)),
    ]
