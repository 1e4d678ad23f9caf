"""`cutcard erase`: `/blackjack mydata`'s erasure, for someone who has left the server."""

import argparse
import asyncio
import time

from bot.casino.bank import forget
from bot.cli._settings import load_settings
from bot.engine.chips import chips
from bot.engine.refusal import Refusal
from bot.store.connect import existing
from bot.store.database import Transaction
from bot.store.wallets import Wallets


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--server", required=True, type=int, metavar="ID")
    parser.add_argument("--user", required=True, type=int, metavar="ID")
    parser.epilog = "It cannot be undone, and works while the bot runs. A break or ban stays."


def run(args: argparse.Namespace) -> int:
    if not (0 < args.server < 2**63 and 0 < args.user < 2**63):
        raise Refusal("--server and --user take Discord's ids, which Copy ID gives.")
    asyncio.run(_erase(load_settings().database_url, args.server, args.user))
    print(f"Erased user {args.user} in server {args.server}.")
    return 0


async def _erase(url: str, guild: int, user: int) -> None:
    now = time.time_ns() // 10**6

    async def work(tx: Transaction) -> None:
        wallets = Wallets(tx, now)
        account = await wallets.find(guild, user, to_change=True)
        if not account:
            raise Refusal(f"Nothing is held about user {user} in server {guild}.")
        if account.staked:
            raise Refusal(f"They have {chips(account.staked)} at stake. Wait for the round to end.")
        await forget(tx, wallets, account, now)
        await wallets.save()

    async with existing(url) as database:
        await database.write(work)
        await database.scrub()
