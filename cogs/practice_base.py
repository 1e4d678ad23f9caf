"""What the trainer's and the puzzle's cogs share."""

from bot.casino.casino import Casino
from bot.ui.images.card_emojis import CardEmojis
from cogs.routing.base import BaseCog
from cogs.routing.dispatcher import Dispatcher
from cogs.routing.double_taps import DoubleTaps


class PracticeCog(BaseCog):
    works_anywhere = True

    def __init__(self, casino: Casino, dispatcher: Dispatcher, cards: CardEmojis) -> None:
        super().__init__(casino, dispatcher)
        self.cards = cards
        self.taps = DoubleTaps()
