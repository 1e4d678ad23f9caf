"""`cutcard odds`: the value of each legal move for one hand, or for a total."""

import argparse
import json
import re
from dataclasses import replace
from itertools import combinations_with_replacement

from bot.cli._cards import TypedCard, add_removed, check_supply, read_cards, values_of
from bot.cli._options import add_json, add_rules, read_rules
from bot.coach.grading import Ranking
from bot.coach.odds import move_values
from bot.coach.position import (
    VALUES,
    Position,
    full_shoe,
    insurance_value,
    open_moves,
    total_of,
    ways_to_deal,
    without,
)
from bot.engine import Refusal, Rules
from bot.engine.hands import score

# Bare digits are a total only where they cannot be cards: 9 is a card, and 22 is two of them.
_TOTAL = re.compile(r"(hard|soft)[ -]?(\d{1,3})|(1[1-9]|2[01])")

_Weighted = list[tuple[float, Position]]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--hand",
        required=True,
        metavar="CARDS",
        help='your cards, as in "A 7", or their total, as in 16, "soft 18" or "hard 9"',
    )
    parser.add_argument("--dealer", required=True, metavar="CARD", help="the dealer's face-up card")
    add_removed(parser)
    add_rules(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    rules, dealer = read_rules(args), read_cards(args.dealer)
    if len(dealer) != 1:
        raise Refusal(f"--dealer takes one card, the face-up one, but got {len(dealer)}.")
    others = dealer + read_cards(" ".join(args.removed))  # the upcard, then the discards
    if total := _TOTAL.fullmatch(" ".join(args.hand.lower().split())):
        check_supply(rules.decks, others)
        name, hands = _of_total(total[1] or "hard", int(total[2] or total[3]), rules, others)
    else:
        name, hands = _of_cards(read_cards(args.hand), rules, others)
    position, values = hands[0][1], _average_values(hands)
    ranked = Ranking.of(values)
    insurance = None
    if position.upcard == 1:
        insurance = sum(share * insurance_value(p.unseen, p.discards) for share, p in hands)
    if args.json:
        answer: dict[str, object] = {"ev": values, "best": ranked.best}
        if insurance is not None:
            answer["insurance"] = {"ev": insurance, "worth_it": insurance > 0}
        print(json.dumps(answer))
        return 0

    print(f"{name} against {dealer[0]}, with {sum(position.unseen)} cards unseen")
    for move in ranked:
        print(f"  {move.capitalize():<10}{values[move]:+.4f}" + ("  best" * (move == ranked.best)))
    if len(hands) > 1:
        print("These are averages over those hands, by how often each is dealt.")
    if total_of(position.hand) == 21:
        print("A hand of 21 stands automatically.")
    print(f"Each figure is the average win or loss for a bet of 1{_about_naturals(position)}.")
    if insurance is not None:
        verdict = "worth it" if insurance > 0 else "not worth it"
        print(f"Insurance is {verdict}: {insurance:+.4f} for each chip put on it.")
    return 0


def _about_naturals(position: Position) -> str:
    if position.upcard not in (1, 10):
        return ""
    if not position.rules.peek:
        return ", counting the risk of a dealer's blackjack"
    if not _past_the_peek(position):
        return ". The dealer must have blackjack, which ends the round"
    return ", if the dealer has no blackjack"


def _of_cards(
    hand: list[TypedCard], rules: Rules, others: list[TypedCard]
) -> tuple[str, _Weighted]:
    held = values_of(hand)
    if len(hand) < 2:
        refusal = f'--hand needs at least two cards, as in "A 7", and has {len(hand)}.'
        if sum(held) >= 4:
            refusal += f' If you meant a total of {held[0]}, write --hand "hard {held[0]}".'
        raise Refusal(refusal)
    if sum(held) > 21:
        raise Refusal(f"That hand is bust on {sum(held)}, so it has no moves.")
    check_supply(rules.decks, hand + others)
    total = score(typed.card for typed in hand)
    worth = "blackjack" if total.is_21 and len(hand) == 2 else total
    position = _position(rules, tuple(held), others)
    return f"{' '.join(map(str, hand))} ({worth})", [(1.0, position)]


def _of_total(
    kind: str, total: int, rules: Rules, others: list[TypedCard]
) -> tuple[str, _Weighted]:
    """Return the two-card hands of a total. A pair counts only if nothing else makes it."""
    lowest = 12 if kind == "soft" else 4
    if not lowest <= total <= 20:
        raise Refusal(
            f"A {kind} total that has a move to make is from {lowest} to 20, not {total}. "
            "A hand of 21 stands automatically."
        )
    shoe = without(full_shoe(rules.decks), *values_of(others))
    ways = {
        (low, high): ways_to_deal(shoe, low, high)
        for low, high in combinations_with_replacement(VALUES, 2)
        if (low == 1) == (kind == "soft") and total_of((low, high)) == total
    }
    possible = [hand for hand in ways if ways[hand]]
    chosen = [hand for hand in possible if hand[0] != hand[1]] or possible
    if not chosen:
        raise Refusal(f"No two of the cards that are left make {kind} {total}.")
    hands = []
    for hand in chosen:
        position = _position(rules, hand, others)
        share = ways[hand] / sum(ways[each] for each in chosen)
        hands.append((share, replace(position, moves=position.moves - {"split"})))
    named = " or ".join(
        f"{'A' if low == 1 else low},{'A' if high == 1 else high}" for low, high in chosen
    )
    return f"{kind.capitalize()} {total} ({named})", hands


def _position(rules: Rules, hand: tuple[int, ...], others: list[TypedCard]) -> Position:
    upcard, *gone = values_of(others)
    unseen = without(full_shoe(rules.decks), *hand, upcard, *gone)
    if rules.peek and not any(unseen):
        raise Refusal("That leaves no card to be the dealer's hidden card.")
    discards = tuple(gone.count(value) for value in VALUES)
    return Position(rules, hand, upcard, unseen, open_moves(rules, hand), discards=discards)


def _average_values(hands: _Weighted) -> dict[str, float]:
    """Average the hands' values, each weighted by its chance of being dealt and passing the peek.

    A hand that holds tens or aces leaves the dealer fewer naturals, so it passes more often.
    """
    weights = [share * _past_the_peek(position) for share, position in hands]
    if not any(weights):
        weights = [share for share, _ in hands]
    average: dict[str, float] = {}
    for weight, (_, position) in zip(weights, hands, strict=True):
        for move, value in move_values(position).items():
            average[move] = average.get(move, 0.0) + weight / sum(weights) * value
    return average


def _past_the_peek(position: Position) -> float:
    if position.rules.peek and position.upcard in (1, 10):
        return 1 - position.unseen[10 - position.upcard] / sum(position.unseen)
    return 1.0
