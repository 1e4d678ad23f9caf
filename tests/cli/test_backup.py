import asyncio
import shutil
import stat

import pytest

from bot.engine.money import CHIP
from bot.store.backups import copying
from tests.store.commands import cutcard
from tests.store.pit import CHANNEL, LOSS, WIN, opened


@pytest.fixture
async def pit(tmp_path):
    (tmp_path / "backups").mkdir()
    async with opened(f"sqlite:///{tmp_path}/data/cutcard.db") as pit:
        await pit.play(*await pit.join(1), WIN)
        yield pit


@pytest.fixture
def copy(tmp_path):
    return tmp_path / "backups" / "monday?#1.db"


async def test_a_backup_is_one_private_file_that_restores_a_hand_in_play(pit, copy, tmp_path):
    await pit.deal(1)
    contents, hand = await pit.contents(), pit.state()
    assert (await cutcard(pit.url, "backup", copy)).status == 0
    assert list(copy.parent.iterdir()) == [copy]
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600

    await pit.finish()
    await pit.play(1, LOSS)
    await pit.database.close()
    shutil.copy(copy, tmp_path / "data" / "cutcard.db")
    async with opened(pit.url) as restored:
        assert await restored.contents() == contents
        assert await restored.sql("PRAGMA journal_mode") == [("wal",)]
        restored.states[1] = (await restored.load()).state
        assert restored.state() == hand
        restored.interactions = pit.interactions  # a new press has a new id
        await restored.finish()
        assert (await restored.account(1)).balance == 1020 * CHIP
        assert await restored.problems() == []


async def test_backups_taken_under_load_pass_their_check_and_refuse_no_press(
    database_url, tmp_path, monkeypatch
):
    monkeypatch.setattr(copying, "_PAGE", 20)  # so that presses fall between pages
    async with opened(database_url) as pit:
        await pit.play(*await pit.join(1), WIN)
        for _ in range(2):
            backing_up = asyncio.create_task(cutcard(pit.url, "backup", tmp_path / "copy.db"))
            while not backing_up.done():
                await pit.play(1, WIN)
            assert backing_up.result().status == 0


async def test_a_copy_that_fails_its_audit_is_kept_apart_and_can_be_restored(pit, copy, tmp_path):
    await cutcard(pit.url, "backup", copy)
    earlier = copy.read_bytes()
    await pit.deal(1)
    await pit.damage()
    status, _, err = await cutcard(pit.url, "backup", copy)
    assert (status, "checksum" in err) == (1, True)
    damaged = copy.with_name("monday?#1-damaged.db")
    assert (set(copy.parent.iterdir()), copy.read_bytes()) == ({copy, damaged}, earlier)

    url = f"sqlite:///{tmp_path}/new/cutcard.db"
    status, _, err = await cutcard(url, "restore", damaged)
    assert (status, "add --damaged" in err) == (1, True)
    status, out, _ = await cutcard(url, "restore", damaged, "--damaged")
    assert (status, "Every chip" in out, "cutcard release" in out) == (0, False, True)
    assert "Tables with a new secret: 0." in out
    assert "Refunded 10" in (await cutcard(url, "release", "--channel", CHANNEL, "--table", 1)).out
    assert (await cutcard(url, "audit")).status == 0


async def test_a_copy_that_fails_its_integrity_check_is_not_kept(pit, copy, tmp_path):
    await pit.sql("PRAGMA writable_schema=ON")
    await pit.sql(
        "UPDATE sqlite_master SET sql = replace(sql, 'profit, id', 'staked, id')"
        " WHERE name = 'players_by_profit'"
    )
    status, _, err = await cutcard(pit.url, "backup", copy)
    assert (status, "players_by_profit" in err) == (1, True)
    assert not list(copy.parent.iterdir())
    status, _, err = await cutcard(
        f"sqlite:///{tmp_path}/new.db", "restore", "--damaged", pit.database.path
    )
    assert (status, "players_by_profit" in err) == (1, True)


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("data/cutcard.db", "live database"),
        ("backups/../data/cutcard.db-wal", "live database"),
        ("data/cutcard.db.lock", "live database"),
        ("soft.db", "live database"),
        ("hard.db", "live database"),
        ("busy.db", "journal beside it"),
        ("notes.txt", "not a backup"),
        ("backups", "not a file"),
        ("nowhere/copy.db", "no folder"),
        ("x" * 300, "cannot be written"),
    ],
    ids=lambda value: value[:30],
)
async def test_a_wrong_place_is_refused(pit, tmp_path, name, why):
    (tmp_path / "soft.db").symlink_to(tmp_path / "data/cutcard.db")
    (tmp_path / "hard.db").hardlink_to(tmp_path / "data/cutcard.db")
    (tmp_path / "busy.db-wal").touch()
    (tmp_path / "notes.txt").write_text("Keep me")
    status, _, err = await cutcard(pit.url, "backup", tmp_path / name)
    assert (status, why in err) == (2, True)
    await pit.play(1, WIN)
    assert await pit.problems() == []
