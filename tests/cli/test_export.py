import json

import pytest

from bot.engine import codec
from bot.engine.hands import Move
from bot.engine.transcript import Line
from bot.engine.verify import Verifier
from bot.store import event_log
from tests.stacked import seeded_chance
from tests.store.commands import cutcard
from tests.store.pit import CHANNEL, LOSS, WIN, opened


async def export(pit, channel=CHANNEL):
    ran = await cutcard(pit.url, "export", "--channel", channel)
    return ran, [json.loads(line) for line in ran.out.splitlines()]


async def test_each_table_is_printed_whole_and_verifies(database_url, monkeypatch):
    monkeypatch.setattr(event_log, "_PAGE", 3)
    async with opened(database_url) as pit:
        pit.chance = seeded_chance()
        (ann,) = await pit.join(1)
        for number in (2, 1):
            await pit.play(ann, "", "", "", number=number)
        ran, lines = await export(pit)
    assert (ran.status, ran.err) == (0, "")
    assert {line["channel"] for line in lines} == {str(CHANNEL)}
    assert [(line["table"], line["seq"]) for line in lines] == [
        (number, seq + 1) for number in (1, 2) for seq in range(pit.state(number).version)
    ]
    verifier = Verifier(CHANNEL, 1, whole=True)
    first = [Line(line["seq"], codec.decode(line)) for line in lines if line["table"] == 1]
    assert len([line for line in first if verifier.feed(line)]) == 3


@pytest.mark.parametrize("spoilt", ["nothing", "snapshot", "last step"])
async def test_a_round_in_play_keeps_its_hole_card_and_secret(tmp_path, spoilt):
    async with opened(f"sqlite:///{tmp_path}/cutcard.db") as pit:
        (ann,) = await pit.join(1)
        await pit.play(ann, WIN)
        await pit.deal(ann, "2S 9H 3D 7D 4S")
        await pit.do(pit.moving(ann, Move.HIT))
        if spoilt == "snapshot":
            await pit.sql("UPDATE tables SET snapshot_crc = 0")
        elif spoilt == "last step":
            await pit.damage()
        ran, lines = await export(pit)
    assert ran.status == (spoilt != "nothing")
    assert [line.get("hole") for line in lines if line["type"] == "dealt"] == ["8C", None]
    for hidden in ("7D", pit.state().seal.secret.hex()):
        assert hidden not in ran.out + ran.err


async def test_a_damaged_table_is_named_and_the_others_still_print(tmp_path):
    async with opened(f"sqlite:///{tmp_path}/cutcard.db") as pit:
        (ann,) = await pit.join(1)
        await pit.play(ann, WIN, LOSS)
        await pit.play(ann, WIN, number=2)
        await pit.damage()
        ran, lines = await export(pit)
    assert ran.status == 1
    assert f"channel {CHANNEL}, table 1: the step that ends at event" in ran.err
    assert [line["table"] for line in lines if line["type"] == "round_ended"] == [1, 2]


async def test_a_channel_is_read_as_people_copy_it(tmp_path):
    async with opened(f"sqlite:///{tmp_path}/cutcard.db") as pit:
        await pit.play(*await pit.join(1), WIN)
        plain, _ = await export(pit)
        for typed in (
            f"<#{CHANNEL}>",
            f" {CHANNEL}\n",
            f"https://discord.com/channels/1/{CHANNEL}",
        ):
            assert (await export(pit, typed))[0] == plain
        for typed, why in [
            (7, "has no log"),
            ("general", "channel's id"),
            ("9" * 19, "channel's id"),
        ]:
            ran, lines = await export(pit, typed)
            assert (ran.status, lines, why in ran.err) == (2, [], True)
