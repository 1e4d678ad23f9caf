"""Every kind of damage is found by loading, if it touches the table in use, and by an audit."""

from dataclasses import replace
from functools import partial

import pytest

from bot.engine.events import Settled
from bot.engine.hands import Move
from bot.store import Address, event_log, tables
from bot.store.audit import audit
from tests.store.pit import CHANNEL, GUILD, LOSS, WIN

LAST = "table_no = 1 AND seq = (SELECT MAX(seq) FROM log)"
ENTRY = "id = (SELECT MIN(id) FROM ledger WHERE reason = '{}')".format
UNKNOWN, OUT_OF_TURN = (
    event_log.pack([{"type": "x"}]),
    event_log.pack([{"type": "drew", "player": 9, "card": "AS"}]),
)

STOPS_THE_TABLE = {
    "changed card": (
        f"UPDATE log SET events = replace(events, '4S', '5S') WHERE {LAST}",
        "checksum",
    ),
    "cut step": (f"UPDATE log SET events = substr(events, 1, 20) WHERE {LAST}", "checksum"),
    "unknown event": (
        "UPDATE log SET events = '{}', crc = {} WHERE {}".format(*UNKNOWN, LAST),
        "unknown",
    ),
    "impossible event": (
        "UPDATE log SET events = '{}', crc = {} WHERE {}".format(*OUT_OF_TURN, LAST),
        "does not fit",
    ),
    "missing tail": (f"DELETE FROM log WHERE {LAST}", "is missing"),
    "missing step": ("DELETE FROM log WHERE seq = (SELECT MAX(seq) - 1 FROM log)", "is missing"),
    "missing log": ("DELETE FROM log WHERE table_no = 1", "is missing"),
    "snapshot": ("UPDATE tables SET snapshot = snapshot || ' ' WHERE table_no = 1", "snapshot"),
    "version": ("UPDATE tables SET version = 3 WHERE table_no = 1", "gone back"),
}
FOUND_BY_AUDIT = {
    "old step": ("UPDATE log SET crc = 0 WHERE table_no = 1 AND seq < 7", "checksum"),
    "deadline": ("UPDATE tables SET deadline = NULL", "deadline disagrees"),
    "step past the version": (
        "UPDATE tables SET version = version - 1 WHERE table_no = 1",
        "goes on past",
    ),
    "lost table": ("DELETE FROM tables WHERE table_no = 1", "has no log"),
    "wallet": ("UPDATE players SET balance = balance - 1 WHERE id = 1", "0.01 out of place"),
    "stake": ("UPDATE players SET staked = 0", "has staked 0, but the ledger says 10"),
    "lost player": ("DELETE FROM players WHERE id = 1", "player 1 holds 0"),
    "lost entry": (f"DELETE FROM ledger WHERE {ENTRY('bet')}", "in the log but not the ledger"),
    "running balance": (
        f"UPDATE ledger SET balance = 5 WHERE {ENTRY('bet')}",
        "goes from 1,000 to 0.05",
    ),
    "entry's round": (
        f"UPDATE ledger SET round = 2 WHERE {ENTRY('settle')}",
        "in the ledger but not the log",
    ),
    "payout from the mint": (
        f"UPDATE ledger SET mint = house, house = 0 WHERE {ENTRY('settle')}",
        "not balanced",
    ),
    "house off table": (
        f"UPDATE ledger SET house = mint, mint = 0 WHERE {ENTRY('start')}",
        "off table",
    ),
    "half a gift": (f"UPDATE ledger SET other = 7 WHERE {ENTRY('gift')}", "are out by 3"),
}


@pytest.fixture
async def played(pit):
    """Table 1 is mid-hand in its third round, and table 2 has had one round."""
    ann, bob = await pit.join(1, 2)
    await pit.play(ann, WIN, LOSS)
    await pit.play(bob, WIN, number=2)
    await pit.deal(ann, "2S 9H 3D 7D 4S")
    await pit.do(pit.moving(ann, Move.HIT))

    async def give(books, account):
        await books.load([bob])
        books.give(account, books.accounts[bob], 300)

    await pit.change(1, give)
    assert await pit.problems() == []
    return pit


class Undo(Exception):
    """Ends a transaction, so that the next kind of damage meets a sound casino."""


async def check_each(pit, kinds, check):
    async def work(tx, statement, why):
        await tx.run(statement)
        await check(tx, why)
        raise Undo

    for statement, why in kinds.values():
        with pytest.raises(Undo):
            await pit.database.write(partial(work, statement=statement, why=why))


async def load(tx, number):
    return (await tables.load(tx, Address(GUILD, CHANNEL, number), 0)).state


async def test_damage_stops_its_own_table_alone(played):
    async def check(tx, why):
        with pytest.raises(event_log.Damaged) as damage:
            await load(tx, 1)
        assert damage.value.cause.startswith(f"channel {CHANNEL}, table 1: ")
        assert why in damage.value.cause
        assert await load(tx, 2) == played.state(2)
        problems = (await audit(tx)).problems
        assert problems
        assert all(", table 1: " in problem for problem in problems)

    await check_each(played, STOPS_THE_TABLE, check)


async def test_an_audit_finds_what_loading_does_not(played):
    async def check(tx, why):
        await load(tx, 1)
        assert why in "\n".join((await audit(tx)).problems)

    await check_each(played, FOUND_BY_AUDIT, check)


async def test_an_audit_finds_a_wrong_payout_on_which_log_and_ledger_agree(pit):
    (ann,) = await pit.join(1)
    await pit.deal(ann, LOSS)
    step = pit.step(pit.moving(ann, Move.STAND))
    events = [
        replace(event, returned=2000) if isinstance(event, Settled) else event
        for event in step.events
    ]
    await pit.save(replace(step, events=events))
    (problem,) = await pit.problems()
    assert "paid player 1 20 on 10, but the cards give 0 on 10" in problem


async def test_bytes_that_are_not_text_are_damage_too(sqlite_pit):
    await sqlite_pit.deal(*await sqlite_pit.join(1))
    for value in ("CAST(x'ff00fe' AS TEXT)", "x'ff'"):
        await sqlite_pit.sql(f"UPDATE log SET events = {value}")
        with pytest.raises(event_log.Damaged):
            await sqlite_pit.load()
