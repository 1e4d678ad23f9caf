"""The game that is analysed is the game that is dealt: every draw of the engine, enumerated."""

from collections import defaultdict

import pytest

from bot.cards import Card
from bot.coach.odds import move_values
from bot.coach.position import Position
from bot.engine import dealer
from bot.engine.bets import Bet
from bot.engine.events import Dealt
from bot.engine.hands import Move, least_value
from bot.engine.round import Phase, evolve_round, legal_moves, start_round
from bot.engine.rules import Rules
from bot.engine.shoe import CARDS, Shoe, discards

BET = Bet(player=1, main=1000)


class NeedsCard(Exception):
    pass


def by_value(shoe):
    """Return one card of each value in a shoe, with the number of that value."""
    alike = defaultdict(list)
    for card, count in zip(CARDS, shoe.counts, strict=True):
        alike[least_value(card)] += [card] * count
    return [(cards[0], len(cards)) for cards in alike.values() if cards]


def counts(shoe):
    held = {least_value(card): count for card, count in by_value(shoe)}
    return tuple(held.get(value, 0) for value in range(1, 11))


def outcomes(round_, move, script=()):
    """Yield the chance and the round for each way that a move and the dealer's duties can go."""
    cards = iter(script)

    def draw(shoe, _):
        if card := next(cards, None):
            return card
        raise NeedsCard(shoe)

    try:
        after = evolve_round(round_, dealer.judge(round_, round_.boxes[0], move, draw, 0))
        while duty := dealer.next_duty(after, draw, 0, b""):
            after = evolve_round(after, duty)
        yield 1.0, after
    except NeedsCard as need:
        (shoe,) = need.args
        for card, count in by_value(shoe):
            for chance, after in outcomes(round_, move, (*script, card)):
                yield chance * count / shoe.size, after


def worth(rounds, move):
    """Return a move's value over rounds that differ in the hole card alone."""
    gain, alike = 0.0, defaultdict(list)
    for weight, round_ in rounds:
        for chance, after in outcomes(round_, move):
            if after.phase is Phase.ENDED:
                gain += weight * chance * after.boxes[0].net / BET.main
            else:
                alike[least_value(after.drawn[-1])].append((weight * chance, after))
    return gain + sum(max(worth(r, Move.HIT), worth(r, Move.STAND)) for r in alike.values())


@pytest.mark.parametrize("peek", [True, False])
@pytest.mark.parametrize(
    ("dealt", "left"),
    [
        ("TS KH 6S", "AH 2D 5C"),
        ("9S 9H 7S", "3D 3C"),
        ("6S TH 5S", "AH 4D 7C 9C 9D JD QD"),
        ("AS 6H 7S", "AH 5D 8C 9C JD QD KD"),
    ],
)
def test_the_coach_knows_what_the_engine_pays(dealt, left, peek):
    rules = Rules(decks=1, peek=peek, hit_soft_17=True)
    cards, unseen = tuple(map(Card.parse, dealt.split())), [*map(Card.parse, left.split())]
    shoe, upcard = Shoe.of([*cards, *unseen]), least_value(cards[1])
    holes = [c for c in unseen if {upcard, least_value(c)} != {1, 10}] if peek else [None]
    rounds = [
        (1 / len(holes), start_round(Dealt(1, 0, (BET,), shoe, cards, hole), rules))
        for hole in holes
    ]
    moves = frozenset(legal_moves(rounds[0][1], rounds[0][1].boxes[0]))
    hand, gone = (least_value(cards[0]), least_value(cards[2])), counts(discards(1, shoe, ()))
    position = Position(rules, hand, upcard, counts(Shoe.of(unseen)), moves, discards=gone)

    expected = {move: worth(rounds, move) for move in moves}
    assert move_values(position) == pytest.approx(expected, abs=1e-12)
