"""Cards, decks and hands for any card game.

>>> card, rest = Deck.standard().draw()
>>> str(card), len(rest)
('A♠', 51)
>>> str(Hand([card]).add(Card.parse("10h")))
'A♠ 10♥'
"""

from bot.cards._card import Card, Rank, Suit
from bot.cards._deck import Deck, EmptyDeckError
from bot.cards._hand import Hand

__all__ = ["Card", "Deck", "EmptyDeckError", "Hand", "Rank", "Suit"]
