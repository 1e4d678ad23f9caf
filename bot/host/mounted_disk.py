"""Making sure that a container's casino will outlast the container."""

import os
from pathlib import Path

import psutil

from bot.engine import Refusal
from bot.host.settings import Settings
from bot.store.connect import sqlite_path

_IN_MEMORY = "tmpfs", "ramfs"


def check_disk(settings: Settings) -> None:
    """In the image, refuse a SQLite file that would be gone with its container."""
    path = sqlite_path(settings.database_url)
    # Its folder must last, and not just the file: the latest commits are in a file beside it.
    if (
        settings.needs_disk
        and path
        and not _is_on_mounted_disk(Path(os.path.realpath(path)).parent)
    ):
        raise Refusal(
            f"{path.absolute()} is not on a mounted disk, so the casino would be lost with this "
            "container. Mount one at /app/data, and keep the file there: use compose.yaml, add "
            "`--volume cutcard:/app/data` to `docker run`, or attach a persistent disk in your "
            "hosting service's settings. Or set DATABASE_URL to a PostgreSQL database."
        )


def _is_on_mounted_disk(folder: Path) -> bool:
    """The container's own files, which are those under its root mount, do not count."""
    kinds = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    nearest = next((path for path in (folder, *folder.parents)[:-1] if path in kinds), None)
    return nearest is not None and kinds[nearest] not in _IN_MEMORY
