import io
import subprocess
import sys

import pytest
from PIL import Image, ImageColor

from bot.coach.practice.drills import Level
from bot.coach.practice.lessons import Kind, Spot
from bot.engine.hands import Move
from bot.ui.images.canvas import Canvas
from bot.ui.images.plot import BLUE, ticks
from bot.ui.images.strategy_chart import strategy_png
from bot.words import ENGLISH
from bot.words.catalogue import LOCALES
from cogs.admin.screens.activity_chart import activity_png
from cogs.learning.screens.pictures import mastery_png
from cogs.records.screens.result_chart import result_png


def shading(points):
    """Return whether the plot has a green area, and whether it has a red one."""
    picture = Image.open(io.BytesIO(result_png(points, ENGLISH))).convert("RGB")
    areas = [colour for count, colour in picture.getcolors(2**24) if count > 5000]
    return any(g > r + 25 for r, g, _ in areas), any(r > g + 25 for r, g, _ in areas)


@pytest.mark.parametrize(
    ("points", "shades"),
    [
        ([(1, 100, -0.3)], (True, False)),
        ([(1, -1e9, -3e6)], (False, True)),
        ([(1000, 50, -3), (1500, -90, -6), (2000, 40, None)], (True, True)),
        ([(1, 0, None)], (False, False)),
    ],
)
def test_luck_is_shaded_as_far_as_rounds_are_graded(points, shades):
    assert shading([(0, 0, 0), *points]) == shades


@pytest.mark.parametrize(
    ("span", "marks"),
    [
        ((-130, 260, 4, 1), [-100, 0, 100, 200]),
        ((0, 1, 5, 1), [0, 1]),
        ((0, 11_500, 3, 1), [0, 5000, 10_000]),
        ((-1, 1, 8, 0.5), [-1, -0.5, 0, 0.5, 1]),
    ],
)
def test_an_axis_is_marked_at_round_numbers(span, marks):
    assert ticks(*span) == marks


def test_a_days_bar_is_as_tall_as_its_count():
    days = [(0, 0)] * 27 + [(10, 0), (0, 0), (40, 0)]
    picture = Image.open(io.BytesIO(activity_png(days, ENGLISH)))
    blue = ImageColor.getrgb(BLUE)
    before, yesterday, today = (
        sum(picture.getpixel((x, y)) == blue for y in range(picture.height))
        for x in (813, 840, 868)
    )
    assert (yesterday, today / before) == (0, pytest.approx(4, abs=0.2))


def test_a_cell_of_a_players_chart_is_under_its_upcard_and_beside_its_hand():
    known = {Spot(Kind.HARD, 16, 1): (Move.HIT, Level.KNOWN)}
    picture = Image.open(io.BytesIO(mastery_png(known, ENGLISH)))
    green = [
        (row, column)
        for row in range(12)
        for column in range(10)
        if picture.getpixel((94 + 36 * column, 106 + 36 * row)) == ImageColor.getrgb("#3ecf7a")
    ]
    assert green == [(16 - 7, 9)]  # rows start at 7, and the ace's column is last


def test_the_font_has_every_letter_of_every_language():
    def drawn(letter):
        canvas = Canvas(30, 30, "white")
        canvas.write((0, 15), letter, 20, "black")
        return canvas.image().tobytes()

    used = set("".join(path.read_text(encoding="utf-8") for path in LOCALES.glob("*.po")))
    missing = drawn("字")
    letters = [*filter(str.isalpha, used), *"≤≥×–·\u00a0\u202f"]
    assert [letter for letter in letters if drawn(letter) == missing] == []


def test_the_bot_loads_no_pillow_or_numpy_and_a_worker_no_discord():
    jobs = activity_png, mastery_png, result_png, strategy_png
    charts = ", ".join(job.__module__ for job in jobs)
    check = f"""
import importlib, sys, {charts}
assert "discord" not in sys.modules
import bot.cli.run, cogs
for feature in cogs.FEATURES:
    importlib.import_module(f"cogs.{{feature}}.cog")
assert not sys.modules.keys() & {{"PIL", "numpy"}}
"""
    subprocess.run([sys.executable, "-c", check], check=True)
