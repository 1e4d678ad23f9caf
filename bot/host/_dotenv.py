"""Reading `.env`, however it was saved. A refusal never repeats a value."""

import codecs
import io
import os
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from dotenv.parser import parse_stream

from bot.engine.refusal import Refusal

_MAX_FILE_BYTES = 100_000
_QUOTES = "\"'`“”„‘’«»"
_REFERENCE = re.compile(r"\$\{(\w+)(?::-([^}]*))?\}")


@dataclass(frozen=True, repr=False)
class Line:
    """A value as it is written, and with each `${NAME}` filled in."""

    written: str
    filled: str | Refusal  # raised only when it is needed, as the line may be another program's

    def value(self) -> str:
        if isinstance(self.filled, Refusal):
            raise self.filled
        return self.filled


def read_dotenv() -> dict[str, Line]:
    """Return the lines that have a value, by their names in capitals."""
    saved: dict[str, Line] = {}
    # dotenv_values() would skip a broken line, and the bot would start on the wrong database.
    for binding in parse_stream(io.StringIO(_dotenv_text(), newline=None)):
        name, text = clean(binding.key or ""), binding.original.string
        number = binding.original.line + text.removesuffix(text.lstrip()).count("\n")
        is_stray = binding.value is None and not re.fullmatch(r"\w*", name, re.ASCII)
        if binding.error or is_stray:
            raise Refusal(
                f"Line {number} of .env cannot be read. Write NAME=value, as in DISCORD_TOKEN=..., "
                "close any quotes, and start a comment with #."
            )
        if value := clean(binding.value or ""):
            in_single_quotes = text.partition("=")[2].lstrip().startswith("'")
            filled = value if in_single_quotes else _fill_in(value, number, saved)
            saved[name.upper()] = Line(value, filled)
    return saved


def _fill_in(value: str, number: int, above: dict[str, Line]) -> str | Refusal:
    room = _MAX_FILE_BYTES

    def look_up(reference: re.Match[str]) -> str:
        nonlocal room
        name, default = reference.groups()
        line = above.get(name.upper())
        found: str | None = clean(os.environ.get(name, "")) or (line.value() if line else default)
        if found is None:  # other readers put nothing here, which could name another database
            raise Refusal(
                f"Line {number} of .env uses a ${{NAME}} that is set neither in the environment "
                "nor on an earlier line. Set it, or put the value in single quotes to keep it as "
                "it is written."
            )
        if (room := room - len(found)) < 0:
            raise Refusal(f"Line {number} of .env grows to over {_MAX_FILE_BYTES:,} characters.")
        return found

    try:
        return _REFERENCE.sub(look_up, value)
    except Refusal as refusal:
        return refusal


def _dotenv_text() -> str:
    try:
        with Path(".env").open("rb") as file:
            data = file.read(_MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        if Path(".env.txt").exists():  # Notepad adds the ending and Explorer hides it
            raise Refusal("The settings were saved as .env.txt. Rename the file to .env.") from None
        return ""
    except OSError as error:
        if os.path.isfile(".env/pyvenv.cfg"):  # noqa: PTH113 - Path's may raise again
            return ""  # a virtual environment of that name
        raise Refusal(
            f".env cannot be read ({error.strerror}). Make it a text file that this user may read."
        ) from None
    if len(data) > _MAX_FILE_BYTES:
        raise Refusal(f".env is over {_MAX_FILE_BYTES:,} bytes. Start again from .env.example.")
    try:
        text = _decode(data)
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        raise Refusal(".env is not plain text in one encoding. Save it as UTF-8.")
    return text


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16")
    if b"\0" in data:
        # In UTF-16, the high byte of each ASCII character is zero.
        even, odd = data[::2].count(0), data[1::2].count(0)
        if max(even, odd) > len(data) // 4:
            return data.decode("utf-16-be" if even > odd else "utf-16-le")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")


def clean(value: str) -> str:
    """Drop what pasting adds, and the quotes that `docker run --env-file` leaves on."""
    visible = "".join(c for c in value if unicodedata.category(c) != "Cf")
    return visible.strip().strip(_QUOTES).strip()
