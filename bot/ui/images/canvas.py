"""What every chart is drawn on. Pillow loads on first use, which is in a worker process."""

import io
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from font_source_sans_pro import font_files_ttf  # type: ignore[import-untyped]

if TYPE_CHECKING:
    from PIL.Image import Image
    from PIL.ImageFont import FreeTypeFont

Point = tuple[float, float]


class Canvas:
    """A picture, measured in pixels from its top left corner.

    Pillow does not smooth the edges of shapes, so a `smooth` picture is drawn at twice its size.
    """

    def __init__(self, width: int, height: int, background: str, smooth: bool = False) -> None:
        from PIL import Image, ImageDraw

        self._scale = 2 if smooth else 1
        self._image = Image.new("RGB", (width * self._scale, height * self._scale), background)
        self._pen = ImageDraw.Draw(self._image)

    def write(
        self,
        at: Point,
        text: str,
        size: int,
        ink: str,
        anchor: str = "lm",
        *,
        bold: bool = False,
        max_width: float | None = None,
    ) -> None:
        """Write a line, in smaller letters if a translation is wider than `max_width`."""
        shrink = min(1, max_width / max(text_width(text, size, bold), 1)) if max_width else 1
        font = _font(int(size * shrink * self._scale), bold)
        self._pen.text(self._scaled([at])[0], text, ink, font, anchor)

    def line(self, points: Sequence[Point], ink: str, width: int = 1) -> None:
        self._pen.line(self._scaled(points), ink, width * self._scale, joint="curve")

    def polygon(self, corners: Sequence[Point], ink: str) -> None:
        self._pen.polygon(self._scaled(corners), ink)

    def rounded_box(self, top_left: Point, bottom_right: Point, radius: int, ink: str) -> None:
        corners = self._scaled([top_left, bottom_right])
        self._pen.rounded_rectangle(corners, radius * self._scale, ink)

    def paste(self, image: "Image", left: int, top: int) -> None:
        """Copy another canvas's `image()` onto this one, which must not be `smooth`."""
        self._image.paste(image, (left, top))

    def image(self) -> "Image":
        return self._image.reduce(self._scale) if self._scale > 1 else self._image

    def png(self) -> bytes:
        file = io.BytesIO()
        self.image().save(file, "PNG", compress_level=3)
        return file.getvalue()

    def _scaled(self, points: Sequence[Point]) -> list[Point]:
        return [(x * self._scale, y * self._scale) for x, y in points]


def text_width(text: str, size: int, bold: bool = False) -> float:
    return _font(size, bold).getlength(text)


@cache
def _font(size: int, bold: bool) -> "FreeTypeFont":
    from PIL import ImageFont

    return ImageFont.truetype(
        font_files_ttf["SourceSansProBold" if bold else "SourceSansPro"], size
    )
