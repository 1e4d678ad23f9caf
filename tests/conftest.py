"""Databases for tests: SQLite files, and a throwaway PostgreSQL where one is installed."""

import gc
import os

import pytest

from tests.loopback.unguarded import switch_off_guard
from tests.postgres import Postgres, binaries
from tests.store.pit import opened

# Or numpy starts a thread for each core, and those spin while other tests want the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_collection_finish():
    """Spare the garbage collector what was imported. Going over it took 8% of the tests' CPU."""
    gc.freeze()
    gc.set_threshold(10_000)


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
    async with opened(database_url) as pit:
        yield pit


@pytest.fixture
async def sqlite_pit(tmp_path):
    async with opened(f"sqlite:///{tmp_path / 'cutcard.db'}") as pit:
        yield pit


@pytest.fixture
def time_to_see():
    """Ask for this to have presses that come too soon ignored, as they are for real."""


@pytest.fixture(autouse=True)
def _presses_at_once(request, monkeypatch):
    if "time_to_see" not in request.fixturenames:
        switch_off_guard(monkeypatch.setattr)
