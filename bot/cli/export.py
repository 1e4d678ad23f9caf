"""`cutcard export`: a channel's log as JSON Lines."""

import argparse
import asyncio
import json
import os
import stat
import sys
from contextlib import suppress

from bot.cli._options import add_channel, read_channel
from bot.engine import Refusal
from bot.host.settings import load_settings
from bot.store.connect import existing
from bot.store.event_log import Damaged
from bot.store.export import extents_in, public_log
from bot.store.places import twin


def configure(parser: argparse.ArgumentParser) -> None:
    add_channel(parser)
    parser.epilog = (
        "It works while the bot runs, and hides what a round in play still hides. A file that it "
        "is sent to becomes private."
    )


def run(args: argparse.Namespace) -> int:
    url, channel = load_settings().database_url, read_channel(args.channel)
    _make_output_private()
    return asyncio.run(_export(url, channel))


def _make_output_private() -> None:
    """After `cutcard export > FILE`, the shell has made a file that every user can read."""
    with suppress(OSError):  # it has no descriptor, or is somebody else's
        mode = os.fstat(sys.stdout.fileno()).st_mode
        if stat.S_ISREG(mode) and sys.platform != "win32":
            os.fchmod(sys.stdout.fileno(), mode & 0o700)


async def _export(url: str, channel: int) -> int:
    status = 0
    async with existing(url) as database:
        extents = await database.read(lambda tx: extents_in(tx, channel))
        extents += await database.read(lambda tx: extents_in(tx, twin(channel)))
        if not extents:
            raise Refusal(f"Channel {channel} has no log: nobody has played there.")
        for address, first, last in extents:
            head = {"channel": str(address.channel), "table": address.number}
            try:
                async for event in public_log(database, address, first, last):
                    print(json.dumps(head | event))
            except Damaged as damage:
                print(f"cutcard: A log is damaged: {damage.cause}.", file=sys.stderr)
                status = 1
    return status
