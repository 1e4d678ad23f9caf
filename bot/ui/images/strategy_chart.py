"""A table's basic strategy as a picture, tall and narrow to be read on a phone."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

from bot.engine import Move, Rules
from bot.engine.hands import move_name
from bot.engine.rules import said
from bot.ui.images.canvas import Canvas, text_width
from bot.ui.images.grid import CARD_NAMES, DARK, FELT, GOLD, LIGHT, Grid, Row, Tile, pair_name
from bot.words import ENGLISH, Language, Message, msg, msg_in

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


def strategy_png(rules: Rules, say: Language = ENGLISH, with_indices: bool = False) -> bytes:
    """Return a PNG of the chart for these rules. New rules take seconds, so use a worker."""
    from bot.coach.indices import by_worth  # these load numpy, as only a worker may
    from bot.coach.strategy import basic_strategy, code

    chart, indices = basic_strategy(rules), defaultdict(list)
    notes = [msg("A soft hand counts an ace as 11. Decline insurance.")]
    for play in by_worth(rules) if with_indices else ():
        index = f"{play.from_count:+}" if play.from_count else "0"
        if play.move is Move.INSURE:
            notes = [
                msg("S+4 means: stand if the true count is +4 or more."),
                msg("A cell's colour is the chart's move. Surrender comes first."),
                msg("Take insurance at a true count of {index} or more.", index=index),
            ]
        else:
            indices[play[:3]].append(code((play.move,)) + index)

    def tiles(kind: str, row: int, cells: Sequence[tuple[str, ...]]) -> dict[int, Tile]:
        return {
            up: Tile("\n".join(sorted(indices[kind, row, up])) or code(cell), *_COLOURS[cell[0]])
            for up, cell in enumerate(cells, start=1)
        }

    # Soft 12 is a pair of aces, and needs its own row only where one can be left to play unsplit.
    lowest = 13 if chart.pairs and not rules.hit_split_aces else 12
    hard = {total: tiles("hard", total, cells) for total, cells in chart.hard.items()}
    soft = {n: tiles("soft", n, cells) for n, cells in chart.soft.items() if n >= lowest}
    blocks = [
        (msg_in("rows of a chart", "Hard"), _by_total(hard)),
        (msg_in("rows of a chart", "Soft"), _by_total(soft)),
    ]
    if chart.pairs:
        pairs: list[Row] = [
            (pair_name(card), tiles("pair", card, chart.pairs[card])) for card in CARD_NAMES
        ]
        blocks.append((msg_in("rows of a chart", "Pairs"), pairs))
    shown = [*chart.hard.values(), *map(chart.soft.__getitem__, soft), *chart.pairs.values()]
    used = {cell[:2] for cells in shown for cell in cells}
    in_order = sorted(used, key=lambda cell: (len(cell), [*map(list(_COLOURS).index, cell)]))
    key = [(Tile(code(cell), *_COLOURS[cell[0]]), say(_meaning(cell))) for cell in in_order]
    grid = _GRID._replace(row_height=56, text_size=28) if with_indices else _GRID
    return _paint(grid, _describe(rules, say), blocks, key, notes, say)


def _by_total(rows: Mapping[int, Mapping[int, Tile]]) -> list[Row]:
    """Name each row for its total, and join neighbours that play alike."""
    named = []
    for tiles, alike in groupby(rows, key=lambda total: rows[total]):
        first, *others = alike
        named.append((f"{first}–{others[-1]}" if others else str(first), tiles))
    return named


def _meaning(cell: tuple[str, ...]) -> Message:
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
    grid: Grid,
    rules: list[str],
    blocks: Sequence[tuple[Message, Sequence[Row]]],
    key: list[tuple[Tile, str]],
    notes: list[Message],
    say: Language,
) -> bytes:
    top, key_lines, half = 142 + _NOTE_HEIGHT * len(rules), (len(key) + 1) // 2, grid.width // 2
    heights = [(len(rows) + 1) * grid.row_height + _BLOCK_GAP for _, rows in blocks]
    bottom = top + sum(heights) + key_lines * grid.row_height + 38 + _NOTE_HEIGHT * len(notes)
    canvas = Canvas(grid.width + 2 * _MARGIN, bottom, FELT)
    canvas.write((_MARGIN, 54), say(msg("Basic strategy")), 50, LIGHT, bold=True)
    for line, text in enumerate(rules):
        canvas.write((_MARGIN, 106 + _NOTE_HEIGHT * line), text, _NOTE_SIZE, _MUTED)
    above_upcards = _MARGIN + grid.name_width + 5 * grid.tile_width, top - 16
    canvas.write(above_upcards, say(msg("Dealer's upcard")), _NOTE_SIZE, LIGHT, "mm")
    for (title, rows), height in zip(blocks, heights, strict=True):
        grid.paint_block(canvas, _MARGIN, top, rows)
        corner = _MARGIN + grid.name_width / 2, top + grid.row_height / 2
        canvas.write(corner, say(title), 33, GOLD, "mm", bold=True, max_width=grid.name_width)
        top += height
    grid.paint_key(canvas, _MARGIN, top, half, key[:key_lines])
    grid.paint_key(canvas, _MARGIN + half, top, half, key[key_lines:])
    for line, note in enumerate(reversed(notes)):
        at = _MARGIN, bottom - 38 - _NOTE_HEIGHT * line
        canvas.write(at, say(note), _NOTE_SIZE, _MUTED, max_width=grid.width)
    return canvas.png()
