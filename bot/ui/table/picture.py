"""An ordinary table's whole message."""

from typing import Any

from bot.casino.tables.live_table import LiveTable
from bot.ui.delivery.screen import Screen
from bot.ui.images.card_emojis import CardEmojis
from bot.ui.table.buttons import table_view
from bot.ui.table.embed import table_embed
from bot.words import Language


def paint(cards: CardEmojis, live: LiveTable, screen: Screen, say: Language) -> dict[str, Any]:
    return {
        "embed": table_embed(live, cards, say, screen.hint(live.state), screen.unseen),
        "view": table_view(live, say, screen.stake(live.state)),
    }
