"""Reading a table's whole log in its public form, while a bot may be adding to it."""

from collections.abc import AsyncIterator
from functools import partial
from typing import Any

from bot.engine.events import Dealt, RoundEnded, Voided
from bot.engine.transcript import Line, public
from bot.store import event_log, tables
from bot.store.database import Database, Transaction
from bot.store.event_log import Damaged
from bot.store.places import Address
from bot.store.shares import shares


async def extents_in(tx: Transaction, channel: int) -> list[tuple[Address, int, int]]:
    """Return a channel's own tables, and then those of the games that were held in it."""
    found = await tables.extents(tx, channel)
    for share in shares():
        for game in await share.games_in(tx, channel) if share.games_in else ():
            found += await tables.extents(tx, game)
    return found


async def public_log(
    database: Database, address: Address, first: int, last: int
) -> AsyncIterator[dict[str, Any]]:
    """Yield every event up to any damage, and then raise Damaged if the table has some."""
    # A round's events are held back until its end is read: only then may the hole card show.
    held: list[Line] = []
    in_play, damage = None, None
    read = partial(event_log.read_page, channel=address.channel, number=address.number, last=last)
    try:
        while first <= last:
            for line in await database.read(partial(read, first=first)):
                first += 1
                held.append(line)
                if isinstance(line.event, Dealt):
                    in_play = line.event.round
                elif in_play is None or isinstance(line.event, RoundEnded | Voided):
                    voided = in_play if isinstance(line.event, Voided) else None
                    for ended in held:
                        yield public(ended, voided)
                    held, in_play = [], None
        await database.read(lambda tx: tables.load(tx, address, 0))
    except Damaged as error:
        damage = error
    for line in held:
        yield public(line, in_play)
    if damage:
        raise damage
