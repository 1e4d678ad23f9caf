"""A picture of the discards, from which a counter judges how many decks are left."""

from bot.coach.counting import DECK_SIZE
from bot.ui.images.canvas import Canvas
from bot.ui.images.grid import FELT, GOLD, LIGHT
from bot.words import Language, plural

_WIDTH, _HEIGHT, _FLOOR, _TRAY_HEIGHT = 640, 400, 372, 340
_LEFT, _RIGHT = 230, 450  # of the tray
_WALL, _EDGE, _BACK = "#7d9a8c", "#b9b5a8", "#24449c"


def tray_png(decks: int, discards: int, say: Language) -> bytes:
    """Draw a tray that holds the whole shoe, with a notch for each deck, and one deck beside it."""
    canvas, deck = Canvas(_WIDTH, _HEIGHT, FELT), _TRAY_HEIGHT / max(decks, 2)

    def stack(left: int, width: int, height: float) -> None:
        canvas.rounded_box((left, _FLOOR - height), (left + width, _FLOOR), 1, LIGHT)
        for y in range(_FLOOR - 3, int(_FLOOR - height), -4):
            canvas.line([(left, y), (left + width, y)], _EDGE)
        canvas.line([(left, _FLOOR - height + 1), (left + width, _FLOOR - height + 1)], _BACK, 3)

    def label(at: tuple[float, float], count: int, anchor: str) -> None:
        text = say(plural("{count} deck", "{count} decks", count))
        canvas.write(at, text, 32, GOLD, anchor, bold=True, max_width=160)

    top = _FLOOR - decks * deck
    canvas.line([(_LEFT, top), (_LEFT, _FLOOR + 4), (_RIGHT, _FLOOR + 4), (_RIGHT, top)], _WALL, 5)
    for number in range(1, decks + 1):
        canvas.line(
            [(_RIGHT, _FLOOR - number * deck), (_RIGHT + 14, _FLOOR - number * deck)], _WALL, 3
        )
    label((_RIGHT + 22, top), decks, "lm")
    stack(_LEFT + 10, _RIGHT - _LEFT - 20, discards / DECK_SIZE * deck)
    stack(30, 160, deck)
    label((110, _FLOOR - deck - 24), 1, "mm")
    return canvas.png()
