"""Each sentence's claim, checked against the exact figures wherever a chart would say it."""

from functools import cache

import pytest

from bot.coach.odds import move_values
from bot.coach.openings import best_openings
from bot.coach.position import Position, best_total, full_shoe, open_moves, without
from bot.coach.strategy import chart_move
from bot.engine.hands import Move
from bot.engine.rules import Rules
from bot.ui.reasons import reason, why_not

RULE_SETS = [
    Rules(),
    Rules(decks=1, hit_soft_17=True),
    Rules(decks=8, peek=False, surrender=False, double_on="9-11", double_after_split=False),
]


@cache
def dealer_ends(rules, upcard):
    """Return the chance of each total from a full shoe, with 22 for a bust. A natural is 21."""

    def ends(cards, shoe, chance):
        total = best_total(sum(cards), 1 in cards)
        if total > 17 or (total == 17 and not (rules.hit_soft_17 and sum(cards) == 7)):
            found[min(total, 22)] += chance
            return
        for card, count in enumerate(shoe, 1):
            if count and chance > 1e-6:
                ends((*cards, card), without(shoe, card), chance * count / sum(shoe))

    found = dict.fromkeys(range(17, 23), 0.0)
    ends((upcard,), without(full_shoe(rules.decks), upcard), 1.0)
    return found


def claims(position, values):
    """Say, for words of each sentence, whether what it claims is true here."""
    hand, shoe = position.hand, position.unseen
    total, ends = best_total(sum(hand), 1 in hand), dealer_ends(position.rules, position.upcard)

    def share(test):
        drawn = (best_total(sum(hand) + card, 1 in (*hand, card)) for card in range(1, 11))
        return sum(count for count, new in zip(shoe, drawn, strict=True) if test(new)) / sum(shoe)

    busts = share(lambda new: new > 21)
    unsplit = max(value for move, value in values.items() if move != "split")
    split_is_better = values.get("split", -9) > unsplit
    return {
        "wins only if the dealer busts": not busts and total <= 17,
        "18 loses more than it wins against": not busts and total == 18 and values["stand"] < 0,
        "can only help": share(lambda new: total < new <= 21) == 1,
        "Only a card worth 10 busts": busts == shoe[9] / sum(shoe) and ends[22] < 0.5,
        "at least 7 times in 10": ends[22] <= 0.3 and total < 17,
        "already a winning hand": values["stand"] > 0 and total == 20,
        "17 more often than any other": max(ends, key=ends.get) == 17 and total == 18,
        "more likely to lower": share(lambda n: n < total) > share(lambda n: n > total),
        "Most cards would bust": busts > 0.5,
        "busts over a third": ends[22] > 1 / 3 and busts > 0,
        "Too few cards help": values["stand"] > values["hit"] and busts > 0,
        "one card cannot bust": ends[22] > 1 / 3 and not busts,
        "With one more card": values.get("double", 0) > 0,
        "the aces are only 12": hand == (1, 1),
        "often ties with 18": max(ends, key=ends.get) == 18 == total,
        "busts often, so two hands": ends[22] > 1 / 3 and split_is_better,
        "loses more than it wins here": unsplit < 0 and split_is_better,
        # The chart averages the hands of a total: 7,8 alone loses a little under half.
        "over half the bet": max(values["hit"], values["stand"]) < -0.48,
    }


@pytest.mark.parametrize("rules", RULE_SETS)
def test_every_reason_on_the_chart_is_true(rules):
    untrue = []
    for hand, upcard, _, safe, before_peek in best_openings(rules):
        if not before_peek:
            continue
        peeked = safe if rules.peek else 1
        values = {move: (value + 1 - peeked) / peeked for move, value in before_peek.items()}
        unseen = without(full_shoe(rules.decks), *hand, upcard)
        position = Position(rules, hand, upcard, unseen, open_moves(rules, hand))
        if (hand, upcard) == ((6, 10), 10):
            assert values == pytest.approx(move_values(position))
        # Hit and stand alone are what a longer hand of this total may do.
        for move in {
            chart_move(rules, hand, upcard, moves) for moves in (position.moves, {"hit", "stand"})
        }:
            said = str(reason(Move(move), hand, upcard))
            checks = [true for words, true in claims(position, values).items() if words in said]
            if checks != [True]:
                untrue.append((hand, upcard, said))
        best = chart_move(rules, hand, upcard, position.moves)
        for move in {"double", "split"} & values.keys():
            if values[move] < values[best]:
                said = str(why_not(Move(move), values[move], best, hand))
                true = {
                    "loses on average": move == "double" and values[move] < 0,
                    "often needs more": values["hit"] > values[move] / 2 > 0,
                    "spoils a good hand": move == "double" and values[best] > 0,
                    "two losing hands": move == "split" and values[move] < 0,
                    "breaks up a good hand": move == "split" and values[best] > 0,
                }
                if [holds for words, holds in true.items() if words in said] != [True]:
                    untrue.append((hand, upcard, said))
    assert not untrue


def test_a_move_that_no_chart_has_is_put_down_to_the_cards_left():
    for move, hand, upcard in [("split", (10, 10), 6), ("hit", (10, 3), 2), ("double", (9, 3), 6)]:
        assert "cards that are left" in str(reason(Move(move), hand, upcard))
