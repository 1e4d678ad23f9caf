"""Settings, from the environment and then from `.env` in the working directory.

A refusal never repeats a value: a token or a password can be pasted on any line.
"""

import os
import re
from dataclasses import dataclass, field

from bot.engine.refusal import Refusal
from bot.host._dotenv import clean, read_dotenv
from bot.store.backends.postgres_url import plain_url

DEFAULT_DATABASE_URL = "sqlite:///data/cutcard.db"

_BACKUPS_KEPT, _MOST_BACKUPS = 7, 1000
_MAX_SHARDS = 10_000
_MAX_PORT = 65_535
# The first of these that is set counts: the host's own, a hosting service's, and the Dockerfile's.
_PORT_NAMES = "HTTP_PORT", "PORT", "IMAGE_PORT"
_UP_TO_A_VARIABLE = re.compile(r".*(\$\{|\$[A-Za-z_]|%[A-Z_]{3,}%)[^/\\]*")


@dataclass(frozen=True)
class Settings:
    """What the host chose. The secrets stay out of the repr, and so out of logs."""

    token: str | None = field(repr=False)
    database_url: str = field(repr=False)
    shard_count: int
    shard_ids: tuple[int, ...]
    http_port: int | None
    backups_kept: int = _BACKUPS_KEPT
    serves_metrics: bool = True


def load_settings() -> Settings:
    """Read and check every setting. A blank one counts as unset."""
    saved = read_dotenv()

    def setting(name: str) -> str:
        given, line = clean(os.environ.get(name, "")), saved.get(name)
        if given or not line:
            return given
        # The first release did not fill in ${NAME}. A casino that it made under that very name
        # must not be left behind for an empty one.
        return line.written if _is_sqlite_file(line.written) else line.value()

    shard_count = _number("SHARD_COUNT", setting("SHARD_COUNT"), _MAX_SHARDS) or 1
    port_name = next(filter(setting, _PORT_NAMES), "HTTP_PORT")
    return Settings(
        token=_token(setting("DISCORD_TOKEN")),
        database_url=_database_url(setting("DATABASE_URL") or DEFAULT_DATABASE_URL),
        shard_count=shard_count,
        shard_ids=_shard_ids(setting("SHARD_IDS"), shard_count),
        http_port=_port(port_name, setting(port_name)),
        backups_kept=_backups_kept(setting("BACKUPS_KEPT") or str(_BACKUPS_KEPT)),
        serves_metrics=port_name != "PORT",  # a hosting service usually makes its port public
    )


def _token(value: str) -> str | None:
    token = clean(re.sub(r"(?i)^bot\s+", "", value))
    if not re.fullmatch("[!-~]*", token):
        raise Refusal(
            "DISCORD_TOKEN holds a space or another character that no token has. "
            "Copy it again from the Bot page of Discord's developer portal."
        )
    return token or None


def _database_url(value: str) -> str:
    path = _sqlite_path(value)
    url = f"sqlite:///{path}" if path else plain_url(value)
    if not url:
        raise Refusal(
            f"DATABASE_URL must be sqlite:/// and a path, as in {DEFAULT_DATABASE_URL}, "
            "or postgresql://user:password@host/database."
        )
    if re.search(r"[\x00-\x1f]", value):  # as "C:\new" does, in double quotes
        raise Refusal("DATABASE_URL holds a control character. Write a path with / rather than \\.")
    suspect = _UP_TO_A_VARIABLE.match(os.path.expanduser(path))  # noqa: PTH111 - never raises
    if suspect and not os.access(suspect[0], os.F_OK):
        raise Refusal(
            "DATABASE_URL holds a variable that was not filled in, and would become part of a "
            "file's name. Write the path in full, or write the variable as ${NAME} in .env."
        )
    return url


def _sqlite_path(value: str) -> str:
    found = re.fullmatch(r"(?is)sqlite(?:\+\w+)?:///(.+)", value)
    return found[1] if found else ""


def _is_sqlite_file(value: str) -> bool:
    return os.path.isfile(os.path.expanduser(_sqlite_path(value)))  # noqa: PTH111, PTH113 - never raises


def _port(name: str, value: str) -> int | None:
    return None if value == "0" else _number(name, value, _MAX_PORT)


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
