import json

import pytest

from bot.engine import commands
from bot.engine.hands import Move
from bot.engine.money import CHIP
from bot.store import event_log
from bot.store.database import Unavailable
from tests.store.commands import cutcard
from tests.store.pit import CHANNEL, GUILD, LOSS, WIN, opened


async def release(pit, number=1):
    ran = await cutcard(pit.url, "release", "--channel", f"<#{CHANNEL}>", "--table", number)
    if not ran.status:
        pit.states[number] = (await pit.load(number)).state
    return ran


async def test_stakes_go_back_and_the_table_plays_again(database_url):
    async with opened(database_url) as pit:
        ann, bob = await pit.join(1, 2)
        await pit.play(ann, WIN)
        await pit.deal(ann, amount=30, number=2)
        await pit.deal(ann, amount=20)
        await pit.do(pit.betting(bob, 5))
        await pit.damage()
        status, out, _ = await release(pit)
        assert status == 0
        assert f"Refunded 20 to player {ann}.\nRefunded 5 to player {bob}.\n" in out
        account = await pit.account(ann)
        assert (account.balance, account.staked) == (980 * CHIP, 30 * CHIP)
        assert await pit.problems() == []

        await pit.play(ann, LOSS, WIN)
        assert await pit.problems() == []
        found = await pit.database.read(lambda tx: finished(tx, range(1, 7)))
        assert found == [1, 4, 5]  # 2 was refunded, and 3 had a commitment already
        status, out, _ = await cutcard(pit.url, "export", "--channel", CHANNEL)
        assert (status, json.loads(out.splitlines()[0])["type"]) == (0, "table_opened")


async def finished(tx, numbers):
    found = []
    for number in numbers:
        try:
            found += [number] if await event_log.read_round(tx, GUILD, CHANNEL, 1, number) else []
        except event_log.Damaged:
            assert number == 2
    return found


async def test_a_bot_that_still_has_the_hand_in_memory_cannot_settle_it_too(database_url):
    async with opened(database_url) as pit:
        (ann,) = await pit.join(1)
        await pit.deal(ann, "2S 9H 3D 7D 4S")
        await pit.deal(ann, number=2)
        presses = [pit.step(pit.moving(ann, move)) for move in (Move.HIT, Move.STAND)]
        await pit.damage()
        assert (await release(pit)).status == 0
        for press in presses:
            with pytest.raises(Unavailable, match="moved on"):
                await pit.save(press)
        assert await pit.problems() == []


async def test_damage_from_before_the_snapshot_can_be_released(tmp_path):
    async with opened(f"sqlite:///{tmp_path}/cutcard.db") as pit:
        (ann,) = await pit.join(1)
        await pit.play(ann, WIN)
        early = pit.state().version
        await pit.play(ann, WIN, WIN)
        await pit.damage(seq=early)
        assert await pit.problems()
        assert "Nothing was at stake" in (await release(pit)).out
        assert await pit.problems() == []


async def test_a_second_release_before_any_deal_skips_its_own_round(tmp_path):
    async with opened(f"sqlite:///{tmp_path}/cutcard.db") as pit:
        (ann,) = await pit.join(1)
        await pit.deal(ann)
        for coming in (3, 4):
            await pit.damage()
            assert (await release(pit)).status == 0
            assert pit.state().next_seal.round == coming
            assert await pit.problems() == []
            await pit.do(commands.Gather(ann, pit.rules))
            await pit.do(pit.betting(ann))


async def test_a_sound_or_unknown_table_is_refused(tmp_path):
    async with opened(f"sqlite:///{tmp_path}/cutcard.db") as pit:
        await pit.deal(*await pit.join(1))
        before = await pit.contents()
        for number, why in [(1, "not damaged"), (2, "no table 2"), (10**30, "table's number")]:
            status, _, err = await release(pit, number)
            assert (status, why in err) == (2, True)
        assert await pit.contents() == before
