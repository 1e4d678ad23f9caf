"""Cards as they are typed on the command line, with or without their suits."""

import argparse
import re
from collections import Counter
from typing import NamedTuple

from bot.cards import Card
from bot.cli._options import words
from bot.engine import Refusal
from bot.engine.hands import least_value

_RANK = re.compile("10|[2-9TJQKA]")


class TypedCard(NamedTuple):
    """A card as typed. One without a suit is held as a spade, and is not `suited`."""

    card: Card
    suited: bool

    def __str__(self) -> str:
        return str(self.card if self.suited else self.card.rank)


def add_removed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--removed",
        action="append",
        default=[],
        metavar="CARDS",
        help='cards that have left the shoe, as in "5 5 T" (T is any ten-value card)',
    )


def read_cards(text: str) -> list[TypedCard]:
    cards = []
    for word in words(text):
        ranks = _RANK.findall(word.upper())
        if "".join(ranks) == word.upper():  # ranks alone, perhaps run together as in A7
            cards += [TypedCard(Card.parse(f"{rank}S"), False) for rank in ranks]
            continue
        try:
            cards.append(TypedCard(Card.parse(word), True))
        except ValueError:
            raise Refusal(
                f"{word[:40]!r} is not a card. Write a rank (A, 2-10, T, J, Q, K), "
                "with or without a suit, as in A, 10 or KH."
            ) from None
    return cards


def values_of(cards: list[TypedCard]) -> list[int]:
    return [least_value(typed.card) for typed in cards]


def check_supply(decks: int, cards: list[TypedCard]) -> None:
    """Refuse more of a card, of a rank or of the ten-value cards than the shoe has."""
    named: Counter[tuple[str, int]] = Counter()
    for card, suited in cards:
        if suited:
            named[f"of {card}", 1] += 1
        if suited or card.rank != "10":  # a bare 10 or T may be a face card
            named[f"cards of rank {card.rank}", 4] += 1
        if least_value(card) == 10:
            named["ten-value cards", 16] += 1
    for (kind, per_deck), count in named.items():
        if count > per_deck * decks:
            raise Refusal(
                f"That makes {count} {kind}, and a {decks}-deck shoe has only {per_deck * decks}."
            )
