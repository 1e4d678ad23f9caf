"""Every deal off the top of a shoe, with the value of each move."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from bot.coach.dealer import Dealer
from bot.coach.hands import Flags, Returns, all_hands, gains, growing_from, solve
from bot.coach.position import (
    VALUES,
    Counts,
    full_shoe,
    open_moves,
    rules_of_play,
    ways_to_deal,
    without,
)
from bot.coach.splits import Plan, most_hands, split_gain, unsplit_plan
from bot.engine import Rules


class Opening(NamedTuple):
    """Two cards and an upcard. `values` are before any peek, so they include a dealer's natural.

    A player's natural has none, as its payout is no matter of play.
    """

    hand: tuple[int, ...]
    upcard: int
    chance: float
    no_natural: float
    values: Mapping[str, float]


def best_openings(rules: Rules, upcards: Iterable[int] = VALUES) -> list[Opening]:
    """Return the openings when what follows the first move is perfect."""
    played = rules_of_play(rules)
    return [opening for upcard in upcards for opening in _best_openings(played, upcard)]


@lru_cache(maxsize=320)
def _best_openings(rules: Rules, upcard: int) -> tuple[Opening, ...]:
    return tuple(openings(rules, full_shoe(rules.decks), upcard))


def solved(rules: Rules, cards: Counts, upcard: int, hits: Flags | None = None) -> Returns:
    """Value every hand against an upcard, both dealt from these cards."""
    dealer = Dealer(rules.hit_soft_17).take(upcard)
    return solve(dealer, np.array(without(cards, upcard)), growing_from(()), hits)


def openings(
    rules: Rules,
    cards: Counts,
    upcard: int,
    returns: Returns | None = None,
    plan: Callable[[int, Returns], Plan] | None = None,
) -> Iterator[Opening]:
    """Yield the openings that these cards, which hold the upcard, can deal against it.

    Later play is that of `returns` and of each pair's `plan`, and without them is the best.
    """
    returns, plan = returns or solved(rules, cards, upcard), plan or partial(unsplit_plan, rules)
    dealer = Dealer(rules.hit_soft_17).take(upcard)
    shoe, size = without(cards, upcard), sum(cards)
    for low, high in combinations_with_replacement(VALUES, 2):
        hand, row = (low, high), all_hands().row((low, high))
        if not (ways := ways_to_deal(shoe, low, high)):
            continue
        chance = cards[upcard - 1] * ways / (size * (size - 1) * (size - 2))
        moves = frozenset() if hand == (1, 10) else open_moves(rules, hand)
        values = gains(returns, row, rules.peek)
        if "split" in moves:
            unseen, limit = np.array(without(shoe, *hand)), most_hands(rules, low)
            values["split"] = split_gain(
                dealer, unseen, low, plan(low, returns), limit=limit, peek=rules.peek
            )
        no_natural = float(returns.no_natural[row])
        lost_to_peek = 1 - no_natural if rules.peek else 0
        before_peek = {move: values[move] - lost_to_peek for move in moves}
        yield Opening(hand, upcard, chance, no_natural, before_peek)
