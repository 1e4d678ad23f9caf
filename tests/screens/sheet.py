"""A contact sheet: several screens in one picture, each with its name, dark beside light."""

from PIL import Image, ImageDraw

from tests.screens.camera import WIDTH

_GAP = 12
_CAPTION = 24
_TALLEST = 1100  # a taller sheet is shrunk until it cannot be read
_PAIR = 2 * WIDTH + _GAP


def sheets(shots):
    """Yield sheets of up to two columns, from (caption, dark, light) in order."""
    columns, height = [[]], 0
    for shot in shots:
        needed = _CAPTION + shot[1].height + _GAP
        if columns[-1] and height + needed > _TALLEST:
            columns.append([])
            height = 0
        columns[-1].append((height, *shot))
        height += needed
    for first in range(0, len(columns), 2):
        yield _sheet(columns[first : first + 2])


def _sheet(columns):
    height = max(top + _CAPTION + dark.height for column in columns for top, _, dark, _ in column)
    sheet = Image.new("RGB", (len(columns) * _PAIR - _GAP, height), "#80848e")
    for place, column in enumerate(columns):
        left = place * _PAIR
        for top, caption, dark, light in column:
            ImageDraw.Draw(sheet).text((left + 4, top + 3), caption, "white", font_size=15)
            sheet.paste(dark, (left, top + _CAPTION))
            sheet.paste(light, (left + WIDTH, top + _CAPTION))
    return sheet
