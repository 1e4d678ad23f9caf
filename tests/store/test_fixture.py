"""Databases that earlier versions wrote must open, balance and play on."""

import shutil
from pathlib import Path

import pytest

from bot.casino.seating import TypedBet
from bot.engine.chips import CHIP
from bot.engine.verify import verify_round
from bot.store.account import Barred
from tests.fixtures import make
from tests.fixtures.make import BANNED, ERASED, PLAYER
from tests.store.pit import CHANNEL, GUILD, MONDAY, opened
from tests.unwatched import unwatched_casino


@pytest.fixture
async def old(tmp_path):
    shutil.copy(Path(make.__file__).with_name("schema-1.db"), tmp_path / "cutcard.db")
    async with opened(f"sqlite:///{tmp_path}/cutcard.db") as pit:
        casino = unwatched_casino(pit.database, lambda: MONDAY + 60_000)
        yield pit, casino, make.visits(1_500_000_000_000_000_000)
        await casino.close()


async def test_it_balances_and_its_hand_in_play_can_be_finished(old):
    pit, casino, visit = old
    assert await pit.problems() == []
    assert (await casino.reports.account(GUILD, PLAYER.user)).staked == 20 * CHIP
    live = await casino.tables.get(GUILD, CHANNEL, 1)
    assert await make.play_on(casino, visit, PLAYER, live, [])
    account = await casino.reports.account(GUILD, PLAYER.user)
    assert (account.staked, account.balance) == (0, 180800)
    assert await pit.problems() == []

    rounds = [
        verify_round(CHANNEL, result.table, lines).round
        async for result, lines in casino.reports.all_rounds(account)
    ]
    assert len(rounds) == 11
    assert any(len(round_.boxes[0].hands) > 1 for round_ in rounds)


async def test_its_settings_rules_ban_and_erasure_still_hold(old):
    _, casino, visit = old
    server = await casino.servers.get(GUILD)
    assert server.settings.unit == "ducats"
    assert (server.rules().decks, server.rules(CHANNEL).hit_soft_17) == (2, True)
    assert (await casino.reports.round(visit(PLAYER), CHANNEL, 2, 1)).names == {4: None}
    for person, why in [(BANNED, "banned"), (ERASED, "on a break")]:
        with pytest.raises(Barred, match=why):
            await casino.seating.play(visit(person), TypedBet("10"))
