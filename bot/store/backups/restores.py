"""Making a restored casino safe to play in, and remembering that it was restored."""

import json
from contextlib import suppress
from typing import NamedTuple

from bot.engine import Chance
from bot.engine.decide import restart
from bot.store import event_log, meta, tables
from bot.store.database import Transaction
from bot.store.event_log import Damaged
from bot.store.ledger.movements import movements_of
from bot.store.ledger.wallets import Wallets
from bot.store.places import Address
from bot.store.shares import shares

_TO_SHOW, _REOPENED = "restore_to_show", "restore_reopened_at"
_NOT_YET = "not yet"


class Restarted(NamedTuple):
    tables: int
    stakes: int
    refunded: int


async def undo_unfinished_play(tx: Transaction, now: int, chance: Chance) -> Restarted:
    """Undo all that was unfinished in a backup, as players may since have seen how it ends.

    Every stake and ante is refunded, and every secret replaced.
    """
    rows = await tx.run("SELECT guild, channel, table_no FROM tables ORDER BY channel, table_no")
    restarted, refunds, to_show = 0, [], []
    for row in rows:
        with suppress(Damaged):  # the audit that follows names it
            if refunded := await _restart(tx, Address(*row), now, chance):
                refunds += refunded
                to_show.append(list(row))
            restarted += 1
    for share in shares():
        refunds += await share.call_off(tx, None, now) if share.call_off else []
    await meta.put(tx, _TO_SHOW, json.dumps(to_show))
    await meta.put(tx, _REOPENED, _NOT_YET)
    return Restarted(restarted, len(refunds), sum(refunds))


async def _restart(tx: Transaction, address: Address, now: int, chance: Chance) -> list[int]:
    before = (await tables.load(tx, address, now)).state
    events, after = restart(before, now, chance)
    movements, wallets = movements_of(before, events), Wallets(tx, now)
    await wallets.load([movement.player for movement in movements])
    for movement in movements:
        wallets.move(address.channel, address.number, movement)
    await wallets.save()
    await tx.insert(event_log.LOG, [event_log.step_row(after, events)])
    await tx.run(
        "UPDATE tables SET version = ?, deadline = NULL WHERE channel = ? AND table_no = ?",
        *(after.version, address.channel, address.number),
    )
    return [movement.wallet for movement in movements]


async def reopened_at(tx: Transaction, now: int) -> int:
    """Return when the bot first started after the latest restore, or 0 if there has been none."""
    if await meta.get(tx, _REOPENED) == _NOT_YET:
        await meta.put(tx, _REOPENED, str(now))
    return int(await meta.get(tx, _REOPENED) or 0)


async def take_refunded(tx: Transaction) -> list[Address]:
    """Return the tables whose stakes a restore refunded, only the first time that it is asked."""
    if rows := json.loads(await meta.get(tx, _TO_SHOW) or "[]"):
        await meta.put(tx, _TO_SHOW, "[]")
    return [Address(*row) for row in rows]
