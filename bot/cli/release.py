"""`cutcard release`: refund the bets of a table whose log is damaged."""

import argparse

from bot.cli._options import add_channel, read_channel
from bot.cli._time import now
from bot.engine import Refusal
from bot.host.settings import load_settings
from bot.store import tables
from bot.store.connect import existing


def configure(parser: argparse.ArgumentParser) -> None:
    add_channel(parser)
    parser.add_argument("--table", required=True, type=int, metavar="N", help="the table's number")
    parser.epilog = (
        "`cutcard audit` and the bot's log name the channel and table. Every bet goes back to "
        "its player, and the table starts again with a new shoe. Export the channel first if you "
        "want the table's earlier log: export and audit skip it from then on. "
        "It works while the bot runs, and refuses a table that is not damaged."
    )


async def run(args: argparse.Namespace) -> int:
    channel = read_channel(args.channel)
    if not 0 < args.table < 2**63:
        raise Refusal("--table takes a table's number, from 1 up.")
    async with existing(load_settings().database_url) as database:
        readable = await database.read(tables.is_readable, channel, args.table)
        refunds = await database.write(
            tables.release, channel, args.table, now(), unreadable=not readable
        )
    for refund in refunds:
        print(f"Refunded {refund}.")
    if not refunds:
        print("Nothing was at stake.")
    print(f"Table {args.table} of channel {channel} can be played again.")
    return 0
