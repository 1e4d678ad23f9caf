"""Hi-Lo drills whose answer is a number: the running count, the true count, or a bet."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.cards import Card
from bot.coach.counting import DECK_SIZE, bet_at, running_count, true_count
from bot.coach.position import Counts, full_shoe, without
from bot.coach.practice.dice import Dice
from bot.engine import Rules
from bot.engine.hands import least_value
from bot.engine.shoe import CARDS

_CHOICES = 5
_QUARTER_DECK = DECK_SIZE // 4
_FIRST_BATCHES = 5, 8  # a gentle start. Together they are a quarter deck, as every later one is
_BATCHES_TO_TRUE_COUNT = 4


class NumberQuestion(NamedTuple):
    """It asks for the running count after `cards` or, with none, for the true count or the bet.

    The fields with defaults are for a drill that deals a shoe, whose questions `code` numbers.
    """

    running: int
    cards_left: int
    best: int
    choices: Sequence[int]
    code: int = 0
    cards: tuple[Card, ...] = ()
    unseen: Counts = ()
    is_last: bool = False


def count_question(rules: Rules, step: int, *seed: int, true_counts: bool) -> NumberQuestion | None:
    """Return a question about the shoe that the seed shuffles. None: the shoe ended before it."""
    sizes = [size for size in _batch_sizes(rules) if size or true_counts]
    if step >= len(sizes):
        return None
    shoe = Dice("shoe", *seed).shuffled(CARDS * rules.decks)
    start, end = sum(sizes[:step]), sum(sizes[: step + 1])
    unseen = without(full_shoe(rules.decks), *map(least_value, shoe[:end]))
    running, left, cards = running_count(unseen), sum(unseen), tuple(shoe[start:end])
    best = running if cards else true_count(running, left)
    choices = around(best, Dice("choices", step, *seed))
    return NumberQuestion(running, left, best, choices, step, cards, unseen, step == len(sizes) - 1)


def tray_question(rules: Rules, dice: Dice) -> NumberQuestion:
    """Ask for a true count, where the decks left must be judged from the discards."""
    running, left = _some_shoe(rules, dice.below(10) - 4, dice)
    count = true_count(running, left)
    return NumberQuestion(running, left, count, around(count, dice))


def bet_question(rules: Rules, bets: Sequence[int], dice: Dice) -> NumberQuestion:
    running, left = _some_shoe(rules, len(bets) - dice.below(8), dice)
    return NumberQuestion(running, left, bet_at(bets, true_count(running, left)), sorted(set(bets)))


def around(answer: int, dice: Dice) -> range:
    """Return the numbers to offer. The answer is as often in one place as in another."""
    lowest = answer - dice.below(_CHOICES)
    return range(lowest, lowest + _CHOICES)


def judged_by_eye(rules: Rules) -> int:
    """Return how closely a counter judges the cards left: to half a deck, or a quarter."""
    return _QUARTER_DECK * (2 if rules.decks > 2 else 1)


def cards_dealt(rules: Rules) -> int:
    """Return where the cut card is, to a quarter deck.

    Whatever the rules, half of the shoe is dealt, and half a deck stays.
    """
    quarters = min(4 * rules.decks * max(rules.penetration, 50) // 100, 4 * rules.decks - 2)
    return quarters * _QUARTER_DECK


def _some_shoe(rules: Rules, count: int, dice: Dice) -> tuple[int, int]:
    """Return a running count and the cards left, for a true count near this one."""
    step = judged_by_eye(rules)
    dealt = dice.pick(range(step, cards_dealt(rules) + 1, step))
    left = rules.decks * DECK_SIZE - dealt
    running = (count * left + dice.below(left + DECK_SIZE)) // DECK_SIZE
    return max(-dealt // 2, min(running, dealt // 2)), left


def _batch_sizes(rules: Rules) -> Iterator[int]:
    """Yield how many cards each question deals, which is 0 for a true count."""
    quarters = cards_dealt(rules) // _QUARTER_DECK
    batches = [*_FIRST_BATCHES, *[_QUARTER_DECK] * (quarters - 1)]
    for dealt, size in enumerate(batches, start=1):
        yield size
        if dealt % _BATCHES_TO_TRUE_COUNT == 0 or dealt == len(batches):
            yield 0
