"""How hands end if every card is as likely as in a fresh shoe: close enough to rank moves."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple, TypeVar

from bot.coach.position import VALUES, best_total

T = TypeVar("T")

BUST, NATURAL = 0, 22  # in place of a total, so that the larger one wins
DRAWS = {card: (4 if card == 10 else 1) / 13 for card in VALUES}


class Ending(NamedTuple):
    """How a player's hand ends, and how many bets are on it."""

    total: int
    bets: float = 1

    def net(self, dealer: int, natural_pays: float = 1.5) -> float:
        """Return what it wins, in bets."""
        if self.total == BUST or self.total < dealer:
            return -self.bets
        if self.total == dealer:
            return 0
        return natural_pays if self.total == NATURAL else self.bets


def mixed(parts: Iterable[tuple[float, Mapping[T, float]]]) -> dict[T, float]:
    """Add up chances, each set weighted by how likely it is to apply."""
    chances: defaultdict[T, float] = defaultdict(float)
    for weight, part in parts:
        for outcome, chance in part.items():
            chances[outcome] += weight * chance
    return dict(chances)


def total_of(hard: int, has_ace: bool) -> int:
    return BUST if hard > 21 else best_total(hard, has_ace)


@cache
def dealer_totals(upcard: int, hits_soft_17: bool, has_peeked: bool) -> dict[int, float]:
    seconds = {c: p for c, p in DRAWS.items() if not (has_peeked and {c, upcard} == {1, 10})}
    return mixed(
        (
            chance / sum(seconds.values()),
            {NATURAL: 1.0}
            if {card, upcard} == {1, 10}
            else _dealer_draws(upcard + card, 1 in (card, upcard), hits_soft_17),
        )
        for card, chance in seconds.items()
    )


@cache
def _dealer_draws(hard: int, has_ace: bool, hits_soft_17: bool) -> dict[int, float]:
    total = total_of(hard, has_ace)
    if total == BUST or total > 17 or (total == 17 and not (hits_soft_17 and hard == 7)):
        return {total: 1.0}
    return mixed(
        (chance, _dealer_draws(hard + card, has_ace or card == 1, hits_soft_17))
        for card, chance in DRAWS.items()
    )


@cache
def usual_endings(hard: int, has_ace: bool, upcard: int, may_double: bool) -> dict[Ending, float]:
    """Return how a hand ends for a player who keeps to the chart's main rules."""
    total = total_of(hard, has_ace)
    is_soft, is_weak = total > hard, 2 <= upcard <= 6
    stands_on = (18 if 2 <= upcard <= 8 else 19) if is_soft else 13 if is_weak else 17
    if total == BUST or total >= stands_on:
        return {Ending(total): 1.0}
    after = [(chance, hard + card, has_ace or card == 1) for card, chance in DRAWS.items()]
    if may_double and total in (10, 11) and 2 <= upcard < total:
        return mixed((chance, {Ending(total_of(h, ace), 2): 1.0}) for chance, h, ace in after)
    return mixed((chance, usual_endings(h, ace, upcard, False)) for chance, h, ace in after)


@cache
def nets_of_two() -> dict[tuple[float, float], float]:
    """Return what two players at one table win in a hand, in bets. They share the dealer's luck."""
    parts = []
    for upcard, dealt in DRAWS.items():
        endings = mixed(
            (
                DRAWS[a] * DRAWS[b],
                {Ending(NATURAL): 1.0}
                if {a, b} == {1, 10}
                else usual_endings(a + b, 1 in (a, b), upcard, True),
            )
            for a in VALUES
            for b in VALUES
        )
        for dealer, drawn in dealer_totals(upcard, False, False).items():
            nets = mixed((chance, {ending.net(dealer): 1.0}) for ending, chance in endings.items())
            parts.append((dealt * drawn, {(a, b): nets[a] * nets[b] for a in nets for b in nets}))
    return mixed(parts)
