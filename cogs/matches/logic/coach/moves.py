"""The coach's moves: the chart's, unless on the last hand another one wins more matches."""

from collections.abc import Mapping
from functools import cache
from math import prod
from typing import NamedTuple

from bot.coach.grading import situation
from bot.coach.position import Position
from bot.engine import Box, Move, Round
from bot.engine.hands import PlayerHand, price
from bot.engine.round import legal_moves
from bot.engine.rules import NATURAL_PAYS
from bot.engine.score import least_value
from cogs.matches.logic.coach import chances
from cogs.matches.logic.coach.chances import BUST, DRAWS, NATURAL, Ending, mixed, total_of

_CLEARLY_BETTER = 0.02  # in the chance of winning the match, for leaving the chart


class Player(NamedTuple):
    """A seat on the last hand. `chips` is its stack before the bet, and `active` as in a `Box`."""

    chips: int
    bet: int
    hands: tuple[PlayerHand, ...]
    active: int | None


class Seen(NamedTuple):
    """All that the coach knows at a move. Nothing here tells the hole card from the shoe."""

    position: Position
    moves: tuple[Move, ...]  # that it can pay for
    me: Player
    others: tuple[Player, ...]  # only on the last hand


def seen_at(round_: Round, stack: int, stacks: Mapping[int, int], is_last_hand: bool) -> Seen:
    """`stacks` has the chips, before this hand, of each stack that is still in the match."""

    def player(box: Box) -> Player:
        return Player(stacks[box.player], box.bet.main, box.hands, box.active)

    mine = round_.box(stack)
    assert mine
    spare = stacks[stack] - mine.staked
    moves = [move for move in legal_moves(round_, mine) if price(move, mine.bet.main) <= spare]
    others = [player(box) for box in round_.boxes if box is not mine and box.player in stacks]
    position = situation(round_, mine).position
    return Seen(position, tuple(moves), player(mine), tuple(others) if is_last_hand else ())


def move(seen: Seen) -> Move:
    from bot.coach.strategy import chart_move  # needs numpy, which only a worker loads

    if Move.DECLINE in seen.moves:
        return Move.DECLINE
    at = seen.position
    chart = chart_move(at.rules, at.hand, at.upcard, seen.moves)
    if not seen.others or chart is Move.SPLIT or len(seen.me.hands) > 1:
        return chart
    winning = _chances_of_winning(seen)
    best = max(winning, key=winning.__getitem__)
    return best if winning[best] > winning[chart] + _CLEARLY_BETTER else chart


def _chances_of_winning(seen: Seen) -> dict[Move, float]:
    """Value each move of an unsplit hand, if the others finish theirs in the usual way."""
    rules, upcard, me = seen.position.rules, seen.position.upcard, seen.me
    won, per = NATURAL_PAYS[rules.blackjack_pays]
    dealers = chances.dealer_totals(upcard, rules.hit_soft_17, rules.peek)
    theirs = {
        dealer: [_final_stacks(other, upcard, dealer, won / per) for other in seen.others]
        for dealer in dealers
    }

    @cache
    def ending_with(ending: Ending) -> float:
        def ahead(mine: float, stacks: dict[float, float]) -> float:
            return sum(p * ((mine > chips) + (mine == chips) / 2) for chips, p in stacks.items())

        return sum(
            chance * prod(ahead(me.chips + me.bet * ending.net(dealer), s) for s in theirs[dealer])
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


def _final_stacks(player: Player, upcard: int, dealer: int, pays: float) -> dict[float, float]:
    """Return the chance of each stack that a player may end with, given the dealer's total."""
    stacks = {float(player.chips): 1.0}
    for at, hand in enumerate(player.hands):
        if player.active is not None and at >= player.active:
            may_double = len(hand.cards) == 2 and player.chips >= 2 * player.bet
            endings = chances.usual_endings(*_hard(hand), upcard, may_double)
        elif hand.last is Move.SURRENDER:
            endings = {Ending(BUST, 0.5): 1.0}
        else:
            total = NATURAL if hand.is_natural else total_of(*_hard(hand))
            endings = {Ending(total, hand.stake / player.bet): 1.0}
        stacks = mixed(
            (
                chance,
                {chips + player.bet * ending.net(dealer, pays): p for chips, p in stacks.items()},
            )
            for ending, chance in endings.items()
        )
    return stacks


def _hard(hand: PlayerHand) -> tuple[int, bool]:
    values = [least_value(card) for card in hand.cards]
    return sum(values), 1 in values
