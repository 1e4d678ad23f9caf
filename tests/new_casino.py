"""A new casino in SQLite, copied from one that was migrated once. Migrating takes 50 ms."""

import secrets
import tempfile
from contextlib import aclosing
from pathlib import Path

from bot.store import connect, meta

_KEY = "0123456789abcdef" * 4  # stands in for the erasure key, as each casino has its own
_template = bytearray()


async def make_if_missing(url):
    """Say whether it made one."""
    path = connect.sqlite_path(url)
    if not path or path.exists():
        return False
    if not _template:
        _template[:] = await _migrated()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(_template.replace(_KEY.encode(), secrets.token_hex(32).encode()))
    return True


async def open_casino(url):
    """Connect to a database of any kind and age, and bring it up to date."""
    is_new = await make_if_missing(url)
    database = await connect.connect(url)
    if not is_new:
        await connect.migrate(database)
    return database


async def _migrated():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cutcard.db")
        async with aclosing(await connect.connect(f"sqlite:///{path}")) as database:
            await connect.migrate(database)
            await database.write(lambda tx: meta.put(tx, "erasure_key", _KEY))
        return path.read_bytes()  # noqa: ASYNC240
