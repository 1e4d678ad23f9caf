"""How cards are written in a message: as the application's emojis, or else as text."""

import asyncio
import logging
from collections.abc import Iterable

import discord

from bot.cards import Card
from bot.engine.shoe import CARDS
from bot.ui.delivery.reply import TROUBLE

log = logging.getLogger(__name__)

EMOJI_NAMES: dict[str, Card | None] = {card.rank + card.suit.name[0]: card for card in CARDS}
EMOJI_NAMES["back"] = None


class CardEmojis:
    """Text until all 53 emojis are there, so that no hand is half one and half the other."""

    def __init__(self) -> None:
        self._emojis: dict[Card | None, str] = {}

    @property
    def ready(self) -> bool:
        return bool(self._emojis)

    def pictures(self, cards: Iterable[Card | None]) -> str:
        """Write cards as emojis. None is a card that lies face down."""
        return " ".join([self._emojis[card] for card in cards])

    def adopt(self, emojis: dict[str, str]) -> None:
        if emojis.keys() >= EMOJI_NAMES.keys():
            self._emojis = {card: emojis[name] for name, card in EMOJI_NAMES.items()}

    async def fetch(self, client: discord.Client, upload: bool) -> None:
        """Find the application's card emojis and, if asked to, upload those that are missing."""
        try:
            emojis = {emoji.name: str(emoji) for emoji in await client.fetch_application_emojis()}
            for name, card in EMOJI_NAMES.items():
                if upload and name not in emojis:
                    image = await asyncio.to_thread(_draw, card)
                    emojis[name] = str(
                        await client.create_application_emoji(name=name, image=image)
                    )
        except TROUBLE as error:
            log.warning("Playing with text cards for now, as the card art is not up: %s", error)
        else:
            self.adopt(emojis)


def text_cards(cards: Iterable[Card | None]) -> str:
    # In code style, a phone does not turn a black suit into an emoji that a dark theme hides.
    return " ".join([f"`{card or '??'}`" for card in cards])


def _draw(card: Card | None) -> bytes:
    from bot.ui.images.card_art import card_png  # Pillow is needed only on the very first start

    return card_png(card)
