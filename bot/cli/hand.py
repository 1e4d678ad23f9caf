"""`cutcard hand`: one round from given cards, through the real engine."""

import argparse
import json
from collections.abc import Iterator
from itertools import accumulate, pairwise

from bot.cards import Card
from bot.casino.amounts import needs_balance, parse_amount
from bot.cli._options import add_json, add_rules, read_rules, words
from bot.engine import dealer
from bot.engine.bets import Bet, check_limits, limits
from bot.engine.chips import as_number
from bot.engine.events import Dealt, Moved, PlayEvent
from bot.engine.hands import Move
from bot.engine.narration import narrate
from bot.engine.payout import hand_result, insurance_net, side_bets
from bot.engine.refusal import Refusal
from bot.engine.round import Box, Phase, Round, evolve_round, legal_moves, start_round
from bot.engine.rules import Rules
from bot.engine.score import score
from bot.engine.shoe import Draw, Shoe


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cards",
        required=True,
        help="the shoe from the top: one to each seat, the upcard, one to each, the hole card, ...",
    )
    parser.add_argument("--bet", action="append", required=True, help="once for each seat")
    parser.add_argument("--moves", default="", help=f"in order, from: {', '.join(Move)}")
    parser.add_argument("--perfect-pairs", default="0", metavar="BET", help="for every seat")
    parser.add_argument("--21plus3", default="0", dest="trio", metavar="BET", help="for every seat")
    add_rules(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    rules = read_rules(args.rule).changed({"pace": "turns"})
    bets = _read_bets(args, rules)
    try:
        cards = [Card.parse(word) for word in words(args.cards)]
    except ValueError as error:
        raise Refusal(str(error)) from None

    def draw(_: Shoe, drawn: int) -> Card:
        if drawn >= len(cards):
            raise Refusal(f"Too few cards: the round needs more than the {len(cards)} given.")
        return cards[drawn]

    dealt = dealer.deal(1, 0, rules, Shoe.of(cards), bets, draw)
    round_ = start_round(dealt, rules)
    played = list(_play(round_, words(args.moves.lower()), draw))
    rounds = list(accumulate(played, evolve_round, initial=round_))
    if args.json:
        print(json.dumps(_as_json(rounds[-1])))
        return 0
    story: list[Dealt | PlayEvent] = [dealt, *played[:-1]]
    for event, (before, after) in zip(story, pairwise([None, *rounds]), strict=False):
        print(narrate(event, before, after, "Seat {}".format))
    print(f"{len(rounds[-1].drawn)} cards used.")
    return 0


def _read_bets(args: argparse.Namespace, rules: Rules) -> tuple[Bet, ...]:
    def amount(text: str) -> int:
        try:
            if needs_balance(text):
                raise Refusal("There is no balance here, so give the bet as a number.")
            return parse_amount(text, balance=0)
        except Refusal as refusal:
            raise Refusal(f"{refusal} {limits(rules)}") from None

    if len(args.bet) > rules.seats:
        raise Refusal(f"There are {len(args.bet)} bets, but only {rules.seats} seats.")
    sides = amount(args.perfect_pairs), amount(args.trio)
    bets = tuple(Bet(seat, amount(text), *sides) for seat, text in enumerate(args.bet, start=1))
    for bet in bets:
        check_limits(bet, rules)
    return bets


def _play(round_: Round, moves: list[str], draw: Draw) -> Iterator[PlayEvent]:
    used = 0
    while round_.phase is not Phase.ENDED:
        event = dealer.next_duty(round_, draw, 0, b"")
        if event is None:
            event = _move(round_, moves, used, draw)
            used += 1
        round_ = evolve_round(round_, event)
        yield event
    if used < len(moves):
        raise Refusal(f"Spare move: the round was over before move {used + 1}, {moves[used]!r}.")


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
    hands = []
    for hand in box.hands:
        outcome, net = hand_result(hand, round_)
        hands.append(
            {
                "cards": list(map(str, hand.cards)),
                "total": hand.score.total,
                "stake": as_number(hand.stake),
                "outcome": outcome,
                "net": as_number(net),
            }
        )
    return {
        "net": as_number(box.net),
        "hands": hands,
        "insurance_net": as_number(insurance_net(box, round_)),
        "side_bets_net": as_number(sum(side.net for side in side_bets(box, round_))),
    }
