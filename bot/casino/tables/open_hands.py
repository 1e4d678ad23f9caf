"""Keeping what tables say of a player's chips true, whatever else moves those chips.

A lone player's Double is lit only if they can pay, so a daily gift must reach their table. A
finished table's advice on getting chips depends on the balance too, as do Again and ×2.
"""

from collections.abc import Sequence
from contextlib import suppress

from bot.casino.clock import Clock
from bot.casino.tables.live_table import LiveTable
from bot.casino.tables.table_runner import TableRunner
from bot.engine import CHIP
from bot.store import Account, Database, Unavailable
from bot.store.ledger.free_chips import free_chips_if_broke
from bot.store.tables import Player


class OpenHands:
    def __init__(self, database: Database, tables: TableRunner, clock: Clock) -> None:
        self._database = database
        self._tables = tables
        self._clock = clock
        self._by_player: dict[int, list[LiveTable]] = {}
        self._by_table: dict[LiveTable, set[int]] = {}
        tables.loaded.listen(self._follow)
        tables.stepped.listen(self._follow)
        tables.balance_changed.listen(self._balance_changed)

    def _follow(self, live: LiveTable, _: object) -> None:
        """Note who has a hand in play at a table now."""
        round_ = live.state.live if live.place.is_ordinary else None
        were = self._by_table.pop(live, set())
        are = {box.player for box in round_.boxes} if round_ else set()
        if are:
            self._by_table[live] = are
        for player in are - were:
            self._by_player.setdefault(player, []).append(live)
        for player in were - are:
            self._by_player[player].remove(live)
            if not self._by_player[player]:
                del self._by_player[player]

    def _balance_changed(self, player: int, balance: int) -> None:
        for live in self._by_player.get(player, ()):
            if live.players[player].balance != balance:
                live.players[player] = live.players[player]._replace(balance=balance)
                self._tables.redraw(live)

    def wallets_changed(self, accounts: Sequence[Account]) -> None:
        """Tell the tables of one server's chips that moved away from any table."""
        by_number = {account.id: account for account in accounts}
        for account in accounts:
            self._balance_changed(account.id, account.balance)
        for live in self._tables.in_memory(accounts[0].guild) if accounts else ():
            for number, player in live.players.items():
                if number in by_number:
                    account = by_number[number]
                    player = live.players[number] = player._replace(has_news=account.has_news)
                    if player.free or not live.state.live:
                        self._clock.start(self._renew(live, account, player))

    async def _renew(self, live: LiveTable, account: Account, player: Player) -> None:
        least, now = live.state.rules.min_bet * CHIP, self._clock.now()
        with suppress(Unavailable):
            free = await self._database.read(free_chips_if_broke, account, least, now)
            # Unless a step has brought newer figures, or the player has been erased.
            if live.players.get(account.id) is player and account.user_id:
                live.players[account.id] = Player.of(account, now, player.paid, free)
                self._tables.outdated.send(live)
