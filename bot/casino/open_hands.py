"""Keeping the balance beside a hand in play true, whatever else moves that player's chips.

A lone player's Double is lit only if they can pay, so a daily gift must reach their table.
"""

from bot.casino.live_table import LiveTable
from bot.casino.table_runner import TableRunner


class OpenHands:
    def __init__(self, tables: TableRunner) -> None:
        self._tables = tables
        self._by_player: dict[int, set[LiveTable]] = {}
        self._by_table: dict[LiveTable, set[int]] = {}

    def follow(self, live: LiveTable) -> None:
        """Note who has a hand in play at a table now."""
        round_, were = live.state.live, self._by_table.pop(live, set())
        are = {box.player for box in round_.boxes} if round_ else set()
        if are:
            self._by_table[live] = are
        for player in are - were:
            self._by_player.setdefault(player, set()).add(live)
        for player in were - are:
            self._by_player[player].remove(live)
            if not self._by_player[player]:
                del self._by_player[player]

    def balance_changed(self, player: int, balance: int) -> None:
        for live in self._by_player.get(player, ()):
            if live.players[player].balance != balance:
                live.players[player] = live.players[player]._replace(balance=balance)
                self._tables.redraw(live)
