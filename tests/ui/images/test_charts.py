import io
import subprocess
import sys

import pytest
from PIL import Image

from bot.ui.images.charts import result_png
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


def test_the_bot_starts_without_the_plotting_library_or_numpy():
    check = (
        "import sys, cogs.client; sys.exit('matplotlib' in sys.modules or 'numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
