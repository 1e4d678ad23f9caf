"""A basic-strategy chart, computed for a table's rules.

A cell holds the move with the best average over the two-card hands of its row, each weighted by
how often it is dealt from a fresh shoe.
"""

from collections import defaultdict
from collections.abc import Collection, Container, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from bot.coach.openings import Opening, best_openings
from bot.coach.position import VALUES, row_of, rules_of_play
from bot.engine import Move, Rules

# A cell's moves, best first. The last is one that is always allowed, such as hit or stand.
Cell = tuple[str, ...]
# A row's cells by upcard, ace to ten.
Rows = Mapping[int, tuple[Cell, ...]]

UPCARDS = (*range(2, 11), 1)  # in the order of a chart's columns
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
        totals = self.soft if soft else self.hard
        row = self.pairs[card] if card and "split" in legal else totals[total]
        return next((move for move in row[upcard - 1] if move in legal), "stand")


def basic_strategy(rules: Rules) -> Chart:
    columns = [_column(rules_of_play(rules), upcard) for upcard in VALUES]

    def rows(kind: str, keys: range) -> dict[int, tuple[Cell, ...]]:
        return {key: tuple(column[kind, key] for column in columns) for key in keys}

    return Chart(
        rows("hard", range(4, 22)),
        rows("soft", range(12, 22)),
        rows("pair", VALUES) if rules.max_hands > 1 else {},
    )


def chart_move(rules: Rules, hand: Sequence[int], upcard: int, allowed: Collection[str]) -> Move:
    """Return the chart's move among those allowed. Only one column is computed.

    A split ace may have none of the chart's moves, and then gets the first that is allowed.
    """
    cell = _column(rules_of_play(rules), upcard)[row_of(hand, "split" in allowed)]
    return Move(next(move for move in (*cell, *allowed) if move in allowed))


def code(cell: Cell) -> str:
    """Write a cell as charts do: `H`, or `Dh` for double if allowed and otherwise hit."""
    return "".join(_LETTERS[move] for move in cell[:2]).capitalize()


@lru_cache(maxsize=2048)
def _column(rules: Rules, upcard: int) -> Mapping[tuple[str, int], Cell]:
    """Return the cells under one upcard, by the kind of row and its total or card."""
    totals: defaultdict[tuple[str, int], list[Opening]] = defaultdict(list)
    cells: dict[tuple[str, int], Cell] = {("hard", 21): ("stand",), ("soft", 21): ("stand",)}
    for opening in best_openings(rules, [upcard]):
        if opening.values:
            totals[row_of(opening.hand)].append(opening)
        if "split" in opening.values:
            cells["pair", opening.hand[0]] = _ranked([opening])
    return cells | {row: _for_total(dealt) for row, dealt in totals.items()}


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
