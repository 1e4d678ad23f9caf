"""Hi-Lo drills: one shuffled shoe, dealt down to its cut card a few cards at a time."""

from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from typing import NamedTuple

from bot.cards import Card
from bot.coach.position import Counts, full_shoe, without
from bot.coach.practice.dice import Dice
from bot.engine import Rules
from bot.engine.score import least_value
from bot.engine.shoe import CARDS

CHOICES = 5
_QUARTER_DECK = len(CARDS) // 4
_FIRST_BATCHES = 5, 8  # a gentle start. Together they are a quarter deck, as every later one is
_BATCHES_TO_TRUE_COUNT = 4


class CountQuestion(NamedTuple):
    """The running count after `cards`, or with no cards the true count.

    `step` numbers the questions of one shoe. `before` is the running count before these cards.
    """

    step: int
    cards: tuple[Card, ...]
    before: int
    unseen: Counts
    choices: range
    is_last: bool

    @property
    def running(self) -> int:
        return self.before + hi_lo(self.cards)

    @property
    def decks_left(self) -> float:
        return sum(self.unseen) / len(CARDS)

    @property
    def exact(self) -> float:
        return self.running if self.cards else self.running / self.decks_left

    @property
    def accepted(self) -> frozenset[int]:
        """Return the right answers. Counters round a true count in several ways, and all pass."""
        return frozenset(choice for choice in self.choices if abs(choice - self.exact) < 1)


def hi_lo(cards: Iterable[Card]) -> int:
    return sum((2 <= value <= 6) - (value in (1, 10)) for value in map(least_value, cards))


def count_question(rules: Rules, step: int, *seed: int) -> CountQuestion | None:
    """Return a question about the shoe that the seed shuffles. None: the shoe ended before it."""
    sizes = list(_batch_sizes(rules))
    if step >= len(sizes):
        return None
    shoe = Dice("shoe", *seed).shuffled(CARDS * rules.decks)
    start, end = sum(sizes[:step]), sum(sizes[: step + 1])
    unseen = without(full_shoe(rules.decks), *map(least_value, shoe[:end]))
    question = CountQuestion(
        step, tuple(shoe[start:end]), hi_lo(shoe[:start]), unseen, range(0), step == len(sizes) - 1
    )
    lowest = round(question.exact) - Dice("choices", step, *seed).below(CHOICES)
    return question._replace(choices=range(lowest, lowest + CHOICES))


def _batch_sizes(rules: Rules) -> Iterator[int]:
    """Yield how many cards each question deals, which is 0 for a true count.

    The cut is the table's, to a quarter deck. But half of the shoe is always dealt, and half a
    deck always stays.
    """
    quarters = min(4 * rules.decks * max(rules.penetration, 50) // 100, 4 * rules.decks - 2)
    batches = list(chain(_FIRST_BATCHES, repeat(_QUARTER_DECK, quarters - 1)))
    for dealt, size in enumerate(batches, start=1):
        yield size
        if dealt % _BATCHES_TO_TRUE_COUNT == 0 or dealt == len(batches):
            yield 0
