"""A whole shoe of bets and moves, dealt by the tables' own engine.

A seed and the answers so far fix everything, so those are all that is stored.
"""

from collections.abc import Generator, Iterable, Sequence
from enum import Enum, auto
from functools import partial
from itertools import count
from typing import NamedTuple

from bot.cards import Card
from bot.coach.counting import DECK_SIZE, running_count
from bot.coach.grading import by_value
from bot.coach.practice.counting import around, cards_dealt, judged_by_eye
from bot.coach.practice.dice import Dice
from bot.coach.practice.lessons import RAISES
from bot.engine import CHIP, Bet, Move, Phase, Round, Rules, dealer
from bot.engine.round import evolve_round, legal_moves, start_round
from bot.engine.shoe import Shoe

_ROUNDS_TO_COUNT = 5  # the running count is asked this often, and at the cut card


class Skill(Enum):
    COUNT = auto()
    BET = auto()
    PLAY = auto()


class Ask(NamedTuple):
    """`shown` is the round in play, or the one that has just ended if it has not been shown yet."""

    skill: Skill
    round_number: int
    shown: Round | None
    unseen: Shoe
    choices: Sequence[int | Move]

    @property
    def running(self) -> int:
        return running_count(by_value(self.unseen))

    def left_by_eye(self, rules: Rules) -> int:
        step = judged_by_eye(rules)
        return step * round(self.unseen.size / step)


def replay(rules: Rules, seed: int, answers: Iterable[int]) -> list[Ask | None]:
    """Return what each answer was to, and then what waits: None once the shoe is over.

    An answer is a place among the choices, and one that is none of them is left out.
    """
    shoe = _asks(rules, seed)
    asks = [next(shoe)]
    for answer in answers:
        if asks[-1] and answer < len(asks[-1].choices):
            asks.append(shoe.send(answer))
    return asks


def _asks(rules: Rules, seed: int) -> Generator[Ask | None, int, None]:
    shoe, round_, units = Shoe.fresh(rules.decks), None, (1, *RAISES)
    for played in count():
        is_over = rules.decks * DECK_SIZE - shoe.size >= cards_dealt(rules)
        if is_over or (played and played % _ROUNDS_TO_COUNT == 0):
            choices = around(running_count(by_value(shoe)), Dice("count", seed, played))
            yield Ask(Skill.COUNT, played, round_, shoe, choices)
            round_ = None
        if is_over:
            break
        number, draw = played + 1, partial(_draw, seed, played)
        bet = Bet(1, units[(yield Ask(Skill.BET, number, round_, shoe, units))] * CHIP)
        round_ = start_round(dealer.deal(number, 0, rules, shoe, (bet,), draw), rules)
        while round_.phase is not Phase.ENDED:
            if not (event := dealer.next_duty(round_, draw, 0, b"")):
                moves = legal_moves(round_, round_.boxes[0])
                move = moves[(yield Ask(Skill.PLAY, number, round_, round_.shoe, moves))]
                event = dealer.judge(round_, round_.boxes[0], move, draw, 0)
            round_ = evolve_round(round_, event)
        shoe = round_.shoe
    yield None


def _draw(seed: int, round_number: int, shoe: Shoe, drawn: int) -> Card:
    return shoe.card_at(Dice("card", seed, round_number, drawn).below(shoe.size))
