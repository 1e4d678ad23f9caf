"""The coach's speed, in CPU time: `python benchmarks/coach.py`.

Move values are set beside a plain memoised recursion. The simulator is set beside PyPI's
`blackjack21`, if that can be imported.
"""

import platform
import statistics
import time
from collections import Counter
from functools import cache
from importlib.util import find_spec
from itertools import combinations_with_replacement
from random import Random

from bot.coach.edge import house_edge
from bot.coach.odds import move_values
from bot.coach.position import VALUES, Position, best_total, full_shoe, open_moves, without
from bot.coach.simulation import simulate
from bot.coach.strategy import basic_strategy
from bot.engine.rules import Rules

DEALS = 2_000
PLAIN_DEALS = 200
ROUNDS = 20_000


def timed(function, *arguments):
    """Return the milliseconds of CPU time that a call takes, and its result."""
    began = time.process_time()
    result = function(*arguments)
    return 1000 * (time.process_time() - began), result


def deal(random, rules, gone, cards=()):
    """Deal two cards and an upcard, or these ones, from a shoe with `gone` cards discarded."""
    shoe = without(full_shoe(rules.decks), *cards)
    pile = random.sample(VALUES, counts=shoe, k=gone + 3 - len(cards))
    *hand, upcard = cards or pile[gone:]
    unseen, discards = without(shoe, *pile), tuple(map(pile[:gone].count, VALUES))
    moves = open_moves(rules, tuple(hand))
    return Position(rules, tuple(hand), upcard, unseen, moves, discards=discards)


def plain_hit(position):
    """Return what hitting is worth, by the recursion that one would write first."""

    def draws(shoe):
        size = sum(shoe)
        for place, count in enumerate(shoe):
            if count:
                yield count / size, place + 1, (*shoe[:place], count - 1, *shoe[place + 1 :])

    @cache
    def dealer(hard, ace, shoe):
        """Return the chances of 17 to 21 and of a bust."""
        ends = [0.0] * 6
        for chance, card, left in draws(shoe):
            total = best_total(hard + card, ace or card == 1)
            if total < 17:
                for end, p in enumerate(dealer(hard + card, ace or card == 1, left)):
                    ends[end] += chance * p
            elif total != 21 or hard != position.upcard:
                ends[min(total, 22) - 17] += chance
        return ends

    @cache
    def hit(hard, ace, shoe):
        returned = 0.0
        for chance, card, left in draws(shoe):
            if (total := best_total(hard + card, ace or card == 1)) <= 21:
                ends = dealer(position.upcard, position.upcard == 1, left)
                stand = 2 * ends[5] + sum(
                    p * ((total > end) + (total >= end)) for end, p in enumerate(ends[:5], 17)
                )
                returned += chance * max(stand, hit(hard + card, ace or card == 1, left))
        return returned

    no_natural = sum(dealer(position.upcard, position.upcard == 1, position.unseen))
    return hit(sum(position.hand), 1 in position.hand, position.unseen) / no_natural - 1


def report(label, times):
    median, worst = statistics.median(times), max(times)
    print(f"{label:<46}{len(times):>6}   median {median:7.2f} ms   worst {worst:7.1f} ms")


def time_odds(random):
    rules = Rules(decks=8)

    def depleted(*cards):
        return deal(random, rules, random.randrange(312), cards)

    first, _ = timed(move_values, depleted(2, 2, 2))
    print(f"First call in a process (2,2 against 2): {first:.0f} ms")
    for upcard in VALUES:  # list each upcard's finishes, as a worker soon has
        move_values(depleted(10, 6, upcard))
    dealt = [p for p in (depleted() for _ in range(DEALS)) if "hit" in p.moves]
    report("Random deals, 8 decks", [timed(move_values, p)[0] for p in dealt])

    hands = [hand for hand in combinations_with_replacement(VALUES, 2) if hand != (1, 10)]
    every = [depleted(*hand, upcard) for hand in hands for upcard in VALUES for _ in range(3)]
    for label, pairs in (("Every opening but the pairs", False), ("Every pair", True)):
        report(label, [timed(move_values, p)[0] for p in every if ("split" in p.moves) == pairs])
    last_cards = [deal(random, Rules(decks=1), random.randrange(37, 49)) for _ in range(500)]
    report("One deck, 1 to 12 cards unseen", [timed(move_values, p)[0] for p in last_cards])

    unpaired = [p for p in (depleted() for _ in range(PLAIN_DEALS)) if len(p.moves) == 4]
    fast, plain = [], []
    for position in unpaired:
        (ours, values), (theirs, hit) = timed(move_values, position), timed(plain_hit, position)
        assert abs(values["hit"] - hit) < 1e-9
        fast.append(ours)
        plain.append(theirs)
    report("Random deals without pairs", fast)
    report("The same, by plain memoised recursion", plain)
    median, total = statistics.median(plain) / statistics.median(fast), sum(plain) / sum(fast)
    print(f"The recursion takes {median:.0f} times as long at the median, {total:.0f} in all")


def play_blackjack21(chart):
    import blackjack21

    deck = blackjack21.Deck(blackjack21.DEFAULT_SUITS, count=6)
    table = blackjack21.Table([("A", 10)], deck, on_round_reset=blackjack21.shoe_reset_hook(deck))
    moves = {move: getattr(table, move) for move in ("hit", "stand", "split", "surrender")}
    moves["double"] = table.double_down

    def value(card):
        return 1 if card.rank == "A" else card.value

    for _ in range(ROUNDS):
        table.start_game()
        while hand := table.current_hand:
            soft = hand.total != sum(map(value, hand))
            upcard = value(table.dealer_visible_hand[0])
            moves[chart.move(hand.total, soft, value(hand[0]), upcard, table.available_actions())]()


def time_rounds():
    rules = Rules()
    print(f"House edge of the default rules: {timed(house_edge, rules)[0]:.0f} ms")
    ours, _ = timed(sum, simulate(rules, ROUNDS, seed=1, workers=1), Counter())
    print(f"Cutcard, one core: {1000 * ROUNDS / ours:,.0f} rounds a second")
    if not find_spec("blackjack21"):
        print("blackjack21 is not installed.")
        return
    theirs, _ = timed(play_blackjack21, basic_strategy(rules))
    rate = 1000 * ROUNDS / theirs
    print(f"blackjack21, one core: {rate:,.0f} rounds a second, {ours / theirs:.1f} times as many")


if __name__ == "__main__":
    print(f"Python {platform.python_version()} on {platform.machine()}")
    time_odds(Random(1))
    time_rounds()
