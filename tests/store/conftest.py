import pytest

from tests.store.pit import opened


@pytest.fixture
async def pit(database_url):
    async with opened(database_url) as pit:
        yield pit


@pytest.fixture
async def sqlite_pit(tmp_path):
    async with opened(f"sqlite:///{tmp_path / 'cutcard.db'}") as pit:
        yield pit
