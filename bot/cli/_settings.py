"""Settings, from the environment and then from `.env` in the working directory.

A refusal never repeats a value: a token or a password can be pasted on any line.
"""

import codecs
import io
import os
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from dotenv.parser import parse_stream

from bot.engine.refusal import Refusal

DEFAULT_DATABASE_URL = "sqlite:///data/cutcard.db"

_BACKUPS_KEPT, _MOST_BACKUPS = 7, 1000
_MAX_SHARDS = 10_000
_MAX_FILE_BYTES = 100_000
_QUOTES = "\"'`“”„‘’«»"


@dataclass(frozen=True)
class Settings:
    """What the host chose. The secrets stay out of the repr, and so out of logs."""

    token: str | None = field(repr=False)
    database_url: str = field(repr=False)
    shard_count: int
    shard_ids: tuple[int, ...]
    http_port: int | None
    backups_kept: int = _BACKUPS_KEPT


def load_settings() -> Settings:
    """Read and check every setting. A blank one counts as unset."""
    saved = _read_dotenv()

    def setting(name: str) -> str:
        return _clean(os.environ.get(name, "")) or _clean(saved.get(name, ""))

    shard_count = _number("SHARD_COUNT", setting("SHARD_COUNT"), _MAX_SHARDS) or 1
    return Settings(
        token=_token(setting("DISCORD_TOKEN")),
        database_url=_database_url(setting("DATABASE_URL") or DEFAULT_DATABASE_URL),
        shard_count=shard_count,
        shard_ids=_shard_ids(setting("SHARD_IDS"), shard_count),
        http_port=_number("HTTP_PORT", setting("HTTP_PORT"), 65_535),
        backups_kept=_backups_kept(setting("BACKUPS_KEPT") or str(_BACKUPS_KEPT)),
    )


def _read_dotenv() -> dict[str, str]:
    saved = {}
    # dotenv_values() would skip a broken line, and the bot would start on the wrong database.
    for binding in parse_stream(io.StringIO(_dotenv_text(), newline=None)):
        name = _clean(binding.key or "")
        is_stray = binding.value is None and not re.fullmatch(r"\w*", name, re.ASCII)
        if binding.error or is_stray:
            text = binding.original.string
            line = binding.original.line + text.removesuffix(text.lstrip()).count("\n")
            raise Refusal(
                f"Line {line} of .env cannot be read. Write NAME=value, as in DISCORD_TOKEN=..., "
                "close any quotes, and start a comment with #."
            )
        if binding.value and _clean(binding.value):
            saved[name.upper()] = binding.value
    return saved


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


def _clean(value: str) -> str:
    """Drop what pasting adds, and the quotes that `docker run --env-file` leaves on."""
    visible = "".join(c for c in value if unicodedata.category(c) != "Cf")
    return visible.strip().strip(_QUOTES).strip()


def _token(value: str) -> str | None:
    token = _clean(re.sub(r"(?i)^bot\s+", "", value))
    if not re.fullmatch("[!-~]*", token):
        raise Refusal(
            "DISCORD_TOKEN holds a space or another character that no token has. "
            "Copy it again from the Bot page of Discord's developer portal."
        )
    return token or None


def _database_url(value: str) -> str:
    found = re.fullmatch(r"(?is)(sqlite:///(?=.)|postgres(?:ql)?://)(.*)", value)
    if not found:
        raise Refusal(
            f"DATABASE_URL must be sqlite:/// and a path, as in {DEFAULT_DATABASE_URL}, "
            "or postgresql://user:password@host/database."
        )
    if re.search(r"[\x00-\x1f]", value):  # as "C:\new" does, in double quotes
        raise Refusal("DATABASE_URL holds a control character. Write a path with / rather than \\.")
    return found[1].lower() + found[2]


def _number(name: str, value: str, most: int) -> int | None:
    if not value:
        return None
    if not _is_within(value, 1, most):
        raise Refusal(f"{name} must be a whole number from 1 to {most}, or left unset.")
    return int(value)


def _backups_kept(value: str) -> int:
    if not _is_within(value, 0, _MOST_BACKUPS):
        raise Refusal(
            f"BACKUPS_KEPT must be a whole number up to {_MOST_BACKUPS}, or 0 for no backups."
        )
    return int(value)


def _shard_ids(value: str, count: int) -> tuple[int, ...]:
    if not value:
        return tuple(range(count))
    words = value.strip("[]").replace(",", " ").split()
    if not words or not all(_is_within(word, 0, count - 1) for word in words):
        raise Refusal(
            f"SHARD_IDS must list shards, as in 0,1, each below SHARD_COUNT, which is {count}."
        )
    return tuple(sorted({int(word) for word in words}))


def _is_within(word: str, least: int, most: int) -> bool:
    return word.isdecimal() and len(word) < 10 and least <= int(word) <= most
