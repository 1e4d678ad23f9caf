"""Drawing a table with what only its screen remembers: a hint, and a changed stake on Again."""

from typing import Any
from weakref import WeakKeyDictionary

from bot.casino.tables.live_table import LiveTable
from bot.engine.table import Table
from bot.ui.delivery.screen import Screen
from bot.ui.images.card_emojis import CardEmojis
from bot.ui.table.buttons import table_view
from bot.ui.table.embed import table_embed
from bot.words import Language, Message, Text, msg


class Drawing:
    def __init__(self, emojis: CardEmojis) -> None:
        self.emojis = emojis
        self._screens: WeakKeyDictionary[LiveTable, Screen] = WeakKeyDictionary()

    def screen(self, live: LiveTable) -> Screen:
        return self._screens.get(live) or self._screens.setdefault(live, Screen())

    def set_hint(self, live: LiveTable, hint: Text) -> None:
        """Show a hint on a lone player's table, until their decision changes."""
        self.screen(live).hint = live.state.turns[0].version, hint

    def set_stake(self, live: LiveTable, stake: int) -> None:
        """Put another stake on a lone player's Again, until the next deal."""
        self.screen(live).stake = live.state.seal.round, stake

    def draw(self, live: LiveTable, say: Language) -> tuple[Table, dict[str, Any]]:
        """Return a table's newest state, and the parts of a message that show it."""
        state, screen = live.state, self.screen(live)
        screen.begun += 1
        screen.rules, live.was_drawn = live.offered, True
        decision = state.turns[0].version if state.turns else None
        hint = screen.hint[1] if screen.hint and screen.hint[0] == decision else None
        stake = screen.stake[1] if screen.stake and screen.stake[0] == state.seal.round else None
        embed = table_embed(live, self.emojis, say, hint)
        return state, {"embed": embed, "view": table_view(live, say, stake)}


def moved_down(live: LiveTable, link: str) -> Message:
    return msg(
        "Table {table} has moved down. [Go to it]({link})", table=live.address.number, link=link
    )


def cannot_show(live: LiveTable) -> Message:
    return msg(
        "Table {table} is saved, but Discord won't let me show it just now. "
        "Any hand in play waits for up to 15 minutes. Try `/blackjack table` in a moment.",
        table=live.address.number,
    )
