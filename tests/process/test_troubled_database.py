"""A running bot whose database is locked, full or damaged."""

import re
import resource
import sqlite3
from contextlib import closing, contextmanager

import pytest
import pytest_asyncio

from tests.process.venue import PATIENCE, open_venue, said

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def venue(tmp_path_factory):
    async with open_venue(tmp_path_factory.mktemp("bot")) as venue:
        yield venue


@contextmanager
def locked(venue):
    with closing(sqlite3.connect(venue.path, timeout=PATIENCE)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield "locked by another program"


@contextmanager
def full(venue):
    """Let the bot write no file, as on a full disk."""
    usual = resource.prlimit(venue.bot.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(venue.bot.pid, resource.RLIMIT_FSIZE, (1, usual[1]))
    try:
        yield "disk"
    finally:
        resource.prlimit(venue.bot.pid, resource.RLIMIT_FSIZE, usual)


@pytest.mark.parametrize("trouble", [locked, full][: 1 + hasattr(resource, "prlimit")])
async def test_a_database_in_trouble_refuses_and_recovers(venue, trouble):
    user, table = await venue.dealt()
    await user.press(table, "Hit")
    with trouble(venue) as cause:
        refusal = await said(user.press(table, "Stand"))
        assert re.search(f"{cause}.*nothing was changed", refusal)
        assert await venue.health(gateway=True, database=False) == 503
    assert venue.events(table.channel, "moved") == 1
    await user.press(table, "Stand")
    await venue.shows(table.channel, "Lost 100")


async def test_an_unexpected_error_gives_a_reference_that_is_in_the_log(venue):
    user, table = await venue.dealt()
    venue.sql("ALTER TABLE results RENAME TO mislaid")
    try:
        apology = await said(user.press(table, "Stand"))
    finally:
        venue.sql("ALTER TABLE mislaid RENAME TO results")
    reference = re.search(r"reference `(\w+)`", apology)[1]
    await venue.until(lambda: re.search(f"(?s){reference}.*no such table", venue.bot.output))
    await user.press(table, "Stand")
    await venue.shows(table.channel, "Lost 100")
