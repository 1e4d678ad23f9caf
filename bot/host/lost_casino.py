"""Refusing a start that would lose the casino, or put an empty one in place of a lost one."""

import os
from pathlib import Path

import discord
import psutil

from bot.engine import Refusal
from bot.host.settings import Settings
from bot.host.slash_commands import commands_at_discord
from bot.store.connect import Empty, existing, place_of, sqlite_path

REMOVE_NEW_CASINO = (
    "NEW_CASINO is no longer needed, so remove it. While it is set, a wiped disk would start an "
    "empty casino unnoticed."
)


async def is_new(url: str) -> bool:
    """Say whether no casino has ever been made in a database. This makes none either."""
    try:
        async with existing(url, or_older=True):
            return False
    except Empty:
        return True


class Lost(Refusal):
    """The database is new, and the application is not."""


async def check_not_lost(settings: Settings, client: discord.Client) -> None:
    """Refuse a new database if the application has run a casino before.

    A bot makes its casino before it registers its commands. So the commands are looked at first,
    and then neither a start that was killed nor another process's start can seem a loss.
    """
    if settings.new_casino:
        return
    names = {command["name"] for command in await commands_at_discord(client)}
    if {"blackjack", "blackjack-admin"} <= names and await is_new(settings.database_url):
        raise Lost(
            f"There is no casino in {place_of(settings.database_url)}, but this Discord "
            "application has run Cutcard before. The disk may have been wiped, or this may be the "
            "wrong folder or database. Bring the casino back with `cutcard restore FILE`, or "
            "correct DATABASE_URL. To start again with an empty casino, set NEW_CASINO=1 for one "
            "start."
        )


def check_disk(settings: Settings) -> None:
    """In the image, refuse a SQLite file that would be gone with its container."""
    if not (settings.needs_disk and (path := sqlite_path(settings.database_url))):
        return
    kinds = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    # Its folder must last, and not just the file: the latest commits are in a file beside it.
    # The last folder is the root, whose mount is the container's own.
    folders = Path(os.path.realpath(path)).parents[:-1]
    if next((kinds[at] for at in folders if at in kinds), None) in (None, "tmpfs", "ramfs"):
        raise Refusal(
            f"{path.absolute()} is not on a mounted disk, so the casino would be lost with this "
            "container. Mount one at /app/data, and keep the file there: use compose.yaml, add "
            "`--volume cutcard:/app/data` to `docker run`, or attach a persistent disk in your "
            "hosting service's settings. Or set DATABASE_URL to a PostgreSQL database."
        )
    if (folder := folders[0]).exists() and not os.access(folder, os.W_OK):
        raise Refusal(
            f"The container's user, 10001, cannot write to {folder}. Mount the disk as writable, "
            "and give it to that user: `sudo chown -R 10001 FOLDER` on the host, or in your "
            "hosting service's settings."
        )
