"""A table's basic strategy as a picture, tall and narrow to be read on a phone."""

from collections.abc import Mapping
from itertools import groupby, starmap

from bot.engine import Move, Rules
from bot.engine.names import move_name
from bot.engine.rules import said
from bot.ui.images.canvas import Canvas, text_width
from bot.ui.images.grid import CARD_NAMES, DARK, FELT, GOLD, LIGHT, Grid, Row, Tile, pair_name
from bot.words import ENGLISH, Language, Message, msg, msg_in

_Cell = tuple[str, ...]  # moves, the best first
_Hands = dict[str, tuple[_Cell, ...]]  # each row's name, and its cells from the ace to the ten

_GRID = Grid(name_width=124, tile_width=72, row_height=44, text_size=32)
_MARGIN, _BLOCK_GAP, _NOTE_SIZE, _NOTE_HEIGHT = 28, 20, 27, 32
_MUTED = "#a9c2b5"
# Each move's fill and ink. The fills differ in lightness as well as hue.
_COLOURS = {
    "hit": (LIGHT, DARK),
    "stand": (GOLD, DARK),
    "double": ("#2367c4", "#ffffff"),
    "split": ("#7fd6b0", DARK),
    "surrender": ("#b3303f", "#ffffff"),
}


def strategy_png(rules: Rules, say: Language = ENGLISH) -> bytes:
    """Return a PNG of the chart for these rules. New rules take a second, so use a worker."""
    from bot.coach.strategy import basic_strategy, code  # this loads numpy, as only a worker may

    chart = basic_strategy(rules)
    # Soft 12 is a pair of aces, and needs its own row only where one can be left to play unsplit.
    lowest = 13 if chart.pairs and not rules.hit_split_aces else 12
    soft = {total: cells for total, cells in chart.soft.items() if total >= lowest}
    blocks = [
        (msg_in("rows of a chart", "Hard"), _by_total(chart.hard)),
        (msg_in("rows of a chart", "Soft"), _by_total(soft)),
    ]
    if chart.pairs:
        pairs = {pair_name(card): chart.pairs[card] for card in CARD_NAMES}
        blocks.append((msg_in("rows of a chart", "Pairs"), pairs))
    used = {cell[:2] for _, hands in blocks for cells in hands.values() for cell in cells}
    in_order = sorted(used, key=lambda cell: (len(cell), [*map(list(_COLOURS).index, cell)]))
    tiles = {cell: Tile(code(cell), *_COLOURS[cell[0]]) for cell in in_order}

    def row(name: str, cells: tuple[_Cell, ...]) -> Row:
        return name, {upcard: tiles[cell[:2]] for upcard, cell in enumerate(cells, start=1)}

    rows = [(say(title), list(starmap(row, hands.items()))) for title, hands in blocks]
    key = [(tile, say(_meaning(cell))) for cell, tile in tiles.items()]
    return _paint(_describe(rules, say), rows, key, say)


def _by_total(rows: Mapping[int, tuple[_Cell, ...]]) -> _Hands:
    """Name each row for its total, and join neighbours that play alike."""
    hands = {}
    for cells, alike in groupby(rows, key=lambda total: rows[total]):
        first, *others = alike
        hands[f"{first}–{others[-1]}" if others else str(first)] = cells
    return hands


def _meaning(cell: _Cell) -> Message:
    move, *otherwise = (move_name(Move(move)) for move in cell)
    return msg("{moves}, else {move}", moves=move, move=otherwise[0]) if otherwise else move


def _describe(rules: Rules, say: Language) -> list[str]:
    """Return the rules that the chart depends on, in lines as wide as the chart."""
    keys = ["decks", "hit_soft_17", "blackjack_pays", "peek", "surrender", "double_on", "max_hands"]
    keys += ["double_after_split", "hit_split_aces"] if rules.max_hands > 1 else []
    keys += ["resplit_aces"] if rules.max_hands > 2 else []
    lines: list[str] = []
    for term in (say(said(rules, key)) for key in keys):
        if lines and text_width(longer := f"{lines[-1]} · {term}", _NOTE_SIZE) <= _GRID.width:
            lines[-1] = longer
        else:
            lines.append(term)
    return lines


def _paint(
    rules: list[str],
    blocks: list[tuple[str, list[Row]]],
    key: list[tuple[Tile, str]],
    say: Language,
) -> bytes:
    top, key_lines, half = 142 + _NOTE_HEIGHT * len(rules), (len(key) + 1) // 2, _GRID.width // 2
    heights = [(len(rows) + 1) * _GRID.row_height + _BLOCK_GAP for _, rows in blocks]
    bottom = top + sum(heights) + key_lines * _GRID.row_height + 70
    canvas = Canvas(_GRID.width + 2 * _MARGIN, bottom, FELT)
    canvas.write((_MARGIN, 54), say(msg("Basic strategy")), 50, LIGHT, bold=True)
    for line, text in enumerate(rules):
        canvas.write((_MARGIN, 106 + _NOTE_HEIGHT * line), text, _NOTE_SIZE, _MUTED)
    above_upcards = _MARGIN + _GRID.name_width + 5 * _GRID.tile_width, top - 16
    canvas.write(above_upcards, say(msg("Dealer's upcard")), _NOTE_SIZE, LIGHT, "mm")
    for (title, rows), height in zip(blocks, heights, strict=True):
        _GRID.paint_block(canvas, _MARGIN, top, rows)
        corner = _MARGIN + _GRID.name_width / 2, top + _GRID.row_height / 2
        canvas.write(corner, title, 33, GOLD, "mm", bold=True, max_width=_GRID.name_width)
        top += height
    _GRID.paint_key(canvas, _MARGIN, top, half, key[:key_lines])
    _GRID.paint_key(canvas, _MARGIN + half, top, half, key[key_lines:])
    note = say(msg("A soft hand counts an ace as 11. Decline insurance."))
    canvas.write((_MARGIN, bottom - 38), note, _NOTE_SIZE, _MUTED, max_width=_GRID.width)
    return canvas.png()
