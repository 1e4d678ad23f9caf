import asyncio
import os
import sys

import pytest

from tests.store.commands import cutcard
from tests.store.pit import CHANNEL, LOSS, WIN, opened


async def test_a_running_casino_with_a_hand_in_play_is_clean(database_url):
    async with opened(database_url) as pit:
        (ann,) = await pit.join(1)
        await pit.play(ann, WIN, LOSS)
        await pit.deal(ann)
        before = await pit.contents()
        status, out, err = await cutcard(database_url, "audit")
        assert await pit.contents() == before
    counts = f"tables 1, events {pit.state().version}, ledger entries 6"
    assert (status, out, err) == (0, f"Every chip is in place. Checked: {counts}.\n", "")


async def test_a_chip_out_of_place_is_named(database_url):
    async with opened(database_url) as pit:
        _, bob = await pit.join(1, 2)
        await pit.sql("UPDATE players SET balance = balance + 50 WHERE id = ?", bob)
        status, out, _ = await cutcard(database_url, "audit")
    assert status == 1
    assert f"player {bob} holds 1,000.5, but the ledger says 1,000: 0.5 out of place" in out


@pytest.mark.parametrize(
    "words",
    [
        ["audit"],
        ["export", "--channel", CHANNEL],
        ["release", "--channel", CHANNEL, "--table", 1],
        ["backup", "copy.db"],
        ["migrate", "--to", "postgresql://127.0.0.1/never-reached"],
    ],
    ids=lambda words: words[0],
)
async def test_no_command_makes_a_database(tmp_path, words):
    status, out, err = await cutcard(f"sqlite:///{tmp_path}/data/cutcard.db", *words)
    assert (status, out) == (2, "")
    assert "There is no database at" in err
    assert not list(tmp_path.iterdir())


async def test_a_terminal_gets_a_progress_bar(tmp_path):
    pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")
    async with opened(f"sqlite:///{tmp_path}/cutcard.db") as pit:
        await pit.play(*await pit.join(1), WIN)
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    audit = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "bot.cli", "audit"),
        env=os.environ | {"DATABASE_URL": pit.url},
        stdout=terminal,
        stderr=terminal,
        cwd=tmp_path,
    )
    assert await audit.wait() == 0
    shown = os.read(screen, 4096)
    os.close(terminal)
    os.close(screen)
    assert b"Auditing:   0%" in shown


async def test_an_empty_database_is_left_empty(tmp_path, postgres):
    (tmp_path / "empty.db").touch()
    for url in [f"sqlite:///{tmp_path}/empty.db", postgres.new_database()] * 2:
        status, _, err = await cutcard(url, "audit")
        assert (status, "is empty" in err) == (2, True)
    assert [file.stat().st_size for file in tmp_path.iterdir()] == [0]
