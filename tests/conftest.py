"""Databases for tests: SQLite files, and a throwaway PostgreSQL where one is installed."""

import pytest

from tests.postgres import Postgres, binaries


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
