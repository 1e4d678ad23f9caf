"""Making a restored casino safe to play in, and remembering that it was restored."""

from contextlib import suppress

from bot.engine import Chance
from bot.engine.decide import restart
from bot.store import event_log, meta, table_messages, tables
from bot.store.database import Transaction
from bot.store.event_log import Damaged
from bot.store.ledger.movements import movements_of
from bot.store.ledger.wallets import Wallets
from bot.store.places import Address
from bot.store.shares import shares

REOPENED = "restore_reopened_at"  # a key of `meta`
_NOT_YET = "not yet"


async def undo_unfinished_play(tx: Transaction, now: int, chance: Chance) -> tuple[list[int], int]:
    """Undo all that was unfinished in a backup, as players may since have seen how it ends.

    Return every stake and ante that was refunded, and how many tables have a new secret.
    """
    refunds, restarted = [], 0
    for row in await tx.run("SELECT guild, channel, table_no FROM tables ORDER BY 2, 3"):
        with suppress(Damaged):  # the audit that follows names it
            refunds += await _restart(tx, Address(*row), now, chance)
            restarted += 1
    for share in shares():
        refunds += await share.call_off(tx, None, now) if share.call_off else []
    await meta.put(tx, REOPENED, _NOT_YET)
    return refunds, restarted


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
    if movements:
        await table_messages.mark_unshown(tx, address)  # a start then shows the refunds
    return [movement.wallet for movement in movements]


async def reopened_at(tx: Transaction, now: int) -> int:
    """Return when the bot first started after the latest restore, or 0 if there has been none."""
    if await meta.get(tx, REOPENED) == _NOT_YET:
        await meta.put(tx, REOPENED, str(now))
    return int(await meta.get(tx, REOPENED) or 0)
