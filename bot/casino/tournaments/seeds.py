"""Seals and seeds at an entrant's own table, which is in no channel."""

from bot.casino.bank import Bank
from bot.casino.request import Request
from bot.casino.servers import Servers
from bot.casino.tables.live_table import LiveTable
from bot.casino.tables.seeds import Seeds
from bot.casino.tables.table_runner import TableRunner
from bot.casino.tournaments.entrants import Entrants
from bot.engine.rules import Rules
from bot.store.database import Database


class TournamentSeeds(Seeds):
    def __init__(
        self,
        database: Database,
        tables: TableRunner,
        known: Servers,
        bank: Bank,
        entrants: Entrants,
    ) -> None:
        super().__init__(database, tables, known, bank)
        self._entrants = entrants

    async def find_table(self, request: Request, number: int) -> tuple[LiveTable, Rules, int]:
        seat = await self._entrants.seat_with_hands_left(request)
        return seat.live, seat.tournament.rules, seat.stack
