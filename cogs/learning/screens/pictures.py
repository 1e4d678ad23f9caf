"""The trainer's pictures, which a worker draws: a player's own chart, and the tray of discards."""

from collections.abc import Mapping

from bot.coach.counting import DECK_SIZE
from bot.coach.practice.drills import Level
from bot.coach.practice.lessons import HIGHEST_HARD, INSURANCE, LOWEST_HARD, Kind, Spot
from bot.engine import Move
from bot.engine.hands import move_name
from bot.ui.images.canvas import Canvas
from bot.ui.images.grid import CARD_NAMES, DARK, FELT, GOLD, LIGHT, Grid, Row, Tile, pair_name
from bot.words import Language, msg_in, plural

_GRID = Grid(name_width=74, tile_width=36, row_height=36, text_size=28)
_MARGIN, _KEY_WIDTH = 16, _GRID.width // 2
# Two columns of blocks, as a phone shrinks a tall picture more than a square one.
_LEFT, _RIGHT = _MARGIN, 2 * _MARGIN + _GRID.width
# Each level's name, fill and ink. The fills differ in lightness as well as hue.
_LEVELS = {
    Level.KNOWN: (msg_in("a chart's cell", "Known"), "#3ecf7a", DARK),
    Level.LEARNING: (msg_in("a chart's cell", "Learning"), "#f7ecb5", DARK),
    Level.MISSED: (msg_in("a chart's cell", "Missed"), "#b3303f", "#ffffff"),
    Level.NEW: (msg_in("a chart's cell", "Not asked"), "#23443a", "#7d9a8c"),
}
_LETTERS = {Move.HIT: "H", Move.STAND: "S", Move.DOUBLE: "D", Move.SPLIT: "P", Move.SURRENDER: "R"}
# Each block's title and rows, then its left edge and the line where it starts.
_BLOCKS = {
    Kind.HARD: (msg_in("rows of a chart", "Hard"), range(LOWEST_HARD, HIGHEST_HARD + 1), _LEFT, 0),
    Kind.SOFT: (msg_in("rows of a chart", "Soft"), range(13, 21), _RIGHT, 0),
    Kind.PAIR: (msg_in("rows of a chart", "Pairs"), CARD_NAMES, _RIGHT, 11),
}


def mastery_png(cells: Mapping[Spot, tuple[Move, Level]], say: Language) -> bytes:
    """Show each cell's move, coloured by how well it is known."""
    tiles = {
        spot: Tile(_LETTERS.get(move, "×"), *_LEVELS[level][1:])
        for spot, (move, level) in cells.items()
    }
    canvas = Canvas(_RIGHT + _GRID.width + _MARGIN, _top(23) + _MARGIN, FELT)
    for kind, (title, numbers, left, line) in _BLOCKS.items():
        if any(spot.kind is kind for spot in cells):
            canvas.write((left, _top(line)), say(title), _GRID.text_size, GOLD, "la", bold=True)
            _GRID.paint_block(canvas, left, _top(line + 1), [_row(tiles, kind, n) for n in numbers])
    if INSURANCE in tiles:
        insurance = tiles[INSURANCE], say(move_name(Move.DECLINE))
        _GRID.paint_key(canvas, _LEFT, _top(15), _GRID.width, [insurance])
    levels = [(Tile("", fill), say(name)) for name, fill, _ in _LEVELS.values()]
    moves = [(Tile(letter, ink=GOLD), say(move_name(move))) for move, letter in _LETTERS.items()]
    _GRID.paint_key(canvas, _LEFT, _top(17), _KEY_WIDTH, levels)
    _GRID.paint_key(canvas, _LEFT + _KEY_WIDTH, _top(17), _KEY_WIDTH, moves)
    return canvas.png()


def _top(line: int) -> int:
    return _MARGIN + line * _GRID.row_height


def _row(tiles: Mapping[Spot, Tile], kind: Kind, number: int) -> Row:
    spots = [Spot(kind, number, upcard) for upcard in CARD_NAMES]
    ends = {LOWEST_HARD: f"≤{number}", HIGHEST_HARD: f"≥{number}"} if kind is Kind.HARD else {}
    name = pair_name(number) if kind is Kind.PAIR else ends.get(number, str(number))
    return name, {spot.upcard: tiles[spot] for spot in spots if spot in tiles}


def tray_png(decks: int, discards: int, say: Language) -> bytes:
    """Draw a tray that holds the whole shoe, with a notch for each deck, and one deck beside it."""
    canvas, deck = Canvas(640, 400, FELT), 340 / max(decks, 2)  # a deck's height
    floor, left_wall, right_wall = 372, 230, 450
    wall, card_edge, card_back = "#7d9a8c", "#b9b5a8", "#24449c"

    def stack(left: int, right: int, height: float) -> None:
        canvas.rounded_box((left, floor - height), (right, floor), 1, LIGHT)
        for y in range(floor - 3, int(floor - height), -4):
            canvas.line([(left, y), (right, y)], card_edge)
        canvas.line([(left, floor - height + 1), (right, floor - height + 1)], card_back, 3)

    def label(at: tuple[float, float], count: int, anchor: str) -> None:
        text = say(plural("{count} deck", "{count} decks", count))
        canvas.write(at, text, 32, GOLD, anchor, bold=True, max_width=160)

    top, bottom = floor - decks * deck, floor + 4
    corners = [(left_wall, top), (left_wall, bottom), (right_wall, bottom), (right_wall, top)]
    canvas.line(corners, wall, 5)
    for notch in (floor - number * deck for number in range(1, decks + 1)):
        canvas.line([(right_wall, notch), (right_wall + 14, notch)], wall, 3)
    label((right_wall + 22, top), decks, "lm")
    stack(left_wall + 10, right_wall - 10, discards / DECK_SIZE * deck)
    stack(30, 190, deck)
    label((110, floor - deck - 24), 1, "mm")
    return canvas.png()
