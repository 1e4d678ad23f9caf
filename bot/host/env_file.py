"""Reading `.env` with python-dotenv. A refusal never repeats anything that the file holds."""

import io
import json
import os
import re
import unicodedata
from collections.abc import Collection, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from dotenv.parser import parse_stream
from dotenv.variables import Variable, parse_variables

from bot.engine import Refusal

_MAX_FILE_BYTES = 100_000
_MAX_VALUE_LENGTH = 4096
_QUOTES = "\"'`“”„‘’«»"


def read_env_file(settings: Collection[str]) -> dict[str, str | None]:
    """Return each value by its name in capitals. None: a `${NAME}` in it cannot be filled in.

    `dotenv_values` would skip a broken line and fill in an unset name with nothing. Either could
    start the bot on the wrong database.
    """
    values: dict[str, str | None] = {}
    environment = {name.upper(): value for name, value in os.environ.items() if clean(value)}
    for key, value, (line, first_number), is_broken in parse_stream(io.StringIO(_text(), None)):
        name = clean(key or "").upper()
        number = first_number + line.removesuffix(line.lstrip()).count("\n")
        for setting in settings:
            if setting in (line.upper() if is_broken else name) and (is_broken or name != setting):
                raise Refusal(
                    f"Line {number} of .env does not set {setting}, though it looks meant to. "
                    f"Write it as {setting}=value and close any quotes, or start it with #."
                )
        if is_broken or (value is None and not re.fullmatch(r"\w*", name, re.ASCII)):
            raise Refusal(
                f"Line {number} of .env cannot be read. Write NAME=value, as in DISCORD_TOKEN=..., "
                "close any quotes, and start a comment with #."
            )
        if value is not None:
            in_single_quotes = line.partition("=")[2].lstrip().startswith("'")
            values[name] = value if in_single_quotes else _fill_in(value, values | environment)
    return values


def save_setting(name: str, value: str) -> None:
    """Set one value in `.env`, keep every other line, and let only its owner read the file."""
    text, new = "", f"{name}={value}\n"
    for key, _, (line, _), _ in parse_stream(io.StringIO(_text(), None)):
        if clean(key or "").upper() == name:
            line, new = line.removesuffix(line.lstrip()) + new, ""  # with the blank lines above it
        text += line
    if new and text and not text.endswith("\n"):
        text += "\n"
    target = Path(".env").resolve()
    try:
        with TemporaryDirectory(prefix=".env-", dir=target.parent) as folder:
            (draft := Path(folder, ".env")).touch(0o600)
            draft.write_text(text + new, encoding="utf-8")
            draft.replace(target)
    except OSError as error:
        raise Refusal(f"{target} cannot be written ({error.strerror}).") from None


def clean(value: str) -> str:
    """Drop what pasting adds, and the quotes that `docker run --env-file` leaves on."""
    visible = "".join(c for c in value if unicodedata.category(c) != "Cf")
    return visible.strip().strip(_QUOTES).strip()


def _fill_in(value: str, known: Mapping[str, str | None]) -> str | None:
    filled = ""
    for part in parse_variables(value):
        found: str | None = part.resolve({})
        if isinstance(part, Variable):
            found = clean(known.get(part.name.upper()) or "") or part.default
        if found is None or len(filled := filled + found) > _MAX_VALUE_LENGTH:
            return None
    return filled


def _text() -> str:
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
        text = data.decode(json.detect_encoding(data))  # UTF-8, or the UTF-16 of PowerShell
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")  # as an older Notepad saves
    if "\0" in text:
        raise Refusal(".env is not plain text in one encoding. Save it as UTF-8.")
    return text
