"""`cutcard odds`: the value of each legal move for one hand."""

import argparse
import json
import re
from collections import Counter
from typing import NamedTuple

from bot.cards import Card
from bot.cli._options import add_json, add_rules, read_rules, words
from bot.coach.odds import move_values
from bot.coach.position import VALUES, Position, full_shoe, insurance_value, open_moves, without
from bot.engine.refusal import Refusal
from bot.engine.rules import Rules
from bot.engine.score import least_value, score

_RANK = re.compile("10|[2-9TJQKA]")


class _Typed(NamedTuple):
    """A card as typed. One without a suit is held as a spade, and is not `suited`."""

    card: Card
    suited: bool

    def __str__(self) -> str:
        return str(self.card if self.suited else self.card.rank)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--hand", required=True, metavar="CARDS", help='your cards, as in "A 7"')
    parser.add_argument("--dealer", required=True, metavar="CARD", help="the dealer's upcard")
    parser.add_argument(
        "--removed",
        action="append",
        default=[],
        metavar="CARDS",
        help='other cards that have left the shoe, as in "5 5 T" (T is any ten-value card)',
    )
    add_rules(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    hand, dealer = _read(args.hand), _read(args.dealer)
    position = _position(read_rules(args.rule), hand, dealer, _read(" ".join(args.removed)))
    values = move_values(position)
    ranked = sorted(values, key=lambda move: -values[move])
    insurance = (
        insurance_value(position.unseen, position.discards) if position.upcard == 1 else None
    )
    if args.json:
        answer: dict[str, object] = {"ev": values, "best": ranked[0]}
        if insurance is not None:
            answer["insurance"] = {"ev": insurance, "worth_it": insurance > 0}
        print(json.dumps(answer))
        return 0

    cards, total = " ".join(map(str, hand)), score(typed.card for typed in hand)
    worth = "blackjack" if total.is_21 and len(hand) == 2 else total
    print(f"{cards} ({worth}) against {dealer[0]}, with {sum(position.unseen)} cards unseen")
    for move in ranked:
        print(f"  {move.capitalize():<10}{values[move]:+.4f}" + ("  best" * (move == ranked[0])))
    if total.is_21:
        print("A hand of 21 stands by itself.")
    print(f"Values are the average gain per chip of the initial bet{_about_naturals(position)}.")
    if insurance is not None:
        verdict = "worth it" if insurance > 0 else "not worth it"
        print(f"Insurance is {verdict}: {insurance:+.4f} per chip of insurance.")
    return 0


def _about_naturals(position: Position) -> str:
    if position.upcard not in (1, 10):
        return ""
    if not position.rules.peek:
        return ", counting the risk of a dealer's blackjack"
    if position.unseen[10 - position.upcard] == sum(position.unseen):
        return ". The dealer must have blackjack, which ends the round"
    return ", once the dealer has peeked and has no blackjack"


def _read(text: str) -> list[_Typed]:
    cards = []
    for word in words(text):
        ranks = _RANK.findall(word.upper())
        if "".join(ranks) == word.upper():  # ranks alone, perhaps run together as in A7
            cards += [_Typed(Card.parse(f"{rank}S"), False) for rank in ranks]
            continue
        try:
            cards.append(_Typed(Card.parse(word), True))
        except ValueError:
            raise Refusal(
                f"{word[:40]!r} is not a card. Write a rank (A, 2-10, T, J, Q, K), "
                "with or without a suit, as in A, 10 or KH."
            ) from None
    return cards


def _position(
    rules: Rules, hand: list[_Typed], dealer: list[_Typed], removed: list[_Typed]
) -> Position:
    if len(hand) < 2:
        raise Refusal(f'--hand needs at least two cards, as in "A 7", and has {len(hand)}.')
    if len(dealer) != 1:
        raise Refusal(f"--dealer takes one card, the upcard, and has {len(dealer)}.")
    held, (upcard,), gone = ([least_value(t.card) for t in c] for c in (hand, dealer, removed))
    if sum(held) > 21:
        raise Refusal(f"That hand is bust on {sum(held)}, so it has no moves.")
    _check_supply(rules.decks, hand + dealer + removed)
    unseen = without(full_shoe(rules.decks), *held, upcard, *gone)
    if rules.peek and not any(unseen):
        raise Refusal("That leaves no card to be the dealer's hole card.")
    moves = open_moves(rules, tuple(held))
    discards = tuple(gone.count(value) for value in VALUES)
    return Position(rules, tuple(held), upcard, unseen, moves, discards=discards)


def _check_supply(decks: int, cards: list[_Typed]) -> None:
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
