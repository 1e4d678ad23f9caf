import pytest

from bot.coach.position import best_total, open_moves
from bot.coach.strategy import basic_strategy
from cogs.learning.screens.strategy_text import strategy_lines
from tests.ui.test_reasons import RULE_SETS

UPCARDS = [*map(str, range(2, 11)), "A"]


def spanned(text, order):
    spans = (span.split("–") for span in text.split(", "))
    return [x for ends in spans for x in order[order.index(ends[0]) : order.index(ends[-1]) + 1]]


def moves_on(line, upcard):
    """Read a line as a player would: the moves against this upcard, then the one after `else`."""
    special, _, usual = line.partition(", else ")
    moves = []
    for part in special.split("; "):
        names, _, upcards = part.partition(" against ")
        moves += names.split("/") if upcard in spanned(upcards or "2–A", UPCARDS) else []
    return [move.lower() for move in (*moves, usual) if move]


@pytest.mark.parametrize("rules", RULE_SETS)
def test_whoever_follows_the_words_follows_the_chart(rules):
    chart, rows = basic_strategy(rules), {}
    for kind, lines in strategy_lines(rules).items():
        for hands, moves in (str(line).replace("*", "").split(": ") for line in lines):
            order = hands.split(", ") if kind == "pairs" else [*map(str, range(22))]
            rows |= {(kind, hand): moves for hand in spanned(hands, order)}
    for hand in [(low, high) for low in range(1, 11) for high in range(low, 11)]:
        total, soft = best_total(sum(hand), 1 in hand), 1 in hand
        name = "A" if soft else hand[0]
        for value, upcard in zip((*range(2, 11), 1), UPCARDS, strict=True):
            for legal in (open_moves(rules, hand), {"hit", "stand"}):
                pair = rows.get(("pairs", f"{name}+{name}"), "") if "split" in legal else ""
                row = rows["soft" if soft else "hard", str(total)]
                said = next(m for m in moves_on(pair, upcard) + moves_on(row, upcard) if m in legal)
                assert said == chart.move(total, soft, hand[0], value, legal), (hand, upcard)
