"""`cutcard hand`: one round from given cards, through the real engine."""

import argparse
import json
from collections import Counter
from collections.abc import Iterator

from bot.cards import Card, EmptyDeckError, Suit
from bot.cli._cards import TypedCard, read_cards
from bot.cli._options import add_json, add_rules, read_chips, read_rules, words
from bot.engine import Bet, Box, Move, Phase, Refusal, Round, Rules, dealer
from bot.engine.bets import check_limits
from bot.engine.events import Event, Moved
from bot.engine.hands import PlayerHand, score
from bot.engine.money import as_number
from bot.engine.narration import story
from bot.engine.payout import hand_result, insurance_net, side_bets
from bot.engine.round import evolve_round, legal_moves, start_round
from bot.engine.shoe import Draw, Shoe
from bot.engine.side_bets import SIDE_BETS

_SIDE_FLAGS = {key: "--" + side.option.replace("_", "-") for key, side in SIDE_BETS.items()}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cards",
        required=True,
        help="as dealt: one to each seat, one to the dealer, then the same again, then any draws",
    )
    parser.add_argument("--bet", action="append", required=True, help="once for each seat")
    parser.add_argument("--moves", default="", help=f"in order, from: {', '.join(Move)}")
    for key, flag in _SIDE_FLAGS.items():
        parser.add_argument(flag, default="0", dest=key, metavar="BET", help="for every seat")
    add_rules(parser)
    add_json(parser)
    parser.epilog = (
        "Seats act in order, chips are unlimited and extra cards are ignored. "
        "Only side bets need suits. Example: "
        'cutcard hand --cards "8S 6H 8D TC 3C 9D TH 5S" --bet 10 --moves "split hit stand stand"'
    )


def run(args: argparse.Namespace) -> int:
    rules = read_rules(args).changed({"pace": "turns"})
    bets = _read_bets(args, rules)
    typed = read_cards(args.cards)
    if bets[0].sides and not all(card.suited for card in typed[: 2 * len(bets) + 1]):
        raise Refusal(
            f"Side bets depend on suits. Give the first {2 * len(bets) + 1} cards theirs, as in 8S."
        )
    cards = _with_suits(typed)
    if len(cards) < (dealing := 2 * len(bets) + 1 + rules.peek):
        raise Refusal(f"Too few cards: the deal alone takes {dealing}, and {len(cards)} are given.")

    def draw(_: Shoe, drawn: int) -> Card:
        if drawn >= len(cards):
            raise EmptyDeckError(f"all {len(cards)} are used")
        return cards[drawn]

    dealt = dealer.deal(1, 0, rules, Shoe.of(cards), bets, draw)
    round_ = start_round(dealt, rules)
    steps = [(dealt, None, round_), *_play(round_, words(args.moves.lower()), draw)]
    round_ = steps[-1][2]
    if args.json:
        print(json.dumps(_as_json(round_)))
        return 0
    print(story(steps, range(1, len(bets) + 1), "Seat {}".format))
    print(f"{len(round_.drawn)} cards used.")
    return 0


def _with_suits(typed: list[TypedCard]) -> list[Card]:
    """Give each card that lacks a suit the one that its rank has had least."""
    used = Counter(card for card, suited in typed if suited)
    cards = []
    for card, suited in typed:
        choices = [card] if suited else [Card(card.rank, suit) for suit in Suit]
        chosen = min(choices, key=lambda choice: used[choice])
        used[chosen] += not suited
        cards.append(chosen)
    return cards


def _read_bets(args: argparse.Namespace, rules: Rules) -> tuple[Bet, ...]:
    if len(args.bet) > rules.seats:
        raise Refusal(f"There are {len(args.bet)} bets, but the table seats {rules.seats}.")
    sides = {key: read_chips(flag, getattr(args, key)) for key, flag in _SIDE_FLAGS.items()}
    mains = [read_chips("--bet", text) for text in args.bet]
    bets = tuple(Bet(seat, main, sides) for seat, main in enumerate(mains, start=1))
    for bet in bets:
        check_limits(bet, rules)
    return bets


def _play(round_: Round, moves: list[str], draw: Draw) -> Iterator[tuple[Event, Round, Round]]:
    """Yield each event with the round before and after it."""
    used = 0
    while round_.phase is not Phase.ENDED:
        try:
            event = dealer.next_duty(round_, draw, 0, b"") or _move(round_, moves, used, draw)
        except EmptyDeckError as error:
            who = f"seat {round_.awaited[0].player}" if round_.awaited else "the dealer"
            raise Refusal(f"Too few cards: {error}, and {who} needs another.") from None
        used += isinstance(event, Moved)
        before, round_ = round_, evolve_round(round_, event)
        yield event, before, round_
    if used < len(moves):
        raise Refusal(
            f"Extra move {used + 1}, {moves[used][:40]!r}: the round was over before it. "
            "A 21, a bust, a double or a split ace needs no stand."
        )


def _move(round_: Round, moves: list[str], used: int, draw: Draw) -> Moved:
    box = round_.awaited[0]
    legal = legal_moves(round_, box)
    cards = box.hands[box.active or 0].cards
    choice = f"seat {box.player} holds {cards} against {round_.dealer} and can: {', '.join(legal)}."
    if used == len(moves):
        raise Refusal(f"Missing move {used + 1}: {choice}")
    if moves[used] not in legal:
        raise Refusal(f"Illegal move {used + 1}, {moves[used][:40]!r}: {choice}")
    return dealer.judge(round_, box, Move(moves[used]), draw, 0)


def _as_json(round_: Round) -> dict[str, object]:
    return {
        "seats": [_seat_json(box, round_) for box in round_.boxes],
        "dealer": {"cards": list(map(str, round_.dealer)), "total": score(round_.dealer).total},
        "cards_used": len(round_.drawn),
    }


def _seat_json(box: Box, round_: Round) -> dict[str, object]:
    return {
        "net": as_number(box.net),
        "hands": [_hand_json(hand, round_) for hand in box.hands],
        "insurance_net": as_number(insurance_net(box, round_)),
        "side_bets_net": as_number(sum(side.net for side in side_bets(box, round_))),
    }


def _hand_json(hand: PlayerHand, round_: Round) -> dict[str, object]:
    outcome, net = hand_result(hand, round_)
    return {
        "cards": list(map(str, hand.cards)),
        "total": hand.score.total,
        "stake": as_number(hand.stake),
        "outcome": outcome,
        "net": as_number(net),
    }
