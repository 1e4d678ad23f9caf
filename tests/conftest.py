"""Databases for tests: SQLite files, and a throwaway PostgreSQL where one is installed."""

import gc
import os
import shutil
import tempfile

import pytest

from tests.loopback.unguarded import switch_off_guard
from tests.new_casino import make_if_missing
from tests.postgres import Postgres, binaries
from tests.store.pit import opened

# Or numpy starts a thread for each core, and those spin while other tests want the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_configure():
    """Keep temporary files in memory if there is room, so that no commit waits for the disk."""
    memory = "/dev/shm"
    is_usable = os.access(memory, os.W_OK) and not os.statvfs(memory).f_flag & os.ST_NOEXEC
    if is_usable and shutil.disk_usage(memory).free > 2**32 and "TMPDIR" not in os.environ:
        os.environ["TMPDIR"] = tempfile.tempdir = memory


def pytest_collection_finish():
    """Spare the garbage collector what was imported. Going over it took 8% of the tests' CPU."""
    gc.freeze()
    gc.set_threshold(10_000)


@pytest.fixture(scope="session", autouse=True)
def _coach_works_once(tmp_path_factory):
    from tests.coach_memo import share_in  # not above: numpy must load after the line for OpenBLAS

    own = tmp_path_factory.getbasetemp()
    share_in((own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "coach")


@pytest.fixture(scope="session")
def postgres():
    with Postgres(binaries()) as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'cutcard.db'}"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
async def pit(database_url):
    await make_if_missing(database_url)
    async with opened(database_url) as pit:
        yield pit


@pytest.fixture
async def sqlite_pit(tmp_path):
    await make_if_missing(url := f"sqlite:///{tmp_path / 'cutcard.db'}")
    async with opened(url) as pit:
        yield pit


@pytest.fixture
def time_to_see():
    """Ask for this to have presses that come too soon ignored, as they are for real."""


@pytest.fixture(autouse=True)
def _presses_at_once(request, monkeypatch):
    if "time_to_see" not in request.fixturenames:
        switch_off_guard(monkeypatch.setattr)
