import asyncio
import logging

import pytest

from tests.simulated import open_club


@pytest.fixture(autouse=True)
def no_errors_logged(caplog):
    """The bot turns an exception into a polite answer, which must not pass for a refusal."""
    yield
    assert [r.getMessage() for r in caplog.get_records("call") if r.levelno >= logging.ERROR] == []


@pytest.fixture
async def club(tmp_path):
    """SimCord must open and close in one task, and a fixture's two halves run in different ones."""
    opened, done = asyncio.get_running_loop().create_future(), asyncio.Event()

    async def host():
        async with open_club(f"sqlite:///{tmp_path / 'cutcard.db'}", workers=False) as club:
            opened.set_result(club)
            await done.wait()

    hosting = asyncio.create_task(host())
    await asyncio.wait([opened, hosting], return_when=asyncio.FIRST_COMPLETED)
    yield opened.result() if opened.done() else hosting.result()
    done.set()
    await hosting
