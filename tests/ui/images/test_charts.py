import io
import subprocess
import sys

import pytest
from PIL import Image, ImageColor

from bot.ui.images.charts import activity_png, result_png
from bot.ui.images.plot import BLUE, ticks
from bot.words import ENGLISH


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


def test_the_bot_starts_without_pillow_or_numpy():
    check = "import sys, cogs.client; sys.exit('PIL' in sys.modules or 'numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
