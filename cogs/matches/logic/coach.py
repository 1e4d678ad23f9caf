"""The coach as an opponent. Its decisions are jobs for a worker, given only what a player sees.

It bets the stake with the best chance of ending ahead of everyone. It cannot know the others' bets,
so it expects any of them, a modest one most of all. Its chance against one player depends on its
lead and the hands left, and is worked out backwards from the last hand.

Its moves are the chart's, unless on the last hand another one wins more matches.
"""

from collections.abc import Mapping
from functools import cache
from math import prod
from random import Random
from typing import NamedTuple

from bot.coach.grading import situation
from bot.coach.position import Position
from bot.engine import CHIP, Box, Move, Round
from bot.engine.hands import PlayerHand, least_value, price
from bot.engine.round import legal_moves
from bot.engine.rules import NATURAL_PAYS
from cogs.matches.logic.chances import (
    BUST,
    DRAWS,
    NATURAL,
    Ending,
    dealer_totals,
    mixed,
    nets_of_two,
    total_of,
    usual_endings,
)
from cogs.matches.logic.match import STAKES, stake_for

_EXPECTED = dict(zip(STAKES, (0.25, 0.4, 0.2, 0.15), strict=True))  # of another player's bets
_STEP, _MOST_STEPS = 25 * CHIP, 120  # leads are rounded to steps, and a larger one counts as this
_AS_GOOD = 0.01  # it picks at random among stakes that are this close to the best chance
_CLEARLY_BETTER = 0.02  # in the chance of winning the match, for leaving the chart


class Seen(NamedTuple):
    """All that the coach knows at a move. Nothing here tells the hole card from the shoe."""

    position: Position
    moves: tuple[Move, ...]  # that it can pay for
    mine: Box
    others: list[Box]  # only on the last hand
    stacks: Mapping[int, int]  # the chips, before this hand, of each stack that is still in


def bet(mine: int, others: tuple[int, ...], hands_left: int, whim: str) -> int:
    """`whim` seeds its choice among bets that are as good, so that players cannot count on one."""
    chances = _chances(mine, others, hands_left)
    best = max(chances.values())
    return Random(whim).choice([s for s, chance in chances.items() if chance >= best - _AS_GOOD])


def last_bet(mine: int, others: tuple[int, ...]) -> int:
    """Return the very best stake for the last hand."""
    chances = _chances(mine, others, 1)
    return max(chances, key=chances.__getitem__)


def _chances(mine: int, others: tuple[int, ...], hands_left: int) -> dict[int, float]:
    """Return the chance of winning the match with each stake that a stack allows."""

    def after(stake: int, my_net: float, their_nets: dict[float, float]) -> float:
        left = _after(mine, stake, my_net)
        if left < STAKES[0]:
            return 0
        return prod(
            sum(
                expected
                * chance
                * _ahead(left, _after(chips, stake_for(chips, bet), net), hands_left - 1)
                for bet, expected in _EXPECTED.items()
                for net, chance in their_nets.items()
            )
            for chips in others
        )

    return {
        stake: sum(
            chance * after(stake, net, theirs) for net, (chance, theirs) in _by_my_net().items()
        )
        for stake in sorted({stake_for(mine, stake) for stake in STAKES})
    }


def _after(chips: int, stake: int, net: float) -> float:
    """Return a stack after a hand. One that cannot pay for a double wins or loses one bet."""
    is_single = abs(net) == 2 and chips < 2 * stake
    return chips + stake * (net / 2 if is_single else net)


def _ahead(mine: float, theirs: float, hands_left: int) -> float:
    """Return the chance of ending ahead of one player. A tie counts as half."""
    if theirs < STAKES[0]:
        return 1
    if not hands_left:
        return (mine > theirs) + (mine == theirs) / 2
    steps = min(max(round((mine - theirs) / _STEP), -_MOST_STEPS), _MOST_STEPS)
    return _by_lead(hands_left)[steps + _MOST_STEPS]


@cache
def _by_my_net() -> dict[float, tuple[float, dict[float, float]]]:
    """Return the chance of each of my results, and then the chances of another player's."""
    both = nets_of_two()
    mine = mixed((chance, {net: 1.0}) for (net, _), chance in both.items())
    return {
        net: (chance, {theirs: p / chance for (my, theirs), p in both.items() if my == net})
        for net, chance in mine.items()
    }


@cache
def _by_lead(hands_left: int) -> list[float]:
    """Return the chance of ending ahead for each lead, from the furthest behind."""
    import numpy as np  # only a worker comes here, and the bot's own process stays small

    if not hands_left:
        return [0.0] * _MOST_STEPS + [0.5] + [1.0] * _MOST_STEPS
    later = np.pad(_by_lead(hands_left - 1), _MOST_STEPS, mode="edge")
    by_stake = [np.correlate(later, _swings(stake), "valid") for stake in STAKES]
    best: list[float] = np.max(by_stake, axis=0).tolist()
    return best


@cache
def _swings(stake: int) -> list[float]:
    """Return the chance that a hand with this bet changes the lead by each number of steps."""
    chances = [0.0] * (2 * _MOST_STEPS + 1)
    for bet, expected in _EXPECTED.items():
        for (mine, theirs), chance in nets_of_two().items():
            chances[round((stake * mine - bet * theirs) / _STEP) + _MOST_STEPS] += expected * chance
    return chances


def seen_at(round_: Round, stack: int, stacks: Mapping[int, int], is_last_hand: bool) -> Seen:
    mine = round_.box(stack)
    assert mine
    spare = stacks[stack] - mine.staked
    moves = [move for move in legal_moves(round_, mine) if price(move, mine.bet.main) <= spare]
    others = [box for box in round_.boxes if box is not mine and box.player in stacks]
    position = situation(round_, mine).position
    return Seen(position, tuple(moves), mine, others if is_last_hand else [], stacks)


def move(seen: Seen) -> Move:
    from bot.coach.strategy import chart_move  # needs numpy, which only a worker loads

    if Move.DECLINE in seen.moves:
        return Move.DECLINE
    at = seen.position
    chart = chart_move(at.rules, at.hand, at.upcard, seen.moves)
    if not seen.others or chart is Move.SPLIT or len(seen.mine.hands) > 1:
        return chart
    winning = _chances_of_winning(seen)
    best = max(winning, key=winning.__getitem__)
    return best if winning[best] > winning[chart] + _CLEARLY_BETTER else chart


def _chances_of_winning(seen: Seen) -> dict[Move, float]:
    """Value each move of an unsplit hand, if the others finish theirs in the usual way."""
    rules, upcard, me = seen.position.rules, seen.position.upcard, seen.mine
    chips, stake = seen.stacks[me.player], me.bet.main
    dealers = dealer_totals(upcard, rules.hit_soft_17, rules.peek)
    theirs = {
        dealer: [_final_stacks(seen, other, dealer) for other in seen.others] for dealer in dealers
    }

    def ahead(mine: float, stacks: dict[float, float]) -> float:
        return sum(p * ((mine > other) + (mine == other) / 2) for other, p in stacks.items())

    @cache
    def ending_with(ending: Ending) -> float:
        return sum(
            chance * prod(ahead(chips + stake * ending.net(dealer), s) for s in theirs[dealer])
            for dealer, chance in dealers.items()
        )

    @cache
    def playing_on(hard: int, has_ace: bool) -> float:
        total = total_of(hard, has_ace)
        standing = ending_with(Ending(total))
        return standing if total in (BUST, 21) else max(standing, hitting(hard, has_ace))

    def hitting(hard: int, has_ace: bool) -> float:
        return sum(p * playing_on(hard + card, has_ace or card == 1) for card, p in DRAWS.items())

    hard, has_ace = _hard(me.hands[0])
    doubled = [(p, Ending(total_of(hard + c, has_ace or c == 1), 2)) for c, p in DRAWS.items()]
    values = {
        Move.STAND: ending_with(Ending(total_of(hard, has_ace))),
        Move.HIT: hitting(hard, has_ace),
        Move.DOUBLE: sum(chance * ending_with(ending) for chance, ending in doubled),
        Move.SURRENDER: ending_with(Ending(BUST, 0.5)),
    }
    return {move: value for move, value in values.items() if move in seen.moves}


def _final_stacks(seen: Seen, box: Box, dealer: int) -> dict[float, float]:
    """Return the chance of each stack that a rival may end with, given the dealer's total."""
    won, per = NATURAL_PAYS[seen.position.rules.blackjack_pays]
    before, stake = seen.stacks[box.player], box.bet.main
    stacks = {float(before): 1.0}
    for at, hand in enumerate(box.hands):
        if box.active is not None and at >= box.active:
            may_double = len(hand.cards) == 2 and before >= 2 * stake
            endings = usual_endings(*_hard(hand), seen.position.upcard, may_double)
        elif hand.last is Move.SURRENDER:
            endings = {Ending(BUST, 0.5): 1.0}
        else:
            total = NATURAL if hand.is_natural else total_of(*_hard(hand))
            endings = {Ending(total, hand.stake / stake): 1.0}
        nets = [(p, stake * ending.net(dealer, won / per)) for ending, p in endings.items()]
        stacks = mixed((p, {chips + net: q for chips, q in stacks.items()}) for p, net in nets)
    return stacks


def _hard(hand: PlayerHand) -> tuple[int, bool]:
    values = [least_value(card) for card in hand.cards]
    return sum(values), 1 in values
