"""Card pictures for emojis, made to be read at 22 pixels.

Every shape is drawn here, so the cards look the same on a host with no fonts.
"""

import io
import re
from functools import cache

from PIL import Image, ImageChops, ImageDraw, ImageOps

from bot.cards import Card, Rank, Suit

SIZE = 128

_Point = tuple[float, float]

_SCALE = 4  # Pillow does not smooth edges, so shapes are drawn large and then reduced
_LEFT, _RIGHT = 7, 121
_PAPER, _EDGE, _BLACK, _RED = "#ffffff", "#5f6675", "#16181f", "#d8142c"
_BACK, _LATTICE = "#24449c", "#6f92ec"

# Paths in SVG's notation: M moves, L draws a line and C a curve.
# Ranks are the centre lines of pen strokes, 100 high. The 6 and 9 have straight tails, and the 3
# a flat top, so that none of them blurs into an 8.
_RANKS = {
    Rank.ACE: "M-2 100 L34 0 L42 0 L78 100 M11 73 L65 73",
    Rank.TWO: "M3 22 C8 -7 66 -9 66 28 C66 52 28 70 2 100 L70 100",
    Rank.THREE: "M5 0 L64 0 L31 39 C82 36 82 101 33 101 C18 101 7 96 0 86",
    Rank.FOUR: "M57 100 L57 0 L51 0 L-3 70 L-3 73 L76 73",
    Rank.FIVE: "M63 0 L12 0 L7 44 C36 30 69 40 69 69 C69 104 20 109 1 88",
    Rank.SIX: "M47 0 L7 51 M0 69 C0 27 70 27 70 69 C70 112 0 112 0 69 C0 62 3 56 7 51",
    Rank.SEVEN: "M0 0 L70 0 L23 100",
    Rank.EIGHT: "M35 46 C-4 46 -4 -1 35 -1 C74 -1 74 46 35 46 C-12 46 -12 101 35 101"
    " C82 101 82 46 35 46",
    Rank.NINE: "M23 100 L63 49 M70 31 C70 73 0 73 0 31 C0 -12 70 -12 70 31 C70 38 67 44 63 49",
    Rank.TEN: "M-4 13 L13 0 L13 100 M82 -1 C60 -1 53 22 53 50 C53 78 60 101 82 101"
    " C104 101 111 78 111 50 C111 22 104 -1 82 -1",
    Rank.JACK: "M26 0 L60 0 L60 68 C60 110 4 110 0 76",
    Rank.QUEEN: "M40 -1 C14 -1 -2 20 -2 48 C-2 76 14 97 40 97 C66 97 82 76 82 48 C82 20 66 -1 40 -1"
    " M42 68 C50 92 58 108 76 110",
    Rank.KING: "M0 0 L0 100 M66 0 L0 63 M26 42 L70 100",
}
# Suits are the outlines of their right halves, in a square of 100. The club's leaves are small
# and far apart, so that its notches still tell it from the spade when both are a few pixels wide.
_SUITS = {
    Suit.SPADES: "M50 0 C62 22 96 36 96 60 C96 83 66 88 54 70 C55 84 59 93 68 100 L50 100",
    Suit.HEARTS: "M50 24 C58 -4 100 -2 100 33 C100 58 66 76 50 99",
    Suit.DIAMONDS: "M50 -2 C63 17 78 35 96 50 C78 65 63 83 50 102",
    Suit.CLUBS: "M50 0 C72 0 79 26 62 39 L56 48 L63 47 C76 33 102 40 102 62 C102 86 68 91 59 68"
    " L54 64 C54 82 58 93 68 100 L50 100",
}


# The shop's backs, by the number that is stored for a player: a ground, then shapes and their inks.
# The shapes are outlines in a square of 100, and few and large, to be told apart when small.
_SHOP_BACKS: dict[int, tuple[str, *tuple[tuple[str, str], ...]]] = {
    1: (  # a ruby
        "#8f1029",
        ("M32 26 L68 26 L84 45 L50 82 L16 45", "#ff6b81"),
        ("M32 26 L38 45 L16 45 M68 26 L84 45 L62 45 M38 45 L62 45 L50 82", "#ffd6dc"),
    ),
    2: (  # waves
        "#bff3f0",
        ("M0 34 C20 8 30 8 50 26 C70 44 80 40 100 16 L100 100 L0 100", "#35c4c8"),
        ("M0 58 C20 32 30 32 50 50 C70 68 80 64 100 40 L100 100 L0 100", "#0e8a9c"),
        ("M0 82 C20 56 30 56 50 74 C70 92 80 88 100 64 L100 100 L0 100", "#0a5068"),
    ),
    3: (  # a sunset
        "#f4662b",
        ("M22 62 C22 18 78 18 78 62", "#ffe27a"),
        ("M0 62 L100 62 L100 100 L0 100", "#5b2166"),
        ("M28 67 L72 67 L72 72 L28 72 M38 78 L62 78 L62 83 L38 83", "#ffb347"),
    ),
    4: (  # the moon and a star
        "#3b1d82",
        ("M52 20 C10 22 10 80 54 80 C64 80 72 75 77 67 C42 74 30 38 52 20", "#fff3c4"),
        ("M67 26 L71 36 L81 40 L71 44 L67 54 L63 44 L53 40 L63 36", "#ffffff"),
    ),
    5: (  # a crown
        "#16181f",
        ("M25 65 L19 31 L37 47 L50 22 L63 47 L81 31 L75 65 M25 69 L75 69 L75 78 L25 78", "#f7c531"),
        ("M50 46 L56 54 L50 62 L44 54", _RED),
    ),
}


def card_png(card: Card | int | None) -> bytes:
    """Return a 128-pixel square PNG of a card's face, a back by its number, or the plain back."""
    picture = _blank().copy()
    if card is None:
        _paint_back(picture)
    elif isinstance(card, int):
        _paint_shop_back(picture, *_SHOP_BACKS[card])
    else:
        ink = _RED if card.suit.is_red else _BLACK
        picture.paste(ink, mask=_rank(card.rank))
        picture.paste(ink, mask=_suit(card.suit))
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


@cache
def _blank() -> Image.Image:
    picture = Image.new("RGBA", (SIZE, SIZE), _EDGE)
    picture.paste(_PAPER, mask=_panel(inset=3))
    picture.putalpha(_panel(inset=0))
    return picture


def _paint_back(picture: Image.Image) -> None:
    lattice, pen = _canvas()
    side = SIZE * _SCALE
    for x in range(-side, side, side // 4):
        pen.line([(x, 0), (x + side, side)], fill=255, width=3 * _SCALE)
    lattice = ImageChops.lighter(lattice, ImageOps.mirror(lattice)).reduce(_SCALE)
    picture.paste(_BACK, mask=_panel(inset=8))
    picture.paste(_LATTICE, mask=_panel(inset=14))
    picture.paste(_BACK, mask=ImageChops.subtract(_panel(inset=17), lattice))


def _paint_shop_back(picture: Image.Image, ground: str, *shapes: tuple[str, str]) -> None:
    inside = _panel(inset=8)
    picture.paste(ground, mask=inside)
    for path, ink in shapes:
        mask, pen = _canvas()
        for outline in _trace(path, left=0, top=0, size=SIZE):
            pen.polygon(outline, fill=255)
        picture.paste(ink, mask=ImageChops.darker(mask.reduce(_SCALE), inside))


def _panel(inset: int) -> Image.Image:
    mask, pen = _canvas()
    left, top, right, bottom = (
        edge * _SCALE for edge in (_LEFT + inset, inset, _RIGHT - inset, SIZE - inset)
    )
    pen.rounded_rectangle((left, top, right - 1, bottom - 1), max(2, 16 - inset) * _SCALE, fill=255)
    return mask.reduce(_SCALE)


@cache
def _rank(rank: Rank) -> Image.Image:
    mask, pen = _canvas()
    radius = 6.5 * _SCALE
    for stroke in _trace(_RANKS[rank], left=24, top=16, size=46):
        pen.line(stroke, fill=255, width=round(2 * radius))
        for point in stroke:
            pen.circle(point, radius - 0.5, fill=255)
    return mask.reduce(_SCALE)


@cache
def _suit(suit: Suit) -> Image.Image:
    mask, pen = _canvas()
    (half,) = _trace(_SUITS[suit], left=60, top=67, size=53)
    axis = half[0][0]
    pen.polygon(half + [(2 * axis - x, y) for x, y in reversed(half)], fill=255)
    return mask.reduce(_SCALE)


def _canvas() -> tuple[Image.Image, ImageDraw.ImageDraw]:
    mask = Image.new("L", (SIZE * _SCALE, SIZE * _SCALE))
    return mask, ImageDraw.Draw(mask)


def _trace(path: str, left: int, top: int, size: int) -> list[list[_Point]]:
    """Place a path on the canvas, as a list of points for each of its strokes."""
    strokes: list[list[_Point]] = []
    for command, arguments in re.findall("([MLC])([^MLC]+)", path):
        numbers = [int(word) * size / 100 for word in arguments.split()]
        points = [
            ((left + x) * _SCALE, (top + y) * _SCALE)
            for x, y in zip(numbers[::2], numbers[1::2], strict=True)
        ]
        if command == "M":
            strokes.append(points)
        elif command == "L":
            strokes[-1] += points
        else:
            controls = [strokes[-1][-1], *points]
            strokes[-1] += [_along(controls, step / 32) for step in range(1, 33)]
    return strokes


def _along(controls: list[_Point], t: float) -> _Point:
    """Return the point a fraction `t` along a cubic Bézier curve."""
    weights = ((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3)
    x, y = (
        sum(weight * point[axis] for weight, point in zip(weights, controls, strict=True))
        for axis in (0, 1)
    )
    return x, y
