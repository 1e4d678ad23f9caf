"""Settings, from the environment and then from `.env` in the working directory.

A refusal never repeats a value: a token or a password can be pasted on any line.
"""

import os
import re
from dataclasses import dataclass, field

from bot.engine import Refusal
from bot.host.env_file import clean, read_env_file
from bot.host.redaction import passwords_in
from bot.store.backends.postgres_url import plain_url

DEFAULT_DATABASE_URL = "sqlite:///data/cutcard.db"

_BACKUPS_KEPT, _MOST_BACKUPS = 7, 1000
_MAX_SHARDS = 10_000
_MAX_PORT = 65_535
# The first of these that is set counts: the host's own, a hosting service's, and the Dockerfile's.
_PORT_NAMES = "HTTP_PORT", "PORT", "IMAGE_PORT"
# A name in .env that only contains one of these is a mistake. Many other names contain PORT.
OWN_NAMES = (
    *("DISCORD_TOKEN", "DATABASE_URL", "BACKUPS_KEPT", "HTTP_PORT"),
    *("SHARD_COUNT", "SHARD_IDS", "NEW_CASINO"),
)
# What else the portal offers to copy.
_NOT_TOKENS = {
    r"\d{17,20}": "the application id",
    r"[0-9a-f]{64}": "the public key",
    r"[\w-]{32}": "the client secret, from the OAuth2 page",
}
_LEFT_IN_PATH = re.compile(r"[${}?]|%[A-Z_]{3,}%")


@dataclass(frozen=True)
class Settings:
    """What the host chose. The secrets stay out of the repr, and so out of logs."""

    token: str = field(repr=False)  # empty if it is unset
    database_url: str = field(repr=False)
    shard_count: int
    shard_ids: tuple[int, ...]
    http_port: int | None
    backups_kept: int = _BACKUPS_KEPT
    serves_metrics: bool = True
    new_casino: bool = False  # the host means to start an empty one in place of an earlier one
    needs_disk: bool = False  # set by the Dockerfile: only a mounted disk outlasts a container

    @property
    def holds_backups(self) -> bool:
        """Say whether daily backups are this process's job. Of several, one has shard 0."""
        return 0 in self.shard_ids or self.database_url.startswith("sqlite:")

    @property
    def secrets(self) -> set[str]:
        """Return what must never be printed."""
        return passwords_in(self.database_url) | ({self.token} if self.token else set())


def load_settings() -> Settings:
    """Read and check every setting. A blank one counts as unset."""
    saved = read_env_file(OWN_NAMES)

    def setting(name: str) -> str:
        value = clean(os.environ.get(name, "")) or saved.get(name, "")
        if value is None:
            raise Refusal(
                f"{name} in .env is too long, or uses a ${{NAME}} that is set neither in the "
                "environment nor on an earlier line. Set that, or put the value in single quotes "
                "to keep it as it is written."
            )
        return clean(value)

    def number(name: str, least: int, most: int, default: int = 0) -> int:
        if not _is_within(value := setting(name) or str(default), least, most):
            raise Refusal(f"{name} must be a whole number from {least} to {most}, or left unset.")
        return int(value)

    shard_count = number("SHARD_COUNT", 1, _MAX_SHARDS, 1)
    port_name = next(filter(setting, _PORT_NAMES), "HTTP_PORT")
    return Settings(
        token=read_token(setting("DISCORD_TOKEN")),
        database_url=_database_url(setting("DATABASE_URL") or DEFAULT_DATABASE_URL),
        shard_count=shard_count,
        shard_ids=_shard_ids(setting("SHARD_IDS"), shard_count),
        http_port=number(port_name, 0, _MAX_PORT) or None,
        backups_kept=number("BACKUPS_KEPT", 0, _MOST_BACKUPS, _BACKUPS_KEPT),
        serves_metrics=port_name == "HTTP_PORT",  # a port that the host did not pick may be public
        new_casino=bool(number("NEW_CASINO", 0, 1)),
        needs_disk=setting("IMAGE_NEEDS_DISK") == "1",
    )


def read_token(value: str) -> str:
    """Return the token that a host has pasted, or refuse anything else by its name."""
    token = clean(re.sub(r"(?i)^bot\s+", "", clean(value)))
    if token and not re.fullmatch(r"[\w-]+\.[\w-]+\.[\w-]+", token, re.ASCII):
        kinds = [name for shape, name in _NOT_TOKENS.items() if re.fullmatch(shape, token)]
        found = f"It looks like {kinds[0]}" if kinds else "A token has three parts, joined by dots"
        raise Refusal(
            f"DISCORD_TOKEN does not look like a bot's token. {found}. Press Reset Token on the "
            "Bot page of Discord's developer portal, and copy what appears."
        )
    return token


def _database_url(value: str) -> str:
    found = re.fullmatch(r"(?is)sqlite(?:\+\w+)?:///(.+)", value)
    path = found[1] if found else ""
    url = f"sqlite:///{path}" if path else plain_url(value)
    if not url:
        raise Refusal(
            f"DATABASE_URL must be sqlite:/// and a path, as in {DEFAULT_DATABASE_URL}, "
            "or postgresql://user:password@host/database."
        )
    if re.search(r"[\x00-\x1f]", value):  # as "C:\new" does, in double quotes
        raise Refusal("DATABASE_URL holds a control character. Write a path with / rather than \\.")
    if _LEFT_IN_PATH.search(path):
        raise Refusal(
            "DATABASE_URL holds $, {, }, ? or %NAME%, which would become part of a file's name. "
            "Write the path in full, with no options after it. If your casino is already in a "
            "file or folder with such a name, rename that too."
        )
    return url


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
