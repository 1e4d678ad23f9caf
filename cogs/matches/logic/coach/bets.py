"""What the coach bets: the stake with the best chance of ending ahead of everyone.

It cannot know the others' bets, so it expects any of them, a modest one most of all. Its chance
against one player depends on its lead and the hands left. That is worked out from the last hand.
"""

from enum import Enum, auto
from functools import cache
from math import prod
from random import Random
from typing import NamedTuple

from bot.engine import CHIP
from cogs.matches.logic.coach.chances import mixed, nets_of_two
from cogs.matches.logic.match import STAKES, stake_for

_EXPECTED = dict(zip(STAKES, (0.25, 0.4, 0.2, 0.15), strict=True))  # of another player's bets
_STEP, _MOST_STEPS = 25 * CHIP, 120  # leads are rounded to steps, and a larger one counts as this
_AS_GOOD = 0.01  # it picks at random among stakes that are this close to the best chance


class Reason(Enum):
    KEEPS_LEAD = auto()  # even if it loses the bet while the next player's stack stays
    COVERS = auto()  # if both win, it stays ahead of a bet that would catch it
    LEVEL = auto()
    OVERTAKES = auto()  # a win takes it past the leader's present stack
    LONG_SHOT = auto()


class Plan(NamedTuple):
    """A bet on the last hand. `lead` is over the best of the others, and negative for a trailer."""

    stake: int
    lead: int
    reason: Reason


def bet(mine: int, others: tuple[int, ...], hands_left: int, whim: str) -> int:
    """`whim` seeds its choice among bets that are as good, so that players cannot count on one."""
    chances = _chances(mine, others, hands_left)
    best = max(chances.values())
    return Random(whim).choice([s for s, chance in chances.items() if chance >= best - _AS_GOOD])


def last_hand_plan(mine: int, others: tuple[int, ...]) -> Plan:
    chances = _chances(mine, others, 1)
    stake, lead = max(chances, key=chances.__getitem__), mine - max(others)
    if lead > 0:
        return Plan(stake, lead, Reason.KEEPS_LEAD if stake < lead else Reason.COVERS)
    behind = Reason.OVERTAKES if stake > -lead else Reason.LONG_SHOT
    return Plan(stake, lead, behind if lead else Reason.LEVEL)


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
