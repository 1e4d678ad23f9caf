from random import Random

import pytest

from bot.engine import commands
from bot.engine.fairness import Chance
from bot.engine.hands import Move
from bot.engine.refusal import Refusal
from bot.engine.round import Phase
from bot.engine.table import Table
from bot.engine.verify import verify_round
from bot.store import event_log, table_messages, tables
from bot.store.places import Address
from tests.store.pit import CHANNEL, GUILD, LOSS, WIN
from tests.store.spy import Spy


def seeded(pit, seed):
    random = Random(seed)
    pit.chance = Chance(new_secret=lambda: random.randbytes(32))
    return random


def read_round(pit, number, guild=GUILD):
    return pit.database.read(lambda tx: event_log.read_round(tx, guild, CHANNEL, 1, number))


async def test_a_snapshot_loads_what_the_whole_log_replays_in_every_phase(sqlite_pit):
    pit = sqlite_pit
    random, players, seen = seeded(pit, 1), await pit.join(1, 2, 3), set()
    replayed = Table(CHANNEL, 1)
    for _ in range(500):
        await pit.wander(random, players)
        live, stretch = pit.state(), (CHANNEL, 1, replayed.version + 1, pit.state().version)
        for line in await pit.database.read(lambda tx, s=stretch: event_log.read_all(tx, *s)):
            replayed = event_log.apply(replayed, line)
        assert (await pit.load()).state == replayed == live
        seen |= {live.phase, live.paused_until and "paused", live.overtaken and "overtaken"}
    phases = {Phase.BETTING, Phase.INSURANCE, Phase.PLAYING, Phase.ENDED}
    assert seen >= phases | {"paused", "overtaken"}
    assert await pit.problems() == []


async def test_loading_reads_no_more_of_a_long_log_than_of_a_short_one(pit):
    (ann,), rows = await pit.join(1), []
    for rounds in (2, 30):
        await pit.play(ann, *[WIN] * rounds)
        with Spy(pit.database) as spy:
            await pit.load()
        rows.append(spy.rows)
    assert rows[0] == rows[1] < 10


async def test_interleaved_rounds_each_read_whole_and_verify(pit):
    random, players = seeded(pit, 2), await pit.join(1, 2, 3)
    for _ in range(300):
        await pit.wander(random, players)
    ended = pit.state().seal.round - bool(pit.state().live)
    steps = [seq for (seq,) in await pit.sql("SELECT seq FROM log")]
    commitments = dict(await pit.sql("SELECT round, commitment_seq FROM rounds"))
    assert ended > 15
    for number in range(1, ended + 1):
        with Spy(pit.database) as spy:
            lines = await read_round(pit, number)
        assert verify_round(CHANNEL, 1, lines).round.number == number
        first, last = commitments[number], commitments.get(number + 2, max(steps))
        # Besides those steps: the round's place, its rules, and the step that `last` is in.
        assert spy.rows <= len([seq for seq in steps if first <= seq < last]) + 3
    assert await read_round(pit, ended + 1) is None


async def test_a_round_is_hidden_while_in_play_and_from_other_servers(pit):
    (ann,) = await pit.join(1)
    await pit.deal(ann)
    assert await read_round(pit, 1) is None
    await pit.finish()
    assert await read_round(pit, 1)
    assert await read_round(pit, 1, GUILD + 1) is None
    with pytest.raises(Refusal, match="another server"):
        await pit.database.write(lambda tx: tables.load(tx, Address(7, CHANNEL, 1), 0))


async def test_later_damage_spares_a_finished_round(pit):
    (ann,) = await pit.join(1)
    await pit.play(ann, WIN, LOSS)
    await pit.damage()
    assert await read_round(pit, 1)
    with pytest.raises(event_log.Damaged):
        await read_round(pit, 2)


async def test_unfinished_tables_and_their_messages_are_remembered(pit):
    (ann,) = await pit.join(1)
    await pit.play(ann, WIN)
    await pit.deal(ann, number=2)
    await pit.do(commands.Gather(ann, pit.rules), 3)
    idle = Address(GUILD, CHANNEL, 3)
    await pit.database.write(lambda tx: table_messages.save(tx, idle, 11, 12))
    assert {address.number for address in await pit.database.read(tables.unfinished)} == {2, 3}
    assert await pit.database.read(lambda tx: tables.unfinished(tx, GUILD + 1)) == []
    assert (await pit.load(3))[2:4] == (11, 12)
    await pit.do(pit.moving(ann, Move.STAND, 2), 2)
    assert await pit.database.read(tables.unfinished) == [idle]
