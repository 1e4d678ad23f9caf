from datetime import date
from functools import cache

import pytest

from bot.coach.odds import move_values
from bot.coach.position import Position, full_shoe, open_moves, without
from bot.coach.practice import puzzle as puzzles
from bot.coach.practice.lessons import CLEAR
from bot.coach.practice.puzzle import CARDS_LEFT, LAST_MARGIN, RULES, puzzle
from bot.coach.strategy import chart_move
from bot.engine.hands import least_value


def day(text):
    return (date.fromisoformat(text) - date(1970, 1, 1)).days


def written(decision):
    return f"{' '.join(map(str, decision.cards))} v {decision.upcard}: {decision.values.best}"


@cache
def solved(hand, upcard, unseen):
    position = Position(RULES, hand, upcard, unseen, open_moves(RULES, hand))
    values = move_values(position)
    best, second, *_ = sorted(values, key=values.get, reverse=True)
    return (
        best,
        values[best] - values[second],
        chart_move(RULES, position.hand, position.upcard, position.moves),
    )


def test_puzzles_have_clear_answers_and_end_each_day_against_the_chart(monkeypatch):
    tried, real = [], puzzles._values

    def spy(*position):
        tried.append(real(*position))
        return tried[-1]

    monkeypatch.setattr(puzzles, "_values", spy)
    days = [puzzle(day("2027-01-01") + n) for n in range(120)]  # enough to deal every listed hand
    for *everyday, last in days:
        assert len(everyday) == 4
        for decision in *everyday, last:
            hand = tuple(sorted(map(least_value, decision.cards)))
            upcard = least_value(decision.upcard)
            shoe = without(full_shoe(RULES.decks), *hand, upcard)
            best, margin, chart = solved(hand, upcard, decision.unseen or shoe)
            assert (decision.values.best, decision.chart_move) == (best, chart), written(decision)
            assert margin >= CLEAR, written(decision)
            assert (best != chart) == (decision is last)
        assert margin > LAST_MARGIN
        assert sum(last.unseen) == CARDS_LEFT
        assert all(left <= full for left, full in zip(last.unseen, shoe, strict=True))
        # The explanation speaks of many tens or few, which must be why the move is better.
        braver = (last.chart_move, last.values.best) in {("hit", "stand"), ("hit", "double")}
        braver |= last.values.best == "double"
        assert (last.unseen[9] > 16) if braver else (last.unseen[9] < 16), written(last)
    assert len({tuple(map(written, decisions)) for decisions in days}) == len(days)
    # No shoe, taken or passed over, is so near the line that a platform's rounding could decide.
    margins = [first - second for first, second, *_ in (values.values() for values in tried)]
    assert min(abs(margin - LAST_MARGIN) for margin in margins) > 1e-7


@pytest.mark.parametrize(
    ("when", "hands", "unseen"),
    [
        (
            "2026-12-25",
            "3♠ K♣ v 8♥: hit, 4♦ 5♣ v 4♣: double, 6♥ A♥ v 7♣: hit, "
            "4♠ 5♠ v 3♠: double, 3♦ 10♥ v 5♦: hit",
            (6, 4, 5, 5, 6, 4, 4, 4, 4, 10),
        ),
        (
            "2028-02-29",
            "6♥ 9♠ v 5♠: stand, 8♣ 8♠ v 6♦: split, A♠ 2♦ v 3♦: hit, "
            "4♠ 4♥ v 6♠: split, 9♥ 4♥ v 3♠: hit",
            (2, 3, 7, 8, 4, 5, 4, 3, 7, 9),
        ),
        (
            "2040-07-01",
            "K♦ 3♥ v 7♥: hit, A♥ A♦ v 2♣: split, 6♠ 6♥ v 6♣: split, "
            "4♦ 4♠ v 4♥: hit, 2♠ Q♣ v 2♦: stand",
            (1, 3, 3, 5, 6, 1, 1, 6, 5, 21),
        ),
    ],
)
def test_every_cutcard_makes_these_very_puzzles(when, hands, unseen):
    made = puzzle(day(when))
    assert ", ".join(map(written, made)) == hands
    assert made[-1].unseen == unseen
