"""`cutcard erase`: `/blackjack mydata`'s erasure, for someone who has left, or a whole server."""

import argparse

from bot.casino.bank import forget
from bot.casino.server_erasure import erase_everyone
from bot.cli._time import now
from bot.engine import Refusal, chips
from bot.host.settings import load_settings
from bot.store import Transaction, Wallets
from bot.store.connect import existing
from bot.store.places import PERSONAL


def configure(parser: argparse.ArgumentParser) -> None:
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("--server", type=int, metavar="ID")
    where.add_argument(
        "--personal", action="store_true", help="a user's personal wallet, as used in DMs"
    )
    who = parser.add_mutually_exclusive_group(required=True)
    who.add_argument("--user", type=int, metavar="ID")
    who.add_argument(
        "--everyone",
        action="store_true",
        help="close the server's tables, erase all its players, and drop its settings and rules",
    )
    parser.epilog = "It cannot be undone, and works while the bot runs. A break or ban stays."


async def run(args: argparse.Namespace) -> int:
    guild = PERSONAL if args.personal else args.server
    if guild == PERSONAL and args.everyone:
        raise Refusal("Personal wallets are erased one at a time. Use --user.")
    if not (0 < guild < 2**63 and (args.everyone or 0 < args.user < 2**63)):
        raise Refusal("--server and --user take Discord's ids, which Copy ID gives.")
    place = "the personal wallets" if guild == PERSONAL else f"server {guild}"
    async with existing(load_settings().database_url) as database:
        if not args.everyone:
            await database.write(_erase, guild, args.user, place)
            await database.scrub()
            print(f"Erased user {args.user} in {place}.")
        elif (people := await erase_everyone(database, guild, now())) is None:
            raise Refusal(f"Nothing is stored about anyone in {place}. Check its id.")
        else:
            print(f"Erased {people:,} {'person' if people == 1 else 'people'} in {place}.")
    return 0


async def _erase(tx: Transaction, guild: int, user: int, place: str) -> None:
    wallets = Wallets(tx, now())
    account = await wallets.find(guild, user, to_change=True)
    if not account:
        raise Refusal(f"Nothing is stored about user {user} in {place}.")
    if account.staked:
        raise Refusal(f"They have {chips(account.staked)} at stake. Wait for the round to end.")
    await forget(tx, wallets, account, now())
    await wallets.save()
