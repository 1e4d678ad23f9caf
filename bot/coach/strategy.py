"""A basic-strategy chart, computed for a table's rules.

A cell holds the move with the best average over the two-card hands of its row, each weighted by
how often it is dealt from a fresh shoe.
"""

from collections import defaultdict
from collections.abc import Container, Mapping
from typing import NamedTuple

from bot.coach.openings import Opening, best_openings
from bot.coach.position import VALUES, best_total
from bot.engine.rules import Rules

# A cell's moves, best first, down to one that cannot be ruled out.
Cell = tuple[str, ...]
# A row's cells by upcard, ace to ten.
Rows = Mapping[int, tuple[Cell, ...]]

_LETTERS = {"hit": "H", "stand": "S", "double": "D", "split": "P", "surrender": "R"}


class Chart(NamedTuple):
    """Rows by total, and by card for the pairs, of which there are none if nothing may split."""

    hard: Rows
    soft: Rows
    pairs: Rows

    def move(
        self, total: int, soft: bool, card: int | None, upcard: int, legal: Container[str]
    ) -> str:
        """Return the chart's move among the legal ones. `card` names the pair, if it may split."""
        if card and "split" in legal:
            row = self.pairs[card]
        else:
            row = (self.soft if soft else self.hard)[total]
        for move in row[upcard - 1]:
            if move in legal:
                return move
        return "stand"


def basic_strategy(rules: Rules) -> Chart:
    dealt: defaultdict[tuple[str, int, int], list[Opening]] = defaultdict(list)
    for opening in best_openings(rules):
        hand = opening.hand
        kind = "soft" if 1 in hand else "hard"
        dealt[kind, best_total(sum(hand), 1 in hand), opening.upcard].append(opening)
        if "split" in opening.values:
            dealt["pairs", hand[0], opening.upcard].append(opening)

    def rows(kind: str, keys: range) -> dict[int, tuple[Cell, ...]]:
        cell = _ranked if kind == "pairs" else _for_total
        return {key: tuple(cell(dealt[kind, key, up]) for up in VALUES) for key in keys}

    twenty_one = {21: (("stand",),) * 10}
    return Chart(
        rows("hard", range(4, 21)) | twenty_one,
        rows("soft", range(12, 21)) | twenty_one,
        rows("pairs", VALUES) if rules.max_hands > 1 else {},
    )


def code(cell: Cell) -> str:
    """Write a cell as charts do: `H`, or `Dh` for double if allowed and otherwise hit."""
    return "".join(_LETTERS[move] for move in cell[:2]).capitalize()


def _for_total(dealt: list[Opening]) -> Cell:
    if unpaired := [opening for opening in dealt if "split" not in opening.values]:
        return _ranked(unpaired)
    # Only a pair makes this total, so the row serves a pair that has run out of splits.
    barred = ("split", "surrender", "double") if 1 in dealt[0].hand else ("split", "surrender")
    return _ranked(dealt, barred)


def _ranked(dealt: list[Opening], barred: tuple[str, ...] = ()) -> Cell:
    moves = sorted(
        (move for move in dealt[0].values if move not in barred),
        key=lambda move: -sum(opening.chance * opening.values[move] for opening in dealt),
    )
    last = min(moves.index(move) for move in ("hit", "stand", "split") if move in moves)
    return tuple(moves[: last + 1])
