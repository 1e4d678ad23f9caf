"""How cards are written in a message: as the application's emojis, or else as text."""

import asyncio
from collections.abc import Iterable

import discord

from bot.cards import Card
from bot.casino.scheduler import NotYet
from bot.engine.shoe import CARDS
from bot.store import FaultLog
from bot.ui.delivery.reply import TROUBLE

Picture = Card | int | None  # a face, the number of a back from the shop, or the plain back

_DECK: dict[str, Picture] = {card.rank + card.suit.name[0]: card for card in CARDS} | {"back": None}
EMOJI_NAMES = _DECK | {f"back{number}": number for number in range(1, 6)}
AS_TEXT = "\N{VARIATION SELECTOR-15}"  # draws the symbol before it in the colour of the text

_TASK = "Putting up the card art"


class CardEmojis:
    """Text until the whole deck is there, so that no hand is half one and half the other.

    The shop's backs hold nothing up: one that is missing shows as the plain back.
    """

    def __init__(self) -> None:
        self._faults = FaultLog()
        self._emojis: dict[Picture, str] = {}

    @property
    def ready(self) -> bool:
        return bool(self._emojis)

    def pictures(self, cards: Iterable[Card | None], back: int = 0) -> str:
        """Write cards as emojis. None is a card that lies face down, and shows this `back`."""
        face_down = self._emojis.get(back) or self._emojis[None]
        return " ".join([face_down if card is None else self._emojis[card] for card in cards])

    def write(self, cards: Iterable[Card | None], back: int = 0) -> str:
        """Write cards as emojis if those are ready, and otherwise as text."""
        return self.pictures(cards, back) if self.ready else text_cards(cards)

    def adopt(self, emojis: dict[str, str]) -> None:
        if emojis.keys() >= _DECK.keys():
            self._emojis = {card: emojis[n] for n, card in EMOJI_NAMES.items() if n in emojis}

    async def fetch(self, client: discord.Client, upload: bool) -> None:
        """Find the application's card emojis, or raise `NotYet`.

        One process is asked to `upload` those that are missing, and the others wait for it.
        """
        try:
            emojis = {e.name: str(e) for e in await client.fetch_application_emojis()}
            self.adopt(emojis)
            for name, card in EMOJI_NAMES.items():
                if upload and name not in emojis:
                    image = await asyncio.to_thread(_draw, card)
                    emoji = await client.create_application_emoji(name=name, image=image)
                    emojis[name] = str(emoji)
                    self.adopt(emojis)
        except TROUBLE as error:
            meanwhile = "the plain card back" if self.ready else "text cards"
            self._faults.failed(_TASK, f"{error!r}. Playing with {meanwhile} until it works.")
        else:
            self._faults.worked(_TASK)
        if len(self._emojis) < len(EMOJI_NAMES):
            raise NotYet


def text_cards(cards: Iterable[Card | None]) -> str:
    return " ".join([f"`{card_text(card)}`" for card in cards])


def card_text(card: Card | None) -> str:
    """Write a card for use in code style, where Discord does not swap its suit for an emoji.

    A phone's fonts still may, and a black emoji is lost on the dark theme.
    """
    if card is None:
        return "??"
    return str(card) if card.suit.is_red else f"{card}{AS_TEXT}"


def _draw(card: Picture) -> bytes:
    from bot.ui.images.card_art import card_png  # Pillow is needed only for an upload

    return card_png(card)
