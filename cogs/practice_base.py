"""What the trainer's and the puzzle's cogs share."""

from bot.casino.casino import Casino
from bot.ui.images.card_emojis import CardEmojis
from cogs.routing.base import BaseCog
from cogs.routing.context import Context
from cogs.routing.dispatcher import Dispatcher
from cogs.routing.double_taps import DoubleTaps


class PracticeCog(BaseCog):
    works_anywhere = True

    def __init__(self, casino: Casino, dispatcher: Dispatcher, cards: CardEmojis) -> None:
        super().__init__(casino, dispatcher)
        self.cards = cards
        self.taps = DoubleTaps()

    async def dropped_as_second_tap(self, ctx: Context) -> bool:
        """Acknowledge a press that came too soon to be meant, and say whether this was one."""
        if hasty := self.taps.is_hasty(ctx.interaction):
            await ctx.acknowledge()
        return hasty
