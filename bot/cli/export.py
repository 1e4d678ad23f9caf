"""`cutcard export`: a channel's log as JSON Lines."""

import argparse
import json
import os
import stat
import sys
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from typing import Any

from bot.cli._options import add_channel, read_channel
from bot.engine import Refusal
from bot.engine.events import Dealt, RoundEnded, Voided
from bot.engine.transcript import Line, public
from bot.host.settings import load_settings
from bot.store import Address, Database, Transaction, event_log, tables
from bot.store.connect import existing
from bot.store.event_log import Damaged
from bot.store.places import twin
from bot.store.shares import shares


def configure(parser: argparse.ArgumentParser) -> None:
    add_channel(parser)
    parser.epilog = (
        "It works while the bot runs, and hides what a round in play still hides. A file that it "
        "is sent to becomes private."
    )


async def run(args: argparse.Namespace) -> int:
    channel, status = read_channel(args.channel), 0
    _make_output_private()
    async with existing(load_settings().database_url) as database:
        if not (extents := await database.read(_extents, channel)):
            raise Refusal(f"Channel {channel} has no log: nobody has played there.")
        for address, first, last in extents:
            head = {"channel": str(address.channel), "table": address.number}
            try:
                async for event in _public_log(database, address, first, last):
                    print(json.dumps(head | event))
            except Damaged as damage:
                print(f"cutcard: A log is damaged: {damage.cause}.", file=sys.stderr)
                status = 1
    return status


def _make_output_private() -> None:
    """After `cutcard export > FILE`, the shell has made a file that every user can read."""
    with suppress(OSError):  # it has no descriptor, or is somebody else's
        mode = os.fstat(sys.stdout.fileno()).st_mode
        if stat.S_ISREG(mode) and sys.platform != "win32":
            os.fchmod(sys.stdout.fileno(), mode & 0o700)


async def _extents(tx: Transaction, channel: int) -> list[tuple[Address, int, int]]:
    """Return a channel's tables and those of the games held there, and then its personal ones."""
    found = []
    for place in (channel, twin(channel)):
        found += await tables.extents(tx, place)
        for share in shares():
            for game in await share.games_in(tx, place) if share.games_in else ():
                found += await tables.extents(tx, game)
    return found


async def _public_log(
    database: Database, address: Address, first: int, last: int
) -> AsyncIterator[dict[str, Any]]:
    """Yield every event up to any damage, and then raise Damaged if the table has some."""
    # A round's events are held back until its end is read: only then may the hole card show.
    held: list[Line] = []
    in_play, damage = None, None
    read = partial(event_log.read_page, channel=address.channel, number=address.number, last=last)
    try:
        while first <= last:
            for line in await database.read(read, first=first):
                first += 1
                held.append(line)
                if isinstance(line.event, Dealt):
                    in_play = line.event.round
                elif in_play is None or isinstance(line.event, RoundEnded | Voided):
                    voided = in_play if isinstance(line.event, Voided) else None
                    for ended in held:
                        yield public(ended, voided)
                    held, in_play = [], None
        await database.read(tables.load, address, 0)
    except Damaged as error:
        damage = error
    for line in held:
        yield public(line, in_play)
    if damage:
        raise damage
