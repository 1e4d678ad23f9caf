"""Who may read a SQLite casino's files, and a file that is replaced beside its old journal."""

import os
import shutil
import subprocess
import sys

import pytest

from bot.engine.refusal import Refusal
from bot.host.backups import files
from bot.host.backups.expiry import make_copies_private
from tests.fixtures import released
from tests.store.commands import cutcard
from tests.store.pit import CHANNEL, WIN, opened


def as_if_killed(folder, name):
    """Copy the files of a running casino to another folder. Return the database there."""
    (folder / name).mkdir()
    subprocess.run(
        ["cp", *folder.glob("cutcard.db*"), folder / name], check=True
    )  # keeps our locks
    return folder / name / "cutcard.db"


async def players(file):
    async with opened(f"sqlite:///{file}") as pit:
        assert await pit.problems() == []
        return len(await pit.sql("SELECT id FROM players"))


@pytest.mark.parametrize("copy", ["backup", "earlier file", "another casino's file"])
async def test_a_file_copied_over_a_killed_casino_is_refused_until_it_is_restored(tmp_path, copy):
    live, saved = tmp_path / "cutcard.db", tmp_path / "saved.db"
    async with opened(url := f"sqlite:///{live}") as pit:
        await pit.play(*await pit.join(1), WIN)
    shutil.copy(live if copy == "earlier file" else released.file(12, ".db"), saved)
    async with opened(url) as pit:
        await pit.join(2)
        if copy == "backup":
            await cutcard(url, "backup", saved)
        await pit.join(3)
        killed = as_if_killed(tmp_path, "killed")
    shutil.copy(saved, killed)
    before = {file: file.read_bytes() for file in killed.parent.iterdir()}
    with pytest.raises(Refusal, match=r"cutcard.db-wal, is still beside it.*cutcard restore"):
        await players(killed)
    assert (await cutcard(f"sqlite:///{killed}", "audit")).status == 2
    assert {file: file.read_bytes() for file in killed.parent.iterdir()} == before

    assert (await cutcard(f"sqlite:///{killed}", "restore", killed)).status == 0
    assert await players(killed) == await players(saved)


async def test_a_killed_casino_is_never_refused_its_own_journal(sqlite_pit, tmp_path):
    pit, killed = sqlite_pit, []
    await pit.sql("PRAGMA wal_autocheckpoint = 25")  # so that the journal often starts again
    for user in range(1, 13):
        await pit.join(user)
        killed.append(as_if_killed(tmp_path, str(user)))
    assert [await players(file) for file in killed] == list(range(1, 13))


@pytest.mark.skipif(os.name != "posix", reason="needs Unix permissions")
async def test_new_and_existing_files_are_private(tmp_path):
    def open_to_others():
        return [path.name for path in tmp_path.rglob("*") if path.stat().st_mode & 0o077]

    home = tmp_path / "cutcard.db"
    async with opened(url := f"sqlite:///{home}") as pit:
        await pit.play(*await pit.join(1), WIN)
        assert (len(list(tmp_path.iterdir())), open_to_others()) == (4, [])
        files.prepare_folder(home)
        for copy in (files.new_name(home, "aaaaaa", 0), files.name_to_set_aside(home, 0)):
            copy.touch()
        with (tmp_path / "log.jsonl").open("w") as saved:
            export = [sys.executable, "-m", "bot.cli", "export", "--channel", str(CHANNEL)]
            for path in tmp_path.rglob("*"):
                path.chmod(0o755 if path.is_dir() else 0o644)
            settings = os.environ | {"DATABASE_URL": url}
            subprocess.run(export, stdout=saved, env=settings, check=True)  # noqa: ASYNC221
        make_copies_private(home)
        assert open_to_others() == []
