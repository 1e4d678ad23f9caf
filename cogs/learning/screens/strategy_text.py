"""A table's basic strategy in a few lines of words. A worker process writes them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from bot.coach.position import best_total
from bot.engine import Move, Rules
from bot.engine.hands import move_name
from bot.words import Message, Text, joined, msg

_Cell = tuple[str, ...]  # as in a chart: a move, then the move to make if that is not allowed
_NAMES = {**{value: str(value) for value in range(2, 11)}, 1: "A"}  # in a chart's order


def strategy_lines(rules: Rules) -> dict[str, list[Message]]:
    """Return the lines for `hard`, `soft` and `pairs`. To follow them is to follow the chart."""
    from bot.coach.strategy import basic_strategy  # it loads numpy, which the bot itself must not

    chart = basic_strategy(rules)
    pairs: dict[tuple[tuple[int, _Cell], ...], list[str]] = {}
    for card, name in _NAMES.items():
        total = (chart.soft if card == 1 else chart.hard)[best_total(2 * card, card == 1)]
        own = chart.pairs.get(card, total)
        if unlike := tuple((up, own[up - 1]) for up in _NAMES if own[up - 1] != total[up - 1]):
            pairs.setdefault(unlike, []).append(f"{name}+{name}")
    return {
        "hard": list(_by_total(chart.hard)),
        "soft": list(_by_total(chart.soft)),
        "pairs": [
            _line(", ".join(names), _exceptions(dict(cells))) for cells, names in pairs.items()
        ],
    }


def _by_total(rows: Mapping[int, Sequence[_Cell]]) -> Iterator[Message]:
    for cells, totals in groupby(rows, key=lambda total: rows[total]):
        # The usual move must be the one to fall back on, where a row doubles or surrenders.
        last = [cell[-1] for cell in cells if len(cell) > 1] or [cell[0] for cell in cells]
        usual = Counter(last).most_common(1)[0][0]
        special = {
            up: cell[:-1] if cell[-1] == usual else cell
            for up in _NAMES
            if (cell := cells[up - 1]) != (usual,)
        }
        moves: Text = move_name(Move(usual))
        if special:
            moves = msg("{moves}, else {move}", moves=_exceptions(special), move=moves)
        yield _line(_span([str(total) for total in totals]), moves)


def _exceptions(cells: Mapping[int, _Cell]) -> Message:
    """Say which moves to make against these upcards."""
    parts = []
    for cell in dict.fromkeys(cells.values()):
        move = joined([move_name(Move(name)) for name in cell], "/")
        runs = groupby(_NAMES, key=cells.get)
        spans = [_span([_NAMES[up] for up in upcards]) for found, upcards in runs if found == cell]
        against = msg("{move} against {upcards}", move=move, upcards=", ".join(spans))
        parts.append(move if spans == ["2–A"] else against)
    return joined(parts, "; ")


def _span(names: list[str]) -> str:
    return f"{names[0]}–{names[-1]}" if len(names) > 1 else names[0]


def _line(hands: str, moves: Text) -> Message:
    return msg("{hand}: {moves}", hand=f"**{hands}**", moves=moves)
