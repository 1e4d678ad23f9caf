import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from bot.engine.refusal import Refusal
from bot.host.backups import files
from bot.host.backups.expiry import expire
from bot.store.backups.checks import casino_tag
from bot.store.connect import connect
from tests.fixtures import released
from tests.store.commands import cutcard
from tests.store.pit import opened

DAY = 86_400


async def daily_backup(pit, home, at):
    files.prepare_folder(home)
    (backup := files.new_name(home, await pit.database.read(casino_tag), at)).touch()
    return backup


async def test_a_replaced_database_expires_unless_it_is_a_casinos_only_good_copy(tmp_path):
    home = tmp_path / "cutcard.db"
    async with opened(f"sqlite:///{home}") as pit:
        await pit.join(1)
        await pit.database.copy_to(ours := files.name_to_set_aside(home, DAY))
        await pit.database.copy_to(recent := files.name_to_set_aside(home, 3.5 * DAY))
        shutil.copy(released.file(12, ".db"), another := files.name_to_set_aside(home, DAY))
        with closing(sqlite3.connect(another)) as damaged:
            damaged.execute("ALTER TABLE ledger RENAME COLUMN at TO unreadable")
        (ruined := files.name_to_set_aside(home, DAY)).write_text("Player 1" * 99)
        ruined.with_name(f"{files.name_to_set_aside(home, 0).name}-wal").touch()
        everything = set(tmp_path.glob("*before-restore*"))

        await daily_backup(pit, home, 2 * DAY)
        await daily_backup(pit, home, 999 * DAY)  # by a wrong clock
        files.marked_damaged(
            files.new_name(home, await pit.database.read(casino_tag), 3 * DAY)
        ).touch()
        await expire(pit.database, home, 2, 4 * DAY)
        assert set(tmp_path.glob("*before-restore*")) == everything >= {ours}

        await daily_backup(pit, home, 4 * DAY)
        await expire(pit.database, home, 2, 4 * DAY)
        assert set(tmp_path.glob("*before-restore*")) == {recent, another}


async def test_a_moved_file_is_emptied_and_still_says_where_its_casino_went(postgres, tmp_path):
    old, home = tmp_path / "elsewhere/casino.db", tmp_path / "data/cutcard.db"
    url, target, now = f"sqlite:///{old}", postgres.new_database(), time.time()
    async with opened(url) as pit:
        await pit.join(1)
        old_backup = await daily_backup(pit, old, now - DAY)
    assert (await cutcard(url, "migrate", "--to", target)).status == 0
    async with opened(target) as pit:
        for days in (1, 2):
            assert (b"Player 1" in old.read_bytes(), old_backup.exists()) == (True, True)
            await daily_backup(pit, home, now + days * DAY)
            await expire(pit.database, home, 2, now + days * DAY)
    assert not any(b"Player 1" in file.read_bytes() for file in old.parent.glob("casino.db*"))
    assert not old_backup.exists()
    with pytest.raises(Refusal, match=r"has moved to PostgreSQL.*with this one\.$"):
        await connect(url)
