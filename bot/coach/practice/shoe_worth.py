"""The house edge of a part-dealt shoe, in milliseconds and without numpy.

The exact figure takes half a second. This one plays perfectly against a shoe that keeps its
proportions however much is drawn. What that leaves out is known for the fresh shoe, whose exact
edge is given, and grows in inverse proportion to the number of cards.
"""

from functools import cache, lru_cache
from itertools import combinations_with_replacement

from bot.coach.position import VALUES, Counts, best_total, full_shoe, open_moves
from bot.engine import Rules
from bot.engine.rules import NATURAL_PAYS

_moves = lru_cache(maxsize=4096)(open_moves)


def estimated_edge(rules: Rules, fresh_edge: float, unseen: Counts) -> float:
    fresh = full_shoe(rules.decks)
    left_out = fresh_edge - _endless_edge(rules, fresh)
    return _endless_edge(rules, unseen) + left_out * sum(fresh) / sum(unseen)


@lru_cache(maxsize=64)
def _endless_edge(rules: Rules, shoe: Counts) -> float:
    """Return the edge if drawing a card never changed the shoe's proportions."""
    draws = [(card, count / sum(shoe)) for card, count in zip(VALUES, shoe, strict=True)]
    return -sum(chance * _gain_against(rules, draws, upcard) for upcard, chance in draws)


def _gain_against(rules: Rules, draws: list[tuple[int, float]], upcard: int) -> float:
    chances = dict(draws)
    natural = chances[11 - upcard] if upcard in (1, 10) else 0.0
    # Without a peek, a natural takes doubles and splits too: each further stake risks this much.
    risk = 0.0 if rules.peek else natural / (1 - natural)
    ends = _dealer_ends(rules, chances, upcard)
    stand = [
        sum(p * (1 if end > 21 else (total > end) - (total < end)) for end, p in ends.items())
        / (1 - natural)
        for total in range(22)
    ]

    @cache
    def after_card(hard: int, ace: bool, last: bool) -> float:
        gain = 0.0
        for card, chance in draws:
            total = best_total(hard + card, ace or card == 1)
            value = stand[total] if total <= 21 else -1.0
            if total < 21 and not last:
                value = max(value, after_card(hard + card, ace or card == 1, False))
            gain += chance * value
        return gain

    def best(hand: tuple[int, int], hands: int) -> float:
        hard, ace, legal = sum(hand), 1 in hand, _moves(rules, hand, hands)
        values = [stand[best_total(hard, ace)]]
        if "hit" in legal:
            values.append(after_card(hard, ace, False))
        if "double" in legal:
            values.append(2 * after_card(hard, ace, True) - risk)
        if "surrender" in legal:
            values.append(-0.5)
        if "split" in legal and hands == 1:
            values.append(2 * sum(p * best((hand[0], card), 2) for card, p in draws) - risk)
        return max(values)

    won, per = NATURAL_PAYS[rules.blackjack_pays]
    gain = 0.0
    for low, high in combinations_with_replacement(VALUES, 2):
        chance = chances[low] * chances[high] * (1 if low == high else 2)
        if (low, high) == (1, 10):
            gain += chance * (1 - natural) * won / per
        else:
            gain += chance * ((1 - natural) * best((low, high), 1) - natural)
    return gain


def _dealer_ends(rules: Rules, chances: dict[int, float], upcard: int) -> dict[int, float]:
    """Return the chance of each total that the dealer ends on, leaving out a natural."""
    ends = dict.fromkeys(range(17, 27), 0.0)
    held = {(upcard, upcard == 1): 1.0}
    while held:
        hard, ace = lowest = min(held)
        reached = held.pop(lowest)
        for card, chance in chances.items():
            after = hard + card, ace or card == 1
            total = best_total(*after)
            if total < 17 or (rules.hit_soft_17 and after == (7, True)):
                held[after] = held.get(after, 0.0) + reached * chance
            elif not (total == 21 and hard == upcard):
                ends[total] += reached * chance
    return ends
