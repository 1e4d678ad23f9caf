"""The derived indices against a simulation: `python -m benchmarks.indices`. It takes minutes.

The simulation shares nothing with the coach. It deals real shoes with a third of their cards gone,
plays each hand both ways on the same cards, and fits a line to the difference by true count.
"""

import math
import resource
import subprocess
import sys

import numpy as np

from bot.coach.indices import by_worth
from bot.engine import Rules

HANDS = 300_000  # for each play, which leaves a standard error of about a third of a count
RULE_SETS = {
    "2 decks": Rules(decks=2),
    "1 deck, hits soft 17": Rules(decks=1, hit_soft_17=True),
    "8 decks, hits soft 17": Rules(decks=8, hit_soft_17=True),
    "6 decks, no hole card": Rules(peek=False, surrender=False),
}
rng = np.random.default_rng(1)


def total(hard, has_ace):
    return hard + 10 * (has_ace & (hard <= 11))


def deal_hands(play):
    """Return hands of the play's row, each as three cards of which the last may be none."""
    if play.kind == "pair":
        return np.tile([play.row, play.row, 0], (HANDS, 1))
    cards = np.minimum(rng.integers(1, 14, (4 * HANDS, 3), dtype=np.int8), 10)
    two, has_ace = cards[:, :2].sum(axis=1), (cards[:, :2] == 1).any(axis=1)
    fits = (total(two, has_ace) == play.row) & (has_ace == (play.kind == "soft"))
    fits = fits & (cards[:, 0] != cards[:, 1]) | (play.kind == "insurance")
    was_hit = ~has_ace & (two <= (8 if 2 <= play.upcard <= 6 else 14))
    longer = (
        was_hit & (cards.sum(axis=1) == play.row) & ((play.kind, play.move) == ("hard", "stand"))
    )
    cards[fits, 2] = 0
    return rng.choice(cards[fits | longer], HANDS).astype(int)


def deal_shoes(decks, seen, near):
    """Return the unseen cards by value, and the true count, for counts around this one."""
    pool = np.array([4] * 9 + [16]) * decks - (seen[:, :, None] == np.arange(1, 11)).sum(axis=1)
    size, groups = 52 * decks * 2 // 3, ([1, 2, 3, 4, 5], [6, 7, 8], [0, 9])
    low, middle, high = (pool[:, group].sum(axis=1) for group in groups)
    neutral = rng.hypergeometric(middle, low + high, size)
    running = rng.uniform(near - 4, near + 5, HANDS) * size / 52
    highs = np.round((size - neutral + running) / 2).astype(int)
    highs = highs.clip(np.maximum(size - neutral - low, 0), np.minimum(high, size - neutral))
    shoes = np.zeros_like(pool)
    for group, wanted in zip(groups, (size - neutral - highs, neutral, highs), strict=True):
        for place, value in enumerate(group):
            others = pool[:, group[place + 1 :]].sum(axis=1)
            shoes[:, value] = rng.hypergeometric(
                pool[:, value], others, wanted - shoes[:, group].sum(axis=1)
            )
    return shoes, (2 * highs - size + neutral) * 52 // size


def draw(shoes, count):
    ends, cards = shoes.cumsum(axis=1).astype(np.int16), []
    for _ in range(count):
        is_after = ends > rng.integers(ends[:, -1])[:, None]
        cards.append(is_after.argmax(axis=1) + 1)
        ends -= is_after
    return cards


def drawn_to(hard, has_ace, cards, hits):
    for card in cards:
        takes = hits(total(hard, has_ace), hard)
        hard, has_ace = hard + takes * card, has_ace | takes & (card == 1)
    return total(hard, has_ace)


def simulated(rules, play):
    """Return the true count at which the play breaks even."""
    hands, up = deal_hands(play), np.full(HANDS, play.upcard)
    shoes, counts = deal_shoes(rules.decks, np.column_stack([hands, up]), play.from_count)
    cards = draw(shoes, 16)
    natural = total(up + cards[0], (up == 1) | (cards[0] == 1)) == 21
    dealer = drawn_to(
        up,
        up == 1,
        cards[:8],
        lambda n, hard: (n < 17) | (n == 17) & (hard == 7) & rules.hit_soft_17,
    )
    hard, has_ace = hands.sum(axis=1), (hands == 1).any(axis=1)
    stands_on = {2: 13, 3: 13, 4: 12, 5: 12, 6: 12}.get(play.upcard, 17)

    def result(mine):
        return np.where((mine > 21) | natural, -1, np.where(dealer > 21, 1, np.sign(mine - dealer)))

    def hit(hard, has_ace, first, *more):
        goes_on = lambda n, hard: n < np.where(n > hard, 18, stands_on)  # noqa: E731
        return result(drawn_to(hard + first, has_ace | (first == 1), more, goes_on))

    results = {
        "insure": lambda: np.where(natural, 1, -0.5),
        "decline": lambda: 0,
        "surrender": lambda: np.where(natural, -1, -0.5),
        "stand": lambda: result(total(hard, has_ace)),
        "hit": lambda: hit(hard, has_ace, *cards[8:]),
        "double": lambda: 2 * hit(hard, has_ace, cards[8]),
        "split": lambda: (
            hit(hard // 2, has_ace, *cards[8:12]) + hit(hard // 2, has_ace, *cards[12:])
        ),
    }
    gain = results[play.move]() - results[play.otherwise]()
    decided = ~natural | (play.move == "insure" or not rules.peek)
    slope, at_zero = np.polyfit(counts[decided], gain[decided], 1)
    return -at_zero / slope


def main():
    subprocess.run([sys.executable, "-m", "bot.cli", "indices"], check=True, capture_output=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"cutcard indices: {used.ru_utime + used.ru_stime:.1f} s of CPU")
    for name, rules in RULE_SETS.items():
        # The simulation never doubles or splits a split hand, which only tens can do without.
        plays = [play for play in by_worth(rules)[:22] if play.kind != "pair" or play.row == 10]
        gaps = {play: math.ceil(simulated(rules, play)) - play.from_count for play in plays}
        out = [abs(gap) for gap in gaps.values()]
        print(
            f"{name}: {len(out)} plays, {out.count(0)} the same, {out.count(1)} out by one",
            flush=True,
        )
        for play, gap in gaps.items():
            if abs(gap) > 1:
                print(f"  out by {gap}: {play}")


if __name__ == "__main__":
    main()
